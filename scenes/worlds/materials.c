#include "scenes/worlds/materials.h"

#include "scenes/worlds/noise.h"
#include "scenes/worlds/weathered.h"

// Colours pass to and from sRGB as squares and square roots, which every CPU rounds alike.
sw_vec3 sw_colour(uint32_t code) { return sw_tint(sw_shown_colour(code), sw_shown_colour(code)); }

sw_vec3 sw_shown_colour(uint32_t code) {
    return sw_scale((sw_vec3){code >> 16, code >> 8 & 255, code & 255}, 1 / 255.f);
}

static sw_vec3 plain(const sw_material *material, const sw_place *) { return material->colour; }

static sw_vec3 plaster(const sw_material *material, const sw_place *at) {
    return sw_scale(material->colour, 1 + 0.11f * sw_world_noise(at->world, 1.3f, 1, 3));
}

// Creases are a bright and a dark line side by side, and come and go.
static sw_vec3 fabric(const sw_material *material, const sw_place *at) {
    const float fold = sw_world_noise(at->world, 3.5f, 1, 2), nap = sw_world_noise(at->world, 6, 5, 2);
    const float crease = 5 * fold * sw_ease(0.22f, 0, fabsf(fold)) * sw_ease(-0.3f, 0.3f, nap);
    return sw_scale(material->colour, 1 + 0.2f * nap + 0.9f * crease);
}

static sw_vec3 wood(const sw_material *material, const sw_place *at) {
    const bool wide = at->half_width > at->half_height;
    const float along = wide ? at->x : at->y, across = wide ? at->y : at->x;
    const float wander = 0.02f * sw_noise(2 * along, 5 * across, material->seed + 7);
    return sw_scale(material->colour,
                    1 + 0.25f * sw_noise(1.2f * along, 20 * (across + wander), material->seed) +
                        0.14f * sw_noise(2.8f * along, 46 * (across + wander), material->seed + 1));
}

static sw_vec3 stone(const sw_material *material, const sw_place *at) {
    const float cloud = sw_layered_noise(3 * at->x + 2 * at->y, 5 * at->y, material->seed, 3);
    return sw_scale(material->colour, 1 + 0.25f * cloud - 0.12f * sw_ease(0.1f, 0, fabsf(cloud)));
}

static sw_vec3 stripes(const sw_material *material, const sw_place *at) {
    const float across = 9 * (at->world.x + at->world.y);
    return sw_lerp(fabric(material, at), material->accent,
                   0.6f * sw_ease(0.2f, 0.35f, fabsf(across - sw_whole_part(across) - 0.5f)));
}

static sw_vec3 rug(const sw_material *material, const sw_place *at) {
    const sw_vec3 cream = sw_colour(0xd9cfba);
    const float inset = sw_min(at->half_width - fabsf(at->x), at->half_height - fabsf(at->y));
    const float repeat = 1.6f + 0.4f * (material->seed % 3), x = fabsf(at->x) * repeat,
                y = fabsf(at->y) * repeat;
    const float diamond = fabsf(x - sw_whole_part(x) - 0.5f) + fabsf(y - sw_whole_part(y) - 0.5f);
    const float ornament = sw_noise(5 * x, 5 * y, material->seed);
    sw_vec3 colour = material->colour;
    if (inset < 0.3f)
        colour = inset < 0.06f || inset > 0.25f
                     ? cream
                     : sw_lerp(material->accent, cream, sw_ease(0.3f, 0.7f, ornament));
    else if (fabsf(diamond - 0.5f) < 0.07f)
        colour = cream;
    else if (diamond < 0.22f || diamond > 0.86f)
        colour = material->accent;
    const float wear = sw_layered_noise(3 * at->x, 3 * at->y, material->seed + 3, 3);
    return sw_lerp(colour, sw_scale(cream, 0.5f), 0.25f + 0.25f * wear);
}

static sw_vec3 abstract_art(const sw_material *material, const sw_place *at) {
    const float x = at->x / at->half_height, y = at->y / at->half_height;
    sw_vec3 colour = sw_colour(0xe9e2d2);
    const sw_vec3 paints[] = {material->accent, sw_colour(0xd19a3e), material->colour, sw_colour(0x22262c)};
    for (uint32_t layer = 0; layer < 4; layer++) {
        const float blot = sw_layered_noise(1.1f * x + layer, 1.1f * y, material->seed + 5 * layer, 3);
        colour = sw_lerp(colour, paints[layer], sw_ease(0, 0.08f, blot - 0.1f * layer));
    }
    return colour;
}

