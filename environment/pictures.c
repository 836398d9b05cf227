// Neighbouring lanes in one scene are drawn in one call, straight into the caller's arrays.
#include "environment/env.h"

typedef enum subject : int { STALE_VIEWS, STALE_GOALS, ALL_VIEWS } subject;

static bool is_wanted(const sw_lane *lane, subject what) {
    return what == STALE_VIEWS ? lane->is_stale : what == STALE_GOALS ? lane->is_goal_stale : true;
}

static sw_moment moment_of(const sw_env *env, int index, subject what) {
    const sw_lane *lane = &env->lanes[index];
    const sw_trial *trial = &env->trials[index];
    return what == STALE_GOALS ? lane->plan->subgoals->moment[lane->subgoal]
                               : (sw_moment){&trial->episode, trial->drone.pose, sw_trial_time(trial)};
}

static bool draw_neighbours(sw_env *env, int first, int end, sw_frames frames, sw_error *error) {
    const sw_camera *camera = &env->def.camera;
    const sw_task *task = sw_lane_task(env, first);
    sw_renderer **renderer = &env->renderers[task - env->tasks];
    if (!*renderer) *renderer = sw_task_renderer(task->scene, &task->def, &env->def.renderer, error);
    const size_t pixels_before = (size_t)first * camera->width * camera->height;
    if (frames.rgb) frames.rgb += 3 * pixels_before;
    if (frames.depth) frames.depth += pixels_before;
    return *renderer && sw_observe(*renderer, camera, env->moments + first, end - first, &frames, error);
}

static bool draw(sw_env *env, subject what, sw_frames frames, sw_error *error) {
    for (int first = 0, end = 0; first < env->def.drones; first = end = sw_max_int(end, first + 1)) {
        for (; end < env->def.drones && is_wanted(&env->lanes[end], what) &&
               sw_lane_task(env, end) == sw_lane_task(env, first);
             end++)
            env->moments[end] = moment_of(env, end, what);
        if (end > first && !draw_neighbours(env, first, end, frames, error)) return false;
    }
    return true;
}

bool sw_env_refresh(sw_env *env, void *stream, sw_error *error) {
    const sw_env_arrays *arrays = &env->def.arrays;
    if (!arrays->rgb && !arrays->depth && !arrays->goal_rgb) return true;
    const sw_frames views = {arrays->rgb, arrays->depth, .on_gpu = arrays->on_gpu, stream},
                    goals = {arrays->goal_rgb, .on_gpu = arrays->on_gpu, stream};
    if (((views.rgb || views.depth) && !draw(env, STALE_VIEWS, views, error)) ||
        !draw(env, STALE_GOALS, goals, error))
        return false;
    for (int lane = 0; lane < env->def.drones; lane++)
        env->lanes[lane].is_stale = env->lanes[lane].is_goal_stale = false;
    return true;
}

bool sw_env_draw(sw_env *env, uint8_t *rgb, sw_error *error) {
    sw_frames frames = {};
    frames.rgb = rgb;
    return sw_env_check_ready(env, error) && draw(env, ALL_VIEWS, frames, error);
}
