// Where a point lands on the picture, and how the picture moves with it.
#pragma once

#include "renderer/view.h"

typedef struct sw_image_point {
    float at[2];          // samples
    float depth;          // m
    float jacobian[2][3]; // samples for each m along the world's axes
} sw_image_point;

// A point in focal lengths, and its derivative by the point that it was mapped from.
typedef struct sw_distorted {
    float at[2];
    float derivative[2][2];
} sw_distorted;

SW_INLINE void to_camera_frame(const sw_window *window, const float *world, float *camera) {
    const float offset[3] = {world[0] - window->eye[0], world[1] - window->eye[1], world[2] - window->eye[2]};
    SW_UNROLL
    for (int i = 0; i < 3; i++) camera[i] = dot3(window->rotation[i], offset);
}

// Splats are ordered by this. A fisheye sees past its own plane, where z would not do.
SW_INLINE float depth_of(sw_lens lens, const float *point) {
    return lens == SW_LENS_FISHEYE ? sqrtf(dot3(point, point)) : point[2];
}

// OpenCV's model. Its polynomial runs wild outside the picture, so past `limit` it is held constant.
// There, and for a splat of large `extent`, the derivative passes into the plain gain: the polynomial's own
// would smear a large splat from outside over the picture.
SW_INLINE sw_distorted distort_radial_tangential(const float *k, float limit, float x, float y,
                                                 float extent) {
    const float outside = at_least(sqrtf(x * x + y * y) / limit, 1), u = x / outside, v = y / outside;
    const float r2 = u * u + v * v, p1 = k[2], p2 = k[3];
    const float gain = 1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]));
    const float locality = at_least(11 - 10 * outside, 0) / (1 + 0.25f * extent * extent);
    const float bend = 2 * locality * (k[0] + r2 * (2 * k[1] + 3 * r2 * k[4]));
    const float across = bend * u * v + 2 * (p1 * u + p2 * v);
    const sw_distorted result = {{outside * (u * gain + 2 * p1 * u * v + p2 * (r2 + 2 * u * u)),
                                  outside * (v * gain + 2 * p2 * u * v + p1 * (r2 + 2 * v * v))},
                                 {{gain + bend * u * u + 2 * p1 * v + 6 * p2 * u, across},
                                  {across, gain + bend * v * v + 2 * p2 * u + 6 * p1 * v}}};
    return result;
}

// OpenCV's fisheye radius, in focal lengths, at an angle from the axis; and its derivative.
SW_INLINE float fisheye_radius(const float *k, float limit, float angle, float *derivative) {
    const float held = at_most(angle, limit), s = held * held;
    *derivative = 1 + s * (3 * k[0] + s * (5 * k[1] + s * (7 * k[2] + s * 9 * k[3])));
    return held * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])))) + *derivative * (angle - held);
}

SW_INLINE sw_image_point through_fisheye(const sw_optics *optics, const sw_window *window,
                                         const float *point) {
    const float distance = depth_of(SW_LENS_FISHEYE, point), inverse = 1 / distance;
    const float x = fabsf(point[0]) + fabsf(point[1]) > 1e-6f * distance ? point[0] : 1e-6f * distance;
    const float off_axis = sqrtf(x * x + point[1] * point[1]), angle = quick_angle(off_axis, point[2]);
    const float outward[2] = {x / off_axis, point[1] / off_axis}, round[2] = {-outward[1], outward[0]};
    float derivative;
    const float radius = fisheye_radius(optics->distortion, optics->lens_limit, angle, &derivative);
    // Straight behind the camera a point becomes a ring; held back, it cannot smear over the picture.
    const float round_gain = radius / (angle > 2.4f ? 0.67546f * distance : off_axis);
    sw_image_point result;
    result.depth = distance;
    SW_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        result.at[axis] = optics->focal[axis] * radius * outward[axis] + optics->centre[axis];
        SW_UNROLL
        for (int i = 0; i < 3; i++) {
            const float right = window->rotation[0][i], down = window->rotation[1][i];
            const float away =
                (outward[0] * right + outward[1] * down) * point[2] - window->rotation[2][i] * off_axis;
            result.jacobian[axis][i] =
                optics->focal[axis] * (outward[axis] * away * derivative * inverse * inverse +
                                       round[axis] * (round[0] * right + round[1] * down) * round_gain);
        }
    }
    return result;
}

// `reach` (m) bounds the splat at `point`. The linear model would smear a large splat that lies far to the
// side across the picture, so its slope is held to a range, as it was when the scene was trained.
SW_INLINE sw_image_point through_pinhole(const sw_optics *optics, sw_lens lens, const sw_window *window,
                                         const float *point, float reach) {
    const float inverse = 1 / point[2];
    float slope[2], rows[2][3];
    SW_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        slope[axis] = point[axis] * inverse;
        const float steepness = fabsf(slope[axis]);
        const float inner_edge = optics->slope_follows * (steepness - reach * inverse * (1 + steepness));
        const float held = within(slope[axis], at_most(-inner_edge, optics->slope_min[axis]),
                                  at_least(inner_edge, optics->slope_max[axis]));
        SW_UNROLL
        for (int i = 0; i < 3; i++) rows[axis][i] = window->rotation[axis][i] - held * window->rotation[2][i];
    }
    const bool bent = lens == SW_LENS_RADIAL_TANGENTIAL;
    const float extent = reach * inverse * (1 + at_least(fabsf(slope[0]), fabsf(slope[1])));
    const sw_distorted to =
        distort_radial_tangential(optics->distortion, optics->lens_limit, slope[0], slope[1], extent);
    sw_image_point result;
    result.depth = point[2];
    SW_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        result.at[axis] = optics->focal[axis] * (bent ? to.at[axis] : slope[axis]) + optics->centre[axis];
        SW_UNROLL
        for (int i = 0; i < 3; i++)
            result.jacobian[axis][i] =
                optics->focal[axis] * inverse *
                (bent ? to.derivative[axis][0] * rows[0][i] + to.derivative[axis][1] * rows[1][i]
                      : rows[axis][i]);
    }
    return result;
}
