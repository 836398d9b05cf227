#include "datagen/reader.h"

#include "core/error.h"
#include "datagen/atlas.h"
#include "datagen/manifest.h"
#include "datagen/settings.h"
#include "datagen/shelf_index.h"

#include <fnmatch.h>
#include <string.h>

static bool open_scene(const sw_shelf_reader *reader, sw_shelf shelf, const json_t *entry,
                       sw_corpus_scene *scene, sw_error *error) {
    *scene = sw_manifest_scene_read(entry);
    scene->name = sw_format(error, "%s", scene->name);
    scene->source = sw_format(error, "%s", scene->source);
    shelf.name = scene->name;
    shelf.scene_hash = scene->hash;
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory inventory = {};
    if (!scene->name || !scene->source || !reader->take(reader->user, &shelf, entry, &inventory, error))
        return false;
    scene->shards = SW_TAKE(inventory.list.shards);
    scene->shard_count = inventory.list.count;
    scene->trajectories = inventory.trajectories;
    scene->frames = inventory.statistics.frames;
    scene->bytes = inventory.bytes;
    scene->summaries = SW_TAKE(inventory.summaries);
    return true;
}

sw_corpus *sw_corpus_open_with(const char *folder, const json_t *manifest, const sw_shelf_reader *reader,
                               sw_error *error) {
    json_t *settings = json_object_get(manifest, "settings"), *scenes = json_object_get(manifest, "scenes");
    SW_AUTO_FREE char *path = sw_manifest_path(folder, error);
    SW_AUTO(sw_corpus) *corpus = SW_NEW(sw_corpus, 1, error);
    if (!path || !corpus || !sw_settings_from_json(settings, path, &corpus->settings, error)) return nullptr;
    corpus->folder = sw_format(error, "%s", folder);
    corpus->scenes = SW_NEW(sw_corpus_scene, json_array_size(scenes), error);
    if (!corpus->folder || !corpus->scenes) return nullptr;
    corpus->scene_count = json_array_size(scenes);
    for (size_t i = 0; i < corpus->scene_count; i++)
        if (!open_scene(reader, (sw_shelf){folder, .settings = settings}, json_array_get(scenes, i),
                        &corpus->scenes[i], error))
            return nullptr;
    corpus->atlas = sw_atlas_create(corpus, error);
    return corpus->atlas ? SW_TAKE(corpus) : nullptr;
}

static bool take_all(void *, const sw_shelf *shelf, const json_t *, sw_inventory *inventory,
                     sw_error *error) {
    return sw_index_read(shelf, inventory) || sw_inventory_take(shelf, inventory, error);
}

sw_corpus *sw_corpus_open(const char *folder, sw_error *error) {
    json_auto_t *manifest = sw_corpus_check_path(folder, error) ? sw_manifest_read(folder, error) : nullptr;
    return manifest ? sw_corpus_open_with(folder, manifest, &(sw_shelf_reader){take_all}, error) : nullptr;
}

bool sw_corpus_check_path(const char *path, sw_error *error) {
    SW_AUTO_FREE char *real = sw_is_corpus(path) ? nullptr : realpath(path, nullptr);
    if (!real) return true;
    const bool is_shard = fnmatch("shard-*.h5", basename(real), 0) == 0;
    const bool is_manifest = strcmp(basename(real), SW_MANIFEST_NAME) == 0;
    if (is_shard) *strrchr(real, '/') = '\0';
    char *slash = strrchr(real, '/');
    if (!slash) return true;
    *slash = '\0';
    json_auto_t *manifest = sw_is_corpus(real) ? sw_manifest_read(real, &(sw_error){}) : nullptr;
    json_auto_t *name = json_string(slash + 1);
    if (!manifest || !(is_manifest || sw_manifest_find(manifest, "name", name))) return true;
    return sw_fail(error, SW_BAD_ARGUMENT, "%s is part of a corpus; name the corpus's folder, %s.", path,
                   real);
}

size_t sw_corpus_trajectory(const sw_corpus_scene *scene, size_t index) {
    const sw_shard *shard = scene->shards;
    for (; index >= shard->count; shard++) index -= shard->count;
    return shard->first + index;
}

void sw_corpus_destroy(sw_corpus *corpus) {
    if (!corpus) return;
    for (size_t i = 0; i < corpus->scene_count; i++) {
        free(corpus->scenes[i].name);
        free(corpus->scenes[i].source);
        free(corpus->scenes[i].shards);
        free(corpus->scenes[i].summaries);
    }
    sw_atlas_destroy(corpus->atlas);
    free(corpus->scenes);
    free(corpus->folder);
    free(corpus);
}

