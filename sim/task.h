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

// Refuses a pose that is not finite, not a rotation, or inside an obstacle.
[[nodiscard]] bool sw_start_check(const sw_task *task, sw_pose start, sw_error *error);

// An episode of this task's scene and hull, unchecked and with no shortest length yet.
static inline sw_episode sw_episode_of(const sw_task *task, sw_pose start, sw_vec3 goal) {
    return (sw_episode){task->scene->hash, task->def.vehicle.hull_radius, start, goal};
}
