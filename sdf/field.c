#include "sdf/field.h"

#include "core/error.h"

bool sw_grid_check(const sw_grid *grid, sw_error *error) {
    if (!(grid->voxel > 0) || !isnormal(grid->voxel) || !sw_is_finite(grid->origin))
        return sw_fail(error, SW_BAD_ARGUMENT, "A grid needs a finite origin and a voxel of more than 0 m.");
    for (int axis = 0; axis < 3; axis++)
        if (grid->size[axis] < 1 || grid->size[axis] > SW_MAX_GRID_SIDE)
            return sw_fail(error, SW_BAD_ARGUMENT, "The grid's size[%d] is %d; it must be 1 to %d.", axis,
                           grid->size[axis], SW_MAX_GRID_SIDE);
    return true;
}

void sw_sdf_destroy(sw_sdf *sdf) {
    if (!sdf) return;
    free(sdf->distance);
    free(sdf);
}

float sw_sdf_distance(const sw_sdf *sdf, sw_vec3 point) { return sw_sdf_distance_inline(sdf, point); }

sw_vec3 sw_sdf_gradient(const sw_sdf *sdf, sw_vec3 point) { return sw_sdf_gradient_inline(sdf, point); }

void sw_sdf_sample(const sw_sdf *sdf, const sw_vec3 *points, size_t count, float *distances,
                   sw_vec3 *gradients) {
    for (size_t i = 0; distances && i < count; i++) distances[i] = sw_sdf_distance(sdf, points[i]);
    for (size_t i = 0; gradients && i < count; i++) gradients[i] = sw_sdf_gradient(sdf, points[i]);
}
