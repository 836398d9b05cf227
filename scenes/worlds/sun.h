// Sharp shadows from the sun, by a map of the nearest surface along its rays.
#pragma once

#include "scenes/worlds/model.h"

typedef struct sw_sun {
    sw_vec3 right, up, towards; // the map's axes
    sw_vec3 origin;             // m along them
    float texel;                // m
    int width, height;
    float *nearest; // (height, width) m towards the sun, from `origin`
} sw_sun;

[[nodiscard]] bool sw_sun_cast(sw_sun *sun, const sw_model *model, sw_error *error);
void sw_sun_release(sw_sun *sun);

// The share of full sunlight that a surface receives, its slant included.
float sw_sun_share(const sw_sun *sun, sw_vec3 point, sw_vec3 normal);

// 0..1: how much of the sun is seen from a point in the air.
float sw_sun_seen(const sw_sun *sun, sw_vec3 point);
