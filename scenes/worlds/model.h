// A world before it is lit: patches of surface, the solids behind them, and lights. Built from a few shapes.
#pragma once

#include "core/random.h"
#include "scenes/worlds/materials.h"
#include "scenes/worlds/sky.h"

// A solid that stops light and hides what lies inside it.
typedef struct sw_block {
    sw_pose pose;
    sw_vec3 half;   // m
    float rounding; // m
    bool cylinder;  // about its z, with the radius half.x
    sw_vec3 colour;
} sw_block;

typedef struct sw_finish {
    sw_material material;
    float size[2]; // m, of its patch
    size_t block;  // the solid that the patch belongs to, or SIZE_MAX
} sw_finish;

typedef struct sw_lamp {
    sw_vec3 position;
    sw_vec3 power; // the light that arrives 1 m away
    float upward;  // the share of that which shines straight up
} sw_lamp;

// A leaf, a blade or a twig: so small that one splat stands for it.
typedef struct sw_leaf {
    sw_vec3 centre, along, across; // m; the two are perpendicular, and a sigma long
    sw_vec3 colour;
} sw_leaf;

// A leaf's exact shape: the rhombus that stops as much light as its splat, in the order of sw_patch.
void sw_leaf_corners(const sw_leaf *leaf, sw_vec3 corner[4]);

typedef struct sw_model {
    sw_patch *patch;
    sw_finish *finish; // one for each patch
    size_t patches, patch_capacity, finish_capacity;
    size_t sky_patches; // the last ones
    sw_leaf *leaf;
    size_t leaves, leaf_capacity;
    sw_block *block;
    size_t blocks, block_capacity;
    sw_lamp *lamp;
    size_t lamps, lamp_capacity;

    // These are set before the first shape.
    sw_box bounds; // m; what lies outside is backdrop
    sw_box site;   // m, where a camera may be; detail falls off away from it
    float grain;   // how many times coarser than in a room its light and shade are worked out
    int bounces;   // of light, the first fall included
    sw_weather weather;
    sw_vec3 surroundings; // the light from the sides of the bounds and from below
    bool is_indoors;      // the bounds are a house, and its lamps set the exposure

    sw_pose frame; // shapes are given in this frame
    sw_random random;
    sw_error *error;
    bool failed; // memory ran out, and shapes were ignored from then on
} sw_model;

// m between two boxes, along each axis.
static inline sw_vec3 sw_box_apart(sw_box a, sw_box b) {
    const sw_vec3 before = sw_sub(a.min, b.max), after = sw_sub(b.min, a.max);
    return (sw_vec3){sw_max(0, sw_max(before.x, after.x)), sw_max(0, sw_max(before.y, after.y)),
                     sw_max(0, sw_max(before.z, after.z))};
}

static inline float sw_box_gap(sw_box a, sw_box b) { return sw_length(sw_box_apart(a, b)); }

// Walls that lie on this grid are lit best.
constexpr float SW_LIGHT_CELL = 0.1f; // m, at a grain of 1

void sw_model_release(sw_model *model);

// Random choices. Never make two in one expression, since their order would be unspecified.
static inline float sw_pick(sw_model *model, float low, float high) {
    return sw_random_between(&model->random, low, high);
}
static inline int sw_pick_below(sw_model *model, size_t count) {
    return (int)sw_random_below(&model->random, count);
}
static inline bool sw_chance(sw_model *model, float share) { return sw_random_unit(&model->random) < share; }
sw_vec3 sw_pick_direction(sw_model *model);
#define SW_PICK_FROM(model, array) ((array)[sw_pick_below((model), sizeof(array) / sizeof *(array))])

// Moves the frame to `origin` and turns it about z, both within the present frame. Gives the frame to go back
// to.
sw_pose sw_enter(sw_model *model, sw_vec3 origin, float yaw);

// Likewise, but turns it about `axis`.
sw_pose sw_enter_tilted(sw_model *model, sw_vec3 origin, sw_vec3 axis, float angle);

// How many times wider splats may be at a point of the present frame than on the site.
float sw_coarseness(const sw_model *model, sw_vec3 point);

// Bit 2 * axis is a box's low face on that axis, and the next bit its high face.
typedef enum sw_faces : int {
    SW_NO_FACES = 0,
    SW_BACK = 1 << 2,
    SW_FRONT = 1 << 3,
    SW_BOTTOM = 1 << 4,
    SW_TOP = 1 << 5,
    SW_ALL_FACES = 63,
} sw_faces;

void sw_add_box(sw_model *model, sw_box box, sw_material material);
void sw_add_box_faces(sw_model *model, sw_box box, unsigned faces, sw_material material);
void sw_add_rounded_box(sw_model *model, sw_box box, float rounding, sw_material material);

// A box whose front or top is laid with tiles, in rows that run along x and are shifted by `stagger` of a
// tile. Each tile's brightness differs by up to `variation`.
typedef struct sw_tiling {
    sw_material material;
    float length, width; // m
    float stagger, variation;
} sw_tiling;
void sw_add_tiled_box(sw_model *model, sw_box box, sw_faces which, sw_tiling tiling);

// A box whose `faces` are laid in SW_COURSES, with units of about `length` by `height` m.
void sw_add_courses(sw_model *model, sw_box box, unsigned faces, sw_material material, float length,
                    float height);

// A smooth surface through a grid of points. Seen from outside, columns run to the right and rows upwards.
typedef struct sw_skin {
    const sw_vec3 *point; // (rows, columns)
    int rows, columns;
} sw_skin;
void sw_add_skin(sw_model *model, sw_skin skin, sw_material material);
void sw_add_skin_patch(sw_model *model, sw_skin skin, int row, int column, sw_material material);

void sw_add_leaf(sw_model *model, sw_leaf leaf);

// An outline turned about the upright through `base`. Going up, its outside is the surface.
typedef struct sw_ring {
    float radius, height; // m
} sw_ring;
void sw_add_turned(sw_model *model, sw_vec3 base, const sw_ring *outline, size_t rings, sw_material material);
#define SW_OUTLINE(...) (sw_ring[]){__VA_ARGS__}, sizeof((sw_ring[]){__VA_ARGS__}) / sizeof(sw_ring)

void sw_add_cylinder(sw_model *model, sw_vec3 base, float radius, float height, sw_material material);
void sw_add_rod(sw_model *model, sw_vec3 from, sw_vec3 to, float radius, sw_material material);

// A thin piece that stops only the sun. The corners are in the order of sw_patch.
void sw_add_sheet(sw_model *model, const sw_vec3 corner[4], sw_material material);

void sw_add_lamp(sw_model *model, sw_lamp lamp);

constexpr float SW_SKY_RADIUS = 200; // m, about the origin

// Surrounds the world with its sky and horizon. Must be the last shape.
void sw_add_sky(sw_model *model);
