// Houses from outside: walls, windows, doors, shops, balconies and roofs. Heights are whole courses of
// bricks.
#include "scenes/worlds/town.h"

constexpr float GROUND_STOREY = 3.52f; // m
constexpr float STOREY = 2.88f;        // m
constexpr float WALL = 0.3f;           // m thick
constexpr float RECESS = 0.16f;        // m, of windows and doors
constexpr unsigned ENDS = 3;           // a box's faces towards -x and +x
constexpr unsigned JUTTING = ENDS | SW_FRONT | SW_TOP | SW_BOTTOM;

typedef struct style {
    sw_material wall, base, trim, paint, glass;
    float bay, window; // m wide
    bool has_shutters, has_balconies, has_flowers;
} style;

sw_material sw_pick_paint(sw_model *model) {
    static const uint32_t PAINTS[] = {0x2f4f40, 0x2d4260, 0x7c2c28, 0x2b2c2e,
                                      0x5c7c84, 0x5a3c2a, 0xa87c2c, 0x6f7f62};
    return (sw_material){SW_CONCRETE, sw_colour(SW_PICK_FROM(model, PAINTS))};
}

sw_material sw_pick_masonry(sw_model *model) {
    static const uint32_t BRICKS[] = {0x8c4f3a, 0x74463a, 0xa08862, 0x955f44, 0x5e5450},
                          STUCCOS[] = {0xcfc6b2, 0xc9a96e, 0xbf9078, 0xa9b0a8,
                                       0xd2cfc6, 0x9aa9b2, 0xb8a78c, 0xb07a58};
    if (sw_chance(model, 0.45f))
        return (sw_material){SW_COURSES, sw_colour(SW_PICK_FROM(model, BRICKS)), sw_colour(0x938b7e)};
    return (sw_material){SW_STUCCO, sw_colour(SW_PICK_FROM(model, STUCCOS))};
}

void sw_add_masonry(sw_model *model, sw_box box, unsigned faces, sw_material masonry) {
    if (box.max.x - box.min.x < 0.01f || box.max.z - box.min.z < 0.01f) return;
    if (masonry.pattern == SW_COURSES)
        sw_add_courses(model, box, faces, masonry, 0.24f, 0.08f);
    else if (masonry.has_joint && faces == SW_FRONT)
        sw_add_tiled_box(model, box, SW_FRONT, (sw_tiling){masonry, 0.9f, 0.42f, 0.5f, 0.14f});
    else
        sw_add_box_faces(model, box, faces, masonry);
}

void sw_add_arch(sw_model *model, sw_box box, sw_material stone) {
    constexpr int STONES = 11;
    const sw_material wedge = {stone.pattern, stone.colour, .has_joint = true,
                               .joint = sw_scale(stone.colour, 0.6f)};
    sw_vec3 curve[STONES + 1];
    for (int i = 0; i <= STONES; i++)
        curve[i] = (sw_vec3){sw_mix(box.min.x, box.max.x, 0.5f - 0.5f * sw_cos(SW_PI * i / STONES)), 0,
                             sw_mix(box.min.z, box.max.z - 0.3f, sw_sin(SW_PI * i / STONES))};
    for (const sw_vec3 *a = curve, *b = a + 1; a < curve + STONES; a++, b++) {
        const float back = box.min.y, front = box.max.y, top = box.max.z;
        sw_add_sheet(
            model,
            (sw_vec3[]){{b->x, front, b->z}, {a->x, front, a->z}, {b->x, front, top}, {a->x, front, top}},
            stone);
        sw_add_sheet(
            model, (sw_vec3[]){{a->x, back, a->z}, {b->x, back, b->z}, {a->x, back, top}, {b->x, back, top}},
            stone);
        sw_add_sheet(
            model,
            (sw_vec3[]){{b->x, back, b->z}, {a->x, back, a->z}, {b->x, front, b->z}, {a->x, front, a->z}},
            wedge);
    }
}

