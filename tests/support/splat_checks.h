// Reading back what a test wrote, and comparing clouds.
#pragma once

#include "scenes/splats.h"
#include "tests/support/bytes.h"

// Saves the file in the scratch folder, releases it, and reads it.
sw_splats *read_as(const char *name, bytes file, sw_error *error);

// The largest difference between two covariances, as a share of the second one's trace. The second is
// first mapped by the matrix with these three columns, if there is one.
double shape_error(const sw_splat *got, const sw_splat *wanted, const sw_vec3 *columns);

// The PSNR, in dB, between small pictures of two clouds.
double picture_likeness(const sw_splats *first, sw_pose first_view, const sw_splats *second,
                        sw_pose second_view);
