#include "datagen/shard.h"

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "datagen/manifest.h"
#include "datagen/settings.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define SHARD_NAME "shard-%05zu.h5"

static const sw_h5_shape WHOLE = {SW_H5_U64}, VERSION = {SW_H5_I32};
static const sw_h5_shape CHANNELS = {SW_H5_F64, 2, {SW_CHANNELS, sizeof(sw_channel) / sizeof(double)}};

SW_DEFINE_AUTO(DIR, closedir)

char *sw_shelf_path(const sw_shelf *shelf, sw_error *error) {
    return sw_format(error, "%s/%s", shelf->corpus, shelf->name);
}

char *sw_shard_path(const sw_shelf *shelf, size_t first, sw_error *error) {
    return sw_format(error, "%s/%s/" SHARD_NAME, shelf->corpus, shelf->name, first);
}

static bool is_shard_name(const char *name, size_t *first) {
    *first = strtoull(name + strcspn(name, "0123456789"), nullptr, 10);
    char expected[48];
    snprintf(expected, sizeof expected, SHARD_NAME, *first);
    return *first < SW_MAX_TRAJECTORIES && strcmp(name, expected) == 0;
}

size_t sw_shard_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

sw_renderer_name sw_renderer_name_of(const sw_renderer *renderer) {
    sw_renderer_name name = {"none"};
    if (renderer)
        snprintf(name.text, sizeof name.text, "%s (%s)", sw_device_names[sw_renderer_device(renderer)],
                 sw_renderer_hardware(renderer));
    return name;
}

sw_h5_shape sw_summaries_shape(size_t count) {
    return SW_H5_SHAPE(SW_H5_F32, count, sizeof(sw_flight_summary) / sizeof(float));
}

bool sw_shelf_write_origin(sw_h5 *file, const sw_shelf *shelf, sw_error *error) {
    SW_AUTO_FREE char *settings = json_dumps(shelf->settings, JSON_COMPACT | JSON_REAL_PRECISION(9));
    return (settings || sw_fail(error, SW_NO_MEMORY, "Out of memory.")) &&
           sw_h5_set(file, "/", "format_version", VERSION, &(int32_t){SW_CORPUS_VERSION}, error) &&
           sw_h5_set(file, "/", "scene_hash", WHOLE, &shelf->scene_hash, error) &&
           sw_h5_set_text(file, "/", "settings", settings, error);
}

bool sw_shard_write_header(sw_h5 *file, const sw_shelf *shelf, const sw_shard_header *header,
                           sw_error *error) {
    const sw_shard *shard = &header->shard;
    return sw_shelf_write_origin(file, shelf, error) &&
           sw_h5_set(file, "/", "first_trajectory", WHOLE, &shard->first, error) &&
           sw_h5_set(file, "/", "trajectories", WHOLE, &shard->count, error) &&
           sw_h5_set(file, "/", "frames", WHOLE, &shard->frames, error) &&
           sw_h5_set(file, "/", "statistics", CHANNELS, header->statistics.channel, error) &&
           sw_h5_set(file, "/", "summaries", sw_summaries_shape(shard->count), header->summaries, error) &&
           sw_h5_set_text(file, "/", "renderer", header->renderer.text, error);
}

bool sw_shelf_check_origin(sw_h5 *file, const char *path, const sw_shelf *shelf, sw_error *error) {
    int32_t version;
    uint64_t hash;
    if (!sw_h5_get(file, "/", "format_version", VERSION, &version, error) ||
        !sw_version_check(version, path, error) || !sw_h5_get(file, "/", "scene_hash", WHOLE, &hash, error))
        return false;
    if (hash != shelf->scene_hash)
        return sw_fail(error, SW_BAD_INPUT, "%s was made in another scene; move it out of this corpus.",
                       path);
    SW_AUTO_FREE char *text = sw_h5_get_text(file, "/", "settings", error);
    if (!text) return false;
    json_auto_t *settings = json_loads(text, 0, nullptr);
    return sw_settings_match(settings, shelf->settings, path, error);
}

static bool refuse_misplaced(const char *path, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT,
                   "%s holds other trajectories than its name says, or the same as the shard before it; move "
                   "it out of this corpus.",
                   path);
}

