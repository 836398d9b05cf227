// Merging two Gaussians into one with their weight, mean and covariance, and how much that shows.
#pragma once

#include "renderer/scalar.h"

// Fitted to captures, for the least work at a given fidelity. Lengths are in pixels.
constexpr float pixel_blur = 0.1f;       // the variance under which differences of shape vanish
constexpr float trained_blur = 0.0065f;  // the variance that gives even a needle its weight
constexpr float order_cost = 0.1f;       // for losing which of two colours is in front
constexpr float always_hidden = 0.15f;   // how much of each other two neighbours hide when faint ...
constexpr float half_hidden_opacity = 2; // ... and the joint opacity at which they hide another half
constexpr float sheet_roundness = 0.15f; // flatter than this is a sheet

// Lengths are in units of the pixel that the merged chunk is expected to serve.
typedef struct blob {
    float mean[3];
    float covariance[6]; // the lower triangle by rows
    float colour[3];
    float weight;     // opacity times area
    float log_volume; // log2 of the determinant of the blurred covariance
} blob;

// The square of the area that a Gaussian shows, on average, with `blur` added to its variance.
SW_INLINE float area_squared(const float *c, float blur) {
    const float xx = c[0] + blur, yy = c[2] + blur, zz = c[5] + blur;
    return at_least(xx * yy + xx * zz + yy * zz - c[1] * c[1] - c[3] * c[3] - c[4] * c[4], 3 * blur * blur);
}

SW_INLINE float determinant_of(const float *c, float blur) {
    const float xx = c[0] + blur, yy = c[2] + blur, zz = c[5] + blur;
    return xx * (yy * zz - c[4] * c[4]) - c[1] * (c[1] * zz - c[4] * c[3]) + c[3] * (c[1] * c[4] - yy * c[3]);
}

SW_INLINE float log_volume(const float *c, float blur) {
    return quick_log2(at_least(determinant_of(c, blur), blur * blur * blur));
}

SW_INLINE blob combine(blob a, blob b, float blur) {
    blob sum;
    sum.weight = a.weight + b.weight;
    const float share = b.weight / sum.weight;
    float d[3];
    SW_UNROLL
    for (int k = 0; k < 3; k++) {
        d[k] = b.mean[k] - a.mean[k];
        sum.mean[k] = a.mean[k] + share * d[k];
        sum.colour[k] = a.colour[k] + share * (b.colour[k] - a.colour[k]);
    }
    const float apart[6] = {d[0] * d[0], d[1] * d[0], d[1] * d[1], d[2] * d[0], d[2] * d[1], d[2] * d[2]};
    SW_UNROLL
    for (int k = 0; k < 6; k++)
        sum.covariance[k] =
            a.covariance[k] + share * (b.covariance[k] - a.covariance[k] + (1 - share) * apart[k]);
    sum.log_volume = log_volume(sum.covariance, blur);
    return sum;
}

SW_INLINE float opacity_of(blob one) {
    return one.weight / sqrtf(area_squared(one.covariance, trained_blur));
}

// 0 for a disc, rising to 0.44 for a ball.
SW_INLINE float roundness_of(blob one) {
    const float area = sqrtf(area_squared(one.covariance, 1e-6f));
    return sqrtf(at_least(determinant_of(one.covariance, 1e-6f), 0) / (area * area * area));
}

// Two splats hide part of each other, so the merged one weighs less than both. Not so in an opaque sheet,
// which would let more and more through with each level.
SW_INLINE blob merge_pair(blob a, blob b) {
    blob sum = combine(a, b, pixel_blur);
    const float opacity = opacity_of(sum), hidden = always_hidden + opacity / (half_hidden_opacity + opacity);
    if (opacity < half_hidden_opacity || roundness_of(sum) > sheet_roundness)
        sum.weight -= hidden * a.weight * b.weight / sum.weight;
    return sum;
}

// About the squared error that merging adds to a picture, summed over it. `swelling` is the bound of Runnalls
// (2007) on the change of shape, and `backdrop` the squared contrast with what lies behind.
SW_INLINE float merge_cost(blob a, blob b, float blur, float backdrop) {
    const blob sum = combine(a, b, blur);
    const float swelling =
        at_least(sum.weight * sum.log_volume - a.weight * a.log_volume - b.weight * b.log_volume, 0);
    const float red = a.colour[0] - b.colour[0], green = a.colour[1] - b.colour[1],
                blue = a.colour[2] - b.colour[2];
    const float contrast = (red * red + green * green + blue * blue) * (1.f / 3);
    const float moved = a.weight * b.weight / sum.weight;
    return (moved * contrast * (swelling + order_cost * moved) + backdrop * swelling * swelling) /
           sqrtf(area_squared(sum.covariance, blur));
}
