#include "scenes/worlds/weathered.h"

#include "scenes/worlds/noise.h"

// Noise that is drawn out upwards, by `stretch`.
static float streaks(sw_vec3 point, float frequency, float stretch, uint32_t seed) {
    return sw_world_noise((sw_vec3){point.x, point.y, point.z / stretch}, frequency, seed, 2);
}

// Stains, runs of rain water, and the dirt that splashes up from the street.
static sw_vec3 soil(sw_vec3 colour, const sw_place *at) {
    const float stain = sw_world_noise(at->world, 0.7f, 3, 4), upright = 1 - fabsf(at->normal.z);
    const float runs = upright > 0.5f ? streaks(at->world, 5, 9, 11) : 0;
    const float dirt = upright * sw_ease(0.9f, -0.2f, at->world.z + stain) * 0.55f +
                       0.6f * sw_ease(-0.05f, 0.6f, runs + 0.7f * stain);
    return sw_scale(sw_lerp(colour, sw_tint(colour, (sw_vec3){0.42f, 0.42f, 0.36f}), dirt), 1 - 0.4f * stain);
}

sw_vec3 sw_stucco(const sw_material *material, const sw_place *at) { return soil(material->colour, at); }

sw_vec3 sw_concrete(const sw_material *material, const sw_place *at) {
    const float spot = at->speck > 0.985f ? 0.55f : 1;
    return sw_scale(soil(material->colour, at),
                    spot + 0.14f * sw_world_noise(at->world, 7, material->seed, 1));
}

sw_vec3 sw_courses(const sw_material *material, const sw_place *at) {
    const float up = at->v * SW_COURSES_IN_A_PATCH,
                along = at->u * SW_COURSES_IN_A_PATCH + 0.5f * ((int)up % 2);
    const float shade = sw_scatter((int)along, (int)up, material->seed);
    const float warmth = 0.1f * sw_scatter((int)along, (int)up, material->seed + 1);
    const sw_vec3 unit =
        sw_tint(sw_scale(material->colour, 1 + 0.33f * shade), (sw_vec3){1 + warmth, 1, 1 - warmth});
    const float upright_joint = 0.9f * sw_min(1, 1.2f * at->half_height / at->half_width);
    const float joint = sw_fraction(up) < 0.2f ? 0.9f : sw_fraction(along) < 0.2f ? upright_joint : 0;
    return soil(sw_lerp(unit, material->accent, joint), at);
}

// The road runs along x at y = 0.
static bool is_road_marking(float x, float y, uint32_t seed) {
    const float from_crossing = fabsf(x - 14 * sw_scatter(0, 0, seed));
    if (from_crossing < 1.5f) return sw_fraction(y + 0.25f) < 0.5f;
    return from_crossing > 2.5f && fabsf(y) < 0.06f && sw_fraction(x / 4) < 0.5f;
}

sw_vec3 sw_asphalt(const sw_material *material, const sw_place *at) {
    const float x = at->world.x, y = at->world.y;
    const uint32_t seed = material->seed;
    const float wear = sw_layered_noise(0.35f * x, 1.1f * y, seed, 4);
    const float mend = sw_scatter(sw_whole_part(x / 2.9f), sw_whole_part(y / 1.3f), seed);
    const float crack =
        sw_ease(0.02f, 0, fabsf(sw_layered_noise(0.3f * x, 0.4f * y, seed + 7, 4))) * sw_ease(0, 0.2f, wear);
    const float from_drain = sw_length((sw_vec3){13 * (sw_fraction(x / 13) - 0.5f), y - 1});
    if (from_drain < 0.36f)
        return sw_scale(sw_colour(0x4a423c), from_drain > 0.3f ? 0.4f : 1 + 0.7f * at->speck);
    const sw_vec3 tar =
        sw_scale(material->colour, (1 + 0.45f * wear - 0.6f * crack) * (mend > 0.8f ? 0.7f : 1));
    return is_road_marking(x, y, seed)
               ? sw_lerp(material->accent, tar, sw_ease(-0.5f, 0.9f, wear + 0.3f * at->speck))
               : tar;
}

