// Measures are in metres, and are those of ordinary furniture.
#include "scenes/worlds/furniture.h"

constexpr sw_vec3 X_AXIS = {1, 0, 0};

// A box centred on x.
static sw_box slab(float x, float width, float back, float front, float bottom, float top) {
    return (sw_box){{x - width / 2, back, bottom}, {x + width / 2, front, top}};
}

static sw_material painted(uint32_t code) { return (sw_material){SW_PLAIN, sw_colour(code)}; }

static void add_legs(sw_model *model, sw_box under, float thickness, sw_material material) {
    for (int leg = 0; leg < 4; leg++) {
        const float x = leg % 2 ? under.max.x - thickness : under.min.x + thickness;
        const float y = leg / 2 ? under.max.y - 1.5f * thickness : under.min.y + thickness / 2;
        sw_add_box_faces(model, slab(x, thickness, y, y + thickness, 0, under.min.z),
                         SW_ALL_FACES & ~(SW_TOP | SW_BOTTOM), material);
    }
}

static void add_table(sw_model *model, sw_box top, sw_material surface, sw_material frame) {
    sw_add_box(model, top, surface);
    const sw_box apron = {{top.min.x + 0.05f, top.min.y + 0.05f, top.min.z - 0.05f},
                          {top.max.x - 0.05f, top.max.y - 0.05f, top.min.z}};
    sw_add_box(model, apron, frame);
    add_legs(model, apron, 0.05f, frame);
}

static void add_rug(sw_model *model, float width, float back, float front) {
    sw_add_box_faces(model, slab(0, width, back, front, 0, 0.012f), SW_TOP, sw_pick_material(model, SW_RUG));
}

// A cushion that leans back from its lower edge.
static void add_cushion(sw_model *model, sw_vec3 foot, sw_vec3 size, float lean, sw_material cloth) {
    const sw_pose outer = sw_enter_tilted(model, foot, X_AXIS, lean);
    sw_add_rounded_box(model, slab(0, size.x, 0, size.y, 0, size.z), 0.45f * size.y, cloth);
    model->frame = outer;
}

static void add_sofa(sw_model *model, const sw_decor *decor, sw_vec3 place, float yaw, int seats,
                     sw_material cloth) {
    const sw_pose outer = sw_enter(model, place, yaw);
    const float inner = 0.68f * seats;
    const sw_box base = slab(0, inner + 0.3f, 0.03f, 0.88f, 0.12f, 0.3f);
    add_legs(model, base, 0.04f, decor->wood);
    sw_add_rounded_box(model, base, 0.03f, cloth);
    sw_add_rounded_box(model, slab(0, inner + 0.2f, 0, 0.18f, 0.14f, 0.78f), 0.05f, cloth);
    for (int side = -1; side <= 1; side += 2) {
        sw_add_rounded_box(model, slab(side * (inner / 2 + 0.09f), 0.18f, 0.01f, 0.9f, 0.13f, 0.62f), 0.06f,
                           cloth);
        const sw_pattern weave = sw_chance(model, 0.3f) ? SW_STRIPES : SW_FABRIC;
        if (seats > 1 || side > 0)
            add_cushion(model, (sw_vec3){side * (inner / 2 - 0.26f), 0.44f, 0.44f},
                        (sw_vec3){0.42f, 0.13f, 0.38f}, 0.45f, sw_pick_material(model, weave));
    }
    for (int seat = 0; seat < seats; seat++) {
        const float x = 0.68f * (seat + 0.5f) - inner / 2;
        sw_add_rounded_box(model, slab(x, 0.67f, 0.18f, 0.93f, 0.3f, 0.46f), 0.06f, cloth);
        add_cushion(model, (sw_vec3){x, 0.2f, 0.43f}, (sw_vec3){0.66f, 0.17f, 0.46f}, 0.22f, cloth);
    }
    model->frame = outer;
}

