// Tasks and episodes as JSON, for manifests, summaries and episode files.
#pragma once

#include "core/members.h"
#include "splatwing/sim.h"

extern const sw_member sw_vehicle_members[];

// An object with every field, and the rates of control and physics.
json_t *sw_task_def_to_json(const sw_task_def *def);

// Checks the values, and passes over keys that are not a task's. `path` is for messages.
[[nodiscard]] bool sw_task_def_from_json(const json_t *stored, const char *path, sw_task_def *def,
                                         sw_error *error);

// It reads back bit for bit. What is zero in an ideal task is left out where it is zero.
json_t *sw_episode_to_json(const sw_episode *episode);

// sw_trial_begin checks the values.
[[nodiscard]] bool sw_episode_from_json(const json_t *stored, const char *path, sw_episode *episode,
                                        sw_error *error);
