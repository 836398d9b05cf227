// Tables of figures, for a terminal, a README or a paper.
#pragma once

#include "core/json.h"

// A table is an array of rows, each an array of strings. This one has only its headings.
json_t *sw_table_begin(void);

// `figures` is as sw_figures_of gives it. Differences are shown with their signs.
void sw_table_add(json_t *table, const char *mode, const char *policy, const char *inputs,
                  const json_t *figures, bool is_difference);

// Each mode's figures, with the baselines'.
json_t *sw_table_of_summary(const json_t *summary);

typedef enum sw_markup : int { SW_MARKUP_PLAIN, SW_MARKUP_MARKDOWN, SW_MARKUP_LATEX } sw_markup;

// With an array of sentences to go below it. Whatever the cells hold stays text.
[[nodiscard]] json_t *sw_table_format(const json_t *table, const json_t *notes, sw_markup markup,
                                      sw_error *error);
