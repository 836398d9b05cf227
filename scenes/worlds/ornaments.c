// The small things of a room: books, pots, plants, lamps, pictures and curtains.
#include "scenes/worlds/furniture.h"

constexpr sw_vec3 X_AXIS = {1, 0, 0};

static sw_vec3 above(sw_vec3 base, float height) { return (sw_vec3){base.x, base.y, base.z + height}; }

sw_vec3 sw_pick_accent(sw_model *model) {
    static const uint32_t COLOURS[] = {0x9c3f2e, 0xc48a35, 0x2f5566, 0x4d6a4f, 0x2b3a58, 0xb5694a,
                                       0xd8d0bf, 0x35363a, 0x7b98a3, 0x6e2f36, 0xa8997d, 0xe4e0d6};
    return sw_colour(SW_PICK_FROM(model, COLOURS));
}

sw_material sw_pick_material(sw_model *model, sw_pattern pattern) {
    sw_material material = {pattern, sw_pick_accent(model)};
    material.accent = sw_pick_accent(model);
    material.seed = sw_pick_below(model, 1 << 30);
    return material;
}

void sw_add_surround(sw_model *model, sw_box box, float breadth, bool with_bottom, sw_material material) {
    const sw_vec3 low = box.min, high = box.max;
    const float left = low.x + breadth, right = high.x - breadth;
    sw_add_box(model, (sw_box){low, {left, high.y, high.z}}, material);
    sw_add_box(model, (sw_box){{right, low.y, low.z}, high}, material);
    sw_add_box(model, (sw_box){{left, low.y, high.z - breadth}, {right, high.y, high.z}}, material);
    if (with_bottom)
        sw_add_box(model, (sw_box){{left, low.y, low.z}, {right, high.y, low.z + breadth}}, material);
}

void sw_add_books(sw_model *model, sw_vec3 start, float length, float room) {
    const float tallest = sw_min(room, sw_pick(model, 0.22f, 0.3f));
    sw_material cover = sw_pick_material(model, SW_SPINE);
    for (float x = 0; x + 0.05f < length;) {
        const float thickness = sw_pick(model, 0.025f, 0.05f), height = tallest * sw_pick(model, 0.75f, 1);
        const float depth = sw_pick(model, 0.17f, 0.2f);
        if (sw_chance(model, 0.75f)) cover = sw_pick_material(model, SW_SPINE);
        sw_add_box_faces(
            model,
            (sw_box){sw_add(start, (sw_vec3){x}), sw_add(start, (sw_vec3){x + thickness, depth, height})},
            SW_ALL_FACES & ~(SW_BACK | SW_BOTTOM), cover);
        x += thickness;
    }
}

// It grows along +y from the frame's origin, and droops.
static void add_leaf(sw_model *model, float length, float breadth, sw_material green) {
    static const float OUTLINE[] = {0.1f, 0.9f, 1, 0.65f, 0.05f};
    for (int part = 0; part < 4; part++) {
        sw_vec3 corner[4];
        for (int i = 0; i < 4; i++) {
            const int rib = part + i / 2;
            const float along = rib / 4.f;
            corner[i] = (sw_vec3){(i % 2 - 0.5f) * breadth * OUTLINE[rib], length * along,
                                  -0.35f * length * along * along};
        }
        sw_add_sheet(model, corner, green);
    }
}

