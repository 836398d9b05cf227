// What a way of drawing has to provide. Everything here is plain C, so that nvcc's host compiler may differ.
#pragma once

#include "core/work.h"
#include "renderer/view.h"

enum { SW_STAGE_CULL, SW_STAGE_PROJECT, SW_STAGE_SORT, SW_STAGE_BLEND };

// Books the time since `clock` to a stage, and moves the clock on.
static inline void sw_end_stage(sw_render_profile *profile, int stage, double *clock) {
    const double now = sw_seconds();
    profile->seconds[stage] += now - *clock;
    *clock = now;
}

// Some whole views to draw. Body 0 is the scene and the others are objects; each has the windows in its
// frame.
typedef struct sw_render_job {
    sw_optics optics;
    const sw_window *windows; // (bodies, views, windows_per_view)
    size_t views, windows_per_view;
    int bodies;
    sw_frames frames;
    sw_render_profile *profile; // may be nullptr
} sw_render_job;

// One of the scene's windows, as a body sees it.
static inline const sw_window *window_of_body(const sw_render_job *job, const sw_window *window, int body) {
    return window + body * job->views * job->windows_per_view;
}

typedef struct sw_backend {
    sw_device device;
    bool shares_windows; // threads take a window each, so a lone view is best cut small
    void *(*create)(const sw_splats *splats, const sw_renderer_def *def, sw_error *error);
    void (*destroy)(void *state);
    const char *(*hardware)(const void *state);
    bool (*draw)(void *state, const sw_render_job *job, sw_error *error);
} sw_backend;

const sw_backend *sw_reference_backend(void);
const sw_backend *sw_cpu_backend(void);

// Whether there is an NVIDIA driver and a GPU, fit for use or not.
bool sw_cuda_present(void);

// nullptr, with the reason, where GPU number `gpu` cannot be used.
const sw_backend *sw_cuda_backend(int gpu, sw_error *error);

// Host memory that any GPU copies into directly, or nullptr where there is none to be had.
void *sw_cuda_allocate_pinned(int gpu, size_t bytes);
void sw_cuda_free_pinned(int gpu, void *memory);

// sw_renderer_create, with the choice of backend already made.
sw_renderer *sw_renderer_create_on(const sw_backend *backend, const sw_splats *splats,
                                   const sw_renderer_def *def, sw_error *error);