static void add_chair(sw_model *model, const sw_decor *decor, sw_vec3 place, float yaw) {
    const sw_pose outer = sw_enter(model, place, yaw + sw_pick(model, -0.15f, 0.15f));
    const sw_box seat = slab(0, 0.45f, -0.22f, 0.22f, 0.42f, 0.48f);
    add_legs(model, seat, 0.03f, decor->wood);
    sw_add_rounded_box(model, seat, 0.025f, decor->fabric);
    sw_enter_tilted(model, (sw_vec3){0, -0.21f, 0.46f}, X_AXIS, 0.14f);
    for (int bar = -2; bar <= 2; bar++)
        sw_add_rod(model, (sw_vec3){0.09f * bar}, (sw_vec3){0.095f * bar, 0, 0.36f}, 0.009f, decor->wood);
    sw_add_box(model, slab(0, 0.44f, -0.012f, 0.012f, 0.35f, 0.43f), decor->wood);
    model->frame = outer;
}

// A carcass with a row of doors or drawers on its front.
static void add_cupboard(sw_model *model, const sw_decor *decor, sw_box box, int tiers,
                         sw_material material) {
    const sw_vec3 size = sw_sub(box.max, box.min);
    const int doors = sw_max_int(1, (int)roundf(size.x / 0.55f));
    const float width = size.x / doors, height = size.z / tiers, front = box.max.y;
    sw_tiling fronts = {material, width, height, 0, 0.04f};
    fronts.material.has_joint = true;
    fronts.material.joint = sw_scale(material.colour, 0.25f);
    sw_add_box_faces(model, (sw_box){box.min, {box.max.x, front - 0.01f, box.max.z}},
                     SW_ALL_FACES & ~SW_FRONT, material);
    sw_add_tiled_box(model, (sw_box){{box.min.x, front - 0.01f, box.min.z}, box.max}, SW_FRONT, fronts);
    for (int door = 0; door < doors; door++)
        for (int tier = 0; tier < tiers; tier++) {
            const float x = box.min.x + (door + 0.5f) * width, bottom = box.min.z + tier * height;
            const float z = sw_clamp(1.1f, bottom + 0.08f, bottom + height - 0.08f);
            sw_add_rod(model, (sw_vec3){x - 0.08f, front + 0.025f, z},
                       (sw_vec3){x + 0.08f, front + 0.025f, z}, 0.007f, decor->metal);
        }
}

static void add_ornaments(sw_model *model, float width, float y, float z, float room) {
    const int places = sw_max_int(1, (int)(width / 0.36f));
    for (int i = 0; i < places; i++)
        if (sw_chance(model, 0.65f))
            sw_add_ornament(model, (sw_vec3){width * ((i + 0.5f) / places - 0.5f), y, z}, room);
}

void sw_add_lounge(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_rug(model, width - 0.5f, 0.6f, depth);
    add_sofa(model, decor, (sw_vec3){0, 0.2f}, 0, 3, decor->fabric);
    add_table(model, slab(0, 1.2f, 1.6f, 2.25f, 0.38f, 0.42f), decor->wood, decor->metal);
    add_ornaments(model, 1.1f, 1.92f, 0.42f, 0.3f);
    const sw_material cloth = sw_pick_material(model, SW_FABRIC);
    for (int side = -1; side <= 1; side += 2)
        add_sofa(model, decor, (sw_vec3){side * (width / 2 - 0.1f), 2.2f}, side * sw_pick(model, 1.6f, 1.9f),
                 1, cloth);
    sw_add_shaded_lamp(model, decor, (sw_vec3){1.55f, 0.45f}, 1.6f);
    sw_add_plant(model, (sw_vec3){-1.6f, 0.55f}, sw_pick(model, 1.1f, 1.7f));
}

