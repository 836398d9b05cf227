// Splats and cameras to colour and depth, many views in a call.
//
// A frame depends on the scene, the settings, the camera and the pose, and on nothing else: not on the
// thread count, the rest of its batch or earlier calls.
#pragma once

#include "splatwing/camera.h"
#include "splatwing/splats.h"

typedef enum sw_device : int {
    SW_DEVICE_AUTO, // CUDA if there is a GPU, else the CPU
    SW_DEVICE_CPU,
    SW_DEVICE_CUDA,
    SW_DEVICE_REFERENCE, // the plain rule on the CPU, with no short cuts: slow, and there to check the others
} sw_device;

typedef enum sw_filter : int {
    SW_FILTER_FAITHFUL, // what a camera of this size would see in the captured place
    SW_FILTER_CLASSIC,  // the rule of gsplat and the original renderer, which swells small splats
} sw_filter;

typedef enum sw_simd : int { SW_SIMD_BEST, SW_SIMD_PORTABLE, SW_SIMD_AVX2, SW_SIMD_AVX512 } sw_simd;

constexpr int SW_MAX_OBJECTS = 16;

// All zero gives the defaults.
typedef struct sw_renderer_def {
    sw_device device;
    sw_filter filter;
    int supersample;   // samples along each side of a pixel, 1..4; 0 means 1
    bool full_detail;  // never merge splats that are too small to tell apart
    int threads;       // 0: one for each core
    sw_simd simd;      // the CPU path's instruction set
    int gpu;           // CUDA device number; any but 0 must be usable
    size_t gpu_memory; // bytes of working memory beside the scene; 0: a share of what is free
    // (object_count) rigid things that move, each in its own frame. Their view-dependent colour is left out.
    const sw_splats *const *objects;
    int object_count;
} sw_renderer_def;

// Where frames go. A call with `on_gpu` still waits for its stream now and then, so it cannot be captured in
// a CUDA graph. Any of the three may be nullptr. Depth is the distance along the optical axis (through
// a fisheye, along the ray) of the splat at which opacity reaches one half, and 0 where it never does.
typedef struct sw_frames {
    uint8_t *rgb;       // (views, height, width, 3)
    float *depth;       // (views, height, width) m
    uint16_t *depth_mm; // (views, height, width) mm; 0 past 65.535 m
    bool on_gpu;        // the pointers are CUDA memory; frames are ready in `stream`'s order
    void *stream;       // a cudaStream_t, used with `on_gpu`
} sw_frames;

constexpr int SW_RENDER_STAGES = 4;

// Totals over the calls of sw_render_profiled.
typedef struct sw_render_profile {
    double seconds[SW_RENDER_STAGES]; // summed over threads; named by sw_render_stage_name
    uint64_t splats_projected;
    uint64_t keys_sorted;
    uint64_t pixel_tests;
} sw_render_profile;

typedef struct sw_renderer sw_renderer;

// The renderer keeps its own copy of the splats. One thread at a time may use it.
[[nodiscard]] sw_renderer *sw_renderer_create(const sw_splats *splats, const sw_renderer_def *def,
                                              sw_error *error);
void sw_renderer_destroy(sw_renderer *renderer);

// The device that was taken, never SW_DEVICE_AUTO.
sw_device sw_renderer_device(const sw_renderer *renderer);

// The instruction set or the GPU's name, for people to read, with the reason if a GPU was passed over.
const char *sw_renderer_hardware(const sw_renderer *renderer);

// Draws what `camera` sees from each of `views` body poses.
[[nodiscard]] bool sw_render(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses,
                             size_t views, const sw_frames *frames, sw_error *error);

// The same with the renderer's objects, which sw_render leaves out. They are sorted in among the scene's
// splats. `object_poses` is (views, object_count), in the world frame. A zero quaternion leaves one out.
[[nodiscard]] bool sw_render_objects(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses,
                                     const sw_pose *object_poses, size_t views, const sw_frames *frames,
                                     sw_error *error);

// sw_render, adding its time and work to `profile`.
[[nodiscard]] bool sw_render_profiled(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses,
                                      size_t views, const sw_frames *frames, sw_render_profile *profile,
                                      sw_error *error);

const char *sw_render_stage_name(int stage);
