// The parts of an urban world. urban.c lays them out; buildings.c, cars.c and street.c make them.
#pragma once

#include "scenes/worlds/plants.h"

// Bit n is the side that faces +y turned left n times.
typedef enum sw_sides : int { SW_NORTH = 1, SW_WEST = 2, SW_SOUTH = 4, SW_EAST = 8 } sw_sides;

typedef struct sw_building {
    sw_box plot; // on z = 0
    int storeys;
    unsigned facades; // the sides with windows. The others are party walls
    bool has_shop;    // on the south side
    bool has_passage; // from south to north, through the middle
} sw_building;

constexpr float SW_PASSAGE_WIDTH = 2.8f; // m

void sw_add_building(sw_model *model, sw_building building);

// Bricks, stone or stucco, and a box of it with the given faces.
sw_material sw_pick_masonry(sw_model *model);
void sw_add_masonry(sw_model *model, sw_box box, unsigned faces, sw_material masonry);

// Fills `box` but for an arch that runs through it along y, from its lower edges to 0.3 m under its top.
void sw_add_arch(sw_model *model, sw_box box, sw_material stone);

// Upright bars along x at y = 0.
void sw_add_railing(sw_model *model, float from, float to, float bottom, float top, float pitch);

static inline sw_material sw_painted(uint32_t code) { return (sw_material){SW_PLAIN, sw_colour(code)}; }
sw_material sw_pick_paint(sw_model *model);

// Things in streets and yards. Each stands about the origin, on z = 0, with its length along x.
typedef void sw_prop(sw_model *model);
sw_prop sw_add_car, sw_add_street_lamp, sw_add_road_sign, sw_add_bollards, sw_add_bench, sw_add_bins,
    sw_add_street_tree, sw_add_garden_tree, sw_add_shrub, sw_add_clipped_hedge, sw_add_planter,
    sw_add_parasol, sw_add_stall, sw_add_shelter, sw_add_poster_column, sw_add_pergola, sw_add_washing,
    sw_add_terrace, sw_add_scaffold, sw_add_roadworks, sw_add_traffic_island;
