// The distance field's lookups, inline for the loops that make millions of them.
#pragma once

#include "core/memory.h"
#include "sdf/grid.h"

SW_DEFINE_AUTO(sw_sdf, sw_sdf_destroy)

// The eight voxel centres around a point.
typedef struct sw_sdf_cell {
    float corner[2][2][2]; // (z, y, x) m
    sw_vec3 share;         // 0..1, from the low corner to the high one
} sw_sdf_cell;

// Splits a grid coordinate into the voxel below it and the share of the way to the next. NaN gives 0.
static inline int sw_sdf_split(float coordinate, int size, float *share) {
    const float inside = sw_clamp(coordinate, 0, (float)(size - 1));
    const int below = sw_min_int((int)inside, sw_max_int(size - 2, 0));
    *share = inside - (float)below;
    return below;
}

[[gnu::always_inline]] static inline sw_sdf_cell sw_sdf_cell_at(const sw_sdf *sdf, sw_vec3 point) {
    const sw_grid *grid = &sdf->grid;
    const sw_vec3 at = sw_grid_coordinates(grid, point);
    sw_vec3 share;
    const int x = sw_sdf_split(at.x, grid->size[0], &share.x);
    const int y = sw_sdf_split(at.y, grid->size[1], &share.y);
    const int z = sw_sdf_split(at.z, grid->size[2], &share.z);
    const size_t dx = grid->size[0] > 1, dy = grid->size[1] > 1 ? (size_t)grid->size[0] : 0;
    const float *low = sdf->distance + sw_grid_index(grid, x, y, z);
    const float *high = low + (grid->size[2] > 1 ? sw_grid_layer(grid) : 0);
    return (sw_sdf_cell){
        {{{low[0], low[dx]}, {low[dy], low[dy + dx]}}, {{high[0], high[dx]}, {high[dy], high[dy + dx]}}},
        share};
}

static inline float sw_sdf_mix_square(float a, float b, float c, float d, float across, float along) {
    return sw_mix(sw_mix(a, b, across), sw_mix(c, d, across), along);
}

// The same as sw_sdf_distance.
static inline float sw_sdf_distance_inline(const sw_sdf *sdf, sw_vec3 point) {
    const sw_sdf_cell cell = sw_sdf_cell_at(sdf, point);
    auto const c = cell.corner;
    const sw_vec3 s = cell.share;
    return sw_mix(sw_sdf_mix_square(c[0][0][0], c[0][0][1], c[0][1][0], c[0][1][1], s.x, s.y),
                  sw_sdf_mix_square(c[1][0][0], c[1][0][1], c[1][1][0], c[1][1][1], s.x, s.y), s.z);
}

// The same as sw_sdf_gradient.
static inline sw_vec3 sw_sdf_gradient_inline(const sw_sdf *sdf, sw_vec3 point) {
    const sw_sdf_cell cell = sw_sdf_cell_at(sdf, point);
    auto const c = cell.corner;
    const sw_vec3 s = cell.share;
    const sw_vec3 rise = {sw_sdf_mix_square(c[0][0][1] - c[0][0][0], c[0][1][1] - c[0][1][0],
                                            c[1][0][1] - c[1][0][0], c[1][1][1] - c[1][1][0], s.y, s.z),
                          sw_sdf_mix_square(c[0][1][0] - c[0][0][0], c[0][1][1] - c[0][0][1],
                                            c[1][1][0] - c[1][0][0], c[1][1][1] - c[1][0][1], s.x, s.z),
                          sw_sdf_mix_square(c[1][0][0] - c[0][0][0], c[1][0][1] - c[0][0][1],
                                            c[1][1][0] - c[0][1][0], c[1][1][1] - c[0][1][1], s.x, s.y)};
    return sw_scale(rise, 1 / sdf->grid.voxel);
}
