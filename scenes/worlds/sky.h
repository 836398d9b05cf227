// The season, the weather, and the sky and far horizon that go with them.
#pragma once

#include "core/random.h"

typedef enum sw_season : int { SW_SPRING, SW_SUMMER, SW_AUTUMN, SW_WINTER } sw_season;

typedef struct sw_weather {
    sw_season season;
    sw_vec3 to_sun, sunlight, skylight; // linear RGB
    sw_vec3 zenith, haze, land;         // sRGB, as they show
    float cloudiness;                   // 0..1
    float visibility;                   // m at which haze has taken half of a colour
    float snow;                         // 0..1, how much of what faces up is covered
    uint32_t seed;
} sw_weather;

// Seasons take turns with a world's number, so that a few worlds in a row have them all.
sw_weather sw_pick_weather(sw_random *random, uint64_t number);

// The sRGB colour far away in a direction.
sw_vec3 sw_sky_colour(const sw_weather *weather, sw_vec3 direction);
