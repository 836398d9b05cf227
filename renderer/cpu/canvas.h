// A window's samples in blocks of one vector, and which of the blocks can still change.
#pragma once

#include "renderer/cpu/simd.h"
#include "renderer/pixel.h"
#include "renderer/record.h"

constexpr int block_width = 4;
constexpr int block_height = lanes / block_width;
constexpr int block_columns = SW_WINDOW_SIDE / block_width;
constexpr int block_rows = SW_WINDOW_SIDE / block_height;
static_assert(block_columns == 64, "a row of blocks is a 64-bit mask");

typedef struct block {
    floats transmittance, colour[3];
} block;

typedef struct canvas {
    block block[block_rows * block_columns];
    floats depth[block_rows * block_columns];  // m, of the last splat that found the sample over half clear
    floats x[block_columns], y[block_rows];    // the samples' positions in each column and row of blocks
    uint8_t open[block_rows * block_columns];  // 1 while a block has a sample that is not yet opaque
    uint64_t open_in_row[block_rows];          // the same as bits, as of the last note_open_blocks
    int rows;
} canvas;

// False once the whole window is opaque.
SW_INLINE bool note_open_blocks(canvas *picture) {
    uint64_t any = 0;
    for (int row = 0; row < picture->rows; row++) {
        uint64_t bits = 0;
        SW_UNROLL
        for (int column = 0; column < block_columns; column += 8) {
            uint64_t bytes;
            memcpy(&bytes, &picture->open[row * block_columns + column], sizeof bytes);
            bits |= bytes * 0x0102040810204080 >> 56 << column; // gathers the low bit of each byte
        }
        any |= picture->open_in_row[row] = bits;
    }
    return any;
}

SW_INLINE uint64_t columns_between(int first, int last) { return (2ull << last) - (1ull << first); }

SW_INLINE uint64_t columns_of(sw_rect rect) { return columns_between(rect_left(rect) / block_width, rect_right(rect) / block_width); }

SW_INLINE bool is_open(const canvas *picture, sw_rect rect) {
    uint64_t bits = 0;
    for (int row = rect_top(rect) / block_height; row <= rect_bottom(rect) / block_height; row++) bits |= picture->open_in_row[row];
    return bits & columns_of(rect);
}

static void clear_canvas(canvas *picture, const sw_window *window) {
    const floats across = __builtin_convertvector(lane_numbers() % block_width, floats);
    const floats down = __builtin_convertvector(lane_numbers() / block_width, floats);
    const int columns = (window->width + block_width - 1) / block_width;
    picture->rows = (window->height + block_height - 1) / block_height;
    for (int column = 0; column < columns; column++) picture->x[column] = across + (window->left + (float)(column * block_width));
    memset(picture->open, 0, sizeof picture->open);
    for (int row = 0; row < picture->rows; row++) {
        picture->y[row] = down + (window->top + (float)(row * block_height));
        memset(&picture->open[row * block_columns], 1, columns);
        for (int column = 0; column < columns; column++) {
            // Samples past the window's edge start opaque, or they would keep their block open.
            const mask inside = above((float)(window->width - column * block_width) - across, 0) &
                                above((float)(window->height - row * block_height) - down, 0);
            picture->block[row * block_columns + column] = (block){pick(inside, (floats){} + 1, (floats){})};
        }
    }
    note_open_blocks(picture);
}

// Unpacks a row of pixels at a time into the layout that resolve_pixel reads.
SW_INLINE void resolve_rows(const canvas *picture, const sw_optics *shared, int side, const sw_window *window, sw_frames frames) {
    sw_optics optics = *shared;
    optics.supersample = side;
    sw_sample samples[SW_MAX_SUPERSAMPLE * SW_WINDOW_SIDE];
    float depths[SW_MAX_SUPERSAMPLE * SW_WINDOW_SIDE];
    sw_window line = *window;
    for (int y = 0; y < window->height; y++) {
        for (int x = 0; x < window->width; x += block_width) {
            const int at = y / block_height * block_columns + x / block_width;
            const block *from = &picture->block[at];
            SW_UNROLL
            for (int i = 0; i < block_width; i++) {
                const int lane = y % block_height * block_width + i, to = y % side * SW_WINDOW_SIDE + x + i;
                samples[to] = (sw_sample){{from->colour[0][lane], from->colour[1][lane], from->colour[2][lane]}, from->transmittance[lane]};
                if (frames.depth || frames.depth_mm) depths[to] = picture->depth[at][lane];
            }
        }
        if (y % side < side - 1) continue;
        for (int x = 0; x < window->width / side; x++) resolve_pixel(&optics, &line, samples, depths, x, 0, &frames);
        line.first_pixel += optics.width;
    }
}

static void resolve_canvas(const canvas *picture, const sw_optics *optics, const sw_window *window, const sw_frames *frames) {
    if (optics->supersample == 1) resolve_rows(picture, optics, 1, window, *frames);
    else if (optics->supersample == 2) resolve_rows(picture, optics, 2, window, *frames);
    else resolve_rows(picture, optics, optics->supersample, window, *frames);
}
