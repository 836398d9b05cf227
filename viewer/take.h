// The flight on show: recorded, or growing as the expert, a policy or the user flies.
#pragma once

#include "benchmark/sortie.h"
#include "splatwing/corpus.h"

typedef struct sw_instant {
    sw_pose pose;
    sw_action command; // as it was sent
    float speed;       // m/s
    float clearance;   // m
    size_t subgoal;    // that image mode shows
} sw_instant;

// What the flight's pilot was shown.
typedef struct sw_sight {
    sw_rig rig;
    sw_perturbation perturbation;
    bool is_policy;
    uint32_t inputs;  // SW_INPUT_* together; a history of pictures counts as SW_INPUT_RGB
    sw_manner manner; // when it was asked
    sw_mode mode;
    const sw_corpus *corpus; // that holds its pictures, or nullptr
    sw_clip clip;
} sw_sight;

// It points into itself, so it cannot be copied. All zero is no flight.
typedef struct sw_take {
    char name[160];
    sw_task task;
    sw_trial trial;   // at the last row
    sw_course course; // the episode, the expert's path and the subgoals
    sw_sight sight;
    int outcome; // an sw_outcome, or SW_FAULT
    size_t count, capacity;
    sw_instant *row; // (count) one for each control step
} sw_take;

// With the first row.
[[nodiscard]] bool sw_take_begin(sw_take *take, const sw_task *task, const sw_episode *episode,
                                 const sw_path *path, const sw_sight *sight, sw_error *error);
void sw_take_end(sw_take *take);

// Flies one control step.
[[nodiscard]] bool sw_take_step(sw_take *take, sw_action command, sw_error *error);

// Adds a recorded flight's rows after the first.
[[nodiscard]] bool sw_take_copy(sw_take *take, const sw_flight *flight, sw_error *error);

// s
static inline float sw_take_duration(const sw_take *take) {
    return take->count ? (float)(take->count - 1) / SW_CONTROL_RATE : 0;
}

// The last row, up to this one, at which the policy was shown a picture. This one, if it is shown none.
size_t sw_take_seen_row(const sw_take *take, size_t row);

// Where the hull is nearest to something in the last row.
sw_vec3 sw_take_impact(const sw_take *take);
