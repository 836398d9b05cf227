// Holds the expert's flights to all that is promised of them.
#pragma once

#include "splatwing/sim.h"

// Flies numbers 0 to count - 1 with the default settings. Each must be whole, clear of solids, within the
// pilot's limits, at rest at its goal and replayed bit for bit, and none may have needed a second attempt.
void audit_flights(const sw_scene *scene, int count);
