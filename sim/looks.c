#include "sim/looks.h"

#include "core/memory.h"
#include "scenes/worlds/model.h"

constexpr float PERSON_HEIGHT = 1.75f; // m, as modelled
constexpr uint32_t DARK = 0x24262b;

typedef struct design design;
struct design {
    void (*build)(sw_model *model, const design *plan);
    sw_look look;
    uint32_t colour, accent, skin, hair; // sRGB codes
    sw_pattern pattern;
};

static sw_material plain(uint32_t colour) { return (sw_material){SW_PLAIN, sw_colour(colour)}; }

// A tapering rod with round ends.
static void add_limb(sw_model *model, sw_vec3 from, sw_vec3 to, float first, float last,
                     sw_material material) {
    const sw_vec3 along = sw_sub(to, from), hinge = sw_cross((sw_vec3){0, 0, 1}, along);
    const float length = sw_length(along);
    const sw_pose outer =
        sw_enter_tilted(model, from, sw_length(hinge) > 0 ? sw_unit(hinge) : (sw_vec3){1, 0, 0},
                        sw_atan2(sw_length(hinge), along.z));
    sw_add_turned(model, (sw_vec3){},
                  SW_OUTLINE({0, -first}, {0.5f * first, -0.87f * first}, {0.87f * first, -0.5f * first},
                             {first, 0}, {last, length}, {0.87f * last, length + 0.5f * last},
                             {0.5f * last, length + 0.87f * last}, {0, length + last}),
                  material);
    model->frame = outer;
}

static void add_ball(sw_model *model, sw_vec3 centre, float radius, sw_material material) {
    add_limb(model, centre, sw_add(centre, (sw_vec3){0, 0, 0.1f * radius}), radius, radius, material);
}

// Caught in mid-stride. `side` is 1 for the left.
static void add_arm_and_leg(sw_model *model, float side, sw_material top, sw_material trousers,
                            sw_material skin) {
    const sw_vec3 hip = {0, 0.085f * side, 0.92f}, knee = {0.02f + 0.07f * side, 0.095f * side, 0.5f};
    const sw_vec3 ankle = {-0.03f + 0.11f * side, 0.09f * side, 0.11f},
                  heel = {ankle.x - 0.02f, ankle.y, 0.045f};
    add_limb(model, hip, knee, 0.09f, 0.062f, trousers);
    add_limb(model, knee, ankle, 0.062f, 0.045f, trousers);
    add_limb(model, heel, (sw_vec3){heel.x + 0.16f, heel.y, 0.036f}, 0.045f, 0.036f, plain(DARK));
    const sw_vec3 shoulder = {0, 0.185f * side, 1.4f}, elbow = {-0.01f - 0.06f * side, 0.225f * side, 1.13f};
    const sw_vec3 wrist = {0.05f - 0.11f * side, 0.22f * side, 0.9f};
    add_limb(model, shoulder, elbow, 0.054f, 0.045f, top);
    add_limb(model, elbow, wrist, 0.045f, 0.035f, top);
    add_limb(model, sw_lerp(elbow, wrist, 1.15f), sw_lerp(elbow, wrist, 1.4f), 0.031f, 0.027f, skin);
    add_ball(model, (sw_vec3){0.08f, 0.033f * side, 1.65f}, 0.012f, plain(DARK));
}

static void add_person(sw_model *model, const design *plan) {
    const sw_material top = {plan->pattern, sw_colour(plan->colour), sw_colour(0xe8e4da)};
    const sw_material trousers = {SW_FABRIC, sw_colour(plan->accent), sw_colour(plan->accent)},
                      skin = plain(plan->skin);
    add_arm_and_leg(model, 1, top, trousers, skin);
    add_arm_and_leg(model, -1, top, trousers, skin);
    sw_add_rounded_box(model, (sw_box){{-0.11f, -0.175f, 0.93f}, {0.11f, 0.175f, 1.48f}}, 0.085f, top);
    add_limb(model, (sw_vec3){0, 0, 1.47f}, (sw_vec3){0, 0, 1.55f}, 0.048f, 0.044f, skin);
    add_limb(model, (sw_vec3){0.02f, 0, 1.595f}, (sw_vec3){0.005f, 0, 1.645f}, 0.068f, 0.086f, skin);
    add_ball(model, (sw_vec3){0.092f, 0, 1.612f}, 0.015f, skin);
    add_limb(model, (sw_vec3){-0.035f, 0, 1.61f}, (sw_vec3){-0.012f, 0, 1.66f}, 0.072f, 0.09f,
             plain(plan->hair));
}