void sw_add_plant(sw_model *model, sw_vec3 base, float height) {
    static const uint32_t GREENS[] = {0x3f6a2e, 0x2f5a30, 0x557a35},
                          POTS[] = {0xa85f3f, 0xe2ded5, 0x3a3a3c, 0xb59c73};
    const float pot = 0.05f + 0.09f * height, soil = 1.7f * pot;
    sw_add_turned(
        model, base,
        SW_OUTLINE({0.7f * pot, 0}, {0.95f * pot, pot}, {pot, 1.8f * pot}, {0.88f * pot, 1.8f * pot}),
        (sw_material){SW_PLASTER, sw_colour(SW_PICK_FROM(model, POTS))});
    sw_add_turned(model, base, SW_OUTLINE({0.9f * pot, soil}, {0, soil}),
                  (sw_material){SW_FABRIC, sw_colour(0x33261c)});
    const sw_vec3 green = sw_colour(SW_PICK_FROM(model, GREENS));
    const float leaf = sw_pick(model, 0.09f, 0.16f) * (0.6f + 0.6f * height),
                slenderness = sw_pick(model, 0.25f, 0.6f);
    for (int stem = 0; stem < 5; stem++) {
        const sw_pose outer = sw_enter(model, above(base, soil), 1.26f * stem);
        const float rise = (height - soil) * sw_pick(model, 0.55f, 1);
        const sw_vec3 tip = {0, height * sw_pick(model, 0.03f, 0.17f), rise};
        sw_add_rod(model, (sw_vec3){}, tip, 0.002f + 0.003f * height,
                   (sw_material){SW_PLAIN, sw_colour(0x4c4628)});
        const sw_pose on_stem = model->frame;
        for (int i = 0, leaves = 4 + (int)(2.2f * rise / leaf); i < leaves; i++) {
            sw_enter(model, sw_scale(tip, 1 - 0.7f * i / leaves), 2.4f * i);
            sw_enter_tilted(model, (sw_vec3){}, X_AXIS, sw_pick(model, -0.3f, 1));
            const sw_material shade = {SW_LEAF, sw_scale(green, sw_pick(model, 0.6f, 1.5f))};
            add_leaf(model, leaf, slenderness * leaf, shade);
            model->frame = on_stem;
        }
        model->frame = outer;
    }
}

void sw_add_ornament(sw_model *model, sw_vec3 base, float room) {
    const float height = sw_min(room, sw_pick(model, 0.18f, 0.36f)), girth = sw_pick(model, 0.05f, 0.08f);
    const sw_material glaze = sw_pick_material(model, SW_PLAIN);
    switch (sw_pick_below(model, 4)) {
    case 0:
        sw_add_turned(model, base,
                      SW_OUTLINE({0.5f * girth, 0}, {0.9f * girth, 0.2f * height}, {girth, 0.45f * height},
                                 {0.75f * girth, 0.65f * height}, {0.3f * girth, 0.8f * height},
                                 {0.4f * girth, height}),
                      glaze);
        break;
    case 1:
        sw_add_turned(model, base,
                      SW_OUTLINE({0.04f, 0}, {0.1f, 0.035f}, {0.125f, 0.08f}, {0.11f, 0.08f}, {0, 0.03f}),
                      glaze);
        break;
    case 2:
        for (int book = 0; book < 3; book++) {
            const sw_pose outer = sw_enter(model, above(base, 0.03f * book), sw_pick(model, -0.3f, 0.3f));
            sw_add_box(model, (sw_box){{-0.12f, -0.08f, 0}, {0.12f, 0.08f, 0.03f}},
                       sw_pick_material(model, SW_PLAIN));
            model->frame = outer;
        }
        break;
    default: sw_add_plant(model, base, sw_min(room, 0.4f));
    }
}

static sw_material glowing(const sw_decor *decor, float glow) {
    return (sw_material){SW_PLAIN, sw_scale(decor->lamplight, 0.8f), .glow = glow};
}

void sw_add_shaded_lamp(sw_model *model, const sw_decor *decor, sw_vec3 base, float height) {
    const float radius = 0.11f + 0.07f * height, neck = height - 1.4f * radius;
    sw_add_turned(model, base, SW_OUTLINE({0.6f * radius, 0}, {0.6f * radius, 0.02f}, {0, 0.03f}),
                  decor->metal);
    sw_add_rod(model, base, above(base, neck), 0.012f, decor->metal);
    sw_material shade = glowing(decor, 1.6f);
    shade.colour = sw_tint(shade.colour, sw_colour(0xffe9c8));
    sw_add_turned(model, base, SW_OUTLINE({radius, neck}, {0.7f * radius, height}), shade);
    sw_add_lamp(model, (sw_lamp){above(base, height - 0.1f), sw_scale(shade.colour, 0.5f * height), 1});
}

