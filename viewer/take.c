#include "viewer/take.h"

#include <string.h>

static bool note(sw_take *take, sw_error *error) {
    if (!SW_RESERVE(take->row, take->capacity, take->count + 1, error)) return false;
    const sw_drone *drone = &take->trial.drone;
    const size_t shown = take->count ? take->row[take->count - 1].subgoal : 0;
    take->row[take->count++] = (sw_instant){
        drone->pose, .speed = sw_length(drone->velocity),
        .clearance = sw_max(sw_trial_clearance(&take->task, &take->trial), 0),
        .subgoal = sw_subgoal_next(&take->task, take->course.subgoals, shown, drone->pose.position)};
    return true;
}

bool sw_take_begin(sw_take *take, const sw_task *task, const sw_episode *episode, const sw_path *path,
                   const sw_sight *sight, sw_error *error) {
    *take = (sw_take){.task = *task, .course = {task->def.seed, .episode = *episode}, .sight = *sight};
    take->task.def.rules.must_stop &= sight->mode != SW_MODE_FREE;
    sw_course *course = &take->course;
    course->path = (sw_path){path->count, SW_NEW(sw_vec3, path->count, error)};
    if (!course->path.points) return false;
    if (path->count) memcpy(course->path.points, path->points, path->count * sizeof *path->points);
    return (course->subgoals = sw_subgoals_create(task, &course->episode, error)) &&
           sw_trial_begin(task, episode, &take->trial, error) && note(take, error);
}

void sw_take_end(sw_take *take) {
    free(take->course.path.points);
    free(take->course.subgoals);
    free(take->row);
    *take = (sw_take){};
}

bool sw_take_step(sw_take *take, sw_action command, sw_error *error) {
    take->row[take->count - 1].command = command;
    sw_trials_step(&take->task, &take->trial, &command, 1);
    take->outcome = take->trial.outcome;
    if (!note(take, error)) return false;
    take->row[take->count - 1].command = command; // until there is a new one
    return true;
}

// A stored state may be noisy, so the speed comes from the poses. An impact cuts the last step short.
bool sw_take_copy(sw_take *take, const sw_flight *flight, sw_error *error) {
    sw_drone *drone = &take->trial.drone;
    take->row->command = flight->action_flown[0];
    for (size_t row = 1; row < flight->frames; row++) {
        const bool is_last = row + 1 == flight->frames;
        if (!is_last || take->outcome != SW_COLLISION)
            drone->velocity =
                sw_scale(sw_sub(flight->pose[row].position, drone->pose.position), SW_CONTROL_RATE);
        drone->pose = flight->pose[row], take->trial.steps++;
        if (!note(take, error)) return false;
        take->row[row].command = flight->action_flown[row - (is_last && take->sight.is_policy)];
    }
    return true;
}

size_t sw_take_seen_row(const sw_take *take, size_t row) {
    if (!(take->sight.inputs & (SW_INPUT_RGB | SW_INPUT_GOAL_RGB | SW_INPUT_DEPTH))) return row;
    if (row > 0 && row + 1 == take->count && take->outcome != SW_FLYING) row--; // nothing is asked at the end
    int step = 0;
    for (int asks = 1, next; (next = sw_manner_next_ask(&take->sight.manner, asks, step)) <= (int)row; asks++)
        step = next;
    return step;
}

static float clearance_at(const sw_take *take, sw_vec3 offset) {
    sw_trial moved = take->trial;
    moved.drone.pose.position = sw_add(moved.drone.pose.position, offset);
    return sw_trial_clearance(&take->task, &moved);
}

sw_vec3 sw_take_impact(const sw_take *take) {
    constexpr float NUDGE = 0.02f; // m
    const sw_vec3 away = {
        clearance_at(take, (sw_vec3){.x = NUDGE}) - clearance_at(take, (sw_vec3){.x = -NUDGE}),
        clearance_at(take, (sw_vec3){.y = NUDGE}) - clearance_at(take, (sw_vec3){.y = -NUDGE}),
        clearance_at(take, (sw_vec3){.z = NUDGE}) - clearance_at(take, (sw_vec3){.z = -NUDGE})};
    return sw_add_scaled(take->trial.drone.pose.position, sw_unit(away), -take->course.episode.hull_radius);
}
