// The files that people read, all made from a run's results.
#pragma once

#include "benchmark/results.h"

// Those of one mode that are not part of a sweep, sorted. To be released with free().
[[nodiscard]] const sw_row **sw_rows_of_mode(const sw_rows *rows, sw_mode mode, size_t *count,
                                             sw_error *error);

[[nodiscard]] json_t *sw_summary_of(const sw_results *results, sw_error *error);

// Sentences that a reader of the figures must know: overrides, scenes seen in training, faults.
json_t *sw_notes_of(const sw_results *results);

[[nodiscard]] bool sw_csv_write(const sw_results *results, const char *path, sw_error *error);
[[nodiscard]] bool sw_page_write(const sw_results *results, json_t *summary, const char *path,
                                 sw_error *error);
