// The stages that find where a drone may fly.
//
// A capture is a shell: the space under its floor, on its roof and out in its distant blur is as empty as
// the space in its rooms. What tells them apart is the ground: a densely captured, walkable sheet.
#pragma once

#include "prepare/sheets.h"
#include "sdf/grid.h"
#include "splatwing/scene.h"

// A splat's weight in a count of splats is its opacity, in whole units so that sums are exact.
constexpr int SW_OPAQUE_WEIGHT = 255;
static inline uint32_t sw_splat_weight(const sw_splat *splat) {
    return (uint32_t)(sw_clamp(splat->opacity, 0, 1) * SW_OPAQUE_WEIGHT + 0.5f);
}

// What a cell of `area` m^2 counts for when sheets compete to be the ground. The top of a ceiling looks like
// ground too, so the splats `over` a cell count for more than its `own`. Both are capped, or one finely
// captured object would outweigh the floor.
static inline uint64_t sw_ground_weight(uint64_t own, uint64_t over, float area) {
    const size_t cap = (size_t)(1500 * SW_OPAQUE_WEIGHT * area);
    return 1 + sw_min_size(own, cap) + 8 * sw_min_size(over, cap);
}

// A first look, from the splats' centres alone, in memory that does not depend on how far they spread.
typedef struct sw_survey {
    bool found;
    sw_box box;    // holds the ground and little else
    float density; // opaque splats for each m^2, from which a surface counts as well captured
} sw_survey;

// Counts the splats `within` a box. `strictness`, at most 1, scales the density.
[[nodiscard]] bool sw_survey_splats(const sw_splats *splats, sw_box within, float strictness,
                                    sw_survey *survey, sw_error *error);

// The ground is always found at this size, so that it does not depend on the user's.
constexpr float SW_GROUND_VOXEL = 0.1f; // m

// All the ground that could be walked to, on every storey.
typedef struct sw_terrain {
    sw_grid grid;
    sw_cells cells; // a weight of 1 where the ground is seen, and 0 where it was carried under clutter
    float area;     // m^2 that were seen
    sw_box box;     // of all the cells
} sw_terrain;

// `grid` has voxels of SW_GROUND_VOXEL, and holds the survey's box with headroom. `matter` is overwritten.
[[nodiscard]] bool sw_terrain_find(const sw_splats *splats, const sw_grid *grid, uint8_t *matter,
                                   float density, sw_terrain *terrain, sw_error *error);

// The cells of the column that holds a point, the lowest first. They belong to the terrain.
sw_cells sw_terrain_column(const sw_terrain *terrain, sw_vec3 point);

static inline float sw_terrain_height(const sw_terrain *terrain, sw_cell cell) {
    return sw_grid_centre(&terrain->grid, 0, 0, cell.z).z;
}

// Small, sparse things that hang in empty air.
typedef struct sw_floaters {
    sw_cells voxels; // of the ground's grid, each weighted with its floater's number
    size_t count;
} sw_floaters;

// Takes them out of `matter`, so that they hide no ground.
[[nodiscard]] bool sw_floaters_find(const sw_splats *splats, const sw_grid *grid, uint8_t *matter,
                                    sw_floaters *floaters, sw_error *error);

// Removes the splats of those that are at most `height` m over the terrain, and counts them. Elsewhere they
// are in no flight's way, and are more likely the twigs of a distant tree.
[[nodiscard]] bool sw_floaters_remove(const sw_floaters *floaters, const sw_terrain *terrain, float height,
                                      sw_splats *splats, int *removed, sw_error *error);

// Fills the scene's `flyable` and `ground` from its distance field. They may be empty.
[[nodiscard]] bool sw_flyable_find(sw_scene *scene, const sw_terrain *terrain, sw_error *error);
