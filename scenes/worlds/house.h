// The plan of an indoor world. indoor.c draws it up, shell.c builds it and furnish.c fills its rooms.
#pragma once

#include "scenes/worlds/furniture.h"

constexpr int SW_MAX_ROOMS = 12;
constexpr int SW_MAX_OPENINGS = 96;
constexpr float SW_WALL = 0.1f;       // m: each room has its own half of a wall
constexpr float SW_OUTER_WALL = 0.2f; // m more, outside the house

typedef enum sw_room_use : int {
    SW_HALL,
    SW_LIVING_ROOM,
    SW_BEDROOM,
    SW_STUDY,
    SW_LIBRARY,
    SW_DINING_ROOM,
    SW_SITTING_ROOM
} sw_room_use;

typedef struct sw_room {
    sw_box box; // to the middle of its walls
    sw_room_use use;
    sw_decor decor;
    sw_material paint;
    sw_tiling floor;
    bool is_panelled;
} sw_room;

typedef struct sw_opening {
    sw_box box; // flat, in the middle of its wall
    bool is_window;
} sw_opening;

typedef struct sw_house {
    sw_vec3 size; // m, from the origin to the far corner of the ceiling
    sw_room room[SW_MAX_ROOMS];
    sw_opening opening[SW_MAX_OPENINGS];
    int rooms, openings;
} sw_house;

// One of a room's four walls, seen from inside: x runs along it from a corner, and y into the room.
typedef struct sw_wall {
    sw_pose frame;
    float length; // m
    bool is_outer;
} sw_wall;

sw_wall sw_wall_of(const sw_house *house, const sw_room *room, int side);

void sw_build_room(sw_model *model, const sw_house *house, const sw_room *room);
void sw_furnish_room(sw_model *model, const sw_house *house, const sw_room *room);

// The box that holds `box`, which is given in `frame`.
sw_box sw_box_from_frame(sw_pose frame, sw_box box);
