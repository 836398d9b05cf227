// A mesh as patches for scenes/surface.h.
#pragma once

#include "scenes/meshes/cloud.h"
#include "scenes/meshes/mesh.h"
#include "scenes/surface.h"

constexpr float SW_SAME_COLOUR = 0.07f; // a distance in sRGB

// One triangle, or two in a row that together are nearly a parallelogram and so need fewer splats.
typedef struct sw_facet {
    uint32_t triangle; // the first
    uint32_t coating;
    float texel;  // the side of one on the surface; infinite without a texture
    uint8_t apex; // the first triangle's corner that faces the second, or else its own shortest side
    bool is_pair;
    bool is_plain; // all of it is within SW_SAME_COLOUR of `colour`
    sw_rgb colour;
    float calm; // how far around it the surface goes on in the same colour and plane
} sw_facet;

// Fills in the shapes, for the triangles that have an area. A pair bends by no more than `bend`.
// `facets` has room for one for each triangle. Gives their number.
size_t sw_find_facets(const sw_coloured_mesh *coloured, float bend, sw_facet *facets);

// Fills in `calm`, from `is_plain` and `colour`.
[[nodiscard]] bool sw_find_calm_facets(const sw_mesh *mesh, sw_facet *facets, size_t count, sw_error *error);

// Gives a patch its corners and normals. Its `finest` must be set.
void sw_shape_patch(const sw_mesh *mesh, const sw_facet *facet, sw_patch *patch);

// A point of a triangle.
typedef struct sw_facet_point {
    const uint32_t *vertex; // (3)
    float weight[3];
} sw_facet_point;

// The point of the facet that is at `position`, or near it.
sw_facet_point sw_locate_in_facet(const sw_mesh *mesh, const sw_facet *facet, sw_vec3 position);

// Perpendicular to a triangle, and as long as its area.
sw_vec3 sw_triangle_area(const sw_mesh *mesh, size_t triangle);
