// The furniture of streets, yards and gardens. Measures are in metres.
#include "scenes/worlds/town.h"

constexpr sw_vec3 ORIGIN = {};

static sw_material iron(void) { return (sw_material){SW_CONCRETE, sw_colour(0x2e3434)}; }
static sw_material zinc(void) { return (sw_material){SW_CONCRETE, sw_colour(0x808486)}; }
static sw_material stone(void) { return (sw_material){SW_CONCRETE, sw_colour(0x969085)}; }
static sw_material timber(void) { return (sw_material){SW_WOOD, sw_colour(0x76593c)}; }

// A box centred on (x, y).
static sw_box block(float x, float y, float length, float width, float bottom, float top) {
    return (sw_box){{x - length / 2, y - width / 2, bottom}, {x + length / 2, y + width / 2, top}};
}

static void add_pole(sw_model *model, float x, float y, float height, float radius, sw_material material) {
    sw_add_rod(model, (sw_vec3){x, y, 0}, (sw_vec3){x, y, height}, radius, material);
}

static void add_corner_poles(sw_model *model, float length, float width, float height, float radius,
                             sw_material material) {
    for (int i = 0; i < 4; i++)
        add_pole(model, i % 2 ? length / 2 : -length / 2, i / 2 ? width / 2 : -width / 2, height, radius,
                 material);
}

void sw_add_street_lamp(sw_model *model) {
    sw_add_turned(model, ORIGIN,
                  SW_OUTLINE({0.13f, 0}, {0.11f, 0.7f}, {0.055f, 0.9f}, {0.04f, 3.4f}, {0.1f, 3.5f}), iron());
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0.1f, 3.5f}, {0.2f, 3.95f}),
                  (sw_material){SW_GLOSS, sw_colour(0xc8c4b4), .glow = 0.4f});
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0.18f, 3.94f}, {0.27f, 3.95f}, {0.07f, 4.13f}, {0, 4.3f}),
                  iron());
}

void sw_add_road_sign(sw_model *model) {
    add_pole(model, 0, 0, 2.7f, 0.032f, zinc());
    const bool forbids = sw_chance(model, 0.5f);
    const sw_pose outer = sw_enter_tilted(model, (sw_vec3){0.05f, 0, 2.4f}, (sw_vec3){0, 1, 0}, SW_PI / 2);
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0, -0.01f}, {0.3f, 0}), zinc());
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0.3f, 0}, {0, 0.03f}),
                  sw_painted(forbids ? 0xb02420 : 0x1f509c));
    sw_add_box(model,
               forbids ? block(0, 0, 0.09f, 0.42f, 0.03f, 0.05f) : block(0, 0, 0.4f, 0.09f, 0.03f, 0.05f),
               sw_painted(0xe0e0dc));
    model->frame = outer;
    sw_add_box(model, block(0.05f, 0, 0.02f, 0.5f, 1.75f, 2),
               (sw_material){SW_LETTERING, sw_colour(0xd0d0cc), sw_colour(0x202020)});
}

void sw_add_bollards(sw_model *model) {
    for (int i = -1; i <= 1; i++)
        sw_add_turned(model, (sw_vec3){1.2f * i},
                      SW_OUTLINE({0.07f, 0}, {0.05f, 0.8f}, {0.07f, 0.88f}, {0, 0.96f}), iron());
}

void sw_add_bench(sw_model *model) {
    for (int slat = 0; slat < 3; slat++) {
        sw_add_box(model, block(0, 0.15f * slat - 0.1f, 1.7f, 0.12f, 0.42f, 0.46f), timber());
        sw_add_box(model,
                   block(0, -0.22f - 0.02f * slat, 1.7f, 0.035f, 0.52f + 0.13f * slat, 0.62f + 0.13f * slat),
                   timber());
    }
    for (int end = -1; end <= 1; end += 2) {
        add_pole(model, 0.7f * end, 0.2f, 0.42f, 0.025f, iron());
        add_pole(model, 0.7f * end, -0.29f, 0.86f, 0.025f, iron());
    }
}

void sw_add_bins(sw_model *model) {
    for (int i = -1; i <= 1; i++) {
        const sw_pose outer = sw_enter(model, (sw_vec3){0.68f * i}, sw_pick(model, -0.2f, 0.2f));
        sw_add_box(model, block(0, 0, 0.52f, 0.6f, 0.04f, 1),
                   (sw_material){SW_CONCRETE, sw_colour(0x38403c)});
        sw_add_box(model, block(0, 0, 0.58f, 0.68f, 1, 1.07f), sw_pick_paint(model));
        model->frame = outer;
    }
}

