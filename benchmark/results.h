// A run's folder, read back: run.json, which holds its settings, and a ledger for each scene.
#pragma once

#include "benchmark/built_in.h"
#include "benchmark/score.h"

typedef struct sw_rows {
    size_t count, capacity;
    sw_row *row;
} sw_rows;

typedef struct sw_results {
    json_t *run;
    json_t *scenes; // the ledgers, less their rows
    sw_rows rows, baselines[SW_BASELINE_COUNT];
} sw_results;

extern const char sw_run_format[];

// Each is to be released with free().
[[nodiscard]] char *sw_run_path(const char *folder, sw_error *error);
[[nodiscard]] char *sw_ledger_path(const char *folder, size_t scene, sw_error *error);

// Refuses a run that is not finished.
[[nodiscard]] bool sw_results_read(sw_results *results, const char *folder, sw_error *error);
void sw_results_end(sw_results *results);

// The ledger of a row's scene.
const json_t *sw_results_scene(const sw_results *results, uint64_t hash);

// A member of one of run.json's parts, such as "policy" and "name".
json_t *sw_results_setting(const sw_results *results, const char *part, const char *key);

bool sw_results_have_mode(const sw_results *results, sw_mode mode);

// What a policy with these inputs is given in one mode, in words: "rgb, state, goal vector".
json_t *sw_inputs_in_mode(const json_t *inputs, sw_mode mode);
