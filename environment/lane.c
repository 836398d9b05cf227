#include "environment/env.h"

bool sw_plan_make(const sw_env *env, const sw_ticket *ticket, sw_plan *plan, sw_error *error) {
    const sw_task *task = &env->tasks[ticket->scene];
    sw_episode episode;
    free(SW_TAKE(plan->subgoals));
    if (!(ticket->is_chosen ? sw_episode_make(task, ticket->start, ticket->goal, &episode, error)
                            : sw_episode_draw(task, ticket->number, &episode, error)) ||
        !sw_trial_begin(task, &episode, &plan->trial, error))
        return false;
    if (env->def.mode != SW_MODE_IMAGE || !env->def.arrays.goal_rgb) return true;
    return (plan->subgoals = sw_subgoals_create(task, &plan->trial.episode, error));
}

// Neighbours share a scene, so that they are stepped and drawn together.
void sw_lane_draw(sw_env *env, int lane) {
    const int64_t scenes = env->def.task_count, first = lane * scenes / env->def.drones,
                  end = (lane + 1) * scenes / env->def.drones;
    sw_ticket *ticket = &env->lanes[lane].ticket;
    *ticket = (sw_ticket){ticket->random};
    ticket->scene = (int32_t)(first + sw_random_below(&ticket->random, end > first ? end - first : 1));
    ticket->number =
        env->pool ? sw_random_below(&ticket->random, env->pool_size) : sw_random_bits(&ticket->random);
}

// The expert must see every control step. Where it is lost, it hovers.
static bool look_ahead(sw_env *env, int index, sw_error *error) {
    sw_lane *lane = &env->lanes[index];
    const sw_trial *trial = &env->trials[index];
    const sw_task *task = sw_lane_task(env, index);
    if (lane->plan->subgoals && trial->outcome == SW_FLYING) {
        const size_t shown = lane->subgoal;
        lane->subgoal = sw_subgoal_next(task, lane->plan->subgoals, shown, trial->drone.pose.position);
        lane->is_goal_stale |= lane->subgoal != shown;
    }
    if (!env->def.arrays.label) return true;
    sw_action *label = &env->def.arrays.label[index];
    if (trial->outcome == SW_FLYING && sw_trial_label(task, trial, lane->expert, label, error)) return true;
    *label = (sw_action){};
    return trial->outcome != SW_FLYING || error->status == SW_BAD_INPUT;
}

bool sw_lane_begin(sw_env *env, int index, sw_error *error) {
    sw_lane *lane = &env->lanes[index];
    const sw_ticket *ticket = &lane->ticket;
    if (!ticket->is_chosen && ticket->number < (uint64_t)env->pool_size) {
        lane->plan = &env->pool[(size_t)ticket->scene * env->pool_size + ticket->number];
    } else {
        if (!lane->own) lane->own = SW_NEW(sw_plan, 1, error);
        if (!lane->own || !sw_plan_make(env, ticket, lane->own, error)) return false;
        lane->plan = lane->own;
    }
    env->trials[index] = lane->plan->trial;
    lane->subgoal = 0, lane->is_goal_stale = lane->plan->subgoals;
    sw_expert_destroy(SW_TAKE(lane->expert));
    if (env->def.arrays.label) {
        lane->expert = sw_episode_expert(sw_lane_task(env, index), &lane->plan->trial.episode, error);
        if (!lane->expert) return false;
    }
    return look_ahead(env, index, error);
}

static bool fly_neighbours(sw_env *env, int first, int end, sw_error *error) {
    for (int index = first; index < end; index++) {
        sw_lane *lane = &env->lanes[index];
        const size_t step = env->trials[index].steps;
        if (step >= lane->capacity && !SW_RESERVE(lane->commands, lane->capacity, step + 1, error))
            return false;
        lane->commands[step] = env->held[index];
    }
    sw_trials_step(sw_lane_task(env, first), env->trials + first, env->held + first, end - first);
    for (int index = first; index < end; index++)
        if (!look_ahead(env, index, error)) return false;
    return true;
}

bool sw_lanes_fly(sw_env *env, int first, int end, sw_error *error) {
    for (int next = first; first < end; first = next) {
        while (next < end && sw_lane_task(env, next) == sw_lane_task(env, first)) next++;
        if (!fly_neighbours(env, first, next, error)) return false;
    }
    return true;
}

void sw_lane_report(sw_env *env, int lane, float reward) {
    const sw_env_arrays *arrays = &env->def.arrays;
    const sw_trial *trial = &env->trials[lane];
    const sw_senses senses = sw_mode_senses(env->def.mode, sw_trial_state(trial));
    arrays->state[lane] = senses.state;
    arrays->goal_mask[2 * lane] = senses.goal_mask[0], arrays->goal_mask[2 * lane + 1] = senses.goal_mask[1];
    arrays->pose[lane] = trial->drone.pose;
    arrays->reward[lane] = reward;
    arrays->outcome[lane] = trial->outcome;
    arrays->succeeded[lane] = trial->outcome == SW_SUCCESS;
    arrays->truncated[lane] = trial->outcome == SW_TIMEOUT;
    arrays->terminated[lane] = trial->outcome != SW_FLYING && trial->outcome != SW_TIMEOUT;
    env->lanes[lane].is_stale = true;
}

void sw_lane_release(sw_lane *lane) {
    if (lane->own) free(lane->own->subgoals);
    sw_expert_destroy(lane->expert);
    free(lane->own);
    free(lane->commands);
}
