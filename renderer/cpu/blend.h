// Blending splats that are in depth order. Their strokes queue up at the blocks, and a block paints its
// queue with its samples in registers.
#pragma once

#include "renderer/cpu/strokes.h"

constexpr int queue_size = 32;

typedef struct painter {
    alignas(64) uint32_t queue[block_count * queue_size]; // records' numbers
    uint32_t queue_end[block_count];                      // where in `queue` each block's next stroke goes
    stroke_list strokes;
    canvas picture;

    palette splats;
    uint64_t strokes_painted;
    float opaque_below;
    bool with_depth;
} painter;

static void begin_painting(painter *work, const sw_window *window, float opaque_below, bool with_depth) {
    clear_canvas(&work->picture, window);
    for (uint32_t at = 0; at < block_count; at++) work->queue_end[at] = at * queue_size;
    work->opaque_below = opaque_below, work->with_depth = with_depth, work->strokes_painted = 0;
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

static void queue_strokes(painter *work, int count) {
    for (int i = 0; i < count; i++) {
        const uint32_t at = work->strokes.block[i], end = work->queue_end[at];
        work->queue[end] = work->strokes.record[i];
        work->queue_end[at] = end + 1;
        if (__builtin_expect((end + 1) % queue_size == 0, 0)) paint_queue(work, at);
    }
}

static void paint_all_queues(painter *work) {
    int count = 0;
    for (int at = 0; at < block_count; at += lanes) {
        const unsigned empty = bits_of_mask(below(load_ints(&work->queue_end[at]) & (queue_size - 1), 1));
        count += append_short_lanes(work->strokes.block + count, ~empty & all_lanes, lane_numbers() + at);
    }
    for (int i = 0; i < count; i++) paint_queue(work, work->strokes.block[i]);
}

// Each of `sorted` has a record's number in its lower half.
[[gnu::noinline]] static void blend_sorted(painter *work, palette splats, const uint64_t *sorted,
                                           size_t count) {
    constexpr size_t run_size = 256;
    work->splats = splats;
    int strokes = 0;
    for (size_t first = 0; first < count; first += run_size) {
        // Fetched ahead, so that the branch on a splat's size does not wait for memory.
        placement place[run_size];
        const size_t size = count - first < run_size ? count - first : run_size;
        for (size_t i = 0; i < size; i++) place[i] = work->splats.place[(uint32_t)sorted[first + i]];
        for (size_t i = 0; i < size; i++) {
            strokes += list_strokes(&work->strokes, &work->picture, &work->splats,
                                    (uint32_t)sorted[first + i], place[i], strokes);
            if (strokes >= enough_strokes) queue_strokes(work, strokes), strokes = 0;
        }
    }
    queue_strokes(work, strokes);
    paint_all_queues(work);
}
