// The environment's insides. A lane is one drone, with its episode.
#pragma once

#include "sim/task.h"
#include "splatwing/environment.h"

// An episode, ready to fly.
typedef struct sw_plan {
    sw_trial trial;
    sw_subgoals *subgoals; // nullptr unless their pictures are wanted
} sw_plan;

// With its commands, all that decides a lane's state.
typedef struct sw_ticket {
    sw_random random; // for the episodes after this one
    uint64_t number;
    int32_t scene;
    int32_t is_chosen; // by the caller, with these ends in place of the number
    sw_pose start;
    sw_vec3 goal;
} sw_ticket;

typedef struct sw_lane {
    sw_ticket ticket;
    const sw_plan *plan; // in the pool, or `own`
    sw_plan *own;
    sw_expert *expert;
    sw_action *commands; // (steps)
    size_t capacity;
    size_t subgoal;
    bool is_stale, is_goal_stale; // its pictures have yet to be drawn
} sw_lane;

struct sw_env {
    sw_env_def def;
    int threads;
    bool is_ready;           // every lane has an episode
    sw_task *tasks;          // (task_count) with the mode's rules
    sw_renderer **renderers; // (task_count) each nullptr until it draws
    int pool_size;           // for each scene
    sw_plan *pool;           // (task_count, pool_size)
    sw_lane *lanes;          // (drones)
    sw_trial *trials;        // (drones)
    sw_action *held;         // (drones) this step's commands
    sw_moment *moments;      // (drones)
};

static inline const sw_task *sw_lane_task(const sw_env *env, int lane) {
    return &env->tasks[env->lanes[lane].ticket.scene];
}

[[nodiscard]] bool sw_plan_make(const sw_env *env, const sw_ticket *ticket, sw_plan *plan, sw_error *error);

// Draws the lane's next ticket.
void sw_lane_draw(sw_env *env, int lane);

// Begins the episode on its ticket.
[[nodiscard]] bool sw_lane_begin(sw_env *env, int index, sw_error *error);

// One control step of the `held` commands, for the lanes from `first` to `end` that are still flying.
[[nodiscard]] bool sw_lanes_fly(sw_env *env, int first, int end, sw_error *error);

// Fills the lane's row of every array but the pictures and the label.
void sw_lane_report(sw_env *env, int lane, float reward);
void sw_lane_release(sw_lane *lane);

// Draws the pictures that are stale.
[[nodiscard]] bool sw_env_refresh(sw_env *env, void *stream, sw_error *error);

[[nodiscard]] bool sw_env_check_ready(const sw_env *env, sw_error *error);