// What shows in a pane: a dark room, curtains or a blind, under a reflection of the sky and the street.
static sw_vec3 pane(const sw_material *material, const sw_place *at) {
    const float dressing = sw_scatter(1, 0, material->seed), drawn = sw_scatter(2, 0, material->seed);
    sw_vec3 inside = sw_scale(sw_colour(0x26241f), 1 + sw_noise(4 * at->x, 3 * at->y, material->seed));
    if (dressing > 0.2f && fabsf(at->u - 0.5f) > 0.24f + 0.14f * drawn)
        inside = sw_scale(sw_colour(0x8f897c), 1 + 0.4f * sw_noise(18 * at->x, 0, material->seed));
    if (dressing < -0.6f && at->v > 0.6f + 0.3f * drawn) inside = sw_colour(0x9a968c);
    const float skyline = sw_world_noise(at->world, 0.9f, 5, 2) + 0.14f * at->world.z + 0.5f * at->v;
    return sw_add_scaled(inside, material->colour, 0.06f + 0.4f * sw_ease(0.6f, 1.5f, skyline));
}

sw_vec3 sw_window(const sw_material *material, const sw_place *at) {
    const float inset = sw_min(at->half_width - fabsf(at->x), at->half_height - fabsf(at->y));
    const bool is_bar = fabsf(at->x) < 0.035f || fabsf(at->y - 0.45f * at->half_height) < 0.03f;
    return inset < 0.08f || is_bar ? material->accent : pane(material, at);
}

// Shelves of wares, dimly.
sw_vec3 sw_shop_window(const sw_material *material, const sw_place *at) {
    if (sw_min(at->half_width - fabsf(at->x), at->half_height - fabsf(at->y)) < 0.07f)
        return material->accent;
    const float shelf = 2.2f * (at->y + at->half_height), height = sw_fraction(shelf);
    const int ware = sw_whole_part(5.5f * at->x), row = (int)shelf;
    const sw_vec3 tint = {1.1f + sw_scatter(ware, row, material->seed),
                          0.9f + 0.5f * sw_scatter(ware, row, 1), 0.7f + 0.6f * sw_scatter(ware, row, 2)};
    const bool is_ware = row < 3 && height < 0.45f + 0.4f * sw_scatter(ware, row, material->seed + 3);
    const sw_vec3 inside = row < 3 && height < 0.09f ? sw_colour(0x706450)
                           : is_ware                 ? sw_scale(tint, 0.09f)
                                                     : sw_colour(0x201e1a);
    return sw_add_scaled(inside, material->colour,
                         0.03f +
                             0.13f * sw_ease(0, 0.4f, sw_world_noise(at->world, 0.9f, 5, 3) + at->v - 0.6f));
}

sw_vec3 sw_slats(const sw_material *material, const sw_place *at) {
    const float slat = 6 * at->world.z;
    return sw_scale(soil(material->colour, at), (sw_fraction(slat) < 0.3f ? 0.45f : 1.15f) +
                                                    0.15f * sw_scatter(sw_whole_part(slat), 0, 0));
}

// The sky is mirrored in what faces up, and the street in the rest.
sw_vec3 sw_gloss(const sw_material *material, const sw_place *at) {
    const float mirrored = at->normal.z + 0.3f * sw_world_noise(at->world, 1.6f, 2, 2);
    const float houses = sw_ease(0, 0.25f, streaks(at->world, 2.2f, 0.4f, 7)),
                dust = sw_ease(0.6f, 0, at->world.z);
    const sw_vec3 clean = sw_scale(material->colour, 0.6f + 0.4f * sw_ease(-0.05f, 0.1f, mirrored));
    const sw_vec3 paint = sw_lerp(clean, sw_colour(0x5c564c), 0.5f * dust);
    return sw_add_scaled(paint, (sw_vec3){0.07f, 0.085f, 0.11f},
                         0.08f + 0.3f * houses * (1 - dust) + 0.7f * sw_ease(0.5f, 0.8f, mirrored));
}

