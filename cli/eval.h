// What eval shares with the commands host and demo.
#pragma once

#include "core/json.h"
#include "splatwing/benchmark.h"

extern const char *const sw_policy_devices[];

// A run's report. Without --json it prints the table of figures, and leaves the summary out.
[[nodiscard]] json_t *sw_report_benchmark(const char *folder, const sw_eval_result *result, sw_error *error);
