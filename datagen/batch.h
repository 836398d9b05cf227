// Room for the frames of some poses, from every camera of a rig.
#pragma once

#include "core/memory.h"
#include "splatwing/inputs.h"
#include "splatwing/renderer.h"

SW_DEFINE_AUTO(sw_renderer, sw_renderer_destroy)

typedef struct sw_batch {
    size_t first, count;              // among the caller's poses
    sw_frames frames[SW_MAX_CAMERAS]; // for each camera: `rgb` and `depth_mm`, where they were asked for
    size_t capacity;                  // poses
    void *memory;                     // that all the frames lie in
    int pinned_for;                   // a GPU's number plus one, or 0 for plain memory
} sw_batch;

static inline size_t sw_camera_pixels(const sw_camera *camera) {
    return (size_t)camera->width * (size_t)camera->height;
}

size_t sw_pose_bytes(const sw_rig *rig, bool colour, bool depth);

// Makes room for `poses`, or for fewer where they would take much memory. If `renderer` is given and names
// a GPU, the room is pinned where possible, which saves a copy of each frame.
[[nodiscard]] bool sw_batch_reserve(sw_batch *batch, const sw_rig *rig, bool colour, bool depth, size_t poses,
                                    const sw_renderer_def *renderer, sw_error *error);
void sw_batch_release(sw_batch *batch);

// The next batch's size, after one of at most `size` poses took `seconds`. Batches grow only while they are
// quick, so that Ctrl-C is heard soon.
size_t sw_batch_pace(const sw_batch *batch, size_t size, double seconds);

// Such as "Rendering on the CPU (AVX2)", for progress reports. `renderer` may be nullptr.
typedef struct sw_stage_name {
    char text[256];
} sw_stage_name;

sw_stage_name sw_rendering_stage(const sw_renderer *renderer);
