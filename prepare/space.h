// The stages that find where a drone may fly.
//
// A capture is a shell: the space under its floor, on its roof and out in its distant blur is as empty as
// the space in its rooms. What tells them apart is the ground: a densely captured, walkable sheet.
#pragma once

#include "core/maths.h"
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

// `strictness`, at most 1, scales the density.
[[nodiscard]] bool sw_survey_splats(const sw_splats *splats, float strictness, sw_survey *survey,
                                    sw_error *error);

// The ground is always found at this size, so that it does not depend on the user's.
constexpr float SW_GROUND_VOXEL = 0.1f; // m

typedef struct sw_ground {
    sw_grid grid;
    float *height; // (size[1], size[0]) m, world z, or NaN
    uint8_t
        *bridged; // likewise: 0 where the ground is seen, else how many cells it was carried under clutter
    float area;   // m^2 that were seen
    sw_box box;   // of all the ground
} sw_ground;

// `grid` has voxels of SW_GROUND_VOXEL, and holds the survey's box with headroom.
[[nodiscard]] bool sw_ground_find(const sw_splats *splats, const sw_grid *grid, const uint8_t *solid,
                                  float density, sw_ground *ground, sw_error *error);
void sw_ground_release(sw_ground *ground);

// Fills the scene's `flyable` and `ground` from its distance field. They may be empty.
[[nodiscard]] bool sw_flyable_find(sw_scene *scene, const sw_ground *ground, sw_error *error);
