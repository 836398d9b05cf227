// The policy under test, and what it says of its training.
#pragma once

#include "benchmark/built_in.h"
#include "core/json.h"
#include "policy_bridge/bridge.h"
#include "splatwing/corpus.h"

struct sw_contender {
    sw_contender_def def;
    sw_built_in built_in;
    sw_bridge *bridge;
    sw_needs needs;     // with every default but the picture's size
    uint64_t file_hash; // 0 if it has no file
    json_t *manifest;   // of its corpus, or nullptr
    sw_corpus_settings trained;
    int capacity; // of the bridge's slots; 0 until they are made
};
SW_DEFINE_AUTO(sw_contender, sw_contender_destroy)

// Whether a later run can tell that it has the same policy.
static inline bool is_known_again(const sw_contender *self) {
    return self->built_in != SW_NOT_BUILT_IN || self->file_hash;
}

// Starts it again after a fault, with no slots.
[[nodiscard]] bool sw_contender_restart(sw_contender *self, const sw_work *work, sw_error *error);

// Hz. `policy_rate` is the setting.
double sw_asking_rate(const sw_needs *needs, float policy_rate);

// Its name, needs and inputs, as a run records them.
json_t *sw_contender_to_json(const sw_contender *self);

// The pictures among the "inputs" there, as SW_INPUT_* together. A history counts as SW_INPUT_RGB.
uint32_t sw_pictures_of_inputs(const json_t *inputs);

// Sentences that name where the settings depart from its training or its needs.
json_t *sw_contender_overrides(const sw_contender *self, const sw_eval_settings *settings);

// Whether its corpus has a scene with this value under `key`: true, false, or null if it names no corpus.
json_t *sw_contender_has_seen(const sw_contender *self, const char *key, const json_t *value);