static void add_robot(sw_model *model, const design *plan) {
    const sw_material shell = plain(plan->colour), trim = plain(plan->accent);
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0, 0.02f}, {0.2f, 0.02f}, {0.23f, 0.1f}), plain(DARK));
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0.23f, 0.1f}, {0.26f, 0.2f}, {0.24f, 0.32f}, {0, 0.33f}),
                  shell);
    sw_add_rounded_box(model, (sw_box){{0.1f, -0.13f, 0.3f}, {0.2f, 0.13f, 1.12f}}, 0.04f, shell);
    for (int shelf = 0; shelf < 3; shelf++) {
        const float z = 0.48f + 0.25f * shelf;
        sw_add_box(model, (sw_box){{-0.2f, -0.17f, z}, {0.1f, 0.17f, z + 0.025f}}, trim);
        sw_add_box(model, (sw_box){{-0.16f, -0.12f + 0.03f * shelf, z + 0.025f}, {0.04f, 0.1f, z + 0.15f}},
                   plain(0xb98d5a));
    }
    sw_add_rounded_box(model, (sw_box){{0.03f, -0.15f, 1.12f}, {0.17f, 0.15f, 1.32f}}, 0.04f, shell);
    sw_add_box_faces(model, (sw_box){{0.17f, -0.11f, 1.16f}, {0.18f, 0.11f, 1.28f}}, SW_ALL_FACES,
                     plain(DARK));
    for (int side = -1; side <= 1; side += 2)
        add_ball(model, (sw_vec3){0.18f, 0.05f * side, 1.22f}, 0.02f, plain(0x7fe0ff));
}

static void add_drone(sw_model *model, const design *plan) {
    const float z = plan->look.height / 2;
    sw_add_rounded_box(model, (sw_box){{-0.1f, -0.055f, z - 0.04f}, {0.1f, 0.055f, z + 0.045f}}, 0.03f,
                       plain(plan->colour));
    add_ball(model, (sw_vec3){0.085f, 0, z - 0.065f}, 0.03f, plain(DARK));
    for (int rotor = 0; rotor < SW_ROTORS; rotor++) {
        const sw_vec3 hub = {rotor & 1 ? 0.115f : -0.115f, rotor & 2 ? 0.115f : -0.115f, z};
        add_limb(model, (sw_vec3){0, 0, z}, hub, 0.02f, 0.016f, plain(plan->colour));
        add_limb(model, (sw_vec3){hub.x, hub.y, z + 0.03f}, (sw_vec3){hub.x, hub.y, z - 0.12f}, 0.018f,
                 0.008f, plain(DARK));
        sw_add_turned(model, hub,
                      SW_OUTLINE({0.075f, 0.025f}, {0.088f, 0.025f}, {0.088f, 0.055f}, {0.075f, 0.055f},
                                 {0.075f, 0.025f}),
                      plain(plan->accent));
        add_limb(model, (sw_vec3){hub.x - 0.06f, hub.y, z + 0.045f},
                 (sw_vec3){hub.x + 0.06f, hub.y, z + 0.045f}, 0.008f, 0.008f, plain(DARK));
    }
}

static void add_balloon(sw_model *model, const design *plan) {
    sw_add_turned(model, (sw_vec3){},
                  SW_OUTLINE({0.015f, 0.09f}, {0.08f, 0.14f}, {0.155f, 0.23f}, {0.19f, 0.32f}),
                  plain(plan->colour));
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0.19f, 0.32f}, {0.2f, 0.38f}, {0.195f, 0.43f}),
                  plain(plan->accent));
    sw_add_turned(model, (sw_vec3){},
                  SW_OUTLINE({0.195f, 0.43f}, {0.165f, 0.51f}, {0.11f, 0.57f}, {0.05f, 0.595f}, {0, 0.6f}),
                  plain(plan->colour));
    add_limb(model, (sw_vec3){0, 0, 0.01f}, (sw_vec3){0, 0, 0.085f}, 0.006f, 0.014f, plain(plan->colour));
}

