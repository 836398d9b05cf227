// Holds the expert's flights to all that is promised of them.
#pragma once

#include "sim/task.h"

// Flies `count` episodes with the default settings. None may be rejected, and each must keep every promise.
void audit_flights(const sw_scene *scene, int count);

// Its poses and states come again, bit for bit, from its episode and flown actions.
void audit_replay(const sw_flight *flight, const sw_task *task);

// Pillars, tables, beams and low walls, strewn at random over a box scene of 14 by 12 m.
sw_scene *cluttered_hall(void);

// A failure in these ends the test.
sw_task *task_in(const sw_scene *scene, sw_task_def def);
sw_flight *flight_in(const sw_task *task, uint64_t number);
sw_trial trial_in(const sw_task *task, const sw_episode *episode);

// From rest, facing along x.
sw_episode episode_between(const sw_task *task, sw_vec3 start, sw_vec3 goal);
