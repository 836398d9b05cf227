// Spreading a job's windows over the CPU's threads.
#pragma once

#include "renderer/backend.h"

typedef bool sw_window_drawer(void *state, int thread, const sw_render_job *job, const sw_window *window,
                              sw_render_profile *profile, sw_error *error);

[[nodiscard]] bool sw_share_windows(const sw_render_job *job, int threads, sw_window_drawer *draw,
                                    void *state, sw_error *error);
