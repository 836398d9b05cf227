#pragma once

#include "planner/path.h"
#include "planner/pilot.h"

// Bends a way that the search found into a smooth, evenly spaced path that suits the pilot. Its ends stay.
[[nodiscard]] bool sw_path_smooth(const sw_trip *trip, sw_path *path, sw_error *error);
