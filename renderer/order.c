#include "renderer/order.h"

#include "core/maths.h"
#include "core/memory.h"
#include "renderer/chunk.h"

#include <omp.h>

constexpr int size_bins = 2048;  // eight to a doubling
constexpr float farthest = 1e9f; // m; squares of distances must not overflow
constexpr size_t splats_per_task = 1 << 15;

static bool can_show(const sw_splat *splat) {
    return splat->opacity >= 1.f / 255 && sw_length(splat->centre) < farthest;
}

static int size_bin(const sw_splat *splat) {
    return (int)(bits_of(sw_length(splat->sigma)) >> 20) % size_bins;
}

// Classes go by rank, not by metres, so that the scene's units do not matter.
static void choose_classes(const sw_splats *splats, uint8_t class_of_bin[size_bins], sw_order *order) {
    size_t in_bin[size_bins] = {}, total = 0;
    for (size_t i = 0; i < splats->count; i++)
        if (can_show(&splats->splat[i])) in_bin[size_bin(&splats->splat[i])]++, total++;

    const double share_below[SW_SIZE_CLASSES] = {0.95, 0.99, 0.998, 2};
    size_t below = 0;
    for (int bin = 0, size_class = 0; bin < size_bins; below += in_bin[bin++]) {
        while (below > share_below[size_class] * (double)total) size_class++;
        class_of_bin[bin] = (uint8_t)size_class;
        for (int later = size_class + 1; later <= SW_SIZE_CLASSES; later++)
            order->start[later] += in_bin[bin];
    }
}

static int widest_axis(const sw_placed_splat *splat, size_t count) {
    sw_box box = SW_EMPTY_BOX;
    for (size_t i = 0; i < count; i += 1 + count / 512)
        box = sw_box_grow(box, (sw_vec3){splat[i].centre[0], splat[i].centre[1], splat[i].centre[2]});
    const sw_vec3 size = sw_sub(box.max, box.min);
    return size.x >= sw_max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

// Moves the splats below `pivot` to the front, without a branch to mispredict. Returns their number.
static size_t partition(sw_placed_splat *splat, size_t count, int axis, float pivot) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_below = splat[i].centre[axis] < pivot;
        const sw_placed_splat moved = splat[i];
        splat[i] = splat[below];
        splat[below] = moved;
        below += is_below;
    }
    return below;
}

// Quickselect: brings the `rank` lowest splats along `axis` to the front.
static void select_lowest(sw_placed_splat *splat, size_t count, size_t rank, int axis) {
    for (size_t round = 1; rank > 0 && rank < count; round++) {
        const float a = splat[round * 2654435761 % count].centre[axis], b = splat[count / 2].centre[axis];
        const float c = splat[round * 40503 % count].centre[axis];
        const float pivot = sw_clamp(c, sw_min(a, b), sw_max(a, b));
        size_t below = partition(splat, count, axis, pivot);
        if (below == 0) { // the pivot is the least value: set aside all that equal it
            below = partition(splat, count, axis, nextafterf(pivot, INFINITY));
            if (below >= rank) return;
        }
        if (below > rank)
            count = below;
        else
            splat += below, count -= below, rank -= below;
    }
}

static void split_cell(sw_placed_splat *splat, size_t count) {
    if (count <= SW_CHUNK) return;
    size_t first_half = SW_CHUNK;
    while (2 * first_half < count) first_half *= 2;
    select_lowest(splat, count, first_half, widest_axis(splat, count));
    if (count > splats_per_task) {
#pragma omp task
        split_cell(splat, first_half);
    } else {
        split_cell(splat, first_half);
    }
    split_cell(splat + first_half, count - first_half);
}

bool sw_order_splats(const sw_splats *splats, int threads, sw_order *order, sw_error *error) {
    *order = (sw_order){};
    uint8_t class_of_bin[size_bins];
    choose_classes(splats, class_of_bin, order);
    order->splat = SW_NEW(sw_placed_splat, order->start[SW_SIZE_CLASSES], error);
    if (!order->splat) return false;

    size_t next[SW_SIZE_CLASSES];
    memcpy(next, order->start, sizeof next);
    for (size_t i = 0; i < splats->count; i++) {
        const sw_splat *splat = &splats->splat[i];
        if (can_show(splat))
            order->splat[next[class_of_bin[size_bin(splat)]]++] =
                (sw_placed_splat){{splat->centre.x, splat->centre.y, splat->centre.z}, (uint32_t)i};
    }
#pragma omp parallel for num_threads(threads)
    for (int size_class = 0; size_class < SW_SIZE_CLASSES; size_class++)
        split_cell(order->splat + order->start[size_class],
                   order->start[size_class + 1] - order->start[size_class]);
    return true;
}