void sw_add_street_tree(sw_model *model) {
    sw_add_box_faces(model, block(0, 0, 1, 1, 0, 0.02f), SW_TOP,
                     (sw_material){SW_LAWN, sw_colour(0x463a2e), sw_colour(0x4c5030)});
    sw_add_tree(model, ORIGIN, SW_LIME, sw_pick(model, 0.8f, 1.1f));
}

void sw_add_garden_tree(sw_model *model) {
    static const struct {
        sw_species species;
        float size;
    } TREES[] = {{SW_LIME, 0.6f}, {SW_BIRCH, 0.6f}, {SW_OAK, 0.45f}, {SW_SPRUCE, 0.3f}, {SW_BEECH, 0.3f}};
    auto const kind = SW_PICK_FROM(model, TREES);
    sw_add_tree(model, ORIGIN, kind.species, kind.size * sw_pick(model, 0.85f, 1.15f));
}

void sw_add_shrub(sw_model *model) {
    const float radius = sw_pick(model, 0.6f, 0.9f), height = sw_pick(model, 1.5f, 2.3f);
    const sw_foliage box = sw_pick_foliage(model, true);
    if (sw_chance(model, 0.4f))
        sw_add_hedge(model, block(0, 0, 1.7f * radius, 1.7f * radius, 0, height), 0.84f * radius, &box);
    else
        sw_add_bush(model, ORIGIN, radius, height);
}

void sw_add_clipped_hedge(sw_model *model) {
    const sw_foliage privet = sw_pick_foliage(model, true);
    sw_add_hedge(model, block(0, 0, 3, 0.75f, 0, sw_pick(model, 1.2f, 2.1f)), 0.2f, &privet);
}

void sw_add_planter(sw_model *model) {
    sw_add_box_faces(model, block(0, 0, 1, 1, 0, 0.55f), SW_ALL_FACES & ~SW_BOTTOM,
                     sw_chance(model, 0.5f) ? stone() : timber());
    sw_add_bush(model, (sw_vec3){0, 0, 0.5f}, 0.65f, sw_pick(model, 1.1f, 1.7f));
}

void sw_add_parasol(sw_model *model) {
    const sw_material cloth = {SW_STUCCO, sw_chance(model, 0.5f)
                                              ? sw_colour(0xc8c0ac)
                                              : sw_scale(sw_pick_paint(model).colour, 1.5f)};
    add_pole(model, 0, 0, 2.4f, 0.022f, zinc());
    for (int panel = 0; panel < 8; panel++) {
        const sw_pose outer = sw_enter(model, ORIGIN, panel * SW_PI / 4);
        sw_add_sheet(model,
                     (sw_vec3[]){{1.1f, -0.456f, 1.95f}, {1.1f, 0.456f, 1.95f}, {0, 0, 2.4f}, {0, 0, 2.4f}},
                     cloth);
        sw_add_sheet(
            model,
            (sw_vec3[]){
                {1.1f, -0.456f, 1.83f}, {1.1f, 0.456f, 1.83f}, {1.1f, -0.456f, 1.95f}, {1.1f, 0.456f, 1.95f}},
            cloth);
        if (panel % 3 == 0) {
            sw_enter(model, (sw_vec3){0.75f}, sw_pick(model, -0.4f, 0.4f));
            add_corner_poles(model, 0.36f, 0.36f, 0.44f, 0.012f, iron());
            sw_add_box(model, block(0, 0, 0.4f, 0.4f, 0.44f, 0.47f), timber());
            sw_add_box(model, block(0.2f, 0, 0.025f, 0.4f, 0.47f, 0.85f), timber());
        }
        model->frame = outer;
    }
    sw_add_cylinder(model, (sw_vec3){0, 0, 0.71f}, 0.42f, 0.03f, timber());
}

