// A world before it is lit: patches of surface, the solids behind them, and lights. Built from a few shapes.
#pragma once

#include "core/random.h"
#include "scenes/worlds/materials.h"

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

typedef struct sw_model {
    sw_patch *patch;
    sw_finish *finish; // one for each patch
    size_t patches, patch_capacity, finish_capacity;
    size_t backdrop_patches; // the last ones
    sw_block *block;
    size_t blocks, block_capacity;
    sw_lamp *lamp;
    size_t lamps, lamp_capacity;
    sw_box bounds; // m, all but the backdrop, on whole multiples of SW_LIGHT_CELL
    sw_vec3 to_sun, sunlight, skylight;

    sw_pose frame; // shapes are given in this frame
    sw_random random;
    sw_error *error;
    bool failed; // memory ran out, and shapes were ignored from then on
} sw_model;

// Walls that lie on this grid are lit best.
constexpr float SW_LIGHT_CELL = 0.1f; // m

void sw_model_release(sw_model *model);

// Random choices. Never make two in one expression, since their order would be unspecified.
static inline float sw_pick(sw_model *model, float low, float high) {
    return sw_random_between(&model->random, low, high);
}
static inline int sw_pick_below(sw_model *model, size_t count) {
    return (int)sw_random_below(&model->random, count);
}
static inline bool sw_chance(sw_model *model, float share) { return sw_random_unit(&model->random) < share; }
#define SW_PICK_FROM(model, array) ((array)[sw_pick_below((model), sizeof(array) / sizeof *(array))])

// Moves the frame to `origin` and turns it about z, both within the present frame. Gives the frame to go back
// to.
sw_pose sw_enter(sw_model *model, sw_vec3 origin, float yaw);

// Likewise, but turns it about `axis`.
sw_pose sw_enter_tilted(sw_model *model, sw_vec3 origin, sw_vec3 axis, float angle);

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

// Surrounds the world with a distant view. Must be the last shape.
void sw_add_backdrop(sw_model *model, sw_material view);
