// What the simulator knows of a scene, laid over its picture: depth, voxels, distances and flyable space.
#pragma once

#include "viewer/picture.h"

constexpr float SW_SLICE_RANGE = 2; // m, the distance that a slice's colours end at

// Changes some rows of a canvas in which the splats are drawn. For solid voxels it fills them.
void sw_layers_draw(const sw_canvas *canvas, int first, int rows, const sw_stage *stage, const sw_shot *shot);

// From yellow at 0 to dark blue at 1.
sw_rgb sw_ramp(float share);

// Black where there is no depth.
static inline sw_rgb sw_depth_colour(float depth, float range) {
    return depth > 0 ? sw_ramp(depth / range) : (sw_rgb){};
}