void sw_add_stall(sw_model *model) {
    static const uint32_t WARES[] = {0xc86a1c, 0xa8281e, 0x6c9030, 0xd0b030, 0x5c3050};
    const sw_vec3 dye = sw_scale(sw_pick_paint(model).colour, 1.6f);
    add_corner_poles(model, 2.4f, 1.6f, 2, 0.022f, zinc());
    sw_add_box(model, block(0, 0, 2.2f, 1, 0.1f, 0.8f), (sw_material){SW_SLATS, timber().colour});
    for (int half = 0; half < 2; half++) {
        const sw_pose outer = sw_enter(model, ORIGIN, half * SW_PI);
        for (int stripe = 0; stripe < 9; stripe++) {
            const float a = 0.3f * stripe - 1.35f, b = a + 0.3f;
            const sw_material cloth = {SW_STUCCO, stripe % 2 ? sw_colour(0xc8c2b2) : dye};
            sw_add_sheet(model,
                         (sw_vec3[]){{a, 0, 2.45f}, {b, 0, 2.45f}, {a, 0.95f, 1.95f}, {b, 0.95f, 1.95f}},
                         cloth);
            sw_add_sheet(
                model,
                (sw_vec3[]){{b, 0.95f, 1.78f}, {a, 0.95f, 1.78f}, {b, 0.95f, 1.95f}, {a, 0.95f, 1.95f}},
                cloth);
        }
        for (int crate = 0; crate < 4; crate++) {
            const sw_vec3 ware = sw_colour(SW_PICK_FROM(model, WARES));
            sw_add_box(model, block(0.53f * crate - 0.8f, 0.25f, 0.47f, 0.42f, 0.8f, 0.92f), timber());
            sw_add_hedge(model, block(0.53f * crate - 0.8f, 0.25f, 0.4f, 0.36f, 0.96f, 1.06f), 0.09f,
                         &(sw_foliage){ware, ware, 0.02f, 0.019f});
        }
        model->frame = outer;
    }
}

static sw_material pick_poster(sw_model *model) {
    const sw_vec3 ground = sw_scale(sw_pick_paint(model).colour, 2);
    return (sw_material){sw_chance(model, 0.5f) ? SW_ABSTRACT_ART : SW_LETTERING, ground, sw_colour(0xd8d0c0),
                         (uint32_t)model->patches};
}

void sw_add_shelter(sw_model *model) {
    add_corner_poles(model, 3, 1.1f, 2.3f, 0.04f, iron());
    sw_add_box(model, block(0, 0, 3.3f, 1.4f, 2.3f, 2.42f), iron());
    sw_add_box(model, block(1.5f, 0, 0.1f, 1.02f, 0.25f, 2.1f), pick_poster(model));
    sw_add_box(model, block(0, -0.55f, 2.92f, 0.05f, 0.2f, 2.1f), (sw_material){SW_SLATS, timber().colour});
    sw_add_box(model, block(-0.2f, -0.33f, 2, 0.35f, 0.44f, 0.49f), timber());
}

void sw_add_poster_column(sw_model *model) {
    sw_add_cylinder(model, ORIGIN, 0.5f, 2.5f, iron());
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0.5f, 2.5f}, {0.7f, 2.6f}, {0.4f, 2.9f}, {0, 3.1f}), iron());
    for (int sheet = 0; sheet < 12; sheet++) {
        const sw_pose outer = sw_enter(model, (sw_vec3){0, 0, sheet < 6 ? 0.45f : 1.42f}, sheet * SW_PI / 3);
        sw_add_sheet(
            model,
            (sw_vec3[]){{0.52f, -0.3f, 0}, {0.52f, 0.3f, 0}, {0.52f, -0.3f, 0.95f}, {0.52f, 0.3f, 0.95f}},
            pick_poster(model));
        model->frame = outer;
    }
}

void sw_add_pergola(sw_model *model) {
    const sw_foliage vine = sw_pick_foliage(model, false);
    for (int i = 0; i < 4; i++) {
        const float x = i % 2 ? 1.3f : -1.3f, y = i / 2 ? 1 : -1;
        sw_add_box(model, block(x, y, 0.13f, 0.13f, 0, 2.1f), timber());
        if (i % 2) sw_add_box(model, block(0, y, 3.1f, 0.08f, 2.1f, 2.24f), timber());
        for (int clump = 0; clump < 6; clump++) {
            const sw_vec3 stray = sw_scale(sw_pick_direction(model), 0.15f);
            const sw_vec3 place = clump < 4 ? (sw_vec3){x, y, 0.8f + 0.45f * clump}
                                            : (sw_vec3){x / (clump - 2), y / (clump - 3), 2.4f};
            sw_add_clump(model, sw_add(place, stray), 0.15f + 0.07f * clump, 0.8f, &vine);
        }
    }
    for (int rafter = -2; rafter <= 2; rafter++)
        sw_add_box(model, block(0.6f * rafter, 0, 0.06f, 2.5f, 2.24f, 2.34f), timber());
}

