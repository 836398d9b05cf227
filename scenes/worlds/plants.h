// What grows outdoors. Each plant stands at `base` in the present frame, in the colours of the season.
#pragma once

#include "scenes/worlds/model.h"

typedef struct sw_foliage {
    sw_vec3 colour, accent; // each sprig has some mixture of the two
    float length, width;    // m, a leaf's sigmas on the site
    float density;          // the area of its leaves, over the area of a clump's outline
} sw_foliage;

sw_foliage sw_pick_foliage(sw_model *model, bool is_evergreen);
sw_vec3 sw_grass_colour(const sw_model *model);

// Sprigs that fill a ball, which is `flatness` times as high as it is wide.
void sw_add_clump(sw_model *model, sw_vec3 centre, float radius, float flatness, const sw_foliage *foliage);

// A bent, tapering tube through at most SW_MAX_JOINTS points.
constexpr int SW_MAX_JOINTS = 14;
typedef struct sw_limb {
    sw_vec3 joint[SW_MAX_JOINTS];
    float radius[SW_MAX_JOINTS]; // m
    int joints;
} sw_limb;
void sw_add_limb(sw_model *model, const sw_limb *limb, sw_material bark);

typedef enum sw_species : int {
    SW_OAK,
    SW_BEECH,
    SW_BIRCH,
    SW_PINE,
    SW_SPRUCE,
    SW_LIME,
    SW_SPECIES
} sw_species;

// `size` is 1 for a grown tree. Under about 0.3 it is a sapling, in leaf down to the ground.
void sw_add_tree(sw_model *model, sw_vec3 base, sw_species species, float size);
sw_material sw_bark_of(const sw_model *model, sw_species species);

void sw_add_bush(sw_model *model, sw_vec3 base, float radius, float height);
void sw_add_hedge(sw_model *model, sw_box box, float rounding, const sw_foliage *foliage);
void sw_add_lawn(sw_model *model, sw_box ground);

// It climbs a wall that runs along x and faces +y.
void sw_add_creeper(sw_model *model, sw_vec3 base, float width, float height);

void sw_add_fern(sw_model *model, sw_vec3 base, float length);
void sw_add_tuft(sw_model *model, sw_vec3 base, float height);
void sw_add_flowers(sw_model *model, sw_vec3 base, sw_vec3 colour);
void sw_add_fallen_leaf(sw_model *model, sw_vec3 base);
