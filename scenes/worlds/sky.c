#include "scenes/worlds/sky.h"

#include "core/memory.h"
#include "scenes/worlds/materials.h"
#include "scenes/worlds/noise.h"

static const struct {
    uint32_t sun, sky, zenith, haze;
    float strength;   // of the sun, over the sky's
    float elevation;  // the sun's rise over its run
    float cloudiness; // 0..1
    float visibility; // m
} DAYS[] = {
    {0xfff3df, 0xe4eeff, 0x5a8bcc, 0xc9dcee, 2.6f, 1.2f, 0.2f, 260},   // clear noon
    {0xfff0d6, 0xe9f0ff, 0x6492cc, 0xd3e0ec, 2.4f, 0.95f, 0.5f, 220},  // fair
    {0xffedd0, 0xe6eeff, 0x6496d6, 0xdae3ea, 2.6f, 0.75f, 0.38f, 170}, // afternoon
    {0xffd9a4, 0xe6e8fa, 0x6c93c8, 0xf3dfc2, 3.2f, 0.45f, 0.35f, 140}, // evening
    {0xfffaf0, 0xf8faff, 0xa9b8ca, 0xe3e6e9, 0.25f, 1, 0.95f, 150},    // overcast
    {0xfff0d2, 0xf2f5fc, 0x9dbbdd, 0xe6e8e4, 1.5f, 0.65f, 0.3f, 60},   // morning mist
};

sw_weather sw_pick_weather(sw_random *random, uint64_t number) {
    static const sw_season SEASONS[] = {SW_SUMMER, SW_AUTUMN, SW_SPRING, SW_SUMMER,
                                        SW_WINTER, SW_SPRING, SW_AUTUMN, SW_SUMMER};
    static const uint32_t LAND[] = {0x5d7a3c, 0x47622f, 0x84682f, 0x5c5a52};
    auto const day = &DAYS[sw_random_below(random, SW_COUNT(DAYS))];
    sw_weather weather = {.season = SEASONS[number % SW_COUNT(SEASONS)],
                          .sunlight = sw_scale(sw_colour(day->sun), day->strength),
                          .skylight = sw_colour(day->sky),
                          .zenith = sw_shown_colour(day->zenith),
                          .haze = sw_shown_colour(day->haze),
                          .cloudiness = day->cloudiness,
                          .visibility = day->visibility};
    const float bearing = sw_random_between(random, 0, 2 * SW_PI);
    const float elevation = day->elevation * sw_random_between(random, 0.85f, 1.2f);
    weather.to_sun = sw_unit((sw_vec3){sw_cos(bearing), sw_sin(bearing), elevation});
    weather.land = sw_shown_colour(LAND[weather.season]);
    weather.snow = weather.season == SW_WINTER ? sw_random_between(random, 0.35f, 0.7f) : 0;
    weather.seed = (uint32_t)sw_random_bits(random);
    return weather;
}

// A flat layer of cloud, darker where more of it lies towards the sun.
static sw_vec3 add_clouds(const sw_weather *weather, sw_vec3 direction, sw_vec3 clear) {
    const sw_vec3 at = sw_scale(direction, 1.7f / (direction.z + 0.22f)),
                  sunward = sw_add_scaled(at, weather->to_sun, 0.2f);
    const float edge = 0.55f - weather->cloudiness;
    const float thickness = sw_layered_noise(at.x, at.y, weather->seed, 5) - edge;
    if (thickness < 0) return clear;
    const float behind = sw_layered_noise(sunward.x, sunward.y, weather->seed, 3) - edge;
    const sw_vec3 lit = sw_lerp((sw_vec3){1, 1, 1}, weather->haze, 0.3f);
    const sw_vec3 cloud = sw_lerp(lit,
                                  sw_lerp((sw_vec3){0.66f, 0.7f, 0.77f}, (sw_vec3){0.82f, 0.83f, 0.85f},
                                          sw_square(weather->cloudiness)),
                                  sw_ease(0, 0.9f, 1.3f * behind - 0.3f * thickness));
    return sw_lerp(clear, cloud, sw_ease(0, 0.28f, thickness) * sw_ease(0, 0.15f, direction.z));
}

// Fields, then a line of trees, then two ranges of hills.
static bool find_land(const sw_weather *weather, sw_vec3 direction, sw_vec3 *colour) {
    static const struct {
        float height, relief, roughness, frequency, distance;
    } RANGES[] = {{-0.01f, 0.005f, 0, 3, 25},
                  {0.05f, 0.06f, 0.03f, 9, 35},
                  {0.07f, 0.07f, 0.004f, 3, 260},
                  {0.1f, 0.11f, 0, 2, 700}};
    const float leaves = sw_world_noise(direction, 45, weather->seed, 3);
    for (uint32_t i = 0; i < SW_COUNT(RANGES); i++) {
        auto const range = &RANGES[i];
        const float ridge = sw_layered_noise(range->frequency * direction.x, range->frequency * direction.y,
                                             weather->seed + 9 * i, 3);
        if (direction.z > range->height + range->relief * ridge + range->roughness * leaves) continue;
        const sw_vec3 field =
            sw_lerp(sw_scale(weather->land, 1.35f), (sw_vec3){0.9f, 0.92f, 0.95f}, weather->snow);
        const sw_vec3 near =
            i == 0 ? sw_scale(field, 1 + 0.1f * leaves) : sw_scale(weather->land, 0.8f + 0.7f * leaves);
        *colour = sw_lerp(near, sw_lerp(weather->haze, weather->zenith, 0.2f),
                          range->distance / (range->distance + weather->visibility));
        return true;
    }
    return false;
}

sw_vec3 sw_sky_colour(const sw_weather *weather, sw_vec3 direction) {
    sw_vec3 colour;
    if (direction.z < 0.22f && find_land(weather, direction, &colour)) return colour;
    const float lowness = sw_square(1 - direction.z);
    colour = add_clouds(weather, direction, sw_lerp(weather->zenith, weather->haze, lowness));
    const float from_sun = sw_distance(direction, weather->to_sun);
    const float glare = (1.3f - weather->cloudiness) * 0.02f / (0.012f + sw_square(from_sun));
    return sw_lerp(colour, (sw_vec3){1, 0.99f, 0.95f}, sw_min(glare, 1));
}
