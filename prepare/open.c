// From what the user names to a scene: a prepared file, a built-in world, or a capture by way of the cache.
#include "core/error.h"
#include "core/files.h"
#include "core/h5.h"
#include "core/work.h"
#include "prepare/scene.h"
#include "scenes/splats.h"
#include "splatwing/mesh.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

bool sw_is_built_in(const char *source) { return strncmp(source, "builtin:", strlen("builtin:")) == 0; }

// Going by the name too, so that a cut or empty scene file is not called an unknown kind of capture.
bool sw_is_meant_as_prepared(const char *source) {
    const char *extension = strrchr(source, '.');
    return sw_is_h5(source) || (extension && strcasecmp(extension, ".h5") == 0 && sw_is_file(source));
}

static sw_scene *open_prepared(const char *path, const sw_import_def *asked, sw_error *error) {
    SW_AUTO(sw_scene) *scene = sw_scene_load(path, error);
    return scene && (!asked || sw_import_check_agrees(path, asked, scene, error)) ? SW_TAKE(scene) : nullptr;
}

static bool read_photos(const char *source, sw_capture *capture, sw_error *error) {
    const sw_import_def *import = &capture->import;
    if (strcasecmp(import->capture_poses, "none") == 0) return true;
    if (*import->capture_poses) return sw_photos_read(import->capture_poses, &capture->photos, error);
    const bool all_stated = import->up && (import->scale > 0 || import->ceiling_height > 0);
    return !source || all_stated || capture->is_modelled || sw_photos_find(source, &capture->photos, error);
}

// `source` is nullptr for splats in memory.
static bool describe(const char *source, const sw_import_def *import, sw_capture *capture, sw_error *error) {
    const bool is_built_in = source && sw_is_built_in(source), is_mesh = source && sw_is_mesh_file(source);
    sw_import_def given = import ? *import : (sw_import_def){};
    if (is_built_in && !given.up) given.up = SW_UP_PLUS_Z;
    capture->name = source ? source : "The capture";
    capture->is_modelled = is_built_in || is_mesh;
    if (!sw_import_resolve(&given, &capture->import, error)) return false;
    if (*given.mesh && access(given.mesh, R_OK) != 0)
        return sw_fail_system(error, "Cannot open %s", given.mesh);
    capture->mesh = *capture->import.mesh ? capture->import.mesh : is_mesh ? source : nullptr;
    return read_photos(source, capture, error);
}

static sw_scene *read_and_prepare(const sw_capture *capture, const sw_work *work, sw_error *error) {
    sw_splats *splats = sw_splats_read(capture->name, capture->import.level, work, error);
    return splats ? sw_scene_build(splats, capture, work, error) : nullptr;
}

// The hash of all that goes into the scene.
static bool find_key(const sw_capture *capture, uint64_t *key, sw_error *error) {
    const sw_import_def *import = &capture->import;
    const sw_photos *photos = &capture->photos;
    uint64_t splats, mesh = 0;
    if (!sw_splats_fingerprint(capture->name, import->level, &splats, error) ||
        (*import->mesh && !sw_splats_fingerprint(import->mesh, 0, &mesh, error)))
        return false;
    const uint64_t parts[] = {SW_PREPARATION_VERSION,
                              XXH3_64bits(sw_version(), strlen(sw_version())),
                              splats,
                              mesh,
                              sw_import_hash(import),
                              *import->capture_poses != 0,
                              XXH3_64bits(photos->photo, photos->count * sizeof *photos->photo),
                              XXH3_64bits(&photos->units, sizeof photos->units)};
    *key = XXH3_64bits(parts, sizeof parts);
    return true;
}

// The cache only saves time, so no failure to read or write it is an error.
static sw_scene *open_through_cache(const sw_capture *capture, const char *folder, const sw_work *work,
                                    sw_error *error) {
    uint64_t key, afterwards;
    if (!find_key(capture, &key, error)) return nullptr;
    SW_AUTO_FREE char *entry = sw_format(error, "%s/scene-%016" PRIx64 ".h5", folder, key);
    if (!entry) return nullptr;
    sw_error ignored;
    SW_AUTO(sw_scene) *scene = sw_scene_load(entry, &ignored);
    if (scene && sw_import_hash(&scene->import) == sw_import_hash(&capture->import)) {
        utimensat(AT_FDCWD, entry, nullptr, 0); // many disks keep no time of access
        scene->import = capture->import;
        return SW_TAKE(scene);
    }
    sw_scene_destroy(SW_TAKE(scene));
    scene = read_and_prepare(capture, work, error);
    if (!scene || !sw_report(work, "Saving to the cache", 0, 0, error)) return nullptr;
    // A trainer may have written the capture anew while it was being read.
    if (find_key(capture, &afterwards, &ignored) && afterwards == key && sw_make_folder(folder, &ignored)) {
        (void)sw_scene_save(scene, entry, &ignored);
        sw_cache_trim(folder, entry, SW_CACHE_BYTES);
    }
    return SW_TAKE(scene);
}

