// A house of one storey, on one of three plans.
#include "core/memory.h"
#include "scenes/worlds/house.h"
#include "scenes/worlds/plants.h"
#include "scenes/worlds/worlds.h"

constexpr float DOOR_HEIGHT = 2.3f; // m

static const sw_room_use USES[] = {SW_BEDROOM,      SW_LIBRARY, SW_STUDY,
                                   SW_SITTING_ROOM, SW_BEDROOM, SW_DINING_ROOM};

static float on_grid(float length) { return roundf(length / SW_LIGHT_CELL) * SW_LIGHT_CELL; }

static float pick_length(sw_model *model, float low, float high) {
    return on_grid(sw_pick(model, low, high));
}

static void add_room(sw_house *house, sw_room_use use, float west, float east, float south, float north) {
    house->room[house->rooms++] = (sw_room){{{west, south, 0}, {east, north, house->size.z}}, use};
}

// In a wall that runs along x (or else y) at `line` on the other axis.
static void add_opening(sw_house *house, bool along_x, float line, float start, float width, float sill,
                        float top) {
    const sw_box box = along_x ? (sw_box){{start, line, sill}, {start + width, line, top}}
                               : (sw_box){{line, start, sill}, {line, start + width, top}};
    house->opening[house->openings++] = (sw_opening){box, .is_window = sill > 0};
}

static void add_door(sw_model *model, sw_house *house, bool along_x, float line, float from, float to) {
    const float width =
        sw_chance(model, 0.3f) ? pick_length(model, 1.8f, 2.2f) : pick_length(model, 1.4f, 1.6f);
    const float margin = pick_length(model, 0.5f, 0.9f);
    add_opening(house, along_x, line, sw_chance(model, 0.5f) ? from + margin : to - margin - width, width, 0,
                DOOR_HEIGHT);
}

static void add_windows(sw_model *model, sw_house *house, bool along_x, float line, float from, float to) {
    const int count = sw_max_int(1, (int)((to - from) / 3.1f));
    const float pitch = (to - from) / count,
                width = sw_min(pick_length(model, 1.4f, 2.2f), on_grid(pitch - 1.2f));
    const float sill = sw_chance(model, 0.35f) ? 0.3f : 0.9f;
    for (int i = 0; i < count; i++)
        add_opening(house, along_x, line, on_grid(from + (i + 0.5f) * pitch - width / 2), width, sill,
                    house->size.z - 0.5f);
}

static void add_row_of_rooms(sw_model *model, sw_house *house, float west, float hall_side, float outer_side,
                             int *turn) {

    const float south = sw_min(hall_side, outer_side), north = sw_max(hall_side, outer_side);
    for (int left = house->size.x - west > 13.5f && sw_chance(model, 0.7f) ? 3 : 2; left > 0; left--) {
        const float east = left > 1
                               ? west + on_grid((house->size.x - west) / left * sw_pick(model, 0.92f, 1.08f))
                               : house->size.x;
        add_room(house, USES[(*turn)++ % SW_COUNT(USES)], west, east, south, north);
        add_door(model, house, true, hall_side, west, east);
        if (sw_chance(model, 0.45f)) add_door(model, house, false, west, south, north);
        add_windows(model, house, true, outer_side, west, east);
        west = east;
    }
}

// A living room across one end, and a hall from it with a row of rooms on both sides, or windows on one.
static void draw_hall_plan(sw_model *model, sw_house *house, bool is_gallery) {
    const float living = pick_length(model, 6.8f, 8.2f),
                hall_south = is_gallery ? pick_length(model, 6.2f, 7.2f) : pick_length(model, 4.6f, 5.8f);
    const float hall_north = hall_south + pick_length(model, 2.4f, 2.9f);
    house->size.x = living + pick_length(model, is_gallery ? 14.5f : 11, is_gallery ? 17.5f : 15.5f);
    house->size.y = hall_north + (is_gallery ? 0 : pick_length(model, 4.6f, 5.8f));
    add_room(house, SW_LIVING_ROOM, 0, living, 0, house->size.y);
    add_windows(model, house, false, 0, 0, house->size.y);
    add_windows(model, house, true, 0, 0, living);
    add_room(house, SW_HALL, living, house->size.x, hall_south, hall_north);
    add_opening(house, false, living, hall_south + 0.3f, hall_north - hall_south - 0.6f, 0,
                DOOR_HEIGHT + 0.2f);
    add_windows(model, house, false, house->size.x, hall_south, hall_north);
    int turn = sw_pick_below(model, SW_COUNT(USES));
    add_row_of_rooms(model, house, living, hall_south, 0, &turn);
    if (is_gallery)
        add_windows(model, house, true, house->size.y, living + 3, house->size.x - 3);
    else
        add_row_of_rooms(model, house, living, hall_north, house->size.y, &turn);
}

