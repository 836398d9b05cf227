// The C loops that bench/python.py holds Python's to, on the very same objects.
#include "splatwing/environment.h"

bool draw_in_c(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t count,
               size_t batch, const sw_frames *frames);
bool step_in_c(sw_env *env, size_t steps);

bool draw_in_c(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t count,
               size_t batch, const sw_frames *frames) {
    sw_error error;
    for (size_t first = 0; first < count; first += batch)
        if (!sw_render(renderer, camera, poses + first, batch, frames, &error)) return false;
    return true;
}

bool step_in_c(sw_env *env, size_t steps) {
    sw_error error;
    for (size_t step = 0; step < steps; step++)
        if (!sw_env_step(env, nullptr, &error)) return false;
    return true;
}
