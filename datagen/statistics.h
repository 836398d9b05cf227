// Extremes, means and deviations of actions and states, gathered in parts and merged.
#pragma once

#include "core/json.h"
#include "splatwing/corpus.h"

constexpr int SW_ACTION_VALUES = sizeof(sw_action) / sizeof(float);
constexpr int SW_STATE_VALUES = sizeof(sw_state) / sizeof(float);
constexpr int SW_CHANNELS = SW_ACTION_VALUES + SW_STATE_VALUES;

typedef struct sw_channel {
    double min, max, mean, variance;
} sw_channel;

// All zero means no frames.
typedef struct sw_statistics {
    uint64_t frames;
    sw_channel channel[SW_CHANNELS]; // the action's, then the state's
} sw_statistics;

sw_flight_summary sw_flight_summarise(const sw_flight *flight, const sw_scene *scene);

void sw_statistics_add_flight(sw_statistics *total, const sw_flight *flight);
void sw_statistics_merge(sw_statistics *total, const sw_statistics *part);

// {"action": {"min": [...], ...}, "state": {...}}, in float32's precision; null for no frames.
json_t *sw_statistics_to_json(const sw_statistics *statistics);
bool sw_statistics_from_json(const json_t *stored, uint64_t frames, sw_statistics *statistics);
