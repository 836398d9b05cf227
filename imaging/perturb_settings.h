// A perturbation as text and as JSON.
#pragma once

#include "core/json.h"
#include "splatwing/perturb.h"

// Indexed by sw_perturbation_kind, and ended by nullptr.
extern const char *const sw_perturbation_names[];

typedef struct sw_perturbation_text {
    char text[160];
} sw_perturbation_text;

// As sw_perturbation_parse reads it.
sw_perturbation_text sw_perturbation_format(const sw_perturbation *perturbation);

// An object with every kind's strength.
json_t *sw_perturbation_to_json(const sw_perturbation *perturbation);
bool sw_perturbation_from_json(const json_t *stored, sw_perturbation *perturbation);
