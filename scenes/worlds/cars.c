// A car is a skin over cross-sections from tail to nose, on four wheels.
#include "scenes/worlds/town.h"

constexpr int SECTIONS = 12;
constexpr int HALF_OUTLINE = 7; // points from the sill to the middle of the roof
constexpr int OUTLINE = 2 * HALF_OUTLINE - 1;
constexpr float WHEEL = 0.32f; // m, radius

// What is glazed between a section and the next.
typedef enum glazing : int { NONE, SIDES, SCREEN } glazing;

typedef struct section {
    float x, half_width, waist, roof; // m
    glazing glazing;
} section;

static const section HATCHBACK[SECTIONS] = {{-2, 0.02f, 0.75f, 0.76f},
                                            {-1.98f, 0.72f, 0.8f, 0.84f},
                                            {-1.88f, 0.84f, 0.95f, 1.02f, SCREEN},
                                            {-1.5f, 0.87f, 0.97f, 1.44f},
                                            {-1.3f, 0.88f, 0.96f, 1.48f, SIDES},
                                            {-0.4f, 0.88f, 0.94f, 1.52f},
                                            {-0.3f, 0.88f, 0.94f, 1.52f, SIDES},
                                            {0.35f, 0.88f, 0.93f, 1.46f, SCREEN},
                                            {1.12f, 0.87f, 0.92f, 0.99f},
                                            {1.8f, 0.82f, 0.76f, 0.84f},
                                            {2, 0.62f, 0.62f, 0.66f},
                                            {2.03f, 0.02f, 0.6f, 0.61f}};
static const section SALOON[SECTIONS] = {{-2.22f, 0.02f, 0.85f, 0.86f},
                                         {-2.2f, 0.74f, 0.9f, 0.96f},
                                         {-1.65f, 0.87f, 0.96f, 1.04f, SCREEN},
                                         {-1.02f, 0.89f, 0.95f, 1.39f},
                                         {-0.92f, 0.89f, 0.95f, 1.41f, SIDES},
                                         {-0.3f, 0.89f, 0.93f, 1.45f},
                                         {-0.2f, 0.89f, 0.93f, 1.45f, SIDES},
                                         {0.35f, 0.89f, 0.92f, 1.4f, SCREEN},
                                         {1.1f, 0.88f, 0.9f, 0.97f},
                                         {1.98f, 0.83f, 0.74f, 0.81f},
                                         {2.2f, 0.64f, 0.62f, 0.66f},
                                         {2.23f, 0.02f, 0.6f, 0.61f}};
static const section VAN[SECTIONS] = {
    {-2.3f, 0.02f, 1.15f, 1.95f},       {-2.29f, 0.88f, 1.15f, 1.98f},
    {-2.2f, 0.93f, 1.15f, 2.04f},       {-1.2f, 0.94f, 1.15f, 2.06f},
    {-0.6f, 0.94f, 1.15f, 2.06f},       {0, 0.94f, 1.15f, 2.06f},
    {0.2f, 0.94f, 1.15f, 2.05f, SIDES}, {0.95f, 0.94f, 1.14f, 1.95f, SCREEN},
    {1.6f, 0.92f, 1.12f, 1.2f},         {2.1f, 0.87f, 0.92f, 1},
    {2.27f, 0.7f, 0.7f, 0.76f},         {2.3f, 0.02f, 0.68f, 0.69f}};

static void draw_outline(const section *cut, sw_vec3 point[OUTLINE]) {
    const float lean = sw_min(0.2f, 0.05f + 0.3f * (cut->roof - cut->waist)),
                shoulder = sw_mix(cut->roof, cut->waist, 0.16f);
    const float across[HALF_OUTLINE] = {0.94f, 0.99f, 1, 0.95f, 1 - lean, 0.9f - lean, 0};
    const float height[HALF_OUTLINE] = {
        0.2f, 0.32f, cut->waist - 0.16f, cut->waist, shoulder, cut->roof - 0.02f, cut->roof + 0.02f};
    for (int i = 0; i < HALF_OUTLINE; i++) {
        point[i] = (sw_vec3){cut->x, across[i] * cut->half_width, height[i]};
        point[OUTLINE - 1 - i] = (sw_vec3){cut->x, -across[i] * cut->half_width, height[i]};
    }
}

static void add_body(sw_model *model, const section *shape, sw_material paint) {
    const sw_material glass = {SW_GLOSS, sw_colour(0x161b1e)}, sill = {SW_CONCRETE, sw_colour(0x2a2a2b)};
    sw_vec3 point[SECTIONS][OUTLINE];
    for (int row = 0; row < SECTIONS; row++) draw_outline(&shape[row], point[row]);
    for (int row = 0; row + 1 < SECTIONS; row++)
        for (int column = 0; column + 1 < OUTLINE; column++) {
            const int band = sw_min_int(column, OUTLINE - 2 - column);
            const glazing glazed = shape[row].glazing;
            const bool is_glass =
                (band == 3 && (glazed == SIDES || (glazed == SCREEN && shape[row].x > 0))) ||
                (band == 5 && glazed == SCREEN);
            sw_add_skin_patch(model, (sw_skin){&point[0][0], SECTIONS, OUTLINE}, row, column,
                              is_glass    ? glass
                              : band == 0 ? sill
                                          : paint);
        }
    sw_add_box_faces(
        model, (sw_box){{shape[1].x + 0.2f, -0.72f, 0.2f}, {shape[SECTIONS - 3].x - 0.1f, 0.72f, 0.68f}},
        SW_BOTTOM, sill);
}

