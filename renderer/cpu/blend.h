// Blending splats that are in depth order.
//
// Most splats touch one to four blocks, so a loop over each splat's blocks would mispredict every time.
// Instead a run of splats is turned into a flat list of strokes, one for each splat and open block, and a
// loop with no branch paints them.
#pragma once

#include "renderer/cpu/canvas.h"

// A record, unpacked. log2(alpha) = log2_peak - (s_x x + s_y y + s)^2 - (t_y y + t)^2
typedef struct brush {
    alignas(64) float colour[3];
    float log2_peak;
    float s_x, s_y, s, t_y, t;
    float depth; // m
} brush;

constexpr int max_brushes = 128;
constexpr int enough_strokes = 512;
constexpr int stamp_side = 4; // splats of at most this many blocks each way take their strokes from a table

// A stroke is a brush's number times 2^16, plus a block's.
typedef struct stroke_list {
    brush brush[max_brushes];
    uint32_t stroke[enough_strokes + block_rows * block_columns + stamp_side * stamp_side];
    alignas(64) uint32_t stamp[stamp_side * stamp_side][stamp_side * stamp_side]; // by rows - 1 and columns - 1
} stroke_list;

static void make_stamps(stroke_list *list) {
    for (int stamp = 0; stamp < stamp_side * stamp_side; stamp++)
        for (int i = 0, columns = stamp % stamp_side + 1; i < stamp_side * stamp_side; i++)
            list->stamp[stamp][i] = i / columns * block_columns + i % columns;
}

SW_INLINE void load_brush(brush *to, const sw_record *record, uint32_t key) {
    typedef uint16_t fixed4 [[gnu::vector_size(8)]];
    typedef int32_t int4 [[gnu::vector_size(16)]];
    typedef float float4 [[gnu::vector_size(16)]];
    fixed4 fixed;
    memcpy(&fixed, (const char *)record + offsetof(sw_record, red_green), sizeof fixed);
    const float4 widened = __builtin_convertvector(__builtin_convertvector(fixed, int4), float4) * SW_FIXED_STEP + (float4){0, 0, 0, SW_LOG2_MIN_ALPHA};
    memcpy(to, &widened, sizeof widened);
    to->s_x = record->across, to->s_y = -record->across * record->shear;
    to->s = record->across * (record->shear * record->y - record->x);
    to->t_y = record->down, to->t = -record->down * record->y;
    to->depth = depth_of_key(key);
}

// The strokes of a large splat: in each row, the open blocks that its ellipse crosses.
SW_INLINE int outline_strokes(const canvas *picture, const sw_record *record, uint32_t brush_bits, uint32_t *stroke) {
    const float reach_squared = fixed_high(record->blue_peak) + 0.01f, per_across = 1 / record->across;
    const float x = record->x - picture->x[0][0], y = record->y - picture->y[0][0];
    const float left = (float)rect_left(record->rect), right = (float)rect_right(record->rect);
    const int last_row = rect_bottom(record->rect) / block_height;
    int count = 0;
    for (int first_row = rect_top(record->rect) / block_height; first_row <= last_row; first_row += lanes) {
        int first[lanes], last[lanes];
#pragma omp simd
        for (int i = 0; i < lanes; i++) {
            const float top = (float)((first_row + i) * block_height) - y, bottom = top + (block_height - 1);
            const float nearest = within(0, top, bottom) * record->down;
            const float half = sqrtf(at_least(reach_squared - nearest * nearest, 0)) * per_across;
            const float at_top = x + record->shear * top, at_bottom = x + record->shear * bottom;
            first[i] = (int)within(at_most(at_top, at_bottom) - half + 0.99f, left, right) / block_width;
            last[i] = (int)within(at_least(at_top, at_bottom) + half + 0.01f, left, right) / block_width;
        }
        for (int row = first_row; row <= last_row && row < first_row + lanes; row++) {
            int column = first[row - first_row];
            uint64_t open = (picture->open_in_row[row] & ((2ull << last[row - first_row]) - 1)) >> column;
            do {
                count += append_lanes(stroke + count, open & all_lanes, lane_numbers() + (int)(brush_bits + row * block_columns + column));
                open >>= lanes, column += lanes;
            } while (open);
        }
    }
    return count;
}

