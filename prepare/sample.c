#include "prepare/sample.h"

#include "core/random.h"

#include <stdlib.h>

constexpr size_t BULK_SAMPLE = 4096;

// One from each stretch of the file, at random so that rows of equal length leave no pattern.
static const sw_splat *pick(const sw_splats *splats, size_t i, size_t taken) {
    const size_t count = splats->count - splats->backdrop_count, first = i * count / taken;
    return &splats->splat[first + sw_random_below(&(sw_random){i}, (i + 1) * count / taken - first)];
}

sw_splats *sw_sample_splats(const sw_splats *splats, size_t most, sw_error *error) {
    sw_splats *sample = sw_splats_create(sw_min_size(splats->count - splats->backdrop_count, most), 0, error);
    for (size_t i = 0; sample && i < sample->count; i++) sample->splat[i] = *pick(splats, i, sample->count);
    return sample;
}

static int compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

void sw_sort_floats(float *values, size_t count) { qsort(values, count, sizeof *values, compare_floats); }

float sw_quantile(float *values, size_t count, float share) {
    if (count == 0) return 0;
    sw_sort_floats(values, count);
    return values[(size_t)(share * (count - 1) + 0.5f)];
}

sw_bulk sw_bulk_of(const sw_splats *splats) {
    const size_t taken = sw_min_size(splats->count - splats->backdrop_count, BULK_SAMPLE);
    float values[BULK_SAMPLE], middle[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        const sw_vec3 along = {axis == 0, axis == 1, axis == 2};
        for (size_t i = 0; i < taken; i++) values[i] = sw_dot(pick(splats, i, taken)->centre, along);
        middle[axis] = sw_quantile(values, taken, 0.5f);
        size[axis] = sw_quantile(values, taken, 0.99f) - sw_quantile(values, taken, 0.01f);
    }
    sw_bulk bulk = {{middle[0], middle[1], middle[2]}, {size[0], size[1], size[2]}};
    for (size_t i = 0; i < taken; i++) values[i] = sw_distance(pick(splats, i, taken)->centre, bulk.middle);
    bulk.radius = sw_quantile(values, taken, 0.9f);
    return bulk;
}

void sw_splats_swap(sw_splats *splats, size_t from, size_t to) {
    const sw_splat splat = splats->splat[from];
    splats->splat[from] = splats->splat[to];
    splats->splat[to] = splat;
    for (size_t width = 3 * sw_sh_terms(splats->sh_degree), i = 0; i < width; i++) {
        const _Float16 value = splats->sh[from * width + i];
        splats->sh[from * width + i] = splats->sh[to * width + i];
        splats->sh[to * width + i] = value;
    }
}
