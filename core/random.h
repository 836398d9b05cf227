// Random streams that are a function of their name alone, so that threads and order change nothing.
#pragma once

#include "core/maths.h"

typedef struct sw_random {
    uint64_t state;
} sw_random;

// SplitMix64 (Steele, Lea and Flood, 2014).
static inline uint64_t sw_random_bits(sw_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// An independent stream for each `key`. The parent does not advance.
static inline sw_random sw_random_branch(sw_random parent, uint64_t key) {
    sw_random keyed = {sw_random_bits(&parent) ^ key};
    return (sw_random){sw_random_bits(&keyed)};
}

static inline sw_random sw_random_stream(sw_purpose purpose, uint64_t seed, uint64_t scene,
                                         uint64_t episode) {
    return sw_random_branch(sw_random_branch(sw_random_branch((sw_random){purpose}, seed), scene), episode);
}

// In [0, 1).
static inline float sw_random_unit(sw_random *random) {
    return (float)(sw_random_bits(random) >> 40) * 0x1p-24f;
}

static inline float sw_random_between(sw_random *random, float low, float high) {
    return low + (high - low) * sw_random_unit(random);
}

// In [0, count).
static inline uint64_t sw_random_below(sw_random *random, uint64_t count) {
    return (uint64_t)((unsigned __int128)sw_random_bits(random) * count >> 64);
}

static inline float sw_random_normal(sw_random *random) {
    const float radius = sqrtf(-2 * sw_log(1 - sw_random_unit(random)));
    return radius * sw_cos(2 * SW_PI * sw_random_unit(random));
}
