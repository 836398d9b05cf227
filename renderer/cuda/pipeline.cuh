// The host's side of drawing a batch: working memory within a budget, and the launches in order.
// It waits for the GPU once for the batch's census, and once in each slab for the number of keys.
#pragma once

#include "renderer/cuda/blend.cuh"
#include "renderer/cuda/plan.cuh"
#include "renderer/cuda/resources.cuh"

#include <bit>
#include <cub/cub.cuh>

namespace splatwing {

// How the working memory is shared out.
struct limits {
    explicit limits(size_t bytes)
        : windows(static_cast<int>(std::min<size_t>(bytes / 4 / bytes_per_window, max_windows))),
          records(std::min(bytes / 2 / bytes_per_record, max_records)),
          pairs(std::min<size_t>(bytes / 4 / bytes_per_pair, INT32_MAX)) {}

    // The odd bytes cover the scans, the tasks and CUB's own needs.
    static constexpr size_t bytes_per_window = samples_per_window * (SW_PLANES * sizeof(float) + 1);
    static constexpr size_t bytes_per_record = sizeof(sw_record) + 6 * sizeof(uint32_t) + 2;
    static constexpr size_t bytes_per_pair = 2 * (sizeof(tile_key) + sizeof(uint32_t)) + 1;
    int windows;
    size_t records, pairs;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `kernel` names a template
#define SW_FOR_LENS(lens, kernel)                                                                            \
    ((lens) == SW_LENS_PINHOLE   ? kernel<SW_LENS_PINHOLE>                                                   \
     : (lens) == SW_LENS_FISHEYE ? kernel<SW_LENS_FISHEYE>                                                   \
                                 : kernel<SW_LENS_RADIAL_TANGENTIAL>)
// NOLINTEND(bugprone-macro-parentheses)

template <sw_lens lens> auto projector_for(int sh_terms) {
    return sh_terms == 0   ? project_tasks<lens, 0>
           : sh_terms == 3 ? project_tasks<lens, 3>
           : sh_terms == 8 ? project_tasks<lens, 8>
                           : project_tasks<lens, SW_MAX_SH_TERMS>;
}

class pipeline : not_copied {
  public:
    // `scene` points into GPU memory.
    pipeline(const sw_packed_scene &packed, limits budget) : scene(packed), most(budget) {}

    int batch_size() const { return most.windows; }

    // `windows` is (bodies, count). `frames` is GPU memory, and is ready in the order of `on`.
    void draw(const sw_optics &optics, std::span<const sw_window> windows, int bodies,
              const sw_frames &frames, cudaStream_t on, sw_render_profile *report) {
        stream = on, profile = report, clock = sw_seconds();
        const size_t count = windows.size() / bodies, samples = count * samples_per_window;
        views = {optics,
                 static_cast<int>(count),
                 bodies,
                 window.uploaded(windows.data(), windows.size(), stream),
                 open.filled(count * SW_BLOCKS_ACROSS, 255, stream),
                 planes.fit(samples * SW_PLANES),
                 frames.depth || frames.depth_mm};
        fresh = ~window_set{0};
        width = std::ranges::max(windows, {}, &sw_window::width).width;
        height = std::ranges::max(windows, {}, &sw_window::height).height;
        if (profile) pixel_tests.filled(1, 0, stream);

        std::array<window_plan, max_windows> all_plans;
        const std::span plans(all_plans.data(), count);
        const int slabs = plan_slabs(plans);
        for (window_group group{}; group.first + group.count < views.size;) {
            group = next_group(plans, group.first + group.count, most.records / SW_CHUNK);
            if (group.count == 0) refuse(plans[group.first]);
            for (int i = 0; i < slabs; i++) draw_slab(slab_of(plans, group, i), group, group.slots[i]);
        }
        const int side = optics.supersample, pixels = width * height / (side * side);
        const auto resolver = side == 1   ? resolve_windows<1>
                              : side == 2 ? resolve_windows<2>
                                          : resolve_windows<0>;
        SW_LAUNCH(resolver, dim3(blocks_to_cover(pixels - 1), views.size), block_threads, stream, views,
                  frames);
        end_stage(SW_STAGE_BLEND);
        if (profile) profile->pixel_tests += *tests_read.downloaded(pixel_tests.data(), 1, stream);
    }

