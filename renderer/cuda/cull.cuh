// Which windows need which chunks.
#pragma once

#include "renderer/cuda/common.cuh"

namespace splatwing {

constexpr int depth_bin_bits = 8; // eight bins to a doubling
constexpr int depth_bins = 1 << depth_bin_bits;
constexpr int depth_bin_shift = SW_KEY_BITS - depth_bin_bits;

// How many of a window's chunks begin and end at each depth. The host cuts the slabs from it.
struct depth_census {
    uint32_t begin[depth_bins], end[depth_bins];
};

// A block for each group of 64 chunks. Its threads first try a window each, and then a chunk each.
template <sw_lens lens>
__global__ void __launch_bounds__(SW_CHUNK)
    sight_chunks(const __grid_constant__ sw_packed_scene scene, const __grid_constant__ batch views,
                 window_set *in_view, // (chunks)
                 depth_census *census // (windows), zero
    ) {
    static_assert(max_windows == SW_CHUNK);
    __shared__ uint32_t wants_group[2];
    const int thread = static_cast<int>(threadIdx.x), body = body_of_chunk(&scene, thread_number());
    const sw_window *windows = views.windows_of_body(min(body, views.bodies - 1));
    const sw_bounds group =
        unpack_bounds(&scene.groups[blockIdx.x / SW_CHUNK], static_cast<int>(blockIdx.x % SW_CHUNK));
    const uint32_t votes =
        __ballot_sync(whole_warp, body < views.bodies && thread < views.size &&
                                      may_want_group(&views.optics, lens, &windows[thread], &group));
    if (lane_number() == 0) wants_group[thread / warp_size] = votes;
    __syncthreads();

    window_set candidates = wants_group[0] | static_cast<window_set>(wants_group[1]) << warp_size, seen = 0;
    if (candidates) {
        const sw_bounds bounds = unpack_bounds(&scene.bounds[blockIdx.x], thread);
        for (; candidates; candidates &= candidates - 1) {
            const int window = first_in(candidates);
            const sw_sighting sighting = sight_chunk(&views.optics, lens, &windows[window], &bounds);
            if (!sighting.wanted) continue;
            seen |= window_set{1} << window;
            // Memory is reserved by these counts, so they allow for other rounding in list_tasks.
            constexpr uint32_t slack = 1024;
            atomicAdd(&census[window].begin[(max(sighting.near_key, slack) - slack) >> depth_bin_shift], 1u);
            atomicAdd(&census[window].end[min(sighting.far_key + slack, SW_LAST_KEY) >> depth_bin_shift], 1u);
        }
    }
    in_view[thread_number()] = seen;
}

// A chunk to project, and the room for its records: SW_CHUNK for each of its windows.
struct task {
    uint32_t chunk, first_slot;
    window_set windows;
};

struct task_count {
    uint32_t tasks, slots;
};

// A thread for each chunk.
template <sw_lens lens>
__global__ void __launch_bounds__(block_threads)
    list_tasks(const __grid_constant__ sw_packed_scene scene, const __grid_constant__ batch views,
               const __grid_constant__ slab now, const window_set *in_view, task *tasks, task_count *count) {
    const size_t chunk = thread_number();
    window_set candidates = chunk < scene.chunks ? in_view[chunk] & now.windows : 0, due = 0;
    if (!candidates) return;
    const sw_window *windows = views.windows_of_body(body_of_chunk(&scene, chunk));
    const sw_bounds bounds =
        unpack_bounds(&scene.bounds[chunk / SW_CHUNK], static_cast<int>(chunk % SW_CHUNK));
    for (; candidates; candidates &= candidates - 1) {
        const int window = first_in(candidates);
        const sw_sighting sighting = sight_box(&views.optics, lens, &windows[window], &bounds);
        if (sighting.wanted && sighting.near_key < now.end[window] && sighting.far_key >= now.begin[window] &&
            touches_open_block(views.open + window * SW_BLOCKS_ACROSS, sighting.rect))
            due |= window_set{1} << window;
    }
    if (due)
        tasks[atomicAdd(&count->tasks, 1u)] = {static_cast<uint32_t>(chunk),
                                               atomicAdd(&count->slots, static_cast<uint32_t>(__popcll(due))),
                                               due};
}

} // namespace splatwing
