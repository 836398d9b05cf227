// The import options.
#include "core/error.h"
#include "core/maths.h"
#include "prepare/scene.h"

#include <string.h>
#include <xxhash.h>

constexpr float DEFAULT_VOXEL = 0.1f; // m
constexpr float FINEST_VOXEL = 0.01f;
constexpr float COARSEST_VOXEL = 0.5f;
constexpr float THINNEST_BAND = 0.3f; // m
constexpr float HIGHEST_BAND = 100;   // m

static const char *const UP_NAMES[] = {"unstated", "+x", "-x", "+y", "-y", "+z", "-z"};

static bool is_up(sw_up up) { return up >= SW_UP_UNSTATED && up <= SW_UP_MINUS_Z; }

const char *sw_up_name(sw_up up) { return UP_NAMES[is_up(up) ? up : SW_UP_UNSTATED]; }

bool sw_up_parse(const char *text, sw_up *up, sw_error *error) {
    for (sw_up axis = SW_UP_PLUS_X; axis <= SW_UP_MINUS_Z; axis++) {
        const char *name = UP_NAMES[axis];
        if (strcasecmp(text, name) != 0 && (name[0] != '+' || strcasecmp(text, name + 1) != 0)) continue;
        *up = axis;
        return true;
    }
    return sw_fail(error, SW_BAD_ARGUMENT, "--up is \"%s\"; it must be +x, -x, +y, -y, +z or -z.", text);
}

bool sw_import_has_bounds(const sw_import_def *import) {
    return sw_length(import->bounds.min) != 0 || sw_length(import->bounds.max) != 0;
}

static bool check_lengths(const sw_import_def *import, sw_error *error) {
    const struct {
        const char *option, *meaning;
        float value;
    } lengths[] = {{"--scale", "the metres in one unit of the capture", import->scale},
                   {"--ceiling-height", "in metres", import->ceiling_height},
                   {"--camera-height", "in metres", import->camera_height}};
    int given = 0;
    for (size_t i = 0; i < SW_COUNT(lengths); i++) {
        if (!(lengths[i].value >= 0) || isinf(lengths[i].value))
            return sw_fail(error, SW_BAD_ARGUMENT, "%s is %g; it must be %s, above 0.", lengths[i].option,
                           lengths[i].value, lengths[i].meaning);
        given += lengths[i].value > 0;
    }
    return given <= 1 ||
           sw_fail(error, SW_BAD_ARGUMENT, "Give only one of --scale, --ceiling-height and --camera-height.");
}

static bool check_space(const sw_import_def *import, sw_error *error) {
    const float low = import->band[0], high = import->band[1];
    const sw_vec3 size = sw_sub(import->bounds.max, import->bounds.min);
    if (!(import->voxel >= FINEST_VOXEL && import->voxel <= COARSEST_VOXEL))
        return sw_fail(error, SW_BAD_ARGUMENT, "--voxel is %g; it must be %g to %g m.", import->voxel,
                       FINEST_VOXEL, COARSEST_VOXEL);
    if (!(low >= 0 && high <= HIGHEST_BAND &&
          high - sw_max(low, SW_FLYABLE_CLEARANCE) > THINNEST_BAND - 1e-3f))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "--band is %g,%g; give the lowest and then the highest height, from 0 to %g m and at "
                       "least %g m apart.",
                       low, high, HIGHEST_BAND, THINNEST_BAND);
    return !sw_import_has_bounds(import) || (sw_is_finite(size) && size.x > 0 && size.y > 0 && size.z > 0) ||
           sw_fail(error, SW_BAD_ARGUMENT,
                   "--bounds holds no space; give the lowest x, y and z, and then the highest.");
}

bool sw_import_resolve(const sw_import_def *given, sw_import_def *resolved, sw_error *error) {
    sw_import_def import = given ? *given : (sw_import_def){};
    if (import.voxel == 0) import.voxel = DEFAULT_VOXEL;
    if (import.band[0] == 0 && import.band[1] == 0) import.band[1] = SW_FLYABLE_HEIGHT;
    if (!is_up(import.up)) return sw_fail(error, SW_BAD_ARGUMENT, "up is %d, which is no sw_up.", import.up);
    if (import.tilt < SW_TILT_AUTO || import.tilt > SW_TILT_LEVEL)
        return sw_fail(error, SW_BAD_ARGUMENT, "tilt is %d, which is no sw_tilt.", import.tilt);
    if (import.level < 0)
        return sw_fail(error, SW_BAD_ARGUMENT, "--lod is %d; it must be 0 or more.", import.level);
    if (!memchr(import.capture_poses, 0, SW_PATH_SIZE) || !memchr(import.mesh, 0, SW_PATH_SIZE))
        return sw_fail(error, SW_BAD_ARGUMENT, "capture_poses and mesh must each end with a zero.");
    if (!check_lengths(&import, error) || !check_space(&import, error)) return false;

    // "+z" says that the capture is in the world frame already.
    const bool is_upright = import.up == SW_UP_PLUS_Z;
    if (import.tilt == SW_TILT_AUTO) import.tilt = is_upright ? SW_TILT_KEEP : SW_TILT_LEVEL;
    if (is_upright && import.scale + import.ceiling_height + import.camera_height == 0 &&
        !*import.capture_poses)
        import.scale = 1;
    *resolved = import;
    return true;
}

uint64_t sw_import_hash(const sw_import_def *import) {
    return XXH3_64bits(import, offsetof(sw_import_def, capture_poses));
}

bool sw_import_check_agrees(const char *path, const sw_import_def *asked, const sw_scene *scene,
                            sw_error *error) {
    const sw_import_def *applied = &scene->import;
    const sw_placement *found = &scene->placement;
    const struct {
        const char *name;
        bool differs;
    } options[] = {
        {"up", asked->up && asked->up != found->up},
        {"scale", asked->scale != 0 && asked->scale != found->scale},
        {"lod", asked->level && asked->level != applied->level},
        {"voxel", asked->voxel != 0 && asked->voxel != applied->voxel},
        {"tilt", asked->tilt && asked->tilt != applied->tilt},
        {"ceiling-height", asked->ceiling_height != 0 && asked->ceiling_height != applied->ceiling_height},
        {"camera-height", asked->camera_height != 0 && asked->camera_height != applied->camera_height},
        {"band",
         asked->band[1] != 0 && (asked->band[0] != applied->band[0] || asked->band[1] != applied->band[1])},
        {"bounds", sw_import_has_bounds(asked) && (sw_distance(asked->bounds.min, applied->bounds.min) > 0 ||
                                                   sw_distance(asked->bounds.max, applied->bounds.max) > 0)},
        {"capture-poses", *asked->capture_poses},
        {"mesh", *asked->mesh},
    };
    for (size_t i = 0; i < SW_COUNT(options); i++)
        if (options[i].differs)
            return sw_fail(
                error, SW_BAD_ARGUMENT,
                "%s is already prepared, with --up %s --scale %g --lod %d --voxel %g; leave out --%s, "
                "or import its capture again.",
                path, sw_up_name(found->up), found->scale, applied->level, applied->voxel, options[i].name);
    return true;
}
