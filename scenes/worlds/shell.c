// A room's floor, ceiling, walls, doorways and windows.
#include "scenes/worlds/house.h"

constexpr float MAX_PANE = 0.5f; // m between glazing bars: glass has no splats, so the bars keep a drone in

sw_box sw_box_from_frame(sw_pose frame, sw_box box) {
    const sw_vec3 a = sw_add(frame.position, sw_rotate(frame.orientation, box.min));
    return sw_box_grow((sw_box){a, a}, sw_add(frame.position, sw_rotate(frame.orientation, box.max)));
}

sw_wall sw_wall_of(const sw_house *house, const sw_room *room, int side) {
    const sw_vec3 low = room->box.min, high = room->box.max;
    const sw_vec3 corner[] = {{low.x, low.y + SW_WALL},
                              {high.x - SW_WALL, low.y},
                              {high.x, high.y - SW_WALL},
                              {low.x + SW_WALL, high.y}};
    const bool is_outer[] = {low.y == 0, high.x == house->size.x, high.y == house->size.y, low.x == 0};
    return (sw_wall){{corner[side], sw_quat_about((sw_vec3){0, 0, 1}, side * SW_PI / 2)},
                     side % 2 ? high.y - low.y : high.x - low.x,
                     is_outer[side]};
}

// The wall's first opening past `from`, in the wall's frame.
static bool next_opening(const sw_house *house, const sw_wall *wall, float from, sw_opening *next) {
    const sw_quat turn = sw_quat_inverse(wall->frame.orientation);
    const sw_pose into_wall = {sw_rotate(turn, sw_scale(wall->frame.position, -1)), turn};
    next->box.min.x = wall->length;
    for (const sw_opening *opening = house->opening; opening < house->opening + house->openings; opening++) {
        const sw_box box = sw_box_from_frame(into_wall, opening->box);
        if (fabsf(box.min.y + SW_WALL) + fabsf(box.max.y + SW_WALL) < 0.01f && box.min.x > from &&
            box.min.x < next->box.min.x)
            *next = (sw_opening){box, opening->is_window};
    }
    return next->box.min.x < wall->length;
}

static void add_panelling(sw_model *model, const sw_decor *decor, float left, float right) {
    sw_material board = {SW_PLAIN, sw_lerp(decor->cabinet.colour, decor->trim.colour, 0.2f),
                         .has_joint = true};
    board.joint = sw_scale(board.colour, 0.55f);
    sw_add_tiled_box(model, (sw_box){{left, 0, 0.11f}, {right, 0.01f, 1}}, SW_FRONT,
                     (sw_tiling){board, 0.22f, 1, 0, 0.04f});
    sw_add_box_faces(model, (sw_box){{left, 0, 1}, {right, 0.022f, 1.05f}}, SW_FRONT | SW_TOP, decor->trim);
}

static void add_masonry(sw_model *model, const sw_room *room, const sw_wall *wall, sw_box face,
                        sw_material paint) {
    face.min.y = wall->is_outer ? -SW_WALL - SW_OUTER_WALL : -SW_WALL;
    face.max.y = 0;
    unsigned faces = wall->is_outer ? SW_ALL_FACES : SW_ALL_FACES & ~SW_BACK;
    if (face.max.z == room->box.max.z) faces &= ~SW_TOP;
    if (face.min.z == 0) faces &= ~SW_BOTTOM;
    sw_add_box_faces(model, face, faces, paint);
    if (room->is_panelled && face.min.z == 0 && face.max.z == room->box.max.z)
        add_panelling(model, &room->decor, face.min.x, face.max.x);
    if (face.min.z == 0)
        sw_add_box_faces(model, (sw_box){{face.min.x, 0, 0}, {face.max.x, 0.018f, 0.11f}}, SW_FRONT | SW_TOP,
                         room->decor.trim);
}

