// A capture's rough shape, from an even sample of its splats. None of it depends on the capture's units.
#pragma once

#include "splatwing/splats.h"

// Up to `most` splats, with no backdrop and no view-dependent colour.
[[nodiscard]] sw_splats *sw_sample_splats(const sw_splats *splats, size_t most, sw_error *error);

void sw_sort_floats(float *values, size_t count);

// The value that this share of `values` lies under. Sorts them. 0 if there are none.
float sw_quantile(float *values, size_t count, float share);

typedef struct sw_bulk {
    sw_vec3 middle; // the median along each axis
    sw_vec3 size;   // without the outermost 1% at each end
    float radius;   // nine tenths of the splats are this near to the middle
} sw_bulk;

sw_bulk sw_bulk_of(const sw_splats *splats);

// Makes a sphere of sky around the capture, as Scaniverse adds one, a part of the backdrop.
[[nodiscard]] bool sw_set_sky_apart(sw_splats *splats, sw_error *error);

// Gives the splat at `to`, with its view-dependent colour, the place of the one at `from`, and the reverse.
void sw_splats_swap(sw_splats *splats, size_t from, size_t to);