void sw_add_reading_corner(sw_model *model, const sw_decor *decor, float width, float) {
    add_sofa(model, decor, (sw_vec3){-0.25f, 0.2f}, 0, width > 2.2f ? 2 : 1,
             sw_pick_material(model, SW_FABRIC));
    const sw_vec3 foot = {width / 2 - 0.25f, 0.55f};
    sw_add_turned(model, foot, SW_OUTLINE({0.16f, 0}, {0.02f, 0.03f}, {0.02f, 0.5f}), decor->metal);
    sw_add_cylinder(model, (sw_vec3){foot.x, foot.y, 0.5f}, 0.24f, 0.03f,
                    (sw_material){SW_PLAIN, decor->wood.colour});
    sw_add_ornament(model, (sw_vec3){foot.x, foot.y, 0.53f}, 0.4f);
}

void sw_add_dining_table(sw_model *model, const sw_decor *decor, float width, float depth) {
    const float middle = depth / 2, length = width - 0.4f;
    add_table(model, slab(0, length, middle - 0.5f, middle + 0.5f, 0.71f, 0.76f), decor->wood, decor->wood);
    const int places = (int)(length / 0.65f);
    for (int i = 0; i < places; i++)
        for (int side = -1; side <= 1; side += 2) {
            const float x = length * ((i + 0.5f) / places - 0.5f);
            add_chair(model, decor, (sw_vec3){x, middle + side * sw_pick(model, 0.55f, 0.75f)},
                      side > 0 ? SW_PI : 0);
            sw_add_cylinder(model, (sw_vec3){x, middle + side * 0.32f, 0.76f}, 0.115f, 0.018f,
                            painted(0xc4c6c2));
        }
    add_ornaments(model, length / 2, middle, 0.76f, 0.4f);
    for (int side = -1; side <= 1; side += 2)
        sw_add_pendant(model, decor, (sw_vec3){side * length / 4, middle, 1.9f});
}

static void add_counter(sw_model *model, const sw_decor *decor, float x, float width, float front) {
    sw_add_box(model, slab(x, width - 0.04f, 0.02f, front - 0.06f, 0, 0.1f), painted(0x2a2a2a));
    add_cupboard(model, decor, slab(x, width, 0, front, 0.1f, 0.88f), 2, decor->cabinet);
}

static void add_kitchen_units(sw_model *model, const sw_decor *decor, float width, float depth) {
    const float run = width - 0.8f, middle = -0.4f, hob = middle + run / 2 - 0.8f,
                sink = middle - run / 2 + 0.9f;
    const sw_material steel = painted(0xa9adb0), black = painted(0x1c1d20);
    add_counter(model, decor, middle, run, depth - 0.03f);
    sw_add_box(model, slab(middle, run, 0, depth, 0.88f, 0.92f),
               (sw_material){SW_STONE, sw_colour(0xd5d1c8)});
    const sw_material glaze = {SW_PLAIN, sw_lerp(decor->accent, decor->trim.colour, 0.4f), .has_joint = true,
                               .joint = decor->trim.colour};
    sw_add_tiled_box(model, slab(middle, run, 0, 0.015f, 0.92f, 1.52f), SW_FRONT,
                     (sw_tiling){glaze, 0.24f, 0.12f, 0.5f, 0.25f});
    add_cupboard(model, decor, slab(middle - 0.65f, run - 1.3f, 0, 0.35f, 1.52f, 2.25f), 1, decor->trim);
    add_cupboard(model, decor, slab(width / 2 - 0.4f, 0.78f, 0, depth, 0.03f, 2), 2, steel);
    sw_add_box(model, slab(hob, 0.7f, 0.08f, depth - 0.06f, 0.92f, 0.93f), black);
    sw_add_box(model, slab(hob, 0.56f, depth - 0.03f, depth + 0.01f, 0.25f, 0.84f), black);
    sw_add_cylinder(model, (sw_vec3){hob - 0.15f, 0.35f, 0.93f}, 0.11f, 0.13f, steel);
    sw_add_box(model, slab(hob, 0.8f, 0, 0.5f, 1.62f, 1.7f), steel);
    sw_add_box(model, slab(hob, 0.3f, 0, 0.28f, 1.7f, decor->ceiling), steel);
    sw_add_box(model, slab(sink, 0.6f, 0.14f, depth - 0.08f, 0.92f, 0.926f), painted(0x63676b));
    sw_add_rod(model, (sw_vec3){sink, 0.09f, 0.92f}, (sw_vec3){sink, 0.09f, 1.22f}, 0.012f, decor->metal);
    sw_add_rod(model, (sw_vec3){sink, 0.09f, 1.22f}, (sw_vec3){sink, 0.3f, 1.19f}, 0.012f, decor->metal);
    sw_add_ornament(model, (sw_vec3){sink - 0.6f, 0.25f, 0.92f}, 0.4f);
    sw_add_ornament(model, (sw_vec3){sink + 0.6f, 0.25f, 0.92f}, 0.4f);
}

