// Which parts of a window can still change: a bit for each block of samples, a 64-bit word for each row.
#pragma once

#include "renderer/record.h"

constexpr int SW_BLOCK_WIDTH = 4; // samples; the height is the backend's choice
static_assert(SW_WINDOW_SIDE == 64 * SW_BLOCK_WIDTH);

SW_INLINE uint64_t columns_of(sw_rect rect) {
    return (2ull << rect_right(rect) / SW_BLOCK_WIDTH) - (1ull << rect_left(rect) / SW_BLOCK_WIDTH);
}

SW_INLINE bool touches_open_block(const uint64_t *open, int block_height, sw_rect rect) {
    uint64_t bits = 0;
    for (int row = rect_top(rect) / block_height; row <= rect_bottom(rect) / block_height; row++) bits |= open[row];
    return bits & columns_of(rect);
}

// The same without a loop, for single splats. It gives tall ones the benefit of the doubt.
SW_INLINE bool may_touch_open_block(const uint64_t *open, int block_height, sw_rect rect) {
    const int first = rect_top(rect) / block_height, last = rect_bottom(rect) / block_height;
    return (((open[first] | open[(first + last) / 2] | open[last]) & columns_of(rect)) != 0) | (last - first > 2);
}
