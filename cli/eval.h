// What eval shares with the commands host, demo and view.
#pragma once

#include "cli/options.h"
#include "core/json.h"
#include "splatwing/benchmark.h"

extern const char *const sw_policy_devices[];
extern const sw_option_group sw_policy_options;

// The settings that the options call for. `contender` may be nullptr.
[[nodiscard]] bool sw_options_benchmark(const sw_contender *contender, sw_eval_settings *settings,
                                        sw_error *error);

// Starts a policy as the options say, fills its settings, and warns where they depart from its training.
[[nodiscard]] sw_contender *sw_options_contender(const char *policy, sw_eval_settings *settings,
                                                 const sw_work *work, sw_error *error);

// A run's report. Without --json it prints the table of figures, and leaves the summary out.
[[nodiscard]] json_t *sw_report_benchmark(const char *folder, const sw_eval_result *result, sw_error *error);