void sw_add_railing(sw_model *model, float from, float to, float bottom, float top, float pitch) {
    const sw_material iron = sw_painted(0x26292a);
    const int gaps = sw_max_int(1, (int)((to - from) / pitch));
    for (int bar = 0; bar <= gaps; bar++) {
        const float x = sw_mix(from, to, (float)bar / gaps);
        const bool is_post = bar % 12 == 0 || bar == gaps;
        sw_add_rod(model, (sw_vec3){x, 0, bottom}, (sw_vec3){x, 0, top}, is_post ? 0.028f : 0.009f, iron);
    }
    for (int rail = 0; rail < 2; rail++) {
        const float z = sw_mix(bottom, top, rail ? 0.93f : 0.1f);
        sw_add_rod(model, (sw_vec3){from, 0, z}, (sw_vec3){to, 0, z}, 0.016f, iron);
    }
}

static sw_box slab(float left, float right, float back, float front, float bottom, float top) {
    return (sw_box){{left, back, bottom}, {right, front, top}};
}

// Closes a hole in the wall with a pane or a door, and lines it.
static void fill_hole(sw_model *model, sw_box hole, sw_material filling, sw_material lining) {
    constexpr float BREADTH = 0.1f;
    const float left = hole.min.x, right = hole.max.x, bottom = hole.min.z, top = hole.max.z;
    filling.seed = (uint32_t)model->patches;
    sw_add_box_faces(model, slab(left, right, -WALL, -RECESS, bottom, top), SW_FRONT, filling);
    sw_add_box_faces(model, slab(left - BREADTH, left, -RECESS, 0.03f, bottom, top), SW_FRONT | 2, lining);
    sw_add_box_faces(model, slab(right, right + BREADTH, -RECESS, 0.03f, bottom, top), SW_FRONT | 1, lining);
    sw_add_box_faces(model, slab(left - 0.14f, right + 0.14f, -RECESS, 0.06f, top, top + 0.18f),
                     SW_FRONT | SW_BOTTOM, lining);
    sw_add_box_faces(model, slab(left - 0.14f, right + 0.14f, -RECESS, 0.1f, bottom - 0.08f, bottom),
                     SW_FRONT | SW_TOP | SW_BOTTOM, lining);
}

static void add_balcony(sw_model *model, const style *look, sw_box hole) {
    constexpr float DEPTH = 0.75f;
    const float left = hole.min.x - 0.35f, right = hole.max.x + 0.35f, floor = hole.min.z;
    sw_add_box_faces(model, slab(left, right, 0, DEPTH, floor - 0.14f, floor), JUTTING, look->trim);
    for (int side = 0; side < 3; side++) {
        const sw_pose outer =
            sw_enter(model, side == 2 ? (sw_vec3){left, DEPTH - 0.04f} : (sw_vec3){side ? left : right},
                     side == 2 ? 0 : SW_PI / 2);
        sw_add_railing(model, 0, side == 2 ? right - left : DEPTH, floor, floor + 0.95f, 0.14f);
        model->frame = outer;
    }
}

static void add_window(sw_model *model, const style *look, sw_box hole) {
    static const uint32_t BLOOMS[] = {0xc02c34, 0xd070a0, 0xe0dcd0};
    fill_hole(model, hole, look->glass, look->trim);
    const float left = hole.min.x, right = hole.max.x, sill = hole.min.z, leaf = 0.42f * (right - left);
    for (int side = 0; side < 2 && look->has_shutters; side++) {
        const float x = side ? right + 0.08f : left - 0.08f - leaf;
        sw_add_box_faces(model, slab(x, x + leaf, 0, 0.06f, sill, hole.max.z), SW_FRONT | ENDS,
                         (sw_material){SW_SLATS, look->paint.colour});
    }
    if (!look->has_flowers || sill > 5 || model->weather.season == SW_WINTER || sw_chance(model, 0.4f))
        return;
    sw_foliage blooms = sw_pick_foliage(model, true);
    sw_add_box_faces(model, slab(left, right, 0.1f, 0.28f, sill - 0.12f, sill + 0.05f), JUTTING,
                     sw_painted(0x6a4634));
    blooms.length = 0.02f, blooms.width = 0.013f, blooms.density = 1;
    const sw_vec3 bloom = sw_colour(SW_PICK_FROM(model, BLOOMS));
    for (int plant = 0; plant < 5; plant++) {
        blooms.accent = plant % 2 ? blooms.colour : bloom;
        sw_add_clump(model, (sw_vec3){sw_mix(left, right, 0.1f + 0.2f * plant), 0.2f, sill + 0.14f}, 0.14f, 1,
                     &blooms);
    }
}

