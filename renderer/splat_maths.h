// One splat in one view: its footprint on the picture, and its colour.
#pragma once

#include "renderer/lens.h"

constexpr float SW_MAX_ALPHA = 0.99f;
constexpr float SW_LOG2_MIN_ALPHA = -7.99435344f; // 1/255
constexpr float SW_RIM_SLACK = 0.005f; // in log2(alpha): bounds hold every sample that rounding lets through
constexpr float SW_SIGMAS_PER_UNIT = 1.17741002f; // exp(-sigmas^2 / 2) = 2^-(units^2)
constexpr float SW_MAX_SIGMAS = 3.33f;            // where an opaque splat fades under 1/255

typedef struct sw_gaussian {
    float centre[3]; // m, world frame
    float factor[6]; // m, the lower triangle of L by rows, where the covariance is L L^T
    float opacity;   // may pass 1 where splats were merged
    float colour[3];
} sw_gaussian;

// A sample at (dx, dy) from the centre has
//     log2(alpha) = log2_peak - (across * (dx - shear * dy))^2 - (down * dy)^2.
// Unlike the usual conic, a sum of squares stays exact for long, thin splats.
typedef struct sw_footprint {
    float x, y; // samples
    float across, shear, down;
    float log2_peak;
    float depth;                    // m
    float left, right, top, bottom; // the samples that it covers, inclusive, counted within the window
    int visible;                    // 0 or 1; nothing else has a meaning at 0
} sw_footprint;

// L^T v
SW_INLINE void through_factor(const float *factor, const float *v, float *result) {
    result[0] = factor[0] * v[0] + factor[1] * v[1] + factor[3] * v[2];
    result[1] = factor[2] * v[1] + factor[4] * v[2];
    result[2] = factor[5] * v[2];
}

// m^2, no less than the largest variance.
SW_INLINE float total_variance(const float *factor) {
    return dot3(factor, factor) + dot3(factor + 3, factor + 3);
}

// `lens` repeats optics->lens as a constant, so that each lens gets a loop of its own.
SW_INLINE sw_footprint project_splat(const sw_optics *optics, sw_lens lens, const sw_window *window,
                                     const sw_gaussian *splat) {
    float point[3], a[3], b[3];
    to_camera_frame(window, splat->centre, point);
    const float reach = SW_MAX_SIGMAS * sqrtf(total_variance(splat->factor));
    const sw_image_point image = lens == SW_LENS_FISHEYE
                                     ? through_fisheye(optics, window, point)
                                     : through_pinhole(optics, lens, window, point, reach);
    through_factor(splat->factor, image.jacobian[0], a);
    through_factor(splat->factor, image.jacobian[1], b);

    // Dilate the covariance, and take back from the opacity the weight that this would add.
    const float normal[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    const float bare_determinant = dot3(normal, normal), trace = dot3(a, a) + dot3(b, b);
    const float xx = dot3(a, a) + optics->dilation, yy = dot3(b, b) + optics->dilation;
    const float per_determinant = 1 / (bare_determinant + optics->dilation * (trace + optics->dilation));
    const float kept_determinant = bare_determinant + optics->kept_dilation * (trace + optics->kept_dilation);
    const float thinning = sqrtf(kept_determinant * per_determinant);
    const float crowding = optics->crowding * (1 - thinning) * at_most(splat->opacity, 1);
    const float peak = splat->opacity * thinning * (1 - crowding);

    sw_footprint print;
    const float per_yy = 1 / yy, per_sigma_y = sqrtf(per_yy);
    print.x = image.at[0], print.y = image.at[1], print.depth = image.depth;
    print.across = sqrtf(yy * per_determinant) * (1 / SW_SIGMAS_PER_UNIT);
    print.shear = dot3(a, b) * per_yy;
    print.down = per_sigma_y * (1 / SW_SIGMAS_PER_UNIT);
    print.log2_peak = quick_log2(peak);

    const float sigmas_squared = at_least(print.log2_peak - SW_LOG2_MIN_ALPHA + SW_RIM_SLACK, 0) *
                                 (SW_SIGMAS_PER_UNIT * SW_SIGMAS_PER_UNIT);
    const float half_width = sqrtf(sigmas_squared * xx), half_height = sqrtf(sigmas_squared * yy);
    print.left = within(ceilf(print.x - half_width) - window->left, 0, (float)window->width);
    print.right = within(floorf(print.x + half_width) - window->left, -1, (float)(window->width - 1));
    print.top = within(ceilf(print.y - half_height) - window->top, 0, (float)window->height);
    print.bottom = within(floorf(print.y + half_height) - window->top, -1, (float)(window->height - 1));
    print.visible = (print.depth >= optics->near) & (peak > 1.f / 255) & (print.left <= print.right) &
                    (print.top <= print.bottom);
    return print;
}

constexpr int SW_MAX_SH_TERMS = 15;

// The real spherical harmonics of degrees 1 to 3, along the ray from the eye to `centre`.
SW_INLINE void sh_basis(const sw_optics *optics, const sw_window *window, const float *centre, float *basis) {
    const float ray[3] = {centre[0] - window->eye[0], centre[1] - window->eye[1], centre[2] - window->eye[2]};
    const float per_length = 1 / sqrtf(dot3(ray, ray));
    const float x = dot3(optics->world_to_sh[0], ray) * per_length, xx = x * x;
    const float y = dot3(optics->world_to_sh[1], ray) * per_length, yy = y * y;
    const float z = dot3(optics->world_to_sh[2], ray) * per_length, zz = z * z;
    basis[0] = -0.48860251f * y;
    basis[1] = 0.48860251f * z;
    basis[2] = -0.48860251f * x;
    basis[3] = 1.09254843f * x * y;
    basis[4] = -1.09254843f * y * z;
    basis[5] = 0.31539157f * (3 * zz - 1);
    basis[6] = -1.09254843f * x * z;
    basis[7] = 0.54627422f * (xx - yy);
    basis[8] = -0.59004359f * y * (3 * xx - yy);
    basis[9] = 2.89061144f * x * y * z;
    basis[10] = -0.45704580f * y * (5 * zz - 1);
    basis[11] = 0.37317633f * z * (5 * zz - 3);
    basis[12] = -0.45704580f * x * (5 * zz - 1);
    basis[13] = 1.44530572f * z * (xx - yy);
    basis[14] = -0.59004359f * x * (xx - 3 * yy);
}
