// The one flight loop, and the one test for how an episode ends.
#include "planner/script.h"
#include "sim/chance.h"
#include "sim/task.h"

constexpr size_t GROUP = 32; // trials handed to the physics at once

bool sw_trial_begin(const sw_task *task, const sw_episode *episode, sw_trial *trial, sw_error *error) {
    if (!sw_episode_check(task, episode, error)) return false;
    *trial = (sw_trial){.episode = *episode,
                        .drone = sw_drone_trimmed(&task->def.vehicle, episode->start, &episode->upset),
                        .nearest_approach = sw_distance(episode->start.position, episode->goal),
                        .noise = task->def.noise};
    return true;
}

float sw_trial_clearance(const sw_task *task, const sw_trial *trial) {
    const sw_obstacles *obstacles = &trial->episode.obstacles;
    const sw_vec3 position = trial->drone.pose.position;
    float distance = sw_sdf_distance(task->scene->sdf, position);
    for (int i = 0; i < obstacles->count; i++)
        distance =
            sw_min(distance, sw_script_distance(&obstacles->script[i], sw_trial_time(trial), position));
    return distance - task->def.vehicle.hull_radius;
}

// Sweeps the step just flown against the moving obstacles, and leaves the drone where it met one.
static bool meets_obstacle(sw_trial *trial, sw_vec3 from) {
    constexpr float STEP = 1.f / SW_CONTROL_RATE; // s
    constexpr float SHORTEST_STRIDE = 0.002f;     // m
    const sw_obstacles *obstacles = &trial->episode.obstacles;
    sw_vec3 *to = &trial->drone.pose.position;
    float first = INFINITY;
    for (const sw_script *script = obstacles->script; script < obstacles->script + obstacles->count;
         script++) {
        const float closing = sw_distance(from, *to) + sw_script_top_speed(script) * STEP; // m, at most
        for (float share = 0; share <= 1;) {
            const float time = sw_trial_time(trial) - (1 - share) * STEP;
            const float gap =
                sw_script_distance(script, time, sw_lerp(from, *to, share)) - trial->episode.hull_radius;
            if (gap < 0) first = sw_min(first, share);
            share = gap < 0 ? INFINITY : share + sw_max(gap, SHORTEST_STRIDE) / closing;
        }
    }
    if (first <= 1) *to = sw_lerp(from, *to, first);
    return first <= 1;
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

static sw_upset upset_at(const sw_task *task, const sw_episode *episode, int step) {
    sw_upset upset = episode->upset;
    const float gusts = task->def.conditions.gusts;
    if (gusts > 0) upset.wind = sw_add_scaled(upset.wind, sw_gust(episode->seed, step), gusts);
    return upset;
}

// Sends a command, and gives the one that arrives now.
static sw_setpoint send(const sw_task *task, sw_trial *trial, sw_setpoint setpoint) {
    const sw_rules *rules = &task->def.rules;
    if (setpoint.control != SW_CONTROL_RATES && setpoint.control != SW_CONTROL_ROTORS)
        setpoint.action = sw_action_clip(setpoint.action, rules->max_speed, rules->max_yaw_rate);
    const int delay = sw_latency_steps(&task->def);
    if (delay == 0) return setpoint;
    sw_setpoint *slot = &trial->on_the_way[trial->steps % delay];
    const sw_setpoint arrived = *slot;
    *slot = setpoint;
    return arrived;
}

static void step_group(const sw_task *task, sw_trial *trials, const sw_setpoint *setpoints, size_t count) {
    sw_trial *flying[GROUP];
    sw_flier fliers[GROUP];
    sw_vec3 from[GROUP];
    size_t aloft = 0;
    for (size_t i = 0; i < count; i++) {
        sw_trial *trial = &trials[i];
        if (trial->outcome != SW_FLYING) continue;
        flying[aloft] = trial, from[aloft] = trial->drone.pose.position;
        fliers[aloft++] = (sw_flier){&trial->drone, send(task, trial, setpoints[i]),
                                     upset_at(task, &trial->episode, trial->steps)};
    }
    if (aloft == 0) return;
    sw_drones_fly(&task->def.vehicle, task->scene->sdf, fliers, aloft);
    for (size_t i = 0; i < aloft; i++) {
        sw_trial *trial = flying[i];
        trial->steps++;
        const bool met = trial->episode.obstacles.count > 0 && meets_obstacle(trial, from[i]);
        trial->flown_length += sw_distance(from[i], trial->drone.pose.position);
        trial->outcome = judge(task, trial, fliers[i].touched || met);
    }
}

void sw_trials_steer(const sw_task *task, sw_trial *trials, const sw_setpoint *setpoints, size_t count) {
    for (size_t first = 0; first < count; first += GROUP)
        step_group(task, trials + first, setpoints + first, sw_min_size(count - first, GROUP));
}

void sw_trials_step(const sw_task *task, sw_trial *trials, const sw_action *actions, size_t count) {
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = sw_min_size(count - first, GROUP);
        sw_setpoint setpoints[GROUP];
        for (size_t i = 0; i < size; i++) setpoints[i] = (sw_setpoint){.action = actions[first + i]};
        step_group(task, trials + first, setpoints, size);
    }
}

sw_drone sw_trial_foresee(const sw_task *task, const sw_trial *trial) {
    const int delay = sw_latency_steps(&task->def);
    sw_drone drone = trial->drone;
    for (int step = trial->steps; step < trial->steps + delay; step++) {
        sw_flier flier = {&drone, trial->on_the_way[step % delay], upset_at(task, &trial->episode, step)};
        sw_drones_fly(&task->def.vehicle, nullptr, &flier, 1);
    }
    return drone;
}

bool sw_trial_label(const sw_task *task, const sw_trial *trial, sw_expert *expert, sw_action *action,
                    sw_error *error) {
    const sw_drone drone = sw_trial_foresee(task, trial);
    const float time = (float)(trial->steps + sw_latency_steps(&task->def)) / SW_CONTROL_RATE;
    if (!sw_expert_act(expert, &drone, time, action, error)) return false;
    *action = sw_action_clip(*action, task->def.rules.max_speed, task->def.rules.max_yaw_rate);
    return true;
}

sw_state sw_trial_state(const sw_trial *trial) {
    const sw_drone *drone = &trial->drone;
    const sw_quat body = drone->pose.orientation;
    const sw_state exact = {
        .velocity = sw_unrotate(body, drone->velocity),
        .angular_velocity = drone->angular_velocity,
        .to_goal = sw_unrotate(body, sw_sub(trial->episode.goal, drone->pose.position)),
        .orientation = sw_quat_mul(sw_quat_inverse(sw_heading(trial->episode.start.orientation)), body),
    };
    sw_state state = sw_add_noise(exact, &trial->noise, trial->episode.seed, trial->steps);
    const sw_quat q = state.orientation;
    if (q.w < 0) state.orientation = (sw_quat){-q.x, -q.y, -q.z, -q.w};
    return state;
}