static void add_door(sw_model *model, const style *look, sw_box hole) {
    const float left = hole.min.x, right = hole.max.x, transom = hole.max.z - 0.45f;
    fill_hole(model, hole, look->glass, look->trim);
    sw_material leaf = look->paint;
    leaf.has_joint = true;
    leaf.joint = sw_scale(leaf.colour, 0.35f);
    sw_add_tiled_box(model, slab(left, right, -RECESS, 0.04f - RECESS, hole.min.z, transom), SW_FRONT,
                     (sw_tiling){leaf, (right - left) / 2, 0.7f, 0, 0.1f});
    sw_add_box(model, slab(right - 0.16f, right - 0.12f, 0.04f - RECESS, -0.06f, 1.25f, 1.45f),
               sw_painted(0xb0a070));
    for (int step = 0; step < 2; step++)
        sw_add_box_faces(
            model,
            slab(left - 0.25f, right + 0.25f, 0, 0.64f - 0.3f * step, 0.16f * step, 0.16f * step + 0.158f),
            JUTTING & ~SW_BOTTOM, (sw_material){SW_CONCRETE, sw_colour(0x8e8a82)});
}

static void add_awning(sw_model *model, float left, float right, sw_vec3 colour) {
    const int stripes = 2 * (int)((right - left) / 0.4f) + 1;
    const bool is_striped = sw_chance(model, 0.6f);
    for (int i = 0; i < stripes; i++) {
        const float a = sw_mix(left, right, (float)i / stripes), b = sw_mix(left, right, (i + 1.f) / stripes);
        const sw_material cloth = {SW_STUCCO, i % 2 && is_striped ? sw_colour(0xc8c2b2) : colour};
        sw_add_sheet(model, (sw_vec3[]){{a, 0, 2.8f}, {b, 0, 2.8f}, {a, 1.1f, 2.3f}, {b, 1.1f, 2.3f}}, cloth);
        sw_add_sheet(model, (sw_vec3[]){{b, 1.1f, 2.12f}, {a, 1.1f, 2.12f}, {b, 1.1f, 2.3f}, {a, 1.1f, 2.3f}},
                     cloth);
    }
}

typedef enum storey_kind : int { UPPER, DWELLING, SHOP } storey_kind;

static void add_storey(sw_model *model, const style *look, storey_kind kind, float from, float to,
                       float floor) {
    const int bays = sw_max_int(1, (int)roundf((to - from) / look->bay)), door = sw_pick_below(model, bays);
    const float pitch = (to - from) / bays, ceiling = floor + (kind == UPPER ? STOREY : GROUND_STOREY);
    const sw_material wall = kind == UPPER ? look->wall : kind == SHOP ? look->paint : look->base;
    sw_material display = look->glass;
    display.pattern = SW_SHOP_WINDOW, display.accent = sw_scale(look->paint.colour, 0.6f);
    float done = from;
    for (int bay = 0; bay < bays; bay++) {
        const bool is_door = kind != UPPER && bay == door && bays > 1;
        const bool is_balcony = kind == UPPER && look->has_balconies && floor < 8 && bay % 2 == 1;
        const float middle = from + (bay + 0.5f) * pitch,
                    half = sw_min(kind == SHOP && !is_door ? 2 : look->window / 2, pitch / 2 - 0.25f);
        const float sill = is_door || is_balcony ? 0.32f : kind == DWELLING ? 1.28f : 0.64f;
        const sw_box hole =
            slab(middle - half, middle + half, 0, 0, floor + sill, ceiling - (kind == SHOP ? 0.96f : 0.64f));
        sw_add_masonry(model, slab(done, hole.min.x, -WALL, 0, floor, ceiling), SW_FRONT, wall);
        sw_add_masonry(model, slab(hole.min.x, hole.max.x, -WALL, 0, floor, hole.min.z), SW_FRONT, wall);
        sw_add_masonry(model, slab(hole.min.x, hole.max.x, -WALL, 0, hole.max.z, ceiling), SW_FRONT, wall);
        done = hole.max.x;
        if (is_door)
            add_door(model, look, hole);
        else if (kind == SHOP)
            fill_hole(model, hole, display, look->paint);
        else
            add_window(model, look, hole);
        if (is_balcony) add_balcony(model, look, hole);
    }
    sw_add_masonry(model, slab(done, to, -WALL, 0, floor, ceiling), SW_FRONT, wall);
    if (kind != SHOP) return;
    sw_add_box_faces(model, slab(from + 0.3f, to - 0.3f, 0, 0.08f, 2.84f, 3.4f), SW_FRONT | SW_BOTTOM,
                     (sw_material){SW_LETTERING, sw_scale(look->paint.colour, 0.7f), sw_colour(0xe0d8bc),
                                   (uint32_t)model->patches});
    if (sw_chance(model, 0.55f))
        add_awning(model, from + 0.3f, to - 0.3f, sw_scale(sw_pick_paint(model).colour, 1.5f));
}

