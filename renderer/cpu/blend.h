// Blending splats that are in depth order.
//
// Most splats touch one to four blocks, so a loop over each splat's blocks would mispredict every time.
// Instead a run of splats becomes a flat list of strokes, one for each splat and block. The strokes queue up
// at their blocks, and a block paints its queue with its samples in registers.
#pragma once

#include "renderer/cpu/canvas.h"

constexpr int queue_size = 32;
constexpr int run_size = 256;
constexpr int enough_strokes = 1024;
constexpr int stamp_size = 16; // splats over at most this many blocks take their strokes from a table
constexpr int stamp_side = 8;

// A splat's first block, and above it the number of its stamp: its rows and columns, less one each.
// Stamp `no_stamp` stands for all splats that are too large.
typedef uint32_t placement;
constexpr int no_stamp = stamp_side * stamp_side;

SW_INLINE placement placement_of(sw_rect rect) {
    const int column = rect_left(rect) / SW_BLOCK_SIDE,
              more_columns = rect_right(rect) / SW_BLOCK_SIDE - column;
    const int row = rect_top(rect) / SW_BLOCK_SIDE, more_rows = rect_bottom(rect) / SW_BLOCK_SIDE - row;
    const int blocks = (more_columns + 1) * (more_rows + 1);
    const bool fits = ((more_columns | more_rows) < stamp_side) & (blocks <= stamp_size);
    return (uint32_t)((row * SW_BLOCKS_ACROSS + column) |
                      (fits ? more_rows * stamp_side + more_columns : no_stamp) << 16 | blocks << 24);
}

// The projected splats, by their records' numbers.
typedef struct palette {
    sw_record *record;
    placement *place;
    sw_rect *rect;
    float *depth; // m
} palette;

typedef struct painter {
    canvas picture;
    alignas(64) uint32_t queue[block_count * queue_size]; // records' numbers
    uint32_t queue_end[block_count];                      // where in `queue` each block's next stroke goes
    uint16_t stroke_block[enough_strokes + block_count + stamp_size];
    uint32_t stroke_record[enough_strokes + block_count + stamp_size];
    alignas(64) uint16_t stamp[no_stamp][stamp_size];

    palette splats;
    float opaque_below;
    bool with_depth;
    uint64_t strokes_painted;
} painter;

static void begin_painting(painter *work, const sw_window *window, float opaque_below, bool with_depth) {
    clear_canvas(&work->picture, window);
    for (uint32_t at = 0; at < block_count; at++) work->queue_end[at] = at * queue_size;
    work->opaque_below = opaque_below, work->with_depth = with_depth, work->strokes_painted = 0;
    for (int stamp = 0; stamp < no_stamp; stamp++)
        for (int i = 0, columns = stamp % stamp_side + 1; i < stamp_size; i++)
            work->stamp[stamp][i] = (uint16_t)(i / columns * SW_BLOCKS_ACROSS + i % columns);
}

