// What goes into each kind of room, and the rules for where it may stand.
#include "scenes/worlds/house.h"

constexpr int MAX_CLAIMS = SW_MAX_OPENINGS + 64;
constexpr int ATTEMPTS = 60;
constexpr float DOOR_APPROACH = 1.2f; // m kept clear on each side of a doorway
constexpr float GANGWAY = 0.7f;       // m kept clear around what stands free

typedef enum placing : int { AT_WALL, FREE } placing;

typedef struct piece {
    sw_furnisher *build;
    placing placing;
    float width, depth, bottom, top; // m
    int count;                       // fewer if there is no room
} piece;

static const piece HALL[] = {{sw_add_sideboard, AT_WALL, 1.4f, 0.36f, 0, 2.2f, 2},
                             {sw_add_closet_door, AT_WALL, 1, 0.1f, 0, 2.2f, 1},
                             {sw_add_coats, AT_WALL, 1.2f, 0.36f, 0, 1.8f, 1},
                             {sw_add_bookcase, AT_WALL, 0.9f, 0.3f, 0, 2.1f, 1},
                             {sw_add_picture, AT_WALL, 0.8f, 0.05f, 1.05f, 2.2f, 4},
                             {}};
static const piece LIVING_ROOM[] = {{sw_add_kitchen, AT_WALL, 4.4f, 3, 0, 3, 1},
                                    {sw_add_lounge, FREE, 3.8f, 3, 0, 1.7f, 1},
                                    {sw_add_dining_table, FREE, 2.6f, 2, 0, 3, 1},

                                    {sw_add_television, AT_WALL, 2.1f, 0.45f, 0, 1.5f, 1},
                                    {sw_add_bookcase, AT_WALL, 1.7f, 0.32f, 0, 2.1f, 1},
                                    {sw_add_column, FREE, 0.36f, 0.36f, 0, 3, 1},
                                    {sw_add_reading_corner, AT_WALL, 2.3f, 1.2f, 0, 0.85f, 1},
                                    {sw_add_sideboard, AT_WALL, 1.8f, 0.45f, 0, 2.2f, 1},
                                    {sw_add_clock, AT_WALL, 0.44f, 0.06f, 1.7f, 2.3f, 1},
                                    {sw_add_house_plant, AT_WALL, 0.9f, 0.9f, 0, 0.8f, 2},
                                    {}};
static const piece BEDROOM[] = {{sw_add_bed, AT_WALL, 3.05f, 2.6f, 0, 2.2f, 1},
                                {sw_add_wardrobe, AT_WALL, 1.7f, 0.6f, 0, 2.2f, 1},
                                {sw_add_sideboard, AT_WALL, 1.2f, 0.45f, 0, 2.2f, 1},
                                {sw_add_reading_corner, AT_WALL, 1.6f, 1.2f, 0, 0.85f, 1},
                                {}};
static const piece STUDY[] = {{sw_add_desk, AT_WALL, 1.7f, 1.4f, 0, 0.85f, 2},
                              {sw_add_bookcase, AT_WALL, 1.7f, 0.32f, 0, 2.1f, 1},
                              {sw_add_desk, FREE, 1.7f, 1.4f, 0, 1.3f, 1},
                              {sw_add_footstool, FREE, 1.8f, 1.2f, 0, 0.5f, 1},
                              {sw_add_crates, AT_WALL, 0.8f, 0.8f, 0, 1.4f, 2},
                              {sw_add_wardrobe, AT_WALL, 1.1f, 0.45f, 0, 2.2f, 1},
                              {}};
static const piece LIBRARY[] = {{sw_add_bookcase, AT_WALL, 2.4f, 0.32f, 0, 2.1f, 2},
                                {sw_add_reading_corner, AT_WALL, 2.3f, 1.2f, 0, 0.85f, 1},
                                {sw_add_bookcase, FREE, 1.6f, 0.3f, 0, 2.1f, 1},
                                {sw_add_reading_corner, AT_WALL, 1.6f, 1.2f, 0, 0.85f, 1},
                                {}};
static const piece DINING_ROOM[] = {{sw_add_dining_table, FREE, 2.4f, 2, 0, 3, 1},
                                    {sw_add_sideboard, AT_WALL, 1.8f, 0.45f, 0, 2.2f, 2},
                                    {sw_add_bookcase, AT_WALL, 0.9f, 0.32f, 0, 2.1f, 1},
                                    {}};
static const piece SITTING_ROOM[] = {{sw_add_lounge, AT_WALL, 3.8f, 2.9f, 0, 0.85f, 1},
                                     {sw_add_television, AT_WALL, 2, 0.45f, 0, 1.5f, 1},
                                     {sw_add_reading_corner, AT_WALL, 2.3f, 1.2f, 0, 0.85f, 1},
                                     {sw_add_footstool, FREE, 1.8f, 1.2f, 0, 0.5f, 1},
                                     {sw_add_bookcase, AT_WALL, 1.6f, 0.32f, 0, 2.1f, 1},
                                     {}};
