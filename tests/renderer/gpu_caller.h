// What a caller with its own GPU memory and stream does, on the emulator or on a real GPU.
#pragma once

#include "splatwing/renderer.h"

// Draws each view in a call and a stream of its own, into GPU memory, and then fetches the pictures.
typedef bool gpu_caller(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views,
                        uint8_t *rgb, sw_error *error);

gpu_caller call_on_emulator, call_on_gpu;
