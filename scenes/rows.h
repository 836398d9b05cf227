// From rows as a file stores them to the splats that sw_splats promises.
#pragma once

#include "scenes/splats.h"

// Drops and counts the invalid rows, normalises rotations, and gives far-off splats an origin.
void sw_tidy_rows(sw_splats *splats, const sw_work *work);

// For a format that stores logarithms and logits: fails if the file plainly holds the values themselves.
[[nodiscard]] bool sw_check_not_activated(const char *path, const sw_splats *splats, sw_error *error);
