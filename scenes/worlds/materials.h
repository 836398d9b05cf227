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
    SW_STUCCO,
    SW_CONCRETE,
    SW_COURSES, // bricks, setts or roof tiles, with joints of `accent`; laid by sw_add_courses
    SW_ASPHALT, // with markings of `accent`
    SW_WINDOW,  // `colour` is what the glass mirrors, `accent` the frame's
    SW_SHOP_WINDOW,
    SW_SLATS,
    SW_GLOSS,
    SW_LETTERING, // in `accent`
    SW_BARK,      // here and below, `accent` is the colour of moss, or of what grows in patches
    SW_TWIG_BARK,
    SW_BIRCH_BARK,
    SW_ROCK,
    SW_LAWN,
    SW_FOREST_FLOOR,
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

// The same code as sRGB in 0..1.
sw_vec3 sw_shown_colour(uint32_t code);

constexpr int SW_COURSES_IN_A_PATCH = 4; // and as many bricks in each

// A place on a patch.
typedef struct sw_place {
    float u, v;                          // 0..1
    float x, y, half_width, half_height; // m, from its centre
    sw_vec3 world, normal;
    float speck; // -1..1, different for each splat; 0 where the colour is only probed
} sw_place;

typedef sw_vec3 sw_pattern_rule(const sw_material *material, const sw_place *at);

static inline sw_vec3 sw_tint(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

// The spacings of splats that suit a pattern, as in sw_patch.
typedef struct sw_spacing {
    float widest, finest, widest_along_v; // m
} sw_spacing;

sw_spacing sw_material_spacing(const sw_material *material);

// `size` is the patch's length along u and v, in m.
sw_vec3 sw_material_colour(const sw_material *material, const sw_surface_point *point, const float size[2]);
