// The policies that give the known answers and the chance level.
#pragma once

#include "splatwing/benchmark.h"

// In the order of sw_built_in_policies.
typedef enum sw_built_in : int {
    SW_POLICY_EXPERT,
    SW_POLICY_STRAIGHT,
    SW_POLICY_WANDER,
    SW_POLICY_HOVER,
    SW_NOT_BUILT_IN,
} sw_built_in;

constexpr sw_built_in SW_BASELINES[] = {SW_POLICY_STRAIGHT, SW_POLICY_WANDER};
constexpr int SW_BASELINE_COUNT = 2;

// They keep no state, so any thread may call them. The expert's only hovers: no observation holds the map, so
// its sortie asks the planner instead.
const sw_policy *sw_built_in_policy(sw_built_in which);
