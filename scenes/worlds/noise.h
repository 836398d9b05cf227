// Smooth and rough noise, for patterns and for the lie of the land.
#pragma once

#include "core/maths.h"

static inline int sw_whole_part(float x) { return (int)x - (x < (int)x); }
static inline float sw_fraction(float x) { return x - sw_whole_part(x); }

// In -1..1.
static inline float sw_scatter(uint32_t x, uint32_t y, uint32_t seed) {
    uint32_t bits = x * 0x8da6b343 ^ y * 0xd8163841 ^ seed * 0xcb1ab31f;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6d;
    return (float)(int32_t)((bits ^ bits >> 13) * 0x297a2d39) * 0x1p-31f;
}

// Rises smoothly from 0 at `from` to 1 at `to`.
static inline float sw_ease(float from, float to, float x) {
    const float share = sw_clamp((x - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

// Smooth, in -1..1, with features about one unit wide.
static inline float sw_noise(float x, float y, uint32_t seed) {
    const int column = sw_whole_part(x), row = sw_whole_part(y);
    const float right = sw_ease(0, 1, x - column);
    return sw_mix(sw_mix(sw_scatter(column, row, seed), sw_scatter(column + 1, row, seed), right),
                  sw_mix(sw_scatter(column, row + 1, seed), sw_scatter(column + 1, row + 1, seed), right),
                  sw_ease(0, 1, y - row));
}

// Each layer is finer and fainter, and turned so that the lattice does not show.
static inline float sw_layered_noise(float x, float y, uint32_t seed, int layers) {
    float sum = 0, weight = 0.6f;
    for (int layer = 0; layer < layers; layer++) {
        sum += weight * sw_noise(x, y, seed + layer);
        const float turned = 2.2f * x + 0.6f * y;
        y = 2.2f * y - 0.6f * x;
        x = turned;
        weight *= 0.55f;
    }
    return sum;
}

// Follows the world and not a patch, so that it runs on across seams.
static inline float sw_world_noise(sw_vec3 point, float frequency, uint32_t seed, int layers) {
    const sw_vec3 p = sw_scale(point, frequency);
    return sw_layered_noise(0.9f * p.x + 0.45f * p.y + 0.3f * p.z, p.z + 0.8f * p.y - 0.5f * p.x, seed,
                            layers);
}