static void add_weeds(sw_model *model, float length, bool may_climb) {
    for (int weed = 0; weed < length; weed++)
        sw_add_tuft(model, (sw_vec3){sw_pick(model, 0, length), 0.06f}, 0.14f);
    if (!may_climb || sw_chance(model, 0.65f)) return;
    const float x = sw_chance(model, 0.5f) ? 0.9f : length - 0.9f;
    sw_add_creeper(model, (sw_vec3){x, 0.05f}, 2.4f, sw_pick(model, 3, 6));
}

static void add_facade(sw_model *model, const style *look, const sw_building *building, int side,
                       float length, float eaves) {
    const storey_kind kind = building->has_shop && 1 << side == SW_SOUTH ? SHOP : DWELLING;
    const bool has_passage = building->has_passage && side % 2 == 0;
    add_storey(model, look, kind, 0, has_passage ? (length - SW_PASSAGE_WIDTH) / 2 : length, 0);
    if (has_passage) add_storey(model, look, kind, (length + SW_PASSAGE_WIDTH) / 2, length, 0);
    for (int storey = 1; storey < building->storeys; storey++)
        add_storey(model, look, UPPER, 0, length, GROUND_STOREY + (storey - 1) * STOREY);
    sw_add_box_faces(model, slab(0, length, 0, 0.1f, GROUND_STOREY - 0.08f, GROUND_STOREY + 0.1f), JUTTING,
                     look->trim);
    sw_add_box_faces(model, slab(-0.1f, length + 0.1f, 0, 0.14f, eaves - 0.36f, eaves - 0.14f), JUTTING,
                     look->trim);
    sw_add_box_faces(model, slab(-0.3f, length + 0.3f, -WALL, 0.36f, eaves - 0.14f, eaves + 0.02f),
                     JUTTING & ~SW_TOP, look->trim);
    if (sw_coarseness(model, (sw_vec3){length / 2}) < 1.5f) add_weeds(model, length, kind == DWELLING);
    const sw_material zinc = {SW_CONCRETE, sw_colour(0x55585a)};
    sw_add_rod(model, (sw_vec3){0.18f, 0.09f, 0}, (sw_vec3){0.18f, 0.09f, eaves - 0.3f}, 0.045f, zinc);
}

// Each slope is built as a wall that leans back.
static void add_roof(sw_model *model, const style *look, sw_box plot, float eaves) {
    static const uint32_t TILES[] = {0x8a4c36, 0x4c4e54, 0x6c4638};
    const sw_vec3 tile = sw_colour(SW_PICK_FROM(model, TILES)), size = sw_sub(plot.max, plot.min);
    const float rise = sw_pick(model, 2, 3.2f), run = size.y / 2;
    for (int side = 0; side < 2; side++) {
        const sw_pose outer = sw_enter(
            model, side ? (sw_vec3){plot.max.x, plot.min.y, eaves} : (sw_vec3){plot.min.x, plot.max.y, eaves},
            side * SW_PI);
        sw_add_sheet(model, (sw_vec3[]){{0, 0, 0}, {0, -size.y, 0}, {0, -run, rise}, {0, -run, rise}},
                     (sw_material){SW_STUCCO, look->wall.colour});
        const float x = sw_pick(model, 0.3f, size.x - 1.3f);
        sw_add_masonry(model, slab(x, x + 0.96f, -0.6f * run - 0.5f, -0.6f * run, 0.96f, rise + 0.8f),
                       ENDS | SW_FRONT | SW_BACK, look->wall);
        sw_enter_tilted(model, (sw_vec3){0, 0.3f, 0}, (sw_vec3){1, 0, 0}, sw_atan2(run + 0.3f, rise));
        sw_add_courses(model,
                       slab(-0.15f, size.x + 0.15f, -0.1f, 0, 0, sw_length((sw_vec3){run + 0.3f, rise})),
                       SW_FRONT, (sw_material){SW_COURSES, tile, sw_scale(tile, 0.4f)}, 0.25f, 0.25f);
        model->frame = outer;
    }
}

