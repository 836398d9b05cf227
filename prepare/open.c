// From what the user names to a scene: a prepared file, a built-in world, or a capture by way of the cache.
#include "core/error.h"
#include "core/files.h"
#include "core/h5.h"
#include "core/work.h"
#include "prepare/scene.h"
#include "scenes/splats.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

bool sw_is_built_in(const char *source) { return strncmp(source, "builtin:", strlen("builtin:")) == 0; }

// Going by the name too, so that a cut or empty scene file is not called an unknown kind of capture.
bool sw_is_meant_as_prepared(const char *source) {
    const char *extension = strrchr(source, '.');
    return sw_is_h5(source) || (extension && strcasecmp(extension, ".h5") == 0 && sw_is_file(source));
}

static bool check_agrees(const char *path, const sw_import_def *asked, const sw_import_def *applied,
                         sw_error *error) {
    const char *option = asked->up && asked->up != applied->up                 ? "--up"
                         : asked->scale != 0 && asked->scale != applied->scale ? "--scale"
                         : asked->level && asked->level != applied->level      ? "--lod"
                         : asked->voxel != 0 && asked->voxel != applied->voxel ? "--voxel"
                                                                               : nullptr;
    return !option ||
           sw_fail(error, SW_BAD_ARGUMENT,
                   "%s is already prepared, with --up %s --scale %g --lod %d --voxel %g; leave out %s, "
                   "or import its capture again.",
                   path, sw_up_name(applied->up), applied->scale, applied->level, applied->voxel, option);
}

static sw_scene *open_prepared(const char *path, const sw_import_def *asked, sw_error *error) {
    SW_AUTO(sw_scene) *scene = sw_scene_load(path, error);
    return scene && (!asked || check_agrees(path, asked, &scene->import, error)) ? SW_TAKE(scene) : nullptr;
}

static sw_scene *read_and_prepare(const char *source, const sw_import_def *import, const sw_work *work,
                                  sw_error *error) {
    sw_splats *splats = sw_splats_read(source, import->level, work, error);
    return splats ? sw_scene_build(splats, import, source, work, error) : nullptr;
}

static char *cache_entry(const char *folder, uint64_t fingerprint, const sw_import_def *import,
                         sw_error *error) {
    const uint64_t key[] = {SW_PREPARATION_VERSION, fingerprint, XXH3_64bits(import, sizeof *import),
                            XXH3_64bits(sw_version(), strlen(sw_version()))};
    return sw_format(error, "%s/scene-%016" PRIx64 ".h5", folder, XXH3_64bits(key, sizeof key));
}

// The cache only saves time, so no failure to read or write it is an error.
static sw_scene *open_through_cache(const char *source, const sw_import_def *import, const char *folder,
                                    const sw_work *work, sw_error *error) {
    uint64_t fingerprint, afterwards;
    if (!sw_splats_fingerprint(source, import->level, &fingerprint, error)) return nullptr;
    SW_AUTO_FREE char *entry = cache_entry(folder, fingerprint, import, error);
    if (!entry) return nullptr;
    sw_error ignored;
    SW_AUTO(sw_scene) *scene = open_prepared(entry, import, &ignored);
    if (scene) return SW_TAKE(scene);

    scene = read_and_prepare(source, import, work, error);
    if (!scene || !sw_report(work, "Saving to the cache", 0, 0, error)) return nullptr;
    // A trainer may have written the capture anew while it was being read.
    if (sw_splats_fingerprint(source, import->level, &afterwards, &ignored) && afterwards == fingerprint &&
        sw_make_folder(folder, &ignored))
        (void)sw_scene_save(scene, entry, &ignored);
    return SW_TAKE(scene);
}

sw_scene *sw_scene_open(const char *source, const sw_import_def *import, const char *cache_folder,
                        const sw_work *work, sw_error *error) {
    sw_import_def resolved;
    if (!sw_import_resolve(import, &resolved, error)) return nullptr;
    if (sw_is_meant_as_prepared(source)) return open_prepared(source, import, error);
    if (sw_is_built_in(source) && resolved.up == SW_UP_UNSTATED) resolved.up = SW_UP_PLUS_Z;
    if (sw_is_built_in(source) || !cache_folder || !*cache_folder)
        return read_and_prepare(source, &resolved, work, error);
    return open_through_cache(source, &resolved, cache_folder, work, error);
}

sw_splats *sw_scene_open_splats(const char *source, const sw_import_def *import, const sw_work *work,
                                sw_error *error) {
    sw_import_def resolved;
    if (!sw_import_resolve(import, &resolved, error)) return nullptr;
    if (sw_is_meant_as_prepared(source)) {
        SW_AUTO(sw_scene) *scene = open_prepared(source, import, error);
        return scene ? SW_TAKE(scene->splats) : nullptr;
    }
    SW_AUTO(sw_splats) *splats = sw_splats_read(source, resolved.level, work, error);
    return splats && sw_splats_place(splats, &resolved, source, error) ? SW_TAKE(splats) : nullptr;
}
