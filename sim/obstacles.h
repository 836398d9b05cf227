#pragma once

#include "sim/task.h"

// Lays the task's moving obstacles across and beside the expert's path, as many as fit.
void sw_place_obstacles(const sw_task *task, const sw_expert *expert, uint64_t seed, sw_obstacles *obstacles);

// Refuses a count, a look or a script that is out of range, and a look that is used twice.
[[nodiscard]] bool sw_obstacles_check(const sw_obstacles *obstacles, sw_error *error);