static void add_window(sw_model *model, const sw_decor *decor, sw_box hole, bool dark_frame) {
    const sw_material frame = dark_frame ? (sw_material){SW_PLAIN, sw_colour(0x2c2e31)} : decor->trim;
    const float left = hole.min.x, right = hole.max.x, sill = hole.min.z, top = hole.max.z;
    sw_add_surround(model, (sw_box){{left, -0.2f, sill}, {right, -0.14f, top}}, 0.06f, true, frame);
    const int panes = (int)ceilf((right - left) / MAX_PANE);
    for (int bar = 1; bar < panes; bar++) {
        const float x = sw_mix(left, right, (float)bar / panes);
        sw_add_box(model, (sw_box){{x - 0.018f, -0.19f, sill + 0.06f}, {x + 0.018f, -0.15f, top - 0.06f}},
                   frame);
    }
    sw_add_box(model, (sw_box){{left + 0.06f, -0.185f, top - 0.52f}, {right - 0.06f, -0.142f, top - 0.48f}},
               frame);
    sw_add_box(model, (sw_box){{left - 0.04f, -0.14f, sill - 0.02f}, {right + 0.04f, 0.05f, sill + 0.02f}},
               decor->trim);
    if (sill < 0.8f) return;
    const sw_material enamel = {SW_PLAIN, decor->trim.colour, .has_joint = true,
                                .joint = sw_scale(decor->trim.colour, 0.45f)};
    const sw_box radiator = {{left + 0.2f, 0, 0.18f}, {right - 0.2f, 0.08f, 0.72f}};
    sw_add_tiled_box(model, radiator, SW_FRONT, (sw_tiling){enamel, 0.07f, 0.54f});
    sw_add_box_faces(model, radiator, SW_ALL_FACES & ~(SW_FRONT | SW_BACK), decor->trim);
}

static void add_curtains(sw_model *model, const sw_decor *decor, sw_box hole) {
    const sw_material cloth = {SW_PLAIN, sw_lerp(decor->accent, decor->trim.colour, 0.3f), .glow = 0.15f};
    const float left = hole.min.x - 0.35f, right = hole.max.x + 0.35f, rail = hole.max.z + 0.15f;
    sw_add_rod(model, (sw_vec3){left - 0.05f, 0.12f, rail}, (sw_vec3){right + 0.05f, 0.12f, rail}, 0.012f,
               decor->metal);
    sw_add_curtain(model, left, left + 0.45f, rail, cloth);
    sw_add_curtain(model, right - 0.45f, right, rail, cloth);
}

static void add_doorway(sw_model *model, const sw_decor *decor, sw_box hole) {
    sw_add_surround(
        model, (sw_box){{hole.min.x - 0.08f, -SW_WALL, 0}, {hole.max.x + 0.08f, 0.025f, hole.max.z + 0.08f}},
        0.09f, false, decor->trim);
    const float x = hole.max.x + 0.2f; // a light switch
    sw_add_box(model, (sw_box){{x, 0, 1.1f}, {x + 0.08f, 0.012f, 1.18f}}, decor->trim);
}

// A wall without openings may be of bare brick, or boarded.
static void add_cladding(sw_model *model, const sw_room *room, const sw_wall *wall) {
    const sw_material brick = {SW_STONE, sw_colour(0x9e6248), .has_joint = true,
                               .joint = sw_colour(0xa89c8c)};
    sw_material board = room->decor.wood;
    board.has_joint = true;
    board.joint = sw_scale(board.colour, 0.2f);
    const sw_tiling tiling = sw_chance(model, 0.6f) ? (sw_tiling){brick, 0.3f, 0.1f, 0.5f, 0.4f}
                                                    : (sw_tiling){board, 0.16f, 4, 0, 0.15f};
    sw_add_tiled_box(model, (sw_box){{SW_WALL, 0, 0.11f}, {wall->length - SW_WALL, 0.008f, room->box.max.z}},
                     SW_FRONT, tiling);
}

