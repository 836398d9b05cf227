// Moves splats by any affine map: turned, stretched, sheared or mirrored.
#pragma once

#include "scenes/splats.h"

typedef struct sw_affine {
    double matrix[3][4]; // the last column is the translation
} sw_affine;

constexpr sw_affine SW_IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

// Applies `second` after `first`.
sw_affine sw_affine_product(const sw_affine *second, const sw_affine *first);
void sw_affine_apply(const sw_affine *map, sw_vec3 point, double result[3]);

// Maps the centres, shapes and harmonics of splats `first` to `end` - 1. Harmonics follow the rotation or
// reflection that is nearest to the map.
void sw_splats_transform(sw_splats *splats, size_t first, size_t end, const sw_affine *map);
