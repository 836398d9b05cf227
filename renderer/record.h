// A projected splat between the stages of a fast path: its sort key, and the 32 bytes that blending reads.
#pragma once

#include "renderer/splat_maths.h"

// Keys rise with depth, from 2^-10 m to 2^22 m in steps of two millionths.
constexpr int SW_KEY_BITS = 24;
constexpr uint32_t SW_LAST_KEY = (1u << SW_KEY_BITS) - 1;
constexpr uint32_t SW_FIRST_KEY_BITS = 117u << 23;

SW_INLINE uint32_t key_of_depth(float depth) {
    return (bits_of(within(depth, 0x1p-10f, 0x1.fffp21f)) - SW_FIRST_KEY_BITS) >> 4;
}

SW_INLINE float depth_of_key(uint32_t key) { return float_of((key << 4) + SW_FIRST_KEY_BITS + 8); }

// A rectangle of a window's samples, inclusive, a byte for each side.
typedef uint32_t sw_rect;

SW_INLINE sw_rect rect_of(float left, float right, float top, float bottom) {
    return (uint32_t)(int)left | (uint32_t)(int)right << 8 | (uint32_t)(int)top << 16 | (uint32_t)(int)bottom << 24;
}

SW_INLINE int rect_left(sw_rect rect) { return (int)(rect & 255); }
SW_INLINE int rect_right(sw_rect rect) { return (int)(rect >> 8 & 255); }
SW_INLINE int rect_top(sw_rect rect) { return (int)(rect >> 16 & 255); }
SW_INLINE int rect_bottom(sw_rect rect) { return (int)(rect >> 24); }

typedef struct sw_record {
    float x, y, across, shear; // as in sw_footprint
    float down;
    sw_rect rect;
    uint32_t red_green, blue_peak; // fixed point; the peak counts from SW_LOG2_MIN_ALPHA
} sw_record;

constexpr float SW_FIXED_STEP = 1.f / 4096;

SW_INLINE uint32_t fixed_pair(float low, float high) {
    return (uint32_t)(int)within(low / SW_FIXED_STEP + 0.5f, 0, 65535) |
           (uint32_t)(int)within(high / SW_FIXED_STEP + 0.5f, 0, 65535) << 16;
}

SW_INLINE float fixed_low(uint32_t pair) { return (float)(int)(pair & 65535) * SW_FIXED_STEP; }
SW_INLINE float fixed_high(uint32_t pair) { return (float)(int)(pair >> 16) * SW_FIXED_STEP; }

SW_INLINE sw_record record_of(const sw_footprint *print, const float *colour) {
    const sw_record record = {print->x, print->y, print->across, print->shear, print->down,
                              rect_of(print->left, print->right, print->top, print->bottom),
                              fixed_pair(colour[0], colour[1]),
                              fixed_pair(colour[2], print->log2_peak - SW_LOG2_MIN_ALPHA)};
    return record;
}

// A record, ready to paint with: log2(alpha) = log2_peak - (s_x x + s_y y + s)^2 - (t_y y + t)^2.
typedef struct sw_brush {
    alignas(16) float colour[3];
    float log2_peak;
    float s_x, s_y, s, t_y, t;
    float depth; // m
} sw_brush;

SW_INLINE sw_brush brush_of(const sw_record *record, uint32_t key) {
    const sw_brush brush = {{fixed_low(record->red_green), fixed_high(record->red_green), fixed_low(record->blue_peak)},
                            fixed_high(record->blue_peak) + SW_LOG2_MIN_ALPHA,
                            record->across, -record->across * record->shear,
                            record->across * (record->shear * record->y - record->x),
                            record->down, -record->down * record->y, depth_of_key(key)};
    return brush;
}