static void add_island(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_counter(model, decor, 0, width - 0.06f, 0.65f);
    sw_add_box(model, slab(0, width, -0.03f, 0.95f, 0.88f, 0.93f), decor->wood);
    add_ornaments(model, width - 0.4f, 0.4f, 0.93f, 0.4f);
    for (int place = -1; place <= 1; place++) {
        const sw_vec3 seat = {place * width / 3, depth - 0.22f, 0.64f};
        sw_add_cylinder(model, seat, 0.17f, 0.05f, decor->fabric);
        for (int leg = 0; leg < 4; leg++) {
            const sw_vec3 out = {leg % 2 - 0.5f, (leg >> 1) - 0.5f};
            sw_add_rod(model, sw_add_scaled((sw_vec3){seat.x, seat.y}, out, 0.32f),
                       sw_add_scaled(seat, out, 0.18f), 0.011f, decor->metal);
        }
        if (place) sw_add_pendant(model, decor, (sw_vec3){place * width / 4, 0.45f, 2});
    }
}

void sw_add_kitchen(sw_model *model, const sw_decor *decor, float width, float depth) {
    constexpr float ISLAND_DEPTH = 1.3f;
    add_kitchen_units(model, decor, width, 0.62f);
    const sw_pose outer = sw_enter(model, (sw_vec3){0, depth - ISLAND_DEPTH}, 0);
    add_island(model, decor, width / 2, ISLAND_DEPTH);
    model->frame = outer;
}

void sw_add_bed(sw_model *model, const sw_decor *decor, float width, float depth) {
    const sw_material linen = {SW_FABRIC, sw_colour(0xe6e2d9)};
    add_rug(model, width - 0.2f, 1.1f, depth);
    sw_add_rounded_box(model, slab(0, 1.85f, 0.01f, 0.11f, 0.1f, 1.15f), 0.04f, decor->fabric);
    const sw_box frame = slab(0, 1.72f, 0.11f, 2.2f, 0.14f, 0.3f);
    sw_add_box(model, frame, decor->wood);
    add_legs(model, frame, 0.06f, decor->wood);
    sw_add_rounded_box(model, slab(0, 1.64f, 0.11f, 2.14f, 0.28f, 0.54f), 0.06f, linen);
    sw_add_rounded_box(model, slab(0, 1.78f, 0.8f, 2.23f, 0.26f, 0.6f), 0.1f, linen);
    sw_add_rounded_box(model, slab(0, 1.83f, 1.45f, 2.08f, 0.22f, 0.625f), 0.1f,
                       sw_pick_material(model, SW_STRIPES));
    const sw_material cloth = sw_pick_material(model, SW_FABRIC);
    for (int side = -1; side <= 1; side += 2) {
        add_cushion(model, (sw_vec3){side * 0.41f, 0.42f, 0.5f}, (sw_vec3){0.7f, 0.16f, 0.46f}, 0.75f, linen);
        add_cushion(model, (sw_vec3){side * 0.3f, 0.62f, 0.52f}, (sw_vec3){0.42f, 0.12f, 0.34f}, 0.6f, cloth);
        const sw_box drawers = slab(side * 1.25f, 0.5f, 0.02f, 0.42f, 0.16f, 0.52f);
        add_cupboard(model, decor, drawers, 2, decor->wood);
        add_legs(model, drawers, 0.03f, decor->metal);
        sw_add_shaded_lamp(model, decor, (sw_vec3){side * 1.25f, 0.22f, 0.52f}, 0.5f);
    }
    sw_add_framed_picture(model, decor, (sw_vec3){0, 0, 1.8f}, 1.4f, 0.7f);
}

