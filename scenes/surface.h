// Coloured surfaces to splats: flat discs, large where the colour is plain and narrow along edges.
#pragma once

#include "splatwing/splats.h"

// A flat four-sided piece of surface. A triangle repeats its last corner.
typedef struct sw_patch {
    sw_vec3 corner[4];    // m, at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1)
    sw_vec3 normal[4];    // for shading
    float widest;         // m, the largest spacing of its splats
    float finest;         // m, changes of colour are not followed below this spacing
    float overhang;       // m, how far a splat may show past its edges
    float widest_along_v; // m, where that differs from `widest`; else 0
    bool is_crisp;        // its edges are corners of the surface, so the splats there may be tighter
} sw_patch;

typedef struct sw_surface_point {
    size_t patch;
    float u, v; // 0..1
    sw_vec3 position, normal;
    bool is_splat;  // a splat's centre; otherwise a probe of how the colour changes
    bool on_border; // that splat is among the patch's outermost
} sw_surface_point;

// Gives the sRGB colour at a point, or false where it can never be seen. Called from several threads.
typedef bool sw_paint(const void *context, const sw_surface_point *point, sw_vec3 *colour);

typedef struct sw_surface {
    const sw_patch *patch; // (count)
    size_t count;
    size_t backdrop_count; // the last patches are distant scenery
    sw_paint *paint;
    const void *context;
} sw_surface;

[[nodiscard]] sw_splats *sw_surface_to_splats(const sw_surface *surface, const sw_work *work,
                                              sw_error *error);

// An opaque flat splat. `along` and `across` are conjugate radii of one sigma, and span a plane.
sw_splat sw_disc(sw_vec3 centre, sw_vec3 along, sw_vec3 across, sw_vec3 colour);

// The patch's mean length along u (axis 0) or v (axis 1), in m.
float sw_patch_length(const sw_patch *patch, int axis);
