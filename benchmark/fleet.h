// Flying a list of jobs with a policy, many at a time.
#pragma once

#include "benchmark/contender.h"
#include "benchmark/venue.h"

typedef struct sw_mission {
    sw_venue *venue;
    const size_t *jobs; // (count)
    size_t count;
    // Takes each finished flight. With a built-in policy it is called from several threads at once.
    bool (*keep)(void *user, const sw_record *record, sw_error *error);
    void *user;
    const sw_work *work; // its progress counts jobs
    const char *stage;
    size_t views; // drawn so far
    // For a mission of one job whose policy is not built in; or nullptr. It is shown the flight so far
    // whenever no question is open, and may fail to stop it there.
    bool (*watch)(void *user, const sw_record *record, sw_error *error);
} sw_mission;

[[nodiscard]] bool sw_fly_built_in(sw_mission *mission, sw_built_in policy, float policy_rate,
                                   sw_error *error);

// `batch` and `count_faults` are as in sw_eval_def.
[[nodiscard]] bool sw_fly_contender(sw_mission *mission, sw_contender *contender, int batch,
                                    bool count_faults, sw_error *error);
