// The scene as the fast paths read it: chunks of 64 neighbouring splats at 32 bytes each.
//
// Chunks form binary trees. A leaf holds the scene's own splats, and a parent its two children's merged into
// half as many. A view draws each part of the scene from the coarsest chunk that is fine enough there.
#pragma once

#include "renderer/splat_maths.h"

constexpr int SW_CHUNK = 64;

// Arrays of the splats' values, so that vector lanes and GPU threads read side by side.
typedef struct sw_chunk {
    float centre[3][SW_CHUNK];
    uint32_t shorts[5][SW_CHUNK]; // pairs of short floats: the factor in the chunk's unit, opacity, colour
} sw_chunk;

// A chunk is fine enough for a view that has all of this sphere deeper than error * depth_per_error.
typedef struct sw_detail {
    float centre[3], radius; // m; a parent's sphere holds its children's
    float error;             // m, the side of a pixel in which the merging does not show; 0 for a leaf
} sw_detail;

typedef struct sw_bounds {
    float centre[3], half[3]; // m, the box of the splats' centres
    float reach;              // m, the farthest that a splat shows from its centre
    sw_detail own, parent;    // a root's parent has an infinite error
} sw_bounds;

constexpr int SW_BOUNDS_VALUES = sizeof(sw_bounds) / sizeof(float);

// The bounds of 64 chunks, again value by value.
typedef struct sw_bounds_block {
    float value[SW_BOUNDS_VALUES][SW_CHUNK];
} sw_bounds_block;

typedef struct sw_packed_scene {
    size_t chunks;                  // whole blocks of 64
    size_t body_end[SW_MAX_BODIES]; // in blocks of 64 chunks: each body's begin where the last one's end
    sw_chunk *chunk;                // (chunks)
    float *unit;                    // (chunks) m
    sw_bounds_block *bounds;        // (blocks of 64 chunks); the padding is never drawn
    sw_bounds_block *groups;        // (blocks of 64 blocks) bounds that hold for each whole block
    int sh_terms;
    uint32_t *sh; // (chunks, sh_words(sh_terms), SW_CHUNK) pairs of short floats, term by term, r g b
} sw_packed_scene;

SW_INLINE size_t blocks_for(size_t count) { return (count + SW_CHUNK - 1) / SW_CHUNK; }
SW_INLINE int sh_words(int sh_terms) { return (3 * sh_terms + 1) / 2; }

SW_INLINE int body_of_chunk(const sw_packed_scene *scene, size_t chunk) {
    int body = 0;
    while (chunk / SW_CHUNK >= scene->body_end[body]) body++;
    return body;
}

SW_INLINE uint32_t *sh_of_chunk(const sw_packed_scene *scene, size_t chunk) {
    return scene->sh + chunk * sh_words(scene->sh_terms) * SW_CHUNK;
}

// A short float has a sign, 5 bits of exponent and 10 of mantissa, and spans 2^-27 to 32. It has no zero,
// infinity or subnormal, so three integer operations widen it on any machine.
constexpr uint32_t SW_SHORT_FLOAT_BIAS = 100 << 23;

// Value number `index` of a splat, among pairs that lie SW_CHUNK words apart.
SW_INLINE float short_float_at(const uint32_t *pairs, int index) {
    const uint32_t word = pairs[index / 2 * SW_CHUNK], high = index % 2 ? word : word << 16;
    return float_of(((uint32_t)((int32_t)high >> 3) & 0x8fffe000) + SW_SHORT_FLOAT_BIAS);
}

SW_INLINE sw_gaussian unpack_splat(const sw_chunk *chunk, float unit, int lane) {
    const uint32_t *pairs = (const uint32_t *)chunk->shorts + lane;
    sw_gaussian splat;
    SW_UNROLL
    for (int i = 0; i < 3; i++) splat.centre[i] = chunk->centre[i][lane];
    SW_UNROLL
    for (int i = 0; i < 6; i++) splat.factor[i] = unit * short_float_at(pairs, i);
    splat.opacity = short_float_at(pairs, 6);
    SW_UNROLL
    for (int i = 0; i < 3; i++) splat.colour[i] = short_float_at(pairs, 7 + i);
    return splat;
}

// Adds the view-dependent colour. `sh` points at the splat's first word, and `terms` is a constant.
SW_INLINE void shade_splat(const sw_optics *optics, const sw_window *window, const uint32_t *sh, int terms,
                           const float *centre, float *colour) {
    float basis[SW_MAX_SH_TERMS];
    sh_basis(optics, window, centre, basis);
    SW_UNROLL
    for (int i = 0; i < 3 * SW_MAX_SH_TERMS; i++)
        if (i < 3 * terms) colour[i % 3] += basis[i / 3] * short_float_at(sh, i);
}

SW_INLINE sw_detail unpack_detail(const sw_bounds_block *block, int first, int lane) {
    const sw_detail detail = {
        {block->value[first][lane], block->value[first + 1][lane], block->value[first + 2][lane]},
        block->value[first + 3][lane],
        block->value[first + 4][lane]};
    return detail;
}

SW_INLINE sw_bounds unpack_bounds(const sw_bounds_block *block, int lane) {
    const sw_bounds bounds = {{block->value[0][lane], block->value[1][lane], block->value[2][lane]},
                              {block->value[3][lane], block->value[4][lane], block->value[5][lane]},
                              block->value[6][lane],
                              unpack_detail(block, 7, lane),
                              unpack_detail(block, 12, lane)};
    return bounds;
}
