// Chunks to records and sort keys. A warp takes half a chunk through all the windows that need it.
#pragma once

#include "renderer/cuda/cull.cuh"

namespace splatwing {

// Two counts in a word, so that one scan sums both.
using tally = uint64_t;
constexpr int tally_key_bits = 27;
constexpr size_t max_records = (size_t{1} << tally_key_bits) - 1;

__host__ __device__ inline uint32_t keys_in(tally sum) { return static_cast<uint32_t>(sum & max_records); }
__host__ __device__ inline uint64_t pairs_in(tally sum) { return sum >> tally_key_bits; }

struct projection {
    sw_record *record; // (slots * SW_CHUNK)
    uint32_t *key;     // likewise: the window, above the depth's key
    sw_rect *rect;     // likewise
    tally *tallies;    // (2 * chunks + 1), zero: what each half chunk kept
};

__device__ inline int tile_columns(sw_rect rect) {
    return rect_right(rect) / tile_side - rect_left(rect) / tile_side + 1;
}

__device__ inline uint32_t tiles_under(sw_rect rect) {
    return tile_columns(rect) * (rect_bottom(rect) / tile_side - rect_top(rect) / tile_side + 1);
}

__device__ inline uint32_t first_record_of(const task &work, uint32_t half) {
    return work.first_slot * SW_CHUNK + half * warp_size * __popcll(work.windows);
}

__device__ inline void store_record(sw_record *to, const sw_record &record) {
    uint4 halves[2];
    memcpy(halves, &record, sizeof record);
    reinterpret_cast<uint4 *>(to)[0] = halves[0];
    reinterpret_cast<uint4 *>(to)[1] = halves[1];
}

template <sw_lens lens, int sh_terms>
__global__ void __launch_bounds__(block_threads)
    project_tasks(const __grid_constant__ sw_packed_scene scene, const __grid_constant__ batch views,
                  const __grid_constant__ slab now, const task *tasks, const task_count *count,
                  const projection out) {
    const size_t warp = thread_number() / warp_size;
    if (warp / 2 >= count->tasks) return;
    const task work = tasks[warp / 2];
    const uint32_t half = warp % 2, first = first_record_of(work, half);
    const int place = static_cast<int>(half) * warp_size + lane_number();
    const sw_gaussian splat = unpack_splat(&scene.chunk[work.chunk], scene.unit[work.chunk], place);
    const uint32_t *sh = sh_of_chunk(&scene, work.chunk) + place;
    const sw_window *windows = views.windows_of_body(body_of_chunk(&scene, work.chunk));

    uint32_t kept = 0, pairs = 0;
    for (window_set left = work.windows; left; left &= left - 1) {
        const int window = first_in(left);
        const sw_footprint print = project_splat(&views.optics, lens, &windows[window], &splat);
        const uint32_t key = key_of_depth(print.depth);
        const sw_rect rect = rect_of(print.left, print.right, print.top, print.bottom);
        const bool keep = print.visible && key >= now.begin[window] && key < now.end[window] &&
                          may_touch_open_block(views.open + window * SW_BLOCKS_ACROSS, rect);
        const uint32_t keepers = __ballot_sync(whole_warp, keep);
        if (keep) {
            float colour[3] = {splat.colour[0], splat.colour[1], splat.colour[2]};
            if (sh_terms) shade_splat(&views.optics, &windows[window], sh, sh_terms, splat.centre, colour);
            const uint32_t at = first + kept + __popc(keepers & ((1u << lane_number()) - 1));
            store_record(&out.record[at], record_of(&print, colour));
            out.key[at] = window << SW_KEY_BITS | key;
            out.rect[at] = rect;
            pairs += tiles_under(rect);
        }
        kept += __popc(keepers);
    }
    pairs = running_sum(pairs);
    if (lane_number() == warp_size - 1)
        out.tallies[2 * work.chunk + half] = tally{pairs} << tally_key_bits | kept;
}

// Packs the keys in the chunks' order, which the stable sorts keep among equal depths.
__global__ void __launch_bounds__(block_threads)
    pack_keys(const task *tasks, const task_count *count, const uint32_t *key, const tally *before, // scanned
              uint32_t *packed_key, uint32_t *packed_record) {
    const size_t warp = thread_number() / warp_size;
    if (warp / 2 >= count->tasks) return;
    const task work = tasks[warp / 2];
    const uint32_t half = warp % 2, first = first_record_of(work, half);
    const uint32_t to = keys_in(before[2 * work.chunk + half]),
                   kept = keys_in(before[2 * work.chunk + half + 1]) - to;
    for (uint32_t i = lane_number(); i < kept; i += warp_size) {
        packed_key[to + i] = key[first + i];
        packed_record[to + i] = first + i;
    }
}

} // namespace splatwing
