// H.264 video in an MP4 file, encoded by the program `ffmpeg`, which is looked for on PATH.
#pragma once

#include "splatwing/base.h"

typedef struct sw_video_def {
    int width, height;     // px. Colour has half their resolution if both are even, as web browsers need.
    int frame_rate;        // Hz
    int keyframe_interval; // frames; short for random access, or 0 for a small file
    int threads;           // 0: one for each core
} sw_video_def;

typedef struct sw_video sw_video;

// The file gets its name only from sw_video_finish.
[[nodiscard]] sw_video *sw_video_create(const char *path, const sw_video_def *def, sw_error *error);

// `rgb` is (frames, height, width, 3).
[[nodiscard]] bool sw_video_write(sw_video *video, const uint8_t *rgb, size_t frames, sw_error *error);
[[nodiscard]] bool sw_video_finish(sw_video *video, sw_error *error);
void sw_video_destroy(sw_video *video);
