// The text files that say where to draw from, and with which cameras. docs/commands.md describes both.
#pragma once

#include "splatwing/camera.h"

// Reads TUM lines, `t x y z qx qy qz qw`. The result has at least one pose; release it with free().
[[nodiscard]] sw_pose *sw_poses_read(const char *path, size_t *count, sw_error *error);

// The same, with positions counted from `origin`, so that survey coordinates lose no precision.
[[nodiscard]] sw_pose *sw_poses_read_about(const char *path, const double origin[3], size_t *count,
                                           sw_error *error);

constexpr int SW_MAX_CAMERAS = 16;
constexpr int SW_CAMERA_NAME_SIZE = 32;
constexpr float SW_DEFAULT_FIELD_OF_VIEW = 90; // degrees

// The cameras on one drone.
typedef struct sw_rig {
    int count;
    sw_camera camera[SW_MAX_CAMERAS];
    char name[SW_MAX_CAMERAS][SW_CAMERA_NAME_SIZE]; // letters, digits, "-" and "_"
} sw_rig;

// One camera, named "front".
sw_rig sw_rig_of(sw_camera camera);

// Fails for a camera that cannot be drawn, and for names that are unfit for a folder or used twice.
[[nodiscard]] bool sw_rig_check(const sw_rig *rig, sw_error *error);

// Reads a JSON camera file.
[[nodiscard]] bool sw_rig_read(const char *path, sw_rig *rig, sw_error *error);