static int locate(const void *key, const void *element) {
    const size_t trajectory = *(const size_t *)key;
    const sw_shard *shard = element;
    return (trajectory >= shard->first + shard->count) - (trajectory < shard->first);
}

const sw_shard *sw_corpus_shard(const sw_corpus *corpus, size_t scene, size_t trajectory, sw_error *error) {
    const sw_corpus_scene *own = scene < corpus->scene_count ? &corpus->scenes[scene] : nullptr;
    const sw_shard *shard =
        own && own->shards ? bsearch(&trajectory, own->shards, own->shard_count, sizeof(sw_shard), locate)
                           : nullptr;
    if (!shard)
        sw_error_set(error, SW_BAD_ARGUMENT, "%s has no scene %zu, trajectory %zu.", corpus->folder, scene,
                     trajectory);
    return shard;
}

sw_h5 *sw_corpus_open_shard(const sw_corpus *corpus, size_t scene, size_t trajectory, sw_error *error) {
    const sw_shard *shard = sw_corpus_shard(corpus, scene, trajectory, error);
    SW_AUTO_FREE char *path =
        shard ? sw_shard_path(&(sw_shelf){corpus->folder, corpus->scenes[scene].name}, shard->first, error)
              : nullptr;
    return path ? sw_h5_open(path, error) : nullptr;
}

bool sw_read_traits(sw_h5 *file, size_t trajectory, sw_flight *flight, sw_error *error) {
    const sw_object_name group = sw_trajectory_name(trajectory);
    for (const sw_trait *trait = sw_traits; trait < sw_traits + SW_COUNT(sw_traits); trait++)
        if ((!trait->is_optional || sw_h5_has_attribute(file, group.text, trait->key)) &&
            !sw_h5_get(file, group.text, trait->key, trait->shape, (char *)flight + trait->offset, error))
            return false;
    return true;
}

static sw_dataset dataset_of(const sw_corpus *corpus, sw_clip clip, sw_field_id field) {
    return sw_dataset_of(field, clip.trajectory, &corpus->settings.rig, clip.camera, clip.count);
}

static bool count_rows(sw_h5 *file, const sw_corpus *corpus, sw_clip clip, sw_field_id field, size_t *rows,
                       sw_error *error) {
    sw_h5_shape shape;
    if (!sw_h5_shape_of(file, dataset_of(corpus, clip, field).name.text, &shape, error)) return false;
    *rows = shape.size[0];
    return *rows > 0 || field == SW_FIELD_PATH ||
           sw_fail(error, SW_BAD_INPUT, "Trajectory %zu in %s is empty; make its shard again.",
                   clip.trajectory, corpus->folder);
}

static bool read_array(sw_h5 *file, const sw_corpus *corpus, sw_clip clip, sw_field_id field,
                       sw_flight *flight, sw_error *error) {
    clip.count = sw_flight_rows(flight, field);
    const sw_dataset dataset = dataset_of(corpus, clip, field);
    void *array = sw_allocate(clip.count, sw_h5_row_bytes(dataset.shape), error);
    memcpy((char *)flight + sw_fields[field].array_at, &array, sizeof array);
    return array && sw_h5_read(file, dataset.name.text, dataset.shape, array, error);
}

sw_flight *sw_corpus_read_flight(const sw_corpus *corpus, size_t scene, size_t trajectory, sw_error *error) {
    const sw_clip clip = {scene, trajectory};
    SW_AUTO(sw_h5) *file = sw_corpus_open_shard(corpus, scene, trajectory, error);
    SW_AUTO(sw_flight) *flight = file ? SW_NEW(sw_flight, 1, error) : nullptr;
    if (!flight || !count_rows(file, corpus, clip, SW_FIELD_TIME, &flight->frames, error) ||
        !count_rows(file, corpus, clip, SW_FIELD_PATH, &flight->path.count, error))
        return nullptr;
    for (sw_field_id field = 0; field < SW_FLIGHT_FIELDS; field++)
        if (!read_array(file, corpus, clip, field, flight, error)) return nullptr;
    if (!sw_read_traits(file, trajectory, flight, error)) return nullptr;
    flight->episode.scene_hash = corpus->scenes[scene].hash;
    flight->episode.start = flight->pose[0];
    if (memcmp((void *)flight->action, (void *)flight->action_flown, flight->frames * sizeof(sw_action)) ==
        0) {
        free(flight->action_flown);
        flight->action_flown = flight->action;
    }
    return SW_TAKE(flight);
}
