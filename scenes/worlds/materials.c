#include "scenes/worlds/materials.h"

#include "core/maths.h"

// Colours pass to and from sRGB as squares and square roots, which every CPU rounds alike.
sw_vec3 sw_colour(uint32_t code) {
    const sw_vec3 encoded = sw_scale((sw_vec3){code >> 16, code >> 8 & 255, code & 255}, 1 / 255.f);
    return sw_tint(encoded, encoded);
}

static int whole_part(float x) { return (int)x - (x < (int)x); }

// In -1..1.
static float hash(uint32_t x, uint32_t y, uint32_t seed) {
    uint32_t bits = x * 0x8da6b343 ^ y * 0xd8163841 ^ seed * 0xcb1ab31f;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6d;
    return (float)(int32_t)((bits ^ bits >> 13) * 0x297a2d39) * 0x1p-31f;
}

static float ease(float from, float to, float x) {
    const float share = sw_clamp((x - from) / (to - from), 0, 1);
    return share * share * (3 - 2 * share);
}

// Smooth, in -1..1, with features about one unit wide.
static float noise(float x, float y, uint32_t seed) {
    const int column = whole_part(x), row = whole_part(y);
    const float right = ease(0, 1, x - column);
    return sw_mix(sw_mix(hash(column, row, seed), hash(column + 1, row, seed), right),
                  sw_mix(hash(column, row + 1, seed), hash(column + 1, row + 1, seed), right),
                  ease(0, 1, y - row));
}

static float layered_noise(float x, float y, uint32_t seed, int layers) {
    float sum = 0, weight = 0.6f;
    for (int layer = 0; layer < layers; layer++) {
        sum += weight * noise(x, y, seed + layer);
        x *= 2.3f;
        y *= 2.3f;
        weight *= 0.55f;
    }
    return sum;
}

// A place on a patch, in m from its centre.
typedef struct place {
    float x, y, half_width, half_height;
    sw_vec3 world;
} place;

static sw_vec3 plain(const sw_material *material, place) { return material->colour; }

// Follows the world and not the patch, so that it runs on across seams.
static float world_noise(sw_vec3 point, float frequency, uint32_t seed, int layers) {
    const sw_vec3 p = sw_scale(point, frequency);
    return layered_noise(p.x + 0.7f * p.y + 0.3f * p.z, p.z + 0.7f * p.y - 0.4f * p.x, seed, layers);
}

static sw_vec3 plaster(const sw_material *material, place at) {
    return sw_scale(material->colour, 1 + 0.11f * world_noise(at.world, 1.3f, 1, 3));
}

// Creases are a bright and a dark line side by side, and come and go.
static sw_vec3 fabric(const sw_material *material, place at) {
    const float fold = world_noise(at.world, 3.5f, 1, 2), nap = world_noise(at.world, 6, 5, 2);
    const float crease = 5 * fold * ease(0.22f, 0, fabsf(fold)) * ease(-0.3f, 0.3f, nap);
    return sw_scale(material->colour, 1 + 0.2f * nap + 0.9f * crease);
}

static sw_vec3 wood(const sw_material *material, place at) {
    const bool wide = at.half_width > at.half_height;
    const float along = wide ? at.x : at.y, across = wide ? at.y : at.x;
    const float wander = 0.02f * noise(2 * along, 5 * across, material->seed + 7);
    return sw_scale(material->colour,
                    1 + 0.42f * layered_noise(1.2f * along, 20 * (across + wander), material->seed, 2));
}

static sw_vec3 stone(const sw_material *material, place at) {
    const float cloud = layered_noise(3 * at.x + 2 * at.y, 5 * at.y, material->seed, 3);
    return sw_scale(material->colour, 1 + 0.25f * cloud - 0.12f * ease(0.1f, 0, fabsf(cloud)));
}

static sw_vec3 stripes(const sw_material *material, place at) {
    const float across = 9 * (at.world.x + at.world.y);
    return sw_lerp(fabric(material, at), material->accent,
                   0.6f * ease(0.2f, 0.35f, fabsf(across - whole_part(across) - 0.5f)));
}

static sw_vec3 rug(const sw_material *material, place at) {
    const sw_vec3 cream = sw_colour(0xd9cfba);
    const float inset = sw_min(at.half_width - fabsf(at.x), at.half_height - fabsf(at.y));
    const float repeat = 1.6f + 0.4f * (material->seed % 3), x = fabsf(at.x) * repeat,
                y = fabsf(at.y) * repeat;
    const float diamond = fabsf(x - whole_part(x) - 0.5f) + fabsf(y - whole_part(y) - 0.5f);
    const float ornament = noise(5 * x, 5 * y, material->seed);
    sw_vec3 colour = material->colour;
    if (inset < 0.3f)
        colour = inset < 0.06f || inset > 0.25f
                     ? cream
                     : sw_lerp(material->accent, cream, ease(0.3f, 0.7f, ornament));
    else if (fabsf(diamond - 0.5f) < 0.07f)
        colour = cream;
    else if (diamond < 0.22f || diamond > 0.86f)
        colour = material->accent;
    const float wear = layered_noise(3 * at.x, 3 * at.y, material->seed + 3, 3);
    return sw_lerp(colour, sw_scale(cream, 0.5f), 0.25f + 0.25f * wear);
}

