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
    return (uint32_t)(int)left | (uint32_t)(int)right << 8 | (uint32_t)(int)top << 16 |
           (uint32_t)(int)bottom << 24;
}

SW_INLINE int rect_left(sw_rect rect) { return (int)(rect & 255); }
SW_INLINE int rect_right(sw_rect rect) { return (int)(rect >> 8 & 255); }
SW_INLINE int rect_top(sw_rect rect) { return (int)(rect >> 16 & 255); }
SW_INLINE int rect_bottom(sw_rect rect) { return (int)(rect >> 24); }

// At a sample's position, log2(alpha) = log2_peak - (s_x x + s_y y + s)^2 - (t_y y + t)^2.
typedef struct sw_record {
    float s_x, s_y, s, t_y, t;
    uint32_t tight[3]; // red, green, blue and log2_peak, each a float without its lowest byte
} sw_record;

enum { SW_LOG2_PEAK = 3 };

// It costs no more than loading a float: the missing byte is made up by whichever comes before.
SW_INLINE float tight_value(const sw_record *record, int index) {
#ifdef __CUDA_ARCH__ // where the record is in registers
    return float_of(index == 0 ? __funnelshift_r(bits_of(record->t), record->tight[0], 24)
                    : index == 3
                        ? record->tight[2]
                        : __funnelshift_r(record->tight[index - 1], record->tight[index], 24 - 8 * index));
#else
    float value;
    memcpy(&value, (const char *)record + offsetof(sw_record, tight) + 3 * index - 1, sizeof value);
    return value;
#endif
}

SW_INLINE void pack_tight(const float *colour, float log2_peak, uint32_t *tight) {
    uint32_t value[3];
    SW_UNROLL
    for (int i = 0; i < 3; i++)
        value[i] = bits_of(at_least(colour[i], 0x1p-30f)); // no subnormals, which are slow
    tight[0] = value[0] >> 8 | value[1] >> 8 << 24;
    tight[1] = value[1] >> 16 | value[2] >> 8 << 16;
    tight[2] = value[2] >> 24 | (bits_of(log2_peak) & 0xffffff00);
}

SW_INLINE sw_record record_of(const sw_footprint *print, const float *colour) {
    sw_record record = {print->across, -print->across * print->shear,
                        print->across * (print->shear * print->y - print->x), print->down,
                        -print->down * print->y};
    pack_tight(colour, print->log2_peak, record.tight);
    return record;
}
