// What lies close to a point of a model: for hiding buried surfaces, and for shade in creases.
#pragma once

#include "scenes/worlds/model.h"

// A box divided into cubes, numbered with x running fastest.
typedef struct sw_lattice {
    sw_vec3 origin; // m
    float cell;     // m
    int size[3];
    size_t cells;
} sw_lattice;

sw_lattice sw_lattice_over(sw_box box, float cell);

static inline size_t sw_lattice_index(const sw_lattice *lattice, const int at[3]) {
    return ((size_t)at[2] * lattice->size[1] + at[1]) * lattice->size[0] + at[0];
}

static inline sw_vec3 sw_lattice_centre(const sw_lattice *lattice, const int at[3]) {
    return sw_add_scaled(lattice->origin, (sw_vec3){at[0] + 0.5f, at[1] + 0.5f, at[2] + 0.5f}, lattice->cell);
}

// The cell that holds the point, or the nearest.
void sw_lattice_find(const sw_lattice *lattice, sw_vec3 point, int at[3]);

// Steps through the cells of a box: `for (auto walk = ...; walk.at[2] <= walk.last[2]; sw_walk_on(&walk))`.
typedef struct sw_walk {
    int at[3], first[3], last[3];
} sw_walk;

sw_walk sw_walk_near_block(const sw_lattice *lattice, const sw_block *block, float margin);
void sw_walk_on(sw_walk *walk);

// Bits 0, 1 and 2 of `number` choose the high side in x, y and z.
sw_vec3 sw_block_corner(const sw_block *block, int number, float margin);

// Signed, in m.
float sw_block_distance(const sw_block *block, sw_vec3 point);

typedef struct sw_solids {
    const sw_model *model;
    sw_lattice lattice;
    uint32_t *start; // (cells + 1) where each cell's blocks begin in `block`
    uint32_t *block;
} sw_solids;

[[nodiscard]] bool sw_solids_index(sw_solids *solids, const sw_model *model, sw_error *error);
void sw_solids_release(sw_solids *solids);

// The share of light that nearby solids leave a point of the block `own`; 0 if it is buried in one.
float sw_solids_openness(const sw_solids *solids, sw_vec3 point, sw_vec3 normal, size_t own);
