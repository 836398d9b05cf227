// What the loops over the 64 members of a chunk or a block share.
#pragma once

#include "core/memory.h"
#include "renderer/chunk.h"
#include "renderer/cpu/simd.h"
#include "renderer/record.h"

// Calls `function(lens, ...)` with the lens as a constant.
#define WITH_LENS(lens, function, ...)                                                                       \
    ((lens) == SW_LENS_PINHOLE   ? function(SW_LENS_PINHOLE, __VA_ARGS__)                                    \
     : (lens) == SW_LENS_FISHEYE ? function(SW_LENS_FISHEYE, __VA_ARGS__)                                    \
                                 : function(SW_LENS_RADIAL_TANGENTIAL, __VA_ARGS__))

// A bit for each of 64 values that is below `limit`.
SW_INLINE uint64_t bits_below(const uint32_t *values, int32_t limit) {
    uint64_t bits = 0;
    SW_UNROLL
    for (int i = 0; i < SW_CHUNK; i += lanes)
        bits |= (uint64_t)bits_of_mask(below(load_ints(values + i), limit)) << i;
    return bits;
}

constexpr uint32_t unseen = SW_LAST_KEY; // in place of a key

// A growing array, kept from window to window.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *at;                                                                                            \
        size_t capacity;                                                                                     \
    }
#define MAKE_ROOM(array, needed, error) SW_RESERVE((array).at, (array).capacity, (needed), (error))