static const piece EVERY_ROOM[] = {{sw_add_house_plant, AT_WALL, 0.85f, 0.85f, 0, 0.85f, 1},
                                   {sw_add_floor_lamp, AT_WALL, 0.55f, 0.6f, 0, 1.8f, 1},
                                   {sw_add_wall_shelves, AT_WALL, 1.1f, 0.24f, 1.3f, 2.1f, 1},
                                   {sw_add_picture, AT_WALL, 1.3f, 0.05f, 1.05f, 2.2f, 1},
                                   {sw_add_picture, AT_WALL, 0.7f, 0.05f, 1.05f, 2.2f, 2},
                                   {}};

static const piece *const CONTENTS[] = {[SW_HALL] = HALL,
                                        [SW_LIVING_ROOM] = LIVING_ROOM,
                                        [SW_BEDROOM] = BEDROOM,
                                        [SW_STUDY] = STUDY,
                                        [SW_LIBRARY] = LIBRARY,
                                        [SW_DINING_ROOM] = DINING_ROOM,
                                        [SW_SITTING_ROOM] = SITTING_ROOM};

typedef struct layout {
    const sw_house *house;
    const sw_room *room;
    sw_box claim[MAX_CLAIMS]; // the openings' first, then the pieces'
    int claims;
} layout;

static sw_box widen(sw_box box, float x, float y) {
    return (sw_box){sw_sub(box.min, (sw_vec3){x, y}), sw_add(box.max, (sw_vec3){x, y})};
}

static bool overlap(sw_box a, sw_box b) {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y &&
           a.min.z < b.max.z && b.min.z < a.max.z;
}

static void claim_openings(layout *plan) {
    for (const sw_opening *opening = plan->house->opening;
         opening < plan->house->opening + plan->house->openings; opening++) {
        const float along = opening->is_window ? 0.35f : 0.2f,
                    out = opening->is_window ? 0.3f : DOOR_APPROACH;
        const bool along_x = opening->box.min.y == opening->box.max.y;
        plan->claim[plan->claims++] =
            along_x ? widen(opening->box, along, out) : widen(opening->box, out, along);
    }
}

static bool has_room(const layout *plan, sw_box box, float gangway) {
    const sw_box inside = widen(plan->room->box, 0.001f - SW_WALL - gangway, 0.001f - SW_WALL - gangway);
    if (box.min.x < inside.min.x - 0.01f || box.min.y < inside.min.y - 0.01f ||
        box.max.x > inside.max.x + 0.01f || box.max.y > inside.max.y + 0.01f)
        return false;
    for (int i = 0; i < plan->claims; i++)
        if (overlap(i < plan->house->openings ? box : widen(box, gangway + 0.05f, gangway + 0.05f),
                    plan->claim[i]))
            return false;
    return true;
}

// What is low blocks no way through the air.
static float gangway_for(const piece *item) { return item->top < 1 ? GANGWAY / 3 : GANGWAY; }

static void place(sw_model *model, layout *plan, const piece *item) {
    for (int attempt = 0; attempt < ATTEMPTS * (item->placing == FREE ? 5 : 1); attempt++) {
        const int side = sw_pick_below(model, 4);
        const sw_wall wall = sw_wall_of(plan->house, plan->room, side);
        const float across = sw_wall_of(plan->house, plan->room, (side + 1) % 4).length;
        const float x = sw_pick(model, item->width / 2, wall.length - item->width / 2);
        const float y = item->placing == FREE ? sw_pick(model, GANGWAY, across / 2) : 0;
        model->frame = wall.frame;
        sw_enter(model, (sw_vec3){x, y}, 0);
        const sw_box box =
            sw_box_from_frame(model->frame, (sw_box){{-item->width / 2, 0, item->bottom},
                                                     {item->width / 2, item->depth, item->top}});
        if (!has_room(plan, box, item->placing == FREE ? gangway_for(item) : 0)) continue;
        plan->claim[plan->claims++] = box;
        item->build(model, &plan->room->decor, item->width, item->depth);
        return;
    }
}

static void place_all(sw_model *model, layout *plan, const piece *list) {
    for (const piece *item = list; item->build; item++)
        for (int i = 0; i < item->count; i++) place(model, plan, item);
}

void sw_furnish_room(sw_model *model, const sw_house *house, const sw_room *room) {
    layout plan = {house, room};
    claim_openings(&plan);
    place_all(model, &plan, CONTENTS[room->use]);
    place_all(model, &plan, EVERY_ROOM);
    if (room->use != SW_HALL) return;
    const sw_vec3 middle = sw_lerp(room->box.min, room->box.max, 0.5f);
    model->frame = (sw_pose){{middle.x, middle.y - 0.55f, 0}, SW_NO_ROTATION};
    sw_add_runner(model, &room->decor, room->box.max.x - room->box.min.x - 3, 1.1f);
}
