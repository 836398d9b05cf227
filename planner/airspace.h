#pragma once

#include "core/maths.h"
#include "core/memory.h"
#include "sdf/field.h"
#include "splatwing/planner.h"

// Cubic cells of whole voxels. Each has one post, in its deepest voxel, and searches go from post to post.
// So a coarse lattice still finds a gap that is narrower than its cells.
typedef struct sw_lattice {
    int stride;     // voxels along a cell's side
    int size[3];    // cells
    uint8_t *posts; // (cells) 1 + the voxel's number within the cell, or 0 where none is in the airspace
} sw_lattice;

struct sw_airspace {
    const sw_sdf *sdf;
    sw_ground ground;
    float hull_radius;       // m
    sw_sdf *depth;           // the signed distance to the airspace's edge, on the same grid
    sw_lattice coarse, fine; // cells of about 0.2 m, and of one voxel
    bool is_all_flyable;     // the hull fits all the flyable space, so this too is one connected piece
    sw_airspace *from_above; // its shadow on the ground, one voxel thick, with only `depth` and `fine`
};
SW_DEFINE_AUTO(sw_airspace, sw_airspace_destroy)

static inline size_t sw_index_in(const int size[3], const int at[3]) {
    return ((size_t)at[2] * (size_t)size[1] + (size_t)at[1]) * (size_t)size[0] + (size_t)at[0];
}

// The voxel nearest to a point.
void sw_voxel_near(const sw_grid *grid, sw_vec3 point, int voxel[3]);

// m between the hull and the nearest solid.
static inline float sw_airspace_gap(const sw_airspace *airspace, sw_vec3 point) {
    return sw_sdf_distance(airspace->sdf, point) - airspace->hull_radius;
}

// m above the ground, or NaN where there is none.
float sw_airspace_height(const sw_airspace *airspace, sw_vec3 point);

// Whether a straight line stays inside.
bool sw_airspace_joins(const sw_airspace *airspace, sw_vec3 from, sw_vec3 to);

// A point outside is moved just inside the nearest edge, where the field shows a way; others stay.
sw_vec3 sw_airspace_enter(const sw_airspace *airspace, sw_vec3 point);
