#pragma once

#include "splatwing/inputs.h"

// Takes a quaternion as people type it. One rounded to a few digits is brought to length 1, one that is
// already exact keeps its bits, and one far from length 1 is refused.
bool sw_accept_rotation(sw_quat *rotation);
