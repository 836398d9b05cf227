// Indices and positions of voxels.
#pragma once

#include "core/maths.h"
#include "splatwing/sdf.h"

// Fails, naming the field, for a grid that is empty, too long or not finite.
[[nodiscard]] bool sw_grid_check(const sw_grid *grid, sw_error *error);

// The number of voxels at one height.
static inline size_t sw_grid_layer(const sw_grid *grid) {
    return (size_t)grid->size[0] * (size_t)grid->size[1];
}

static inline size_t sw_grid_index(const sw_grid *grid, int x, int y, int z) {
    return ((size_t)z * (size_t)grid->size[1] + (size_t)y) * (size_t)grid->size[0] + (size_t)x;
}

static inline bool sw_grid_holds(const sw_grid *grid, int x, int y, int z) {
    return x >= 0 && y >= 0 && z >= 0 && x < grid->size[0] && y < grid->size[1] && z < grid->size[2];
}

static inline sw_vec3 sw_grid_centre(const sw_grid *grid, int x, int y, int z) {
    return sw_add_scaled(grid->origin, (sw_vec3){x, y, z}, grid->voxel);
}

// A world point in voxels from the first voxel's centre.
static inline sw_vec3 sw_grid_coordinates(const sw_grid *grid, sw_vec3 point) {
    return sw_scale(sw_sub(point, grid->origin), 1 / grid->voxel);
}

// The voxel that holds a point given by sw_grid_coordinates. False if there is none.
static inline bool sw_grid_find_coordinates(const sw_grid *grid, sw_vec3 at, size_t *index) {
    const float x = at.x + 0.5f, y = at.y + 0.5f, z = at.z + 0.5f;
    if (!(x >= 0 && y >= 0 && z >= 0 && x < grid->size[0] && y < grid->size[1] && z < grid->size[2]))
        return false;
    *index = sw_grid_index(grid, (int)x, (int)y, (int)z);
    return true;
}

// The voxel that holds a world point. False if there is none.
static inline bool sw_grid_find(const sw_grid *grid, sw_vec3 point, size_t *index) {
    return sw_grid_find_coordinates(grid, sw_grid_coordinates(grid, point), index);
}

// The index within a layer of the column that holds a world point, at whatever height.
static inline bool sw_grid_find_column(const sw_grid *grid, sw_vec3 point, size_t *column) {
    return sw_grid_find(grid, (sw_vec3){point.x, point.y, grid->origin.z}, column);
}
