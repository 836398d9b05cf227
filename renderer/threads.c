#include "renderer/threads.h"

#include "core/maths.h"

#include <omp.h>

static void add_profile(sw_render_profile *total, const sw_render_profile *part) {
    for (int stage = 0; stage < SW_RENDER_STAGES; stage++) total->seconds[stage] += part->seconds[stage];
    total->splats_projected += part->splats_projected;
    total->keys_sorted += part->keys_sorted;
    total->pixel_tests += part->pixel_tests;
}

bool sw_share_windows(const sw_render_job *job, int threads, sw_window_drawer *draw, void *state,
                      sw_error *error) {
    const size_t count = job->views * job->windows_per_view;
    bool all_drawn = true;
#pragma omp parallel num_threads((int)sw_min_size(threads, count))
    {
        sw_render_profile profile = {};
        sw_error failure;
        bool drawn = true;
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < count; i++)
            drawn = drawn && draw(state, omp_get_thread_num(), job, &job->windows[i], &profile, &failure);
#pragma omp critical(sw_share_windows)
        {
            if (job->profile) add_profile(job->profile, &profile);
            if (!drawn) all_drawn = false, *error = failure;
        }
    }
    return all_drawn;
}
