#include "renderer/gaussian.h"

#include "core/maths.h"

// Larger splats fill any view evenly, and their determinants would overflow.
constexpr float max_sigma = 1e4f; // m

void sw_factorise(const double covariance[6], float factor[6]) {
    // A flat splat's pivot is zero but for rounding.
    const double floor = 1e-13 * (covariance[0] + covariance[2] + covariance[5]) + 1e-30;
    const double xx = sqrt(covariance[0] + floor), yx = covariance[1] / xx, zx = covariance[3] / xx;
    const double rest_y = covariance[2] - yx * yx, yy = sqrt((rest_y > 0 ? rest_y : 0) + floor);
    const double zy = (covariance[4] - zx * yx) / yy, rest_z = covariance[5] - zx * zx - zy * zy;
    const double lower[6] = {xx, yx, yy, zx, zy, sqrt(rest_z > 0 ? rest_z : 0)};
    for (int i = 0; i < 6; i++) factor[i] = (float)lower[i];
}

sw_gaussian sw_gaussian_of(const sw_splat *splat) {
    const sw_vec3 colour = {splat->colour[0], splat->colour[1], splat->colour[2]};
    const float length = sw_quat_length(splat->rotation);
    if (!sw_is_finite(splat->centre) || !sw_is_finite(splat->sigma) || !sw_is_finite(colour) ||
        !isnormal(length))
        return (sw_gaussian){};

    const sw_quat rotation = sw_quat_unit(splat->rotation);
    const sw_vec3 axes[3] = {{.x = sw_min(fabsf(splat->sigma.x), max_sigma)},
                             {.y = sw_min(fabsf(splat->sigma.y), max_sigma)},
                             {.z = sw_min(fabsf(splat->sigma.z), max_sigma)}};
    double covariance[6] = {};
    for (int i = 0; i < 3; i++) {
        const sw_vec3 axis = sw_rotate(rotation, axes[i]);
        const double x = axis.x, y = axis.y, z = axis.z,
                     outer[6] = {x * x, y * x, y * y, z * x, z * y, z * z};
        for (int j = 0; j < 6; j++) covariance[j] += outer[j];
    }
    sw_gaussian gaussian = {.centre = {splat->centre.x, splat->centre.y, splat->centre.z},
                            .opacity = within(splat->opacity, 0, 1),
                            .colour = {colour.x, colour.y, colour.z}};
    sw_factorise(covariance, gaussian.factor);
    return gaussian;
}
