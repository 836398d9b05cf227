#pragma once

#include "core/memory.h"
#include "splatwing/planner.h"

constexpr float SW_PATH_SPACING = 0.1f; // m, about

static inline void sw_path_release(sw_path *path) { free(path->points); }
#define SW_AUTO_PATH [[gnu::cleanup(sw_path_release)]] sw_path

// Replaces the points by at least three, evenly spaced along the same line and with the same ends.
[[nodiscard]] bool sw_path_resample(sw_path *path, sw_error *error);
