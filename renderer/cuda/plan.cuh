// Cutting a batch into slabs of depth, and into groups of windows that fit the memory.
#pragma once

#include "renderer/cuda/cull.cuh"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace splatwing {

// The share of a window's chunks that begin before each slab's end. More slabs hide more splats, but cost
// launches and project more chunks twice.
constexpr std::array slab_shares = {0.2f, 0.4f, 0.65f, 1.f};
constexpr int max_slabs = slab_shares.size();

// Less than this does not fill a GPU, and is quickest in a single slab.
constexpr uint32_t chunks_worth_slabs = 32'768;

struct window_plan {
    std::array<uint32_t, max_slabs> end;   // keys
    std::array<uint32_t, max_slabs> slots; // at most, if nothing is hidden
};

inline uint32_t sum_below(const uint32_t *bins, int end) { return std::accumulate(bins, bins + end, 0u); }

inline window_plan plan_window(const depth_census &census, int slabs) {
    const auto total = static_cast<float>(sum_below(census.begin, depth_bins));
    window_plan plan{};
    int bin = 0;
    uint32_t begun = 0;
    for (int i = 0; i < slabs; i++) {
        const uint32_t ended = sum_below(census.end, bin);
        while (bin < depth_bins && (i == slabs - 1 || static_cast<float>(begun) < slab_shares[i] * total))
            begun += census.begin[bin++];
        plan.end[i] = static_cast<uint32_t>(bin) << depth_bin_shift;
        plan.slots[i] = begun - ended;
    }
    return plan;
}

// Neighbouring windows that are drawn together.
struct window_group {
    int first, count;
    std::array<size_t, max_slabs> slots;
};

// As many windows from `first` on as fit: none, if even one does not.
inline window_group next_group(std::span<const window_plan> plans, int first, size_t max_slots) {
    window_group group{first, 0, {}};
    for (const window_plan &plan : plans.subspan(first)) {
        window_group larger = group;
        for (int i = 0; i < max_slabs; i++) larger.slots[i] += plan.slots[i];
        if (std::ranges::max(larger.slots) > max_slots) break;
        group = larger, group.count++;
    }
    return group;
}

inline slab slab_of(std::span<const window_plan> plans, const window_group &group, int number) {
    slab result{};
    for (int window = group.first; window < group.first + group.count; window++) {
        result.windows |= window_set{1} << window;
        result.begin[window] = number ? plans[window].end[number - 1] : 0;
        result.end[window] = plans[window].end[number];
    }
    return result;
}

} // namespace splatwing
