// The patterns of things that stand outdoors. materials.h says what each makes of its colours.
#pragma once

#include "scenes/worlds/materials.h"

sw_pattern_rule sw_stucco, sw_concrete, sw_courses, sw_asphalt, sw_window, sw_shop_window, sw_slats, sw_gloss,
    sw_lettering, sw_bark, sw_birch_bark, sw_rock, sw_lawn, sw_forest_floor;

// m from the middle of the nearest path, on a forest floor with this seed.
float sw_path_distance(sw_vec3 point, uint32_t seed);

// 0..1: how much grass and moss grow there.
float sw_greenness(sw_vec3 point, uint32_t seed);
