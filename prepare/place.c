// The import options, and the turn and scale that bring a capture into the world frame.
#include "core/error.h"
#include "core/maths.h"
#include "prepare/scene.h"

#include <strings.h>

constexpr float DEFAULT_VOXEL = 0.1f; // m
constexpr float FINEST_VOXEL = 0.01f;
constexpr float COARSEST_VOXEL = 0.5f;

// The shortest turn that takes each axis to +z: the world's x, y and z in the capture's frame. Points are
// moved with these rather than with a quaternion, so that no coordinate is rounded.
static const struct {
    const char *name;
    sw_vec3 x, y, z;
} TURNS[] = {
    [SW_UP_UNSTATED] = {"unstated", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [SW_UP_PLUS_X] = {"+x", {0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
    [SW_UP_MINUS_X] = {"-x", {0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
    [SW_UP_PLUS_Y] = {"+y", {1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
    [SW_UP_MINUS_Y] = {"-y", {1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    [SW_UP_PLUS_Z] = {"+z", {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    [SW_UP_MINUS_Z] = {"-z", {1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

static bool is_up(sw_up up) { return up >= SW_UP_UNSTATED && up <= SW_UP_MINUS_Z; }

const char *sw_up_name(sw_up up) { return TURNS[is_up(up) ? up : SW_UP_UNSTATED].name; }

bool sw_up_parse(const char *text, sw_up *up, sw_error *error) {
    for (sw_up axis = SW_UP_PLUS_X; axis <= SW_UP_MINUS_Z; axis++) {
        const char *name = TURNS[axis].name;
        if (strcasecmp(text, name) != 0 && (name[0] != '+' || strcasecmp(text, name + 1) != 0)) continue;
        *up = axis;
        return true;
    }
    return sw_fail(error, SW_BAD_ARGUMENT, "--up is \"%s\"; it must be +x, -x, +y, -y, +z or -z.", text);
}

bool sw_import_resolve(const sw_import_def *given, sw_import_def *resolved, sw_error *error) {
    sw_import_def import = given ? *given : (sw_import_def){};
    if (import.scale == 0) import.scale = 1;
    if (import.voxel == 0) import.voxel = DEFAULT_VOXEL;
    if (!is_up(import.up)) return sw_fail(error, SW_BAD_ARGUMENT, "up is %d, which is no sw_up.", import.up);
    if (!(import.scale > 0) || isinf(import.scale))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "--scale is %g; it must be the metres in one unit of the capture, above 0.",
                       import.scale);
    if (import.level < 0)
        return sw_fail(error, SW_BAD_ARGUMENT, "--lod is %d; it must be 0 or more.", import.level);
    if (!(import.voxel >= FINEST_VOXEL && import.voxel <= COARSEST_VOXEL))
        return sw_fail(error, SW_BAD_ARGUMENT, "--voxel is %g; it must be %g to %g m.", import.voxel,
                       FINEST_VOXEL, COARSEST_VOXEL);
    *resolved = import;
    return true;
}

bool sw_splats_place(sw_splats *splats, const sw_import_def *import, const char *name, sw_error *error) {
    const sw_vec3 x = TURNS[import->up].x, y = TURNS[import->up].y, z = TURNS[import->up].z;
    if (z.z == 1 && import->scale == 1) return true;
    const sw_quat turn = sw_quat_inverse(sw_quat_from_axes(x, y, z));
    splats->sh_frame = sw_quat_mul(turn, splats->sh_frame);
    for (sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        const sw_vec3 turned = {sw_dot(x, splat->centre), sw_dot(y, splat->centre), sw_dot(z, splat->centre)};
        splat->centre = sw_scale(turned, import->scale);
        splat->sigma = sw_scale(splat->sigma, import->scale);
        splat->rotation = sw_quat_mul(turn, splat->rotation);
        if (!sw_is_finite(splat->centre) || !sw_is_finite(splat->sigma))
            return sw_fail(error, SW_BAD_ARGUMENT, "%s overflows with --scale %g; give a smaller one.", name,
                           import->scale);
    }
    return true;
}
