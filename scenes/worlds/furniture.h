// Things that stand in rooms. Each is built about x = 0, on z = 0, with its back at y = 0 and facing +y.
#pragma once

#include "scenes/worlds/model.h"

// What the things of one room have in common.
typedef struct sw_decor {
    sw_material wood, fabric, metal, trim, cabinet;
    sw_vec3 accent;
    sw_vec3 lamplight;
    float ceiling; // m
} sw_decor;

// Builds a piece to fill `width` along x and `depth` along y, in m.
typedef void sw_furnisher(sw_model *model, const sw_decor *decor, float width, float depth);

sw_furnisher sw_add_lounge, sw_add_reading_corner, sw_add_dining_table, sw_add_kitchen, sw_add_bed,
    sw_add_desk, sw_add_bookcase, sw_add_sideboard, sw_add_television, sw_add_wardrobe, sw_add_crates,
    sw_add_floor_lamp, sw_add_house_plant, sw_add_column, sw_add_runner, sw_add_picture, sw_add_wall_shelves,
    sw_add_coats, sw_add_clock, sw_add_closet_door, sw_add_footstool;

sw_vec3 sw_pick_accent(sw_model *model);
sw_material sw_pick_material(sw_model *model, sw_pattern pattern);

// Small things, standing at `base`. `room` is the height that they may take.
void sw_add_ornament(sw_model *model, sw_vec3 base, float room);
void sw_add_books(sw_model *model, sw_vec3 start, float length, float room);
void sw_add_plant(sw_model *model, sw_vec3 base, float height);
void sw_add_shaded_lamp(sw_model *model, const sw_decor *decor, sw_vec3 base, float height);
void sw_add_pendant(sw_model *model, const sw_decor *decor, sw_vec3 bulb);
void sw_add_downlight(sw_model *model, const sw_decor *decor, sw_vec3 place);
void sw_add_ceiling_lamp(sw_model *model, const sw_decor *decor, float x, float y, float power);
void sw_add_framed_picture(sw_model *model, const sw_decor *decor, sw_vec3 centre, float width, float height);
void sw_add_curtain(sw_model *model, float left, float right, float top, sw_material cloth);

// Four bars of the given breadth, just inside the outline of `box` as seen from the front.
void sw_add_surround(sw_model *model, sw_box box, float breadth, bool with_bottom, sw_material material);
