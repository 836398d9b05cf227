// Painting the tiles: a block for each tile, a thread for each sample.
//
// Most splats cover a few of a tile's 256 samples. So each round of 256 splats is indexed by the columns and
// rows that they cover, and a sample visits only those that are in both its column and its row.
#pragma once

#include "renderer/cuda/bin.cuh"

namespace splatwing {

constexpr int tile_threads = tile_side * tile_side;
constexpr int tile_warps = tile_threads / warp_size;
constexpr int patch_width = 8; // a warp's samples: two occlusion blocks side by side
static_assert(patch_width == 2 * SW_BLOCK_WIDTH && patch_width * block_height == warp_size);

struct tile_lists {
    const pair_range *range; // (windows, tiles_per_window)
    const uint32_t *pair;    // the records' numbers
    const sw_record *record;
    const uint32_t *key;
    window_set fresh;                // windows that nothing has been painted in yet
    unsigned long long *pixel_tests; // may be nullptr
};

// Bit j of lane i becomes bit i of lane j.
__device__ inline uint32_t transpose_bits(uint32_t bits) {
    uint32_t low = 0x0000ffff; // the bits whose number lacks `step`
    SW_UNROLL
    for (int step = warp_size / 2; step; step /= 2, low ^= low << step) {
        const uint32_t theirs = __shfl_xor_sync(whole_warp, bits, step);
        bits = lane_number() & step ? (bits & ~low) | (theirs & ~low) >> step : (bits & low) | (theirs & low) << step;
    }
    return bits;
}

// A bit for each of the tile's columns or rows from `first` to `last`, which count from its corner.
__device__ inline uint32_t lines_between(int first, int last) { return (2u << min(last, tile_side - 1)) - (1u << max(first, 0)); }

__device__ inline sw_record load_record(const sw_record *from) {
    const uint4 halves[2] = {reinterpret_cast<const uint4 *>(from)[0], reinterpret_cast<const uint4 *>(from)[1]};
    sw_record record;
    memcpy(&record, halves, sizeof record);
    return record;
}

template <bool with_depth>
__device__ inline void paint(const sw_brush brush, float x, float y, sw_sample &sample, float &depth) {
    const float s = brush.s_x * x + (brush.s_y * y + brush.s), t = brush.t_y * y + brush.t;
    const float log2_alpha = brush.log2_peak - t * t - s * s;
    const float weight = log2_alpha > SW_LOG2_MIN_ALPHA ? at_most(exp2f(log2_alpha), SW_MAX_ALPHA) * sample.transmittance : 0;
    if (with_depth && sample.transmittance > 0.5f) depth = brush.depth;
    SW_UNROLL
    for (int channel = 0; channel < 3; channel++) sample.colour[channel] += weight * brush.colour[channel];
    sample.transmittance -= weight;
}

__device__ inline void close_opaque_blocks(uint64_t *open, int x, int y, bool sample_is_open) {
    constexpr uint32_t left_block = 0x0f0f0f0f;
    const uint32_t still_open = __ballot_sync(whole_warp, sample_is_open);
    const unsigned long long closed = (still_open & left_block ? 0 : 1) | (still_open & ~left_block ? 0 : 2);
    if (lane_number() == 0 && closed)
        atomicAnd(reinterpret_cast<unsigned long long *>(open + y / block_height), ~(closed << x / SW_BLOCK_WIDTH));
}

template <bool with_depth>
__global__ void __launch_bounds__(tile_threads)
    blend_tiles(const __grid_constant__ batch views, int first_window, const tile_lists lists) {
    __shared__ sw_brush brushes[tile_threads];
    __shared__ uint32_t covering[tile_warps][2 * tile_side]; // a bit for each splat: by column, then by row
    const int thread = static_cast<int>(threadIdx.x), warp = thread / warp_size, lane = lane_number();
    const int tile = static_cast<int>(blockIdx.x), window = first_window + static_cast<int>(blockIdx.y);
    const int left = tile % tiles_per_row * tile_side, top = tile / tiles_per_row * tile_side;
    const sw_window &view = views.window[window];
    const pair_range range = lists.range[window * tiles_per_window + tile];
    const bool fresh = lists.fresh >> window & 1;
    if (range.begin == range.end && !fresh) return;

    const int column = warp % 2 * patch_width + lane % patch_width, row = warp / 2 * block_height + lane / patch_width;
    const size_t at = static_cast<size_t>(window) * samples_per_window + (top + row) * SW_WINDOW_SIDE + left + column;
    const bool inside = left + column < view.width && top + row < view.height;
    sw_sample sample = {{0, 0, 0}, inside ? 1.f : 0.f};
    float depth = 0;
    if (inside && !fresh) sample = views.sample[at], depth = with_depth ? views.depth[at] : 0;
    const float x = view.left + static_cast<float>(left + column), y = view.top + static_cast<float>(top + row);
    const float opaque_below = views.optics.opaque_below;
    const bool may_change = sample.transmittance > opaque_below;

    uint32_t tests = 0;
    for (uint32_t next = range.begin; next < range.end && __syncthreads_or(sample.transmittance > opaque_below); next += tile_threads) {
        uint32_t lines = 0;
        if (next + thread < range.end) {
            const uint32_t number = lists.pair[next + thread];
            const sw_record record = load_record(&lists.record[number]);
            brushes[thread] = brush_of(&record, with_depth ? lists.key[number] & SW_LAST_KEY : 0);
            lines = lines_between(rect_left(record.rect) - left, rect_right(record.rect) - left) |
                    lines_between(rect_top(record.rect) - top, rect_bottom(record.rect) - top) << tile_side;
        }
        covering[warp][lane] = transpose_bits(lines);
        __syncthreads();

        // One loop over all eight words, so that a warp waits for its busiest lane once, and not eight times.
        uint32_t splats = 0;
        for (int word = -1; sample.transmittance > opaque_below && (splats || word < tile_warps - 1);) {
            if (!splats) word++, splats = covering[word][column] & covering[word][tile_side + row];
            if (!splats) continue;
            paint<with_depth>(brushes[word * warp_size + __ffs(static_cast<int>(splats)) - 1], x, y, sample, depth);
            splats &= splats - 1;
            tests++;
        }
    }
    if (may_change) views.sample[at] = sample;
    if (may_change && with_depth) views.depth[at] = depth;
    close_opaque_blocks(views.open + window * open_rows, left + column, top + row, sample.transmittance > opaque_below);
    if (lists.pixel_tests) {
        tests = running_sum(tests);
        if (lane == warp_size - 1) atomicAdd(lists.pixel_tests, static_cast<unsigned long long>(tests));
    }
}

// A thread for each pixel; blockIdx.y is the window.
__global__ void __launch_bounds__(block_threads) resolve_pixels(const __grid_constant__ batch views, const sw_frames frames) {
    const sw_window &view = views.window[blockIdx.y];
    const int width = view.width / views.optics.supersample, height = view.height / views.optics.supersample;
    const int x = static_cast<int>(thread_number()) % width, y = static_cast<int>(thread_number()) / width;
    const size_t first = static_cast<size_t>(blockIdx.y) * samples_per_window;
    if (y < height) resolve_pixel(&views.optics, &view, views.sample + first, views.depth ? views.depth + first : nullptr, x, y, &frames);
}

} // namespace splatwing
