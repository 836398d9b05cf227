// What each goal mode tells a policy.
#include "core/error.h"
#include "sim/task.h"
#include "splatwing/benchmark.h"

constexpr int SUBGOAL_STEPS = 2 * SW_CONTROL_RATE;
constexpr float SUBGOAL_REACH = 1; // m

sw_senses sw_mode_senses(sw_mode mode, sw_state state) {
    if (mode != SW_MODE_POINT) state.to_goal = (sw_vec3){};
    return (sw_senses){state, {mode == SW_MODE_POINT, mode == SW_MODE_IMAGE}};
}

static bool add(sw_subgoals **subgoals, sw_moment moment, sw_error *error) {
    const size_t count = *subgoals ? (*subgoals)->count : 0;
    sw_subgoals *grown = realloc(*subgoals, sizeof *grown + (count + 1) * sizeof moment);
    if (!grown) return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    grown->moment[count] = moment, grown->count = count + 1;
    *subgoals = grown;
    return true;
}

sw_subgoals *sw_subgoals_create(const sw_task *task, const sw_episode *episode, sw_error *error) {
    SW_AUTO(sw_expert) *expert = sw_episode_expert(task, episode, error);
    SW_AUTO_FREE sw_subgoals *subgoals = nullptr;
    sw_trial trial;
    if (!expert || !sw_trial_begin(task, episode, &trial, error)) return nullptr;
    for (sw_action action; trial.outcome == SW_FLYING; sw_trials_step(task, &trial, &action, 1)) {
        const sw_moment now = {episode, trial.drone.pose, sw_trial_time(&trial)};
        if (trial.steps > 0 && trial.steps % SUBGOAL_STEPS == 0 && !add(&subgoals, now, error))
            return nullptr;
        if (sw_trial_label(task, &trial, expert, &action, error)) continue;
        if (error->status != SW_BAD_INPUT) return nullptr;
        break; // a lost expert leaves the rest of the way to the goal's own view
    }
    const sw_pose at_rest = {episode->goal, sw_heading(trial.drone.pose.orientation)};
    return add(&subgoals, (sw_moment){episode, at_rest, sw_trial_time(&trial)}, error) ? SW_TAKE(subgoals)
                                                                                       : nullptr;
}

size_t sw_subgoal_next(const sw_task *task, const sw_subgoals *subgoals, size_t shown, sw_vec3 position) {
    for (size_t reached = subgoals->count; reached-- > shown;) {
        const sw_vec3 place = subgoals->moment[reached].pose.position;
        if (sw_distance(position, place) <= SUBGOAL_REACH &&
            sw_sweep(task->scene->sdf, position, place, 0, &(float){}))
            return sw_min_size(reached + 1, subgoals->count - 1);
    }
    return shown;
}