static sw_vec3 abstract_art(const sw_material *material, place at) {
    const float x = at.x / at.half_height, y = at.y / at.half_height;
    sw_vec3 colour = sw_colour(0xe9e2d2);
    const sw_vec3 paints[] = {material->accent, sw_colour(0xd19a3e), material->colour, sw_colour(0x22262c)};
    for (uint32_t layer = 0; layer < 4; layer++) {
        const float blot = layered_noise(1.1f * x + layer, 1.1f * y, material->seed + 5 * layer, 3);
        colour = sw_lerp(colour, paints[layer], ease(0, 0.08f, blot - 0.1f * layer));
    }
    return colour;
}

static sw_vec3 landscape_art(const sw_material *material, place at) {
    const float x = at.x / at.half_height, y = at.y / at.half_height;
    const sw_vec3 haze = sw_colour(0xeedfc4);
    sw_vec3 colour =
        sw_lerp(haze, material->accent, ease(0, 1.6f, y + 0.5f * layered_noise(x, 4 * y, material->seed, 2)));
    for (uint32_t ridge = 0; ridge < 4; ridge++) {
        const float below =
            0.3f - 0.3f * ridge + 0.35f * layered_noise(1.5f * x, ridge, material->seed, 3) - y;
        if (below > 0)
            colour = sw_lerp(haze, sw_scale(material->colour, 1 - 0.2f * ridge),
                             sw_min(1, 0.6f + 0.15f * ridge) - 0.2f * sw_min(below, 0.5f));
    }
    return colour;
}

static sw_vec3 spine(const sw_material *material, place at) {
    const float label = 0.35f + 0.3f * hash(0, 0, material->seed), height = at.y / at.half_height;
    return fabsf(height - label) < 0.16f ? sw_lerp(material->colour, material->accent, 0.6f)
                                         : material->colour;
}

static sw_vec3 leaf(const sw_material *material, place at) {
    return sw_scale(material->colour, 1.3f - 0.6f * fabsf(at.x) / at.half_width);
}

static sw_vec3 countryside(const sw_material *material, place at) {
    const float round =
                    0.8f * at.world.x + at.world.y + 20 * noise(0.05f * at.world.x, 0.05f * at.world.y, 1),
                height = at.world.z;
    const uint32_t seed = material->seed;
    const sw_vec3 haze = sw_colour(0xe4edf3);
    if (height < -0.5f)
        return sw_scale(sw_lerp(material->colour, sw_colour(0xa9bd6e), 0.7f),
                        1 + 0.4f * layered_noise(0.2f * round, height, seed, 2));
    const float leaves = layered_noise(0.7f * round, 0.9f * height, seed + 9, 4);
    for (uint32_t row = 0; row < 2; row++)
        if (height < 2.5f + 2 * row + 5 * layered_noise(0.16f * round, 3.f * row, seed, 2) + 1.5f * leaves ||
            height < 0.8f)
            return sw_lerp(sw_scale(material->colour, sw_max(0.15f, 0.55f + 0.08f * height + 1.1f * leaves)),
                           haze, 0.04f + 0.25f * row);
    const float cloud = ease(0.05f, 0.5f, layered_noise(0.08f * round, 0.25f * height, seed + 20, 3));
    return sw_lerp(sw_lerp(haze, material->accent, ease(0, 16, height)), sw_colour(0xffffff), cloud);
}

static const struct {
    sw_vec3 (*colour)(const sw_material *, place);
    sw_spacing spacing;
    float speckle; // how much single splats differ: the finest scale of texture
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
    [SW_COUNTRYSIDE] = {countryside, {2, 0.16f}, 0.12f},
};

sw_spacing sw_material_spacing(const sw_material *material) { return PATTERNS[material->pattern].spacing; }

sw_vec3 sw_material_colour(const sw_material *material, const sw_surface_point *point, const float size[2]) {
    if (point->on_border && material->has_joint) return material->joint;
    const place at = {(point->u - 0.5f) * size[0], (point->v - 0.5f) * size[1], size[0] / 2, size[1] / 2,
                      point->position};
    const sw_vec3 colour = PATTERNS[material->pattern].colour(material, at);
    if (!point->is_splat) return colour;
    const float speck =
        hash((uint32_t)(point->u * 0x1p16f), (uint32_t)(point->v * 0x1p16f), (uint32_t)point->patch);
    return sw_scale(colour, 1 + PATTERNS[material->pattern].speckle * speck);
}
