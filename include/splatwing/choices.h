// The flight options that users give by name, on the command line and in Python alike.
#pragma once

#include "splatwing/sim.h"

constexpr float SW_LONGEST_ROUTE = 1000; // m

// A negative number, or nullptr, means not given. docs/commands.md explains each.
typedef struct sw_choices {
    bool disturb;
    float push;                   // m/s
    uint64_t seed;                // 0 means not given
    float min_length, max_length; // m
    float speed;                  // m/s
    const char *vehicle;          // as sw_vehicle_open takes it
    float wind, gusts;            // m/s
    float latency;                // s
    float state_noise;            // times a typical estimator's
    float vary_mass, vary_drag;   // shares
    float vary_camera[2];         // cm and degrees
    int obstacles;
} sw_choices;

constexpr sw_choices SW_NO_CHOICES = {false, -1, 0,  -1, -1, -1,       nullptr, -1,
                                      -1,    -1, -1, -1, -1, {-1, -1}, -1};
sw_choices sw_choices_none(void);

// Changes the settings that were chosen, and checks the result. A chosen vehicle brings its own cameras.
[[nodiscard]] bool sw_choices_apply(const sw_choices *choices, sw_task_def *def, sw_rig *rig,
                                    sw_error *error);
