#include "datagen/reader.h"

#include "core/error.h"
#include "datagen/batch.h"
#include "datagen/fields.h"
#include "datagen/manifest.h"
#include "datagen/settings.h"
#include "splatwing/image.h"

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
    return SW_TAKE(corpus);
}

static bool take_all(void *, const sw_shelf *shelf, const json_t *, sw_inventory *inventory,
                     sw_error *error) {
    return sw_inventory_take(shelf, inventory, error);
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
    free(corpus->scenes);
    free(corpus->folder);
    free(corpus);
}

static int locate(const void *key, const void *element) {
    const size_t trajectory = *(const size_t *)key;
    const sw_shard *shard = element;
    return (trajectory >= shard->first + shard->count) - (trajectory < shard->first);
}

static sw_h5 *open_shard(const sw_corpus *corpus, sw_clip clip, sw_error *error) {
    const sw_corpus_scene *scene = clip.scene < corpus->scene_count ? &corpus->scenes[clip.scene] : nullptr;
    const sw_shard *shard = scene && scene->shards ? bsearch(&clip.trajectory, scene->shards,
                                                             scene->shard_count, sizeof(sw_shard), locate)
                                                   : nullptr;
    if (!shard || clip.camera < 0 || clip.camera >= corpus->settings.rig.count) {
        sw_error_set(error, SW_BAD_ARGUMENT, "%s has no scene %zu, trajectory %zu, camera %d.",
                     corpus->folder, clip.scene, clip.trajectory, clip.camera);
        return nullptr;
    }
    SW_AUTO_FREE char *path = sw_shard_path(&(sw_shelf){corpus->folder, scene->name}, shard->first, error);
    return path ? sw_h5_open(path, error) : nullptr;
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
    SW_AUTO(sw_h5) *file = open_shard(corpus, clip, error);
    SW_AUTO(sw_flight) *flight = file ? SW_NEW(sw_flight, 1, error) : nullptr;
    if (!flight || !count_rows(file, corpus, clip, SW_FIELD_TIME, &flight->frames, error) ||
        !count_rows(file, corpus, clip, SW_FIELD_PATH, &flight->path.count, error))
        return nullptr;
    for (sw_field_id field = 0; field < SW_FLIGHT_FIELDS; field++)
        if (!read_array(file, corpus, clip, field, flight, error)) return nullptr;
    const sw_object_name group = sw_trajectory_name(trajectory);
    for (const sw_trait *trait = sw_traits; trait < sw_traits + SW_COUNT(sw_traits); trait++)
        if ((!trait->is_optional || sw_h5_has_attribute(file, group.text, trait->key)) &&
            !sw_h5_get(file, group.text, trait->key, trait->shape, (char *)flight + trait->offset, error))
            return nullptr;
    flight->episode.scene_hash = corpus->scenes[scene].hash;
    flight->episode.start = flight->pose[0];
    if (memcmp((void *)flight->action, (void *)flight->action_flown, flight->frames * sizeof(sw_action)) ==
        0) {
        free(flight->action_flown);
        flight->action_flown = flight->action;
    }
    return SW_TAKE(flight);
}

static bool read_rows(sw_h5 *file, const sw_corpus *corpus, sw_clip clip, sw_field_id field, void *values,
                      sw_error *error) {
    const sw_dataset dataset = dataset_of(corpus, clip, field);
    return sw_h5_read_rows(file, dataset.name.text, clip.first, dataset.shape, values, error);
}

static bool read_jpeg(sw_h5 *file, const sw_corpus *corpus, sw_clip clip, uint8_t *rgb, sw_error *error) {
    sw_clip edges = clip, bytes = clip;
    edges.count++;
    SW_AUTO_FREE uint64_t *offsets = SW_NEW(uint64_t, edges.count, error);
    size_t stored_bytes;
    if (!offsets || !read_rows(file, corpus, edges, SW_FIELD_JPEG_OFFSETS, offsets, error) ||
        !count_rows(file, corpus, clip, SW_FIELD_JPEG, &stored_bytes, error))
        return false;
    for (size_t i = 0; i < clip.count; i++)
        if (offsets[i] >= offsets[i + 1] || offsets[i + 1] > stored_bytes)
            return sw_fail(error, SW_BAD_INPUT,
                           "Trajectory %zu in %s has damaged JPEG offsets; make its shard again.",
                           clip.trajectory, corpus->folder);
    bytes.first = offsets[0];
    bytes.count = offsets[clip.count] - offsets[0];
    SW_AUTO_FREE uint8_t *jpeg = SW_NEW(uint8_t, bytes.count, error);
    if (!jpeg || !read_rows(file, corpus, bytes, SW_FIELD_JPEG, jpeg, error)) return false;
    const sw_camera *camera = &corpus->settings.rig.camera[clip.camera];
    for (size_t i = 0; i < clip.count; i++)
        if (!sw_jpeg_decode(jpeg + (offsets[i] - offsets[0]), offsets[i + 1] - offsets[i],
                            rgb + i * 3 * sw_camera_pixels(camera), camera->width, camera->height, error))
            return false;
    return true;
}

static bool read_clip(const sw_corpus *corpus, sw_clip clip, sw_field_id field, void *pixels,
                      sw_error *error) {
    SW_AUTO(sw_h5) *file = open_shard(corpus, clip, error);
    size_t frames;
    if (!file ||
        !count_rows(file, corpus, (sw_clip){clip.scene, clip.trajectory}, SW_FIELD_TIME, &frames, error))
        return false;
    if (clip.first > frames || clip.count > frames - clip.first)
        return sw_fail(error, SW_BAD_ARGUMENT, "Trajectory %zu in %s has only %zu frames.", clip.trajectory,
                       corpus->folder, frames);
    if (clip.count == 0) return true;
    return field == SW_FIELD_JPEG ? read_jpeg(file, corpus, clip, pixels, error)
                                  : read_rows(file, corpus, clip, field, pixels, error);
}

bool sw_corpus_read_rgb(const sw_corpus *corpus, sw_clip clip, uint8_t *rgb, sw_error *error) {
    if (corpus->settings.images == SW_IMAGES_NONE)
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has no pictures; draw them with splatwing rerender.",
                       corpus->folder);
    return read_clip(corpus, clip, corpus->settings.images == SW_IMAGES_JPEG ? SW_FIELD_JPEG : SW_FIELD_RGB,
                     rgb, error);
}

bool sw_corpus_read_depth(const sw_corpus *corpus, sw_clip clip, uint16_t *depth_mm, sw_error *error) {
    if (!corpus->settings.depth)
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has no depth; draw it with splatwing rerender.",
                       corpus->folder);
    return read_clip(corpus, clip, SW_FIELD_DEPTH, depth_mm, error);
}
