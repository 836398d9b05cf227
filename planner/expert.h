#pragma once

#include "planner/traffic.h"

// Whether the expert, waiting on its route before this obstacle's lane, would get a chance to cross it.
bool sw_expert_can_pass(const sw_expert *expert, const sw_script *script);
