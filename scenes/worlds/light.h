// Soft light: from lamps and the sky, and all that bounces off surfaces, worked out on a grid.
#pragma once

#include "scenes/worlds/solids.h"
#include "scenes/worlds/sun.h"

typedef float sw_radiance [[gnu::vector_size(16)]]; // linear RGB, and a spare

typedef struct sw_light {
    sw_lattice lattice;
    bool *solid; // (cells)
    // (cells, 6) light that travels towards -x, +x, -y, +y, -z and +z: through an empty cell, or out of a
    // solid one.
    sw_radiance (*flow)[6];
    sw_radiance (*mean)[6]; // (layers, 6) the same, over the empty cells of each layer
    sw_box bounds;          // outside, the mean stands in for the flow
} sw_light;

[[nodiscard]] bool sw_light_solve(sw_light *light, const sw_model *model, const sw_sun *sun,
                                  const sw_work *work, sw_error *error);
void sw_light_release(sw_light *light);

// The light that falls on a surface, but for the direct sun.
sw_vec3 sw_light_at(const sw_light *light, sw_vec3 point, sw_vec3 normal);

// The same, averaged over all places at that height.
sw_vec3 sw_light_mean(const sw_light *light, float height, sw_vec3 normal);