static void add_screen(sw_model *model, sw_vec3 foot, float width, bool is_on) {
    const sw_pose outer = sw_enter(model, foot, 0);
    const sw_material black = painted(0x1a1b1e);
    const float top = 0.12f + 0.57f * width;
    sw_add_box(model, slab(0, 0.35f * width, -0.08f, 0.1f, 0, 0.015f), black);
    sw_add_box(model, slab(0, 0.06f, -0.04f, -0.01f, 0.015f, 0.2f), black);
    sw_add_box(model, slab(0, width, -0.06f, 0.015f, 0.12f, top), black);
    sw_material shown = sw_pick_material(model, SW_LANDSCAPE_ART);
    shown.glow = 0.6f;
    if (is_on)
        sw_add_box_faces(model, slab(0, width - 0.05f, 0.015f, 0.021f, 0.145f, top - 0.025f), SW_FRONT,
                         shown);
    model->frame = outer;
}

void sw_add_desk(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_table(model, slab(0, width, 0.1f, 0.82f, 0.71f, 0.75f), decor->wood, decor->metal);
    add_cupboard(model, decor, slab(width / 2 - 0.38f, 0.42f, 0.2f, 0.75f, 0.02f, 0.6f), 3, decor->trim);
    add_screen(model, (sw_vec3){0, 0.3f, 0.75f}, 0.62f, true);
    sw_add_box(model, slab(0, 0.42f, 0.55f, 0.69f, 0.75f, 0.77f), painted(0x3a3b3f));
    sw_add_books(model, (sw_vec3){0.05f - width / 2, 0.15f, 0.75f}, 0.3f, 0.3f);
    sw_add_ornament(model, (sw_vec3){width / 2 - 0.2f, 0.35f, 0.75f}, 0.4f);
    add_chair(model, decor, (sw_vec3){-0.1f, depth - 0.3f}, SW_PI + 0.3f);
}

void sw_add_bookcase(sw_model *model, const sw_decor *decor, float width, float depth) {
    constexpr int SHELVES = 5;
    constexpr float PITCH = 0.4f;
    const sw_material board = sw_chance(model, 0.6f) ? decor->wood : decor->trim;
    const int bays = (int)roundf(width / 0.8f);
    const float bay = (width - 0.03f) / bays;
    for (int i = 0; i <= bays; i++)
        sw_add_box(model, slab(0.015f - width / 2 + i * bay, 0.03f, 0, depth, 0, 0.07f + SHELVES * PITCH),
                   board);
    for (int i = 0; i < bays; i++)
        for (int shelf = 0; shelf <= SHELVES; shelf++) {
            const float left = 0.03f - width / 2 + i * bay, z = 0.07f + shelf * PITCH;
            sw_add_box(model, (sw_box){{left, 0, z - 0.03f}, {left + bay - 0.03f, depth, z}}, board);
            if (shelf == SHELVES) break;
            const float books = sw_min(bay - 0.04f, sw_pick(model, 0.1f, 1));
            const bool on_left = sw_chance(model, 0.5f);
            sw_add_books(model, (sw_vec3){on_left ? left : left + bay - 0.03f - books, depth - 0.23f, z},
                         books, PITCH - 0.08f);
            if (bay - books > 0.33f)
                sw_add_ornament(model, (sw_vec3){left + (bay + (on_left ? books : -books)) / 2, depth / 2, z},
                                PITCH - 0.12f);
        }
}

