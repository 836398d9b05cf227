#pragma once

#include "core/memory.h"
#include "core/random.h"
#include "splatwing/sim.h"

struct sw_task {
    const sw_scene *scene;
    sw_task_def def;
    sw_airspace *airspace;
};
SW_DEFINE_AUTO(sw_task, sw_task_destroy)
SW_DEFINE_AUTO(sw_expert, sw_expert_destroy)

// Draws an episode, and returns the expert whose path its start faces along. Attempt 0 is sw_episode_draw's.
[[nodiscard]] sw_expert *sw_episode_draw_with_expert(const sw_task *task, uint64_t number, int attempt,
                                                     sw_episode *episode, sw_error *error);

static inline int sw_latency_steps(const sw_task_def *def) {
    return (int)(def->conditions.latency * SW_CONTROL_RATE + 0.5f);
}

// Refuses an episode of another scene or hull, a start in an obstacle, a goal out of reach, and values out of
// range.
[[nodiscard]] bool sw_episode_check(const sw_task *task, const sw_episode *episode, sw_error *error);
