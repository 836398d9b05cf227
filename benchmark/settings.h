// A run's settings: their names, their JSON, and the flights that they call for.
#pragma once

#include "core/json.h"
#include "splatwing/benchmark.h"

// Indexed by sw_mode, and ended by nullptr.
extern const char *const sw_mode_names[];

[[nodiscard]] bool sw_eval_settings_check(const sw_eval_settings *settings, sw_error *error);

// Stretches the picture, which then shows the same view. A width of 0 changes nothing.
void sw_camera_fit(sw_camera *camera, int width, int height);

// What two runs must share to be compared. Latency belongs to the policy's side, and is left out.
json_t *sw_protocol_to_json(const sw_eval_settings *settings);

// The camera and how it is drawn.
json_t *sw_picture_settings_to_json(const sw_eval_settings *settings);

// A hash that the order of keys does not change.
uint64_t sw_json_digest(const json_t *value);

// Every episode is flown once in each round: the modes under the run's own perturbation, and then the modes
// under each step of the sweep.
typedef struct sw_round {
    sw_mode mode;
    sw_perturbation perturbation;
    int swept; // an sw_perturbation_kind, or -1 in the first rounds
} sw_round;

typedef struct sw_rounds {
    int count, unswept;
    sw_round round[SW_MODES * (1 + SW_PERTURBATION_KINDS * SW_MAX_LEVELS)];
} sw_rounds;

void sw_rounds_list(const sw_eval_settings *settings, sw_rounds *rounds);