bool sw_shard_read_header(const sw_shelf *shelf, size_t first, sw_shard_header *header, sw_error *error) {
    SW_AUTO_FREE char *path = sw_shard_path(shelf, first, error);
    SW_AUTO(sw_h5) *file = path ? sw_h5_open(path, error) : nullptr;
    sw_shard *shard = &header->shard;
    if (!file || !sw_shelf_check_origin(file, path, shelf, error) ||
        !sw_h5_get(file, "/", "first_trajectory", WHOLE, &shard->first, error) ||
        !sw_h5_get(file, "/", "trajectories", WHOLE, &shard->count, error) ||
        !sw_h5_get(file, "/", "frames", WHOLE, &shard->frames, error))
        return false;
    if (shard->first != first || shard->count == 0 || shard->count > SW_MAX_SHARD_SIZE)
        return refuse_misplaced(path, error);
    shard->bytes = sw_shard_bytes(path);
    header->statistics.frames = shard->frames;
    SW_AUTO_FREE char *renderer = sw_h5_get_text(file, "/", "renderer", error);
    if (!renderer) return false;
    snprintf(header->renderer.text, sizeof header->renderer.text, "%s", renderer);
    return sw_h5_get(file, "/", "statistics", CHANNELS, header->statistics.channel, error) &&
           sw_h5_get(file, "/", "summaries", sw_summaries_shape(shard->count), header->summaries, error);
}

bool sw_shard_list_add(sw_shard_list *list, sw_shard shard, sw_error *error) {
    if (!SW_RESERVE(list->shards, list->capacity, list->count + 1, error)) return false;
    list->shards[list->count++] = shard;
    return true;
}

void sw_shard_list_end(sw_shard_list *list) {
    free(list->shards);
    *list = (sw_shard_list){};
}

static int by_first(const void *a, const void *b) {
    const size_t left = ((const sw_shard *)a)->first, right = ((const sw_shard *)b)->first;
    return (left > right) - (left < right);
}

bool sw_shelf_list(const sw_shelf *shelf, sw_shard_list *list, sw_error *error) {
    SW_AUTO_FREE char *path = sw_shelf_path(shelf, error);
    if (!path) return false;
    SW_AUTO(DIR) *folder = opendir(path);
    if (!folder) return errno == ENOENT || sw_fail_system(error, "Cannot read the folder %s", path);
    size_t first;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_shard_name(entry->d_name, &first) && !sw_shard_list_add(list, (sw_shard){first}, error))
            return false;
    if (list->shards) qsort(list->shards, list->count, sizeof(sw_shard), by_first);
    return true;
}

bool sw_inventory_add(sw_inventory *inventory, const sw_shelf *shelf, size_t first, sw_error *error) {
    sw_shard_header header;
    sw_shard_list *list = &inventory->list;
    if (!sw_shard_read_header(shelf, first, &header, error)) return false;
    if (list->count > 0 && sw_shard_end(list->shards[list->count - 1]) > first) {
        SW_AUTO_FREE char *path = sw_shard_path(shelf, first, error);
        return path && refuse_misplaced(path, error);
    }
    const size_t before = inventory->trajectories, count = header.shard.count;
    if (!SW_RESERVE(inventory->summaries, inventory->summary_capacity, before + count, error) ||
        !sw_shard_list_add(list, header.shard, error))
        return false;
    memcpy(inventory->summaries + before, header.summaries, count * sizeof *header.summaries);
    inventory->trajectories += count;
    inventory->bytes += header.shard.bytes;
    sw_statistics_merge(&inventory->statistics, &header.statistics);
    return true;
}

bool sw_inventory_take(const sw_shelf *shelf, sw_inventory *inventory, sw_error *error) {
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list named = {};
    if (!sw_shelf_list(shelf, &named, error)) return false;
    for (size_t i = 0; i < named.count; i++)
        if (!sw_inventory_add(inventory, shelf, named.shards[i].first, error)) return false;
    return true;
}

void sw_inventory_end(sw_inventory *inventory) {
    sw_shard_list_end(&inventory->list);
    free(SW_TAKE(inventory->summaries));
}

bool sw_shards_missing(sw_shard wanted, const sw_shard_list *present, size_t size, sw_shard_list *missing,
                       sw_error *error) {
    const size_t end = sw_shard_end(wanted);
    for (size_t at = wanted.first, next = 0; at < end;) {
        const sw_shard ahead = next < present->count ? present->shards[next] : (sw_shard){end};
        if (ahead.first <= at) {
            if (at < sw_shard_end(ahead)) at = sw_shard_end(ahead);
            next++;
            continue;
        }
        const size_t count = sw_min_size(size - at % size, sw_min_size(ahead.first, end) - at);
        if (!sw_shard_list_add(missing, (sw_shard){at, count}, error)) return false;
        at += count;
    }
    return true;
}

static bool begins_within(const char *name, const void *user) {
    const sw_shard *range = user;
    size_t first;
    return is_shard_name(name, &first) && first >= range->first && first < sw_shard_end(*range);
}

void sw_shelf_tidy(const sw_shelf *shelf, sw_shard range) {
    SW_AUTO_FREE char *path = sw_shelf_path(shelf, &(sw_error){});
    if (!path || !sw_is_folder(path)) return;
    SW_LOCK_FOLDER(shelf->corpus);
    sw_drafts_remove_stale(path, begins_within, &range);
}
