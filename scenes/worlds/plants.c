// Foliage and small plants, made of leaves.
#include "scenes/worlds/plants.h"

#include "scenes/worlds/noise.h"

constexpr sw_vec3 UP = {0, 0, 1};
constexpr int LEAVES_ON_A_SPRIG = 9;

// Away from the site leaves are fewer and larger, though less so than other splats.
static float leaf_scale(const sw_model *model, sw_vec3 point) {
    return 0.45f + 0.55f * sw_coarseness(model, point);
}

static sw_vec3 stray(sw_model *model, sw_vec3 direction, float by) {
    return sw_unit(sw_add_scaled(direction, sw_pick_direction(model), by));
}

// Its blade lies along `direction`, and faces `facing` as well as it can.
static void add_blade(sw_model *model, sw_vec3 centre, sw_vec3 direction, sw_vec3 facing, float length,
                      float width, sw_vec3 colour) {
    const sw_vec3 across = sw_unit(sw_cross(facing, direction));
    if (sw_dot(across, across) > 0)
        sw_add_leaf(model, (sw_leaf){centre, sw_scale(direction, length), sw_scale(across, width), colour});
}

sw_foliage sw_pick_foliage(sw_model *model, bool is_evergreen) {
    static const uint32_t COLOURS[][4] = {[SW_SPRING] = {0x66833a, 0x788f3e, 0x587838, 0x84934a},
                                          [SW_SUMMER] = {0x4c6632, 0x5a7236, 0x445c34, 0x68783c},
                                          [SW_AUTUMN] = {0xa88834, 0x96602e, 0x707636, 0x866830},
                                          [SW_WINTER] = {0x86603a, 0x765638, 0x8f7048, 0x6b5a3c}},
                          EVERGREEN[] = {0x3b4f2e, 0x475a30, 0x384c34, 0x566338};
    const uint32_t *colours = is_evergreen ? EVERGREEN : COLOURS[model->weather.season];
    const sw_vec3 colour = sw_colour(colours[sw_pick_below(model, 4)]),
                  accent = sw_colour(colours[sw_pick_below(model, 4)]);
    const float length = sw_pick(model, 0.025f, 0.034f);
    return (sw_foliage){colour, accent, length, 0.6f * length, 0.5f};
}

sw_vec3 sw_grass_colour(const sw_model *model) {
    static const uint32_t COLOURS[] = {0x64803c, 0x5e733a, 0x6e703c, 0x7c7350};
    return sw_colour(COLOURS[model->weather.season]);
}

// Leaves stand left and right of a twig, roughly in one plane, and are paler towards its tip.
static void add_sprig(sw_model *model, sw_vec3 tip, sw_vec3 direction, const sw_foliage *foliage, float scale,
                      float shade) {
    const sw_vec3 facing = stray(model, UP, 0.9f), side = sw_unit(sw_cross(facing, direction));
    const sw_vec3 colour = sw_scale(sw_lerp(foliage->colour, foliage->accent, sw_pick(model, 0, 1)), shade);
    const float length = scale * foliage->length, width = scale * foliage->width;
    for (int i = 0; i < LEAVES_ON_A_SPRIG; i++) {
        const sw_vec3 heading = stray(model,
                                      sw_add_scaled(direction, side,
                                                    i == 0  ? 0
                                                    : i % 2 ? 1.1f
                                                            : -1.1f),
                                      0.8f);
        const sw_vec3 centre =
            sw_add_scaled(sw_add_scaled(tip, direction, -1.7f * width * i), heading, 1.9f * length);
        const float luck = sw_pick(model, 0, 1), glint = luck > 0.9f ? 0.07f * shade : 0;
        const sw_vec3 own =
            sw_add_scaled((sw_vec3){glint, glint, glint}, colour, 0.55f + 1.1f * luck - 0.05f * i);
        add_blade(model, centre, heading, stray(model, facing, 1), length, width, own);
    }
    add_blade(model, sw_add_scaled(tip, direction, -10 * width), direction, facing, 5 * width, 0.004f * scale,
              sw_colour(0x3d3226));
}

void sw_add_clump(sw_model *model, sw_vec3 centre, float radius, float flatness, const sw_foliage *foliage) {
    const float scale = leaf_scale(model, centre);
    const float sprig_area =
        LEAVES_ON_A_SPRIG * 2 * SW_PI * foliage->length * foliage->width * sw_square(scale);
    const float sprigs = foliage->density * 2 * SW_PI * sw_square(radius) * (1 + flatness) / sprig_area;
    for (int i = (int)(sprigs + sw_pick(model, 0, 1)); i > 0; i--) {
        sw_vec3 outwards = sw_pick_direction(model);
        const float reach = 1.1f - 0.7f * sw_square(sw_pick(model, 0, 1)),
                    shade = (0.08f + 0.95f * sw_square(reach)) * (1 + 0.35f * outwards.z);
        outwards.z *= flatness;
        const sw_vec3 direction = stray(model, sw_add_scaled(outwards, UP, -0.25f), 0.4f);
        add_sprig(model, sw_add_scaled(centre, outwards, reach * radius), direction, foliage, scale, shade);
    }
}