// Letters of no alphabet, each made of some of the strokes of an 8.
sw_vec3 sw_lettering(const sw_material *material, const sw_place *at) {
    const float height = sw_min(at->half_height, 0.3f), row = at->y / (2 * height) + 0.5f;
    const float along = at->x / (0.95f * height), x = sw_fraction(along),
                y = (sw_fraction(row) - 0.22f) / 0.56f;
    const float letter = sw_scatter(sw_whole_part(along), sw_whole_part(row), material->seed);
    if (fabsf(at->x) > 0.72f * at->half_width || y < 0 || y > 1 || x > 0.75f || letter > 0.75f)
        return material->colour;
    static const uint8_t STROKES[] = {0x1d, 0x1b, 0x07, 0x0f, 0x17, 0x16, 0x05, 0x19, 0x13, 0x0e, 0x0b, 0x1e};
    const int here =
        (y > 0.8f) << 4 | (fabsf(y - 0.5f) < 0.1f) << 3 | (y < 0.2f) << 1 | (x < 0.22f) << 2 | (x > 0.53f);
    return STROKES[(int)(6 * letter + 6)] & here ? material->accent : material->colour;
}

// Moss grows on what faces up, and on the shady side.
static sw_vec3 mossy(sw_vec3 colour, const sw_material *material, const sw_place *at) {
    const float damp = 0.55f * at->normal.z + 0.2f * at->normal.y + sw_world_noise(at->world, 1.7f, 9, 3);
    return sw_lerp(colour, material->accent, 0.85f * sw_ease(0.25f, 0.65f, damp + 0.12f * at->speck));
}

sw_vec3 sw_bark(const sw_material *material, const sw_place *at) {
    const float furrow = streaks(at->world, 19, 7, material->seed),
                blotch = sw_world_noise(at->world, 3, 4, 2);
    return mossy(
        sw_scale(material->colour, (0.4f + 1.1f * sw_ease(-0.4f, 0.4f, furrow)) * (1 + 0.6f * blotch)),
        material, at);
}

sw_vec3 sw_birch_bark(const sw_material *material, const sw_place *at) {
    const float scar =
        streaks(at->world, 10, 0.45f, material->seed) + 0.7f * sw_world_noise(at->world, 2.2f, 4, 2);
    return sw_lerp(material->colour, sw_colour(0x2e2a26), sw_ease(0.1f, 0.6f, scar + 0.15f * at->speck));
}

sw_vec3 sw_rock(const sw_material *material, const sw_place *at) {
    const float vein = sw_world_noise(at->world, 2.2f, material->seed, 4);
    const float lichen = sw_ease(0.3f, 0.5f, sw_world_noise(at->world, 9, 6, 2));
    return mossy(
        sw_scale(material->colour, 1 + 0.7f * vein + 0.5f * lichen - 0.5f * sw_ease(0.05f, 0, fabsf(vein))),
        material, at);
}

sw_vec3 sw_lawn(const sw_material *material, const sw_place *at) {
    const float dry = sw_world_noise(at->world, 0.6f, material->seed, 4);
    return sw_lerp(material->colour, material->accent, sw_ease(-0.25f, 0.6f, dry + 0.2f * at->speck));
}

float sw_path_distance(sw_vec3 point, uint32_t seed) {
    return sw_min(fabsf(point.y - 9 * sw_noise(point.x / 15, 0, seed)),
                  0.3f + fabsf(point.x - 11 * sw_noise(point.y / 17 + 0.4f, 5, seed)));
}

float sw_greenness(sw_vec3 point, uint32_t seed) {
    return sw_ease(-0.1f, 0.35f, sw_world_noise(point, 0.22f, seed + 1, 4) + 0.2f * sw_scatter(3, 0, seed));
}

sw_vec3 sw_forest_floor(const sw_material *material, const sw_place *at) {
    const float mottle = sw_world_noise(at->world, 2.5f, 8, 3);
    const float path =
        sw_ease(1.05f, 0.6f, sw_path_distance(at->world, material->seed) + 0.4f * mottle + 0.12f * at->speck);
    const sw_vec3 litter = sw_scale(material->colour, at->speck > 0.75f   ? 1.9f
                                                      : at->speck < -0.4f ? 0.45f
                                                                          : 1);
    const sw_vec3 cover = sw_lerp(litter, material->accent, 0.9f * sw_greenness(at->world, material->seed));
    const sw_vec3 earth = sw_scale(sw_colour(0x84735c), 1 - 0.1f * at->speck + (at->speck > 0.94f));
    return sw_scale(sw_lerp(cover, earth, path), 1 + (0.8f - 0.4f * path) * mottle);
}