void sw_add_pendant(sw_model *model, const sw_decor *decor, sw_vec3 bulb) {
    sw_add_rod(model, above(bulb, 0.2f), (sw_vec3){bulb.x, bulb.y, decor->ceiling}, 0.006f, decor->metal);
    sw_add_turned(model, bulb,
                  SW_OUTLINE({0.19f, 0}, {0.17f, 0.08f}, {0.11f, 0.15f}, {0.03f, 0.19f}, {0.02f, 0.24f}),
                  decor->metal);
    sw_add_turned(model, bulb, SW_OUTLINE({0, -0.06f}, {0.06f, -0.04f}, {0.09f, 0.01f}), glowing(decor, 8));
    sw_add_lamp(model, (sw_lamp){bulb, sw_scale(decor->lamplight, 0.7f), 0.05f});
}

void sw_add_downlight(sw_model *model, const sw_decor *decor, sw_vec3 place) {
    sw_add_cylinder(model, above(place, -0.02f), 0.06f, 0.02f, decor->metal);
    sw_add_turned(model, place, SW_OUTLINE({0, -0.04f}, {0.045f, -0.028f}), glowing(decor, 8));
    sw_add_lamp(model, (sw_lamp){above(place, -0.15f), sw_scale(decor->lamplight, 0.35f), 0});
}

void sw_add_ceiling_lamp(sw_model *model, const sw_decor *decor, float x, float y, float power) {
    const sw_vec3 rose = {x, y, decor->ceiling};
    sw_add_turned(model, rose, SW_OUTLINE({0, -0.11f}, {0.12f, -0.09f}, {0.19f, -0.04f}), glowing(decor, 8));
    sw_add_cylinder(model, above(rose, -0.04f), 0.21f, 0.04f, decor->metal);
    sw_add_lamp(model, (sw_lamp){above(rose, -0.35f), sw_scale(decor->lamplight, power), 0.12f});
}

void sw_add_framed_picture(sw_model *model, const sw_decor *decor, sw_vec3 centre, float width,
                           float height) {
    const sw_pose outer = sw_enter(model, centre, 0);
    const float x = width / 2, z = height / 2, mount = sw_chance(model, 0.5f) ? 0.09f : 0;
    const sw_pattern subject = sw_chance(model, 0.5f) ? SW_ABSTRACT_ART : SW_LANDSCAPE_ART;
    sw_add_surround(model, (sw_box){{-x - 0.03f, 0, -z - 0.03f}, {x + 0.03f, 0.04f, z + 0.03f}}, 0.03f, true,
                    sw_chance(model, 0.5f) ? decor->wood : decor->metal);
    if (mount > 0) sw_add_box_faces(model, (sw_box){{-x, 0, -z}, {x, 0.02f, z}}, SW_FRONT, decor->trim);
    sw_add_box_faces(model, (sw_box){{mount - x, 0, mount - z}, {x - mount, 0.026f, z - mount}}, SW_FRONT,
                     sw_pick_material(model, subject));
    model->frame = outer;
}

void sw_add_curtain(sw_model *model, float left, float right, float top, sw_material cloth) {
    const int strips = (int)((right - left) / 0.018f);
    const float phase = sw_pick(model, 0, 6);
    for (int strip = 0; strip < strips; strip++) {
        sw_vec3 corner[4];
        for (int i = 0; i < 4; i++) {
            const int edge = strip + 1 - i % 2;
            const float fold = sw_sin(0.9f * edge + sw_sin(0.31f * edge + phase));
            corner[i] = (sw_vec3){sw_mix(left, right, (float)edge / strips), 0.12f + 0.035f * fold,
                                  i < 2 ? 0.03f : top};
        }
        sw_material pleat = cloth;
        pleat.colour = sw_scale(cloth.colour, 0.8f + 8 * (corner[0].y - 0.12f));
        sw_add_sheet(model, corner, pleat);
    }
}