void sw_add_bush(sw_model *model, sw_vec3 base, float radius, float height) {
    const bool is_evergreen = sw_chance(model, 0.3f);
    sw_foliage foliage = sw_pick_foliage(model, is_evergreen);
    if (model->weather.season == SW_SPRING && sw_chance(model, 0.15f)) foliage.accent = sw_colour(0xc9b4b0);
    const sw_material bark = sw_bark_of(model, SW_OAK);
    for (int stem = 0, stems = 4 + (int)(3.5f * radius * height); stem < stems; stem++) {
        const sw_vec3 lean = sw_pick_direction(model);
        const float clump = sw_min(radius, 0.7f) * sw_pick(model, 0.45f, 0.7f),
                    spread = radius - 0.7f * clump;
        const sw_vec3 top = {spread * lean.x, spread * lean.y,
                             sw_mix(0.3f * height, height - 0.7f * clump, fabsf(lean.z))};
        const sw_vec3 knee = sw_tint(top, (sw_vec3){0.3f, 0.3f, 0.5f});
        sw_add_limb(model,
                    &(sw_limb){{base, sw_add(base, knee), sw_add(base, top)}, {0.018f, 0.013f, 0.008f}, 3},
                    bark);
        sw_add_clump(model, sw_add(base, top), clump, 0.85f, &foliage);
    }
}

// A point on the sides or the top of a box, each place as likely as any other.
static sw_vec3 pick_on_box(sw_model *model, sw_vec3 size) {
    const float x = sw_pick(model, 0, size.x), y = sw_pick(model, 0, size.y), z = sw_pick(model, 0, size.z);
    const float ends = 2 * size.y * size.z, sides = 2 * size.x * size.z,
                face = sw_pick(model, 0, ends + sides + size.x * size.y);
    if (face < ends) return (sw_vec3){face < ends / 2 ? 0 : size.x, y, z};
    return face < ends + sides ? (sw_vec3){x, face < ends + sides / 2 ? 0 : size.y, z}
                               : (sw_vec3){x, y, size.z};
}

// Small bright leaves over a layer of large dark ones.
void sw_add_hedge(sw_model *model, sw_box box, float rounding, const sw_foliage *foliage) {
    const sw_vec3 size = sw_sub(box.max, box.min);
    const float area = 2 * size.z * (size.x + size.y) + size.x * size.y,
                scale = 0.8f * leaf_scale(model, box.min);
    const float length = scale * foliage->length, width = scale * foliage->width;
    for (int i = (int)(0.75f * area / (2 * SW_PI * length * width)); i > 0; i--) {
        const sw_vec3 sharp = sw_add(box.min, pick_on_box(model, size));
        const sw_vec3 core = {sw_clamp(sharp.x, box.min.x + rounding, box.max.x - rounding),
                              sw_clamp(sharp.y, box.min.y + rounding, box.max.y - rounding),
                              sw_min(sharp.z, box.max.z - rounding)};
        const sw_vec3 normal = sw_unit(sw_sub(sharp, core));
        const bool is_inner = i % 4 == 0;
        const float bulge = sw_world_noise(sharp, 4, 1, 2),
                    out = is_inner ? -1.2f : sw_pick(model, -0.5f, 0.6f);
        const sw_vec3 facing = stray(model, normal, is_inner ? 0.1f : 0.9f);
        const sw_vec3 direction = sw_unit(sw_cross(facing, sw_pick_direction(model)));
        const sw_vec3 colour = sw_lerp(foliage->colour, foliage->accent, sw_pick(model, 0, 1));
        add_blade(model, sw_add_scaled(core, normal, rounding + 0.08f * (out + bulge)), direction, facing,
                  is_inner ? 2.6f * length : length, is_inner ? 2.6f * length : width,
                  sw_scale(colour, is_inner ? 0.25f : 1.4f + 1.3f * out + 0.6f * bulge));
    }
}

void sw_add_fern(sw_model *model, sw_vec3 base, float length) {
    static const uint32_t COLOURS[] = {0x62803e, 0x526e38, 0x866c3a, 0x7c5c3a};
    const int pairs = sw_max_int(4, (int)(17 * length / leaf_scale(model, base)));
    const float step = length / pairs;
    for (int frond = 0; frond < 9; frond++) {
        const sw_vec3 colour =
            sw_scale(sw_colour(COLOURS[model->weather.season]), sw_pick(model, 0.7f, 1.4f));
        const float bearing = 0.7f * frond + sw_pick(model, 0, 0.5f), rise = sw_pick(model, 1.1f, 2.6f);
        const sw_vec3 outwards = {sw_cos(bearing), sw_sin(bearing), 0}, side = sw_cross(UP, outwards);
        sw_vec3 at = base;
        for (int pair = 0; pair < pairs; pair++) {
            const float along = (pair + 0.5f) / pairs,
                        reach = length * 0.075f * sw_min(4 * along, 1.5f - 1.3f * along);
            const sw_vec3 direction = sw_unit(sw_add_scaled(outwards, UP, rise - 2.6f * along)),
                          facing = sw_cross(direction, side);
            at = sw_add_scaled(at, direction, step);
            for (int hand = -1; hand <= 1; hand += 2) {
                const sw_vec3 heading = sw_unit(sw_add_scaled(sw_scale(side, hand), direction, 0.35f));
                add_blade(model, sw_add_scaled(at, heading, 1.2f * reach), heading, facing, reach,
                          sw_min(0.24f * step, reach), sw_scale(colour, 0.6f + 0.8f * along));
            }
        }
    }
}