void sw_add_sideboard(sw_model *model, const sw_decor *decor, float width, float depth) {
    const sw_box body = slab(0, width, 0.02f, depth, 0.18f, 0.82f);
    const int tiers = 1 + sw_pick_below(model, 3);
    add_cupboard(model, decor, body, tiers, sw_chance(model, 0.6f) ? decor->wood : decor->cabinet);
    add_legs(model, body, 0.04f, decor->metal);
    add_ornaments(model, width, depth / 2, 0.82f, 0.45f);
    sw_add_framed_picture(model, decor, (sw_vec3){0, 0, 1.7f}, 0.7f * width, 0.8f);
}

void sw_add_television(sw_model *model, const sw_decor *decor, float width, float depth) {
    const sw_box body = slab(0, width, 0.02f, depth, 0.14f, 0.52f);
    add_cupboard(model, decor, body, 1, decor->wood);
    add_legs(model, body, 0.04f, decor->metal);
    add_screen(model, (sw_vec3){0, depth / 2, 0.52f}, 1.35f, sw_chance(model, 0.6f));
    sw_add_ornament(model, (sw_vec3){width / 2 - 0.15f, depth / 2, 0.52f}, 0.4f);
}

void sw_add_wardrobe(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_cupboard(model, decor, slab(0, width, 0, depth, 0.02f, 2.15f), 1,
                 sw_chance(model, 0.5f) ? decor->wood : decor->cabinet);
}

void sw_add_crates(sw_model *model, const sw_decor *, float width, float depth) {
    const sw_pose outer = model->frame;
    sw_enter(model, (sw_vec3){0, depth / 2}, 0);
    for (int crate = 0; crate < 3; crate++) {
        const float side = width * (0.75f - 0.12f * crate), height = sw_pick(model, 0.28f, 0.45f);
        const sw_material card = {SW_PLASTER, sw_scale(sw_colour(0xb08d60), sw_pick(model, 0.7f, 1.1f))};
        sw_enter(model, (sw_vec3){}, sw_pick(model, -0.3f, 0.3f));
        sw_add_box(model, slab(0, side, -0.4f * side, 0.4f * side, 0, height), card);
        sw_add_box(
            model,
            slab(0, 0.06f, -0.4f * side - 0.005f, 0.4f * side + 0.005f, height - 0.12f, height + 0.005f),
            painted(0xd2bf98));
        sw_enter(model, (sw_vec3){0, 0, height}, 0);
    }
    model->frame = outer;
}

void sw_add_floor_lamp(sw_model *model, const sw_decor *decor, float, float depth) {
    sw_add_shaded_lamp(model, decor, (sw_vec3){0, depth / 2}, sw_pick(model, 1.5f, 1.8f));
}

void sw_add_house_plant(sw_model *model, const sw_decor *, float, float depth) {
    sw_add_plant(model, (sw_vec3){0, depth / 2}, sw_pick(model, 1.2f, 2));
}

void sw_add_column(sw_model *model, const sw_decor *decor, float width, float depth) {
    sw_add_box(model, slab(0, width - 0.04f, 0.02f, depth - 0.02f, 0, decor->ceiling),
               (sw_material){SW_PLASTER, decor->trim.colour});
    sw_add_box(model, slab(0, width, 0, depth, 0, 0.12f), decor->trim);
}

void sw_add_runner(sw_model *model, const sw_decor *, float width, float depth) {
    add_rug(model, width, 0, depth);
}

void sw_add_picture(sw_model *model, const sw_decor *decor, float width, float) {
    sw_add_framed_picture(model, decor, (sw_vec3){0, 0, 1.6f}, width - 0.1f, sw_pick(model, 0.6f, 1));
}

