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

typedef enum sw_tilt : int {
    SW_TILT_AUTO, // level, unless `up` is stated as +z
    SW_TILT_KEEP,
    SW_TILT_LEVEL,
} sw_tilt;

constexpr float SW_FLYABLE_HEIGHT = 2;        // m, the usual top of the flyable band over its ground
constexpr float SW_FLYABLE_CLEARANCE = 0.25f; // m, the least signed distance in flyable space

constexpr int SW_PATH_SIZE = 4096;

// How a capture becomes a scene. All zero, or nullptr, gives the defaults. For a prepared scene, each field
// that is not zero must be what the scene was prepared with.
typedef struct sw_import_def {
    sw_up up;    // the capture's axis that points at the sky; if unstated, it is looked for
    float scale; // m for each unit of the capture; 0: by one of the heights below, by Nerfstudio, or else 1
    int level;   // a streamed capture's level of detail; 0 is the finest
    float voxel; // m; 0 means 0.1
    sw_tilt tilt;
    float ceiling_height; // m from the lowest floor to its ceiling
    float camera_height;  // m from the floor to the camera that took most of the photographs
    float band[2];        // m over the ground, the lowest and highest to fly; 0 and 0 mean 0 and 2
    sw_box bounds;        // world frame; nothing outside is flyable. All zero means none.
    char capture_poses[SW_PATH_SIZE]; // a camera file or folder, or "none"; if empty, they are looked for
    char mesh[SW_PATH_SIZE];          // a mesh in the capture's coordinates, to collide with instead
} sw_import_def;

// Where a fact about a capture came from.
typedef enum sw_evidence : int {
    SW_BY_NOTHING,
    SW_BY_OPTION,
    SW_BY_CAMERAS,
    SW_BY_GEOMETRY,
    SW_BY_FILE,
} sw_evidence;

// What the import found and did. A point p of the capture's file is at scale * rotation * (p - origin).
typedef struct sw_placement {
    double origin[3];
    sw_quat rotation;
    float scale;
    sw_up up;   // the capture's axis nearest to the sky
    float tilt; // rad from that axis to the sky
    sw_evidence up_from, scale_from;
    sw_up likelier_up; // stated only if the geometry strongly contradicts `up`
    sw_vec3 size;      // m, of all but the outermost splats
    int floaters;      // removed
} sw_placement;

// The ground under the flyable space. A column has more than one layer where storeys lie over each other.
typedef struct sw_ground {
    int layers;
    float *height; // (layers, size[1], size[0]) m, world z, the lowest first, and then NaN
} sw_ground;

// The ground that height `z` belongs to: the highest under it, else the lowest. NaN if the column has none.
float sw_ground_under(const sw_ground *ground, const sw_grid *grid, int x, int y, float z);

// Never changed once made, so any number of threads may share one.
typedef struct sw_scene {
    uint64_t hash;        // of the contents: the same for the same scene, wherever it is kept
    sw_import_def import; // opens the same source as this scene again
    sw_placement placement;
    sw_splats *splats; // world frame
    sw_sdf *sdf;
    uint8_t *flyable; // (voxels of sdf->grid) 1 where a drone's centre may be; all one connected piece
    sw_ground ground;
    sw_box bounds;        // of the flyable voxels' centres
    float navigable_area; // m^2, the flyable space seen from above, summed over storeys
} sw_scene;

constexpr uint64_t SW_CACHE_BYTES = 8'000'000'000;

// Opens a prepared .h5 scene, "builtin:NAME", or a capture. A capture is prepared on first use and kept
// in `cache_folder`, unless that is nullptr. Past SW_CACHE_BYTES, the least recently used are dropped.
[[nodiscard]] sw_scene *sw_scene_open(const char *source, const sw_import_def *import,
                                      const char *cache_folder, const sw_work *work, sw_error *error);

// The same scene's splats alone, for drawing. It needs no room to fly, and a capture with no stated up and no
// ground keeps its own axes. `placement` may be nullptr.
[[nodiscard]] sw_splats *sw_scene_open_placed_splats(const char *source, const sw_import_def *import,
                                                     sw_placement *placement, const sw_work *work,
                                                     sw_error *error);
[[nodiscard]] static inline sw_splats *sw_scene_open_splats(const char *source, const sw_import_def *import,
                                                            const sw_work *work, sw_error *error) {
    return sw_scene_open_placed_splats(source, import, nullptr, work, error);
}

// Prepares a scene from a copy of splats in memory.
[[nodiscard]] sw_scene *sw_scene_prepare(const sw_splats *splats, const sw_import_def *import,
                                         const sw_work *work, sw_error *error);

// Whether `path` is a prepared scene's file, of any version. False too for one too damaged to tell.
bool sw_is_scene_file(const char *path);

[[nodiscard]] bool sw_scene_save(const sw_scene *scene, const char *path, sw_error *error);
void sw_scene_destroy(sw_scene *scene);
