// From a scene's splats to the form that is projected.
#pragma once

#include "renderer/splat_maths.h"

// Writes the Cholesky factor of a covariance. Both are lower triangles by rows.
void sw_factorise(const double covariance[6], float factor[6]);

// A splat with a value that is not finite comes out transparent.
sw_gaussian sw_gaussian_of(const sw_splat *splat);