void sw_add_wall_shelves(sw_model *model, const sw_decor *decor, float width, float depth) {
    for (int shelf = 0; shelf < 2; shelf++) {
        const float z = 1.37f + 0.4f * shelf, books_from = shelf ? 0 : 0.03f - width / 2;
        sw_add_box(model, slab(0, width, 0, depth, z - 0.04f, z), decor->wood);
        sw_add_books(model, (sw_vec3){books_from, 0.02f, z}, width / 2 - 0.05f, 0.3f);
        sw_add_ornament(model, (sw_vec3){shelf ? -width / 4 : width / 4, depth / 2, z}, 0.3f);
    }
}

// A bench, with coats on pegs above it.
void sw_add_coats(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_table(model, slab(0, width, 0.02f, depth, 0.41f, 0.45f), decor->wood, decor->metal);
    sw_add_box(model, slab(0, width, 0, 0.025f, 1.68f, 1.78f), decor->wood);
    for (int peg = -1; peg <= 1; peg++) {
        const float x = peg * width / 3, hem = sw_pick(model, 0.65f, 1);
        sw_add_rod(model, (sw_vec3){x, 0, 1.72f}, (sw_vec3){x, 0.1f, 1.76f}, 0.008f, decor->metal);
        if (sw_chance(model, 0.25f)) continue;
        const sw_material cloth = sw_pick_material(model, SW_FABRIC);
        sw_add_turned(model, (sw_vec3){x, 0.04f},
                      SW_OUTLINE({0.16f, hem}, {0.17f, 1.3f}, {0.15f, 1.52f}, {0.07f, 1.63f}, {0.02f, 1.73f}),
                      cloth);
    }
}

void sw_add_clock(sw_model *model, const sw_decor *decor, float width, float) {
    const sw_pose outer = sw_enter_tilted(model, (sw_vec3){0, 0, 2}, X_AXIS, -SW_PI / 2);
    const float radius = width / 2;
    sw_add_cylinder(model, (sw_vec3){}, radius - 0.02f, 0.02f, decor->trim);
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({radius, 0}, {radius, 0.045f}, {radius - 0.02f, 0.045f}),
                  decor->metal);
    for (int hand = 0; hand < 2; hand++) {
        sw_enter(model, (sw_vec3){}, sw_pick(model, 1, 5));
        sw_add_rod(model, (sw_vec3){0, 0, 0.05f}, (sw_vec3){radius * (0.5f + 0.25f * hand), 0, 0.05f}, 0.005f,
                   painted(0x1a1b1e));
    }
    model->frame = outer;
}

void sw_add_closet_door(sw_model *model, const sw_decor *decor, float width, float) {
    const float leaf = width - 0.16f;
    sw_material panel = decor->wood;
    panel.has_joint = true;
    panel.joint = sw_scale(panel.colour, 0.4f);
    sw_add_surround(model, slab(0, width, 0, 0.05f, 0, 2.15f), 0.08f, false, decor->trim);
    sw_add_tiled_box(model, slab(0, leaf, 0, 0.03f, 0, 2.07f), SW_FRONT,
                     (sw_tiling){panel, leaf / 2, 0.7f, 0, 0.08f});
    sw_add_rod(model, (sw_vec3){leaf / 2 - 0.18f, 0.07f, 1.02f}, (sw_vec3){leaf / 2 - 0.05f, 0.07f, 1.02f},
               0.01f, decor->metal);
}

// It stands on a rug.
void sw_add_footstool(sw_model *model, const sw_decor *decor, float width, float depth) {
    add_rug(model, width, 0, depth);
    const sw_pose outer = sw_enter(model, (sw_vec3){0, depth / 2}, sw_pick(model, -0.5f, 0.5f));
    const sw_box cushion = slab(0, 0.75f, -0.28f, 0.28f, 0.14f, 0.42f);
    sw_add_rounded_box(model, cushion, 0.07f, sw_pick_material(model, SW_FABRIC));
    add_legs(model, slab(0, 0.68f, -0.24f, 0.24f, 0.16f, 0.16f), 0.04f, decor->wood);
    model->frame = outer;
}
