// Draws any number of poses in batches, and hands each batch on while the next is drawn.
#pragma once

#include "datagen/batch.h"

typedef struct sw_frame_stream {
    sw_renderer *renderer;
    const sw_rig *rig;
    bool colour, depth;
    const sw_pose *poses;
    size_t count;
    // Called for each batch in order, one at a time, on another thread.
    bool (*consume)(void *user, const sw_batch *batch, sw_error *error);
    void *user;
} sw_frame_stream;

// Memory does not grow with the number of poses. Progress counts poses.
[[nodiscard]] bool sw_frame_stream_run(const sw_frame_stream *stream, const sw_work *work, sw_error *error);