// A living room right through the middle, with two rooms opening off either side.
static void draw_central_plan(sw_model *model, sw_house *house) {
    const float west = pick_length(model, 5, 6.4f), east = west + pick_length(model, 7.2f, 8.6f);
    house->size.x = east + pick_length(model, 5, 6.4f);
    house->size.y = pick_length(model, 11.5f, 13.5f);
    add_room(house, SW_LIVING_ROOM, west, east, 0, house->size.y);
    add_windows(model, house, true, 0, west, east);
    int turn = sw_pick_below(model, SW_COUNT(USES));
    for (int side = 0; side < 2; side++) {
        const float inner = side ? east : west, outer = side ? house->size.x : 0;
        const float from = sw_min(inner, outer), to = sw_max(inner, outer);
        const float edge[] = {0, on_grid(house->size.y * sw_pick(model, 0.42f, 0.58f)), house->size.y};
        for (int room = 0; room < 2; room++) {
            add_room(house, USES[turn++ % SW_COUNT(USES)], from, to, edge[room], edge[room + 1]);
            add_door(model, house, false, inner, edge[room], edge[room + 1]);
            add_windows(model, house, false, outer, edge[room], edge[room + 1]);
        }
        if (sw_chance(model, 0.6f)) add_door(model, house, true, edge[1], from, to);
    }
}

static void draw_plan(sw_model *model, sw_house *house) {
    house->size.z = pick_length(model, 2.9f, 3.3f);
    const float luck = sw_pick(model, 0, 1);
    if (luck < 0.3f)
        draw_central_plan(model, house);
    else
        draw_hall_plan(model, house, luck < 0.55f);
}

static sw_material pick_wood(sw_model *model) {
    static const uint32_t WOODS[] = {0xa07c56, 0x86603f, 0x654631, 0xb39a7a, 0x8a7058};
    return (sw_material){SW_WOOD, sw_colour(SW_PICK_FROM(model, WOODS))};
}

static sw_tiling pick_floor(sw_model *model, float chance_of_stone) {
    static const uint32_t STONES[] = {0xc4bdb0, 0x8d8c88, 0xb9a588, 0xa08068};
    sw_tiling floor = {pick_wood(model), 1.9f, 0.19f, 0.382f, 0.25f};
    if (sw_chance(model, chance_of_stone))
        floor = (sw_tiling){{SW_STONE, sw_colour(SW_PICK_FROM(model, STONES))}, 0.6f, 0.6f, 0, 0.1f};
    floor.material.has_joint = true;
    floor.material.joint = sw_scale(floor.material.colour, 0.58f);
    return floor;
}

