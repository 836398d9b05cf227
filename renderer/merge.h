// Halving a set of splats, so that it looks the same from far enough away.
#pragma once

#include "renderer/chunk.h"

typedef struct sw_merged {
    int count; // at most SW_CHUNK
    sw_gaussian splat[SW_CHUNK];
    int into[2 * SW_CHUNK];    // for each given splat, the one that it became part of ...
    float share[2 * SW_CHUNK]; // ... and its share of that one's weight
    float error;               // as in sw_detail
} sw_merged;

// Takes at most 2 * SW_CHUNK splats. `least_error` is what they carry already.
void sw_merge_splats(const sw_gaussian *splat, int count, float least_error, sw_merged *merged);
