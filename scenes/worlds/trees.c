// A tree is a trunk, boughs in a spiral up it, and branches from those that end in clumps of leaves.
#include "scenes/worlds/plants.h"

constexpr sw_vec3 UP = {0, 0, 1};
constexpr int MAX_SIDES = 12;
constexpr float GOLDEN_ANGLE = 2.39996f;

typedef struct habit {
    float height, radius; // m, of a grown trunk
    float crookedness;
    float bare; // the share of the trunk below the crown
    int boughs;
    float spread;     // m, the longest bough
    float widest;     // where in the crown that is, from 0 at the bottom
    float rise, lift; // a bough's slope where it starts, and how much it turns upwards
    float clump;      // m, radius
    float flatness;   // of a clump
    uint32_t bark;
    bool is_conifer;
} habit;

static const habit HABITS[] = {
    [SW_OAK] = {12, 0.33f, 0.13f, 0.27f, 13, 4.6f, 0.3f, 0.35f, 0.12f, 0.8f, 0.7f, 0x5f5446},
    [SW_BEECH] = {16, 0.26f, 0.05f, 0.25f, 16, 4, 0.45f, 0.55f, 0, 0.85f, 0.4f, 0x757064},
    [SW_BIRCH] = {13, 0.13f, 0.07f, 0.33f, 16, 2.3f, 0.35f, 1.1f, -0.25f, 0.5f, 1.4f, 0xb5b1a5},
    [SW_PINE] = {16, 0.21f, 0.04f, 0.62f, 13, 2.8f, 0.3f, 0.1f, 0.15f, 0.65f, 0.5f, 0x6a5546, true},
    [SW_SPRUCE] = {15, 0.2f, 0.012f, 0.17f, 44, 2.6f, 0.05f, -0.45f, 0.14f, 0.42f, 0.55f, 0x584a3e, true},
    [SW_LIME] = {7, 0.15f, 0.05f, 0.3f, 15, 2.2f, 0.3f, 0.45f, 0.1f, 0.52f, 0.8f, 0x5c5448},
};

sw_material sw_bark_of(const sw_model *model, sw_species species) {
    const sw_vec3 colour = sw_colour(HABITS[species].bark);
    const sw_vec3 moss = sw_lerp(colour, sw_colour(0x4c5e28), species == SW_LIME ? 0.3f : 0.9f);
    return (sw_material){species == SW_BIRCH ? SW_BIRCH_BARK : SW_BARK, colour, moss, model->weather.seed};
}

// Too thin to be seen as a tube from the site.
static void add_twig(sw_model *model, const sw_limb *limb, sw_vec3 colour) {
    for (int i = 0; i + 1 < limb->joints; i++) {
        const sw_vec3 step = sw_sub(limb->joint[i + 1], limb->joint[i]);
        const sw_vec3 across = sw_scale(sw_unit(sw_cross(step, (sw_vec3){0.1f, 0.2f, 1})), limb->radius[i]);
        for (int half = 0; half < 2; half++)
            sw_add_leaf(model, (sw_leaf){sw_add_scaled(limb->joint[i], step, 0.25f + 0.5f * half),
                                         sw_scale(step, 0.3f), across, sw_scale(colour, 0.5f)});
    }
}

void sw_add_limb(sw_model *model, const sw_limb *limb, sw_material bark) {
    const float coarseness = sw_coarseness(model, limb->joint[0]);
    if (limb->radius[0] < 0.02f * (coarseness - 1.3f) && limb->radius[0] < 0.09f) {
        add_twig(model, limb, bark.colour);
        return;
    }
    const int sides = sw_clamp_int((int)(120 * limb->radius[0]) + 2, 3, coarseness > 3 ? 8 : MAX_SIDES),
              last = limb->joints - 1;
    if (limb->radius[0] < 0.05f)
        bark = (sw_material){SW_TWIG_BARK, sw_shorten(bark.colour, 0.3f), bark.accent};
    sw_vec3 point[SW_MAX_JOINTS * (MAX_SIDES + 1)], right = {0.8f, 0.53f, 0.28f};
    for (int joint = 0; joint <= last; joint++) {
        const sw_vec3 axis =
            sw_unit(sw_sub(limb->joint[sw_min_int(joint + 1, last)], limb->joint[sw_max_int(joint - 1, 0)]));
        const sw_vec3 ahead = sw_unit(sw_cross(axis, right));
        right = sw_cross(ahead, axis);
        sw_vec3 *ring = point + (size_t)joint * (sides + 1);
        for (int side = 0; side < sides; side++) {
            const float angle = 2 * SW_PI * side / sides,
                        radius = limb->radius[joint] * sw_pick(model, 0.92f, 1.08f);
            ring[side] = sw_add_scaled(sw_add_scaled(limb->joint[joint], right, radius * sw_cos(angle)),
                                       ahead, radius * sw_sin(angle));
        }
        ring[sides] = ring[0];
    }
    sw_add_skin(model, (sw_skin){point, limb->joints, sides + 1}, bark);
}

typedef struct tree {
    habit habit;
    sw_material bark;
    sw_foliage foliage;
} tree;

// `along` runs from 0 to 1, by joints.
static sw_vec3 point_on(const sw_limb *limb, float along) {
    const float place = along * (limb->joints - 1);
    const int joint = sw_clamp_int(sw_min_int((int)place, limb->joints - 2), 0, SW_MAX_JOINTS - 2);
    return sw_lerp(limb->joint[joint], limb->joint[joint + 1], place - joint);
}

