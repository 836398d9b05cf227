// Every metric over a set of episodes, with its spread over seeds and its 95% interval.
#pragma once

#include "benchmark/score.h"

// NaN where there is nothing to average, and `deviation` also where there is one seed.
typedef struct sw_estimate {
    double value, deviation, low, high;
} sw_estimate;

// Sorts by scene, seed and episode, as the calls below want their rows.
void sw_rows_sort(const sw_row **rows, size_t count);

// With `base`, which holds the same episodes, each estimate is of `rows` less `base`.
[[nodiscard]] bool sw_estimate_all(const sw_row *const *rows, const sw_row *const *base, size_t count,
                                   sw_estimate estimates[SW_METRICS], sw_error *error);

// "episodes", and for each metric NAME, NAME_std and NAME_ci95.
[[nodiscard]] json_t *sw_figures_of(const sw_row *const *rows, const sw_row *const *base, size_t count,
                                    sw_error *error);