// The order is part of the data formats.
static const design DESIGNS[SW_LOOKS] = {
    {add_person, {0.29f, 1.75f, 0.9f}, 0xb8372f, 0x2f3f63, 0xe0ac8a, 0x3a2a1e, SW_FABRIC},
    {add_person, {0.27f, 1.62f, 0.8f}, 0x2d4f8f, 0xb9a98a, 0x8a5a3c, 0x16120f, SW_STRIPES},
    {add_person, {0.31f, 1.86f, 1}, 0x3e7a4c, 0x303236, 0xf0c4a4, 0xb8924e, SW_FABRIC},
    {add_person, {0.28f, 1.69f, 0.7f}, 0xe3b52c, 0x46597f, 0x5e3b28, 0x141110, SW_FABRIC},
    {add_person, {0.3f, 1.8f, 0.9f}, 0xdcdcd6, 0x4a4036, 0xc48e66, 0x2a211b, SW_PLAIN},
    {add_person, {0.27f, 1.58f, 0.6f}, 0x7a4a86, 0x26282e, 0xeab99a, 0xbdbab4, SW_FABRIC},
    {add_person, {0.29f, 1.73f, 1}, 0xf0741e, 0x39465c, 0xd19c74, 0x6e3a1e, SW_STRIPES},
    {add_person, {0.3f, 1.78f, 0.8f}, 0x33363d, 0x6f7580, 0xa8734e, 0x1c1815, SW_FABRIC},
    {add_robot, {0.28f, 1.36f, 0.6f}, 0xeceeef, 0x2a7fb8},
    {add_robot, {0.28f, 1.36f, 0.7f}, 0x8d939a, 0xe2752a},
    {add_robot, {0.28f, 1.36f, 0.5f}, 0xe6c232, 0x3a3d44},
    {add_drone, {0.26f, 0.52f, 1.1f, true}, 0xe9eaec, 0xd23b2e},
    {add_drone, {0.26f, 0.52f, 0.9f, true}, 0x3b3f46, 0x3fb56a},
    {add_drone, {0.26f, 0.52f, 1, true}, 0xe8762a, 0x2d3036},
    {add_balloon, {0.21f, 0.6f, 0.45f, true}, 0xd8323c, 0xf4f1ea},
    {add_balloon, {0.21f, 0.6f, 0.4f, true}, 0x2f7fd6, 0xf5d142},
};

sw_look sw_look_of(int look) { return DESIGNS[look].look; }

// Soft light from above and ahead, which suits any scene about as well.
static bool paint(const void *context, const sw_surface_point *point, sw_vec3 *colour) {
    const sw_finish *finish = &((const sw_model *)context)->finish[point->patch];
    const float light = 0.52f + 0.3f * point->normal.z + 0.2f * point->normal.x + 0.1f * point->normal.y;
    const sw_vec3 lit = sw_scale(sw_material_colour(&finish->material, point, finish->size), light);
    *colour = (sw_vec3){sqrtf(sw_max(lit.x, 0)), sqrtf(sw_max(lit.y, 0)), sqrtf(sw_max(lit.z, 0))};
    return true;
}

sw_splats *sw_look_splats(int look, sw_error *error) {
    constexpr float WIDEST = 0.03f;    // m between splats: a drone comes close
    constexpr float OVERHANG = 0.015f; // m
    const design *plan = &DESIGNS[look];
    [[gnu::cleanup(sw_model_release)]] sw_model model = {
        .site = {{-1, -1, 0}, {1, 1, 2}}, .grain = 1, .frame.orientation = SW_NO_ROTATION, .error = error};
    plan->build(&model, plan);
    if (model.failed) return nullptr;
    const float size = plan->build == add_person ? plan->look.height / PERSON_HEIGHT : 1;
    for (sw_patch *patch = model.patch; patch < model.patch + model.patches; patch++) {
        patch->widest = WIDEST, patch->widest_along_v = 0, patch->overhang = OVERHANG;
        for (int i = 0; i < 4; i++)
            patch->corner[i] = sw_add_scaled((sw_vec3){0, 0, -plan->look.height / 2}, patch->corner[i], size);
    }
    return sw_surface_to_splats(&(sw_surface){model.patch, model.patches, 0, paint, &model},
                                &(sw_work){.threads = 1}, error);
}
