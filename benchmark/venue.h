// One scene, ready to be flown: its episodes, and the numbered flights that the run wants in it.
#pragma once

#include "benchmark/course.h"
#include "benchmark/settings.h"
#include "sim/task.h"

typedef struct sw_venue {
    const sw_eval_settings *settings;
    const sw_rounds *rounds;
    const sw_scene *scene;
    sw_task *task;
    sw_task arriving; // the same, but arriving is enough
    sw_courses courses;
    sw_renderer *renderer; // nullptr until something is drawn
} sw_venue;

// Leaves the courses to the caller.
[[nodiscard]] bool sw_venue_begin(sw_venue *venue, const sw_scene *scene, const sw_eval_settings *settings,
                                  const sw_rounds *rounds, const sw_work *work, sw_error *error);
void sw_venue_end(sw_venue *venue);

[[nodiscard]] sw_renderer *sw_venue_renderer(sw_venue *venue, const sw_work *work, sw_error *error);

// One episode in one round. Its number is also its trajectory's in the run's corpus of flights.
typedef struct sw_job {
    size_t number;
    const sw_course *course;
    const sw_round *round;
    const sw_task *task; // with the mode's rules
} sw_job;

static inline size_t sw_venue_jobs(const sw_venue *venue) {
    return venue->rounds->count * venue->courses.count;
}
sw_job sw_venue_job(const sw_venue *venue, size_t number);

// All that is kept of a flight, since its commands give the rest again bit for bit.
typedef struct sw_record {
    uint64_t job;
    int32_t steps;
    int32_t asks;
    float policy_seconds; // that its questions took, each with the rest of its batch
    int32_t is_fault;     // the policy failed after these steps
    sw_action actions[];  // (steps)
} sw_record;

static inline size_t sw_record_bytes(size_t steps) { return sizeof(sw_record) + steps * sizeof(sw_action); }
