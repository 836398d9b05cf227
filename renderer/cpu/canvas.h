// A window's samples in blocks of 4 x 4, and which of the blocks can still change.
#pragma once

#include "renderer/cpu/simd.h"
#include "renderer/occlusion.h"
#include "renderer/pixel.h"

constexpr int block_count = SW_BLOCKS_ACROSS * SW_BLOCKS_ACROSS;
constexpr int block_samples = SW_BLOCK_SIDE * SW_BLOCK_SIDE;
constexpr int parts = block_samples / lanes; // vectors in a block

typedef struct block {
    floats colour[3][parts], transmittance[parts]; // in the order of the planes
} block;

typedef struct canvas {
    block block[block_count];
    floats depth[block_count][parts]; // m, of the last splat that found the sample more than half clear
    uint64_t open[SW_BLOCKS_ACROSS];  // see occlusion.h
    float left, top;                  // the first sample's position
} canvas;

// Where the samples of one of a block's vectors lie within it.
SW_INLINE floats columns_in_block(void) {
    return __builtin_convertvector(lane_numbers() % SW_BLOCK_SIDE, floats);
}
SW_INLINE floats rows_in_block(int part) {
    return __builtin_convertvector((lane_numbers() + part * lanes) / SW_BLOCK_SIDE, floats);
}

static void clear_canvas(canvas *picture, const sw_window *window) {
    picture->left = window->left, picture->top = window->top;
    memset(picture->open, 0, sizeof picture->open);
    for (int y = 0; y < window->height; y += SW_BLOCK_SIDE) {
        picture->open[y / SW_BLOCK_SIDE] = columns_of(rect_of(0, (float)(window->width - 1), 0, 0));
        for (int x = 0; x < window->width; x += SW_BLOCK_SIDE) {
            block *samples = &picture->block[(y * SW_BLOCKS_ACROSS + x) / SW_BLOCK_SIDE];
            SW_UNROLL
            for (int part = 0; part < parts; part++) {
                // Samples past the window's edge start opaque, or they would keep their block open.
                const mask inside = above((float)(window->width - x) - columns_in_block(), 0) &
                                    above((float)(window->height - y) - rows_in_block(part), 0);
                samples->transmittance[part] = pick(inside, (floats){} + 1, (floats){});
                samples->colour[0][part] = samples->colour[1][part] = samples->colour[2][part] = (floats){};
            }
        }
    }
}

// Unpacks the samples of a row of pixels at a time into the planes that resolve_pixels reads.
SW_INLINE void resolve_rows(const canvas *picture, const sw_optics *optics, int side, const sw_window *window,
                            sw_frames frames) {
    float planes[SW_PLANES][SW_MAX_SUPERSAMPLE * SW_WINDOW_SIDE] = {};
    const sw_samples samples = {(float *)planes, SW_MAX_SUPERSAMPLE * SW_WINDOW_SIDE};
    constexpr size_t row_bytes = SW_BLOCK_SIDE * sizeof(float);
    const bool with_depth = frames.depth || frames.depth_mm;
    for (int y = 0; y < window->height; y++) {
        for (int x = 0; x < window->width; x += SW_BLOCK_SIDE) {
            const int at = y / SW_BLOCK_SIDE * SW_BLOCKS_ACROSS + x / SW_BLOCK_SIDE,
                      first = y % SW_BLOCK_SIDE * SW_BLOCK_SIDE;
            SW_UNROLL
            for (int plane = 0; plane < SW_DEPTH; plane++)
                memcpy(sample_at(samples, plane, x, y % side),
                       (const float *)&picture->block[at] + plane * block_samples + first, row_bytes);
            if (with_depth)
                memcpy(sample_at(samples, SW_DEPTH, x, y % side), (const float *)picture->depth[at] + first,
                       row_bytes);
        }
        if (y % side == side - 1)
            resolve_pixels(samples, side, optics->opaque_below, 0, window->width / side, 0,
                           row_of(frames, optics, window, y / side));
    }
}

static void resolve_canvas(const canvas *picture, const sw_optics *optics, const sw_window *window,
                           const sw_frames *frames) {
    if (optics->supersample == 1)
        resolve_rows(picture, optics, 1, window, *frames);
    else if (optics->supersample == 2)
        resolve_rows(picture, optics, 2, window, *frames);
    else
        resolve_rows(picture, optics, optics->supersample, window, *frames);
}