void sw_add_tuft(sw_model *model, sw_vec3 base, float height) {
    const float scale = leaf_scale(model, base);
    const sw_vec3 colour =
        sw_lerp(sw_grass_colour(model), sw_colour(0x9c9258), sw_square(sw_pick(model, 0, 0.9f)));
    for (int blade = (int)(100 * height / scale) + 1; blade > 0; blade--) {
        const sw_vec3 direction = stray(model, UP, 0.75f), facing = sw_pick_direction(model);
        const float length = height * sw_pick(model, 0.18f, 0.32f), brightness = sw_pick(model, 0.7f, 1.7f);
        const sw_vec3 root = sw_add(base, (sw_vec3){0.07f * facing.x, 0.07f * facing.y, 0});
        add_blade(model, sw_add_scaled(root, direction, 1.5f * length), direction, facing, length,
                  sw_min(0.0055f * scale, length), sw_scale(colour, brightness));
    }
}

void sw_add_flowers(sw_model *model, sw_vec3 base, sw_vec3 colour) {
    sw_add_tuft(model, base, 0.2f);
    for (int bloom = 0; bloom < 7; bloom++) {
        const sw_vec3 place = sw_add_scaled(base, stray(model, UP, 0.9f), 0.17f),
                      facing = stray(model, UP, 0.9f);
        add_blade(model, place, sw_unit(sw_cross(facing, (sw_vec3){1, 0, 0})), facing, 0.014f, 0.013f,
                  sw_scale(colour, sw_pick(model, 0.7f, 1.2f)));
    }
}

void sw_add_fallen_leaf(sw_model *model, sw_vec3 base) {
    static const uint32_t COLOURS[] = {0x6b5034, 0x86663e, 0x4f3e2c, 0x94794e, 0xb58a32, 0xa6622a, 0xc0a040};
    const sw_vec3 colour =
        sw_colour(COLOURS[sw_pick_below(model, model->weather.season == SW_AUTUMN ? 7 : 4)]);
    const sw_vec3 facing = stray(model, UP, 0.45f),
                  direction = sw_unit(sw_cross(facing, sw_pick_direction(model)));
    add_blade(model, sw_add_scaled(base, UP, 0.025f), direction, facing, 0.023f, 0.013f,
              sw_scale(colour, 1.2f));
}

// In pieces, each as coarse as its distance allows.
void sw_add_lawn(sw_model *model, sw_box ground) {
    constexpr int POINTS = 13;
    const sw_material grass = {SW_LAWN, sw_scale(sw_grass_colour(model), 0.65f), sw_colour(0x6c683e),
                               model->weather.seed};
    sw_vec3 point[POINTS][POINTS];
    for (int row = 0; row < POINTS; row++)
        for (int column = 0; column < POINTS; column++)
            point[row][column] = (sw_vec3){sw_mix(ground.min.x, ground.max.x, column / (POINTS - 1.f)),
                                           sw_mix(ground.min.y, ground.max.y, row / (POINTS - 1.f))};
    sw_add_skin(model, (sw_skin){&point[0][0], POINTS, POINTS}, grass);
    sw_add_box_faces(model, (sw_box){ground.min, {ground.max.x, ground.max.y, -0.01f}}, SW_NO_FACES, grass);
}

void sw_add_creeper(sw_model *model, sw_vec3 base, float width, float height) {
    const bool is_ivy = sw_chance(model, 0.6f);
    const sw_foliage foliage = sw_pick_foliage(model, is_ivy);
    const uint32_t seed = (uint32_t)model->leaves;
    for (int sprig = (int)(45 * width * height); sprig > 0; sprig--) {
        const float x = sw_pick(model, -0.5f, 0.5f), z = sw_pick(model, 0.05f, 1),
                    out = sw_pick(model, 0.05f, 0.16f);
        if (4 * x * x + z * z + 0.9f * sw_layered_noise(1.5f * x * width, z * height, seed, 2) > 0.7f)
            continue;
        const sw_vec3 direction = sw_unit(sw_tint(sw_pick_direction(model), (sw_vec3){1, 0.15f, 1}));
        add_sprig(model, sw_add(base, (sw_vec3){x * width, out, z * height}), direction, &foliage, 1,
                  8 * out);
    }
}
