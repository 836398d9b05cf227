// One storey: a living room across one end, and a hall from it with a row of rooms on either side.
#include "scenes/worlds/house.h"
#include "scenes/worlds/worlds.h"

constexpr float DOOR_HEIGHT = 2.3f; // m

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
    static const sw_room_use USES[] = {SW_BEDROOM,      SW_LIBRARY, SW_STUDY,
                                       SW_SITTING_ROOM, SW_BEDROOM, SW_DINING_ROOM};
    const float south = sw_min(hall_side, outer_side), north = sw_max(hall_side, outer_side);
    for (int left = house->size.x - west > 13.5f && sw_chance(model, 0.7f) ? 3 : 2; left > 0; left--) {
        const float east = left > 1
                               ? west + on_grid((house->size.x - west) / left * sw_pick(model, 0.92f, 1.08f))
                               : house->size.x;
        add_room(house, USES[(*turn)++ % 6], west, east, south, north);
        add_door(model, house, true, hall_side, west, east);
        if (sw_chance(model, 0.45f)) add_door(model, house, false, west, south, north);
        add_windows(model, house, true, outer_side, west, east);
        west = east;
    }
}

static void draw_plan(sw_model *model, sw_house *house) {
    const float living = pick_length(model, 6.8f, 8.2f), hall_south = pick_length(model, 4.6f, 5.8f);
    const float hall_north = hall_south + pick_length(model, 2.4f, 2.9f);
    house->size.x = living + pick_length(model, 11, 15.5f);
    house->size.y = hall_north + pick_length(model, 4.6f, 5.8f);
    house->size.z = pick_length(model, 2.9f, 3.3f);
    add_room(house, SW_LIVING_ROOM, 0, living, 0, house->size.y);
    add_windows(model, house, false, 0, 0, house->size.y);
    add_windows(model, house, true, 0, 0, living);
    add_room(house, SW_HALL, living, house->size.x, hall_south, hall_north);
    add_opening(house, false, living, hall_south + 0.3f, hall_north - hall_south - 0.6f, 0,
                DOOR_HEIGHT + 0.2f);
    add_windows(model, house, false, house->size.x, hall_south, hall_north);
    int turn = sw_pick_below(model, 6);
    add_row_of_rooms(model, house, living, hall_south, 0, &turn);
    add_row_of_rooms(model, house, living, hall_north, house->size.y, &turn);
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

static void add_daylight(sw_model *model) {
    static const uint32_t FOLIAGE[] = {0x5b8040, 0x4a7040, 0x7d9440, 0xb08438};
    const float bearing = sw_pick(model, 2.6f, 5.3f), elevation = sw_pick(model, 0.35f, 0.75f);
    model->to_sun = sw_unit((sw_vec3){sw_cos(bearing), sw_sin(bearing), elevation});
    model->sunlight = sw_scale(sw_colour(0xfff0d8), sw_pick(model, 5, 8));
    model->skylight = sw_scale(sw_colour(0xe0edff), sw_pick(model, 4.5f, 5.5f));
    sw_material view = {SW_COUNTRYSIDE, sw_colour(SW_PICK_FROM(model, FOLIAGE)), sw_colour(0x86b2e8),
                        .glow = 1.7f};
    view.seed = sw_pick_below(model, 1 << 30);
    sw_add_backdrop(model, view);
}

void sw_build_indoor(sw_model *model) {
    sw_house house = {};
    draw_plan(model, &house);
    choose_decor(model, &house);
    model->bounds = (sw_box){
        {-SW_OUTER_WALL - SW_LIGHT_CELL, -SW_OUTER_WALL - SW_LIGHT_CELL, -SW_WALL},
        sw_add(house.size, (sw_vec3){SW_OUTER_WALL + SW_LIGHT_CELL, SW_OUTER_WALL + SW_LIGHT_CELL, SW_WALL})};
    for (const sw_room *room = house.room; room < house.room + house.rooms; room++) {
        sw_build_room(model, &house, room);
        sw_furnish_room(model, &house, room);
    }
    model->frame = (sw_pose){.orientation = SW_NO_ROTATION};
    add_daylight(model);
}
