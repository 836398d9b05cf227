// Draws any number of poses in batches, and hands each batch on while the next is drawn.
#pragma once

#include "core/memory.h"
#include "splatwing/inputs.h"
#include "splatwing/renderer.h"

SW_DEFINE_AUTO(sw_renderer, sw_renderer_destroy)

typedef struct sw_batch {
    size_t first, count;              // among the stream's poses
    sw_frames frames[SW_MAX_CAMERAS]; // for each camera: `rgb` and `depth_mm`, where they were asked for
} sw_batch;

typedef struct sw_frame_stream {
    sw_renderer *renderer; // may be nullptr if neither colour nor depth is asked for
    const sw_rig *rig;
    bool colour, depth;
    const sw_pose *poses;
    size_t count;
    // Called for each batch in order, one at a time, and on another thread if there is more than one.
    bool (*consume)(void *user, const sw_batch *batch, sw_error *error);
    void *user;
} sw_frame_stream;

// Memory does not grow with the number of poses. Progress counts poses.
[[nodiscard]] bool sw_frame_stream_run(const sw_frame_stream *stream, const sw_work *work, sw_error *error);

static inline size_t sw_camera_pixels(const sw_camera *camera) {
    return (size_t)camera->width * (size_t)camera->height;
}
