// Splats in depth order to a list for each tile. A pair is one splat on one tile.
#pragma once

#include "renderer/cuda/project.cuh"

namespace splatwing {

// From the lowest byte up: the tile, the window, and the splat's columns and rows within the tile, each as a
// first and a last of four bits. Pairs come out window by window, so sorting the lowest byte is enough.
using tile_key = uint32_t;
constexpr int tile_bits = 8;
static_assert(tiles_per_window == 1 << tile_bits);

__device__ inline uint32_t list_of(tile_key key) { return key & 0xffff; }

__device__ inline uint32_t clipped_lines(int first, int last, int tile) {
    return max(first - tile * tile_side, 0) | min(last - tile * tile_side, tile_side - 1) << 4;
}

// A bit for each of the tile's columns that the splat covers, and above them one for each of its rows.
__device__ inline uint32_t lines_of(tile_key key) {
    return ((2u << (key >> 20 & 15)) - (1u << (key >> 16 & 15))) |
           ((2u << (key >> 28)) - (1u << (key >> 24 & 15))) << tile_side;
}

struct sorted_splats {
    uint32_t count;
    const uint32_t *key, *record; // (count)
    sw_rect *rect;                // (count)
    uint64_t *pairs;              // (warps) of each 32 splats; after a scan, of all before them
};

__global__ void __launch_bounds__(block_threads)
    count_pairs(const sorted_splats splats, const sw_rect *rect_of_record) {
    const size_t i = thread_number();
    uint32_t tiles = 0;
    if (i < splats.count) tiles = tiles_under(splats.rect[i] = rect_of_record[splats.record[i]]);
    tiles = running_sum(tiles);
    if (lane_number() == warp_size - 1) splats.pairs[i / warp_size] = tiles;
}

// Writes pairs `first` to `first + count`. The lanes of a warp share out its splats' pairs evenly, so that
// writes stay side by side and one huge splat does not hold up 31 lanes.
__global__ void __launch_bounds__(block_threads)
    emit_pairs(const sorted_splats splats, uint64_t first, uint32_t count, tile_key *tile, uint32_t *record) {
    const size_t i = thread_number();
    const bool real = i < splats.count;
    const sw_rect my_rect = real ? splats.rect[i] : 0;
    const uint32_t my_record = real ? splats.record[i] : 0,
                   my_window = real ? splats.key[i] >> SW_KEY_BITS : 0;
    const uint32_t my_end = running_sum(real ? tiles_under(my_rect) : 0);
    const uint32_t total = __shfl_sync(whole_warp, my_end, warp_size - 1);
    const uint64_t before = splats.pairs[i / warp_size];
    if (before + total <= first || before >= first + count) return;

    for (uint32_t round = 0; round < total; round += warp_size) {
        const uint32_t pair = round + lane_number();
        int owner = 0;
        for (int step = warp_size / 2; step; step /= 2)
            if (__shfl_sync(whole_warp, my_end, owner + step - 1) <= pair) owner += step;
        const sw_rect rect = __shfl_sync(whole_warp, my_rect, owner);
        const uint32_t end_and_window = __shfl_sync(whole_warp, my_end << 8 | my_window, owner);
        const uint32_t its_record = __shfl_sync(whole_warp, my_record, owner);
        const uint64_t at = before + pair - first;
        if (pair >= total || at >= count) continue;
        const int from_end = static_cast<int>((end_and_window >> 8) - 1 - pair), columns = tile_columns(rect);
        const int rows_up =
            static_cast<int>(__fdividef(static_cast<float>(from_end) + 0.5f, static_cast<float>(columns)));
        const int x = rect_right(rect) / tile_side - (from_end - rows_up * columns),
                  y = rect_bottom(rect) / tile_side - rows_up;
        tile[at] = (y * tiles_per_row + x) | (end_and_window & 255) << tile_bits |
                   clipped_lines(rect_left(rect), rect_right(rect), x) << 16 |
                   clipped_lines(rect_top(rect), rect_bottom(rect), y) << 24;
        record[at] = its_record;
    }
}

struct pair_range {
    uint32_t begin, end;
};

__global__ void __launch_bounds__(block_threads)
    find_ranges(const tile_key *tile, uint32_t count,
                pair_range *range /* (windows, tiles_per_window), zero */) {
    const size_t i = thread_number();
    if (i >= count) return;
    const uint32_t list = list_of(tile[i]);
    if (i == 0 || list_of(tile[i - 1]) != list) range[list].begin = static_cast<uint32_t>(i);
    if (i == count - 1 || list_of(tile[i + 1]) != list) range[list].end = static_cast<uint32_t>(i + 1);
}

} // namespace splatwing
