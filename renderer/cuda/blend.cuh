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
static_assert(patch_width == 2 * SW_BLOCK_SIDE && patch_width * SW_BLOCK_SIDE == warp_size);

struct tile_lists {
    const pair_range *range; // (windows, tiles_per_window)
    const tile_key *tile;    // (pairs)
    const uint32_t *pair;    // (pairs) the records' numbers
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
        bits = lane_number() & step ? (bits & ~low) | (theirs & ~low) >> step
                                    : (bits & low) | (theirs & low) << step;
    }
    return bits;
}

struct sample_state {
    float colour[3], transmittance, depth;
};

// A record as two vectors. Shared memory keeps each in an array of its own, to spread them over its banks.
__device__ inline sw_record record_from(uint4 low, uint4 high) {
    const sw_record record = {float_of(low.x), float_of(low.y),  float_of(low.z),
                              float_of(low.w), float_of(high.x), {high.y, high.z, high.w}};
    return record;
}

__device__ inline void paint(const sw_record &splat, float x, float y, float opaque_below,
                             sample_state &sample) {
    const float s = splat.s_y * y + (splat.s_x * x + splat.s), t = splat.t_y * y + splat.t;
    const float log2_alpha = tight_value(&splat, SW_LOG2_PEAK) - t * t - s * s;
    const float alpha = log2_alpha > SW_LOG2_MIN_ALPHA ? at_most(exp2f(log2_alpha), SW_MAX_ALPHA) : 0;
    const float before = sample.transmittance;
    sample.transmittance = at_least(before - alpha * before, opaque_below);
    SW_UNROLL
    for (int channel = 0; channel < 3; channel++)
        sample.colour[channel] += (before - sample.transmittance) * tight_value(&splat, channel);
}

__device__ inline void close_opaque_blocks(uint64_t *open, int x, int y, bool sample_is_open) {
    constexpr uint32_t left_block = 0x0f0f0f0f;
    const uint32_t still_open = __ballot_sync(whole_warp, sample_is_open);
    const unsigned long long closed = (still_open & left_block ? 0 : 1) | (still_open & ~left_block ? 0 : 2);
    if (lane_number() == 0 && closed)
        atomicAnd(reinterpret_cast<unsigned long long *>(open + y / SW_BLOCK_SIDE),
                  ~(closed << x / SW_BLOCK_SIDE));
}

template <bool with_depth>
__global__ void __launch_bounds__(tile_threads)
    blend_tiles(const __grid_constant__ batch views, int first_window, const tile_lists lists) {
    __shared__ uint4 low_halves[tile_threads], high_halves[tile_threads];
    __shared__ float depths[with_depth ? tile_threads : 1];
    __shared__ uint32_t covering[tile_warps][2 * tile_side]; // a bit for each splat: by column, then by row
    const int thread = static_cast<int>(threadIdx.x), warp = thread / warp_size, lane = lane_number();
    const int window = first_window + static_cast<int>(blockIdx.z);
    const int tile = static_cast<int>(blockIdx.y * tiles_per_row + blockIdx.x);
    const int left = static_cast<int>(blockIdx.x) * tile_side, top = static_cast<int>(blockIdx.y) * tile_side;
    const sw_window &view = views.window[window];
    const pair_range range = lists.range[window * tiles_per_window + tile];
    const bool fresh = lists.fresh >> window & 1;
    if (range.begin == range.end && !fresh) return;

    const int column = warp % 2 * patch_width + lane % patch_width,
              row = warp / 2 * SW_BLOCK_SIDE + lane / patch_width;
    const auto plane = [&](int which) -> float & {
        return *sample_at(views.samples(window), which, left + column, top + row);
    };
    const bool inside = left + column < view.width && top + row < view.height;
    sample_state sample = {{0, 0, 0}, !inside ? 0 : fresh ? 1 : plane(SW_TRANSMITTANCE), 0};
    const float x = view.left + static_cast<float>(left + column),
                y = view.top + static_cast<float>(top + row);
    const float opaque_below = views.optics.opaque_below;
    const bool may_change = sample.transmittance > opaque_below;
    if (may_change && !fresh)
        sample = {{plane(SW_RED), plane(SW_GREEN), plane(SW_BLUE)},
                  sample.transmittance,
                  with_depth ? plane(SW_DEPTH) : 0};

    uint32_t tests = 0;
    for (uint32_t next = range.begin;
         next < range.end && __syncthreads_or(sample.transmittance > opaque_below); next += tile_threads) {
        uint32_t lines = 0;
        if (next + thread < range.end) {
            const uint32_t number = lists.pair[next + thread];
            const auto *halves = reinterpret_cast<const uint4 *>(&lists.record[number]);
            low_halves[thread] = halves[0], high_halves[thread] = halves[1];
            if (with_depth) depths[thread] = depth_of_key(lists.key[number] & SW_LAST_KEY);
            lines = lines_of(lists.tile[next + thread]);
        }
        covering[warp][lane] = transpose_bits(lines);
        __syncthreads();

        // One loop over all eight words, so that a warp waits for its busiest lane once, and not eight times.
        uint32_t splats = 0;
        for (int word = -1; sample.transmittance > opaque_below && (splats || word < tile_warps - 1);) {
            if (!splats) word++, splats = covering[word][column] & covering[word][tile_side + row];
            if (!splats) continue;
            const int i = word * warp_size + __ffs(static_cast<int>(splats)) - 1;
            if (with_depth && sample.transmittance > 0.5f) sample.depth = depths[i];
            paint(record_from(low_halves[i], high_halves[i]), x, y, opaque_below, sample);
            splats &= splats - 1;
            tests++;
        }
    }
    if (may_change) {
        SW_UNROLL
        for (int channel = 0; channel < 3; channel++) plane(channel) = sample.colour[channel];
        plane(SW_TRANSMITTANCE) = sample.transmittance;
        if (with_depth) plane(SW_DEPTH) = sample.depth;
    }
    close_opaque_blocks(views.open + window * SW_BLOCKS_ACROSS, left + column, top + row,
                        sample.transmittance > opaque_below);
    if (lists.pixel_tests) {
        tests = running_sum(tests);
        if (lane == warp_size - 1) atomicAdd(lists.pixel_tests, static_cast<unsigned long long>(tests));
    }
}

// A thread for each pixel; blockIdx.y is the window. `side` is the supersampling, or 0 to look it up.
template <int side>
__global__ void __launch_bounds__(block_threads)
    resolve_windows(const __grid_constant__ batch views, const sw_frames frames) {
    const sw_window &view = views.window[blockIdx.y];
    const int supersample = side ? side : views.optics.supersample, width = view.width / supersample;
    const int x = static_cast<int>(thread_number()) % width, y = static_cast<int>(thread_number()) / width;
    if (y < view.height / supersample)
        resolve_pixels(views.samples(static_cast<int>(blockIdx.y)), supersample, views.optics.opaque_below, x,
                       x + 1, y, row_of(frames, &views.optics, &view, y));
}

} // namespace splatwing