static void warn_of_doubt(const char *name, const sw_placement *placement, const sw_work *work) {
    if (!placement->likelier_up || !work || !work->warn) return;
    sw_error doubt;
    sw_error_set(&doubt, SW_OK,
                 "%s is used with %s up, but its floor and the things on it say %s; look at the preview of "
                 "`splatwing import`, and try --up %s.",
                 name, sw_up_name(placement->up), sw_up_name(placement->likelier_up),
                 sw_up_name(placement->likelier_up));
    work->warn(work->user, doubt.message);
}

sw_scene *sw_scene_open(const char *source, const sw_import_def *import, const char *cache_folder,
                        const sw_work *work, sw_error *error) {
    [[gnu::cleanup(sw_capture_release)]] sw_capture capture = {};
    const bool is_cached = cache_folder && *cache_folder && !sw_is_built_in(source);
    sw_scene *scene = sw_is_meant_as_prepared(source)              ? open_prepared(source, import, error)
                      : !describe(source, import, &capture, error) ? nullptr
                      : is_cached ? open_through_cache(&capture, cache_folder, work, error)
                                  : read_and_prepare(&capture, work, error);
    if (scene) warn_of_doubt(source, &scene->placement, work);
    return scene;
}

// An object has no floor to prove a guess at up by, so it is read again and left in its own axes.
static sw_splats *read_for_drawing(sw_capture *capture, sw_placement *placement, const sw_work *work,
                                   sw_error *error) {
    SW_AUTO(sw_splats) *splats = sw_splats_read(capture->name, capture->import.level, work, error);
    bool is_place;
    if (!splats || !sw_splats_make_ready(splats, capture, placement, &is_place, work, error)) return nullptr;
    const sw_import_def *import = &capture->import;
    if (is_place) warn_of_doubt(capture->name, placement, work);
    if (is_place || import->up || !placement->up || import->ceiling_height + import->camera_height > 0)
        return SW_TAKE(splats);
    sw_splats_destroy(SW_TAKE(splats));
    capture->keeps_axes = true;
    return read_for_drawing(capture, placement, work, error);
}

sw_splats *sw_scene_open_placed_splats(const char *source, const sw_import_def *import,
                                       sw_placement *placement, const sw_work *work, sw_error *error) {
    sw_placement unwanted;
    if (!placement) placement = &unwanted;
    if (sw_is_meant_as_prepared(source)) {
        SW_AUTO(sw_scene) *scene = open_prepared(source, import, error);
        if (scene) *placement = scene->placement;
        return scene ? SW_TAKE(scene->splats) : nullptr;
    }
    [[gnu::cleanup(sw_capture_release)]] sw_capture capture = {};
    return describe(source, import, &capture, error) ? read_for_drawing(&capture, placement, work, error)
                                                     : nullptr;
}

sw_scene *sw_scene_prepare(const sw_splats *splats, const sw_import_def *import, const sw_work *work,
                           sw_error *error) {
    [[gnu::cleanup(sw_capture_release)]] sw_capture capture = {};
    if (!describe(nullptr, import, &capture, error)) return nullptr;
    if (splats->backdrop_count > splats->count) {
        sw_error_set(error, SW_BAD_ARGUMENT,
                     "backdrop_count is larger than count, which includes the backdrop.");
        return nullptr;
    }
    sw_splats *copy = sw_splats_create(splats->count, splats->sh_degree, error);
    if (!copy) return nullptr;
    const sw_splats arrays = *copy;
    *copy = *splats;
    copy->splat = arrays.splat, copy->sh = arrays.sh;
    if (copy->count) memcpy(copy->splat, splats->splat, splats->count * sizeof *splats->splat);
    if (copy->count && copy->sh)
        memcpy(copy->sh, splats->sh, splats->count * 3 * sw_sh_terms(splats->sh_degree) * sizeof *splats->sh);
    sw_scene *scene = sw_scene_build(copy, &capture, work, error);
    if (scene) warn_of_doubt(capture.name, &scene->placement, work);
    return scene;
}