  private:
    [[noreturn]] static void refuse(const window_plan &plan) {
        const size_t needed = size_t{2} * std::ranges::max(plan.slots) * SW_CHUNK * limits::bytes_per_record;
        sw_error error;
        sw_error_set(
            &error, SW_NO_MEMORY,
            "One view needs %zu MB of working memory on the GPU, which is more than the renderer has; "
            "raise its GPU memory, or use a coarser level of the scene.",
            needed / 1'000'000 + 1);
        throw failure{error};
    }

    void end_stage(int stage) {
        check(cudaGetLastError());
        if (!profile) return;
        check(cudaStreamSynchronize(stream));
        sw_end_stage(profile, stage, &clock);
    }

    // CUB's calls are made twice: for the size of their scratch memory, and then for the work.
    void run_cub(auto call) {
        size_t bytes = 0;
        check(call(nullptr, bytes));
        check(call(cub_scratch.fit(bytes, SIZE_MAX), bytes));
    }

    void scan(uint64_t *values, size_t count) {
        run_cub([&](void *scratch, size_t &bytes) {
            return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, static_cast<int>(count),
                                                 stream);
        });
    }

    template <typename Key>
    void sort(cub::DoubleBuffer<Key> &keys, cub::DoubleBuffer<uint32_t> &values, uint32_t count, int bits) {
        run_cub([&](void *scratch, size_t &bytes) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, static_cast<int>(count), 0,
                                                   bits, stream);
        });
    }

    // Returns the number of slabs.
    int plan_slabs(std::span<window_plan> plans) {
        const auto kernel = SW_FOR_LENS(views.optics.lens, sight_chunks);
        census.filled(plans.size(), 0, stream), in_view.fit(scene.chunks);
        if (scene.chunks)
            SW_LAUNCH(kernel, blocks_for(scene.chunks), SW_CHUNK, stream, scene, views, in_view.data(),
                      census.data());
        const depth_census *counted = census_read.downloaded(census.data(), plans.size(), stream);
        size_t chunks = 0;
        for (size_t i = 0; i < plans.size(); i++) chunks += sum_below(counted[i].begin, depth_bins);
        const int slabs =
            chunks > std::min<size_t>(chunks_worth_slabs, most.records / SW_CHUNK) ? max_slabs : 1;
        for (size_t i = 0; i < plans.size(); i++) plans[i] = plan_window(counted[i], slabs);
        end_stage(SW_STAGE_CULL);
        return slabs;
    }

    void draw_slab(const slab &now, const window_group &group, size_t slots) {
        const unsigned task_blocks = blocks_to_cover(std::min(slots, scene.chunks) * SW_CHUNK);
        const tally total = project(now, slots, task_blocks);
        const sorted_splats splats = sort_by_depth(keys_in(total), task_blocks, group.first + group.count);
        // Huge splats can make more pairs than fit. They are in depth order, so they can be painted in parts.
        for (uint64_t first = 0; first < pairs_in(total) || fresh & now.windows; first += most.pairs) {
            paint_pairs(splats, first,
                        static_cast<uint32_t>(std::min<uint64_t>(most.pairs, pairs_in(total) - first)),
                        group);
            fresh &= ~now.windows;
        }
    }

    tally project(const slab &now, size_t slots, unsigned task_blocks) {
        const auto lister = SW_FOR_LENS(views.optics.lens, list_tasks);
        tasks.fit(scene.chunks), counts.filled(1, 0, stream);
        SW_LAUNCH(lister, blocks_to_cover(scene.chunks), block_threads, stream, scene, views, now,
                  in_view.data(), tasks.data(), counts.data());
        end_stage(SW_STAGE_CULL);

        const size_t records = slots * SW_CHUNK, halves = 2 * scene.chunks;
        const projection out = {record.fit(records, most.records), key.fit(records, most.records),
                                rect.fit(records, most.records), tallies.filled(halves + 1, 0, stream)};
        const auto projector = SW_FOR_LENS(views.optics.lens, projector_for)(scene.sh_terms);
        SW_LAUNCH(projector, task_blocks, block_threads, stream, scene, views, now, tasks.data(),
                  counts.data(), out);
        scan(out.tallies, halves + 1);
        const tally total = *tally_read.downloaded(out.tallies + halves, 1, stream);
        end_stage(SW_STAGE_PROJECT);
        if (profile) {
            profile->splats_projected +=
                uint64_t{counts_read.downloaded(counts.data(), 1, stream)->slots} * SW_CHUNK;
            profile->keys_sorted += keys_in(total);
        }
        return total;
    }

    sorted_splats sort_by_depth(uint32_t count, unsigned task_blocks, unsigned windows) {
        if (count == 0) return {};
        cub::DoubleBuffer<uint32_t> keys(depth_key[0].fit(count, most.records),
                                         depth_key[1].fit(count, most.records));
        cub::DoubleBuffer<uint32_t> records(depth_record[0].fit(count, most.records),
                                            depth_record[1].fit(count, most.records));
        SW_LAUNCH(pack_keys, task_blocks, block_threads, stream, tasks.data(), counts.data(), key.data(),
                  tallies.data(), keys.Current(), records.Current());
        sort(keys, records, count, SW_KEY_BITS + std::bit_width(windows - 1));

        const size_t warps = size_t{blocks_to_cover(count)} * (block_threads / warp_size);
        const sorted_splats splats = {count, keys.Current(), records.Current(), keys.Alternate(),
                                      warp_pairs.fit(warps, SIZE_MAX)};
        SW_LAUNCH(count_pairs, blocks_to_cover(count), block_threads, stream, splats, rect.data());
        scan(splats.pairs, warps);
        return splats;
    }

    void paint_pairs(const sorted_splats &splats, uint64_t first, uint32_t count, const window_group &group) {
        cub::DoubleBuffer<tile_key> tiles(pair_tile[0].fit(count, most.pairs),
                                          pair_tile[1].fit(count, most.pairs));
        cub::DoubleBuffer<uint32_t> records(pair_record[0].fit(count, most.pairs),
                                            pair_record[1].fit(count, most.pairs));
        ranges.filled(static_cast<size_t>(views.size) * tiles_per_window, 0, stream);
        if (count) {
            SW_LAUNCH(emit_pairs, blocks_to_cover(splats.count), block_threads, stream, splats, first, count,
                      tiles.Current(), records.Current());
            sort(tiles, records, count, tile_bits);
            SW_LAUNCH(find_ranges, blocks_to_cover(count), block_threads, stream, tiles.Current(), count,
                      ranges.data());
        }
        end_stage(SW_STAGE_SORT);

        const tile_lists lists = {ranges.data(),
                                  tiles.Current(),
                                  records.Current(),
                                  record.data(),
                                  key.data(),
                                  fresh,
                                  profile ? pixel_tests.data() : nullptr};
        const auto blender = views.with_depth ? blend_tiles<true> : blend_tiles<false>;
        const dim3 grid((width - 1) / tile_side + 1, (height - 1) / tile_side + 1, group.count);
        SW_LAUNCH(blender, grid, tile_threads, stream, views, group.first, lists);
        end_stage(SW_STAGE_BLEND);
    }

    const sw_packed_scene scene;
    const limits most;

    // The batch in hand.
    batch views{};
    window_set fresh = 0;
    int width = 0, height = 0; // samples, the most of any window
    cudaStream_t stream{};
    sw_render_profile *profile = nullptr;
    double clock = 0;

    // For each window.
    buffer<sw_window> window;
    buffer<uint64_t> open;
    buffer<float> planes;
    buffer<depth_census> census;
    buffer<pair_range> ranges;
    // For each chunk.
    buffer<window_set> in_view;
    buffer<task> tasks;
    buffer<tally> tallies;
    // For each record.
    buffer<sw_record> record;
    buffer<uint32_t> key, rect, depth_key[2], depth_record[2];
    buffer<uint64_t> warp_pairs;
    // For each pair.
    buffer<tile_key> pair_tile[2];
    buffer<uint32_t> pair_record[2];

    buffer<char> cub_scratch;
    buffer<task_count> counts;
    buffer<unsigned long long> pixel_tests;
    pinned_buffer<depth_census> census_read;
    pinned_buffer<tally> tally_read;
    pinned_buffer<task_count> counts_read;
    pinned_buffer<unsigned long long> tests_read;
};

} // namespace splatwing
