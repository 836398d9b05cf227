#include "datagen/shard.h"

#include "core/error.h"
#include "core/files.h"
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

bool sw_shard_write_header(sw_h5 *file, const sw_shelf *shelf, sw_shard shard,
                           const sw_statistics *statistics, const char *renderer, sw_error *error) {
    SW_AUTO_FREE char *settings = sw_json_format(shelf->settings, error);
    return settings &&
           sw_h5_set(file, "/", "format_version", VERSION, &(int32_t){SW_CORPUS_VERSION}, error) &&
           sw_h5_set(file, "/", "scene_hash", WHOLE, &shelf->scene_hash, error) &&
           sw_h5_set(file, "/", "first_trajectory", WHOLE, &shard.first, error) &&
           sw_h5_set(file, "/", "trajectories", WHOLE, &shard.count, error) &&
           sw_h5_set(file, "/", "frames", WHOLE, &statistics->frames, error) &&
           sw_h5_set(file, "/", "statistics", CHANNELS, statistics->channel, error) &&
           sw_h5_set_text(file, "/", "settings", settings, error) &&
           sw_h5_set_text(file, "/", "renderer", renderer, error);
}

static bool check_origin(sw_h5 *file, const char *path, const sw_shelf *shelf, sw_error *error) {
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

// Completes `shard`, whose `first` came from its name, and adds it to the totals.
static bool count_shard(const sw_shelf *shelf, sw_shard *shard, size_t next_first, sw_inventory *inventory,
                        sw_error *error) {
    SW_AUTO_FREE char *path = sw_shard_path(shelf, shard->first, error);
    SW_AUTO(sw_h5) *file = path ? sw_h5_open(path, error) : nullptr;
    uint64_t first;
    sw_statistics statistics;
    if (!file || !check_origin(file, path, shelf, error) ||
        !sw_h5_get(file, "/", "first_trajectory", WHOLE, &first, error) ||
        !sw_h5_get(file, "/", "trajectories", WHOLE, &shard->count, error) ||
        !sw_h5_get(file, "/", "frames", WHOLE, &statistics.frames, error) ||
        !sw_h5_get(file, "/", "statistics", CHANNELS, statistics.channel, error))
        return false;
    if (first != shard->first || shard->count == 0 || shard->count > next_first - first)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s holds other trajectories than its name says, or the same as the next shard; move it "
            "out of this corpus.",
            path);
    struct stat status;
    shard->bytes = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    shard->frames = statistics.frames;
    inventory->trajectories += shard->count;
    inventory->bytes += shard->bytes;
    sw_statistics_merge(&inventory->statistics, &statistics);
    return true;
}

static int by_first(const void *a, const void *b) {
    const size_t left = ((const sw_shard *)a)->first, right = ((const sw_shard *)b)->first;
    return (left > right) - (left < right);
}

static bool list_shards(const sw_shelf *shelf, sw_inventory *inventory, sw_error *error) {
    SW_AUTO_FREE char *path = sw_shelf_path(shelf, error);
    if (!path) return false;
    SW_AUTO(DIR) *folder = opendir(path);
    if (!folder) return errno == ENOENT || sw_fail_system(error, "Cannot read the folder %s", path);
    size_t capacity = 0, first;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!is_shard_name(entry->d_name, &first)) continue;
        if (!SW_RESERVE(inventory->shards, capacity, inventory->count + 1, error)) return false;
        inventory->shards[inventory->count++] = (sw_shard){first};
    }
    if (inventory->shards) qsort(inventory->shards, inventory->count, sizeof(sw_shard), by_first);
    return true;
}

bool sw_inventory_take(const sw_shelf *shelf, sw_inventory *inventory, sw_error *error) {
    *inventory = (sw_inventory){};
    if (!list_shards(shelf, inventory, error)) return false;
    for (size_t i = 0; i < inventory->count; i++) {
        const size_t next_first =
            i + 1 < inventory->count ? inventory->shards[i + 1].first : SW_MAX_TRAJECTORIES;
        if (!count_shard(shelf, &inventory->shards[i], next_first, inventory, error)) return false;
    }
    return true;
}

void sw_inventory_end(sw_inventory *inventory) { free(SW_TAKE(inventory->shards)); }

static bool begins_within(const char *name, const void *user) {
    const sw_shard *range = user;
    size_t first;
    return is_shard_name(name, &first) && first >= range->first && first < range->first + range->count;
}

void sw_shelf_tidy(const sw_shelf *shelf, sw_shard range) {
    SW_AUTO_FREE char *path = sw_shelf_path(shelf, &(sw_error){});
    if (path) sw_drafts_remove_stale(path, begins_within, &range);
}