static void add_wall(sw_model *model, const sw_house *house, const sw_room *room, int side, bool is_feature,
                     bool has_curtains) {
    const sw_wall wall = sw_wall_of(house, room, side);
    const float height = house->size.z;
    sw_material paint = room->paint;
    if (is_feature) paint.colour = sw_lerp(room->decor.accent, paint.colour, 0.2f);
    model->frame = wall.frame;
    float done = 0;
    sw_opening next = {};
    while (next_opening(house, &wall, done, &next)) {
        const sw_box hole = next.box;
        add_masonry(model, room, &wall, (sw_box){{done}, {hole.min.x, 0, height}}, paint);
        add_masonry(model, room, &wall, (sw_box){{hole.min.x, 0, hole.max.z}, {hole.max.x, 0, height}},
                    paint);
        done = hole.max.x;
        if (!next.is_window) {
            add_doorway(model, &room->decor, hole);
            continue;
        }
        add_masonry(model, room, &wall, (sw_box){{hole.min.x}, {hole.max.x, 0, hole.min.z}}, paint);
        add_window(model, &room->decor, hole, room->decor.metal.colour.x < 0.1f && !has_curtains);
        if (has_curtains) add_curtains(model, &room->decor, hole);
    }
    add_masonry(model, room, &wall, (sw_box){{done}, {wall.length, 0, height}}, paint);
    if (done == 0 && !room->is_panelled && sw_chance(model, is_feature ? 0.7f : 0.15f))
        add_cladding(model, room, &wall);
}

// A lowered border round the ceiling, with small lights let into it.
static void add_soffit(sw_model *model, const sw_house *house, const sw_room *room) {
    constexpr float BREADTH = 0.5f;
    const float underside = house->size.z - 0.2f;
    for (int side = 0; side < 4; side++) {
        const sw_wall wall = sw_wall_of(house, room, side);
        model->frame = wall.frame;
        sw_add_box_faces(
            model,
            (sw_box){{SW_WALL, 0, underside}, {wall.length - SW_WALL - BREADTH, BREADTH, house->size.z}},
            SW_FRONT | SW_BOTTOM, (sw_material){SW_PLASTER, room->decor.trim.colour});
        const int lights = (int)(wall.length / 2);
        for (int i = 0; i < lights; i++)
            sw_add_downlight(model, &room->decor,
                             (sw_vec3){wall.length * (i + 0.5f) / lights, 0.3f, underside});
    }
}

static void add_ceiling(sw_model *model, const sw_house *house, const sw_room *room) {
    const sw_vec3 low = room->box.min, high = room->box.max;
    sw_add_box_faces(model, (sw_box){{low.x, low.y, high.z}, {high.x, high.y, high.z + SW_WALL}}, SW_BOTTOM,
                     (sw_material){SW_PLASTER, room->decor.trim.colour});
    const int columns = sw_max_int(1, (int)roundf((high.x - low.x) / 3.4f)),
              rows = sw_max_int(1, (int)roundf((high.y - low.y) / 3.4f));
    const float power =
        (room->use == SW_HALL ? 0.22f : 0.13f) * (high.x - low.x) * (high.y - low.y) / (columns * rows);
    const bool has_beams = sw_chance(model, room->use == SW_LIVING_ROOM ? 0.9f : 0.25f);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++)
            sw_add_ceiling_lamp(model, &room->decor, sw_mix(low.x, high.x, (column + 0.5f) / columns),
                                sw_mix(low.y, high.y, (row + 0.5f) / rows), power);
        for (int beam = 0; beam < 2 && has_beams; beam++) {
            const float y = sw_mix(low.y, high.y, (row + 0.25f + 0.5f * beam) / rows);
            sw_add_box_faces(
                model,
                (sw_box){{low.x + SW_WALL, y - 0.08f, high.z - 0.2f}, {high.x - SW_WALL, y + 0.08f, high.z}},
                SW_FRONT | SW_BACK | SW_BOTTOM, room->decor.wood);
        }
    }
    if (!has_beams && room->use != SW_HALL && sw_chance(model, 0.6f)) add_soffit(model, house, room);
}

void sw_build_room(sw_model *model, const sw_house *house, const sw_room *room) {
    model->frame = (sw_pose){.orientation = SW_NO_ROTATION};
    const sw_box box = room->box;
    sw_add_tiled_box(model, (sw_box){{box.min.x, box.min.y, -SW_WALL}, {box.max.x, box.max.y, 0}}, SW_TOP,
                     room->floor);
    add_ceiling(model, house, room);
    const int feature = sw_pick_below(model, 5);
    const bool has_curtains = room->use != SW_HALL && sw_chance(model, 0.6f);
    for (int side = 0; side < 4; side++) add_wall(model, house, room, side, side == feature, has_curtains);
}
