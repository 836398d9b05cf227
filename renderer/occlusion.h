// Which parts of a window can still change: a bit for each block of samples, a 64-bit word for each row.
#pragma once

#include "renderer/record.h"

constexpr int SW_BLOCK_SIDE = 4; // samples
constexpr int SW_BLOCKS_ACROSS = SW_WINDOW_SIDE / SW_BLOCK_SIDE;
static_assert(SW_BLOCKS_ACROSS == 64);

SW_INLINE uint64_t columns_of(sw_rect rect) {
    return (2ull << rect_right(rect) / SW_BLOCK_SIDE) - (1ull << rect_left(rect) / SW_BLOCK_SIDE);
}

SW_INLINE bool touches_open_block(const uint64_t *open, sw_rect rect) {
    for (int row = rect_top(rect) / SW_BLOCK_SIDE; row <= rect_bottom(rect) / SW_BLOCK_SIDE; row++)
        if (open[row] & columns_of(rect)) return true;
    return false;
}

// The same without a loop, for single splats. It gives tall ones the benefit of the doubt.
SW_INLINE bool may_touch_open_block(const uint64_t *open, sw_rect rect) {
    const int first = rect_top(rect) / SW_BLOCK_SIDE, last = rect_bottom(rect) / SW_BLOCK_SIDE;
    return (((open[first] | open[(first + last) / 2] | open[last]) & columns_of(rect)) != 0) |
           (last - first > 2);
}