SW_INLINE void paint_block(painter *work, uint32_t at, bool with_depth) {
    canvas *picture = &work->picture;
    const uint32_t *queue = &work->queue[at * queue_size], count = work->queue_end[at] - at * queue_size;
    const int column = (int)at % SW_BLOCKS_ACROSS, row = (int)at / SW_BLOCKS_ACROSS;
    work->queue_end[at] = at * queue_size;
    if (!(picture->open[row] >> column & 1)) return;
    const float opaque_below = work->opaque_below;
    const floats x = columns_in_block() + (picture->left + (float)(column * SW_BLOCK_SIDE));
    floats y[parts], depth[parts], clear[parts], colour[3][parts];
    SW_UNROLL
    for (int part = 0; part < parts; part++) {
        y[part] = rows_in_block(part) + (picture->top + (float)(row * SW_BLOCK_SIDE));
        clear[part] = picture->block[at].transmittance[part];
        SW_UNROLL
        for (int channel = 0; channel < 3; channel++)
            colour[channel][part] = picture->block[at].colour[channel][part];
        if (with_depth) depth[part] = picture->depth[at][part];
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number = queue[i];
        const sw_record *splat = &work->splats.record[number];
        const floats along = splat->s_x * x + splat->s;
        SW_UNROLL
        for (int part = 0; part < parts; part++) {
            const floats s = splat->s_y * y[part] + along, t = splat->t_y * y[part] + splat->t;
            const floats log2_alpha = tight_value(splat, SW_LOG2_PEAK) - t * t - s * s;
            const floats alpha =
                lesser(exp2_where(above(log2_alpha, SW_LOG2_MIN_ALPHA), log2_alpha), SW_MAX_ALPHA);
            const floats before = clear[part];
            clear[part] = greater(before - alpha * before, opaque_below);
            SW_UNROLL
            for (int channel = 0; channel < 3; channel++)
                colour[channel][part] += (before - clear[part]) * tight_value(splat, channel);
            if (with_depth)
                depth[part] = pick(above(before, 0.5f), (floats){} + work->splats.depth[number], depth[part]);
        }
    }
    unsigned open = 0;
    SW_UNROLL
    for (int part = 0; part < parts; part++) {
        picture->block[at].transmittance[part] = clear[part];
        SW_UNROLL
        for (int channel = 0; channel < 3; channel++)
            picture->block[at].colour[channel][part] = colour[channel][part];
        if (with_depth) picture->depth[at][part] = depth[part];
        open |= bits_of_mask(above(clear[part], opaque_below));
    }
    picture->open[row] &= ~((uint64_t)!open << column);
    work->strokes_painted += count;
}

[[gnu::noinline]] static void paint_queue(painter *work, uint32_t at) {
    if (work->with_depth)
        paint_block(work, at, true);
    else
        paint_block(work, at, false);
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

SW_INLINE int list_strokes(painter *work, uint32_t number, placement place, int first) {
    typedef uint16_t stamp [[gnu::vector_size(stamp_size * sizeof(uint16_t))]];
    int count = (int)(place >> 24);
    if (__builtin_expect((place >> 16 & 255) == no_stamp, 0)) {
        count = outline_strokes(&work->picture, &work->splats.record[number], work->splats.rect[number],
                                work->stroke_block + first);
        for (int i = stamp_size; i < count; i += lanes)
            store_ints(work->stroke_record + first + i, (ints){} + (int)number);
    } else {
        stamp blocks;
        memcpy(&blocks, work->stamp[place >> 16 & 255], sizeof blocks);
        blocks += (uint16_t)place;
        memcpy(work->stroke_block + first, &blocks, sizeof blocks);
    }
    SW_UNROLL
    for (int i = 0; i < stamp_size; i += lanes)
        store_ints(work->stroke_record + first + i, (ints){} + (int)number);
    return count;
}

static void queue_strokes(painter *work, int count) {
    for (int i = 0; i < count; i++) {
        const uint32_t at = work->stroke_block[i], end = work->queue_end[at];
        work->queue[end] = work->stroke_record[i];
        work->queue_end[at] = end + 1;
        if (__builtin_expect((end + 1) % queue_size == 0, 0)) paint_queue(work, at);
    }
}

static void paint_all_queues(painter *work) {
    int count = 0;
    for (int at = 0; at < block_count; at += lanes) {
        const unsigned empty = bits_of_mask(below(load_ints(&work->queue_end[at]) & (queue_size - 1), 1));
        count += append_short_lanes(work->stroke_block + count, ~empty & all_lanes, lane_numbers() + at);
    }
    for (int i = 0; i < count; i++) paint_queue(work, work->stroke_block[i]);
}

// Each of `sorted` has a record's number in its lower half.
[[gnu::noinline]] static void blend_sorted(painter *work, const uint64_t *sorted, size_t count) {
    int strokes = 0;
    for (size_t first = 0; first < count; first += run_size) {
        // Fetched ahead, so that the branch on a splat's size does not wait for memory.
        placement place[run_size];
        const size_t size = count - first < run_size ? count - first : run_size;
        for (size_t i = 0; i < size; i++) place[i] = work->splats.place[(uint32_t)sorted[first + i]];
        for (size_t i = 0; i < size; i++) {
            strokes += list_strokes(work, (uint32_t)sorted[first + i], place[i], strokes);
            if (strokes >= enough_strokes) queue_strokes(work, strokes), strokes = 0;
        }
    }
    queue_strokes(work, strokes);
    paint_all_queues(work);
}
