// The one flight loop, and the one test for how an episode ends.
#include "core/error.h"
#include "sim/task.h"

#include <inttypes.h>

constexpr size_t GROUP = 32; // trials handed to the physics at once

bool sw_trial_begin(const sw_task *task, const sw_episode *episode, sw_trial *trial, sw_error *error) {
    const sw_vehicle *vehicle = &task->def.vehicle;
    if (episode->scene_hash != task->scene->hash)
        return sw_fail(error, SW_BAD_INPUT,
                       "The episode belongs to scene %016" PRIx64 ", not to this one, %016" PRIx64
                       "; open the scene that it was made for.",
                       episode->scene_hash, task->scene->hash);
    if (episode->hull_radius != vehicle->hull_radius)
        return sw_fail(error, SW_BAD_INPUT,
                       "The episode was made for a hull radius of %g m, not %g m; use that vehicle, or draw "
                       "new episodes.",
                       episode->hull_radius, vehicle->hull_radius);
    if (!sw_start_check(task, episode->start, error)) return false;
    *trial = (sw_trial){.episode = *episode,
                        .drone = sw_drone_at_rest(vehicle, episode->start),
                        .nearest_approach = sw_distance(episode->start.position, episode->goal)};
    return true;
}

// Within the goal's radius, and not behind a wall from it.
static bool is_at_goal(const sw_task *task, const sw_trial *trial, float to_goal) {
    float share;
    return to_goal <= task->def.rules.goal_radius &&
           sw_sweep(task->scene->sdf, trial->drone.pose.position, trial->episode.goal, 0, &share);
}

static sw_outcome judge(const sw_task *task, sw_trial *trial, bool touched) {
    const sw_rules *rules = &task->def.rules;
    const sw_drone *drone = &trial->drone;
    const float to_goal = sw_distance(drone->pose.position, trial->episode.goal);
    const bool at_goal = is_at_goal(task, trial, to_goal);
    trial->nearest_approach = sw_min(trial->nearest_approach, to_goal);
    trial->stopped_steps =
        at_goal && sw_length(drone->velocity) < rules->stop_speed ? trial->stopped_steps + 1 : 0;

    if (touched) return SW_COLLISION;
    if (sw_airspace_depth(task->airspace, drone->pose.position) < -rules->bounds_slack)
        return SW_OUT_OF_BOUNDS;
    if (rules->must_stop ? trial->stopped_steps >= rules->stop_steps : at_goal) return SW_SUCCESS;
    return trial->steps >= rules->max_steps ? SW_TIMEOUT : SW_FLYING;
}

static void step_group(const sw_task *task, sw_trial *trials, const sw_action *actions, size_t count) {
    const sw_rules *rules = &task->def.rules;
    sw_trial *flying[GROUP];
    sw_flier fliers[GROUP];
    sw_vec3 from[GROUP];
    size_t aloft = 0;
    for (size_t i = 0; i < count; i++) {
        if (trials[i].outcome != SW_FLYING) continue;
        flying[aloft] = &trials[i], from[aloft] = trials[i].drone.pose.position;
        fliers[aloft++] =
            (sw_flier){&trials[i].drone, sw_action_clip(actions[i], rules->max_speed, rules->max_yaw_rate)};
    }
    if (aloft == 0) return;
    sw_drones_fly(&task->def.vehicle, task->scene->sdf, fliers, aloft);
    for (size_t i = 0; i < aloft; i++) {
        sw_trial *trial = flying[i];
        trial->steps++;
        trial->flown_length += sw_distance(from[i], trial->drone.pose.position);
        trial->outcome = judge(task, trial, fliers[i].touched);
    }
}

void sw_trials_step(const sw_task *task, sw_trial *trials, const sw_action *actions, size_t count) {
    for (size_t first = 0; first < count; first += GROUP)
        step_group(task, trials + first, actions + first, sw_min_size(count - first, GROUP));
}

sw_state sw_trial_state(const sw_trial *trial) {
    const sw_drone *drone = &trial->drone;
    const sw_quat body = drone->pose.orientation;
    const sw_quat q = sw_quat_mul(sw_quat_inverse(sw_heading(trial->episode.start.orientation)), body);
    return (sw_state){
        .velocity = sw_unrotate(body, drone->velocity),
        .angular_velocity = drone->angular_velocity,
        .to_goal = sw_unrotate(body, sw_sub(trial->episode.goal, drone->pose.position)),
        .orientation = q.w >= 0 ? q : (sw_quat){-q.x, -q.y, -q.z, -q.w},
    };
}
