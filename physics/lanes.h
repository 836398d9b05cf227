// Several drones' numbers side by side in one register.
// Each lane is rounded as a float alone would be, so neither the CPU nor a drone's neighbours change a
// result.
#pragma once

#include "splatwing/physics.h"

#include <math.h>

constexpr int SW_LANES = 8;
typedef float sw_lanes __attribute__((vector_size(SW_LANES * sizeof(float))));

// One copy for CPUs with AVX2, and one for the rest. Without contraction, both give the same bits.
#ifdef __x86_64__
#define SW_WIDE [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define SW_WIDE [[gnu::flatten]]
#endif

typedef struct sw_lanes3 {
    sw_lanes x, y, z;
} sw_lanes3;

static inline sw_lanes sw_lanes_all(float value) { return (sw_lanes){} + value; }

static inline sw_lanes sw_lanes_sqrt(sw_lanes v) {
    for (int lane = 0; lane < SW_LANES; lane++) v[lane] = sqrtf(v[lane]);
    return v;
}

static inline sw_lanes3 sw_lanes_add(sw_lanes3 a, sw_lanes3 b) {
    return (sw_lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sw_lanes3 sw_lanes_sub(sw_lanes3 a, sw_lanes3 b) {
    return (sw_lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sw_lanes3 sw_lanes_scale(sw_lanes3 v, sw_lanes by) {
    return (sw_lanes3){v.x * by, v.y * by, v.z * by};
}

// Axis by axis.
static inline sw_lanes3 sw_lanes_times(sw_vec3 a, sw_lanes3 b) {
    return (sw_lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline sw_lanes sw_lanes_dot(sw_lanes3 a, sw_lanes3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline sw_lanes3 sw_lanes_cross(sw_lanes3 a, sw_lanes3 b) {
    return (sw_lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Turns by the unit quaternion (axis, w). With -w, it turns back.
static inline sw_lanes3 sw_lanes_rotate(sw_lanes3 axis, sw_lanes w, sw_lanes3 v) {
    const sw_lanes3 twice = sw_lanes_cross(sw_lanes_add(axis, axis), v);
    return sw_lanes_add(sw_lanes_add(v, sw_lanes_scale(twice, w)), sw_lanes_cross(axis, twice));
}

// What all steps of one length share.
typedef struct sw_step {
    float seconds;
    // The share of a rotor's error that is left at the step's start, middle and end, and of its square.
    float decay[3], decay_squared[3];
} sw_step;

sw_step sw_step_of(const sw_vehicle *vehicle, float seconds);

// sw_drone_advance for 1 to SW_LANES drones, in the time of one, and each under its upset.
void sw_lanes_advance(const sw_vehicle *vehicle, sw_drone *const *drones, const sw_rotors *commands,
                      const sw_upset *const *upsets, int count, const sw_step *step);