// The solid inside of the house, with the passage through it.
static void add_core(sw_model *model, const style *look, const sw_building *building, float eaves) {
    const sw_box plot = building->plot;
    sw_box core =
        slab(plot.min.x + WALL, plot.max.x - WALL, plot.min.y + WALL, plot.max.y - WALL, -0.3f, eaves);
    if (building->has_passage) {
        const float left = (plot.min.x + plot.max.x - SW_PASSAGE_WIDTH) / 2, right = left + SW_PASSAGE_WIDTH;
        const float south = plot.min.y - 0.05f, north = plot.max.y + 0.05f;
        sw_add_box_faces(model, slab(core.min.x, left - 0.2f, core.min.y, core.max.y, -0.3f, GROUND_STOREY),
                         SW_NO_FACES, look->wall);
        sw_add_box_faces(model, slab(right + 0.2f, core.max.x, core.min.y, core.max.y, -0.3f, GROUND_STOREY),
                         SW_NO_FACES, look->wall);
        sw_add_box_faces(model, slab(left - 0.25f, left + 0.02f, south, north, 0, GROUND_STOREY),
                         ENDS | SW_FRONT | SW_BACK, look->trim);
        sw_add_box_faces(model, slab(right - 0.02f, right + 0.25f, south, north, 0, GROUND_STOREY),
                         ENDS | SW_FRONT | SW_BACK, look->trim);
        sw_add_arch(model, slab(left + 0.02f, right - 0.02f, south, north, 2.1f, GROUND_STOREY), look->trim);
        core.min.z = GROUND_STOREY;
    }
    sw_add_box_faces(model, core, SW_NO_FACES, look->wall);
}

static style pick_style(sw_model *model) {
    static const uint32_t STONES[] = {0xc4bfb2, 0xb0a590, 0x9c9a94},
                          FRAMES[] = {0xd8d6ce, 0xd8d6ce, 0x3a3430};
    style look = {sw_pick_masonry(model)};
    look.paint = sw_pick_paint(model);
    look.trim = (sw_material){SW_STUCCO, sw_colour(SW_PICK_FROM(model, STONES))};
    look.glass = (sw_material){SW_WINDOW, sw_tint(model->weather.zenith, model->weather.haze),
                               sw_colour(SW_PICK_FROM(model, FRAMES))};
    const sw_vec3 stone = sw_scale(look.trim.colour, sw_pick(model, 0.45f, 0.85f));
    look.base = sw_chance(model, 0.5f)
                    ? look.wall
                    : (sw_material){SW_CONCRETE, stone, .has_joint = true, .joint = sw_scale(stone, 0.45f)};
    look.bay = sw_pick(model, 2.2f, 2.9f);
    look.has_shutters = look.wall.pattern == SW_STUCCO && sw_chance(model, 0.5f);
    look.window = sw_pick(model, 0.95f, look.has_shutters ? 1.05f : 1.45f);
    look.has_balconies = sw_chance(model, 0.4f);
    look.has_flowers = sw_chance(model, 0.4f);
    return look;
}

void sw_add_building(sw_model *model, sw_building building) {
    const style look = pick_style(model);
    const sw_vec3 low = building.plot.min, high = building.plot.max;
    const sw_vec3 corner[] = {{low.x, high.y}, {low.x, low.y}, {high.x, low.y}, {high.x, high.y}};
    const float eaves = GROUND_STOREY + (building.storeys - 1) * STOREY;
    add_core(model, &look, &building, eaves);
    for (int side = 0; side < 4; side++) {
        const float length = side % 2 ? high.y - low.y : high.x - low.x;
        const sw_pose outer = sw_enter(model, corner[side], side * SW_PI / 2);
        if (building.facades >> side & 1)
            add_facade(model, &look, &building, side, length, eaves);
        else
            sw_add_masonry(model, slab(0, length, -WALL, 0, GROUND_STOREY + STOREY, eaves), SW_FRONT,
                           look.wall);
        model->frame = outer;
    }
    if (building.storeys < 6) add_roof(model, &look, building.plot, eaves);
}