static void choose_decor(sw_model *model, sw_house *house) {
    static const uint32_t PAINTS[] = {0xe6e1d6, 0xdedcd6, 0xe4d9c4, 0xb9c4b4,
                                      0xb4c1ca, 0xdcc4ae, 0xe8e6e1, 0xc9c3b8};
    static const uint32_t FABRICS[] = {0x8a8c8e, 0xbfb5a2, 0x41566b, 0x55684f, 0x96603e, 0x55565a};
    static const uint32_t METALS[] = {0x26272a, 0x26272a, 0x9a7d45}, LAMPS[] = {0xfff6ea, 0xfcfaf6, 0xfff2e2};
    sw_decor decor = {.trim = {SW_PLAIN, sw_colour(0xeae8e2)}, .ceiling = house->size.z};
    decor.metal = (sw_material){SW_PLAIN, sw_colour(SW_PICK_FROM(model, METALS))};
    decor.lamplight = sw_colour(SW_PICK_FROM(model, LAMPS));
    const sw_tiling boards = pick_floor(model, 0);
    for (sw_room *room = house->room; room < house->room + house->rooms; room++) {
        decor.wood = pick_wood(model);
        decor.fabric = (sw_material){SW_FABRIC, sw_colour(SW_PICK_FROM(model, FABRICS))};
        decor.accent = sw_pick_accent(model);
        decor.cabinet = (sw_material){SW_PLAIN, sw_lerp(sw_pick_accent(model), sw_colour(0x8a9090), 0.4f)};
        room->decor = decor;
        room->is_panelled = sw_chance(model, room->use == SW_HALL ? 0.85f : 0.25f);
        room->paint = (sw_material){SW_PLASTER, sw_colour(SW_PICK_FROM(model, PAINTS))};
        room->floor = sw_chance(model, 0.6f) ? boards : pick_floor(model, room->use == SW_BEDROOM ? 0 : 0.7f);
    }
}

// The lamps set the exposure, so the day outside is far brighter.
static void choose_daylight(sw_model *model) {
    sw_weather *weather = &model->weather;
    const float bearing = sw_pick(model, 2.6f, 5.3f), elevation = sw_pick(model, 0.35f, 0.75f);
    weather->to_sun = sw_unit((sw_vec3){sw_cos(bearing), sw_sin(bearing), elevation});
    weather->sunlight = sw_scale(weather->sunlight, sw_pick(model, 2.2f, 3));
    model->surroundings = weather->skylight = sw_scale(weather->skylight, sw_pick(model, 4.2f, 5.2f));
    model->is_indoors = true;
    model->grain = 1;
    model->bounces = 4;
}

// The view from the windows: on each side a lawn, with bushes and trees along its far edge.
static void add_garden(sw_model *model) {
    constexpr float DEPTH = 11; // m
    const sw_vec3 low = model->bounds.min, high = model->bounds.max;
    const sw_vec3 corner[] = {{low.x, high.y}, {low.x, low.y}, {high.x, low.y}, {high.x, high.y}};
    const sw_vec3 in_view = {DEPTH - 6.5f, DEPTH - 6.5f, 0};
    model->site =
        (sw_box){sw_sub(low, in_view), sw_add(high, in_view)}; // while it is planted, for the detail
    for (int side = 0; side < 4; side++) {
        const float length = DEPTH + (side % 2 ? high.y - low.y : high.x - low.x);
        model->frame = (sw_pose){.orientation = SW_NO_ROTATION};
        sw_enter(model, sw_add(corner[side], (sw_vec3){0, 0, 2 * low.z}), side * SW_PI / 2);
        sw_add_lawn(model, (sw_box){{0, 0, -0.1f}, {length, DEPTH, 0}});
        for (int plant = 0; plant < length / 1.3f; plant++) {
            const sw_vec3 base = {1.3f * plant, DEPTH - 0.5f - 6 * sw_square(sw_pick(model, 0, 1))};
            const sw_species species = sw_pick_below(model, SW_SPECIES);
            if (plant % 4 == 0)
                sw_add_tree(model, base, species, 0.5f);
            else
                sw_add_bush(model, base, 1.1f, sw_pick(model, 1.4f, 3));
        }
    }
    model->site = model->bounds;
}

void sw_build_indoor(sw_model *model) {
    sw_house house = {};
    draw_plan(model, &house);
    choose_decor(model, &house);
    model->bounds = (sw_box){
        {-SW_OUTER_WALL - SW_LIGHT_CELL, -SW_OUTER_WALL - SW_LIGHT_CELL, -SW_WALL},
        sw_add(house.size, (sw_vec3){SW_OUTER_WALL + SW_LIGHT_CELL, SW_OUTER_WALL + SW_LIGHT_CELL, SW_WALL})};
    model->site = model->bounds;
    choose_daylight(model);
    for (const sw_room *room = house.room; room < house.room + house.rooms; room++) {
        sw_build_room(model, &house, room);
        sw_furnish_room(model, &house, room);
    }
    add_garden(model);
}