static void add_wheel(sw_model *model, float x, float y) {
    const sw_pose outer =
        sw_enter_tilted(model, (sw_vec3){x, y, WHEEL}, (sw_vec3){1, 0, 0}, y > 0 ? -SW_PI / 2 : SW_PI / 2);
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0, -0.2f}, {WHEEL, -0.2f}, {WHEEL, 0.03f}, {0.2f, 0.05f}),
                  sw_painted(0x1e1e1f));
    sw_add_turned(model, (sw_vec3){0, y > 0 ? -0.05f : 0.05f},
                  SW_OUTLINE({WHEEL + 0.04f, 0.022f}, {WHEEL - 0.06f, 0.022f}),
                  sw_painted(0x101010)); // its arch
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0.2f, 0.05f}, {0.17f, 0.05f}), sw_painted(0x9a9c9e));
    sw_add_turned(model, (sw_vec3){}, SW_OUTLINE({0.17f, 0.035f}, {0, 0.035f}), sw_painted(0x28292b));
    for (int spoke = 0; spoke < 5; spoke++)
        sw_add_rod(model, (sw_vec3){0, 0, 0.06f},
                   (sw_vec3){0.18f * sw_cos(1.257f * spoke), 0.18f * sw_sin(1.257f * spoke), 0.05f}, 0.022f,
                   sw_painted(0xa4a6a8));
    model->frame = outer;
}

static void add_fitting(sw_model *model, sw_vec3 centre, sw_vec3 half, sw_material material) {
    sw_add_box(model, (sw_box){sw_sub(centre, half), sw_add(centre, half)}, material);
}

void sw_add_car(sw_model *model) {
    static const section *const SHAPES[] = {HATCHBACK, HATCHBACK, SALOON, SALOON, VAN};
    static const uint32_t PAINTS[] = {0xb4b4b0, 0x7e8286, 0x1f2124, 0x4c5056, 0x8c1e1c,
                                      0x1f3a68, 0x6a665c, 0x35503f, 0xb08c30, 0x5c84a4};
    const section *shape = SW_PICK_FROM(model, SHAPES);
    const sw_material paint = {SW_GLOSS, sw_colour(SW_PICK_FROM(model, PAINTS))},
                      black = sw_painted(0x1c1c1d);
    const float tail = shape[0].x, nose = shape[SECTIONS - 1].x, side = shape[5].half_width,
                waist = shape[5].waist;
    add_body(model, shape, paint);
    for (int hand = -1; hand <= 1; hand += 2) {
        add_wheel(model, tail + 0.78f, hand * (side - 0.02f));
        add_wheel(model, nose - 0.82f, hand * (side - 0.02f));
        add_fitting(model, (sw_vec3){nose - 0.13f, hand * 0.57f, shape[10].waist + 0.04f},
                    (sw_vec3){0.08f, 0.15f, 0.05f}, (sw_material){SW_GLOSS, sw_colour(0xc4c8cc)});
        add_fitting(model, (sw_vec3){tail + 0.06f, hand * 0.62f, 0.8f}, (sw_vec3){0.07f, 0.14f, 0.06f},
                    (sw_material){SW_GLOSS, sw_colour(0x8a1410)});
        add_fitting(model, (sw_vec3){shape[8].x - 0.3f, hand * (side + 0.05f), waist + 0.06f},
                    (sw_vec3){0.04f, 0.09f, 0.055f}, paint);
        add_fitting(model, (sw_vec3){shape[6].x + 0.2f, hand * (side - 0.01f), waist - 0.13f},
                    (sw_vec3){0.08f, 0.025f, 0.015f}, black);
        for (int door = 5; door <= 8; door += 3)
            sw_add_rod(model, (sw_vec3){shape[door].x - 0.05f, hand * (side + 0.005f), 0.35f},
                       (sw_vec3){shape[door].x - 0.05f, hand * (side + 0.005f), waist - 0.14f}, 0.004f,
                       black);
        add_fitting(model, (sw_vec3){hand > 0 ? nose - 0.05f : tail + 0.04f, 0, 0.3f},
                    (sw_vec3){0.08f, 0.68f, 0.07f}, black);
        add_fitting(model, (sw_vec3){hand > 0 ? nose : tail, 0, 0.46f}, (sw_vec3){0.035f, 0.25f, 0.055f},
                    (sw_material){SW_LETTERING, sw_colour(0xd0d0c8), black.colour});
    }
    add_fitting(model, (sw_vec3){nose - 0.02f, 0, 0.57f}, (sw_vec3){0.03f, 0.38f, 0.045f}, black);
}
