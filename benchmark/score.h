// A flight's figures, found by flying its record again.
#pragma once

#include "benchmark/venue.h"
#include "datagen/reader.h"

// An outcome beside the flight loop's own: the policy answered with NaN, or fell.
constexpr int SW_FAULT = SW_TIMEOUT + 1;

// Indexed by sw_outcome or SW_FAULT, and ended by nullptr.
extern const char *const sw_outcome_names[];

typedef struct sw_row {
    uint64_t scene_hash, seed;
    int episode;    // its number under that seed in that scene
    int trajectory; // in the run's corpus of flights
    sw_mode mode;
    int swept;      // as in sw_round...
    float strength; // ...and how strongly
    bool is_blocked;

    int outcome;
    int steps;
    float shortest_length, flown_length;    // m
    float final_distance, nearest_approach; // m, to the goal
    float least_clearance;                  // m, between the hull and anything solid
    float jerk;                             // m/s^3, root mean square; NaN for a flight of under two steps
    float policy_ms;                        // for one question, on average; NaN for a built-in policy
} sw_row;

// `kept` may be nullptr. Else it gets the flight, whose last row has a zero command.
[[nodiscard]] bool sw_score(sw_job job, const sw_record *record, sw_row *row, sw_flight **kept,
                            sw_error *error);

// From velocities one control step apart.
typedef struct sw_jerk_meter {
    int samples;
    sw_vec3 last[2]; // m/s, the older first
    double sum;      // of squares
} sw_jerk_meter;

void sw_jerk_meter_add(sw_jerk_meter *meter, sw_vec3 velocity);
float sw_jerk_meter_read(const sw_jerk_meter *meter);

// Without the scene.
json_t *sw_row_to_json(const sw_row *row);
bool sw_row_from_json(json_t *stored, uint64_t scene_hash, sw_row *row);

// What is averaged over episodes.
typedef enum sw_metric : int {
    SW_METRIC_SR,
    SW_METRIC_OS,
    SW_METRIC_COLLISION_RATE,
    SW_METRIC_OOB_RATE,
    SW_METRIC_TIMEOUT_RATE,
    SW_METRIC_FAULT_RATE,
    SW_RATES, // those above are shares of the episodes
    SW_METRIC_NE = SW_RATES,
    SW_METRIC_SPL,
    SW_METRIC_TTS,
    SW_METRIC_JERK,
    SW_METRIC_CLEARANCE,
    SW_METRIC_LATENCY,
    SW_METRICS,
} sw_metric;

// Their keys in a summary.
extern const char *const sw_metric_names[SW_METRICS];

// NaN where the metric leaves the episode out.
float sw_row_metric(const sw_row *row, sw_metric metric);
