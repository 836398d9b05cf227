// The exact Euclidean distance transform, an axis at a time (Felzenszwalb and Huttenlocher, 2012).
//
// One array serves both signs. It holds squared distances in voxels, negated at solid voxels. Along a line,
// a run of one sign needs only its own values and the two voxels that end it, which hide all beyond them.
#include "core/work.h"
#include "sdf/field.h"

#include <omp.h>

// The field is built in place.
typedef union voxel_value {
    int32_t squared;
    float distance;
} voxel_value;

// Nothing of the other kind has been seen yet.
constexpr int32_t UNREACHED = INT32_MAX;

// Lines that are worked on side by side, so that each cache line is fetched once.
constexpr int BUNDLE = 16;

// The squared distance to one source along a line: (i - at)^2 + height.
typedef struct parabola {
    int32_t at, height;
} parabola;

static int64_t parabola_value(parabola p, int64_t i) { return (i - p.at) * (i - p.at) + p.height; }

// Adds a parabola to a lower envelope of `count` that all lie to its left, and returns the new count.
static inline int add_to_envelope(parabola *envelope, int count, parabola next) {
    for (; count >= 2; count--) {
        const parabola first = envelope[count - 2], last = envelope[count - 1];
        const int64_t rise_before = parabola_value(last, 0) - parabola_value(first, 0);
        const int64_t rise_after = parabola_value(next, 0) - parabola_value(last, 0);
        if (rise_before * (next.at - last.at) < rise_after * (last.at - first.at)) break;
    }
    envelope[count] = next;
    return count + 1;
}

// Transforms the run of one sign that starts at `begin`, and returns its end.
static int transform_run(int32_t *line, int length, int begin, parabola *envelope) {
    const int sign = line[begin] < 0 ? -1 : 1;
    int count = 0, end = begin;
    if (begin > 0) count = add_to_envelope(envelope, count, (parabola){begin - 1, 0});
    for (; end < length && sign * line[end] > 0; end++)
        if (sign * line[end] != UNREACHED)
            count = add_to_envelope(envelope, count, (parabola){end, sign * line[end]});
    if (end < length) count = add_to_envelope(envelope, count, (parabola){end, 0});
    if (count == 0) return end;

    for (int i = begin, lowest = 0; i < end; i++) {
        while (lowest + 1 < count &&
               parabola_value(envelope[lowest + 1], i) <= parabola_value(envelope[lowest], i))
            lowest++;
        line[i] = sign * (int32_t)parabola_value(envelope[lowest], i);
    }
    return end;
}

// The first axis needs no envelope: a sweep each way finds the ends of every run, a whole row at a time.
static void sweep_columns(const sw_grid *grid, const uint8_t *solid, voxel_value *values, int y) {
    constexpr int32_t far = 2 * SW_MAX_GRID_SIDE;
    const int width = grid->size[0], height = grid->size[2];
    const size_t layer = sw_grid_layer(grid);
    for (int x = 0; x < width; x++) values[sw_grid_index(grid, x, y, 0)].squared = far;
    for (int z = 1; z < height; z++)
        for (size_t i = sw_grid_index(grid, 0, y, z), end = i + width; i < end; i++)
            values[i].squared = 1 + (!solid[i] == !solid[i - layer]) * values[i - layer].squared;
    for (int z = height - 2; z >= 0; z--)
        for (size_t i = sw_grid_index(grid, 0, y, z), end = i + width; i < end; i++)
            values[i].squared = sw_min_int(values[i].squared,
                                           1 + (!solid[i] == !solid[i + layer]) * values[i + layer].squared);
    for (int z = 0; z < height; z++)
        for (size_t i = sw_grid_index(grid, 0, y, z), end = i + width; i < end; i++) {
            const int32_t steps = sw_min_int(values[i].squared, far);
            values[i].squared = (solid[i] ? -1 : 1) * (steps == far ? UNREACHED : steps * steps);
        }
}

// One thread's working memory.
typedef struct scratch {
    int32_t *lines;     // (BUNDLE, the longest side)
    parabola *envelope; // (the longest side)
} scratch;

// Transforms `count` lines that start at neighbouring values and step by `stride`.
static void transform_bundle(voxel_value *first, int count, int length, size_t stride, scratch memory) {
    for (int i = 0; i < length; i++)
        for (int line = 0; line < count; line++)
            memory.lines[line * length + i] = first[i * stride + line].squared;
    for (int line = 0; line < count; line++)
        for (int i = 0; i < length;)
            i = transform_run(memory.lines + line * length, length, i, memory.envelope);
    for (int i = 0; i < length; i++)
        for (int line = 0; line < count; line++)
            first[i * stride + line].squared = memory.lines[line * length + i];
}

static void finish_layer(const sw_grid *grid, voxel_value *layer, scratch memory) {
    const int width = grid->size[0], depth = grid->size[1];
    for (int x = 0; x < width; x += BUNDLE)
        transform_bundle(layer + x, sw_min_int(BUNDLE, width - x), depth, width, memory);
    for (int y = 0; y < depth; y++) transform_bundle(layer + (size_t)y * width, 1, width, 1, memory);

    const int32_t diagonal = width * width + depth * depth + grid->size[2] * grid->size[2];
    const float voxel = grid->voxel;
    for (size_t i = 0, count = sw_grid_layer(grid); i < count; i++) {
        const int32_t squared = layer[i].squared;
        const float size = (sqrtf((float)sw_min_int(abs(squared), diagonal)) - 0.5f) * voxel;
        layer[i].distance = copysignf(size, (float)squared);
    }
}

sw_sdf *sw_sdf_create(const sw_grid *grid, const uint8_t *solid, const sw_work *work, sw_error *error) {
    if (!sw_grid_check(grid, error) || !sw_report(work, "Measuring distances", 0, 0, error)) return nullptr;
    const int threads = sw_threads(work);
    const size_t longest = sw_max_int(grid->size[0], grid->size[1]);
    SW_AUTO(sw_sdf) *sdf = SW_NEW(sw_sdf, 1, error);
    SW_AUTO_FREE int32_t *lines = SW_NEW(int32_t, longest * BUNDLE * threads, error);
    SW_AUTO_FREE parabola *envelopes = SW_NEW(parabola, longest * threads, error);
    if (!sdf || !lines || !envelopes) return nullptr;
    voxel_value *values = SW_NEW(voxel_value, sw_grid_count(grid), error);
    if (!values) return nullptr;
    *sdf = (sw_sdf){*grid, &values->distance};

#pragma omp parallel num_threads(threads)
    {
        const size_t mine = omp_get_thread_num() * longest;
        const scratch memory = {lines + mine * BUNDLE, envelopes + mine};
#pragma omp for schedule(dynamic, 8)
        for (int y = 0; y < grid->size[1]; y++) sweep_columns(grid, solid, values, y);
#pragma omp for schedule(dynamic)
        for (int z = 0; z < grid->size[2]; z++) finish_layer(grid, values + z * sw_grid_layer(grid), memory);
    }
    return SW_TAKE(sdf);
}
