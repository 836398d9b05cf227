// Recording the expert's flights, and flying recorded ones again. Both step the loop of trial.c.
#include "core/error.h"
#include "planner/script.h"
#include "sim/chance.h"
#include "sim/task.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static_assert(sizeof(sw_pose) == 7 * sizeof(float) && sizeof(sw_state) == 13 * sizeof(float) &&
              sizeof(sw_action) == 4 * sizeof(float));

constexpr float RECORDED_GOAL_RADIUS = 0.1f; // m: a recorded flight goes on past success, to teach stopping
constexpr int RECORDED_HOVER = 22;           // steps there: with its start, it then rests under half a second
constexpr float SLOWEST_PROGRESS = 0.1f;     // m/s over the whole path: any slower, and the expert is stuck
constexpr int MOST_ATTEMPTS = 20;

SW_DEFINE_AUTO(sw_flight, sw_flight_destroy)

void sw_flight_destroy(sw_flight *flight) {
    if (!flight) return;
    if (flight->action_flown != flight->action) free(flight->action_flown);
    free(flight->time);
    free(flight->pose);
    free(flight->state);
    free(flight->action);
    free(flight->path.points);
    free(flight);
}

// A flight with its path and no rows.
static sw_flight *begin_flight(const sw_episode *episode, const sw_path *path, sw_error *error) {
    SW_AUTO(sw_flight) *flight = SW_NEW(sw_flight, 1, error);
    if (!flight) return nullptr;
    *flight = (sw_flight){.episode = *episode,
                          .path = {path->count, SW_NEW(sw_vec3, path->count, error)},
                          .path_length = sw_path_length(path)};
    if (!flight->path.points) return nullptr;
    memcpy(flight->path.points, path->points, path->count * sizeof *path->points);
    return SW_TAKE(flight);
}

// Makes room for one more row. The columns grow alike, so they share a capacity.
static bool add_row(sw_flight *flight, bool is_pushed, size_t *capacity, sw_error *error) {
    const size_t rows = ++flight->frames;
    if (rows <= *capacity) return true;
    size_t times = *capacity, poses = times, states = times, actions = times, flown = times;
    const bool grown =
        SW_RESERVE(flight->time, times, rows, error) && SW_RESERVE(flight->pose, poses, rows, error) &&
        SW_RESERVE(flight->state, states, rows, error) && SW_RESERVE(flight->action, actions, rows, error);
    *capacity = actions;
    if (is_pushed) return grown && SW_RESERVE(flight->action_flown, flown, rows, error);
    flight->action_flown = flight->action;
    return grown;
}

// A push fades where there is no room to recover from it, and near the goal, where the drone must settle.
static sw_action pushed(const sw_task *task, const sw_trial *trial, sw_action action) {
    constexpr float NO_ROOM = 0.12f;     // m round the hull
    constexpr float AMPLE_ROOM = 0.6f;   // m, for a push of 1 m/s
    constexpr float CALM_AT_GOAL = 0.4f; // m
    const sw_task_def *def = &task->def;
    const sw_vec3 position = trial->drone.pose.position;
    const sw_obstacles *obstacles = &trial->episode.obstacles;
    float room =
        sw_min(sw_trial_clearance(task, trial), sw_distance(position, trial->episode.goal) - CALM_AT_GOAL);
    room = sw_min(room, sw_airspace_depth(task->airspace, position) + def->rules.bounds_slack);
    for (int i = 0; i < obstacles->count; i++)
        room = sw_min(room, sw_lane_distance(&obstacles->script[i], position) - def->vehicle.hull_radius);
    const float caution = 1 + 3 * def->conditions.latency; // what is on its way cannot be called back
    const float strength =
        sw_clamp((room - NO_ROOM) / (AMPLE_ROOM - NO_ROOM) / caution, 0, def->disturbance.push);
    const sw_action push = sw_push(trial->episode.seed, trial->steps);
    action = (sw_action){sw_add_scaled(action.velocity, push.velocity, strength),
                         action.yaw_rate + strength * push.yaw_rate};
    return sw_action_clip(action, def->rules.max_speed, def->rules.max_yaw_rate);
}

static bool record(const sw_task *task, sw_expert *expert, sw_flight *flight, sw_outcome *outcome,
                   sw_error *error) {
    sw_task strict = *task;
    sw_rules *rules = &strict.def.rules;
    rules->goal_radius = RECORDED_GOAL_RADIUS, rules->must_stop = true;
    rules->stop_steps = sw_max_int(rules->stop_steps, RECORDED_HOVER);
    rules->max_steps =
        rules->stop_steps + (int)(SW_CONTROL_RATE * (flight->path_length + 1) / SLOWEST_PROGRESS);

    const bool is_pushed = task->def.disturbance.push > 0;
    sw_trial trial;
    if (!sw_trial_begin(&strict, &flight->episode, &trial, error)) return false;
    for (size_t row = 0, capacity = 0;; row++) {
        if (!add_row(flight, is_pushed, &capacity, error) ||
            !sw_trial_label(task, &trial, expert, &flight->action[row], error))
            return false;
        flight->time[row] = sw_trial_time(&trial);
        flight->pose[row] = trial.drone.pose;
        flight->state[row] = sw_trial_state(&trial);
        if (is_pushed) flight->action_flown[row] = pushed(task, &trial, flight->action[row]);
        if (trial.outcome == SW_SUCCESS) break;
        sw_trials_step(&strict, &trial, &flight->action_flown[row], 1);
        if (trial.outcome != SW_FLYING && trial.outcome != SW_SUCCESS) break;
    }
    *outcome = trial.outcome;
    return true;
}

sw_flight *sw_flight_create(const sw_task *task, uint64_t number, sw_error *error) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        sw_episode episode;
        SW_AUTO(sw_expert) *expert = sw_episode_draw_with_expert(task, number, attempt, &episode, error);
        if (!expert) return nullptr;
        SW_AUTO(sw_flight) *flight = begin_flight(&episode, sw_expert_path(expert), error);
        if (!flight) return nullptr;
        flight->rejected = attempt;
        sw_outcome outcome = SW_FLYING;
        if (!record(task, expert, flight, &outcome, error)) return nullptr;
        if (outcome == SW_SUCCESS) return SW_TAKE(flight);
    }
    sw_error_set(error, SW_BAD_INPUT,
                 "The expert failed %d times in a row at flight %" PRIu64
                 "; try a lower --speed, milder conditions or another vehicle.",
                 MOST_ATTEMPTS, number);
    return nullptr;
}

bool sw_flight_replay(const sw_task *task, const sw_episode *episode, const sw_action *actions, size_t frames,
                      sw_pose *poses, sw_state *states, sw_error *error) {
    sw_task endless = *task;
    endless.def.rules.goal_radius = -1, endless.def.rules.max_steps = INT_MAX;
    sw_trial trial;
    if (!sw_trial_begin(&endless, episode, &trial, error)) return false;
    for (size_t row = 0; row < frames; row++) {
        poses[row] = trial.drone.pose;
        if (states) states[row] = sw_trial_state(&trial);
        sw_trials_step(&endless, &trial, &actions[row], 1);
    }
    return true;
}
