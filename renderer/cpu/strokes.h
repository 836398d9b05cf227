// A stroke is one splat on one block.
//
// Most splats touch one to four blocks, so a loop over each splat's blocks would mispredict every time.
// Instead each splat stamps a whole vector of strokes into a list, and the list grows by those that count.
#pragma once

#include "renderer/cpu/canvas.h"

constexpr int stamp_size = 16; // blocks
constexpr int stamp_side = 8;
constexpr int no_stamp = stamp_side * stamp_side; // for the splats that are too large
constexpr int enough_strokes = 1024;

// From the lowest bits up: a splat's first block (16), its stamp (8), and its number of blocks (8).
// A stamp's number is made of its rows and its columns, less one each.
typedef uint32_t placement;

SW_INLINE placement placement_of(sw_rect rect) {
    const int column = rect_left(rect) / SW_BLOCK_SIDE,
              more_columns = rect_right(rect) / SW_BLOCK_SIDE - column;
    const int row = rect_top(rect) / SW_BLOCK_SIDE, more_rows = rect_bottom(rect) / SW_BLOCK_SIDE - row;
    const int blocks = (more_columns + 1) * (more_rows + 1);
    const bool fits = ((more_columns | more_rows) < stamp_side) & (blocks <= stamp_size);
    return (uint32_t)(row * SW_BLOCKS_ACROSS + column) |
           (uint32_t)(fits ? more_rows * stamp_side + more_columns : no_stamp) << 16 | (uint32_t)blocks << 24;
}

// The projected splats, by their records' numbers.
typedef struct palette {
    sw_record *record;
    placement *place;
    sw_rect *rect;
    float *depth; // m
} palette;

typedef struct stroke_list {
    alignas(64) uint16_t stamp[no_stamp][stamp_size]; // blocks, counted from the first
    uint16_t block[enough_strokes + block_count + stamp_size];
    uint32_t record[enough_strokes + block_count + stamp_size];
} stroke_list;

static void make_stamps(stroke_list *list) {
    for (int stamp = 0; stamp < no_stamp; stamp++)
        for (int i = 0, columns = stamp % stamp_side + 1; i < stamp_size; i++)
            list->stamp[stamp][i] = (uint16_t)(i / columns * SW_BLOCKS_ACROSS + i % columns);
}

// The strokes of a large splat: in each row, the open blocks that its ellipse crosses.
SW_INLINE int outline_strokes(const canvas *picture, const sw_record *splat, sw_rect rect, uint16_t *stroke) {
    const float reach_squared = tight_value(splat, SW_LOG2_PEAK) - SW_LOG2_MIN_ALPHA + SW_RIM_SLACK,
                per_s = 1 / splat->s_x;
    const float left = (float)rect_left(rect), right = (float)rect_right(rect), height = SW_BLOCK_SIDE - 1;
    const int last_row = rect_bottom(rect) / SW_BLOCK_SIDE;
    int count = 0;
    for (int first_row = rect_top(rect) / SW_BLOCK_SIDE; first_row <= last_row; first_row += lanes) {
        int first[lanes], last[lanes];
#pragma omp simd
        for (int i = 0; i < lanes; i++) {
            const float y = picture->top + (float)((first_row + i) * SW_BLOCK_SIDE),
                        t = splat->t_y * y + splat->t;
            const float nearest = within(0, t, t + splat->t_y * height);
            const float half = sqrtf(at_least(reach_squared - nearest * nearest, 0)) * per_s;
            const float at_top = -(splat->s_y * y + splat->s) * per_s - picture->left,
                        at_bottom = at_top - splat->s_y * height * per_s;
            first[i] = (int)within(at_most(at_top, at_bottom) - half + 0.99f, left, right) / SW_BLOCK_SIDE;
            last[i] = (int)within(at_least(at_top, at_bottom) + half + 0.01f, left, right) / SW_BLOCK_SIDE;
        }
        for (int row = first_row; row <= last_row && row < first_row + lanes; row++) {
            int column = first[row - first_row];
            uint64_t open = (picture->open[row] & ((2ull << last[row - first_row]) - 1)) >> column;
            do {
                count += append_short_lanes(stroke + count, open & all_lanes,
                                            lane_numbers() + (row * SW_BLOCKS_ACROSS + column));
                open >>= lanes, column += lanes;
            } while (open);
        }
    }
    return count;
}

// Writes a splat's strokes from place `first` on, and returns their number.
SW_INLINE int list_strokes(stroke_list *list, const canvas *picture, const palette *splats, uint32_t number,
                           placement place, int first) {
    typedef uint16_t stamp [[gnu::vector_size(stamp_size * sizeof(uint16_t))]];
    int count = (int)(place >> 24);
    if (__builtin_expect((place >> 16 & 255) == no_stamp, 0)) {
        count = outline_strokes(picture, &splats->record[number], splats->rect[number], list->block + first);
        for (int i = stamp_size; i < count; i += lanes)
            store_ints(list->record + first + i, (ints){} + (int)number);
    } else {
        stamp blocks;
        memcpy(&blocks, list->stamp[place >> 16 & 255], sizeof blocks);
        blocks += (uint16_t)place;
        memcpy(list->block + first, &blocks, sizeof blocks);
    }
    SW_UNROLL
    for (int i = 0; i < stamp_size; i += lanes) store_ints(list->record + first + i, (ints){} + (int)number);
    return count;
}
