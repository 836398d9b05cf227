// Sums of outer products, and their principal axes.
#pragma once

#include "core/maths.h"

typedef struct sw_moments {
    double sum[3][3];
} sw_moments;

static inline void sw_moments_add(sw_moments *moments, sw_vec3 v, double weight) {
    const double part[3] = {v.x, v.y, v.z};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) moments->sum[i][k] += weight * part[i] * part[k];
}

// Eigenvalues and unit eigenvectors, the smallest first.
typedef struct sw_axes {
    double value[3];
    sw_vec3 axis[3];
} sw_axes;

sw_axes sw_moments_axes(sw_moments moments);

// `direction` or its opposite, whichever is nearer to `like`.
static inline sw_vec3 sw_facing(sw_vec3 direction, sw_vec3 like) {
    return sw_dot(direction, like) < 0 ? sw_scale(direction, -1) : direction;
}
