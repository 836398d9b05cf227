// The order in which a scene's splats fill chunks.
#pragma once

#include "splatwing/splats.h"

// One large splat would swell the bounds of a chunk of small ones, so each size has a tree of its own.
constexpr int SW_SIZE_CLASSES = 4;

typedef struct sw_placed_splat {
    float centre[3];
    uint32_t index; // in the scene
} sw_placed_splat;

typedef struct sw_order {
    sw_placed_splat *splat;            // class by class; to be released with free()
    size_t start[SW_SIZE_CLASSES + 1]; // of each class, and the end of the last
} sw_order;

// Leaves out splats too faint to show. Within a class, each aligned run of 64 * 2^n splats is a k-d cell.
[[nodiscard]] bool sw_order_splats(const sw_splats *splats, int threads, sw_order *order, sw_error *error);