static sw_limb grow(sw_model *model, sw_vec3 start, sw_vec3 direction, float length, float radius, int joints,
                    float crookedness, float lift) {
    sw_limb limb = {{start}, {radius}, joints};
    for (int i = 1; i < joints; i++) {
        direction =
            sw_unit(sw_add_scaled(sw_add_scaled(direction, UP, lift), sw_pick_direction(model), crookedness));
        limb.joint[i] = sw_add_scaled(limb.joint[i - 1], direction, length / (joints - 1));
        limb.radius[i] = sw_max(0.008f, radius * (1 - 0.88f * i / (joints - 1)));
    }
    return limb;
}

static void add_bough(sw_model *model, const tree *plant, sw_vec3 start, sw_vec3 direction, float length) {
    const habit *form = &plant->habit;
    const float radius = 0.008f + length * (form->is_conifer ? 0.011f : 0.018f);
    const sw_limb bough =
        grow(model, start, direction, length, radius, 5, 0.08f + 2 * form->crookedness, form->lift);
    sw_add_limb(model, &bough, plant->bark);
    const int clumps = 1 + (int)(0.85f * length / form->clump);
    for (int i = 0; i < clumps; i++) {
        const float along = 1 - 0.7f * i / clumps, size = form->clump * sw_pick(model, 0.7f, 1.15f);
        const sw_vec3 fork = point_on(&bough, 0.8f * along);
        sw_vec3 aside =
            sw_scale(sw_pick_direction(model), i == 0 ? 0 : length * (form->is_conifer ? 0.16f : 0.33f));
        aside.z *= 0.6f * form->flatness;
        const sw_vec3 centre = sw_add(point_on(&bough, along), aside);
        if (i > 0)
            sw_add_limb(model, &(sw_limb){{fork, centre}, {sw_max(0.008f, 0.3f * radius), 0.008f}, 2},
                        plant->bark);
        sw_add_clump(model, centre, size, form->flatness, &plant->foliage);
    }
}

// Its foot flares into the ground.
static void add_trunk(sw_model *model, const sw_limb *stem, sw_material bark) {
    const float radius = stem->radius[0];
    const sw_vec3 base = stem->joint[0], up = sw_sub(stem->joint[1], base);
    sw_limb trunk = {
        {sw_add_scaled(base, UP, -0.25f), sw_add_scaled(base, up, 0.1f), sw_add_scaled(base, up, 0.35f)},
        {1.9f * radius, 1.25f * radius, 1.02f * radius},
        stem->joints + 2};
    for (int i = 1; i < stem->joints; i++)
        trunk.joint[i + 2] = stem->joint[i], trunk.radius[i + 2] = stem->radius[i];
    sw_add_limb(model, &trunk, bark);
    const sw_vec3 core = {0.6f * radius, 0.6f * radius, 0.3f};
    sw_add_box_faces(model, (sw_box){sw_sub(base, core), sw_add(base, core)}, SW_NO_FACES, bark);
}

static tree plan_tree(sw_model *model, sw_species species, float size) {
    tree plant = {HABITS[species], sw_bark_of(model, species),
                  sw_pick_foliage(model, HABITS[species].is_conifer)};
    habit *form = &plant.habit;
    plant.bark.colour = sw_scale(plant.bark.colour, sw_pick(model, 0.75f, 1.2f));
    form->height *= size;
    form->radius *= size * sqrtf(size) * sw_pick(model, 0.8f, 1.2f);
    form->spread *= 0.1f + 0.9f * size;
    form->clump *= 0.3f + 0.7f * size;
    form->boughs = (int)(form->boughs * (0.55f + 0.45f * size));
    if (size < 0.35f) form->bare = sw_min(form->bare, 0.25f);
    if (form->is_conifer) plant.foliage.length = 0.044f, plant.foliage.width = 0.014f;
    if (!form->is_conifer && size > 0.35f && species != SW_LIME &&
        model->weather.season == SW_WINTER) // only twigs are left
        plant.foliage = (sw_foliage){sw_colour(0x4a4038), sw_colour(0x5c4c40), 0.05f, 0.0035f, 0.06f};
    return plant;
}

void sw_add_tree(sw_model *model, sw_vec3 base, sw_species species, float size) {
    const tree plant = plan_tree(model, species, size);
    const habit *form = &plant.habit;
    const sw_limb stem =
        grow(model, base, UP, form->height, form->radius + 0.012f, 11, form->crookedness, 0.2f);
    add_trunk(model, &stem, plant.bark);
    const int dead_boughs = form->is_conifer && size > 0.5f ? 7 : 0;
    float bearing = sw_pick(model, 0, 2 * SW_PI);
    for (int i = -dead_boughs; i < form->boughs; i++) {
        bearing += GOLDEN_ANGLE;
        const float level = (i + sw_pick(model, 0, 1)) / form->boughs, vigour = sw_pick(model, 0.75f, 1.15f);
        const sw_vec3 outwards = {sw_cos(bearing), sw_sin(bearing), 0};
        if (i < 0) {
            const sw_vec3 start = point_on(&stem, sw_pick(model, 0.08f, sw_max(form->bare, 0.25f)));
            const sw_limb stub = grow(model, start, outwards, sw_square(vigour), 0.016f, 4, 0.25f, -0.08f);
            sw_add_limb(model, &stub, plant.bark);
            continue;
        }
        const float outline = level < form->widest ? 0.7f + 0.3f * level / form->widest
                                                   : 1 - 0.85f * (level - form->widest) / (1 - form->widest);
        add_bough(model, &plant, point_on(&stem, sw_mix(form->bare, 1, level)),
                  sw_unit(sw_add_scaled(outwards, UP, form->rise + 0.7f * sw_square(level))),
                  form->spread * outline * vigour);
    }
}
