// What the kernels share: the C headers, sizes, and the one way to launch.
//
// A batch of up to 64 windows is drawn in a few slabs of depth, from front to back:
//   cull     finds the chunks that each window needs in this slab, leaving out those already hidden;
//   project  loads each chunk once, for all the windows that need it, and keeps the splats that can show;
//   bin      sorts them once by (window, depth), copies them to their tiles, and sorts those stably by tile;
//   blend    paints each tile, and notes which blocks have become opaque.
// Atomics decide where things are kept but never their order, so frames are repeatable.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern "C" {
#include "core/error.h"
#include "core/work.h"
#include "renderer/backend.h"
#include "renderer/cull.h"
#include "renderer/occlusion.h"
#include "renderer/pack.h"
#include "renderer/pixel.h"
}

#ifndef SW_LAUNCH
#define SW_LAUNCH(kernel, grid, block, stream, ...) kernel<<<grid, block, 0, stream>>>(__VA_ARGS__)
#endif

namespace splatwing {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = ~0u;
constexpr int block_threads = 256;

constexpr int max_windows = 64; // in a batch
using window_set = uint64_t;    // a bit for each

constexpr int tile_side = 16; // samples
constexpr int tiles_per_row = SW_WINDOW_SIDE / tile_side;
constexpr int tiles_per_window = tiles_per_row * tiles_per_row;
constexpr int samples_per_window = SW_WINDOW_SIDE * SW_WINDOW_SIDE;

// The keys that each window draws now.
struct slab {
    window_set windows;
    uint32_t begin[max_windows], end[max_windows];
};

// Up to 64 windows, and what the slabs so far have left in them. The pointers are to GPU memory.
struct batch {
    sw_optics optics;
    int size, bodies;
    const sw_window *window; // (bodies, size)
    uint64_t *open;          // (size, SW_BLOCKS_ACROSS)
    float *planes;           // (size, SW_PLANES, samples_per_window)
    bool with_depth;

    __device__ const sw_window *windows_of_body(int body) const { return window + body * size; }

    __device__ sw_samples samples(int number) const {
        return {planes + number * SW_PLANES * samples_per_window, samples_per_window};
    }
};

__device__ inline int first_in(window_set windows) { return __ffsll(static_cast<long long>(windows)) - 1; }

__device__ inline int lane_number() { return static_cast<int>(threadIdx.x % warp_size); }

__device__ inline size_t thread_number() {
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// The sum over this lane and those before it.
__device__ inline uint32_t running_sum(uint32_t value) {
    for (int step = 1; step < warp_size; step *= 2) {
        const uint32_t earlier = __shfl_up_sync(whole_warp, value, step);
        if (lane_number() >= step) value += earlier;
    }
    return value;
}

inline unsigned blocks_to_cover(size_t threads) { return static_cast<unsigned>(threads / block_threads + 1); }

} // namespace splatwing