SW_INLINE int list_strokes(const canvas *picture, const stroke_list *list, const sw_record *record, uint32_t brush_bits, uint32_t *stroke) {
    const int column = rect_left(record->rect) / block_width, more_columns = rect_right(record->rect) / block_width - column;
    const int row = rect_top(record->rect) / block_height, more_rows = rect_bottom(record->rect) / block_height - row;
    if (__builtin_expect((more_columns | more_rows) >= stamp_side, 0)) return outline_strokes(picture, record, brush_bits, stroke);
    const uint32_t *stamp = list->stamp[more_rows * stamp_side + more_columns];
    SW_UNROLL
    for (int i = 0; i < stamp_side * stamp_side; i += lanes)
        store_ints(stroke + i, load_ints(stamp + i) + (int)(brush_bits + row * block_columns + column));
    return (more_columns + 1) * (more_rows + 1);
}

SW_INLINE int drop_closed_strokes(const canvas *picture, uint32_t *stroke, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t one = stroke[i];
        stroke[kept] = one;
        kept += picture->open[one & 0xffff];
    }
    return kept;
}

#ifdef STATS
static long stat_strokes, stat_dead, stat_lanes, stat_raw, stat_big, stat_bigstrokes, stat_recs, stat_miss;
#endif
SW_INLINE void paint(canvas *restrict picture, const stroke_list *restrict list, int count, float opaque_below, bool with_depth) {
    for (int i = 0; i < count; i++) {
        const uint32_t at = list->stroke[i] & 0xffff;
        const brush *with = &list->brush[list->stroke[i] >> 16];
        block *samples = &picture->block[at];
        const floats x = picture->x[at % block_columns], y = picture->y[at / block_columns];
        const floats s = with->s_x * x + (with->s_y * y + with->s), t = with->t_y * y + with->t;
        const floats log2_alpha = with->log2_peak - t * t - s * s, before = samples->transmittance;
        const mask touched = above(log2_alpha, SW_LOG2_MIN_ALPHA) & above(before, opaque_below);
#ifdef STATS
        stat_strokes++, stat_dead += !bits_of_mask(touched), stat_lanes += __builtin_popcount(bits_of_mask(touched)); stat_miss += !bits_of_mask(above(log2_alpha, SW_LOG2_MIN_ALPHA));
#endif
        const floats weight = lesser(exp2_where(touched, log2_alpha), SW_MAX_ALPHA) * before, after = before - weight;
        samples->transmittance = after;
        SW_UNROLL
        for (int channel = 0; channel < 3; channel++) samples->colour[channel] += weight * with->colour[channel];
        if (with_depth) picture->depth[at] = pick(above(before, 0.5f), (floats){} + with->depth, picture->depth[at]);
        picture->open[at] = bits_of_mask(above(after, opaque_below)) != 0;
    }
}

// `sorted` holds a key times 2^32 plus a record's number. Returns the number of samples that it tested.
static uint64_t blend_sorted(canvas *picture, stroke_list *list, const sw_record *records, const uint64_t *sorted, size_t count,
                             float opaque_below, bool with_depth) {
    uint64_t painted = 0;
    for (size_t next = 0; next < count;) {
        int strokes = 0;
        for (uint32_t brushes = 0; brushes < max_brushes && strokes < enough_strokes && next < count; brushes++, next++) {
            const sw_record *record = &records[(uint32_t)sorted[next]];
            load_brush(&list->brush[brushes], record, (uint32_t)(sorted[next] >> 32));
            int n = list_strokes(picture, list, record, brushes << 16, list->stroke + strokes);
#ifdef STATS
            stat_recs++; stat_raw += n; if (rect_right(record->rect) / 4 - rect_left(record->rect) / 4 >= 4 || rect_bottom(record->rect) / block_height - rect_top(record->rect) / block_height >= 4) stat_big++, stat_bigstrokes += n;
#endif
            strokes += n;
        }
        strokes = drop_closed_strokes(picture, list->stroke, strokes);
        if (with_depth) paint(picture, list, strokes, opaque_below, true);
        else paint(picture, list, strokes, opaque_below, false);
        painted += strokes;
    }
    return painted * lanes;
}
#ifdef STATS
#include <stdio.h>
[[gnu::destructor]] static void stats(void) { if (stat_recs) printf("per record: raw %.2f painted %.2f dead %.2f (miss %.2f) lanes/stroke %.2f big %.3f bigstrokes %.2f\n", 1.*stat_raw/stat_recs, 1.*stat_strokes/stat_recs, 1.*stat_dead/stat_recs, 1.*stat_miss/stat_recs, 1.*stat_lanes/stat_strokes, 1.*stat_big/stat_recs, 1.*stat_bigstrokes/stat_recs); }
#endif