void sw_add_washing(sw_model *model) {
    constexpr float LINE = 1.9f;
    for (int end = -1; end <= 1; end += 2) add_pole(model, 1.9f * end, 0, LINE + 0.1f, 0.03f, zinc());
    sw_add_rod(model, (sw_vec3){-1.9f, 0, LINE}, (sw_vec3){1.9f, 0, LINE}, 0.006f, zinc());
    for (int piece = 0; piece < 4; piece++) {
        const float width = sw_pick(model, 0.5f, 0.8f), drop = sw_pick(model, 0.6f, 1.2f),
                    phase = sw_pick(model, 0, 6);
        sw_vec3 point[2][12];
        for (int i = 0; i < 12; i++) {
            point[1][i] = (sw_vec3){0.88f * piece - 1.7f + width * i / 11, 0, LINE};
            point[0][i] = sw_add(point[1][i], (sw_vec3){0, 0.1f + 0.07f * sw_sin(1.3f * i + phase), -drop});
        }
        const sw_vec3 dye = sw_pick_paint(model).colour;
        sw_add_skin(
            model, (sw_skin){&point[0][0], 2, 12},
            (sw_material){SW_FABRIC, sw_lerp(dye, sw_colour(0xd8d8d4), sw_square(sw_pick(model, 0.2f, 1)))});
    }
}

// Steps up to a plinth with a pillar on it.
void sw_add_terrace(sw_model *model) {
    for (int step = 0; step < 4; step++)
        sw_add_box_faces(
            model, block(0, 0, 3.2f - 0.6f * step, 3.2f - 0.6f * step, 0.15f * step, 0.15f * step + 0.15f),
            SW_ALL_FACES & ~SW_BOTTOM, stone());
    sw_add_box(model, block(0, 0, 0.8f, 0.8f, 0.6f, 1.6f), stone());
    sw_add_turned(model, ORIGIN,
                  SW_OUTLINE({0.36f, 1.6f}, {0.26f, 1.75f}, {0.2f, 3.6f}, {0.34f, 3.75f}, {0.1f, 3.85f},
                             {0.22f, 4.1f}, {0, 4.35f}),
                  stone());
}

void sw_add_scaffold(sw_model *model) {
    add_corner_poles(model, 2.4f, 1.1f, 4.2f, 0.026f, zinc());
    for (int lift = 1; lift <= 2; lift++) {
        const float z = 1.75f * lift;
        sw_add_box(model, block(0, 0, 2.5f, 1, z, z + 0.05f), timber());
        for (int side = -1; side <= 1; side += 2) {
            sw_add_rod(model, (sw_vec3){-1.2f, 0.55f * side, z + 0.65f},
                       (sw_vec3){1.2f, 0.55f * side, z + 0.65f}, 0.022f, zinc());
            sw_add_rod(model, (sw_vec3){-1.2f * side, 0.55f * side, z - 1.6f},
                       (sw_vec3){1.2f * side, 0.55f * side, z}, 0.022f, zinc());
        }
    }
}

void sw_add_roadworks(sw_model *model) {
    const sw_material red = {SW_CONCRETE, sw_colour(0xb83420)}, white = {SW_CONCRETE, sw_colour(0xc8c8c4)};
    sw_add_turned(model, ORIGIN, SW_OUTLINE({0.75f, 0}, {0.45f, 0.3f}, {0, 0.5f}),
                  (sw_material){SW_LAWN, sw_colour(0x7c6a50), sw_colour(0x5c5040)});
    for (int end = -1; end <= 1; end += 2) {
        for (int side = -1; side <= 1; side += 2) {
            add_pole(model, 1.2f * end, 0.7f * side, 1.5f, 0.022f, zinc());
            const sw_vec3 cone = {2.1f * end, 0.5f * side};
            sw_add_turned(model, cone, SW_OUTLINE({0.2f, 0}, {0.13f, 0.04f}, {0.09f, 0.3f}), red);
            sw_add_turned(model, cone, SW_OUTLINE({0.09f, 0.3f}, {0.06f, 0.48f}), white);
            sw_add_turned(model, cone, SW_OUTLINE({0.06f, 0.48f}, {0.02f, 0.7f}), red);
        }
        for (int part = 0; part < 14; part++) {
            const float z = part < 7 ? 0.6f : 1.2f;
            sw_add_box(model, block(1.2f * end, 0.22f * (part % 7 - 3), 0.06f, 0.22f, z, z + 0.2f),
                       part % 7 % 2 ? white : red);
        }
    }
}

void sw_add_traffic_island(sw_model *model) {
    sw_add_box_faces(model, block(0, 0, 4, 0.9f, 0, 0.12f), SW_ALL_FACES & ~SW_BOTTOM, stone());
    sw_add_bush(model, ORIGIN, 0.6f, 1.5f);
    for (int end = 0; end < 2; end++) {
        const sw_pose outer = sw_enter(model, (sw_vec3){end ? -1.6f : 1.6f}, end * SW_PI);
        sw_add_road_sign(model);
        model->frame = outer;
    }
}
