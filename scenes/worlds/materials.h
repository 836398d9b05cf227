// What surfaces look like before they are lit. Colours are linear RGB.
#pragma once

#include "scenes/surface.h"

typedef enum sw_pattern : int {
    SW_PLAIN,
    SW_PLASTER,
    SW_WOOD,
    SW_STONE,
    SW_FABRIC,
    SW_STRIPES,
    SW_RUG,
    SW_ABSTRACT_ART,
    SW_LANDSCAPE_ART,
    SW_SPINE,
    SW_LEAF,
    SW_COUNTRYSIDE, // a view to the horizon, by height above the ground; `colour` is the trees', `accent` the
                    // sky's
} sw_pattern;

typedef struct sw_material {
    sw_pattern pattern;
    sw_vec3 colour, accent;
    uint32_t seed;
    float glow;     // light of its own, as a multiple of its colour
    bool has_joint; // its patches are edged with `joint`, like tiles with grout
    sw_vec3 joint;
} sw_material;

// The linear colour of an sRGB code such as 0xff8000.
sw_vec3 sw_colour(uint32_t code);

static inline sw_vec3 sw_tint(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

// The spacings of splats that suit a pattern, as in sw_patch.
typedef struct sw_spacing {
    float widest, finest; // m
} sw_spacing;

sw_spacing sw_material_spacing(const sw_material *material);

// `size` is the patch's length along u and v, in m.
sw_vec3 sw_material_colour(const sw_material *material, const sw_surface_point *point, const float size[2]);
