// What a caller with its own GPU memory and stream does, on the emulator or on a real GPU.
#pragma once

#include "splatwing/renderer.h"

// Draws each view in a call and a stream of its own, into GPU memory, and fetches the pictures.
// Then draws them all into pinned memory, and puts those after the first.
typedef bool gpu_caller(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views,
                        uint8_t *rgb, sw_error *error);

gpu_caller call_on_emulator, call_on_gpu;
