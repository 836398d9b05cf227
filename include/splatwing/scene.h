// A scene to fly in: splats in metres with z up, their distance field, and the flyable space.
#pragma once

#include "splatwing/sdf.h"

typedef enum sw_up : int {
    SW_UP_UNSTATED,
    SW_UP_PLUS_X,
    SW_UP_MINUS_X,
    SW_UP_PLUS_Y,
    SW_UP_MINUS_Y,
    SW_UP_PLUS_Z,
    SW_UP_MINUS_Z,
} sw_up;

// "+x" to "-z", or "unstated".
const char *sw_up_name(sw_up up);

// Reads an axis in either letter case. Without a sign it is the positive one.
[[nodiscard]] bool sw_up_parse(const char *text, sw_up *up, sw_error *error);

// How a capture becomes a scene. All zero, or nullptr, gives the defaults. Flying in a capture needs its
// `up`. For a prepared scene, each field that is not zero must be what the scene was prepared with.
typedef struct sw_import_def {
    sw_up up;    // the capture's axis that points at the sky
    float scale; // m for each unit of the capture; 0 means 1
    int level;   // a streamed capture's level of detail; 0 is the finest
    float voxel; // m; 0 means 0.1
} sw_import_def;

constexpr float SW_FLYABLE_HEIGHT = 2;        // m, the most that flyable space lies above its ground
constexpr float SW_FLYABLE_CLEARANCE = 0.25f; // m, the least signed distance in flyable space

// Never changed once made, so any number of threads may share one.
typedef struct sw_scene {
    uint64_t hash;        // of the contents: the same for the same scene, wherever it is kept
    sw_import_def import; // as applied
    sw_splats *splats;    // world frame
    sw_sdf *sdf;
    uint8_t *flyable;     // (voxels of sdf->grid) 1 where a drone's centre may be; all one connected piece
    float *ground;        // (size[1], size[0]) m, world z of the ground under the flyable space, else NaN
    sw_box bounds;        // of the flyable voxels' centres
    float navigable_area; // m^2, the flyable space seen from above
} sw_scene;

// Opens a prepared .h5 scene, "builtin:NAME", or a capture. A capture is prepared on first use and kept
// in `cache_folder`, unless that is nullptr.
[[nodiscard]] sw_scene *sw_scene_open(const char *source, const sw_import_def *import,
                                      const char *cache_folder, const sw_work *work, sw_error *error);

// The same scene's splats alone, for drawing. It needs no room to fly, and with `up` unstated a capture
// keeps its own axes.
[[nodiscard]] sw_splats *sw_scene_open_splats(const char *source, const sw_import_def *import,
                                              const sw_work *work, sw_error *error);

// Prepares a scene from a copy of splats in memory. `import` must state `up`.
[[nodiscard]] sw_scene *sw_scene_prepare(const sw_splats *splats, const sw_import_def *import,
                                         const sw_work *work, sw_error *error);

// Whether `path` is a prepared scene's file, of any version. False too for one too damaged to tell.
bool sw_is_scene_file(const char *path);

[[nodiscard]] bool sw_scene_save(const sw_scene *scene, const char *path, sw_error *error);
void sw_scene_destroy(sw_scene *scene);