static sw_vec3 landscape_art(const sw_material *material, const sw_place *at) {
    const float x = at->x / at->half_height, y = at->y / at->half_height;
    const sw_vec3 haze = sw_colour(0xeedfc4);
    sw_vec3 colour = sw_lerp(haze, material->accent,
                             sw_ease(0, 1.6f, y + 0.5f * sw_layered_noise(x, 4 * y, material->seed, 2)));
    for (uint32_t ridge = 0; ridge < 4; ridge++) {
        const float below =
            0.3f - 0.3f * ridge + 0.35f * sw_layered_noise(1.5f * x, ridge, material->seed, 3) - y;
        if (below > 0)
            colour = sw_lerp(haze, sw_scale(material->colour, 1 - 0.2f * ridge),
                             sw_min(1, 0.6f + 0.15f * ridge) - 0.2f * sw_min(below, 0.5f));
    }
    return colour;
}

static sw_vec3 spine(const sw_material *material, const sw_place *at) {
    const float label = 0.35f + 0.3f * sw_scatter(0, 0, material->seed), height = at->y / at->half_height;
    return fabsf(height - label) < 0.16f ? sw_lerp(material->colour, material->accent, 0.6f)
                                         : material->colour;
}

static sw_vec3 leaf(const sw_material *material, const sw_place *at) {
    return sw_scale(material->colour, 1.3f - 0.6f * fabsf(at->x) / at->half_width);
}

static const struct {
    sw_pattern_rule *colour;
    sw_spacing spacing;
    float speckle;  // how much single splats differ: the finest scale of texture
    bool is_gentle; // it never changes enough to need finer splats
} PATTERNS[] = {
    [SW_PLAIN] = {plain, {0.12f, 0.019f}, 0.01f},
    [SW_PLASTER] = {plaster, {0.14f, 0.02f}, 0.03f},
    [SW_WOOD] = {wood, {0.12f, 0.02f}, 0.1f},
    [SW_STONE] = {stone, {0.08f, 0.02f}, 0.09f},
    [SW_FABRIC] = {fabric, {0.045f, 0.024f}, 0.2f},
    [SW_STRIPES] = {stripes, {0.03f, 0.02f}, 0.08f},
    [SW_RUG] = {rug, {0.04f, 0.024f}, 0.25f},
    [SW_ABSTRACT_ART] = {abstract_art, {0.05f, 0.018f}, 0.06f},
    [SW_LANDSCAPE_ART] = {landscape_art, {0.05f, 0.016f}, 0.06f},
    [SW_SPINE] = {spine, {0.06f, 0.025f}, 0.08f},
    [SW_LEAF] = {leaf, {0.05f, 0.025f}, 0.1f},
    [SW_STUCCO] = {sw_stucco, {0.15f, 0.065f}, 0.13f, true},
    [SW_CONCRETE] = {sw_concrete, {0.12f, 0.06f}, 0.15f, true},
    [SW_COURSES] = {sw_courses, {0.06f, 1}, 0.14f},
    [SW_ASPHALT] = {sw_asphalt, {0.075f, 0.04f}, 0.25f},
    [SW_WINDOW] = {sw_window, {0.11f, 0.032f}, 0.03f},
    [SW_SHOP_WINDOW] = {sw_shop_window, {0.06f, 0.03f}, 0.1f},
    [SW_SLATS] = {sw_slats, {0.16f, 1, 0.04f}, 0.12f},
    [SW_GLOSS] = {sw_gloss, {0.058f, 1}, 0.02f},
    [SW_LETTERING] = {sw_lettering, {0.05f, 0.025f}, 0.04f},
    [SW_BARK] = {sw_bark, {0.023f, 1, 0.065f}, 0.55f},
    [SW_TWIG_BARK] = {sw_bark, {0.05f, 1, 0.15f}, 0.4f},
    [SW_BIRCH_BARK] = {sw_birch_bark, {0.045f, 1, 0.03f}, 0.3f},
    [SW_ROCK] = {sw_rock, {0.05f, 1}, 0.3f},
    [SW_LAWN] = {sw_lawn, {0.085f, 1}, 0.45f},
    [SW_FOREST_FLOOR] = {sw_forest_floor, {0.052f, 1}, 0.3f},
};

sw_spacing sw_material_spacing(const sw_material *material) { return PATTERNS[material->pattern].spacing; }

sw_vec3 sw_material_colour(const sw_material *material, const sw_surface_point *point, const float size[2]) {
    if (point->on_border && material->has_joint) return material->joint;
    if (!point->is_splat && PATTERNS[material->pattern].is_gentle) return material->colour;
    const float speck = point->is_splat ? sw_scatter((uint32_t)(point->u * 0x1p16f),
                                                     (uint32_t)(point->v * 0x1p16f), (uint32_t)point->patch)
                                        : 0;
    const sw_place at = {point->u,
                         point->v,
                         (point->u - 0.5f) * size[0],
                         (point->v - 0.5f) * size[1],
                         size[0] / 2,
                         size[1] / 2,
                         point->position,
                         point->normal,
                         speck};
    return sw_scale(PATTERNS[material->pattern].colour(material, &at),
                    1 + PATTERNS[material->pattern].speckle * speck);
}
