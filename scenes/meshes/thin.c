// Near a scanner, and where scans overlap, points lie closer than their noise. Such points become one.
#include "core/random.h"
#include "scenes/meshes/cloud.h"

#include <string.h>

constexpr float CELL = 0.005f; // m: two pixels of the default camera at 0.3 m
constexpr float SMALLEST_CELL = 1e-6f;
constexpr float LEAST_CELLS_ALONG = 1000; // for a cloud that is not in metres, and so seems small
constexpr size_t SIZE_SAMPLES = 1024;

// The longest side, without the outermost points.
static float bulk_length(const sw_cloud *cloud) {
    float sample[SIZE_SAMPLES], longest = 0;
    const size_t taken = sw_min_size(cloud->count, SIZE_SAMPLES);
    for (int axis = 0; taken && axis < 3; axis++) {
        for (size_t i = 0; i < taken; i++)
            sample[i] = sw_component(cloud->point[i * cloud->count / taken].position, axis);
        qsort(sample, taken, sizeof *sample, sw_compare_floats);
        longest = sw_max(longest, sample[taken - 1 - taken / 100] - sample[taken / 100]);
    }
    return longest;
}

static int64_t cell_along(float coordinate, float per_cell) {
    const float cells = coordinate * per_cell + 0.5f; // a floor at zero lies within a cell, not between two
    return (int64_t)cells - (cells < 0);
}

static uint64_t cell_name(sw_vec3 position, float per_cell) {
    sw_random mixer = {(uint64_t)cell_along(position.x, per_cell) +
                       (uint64_t)cell_along(position.y, per_cell) * 0xd1342543de82ef95 +
                       (uint64_t)cell_along(position.z, per_cell) * 0xaf251af3b0f025b5};
    return sw_random_bits(&mixer);
}

bool sw_cloud_thin(sw_cloud *cloud, sw_error *error) {
    constexpr size_t AHEAD = 16; // points, to hide the wait for memory
    const float per_cell = 1 / sw_clamp(bulk_length(cloud) / LEAST_CELLS_ALONG, SMALLEST_CELL, CELL);
    const size_t slots = 2 * cloud->count + 1;
    SW_AUTO_FREE uint32_t *slot = sw_allocate_pages(slots, sizeof *slot, error); // 1 + a kept point, or 0
    SW_AUTO_FREE uint8_t *merged = SW_NEW(uint8_t, cloud->count, error);
    if (!slot || !merged) return false;
    memset(slot, 0, slots * sizeof *slot);
    sw_point *point = cloud->point;
    size_t kept = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        if (i + AHEAD < cloud->count)
            __builtin_prefetch(&slot[cell_name(point[i + AHEAD].position, per_cell) % slots]);
        const uint64_t name = cell_name(point[i].position, per_cell);
        size_t at = name % slots;
        while (slot[at] && cell_name(point[slot[at] - 1].position, per_cell) != name) at = (at + 1) % slots;
        if (!slot[at]) {
            point[kept] = point[i];
            slot[at] = ++kept;
        } else if (merged[slot[at] - 1] < UINT8_MAX) {
            sw_point *mean = &point[slot[at] - 1];
            const float share = 1.f / (1 + ++merged[slot[at] - 1]);
            *mean = (sw_point){sw_lerp(mean->position, point[i].position, share),
                               sw_lerp(mean->colour, point[i].colour, share)};
        }
    }
    cloud->count = kept;
    return true;
}
