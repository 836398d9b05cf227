// Solid voxels, and the signed distance to them.
#pragma once

#include "splatwing/splats.h"

// Voxel (x, y, z) has index (z * size[1] + y) * size[0] + x and its centre at origin + (x, y, z) * voxel.
typedef struct sw_grid {
    sw_vec3 origin; // m, world frame
    float voxel;    // m
    int size[3];
} sw_grid;

static inline size_t sw_grid_count(const sw_grid *grid) {
    return (size_t)grid->size[0] * (size_t)grid->size[1] * (size_t)grid->size[2];
}

constexpr int SW_MAX_GRID_SIDE = 16384; // voxels

// A byte for each voxel, to be released with free(): 1 where the splats' opaque cross-section inside the
// voxel covers a fifth of its face, or a thin thing passes, else 0. The backdrop is never solid.
[[nodiscard]] uint8_t *sw_solid_from_splats(const sw_grid *grid, const sw_splats *splats, const sw_work *work,
                                            sw_error *error);

// At a free voxel: the exact distance from its centre to the nearest solid voxel's centre, less half a
// voxel. At a solid one: the same to the nearest free voxel, negated. So zero lies on the faces between.
// In a grid that is all free or all solid, the grid's diagonal stands in for the distance.
typedef struct sw_sdf {
    sw_grid grid;
    float *distance; // (voxels) m
} sw_sdf;

// `solid` has a byte for each voxel, 0 where it is free.
[[nodiscard]] sw_sdf *sw_sdf_create(const sw_grid *grid, const uint8_t *solid, const sw_work *work,
                                    sw_error *error);
void sw_sdf_destroy(sw_sdf *sdf);

// Interpolated distance in m. Outside the grid it is the value at the nearest point inside.
// A coordinate that is NaN counts as lying below the grid.
float sw_sdf_distance(const sw_sdf *sdf, sw_vec3 point);

// The gradient of sw_sdf_distance: away from the nearest solid, and about 1 long. Outside the grid it is
// the gradient at the nearest point inside.
sw_vec3 sw_sdf_gradient(const sw_sdf *sdf, sw_vec3 point);

// Both, for `count` points. Either result may be nullptr.
void sw_sdf_sample(const sw_sdf *sdf, const sw_vec3 *points, size_t count, float *distances,
                   sw_vec3 *gradients);
