// Four floats in one register: the four rotors, a quaternion, or a vector with 0 after it.
// Each lane is rounded as a float alone would be, so the results are the same on every CPU.
#pragma once

#include "core/maths.h"

typedef float sw_four __attribute__((vector_size(4 * sizeof(float))));

static inline sw_four sw_widen(sw_vec3 v) { return (sw_four){v.x, v.y, v.z, 0}; }
static inline sw_vec3 sw_narrow(sw_four v) { return (sw_vec3){v[0], v[1], v[2]}; }

static inline float sw_four_sum(sw_four v) {
    const sw_four pairs = v + __builtin_shufflevector(v, v, 2, 3, 0, 1);
    return pairs[0] + pairs[1];
}

static inline float sw_four_length(sw_four v) { return sqrtf(sw_four_sum(v * v)); }

static inline sw_four sw_four_yzx(sw_four v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); }

// Of the first three lanes.
static inline sw_four sw_four_cross(sw_four a, sw_four b) {
    return sw_four_yzx(a * sw_four_yzx(b) - sw_four_yzx(a) * b);
}

// Turns a vector by a unit quaternion if `sense` is 1, and back if it is -1.
static inline sw_four sw_four_turn(sw_four q, float sense, sw_four v) {
    const sw_four twice = sw_four_cross(q + q, v);
    return v + sense * q[3] * twice + sw_four_cross(q, twice);
}
