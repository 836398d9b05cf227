// Whether a view draws a chunk, and where. It never rules out a splat that would show.
#pragma once

#include "renderer/chunk.h"
#include "renderer/record.h"

typedef struct sw_sighting {
    int wanted;                 // 0 or 1; nothing else has a meaning at 0
    uint32_t near_key, far_key; // no splat of the chunk has a key outside these
    sw_rect rect;
} sw_sighting;

// In focal lengths from the principal point.
typedef struct sw_outline {
    float low[2], high[2];
} sw_outline;

// Depth by which a sphere clears the distance from which its chunk serves; negative if it does not.
// A parent and its children get the very same answer, or a part of the scene would be drawn twice or never.
SW_INLINE float detail_margin(const sw_optics *optics, sw_lens lens, const sw_window *window,
                              const sw_detail *detail) {
    float point[3];
    to_camera_frame(window, detail->centre, point);
    return multiply_add(-detail->error, optics->depth_per_error,
                        at_least(depth_of(lens, point) - detail->radius, 0));
}

SW_INLINE sw_outline pinhole_outline(const sw_optics *optics, const float *centre, const float *half,
                                     float reach, float near, float far) {
    const float per_near = 1 / near, per_far = 1 / far;
    sw_outline outline;
    SW_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float slope = at_most((fabsf(centre[axis]) + half[axis]) * per_near, optics->widest_slope);
        const float extent = half[axis] + reach * sqrtf(1 + slope * slope);
        const float low = centre[axis] - extent, high = centre[axis] + extent;
        outline.low[axis] = low * (low < 0 ? per_near : per_far);
        outline.high[axis] = high * (high > 0 ? per_near : per_far);
    }
    return outline;
}

SW_INLINE sw_outline radial_tangential_outline(const sw_optics *optics, const float *centre,
                                               const float *half, float reach, float near, float far) {
    // A footprint is stretched as at its centre, which may be more than on the way to its edge.
    const sw_outline straight = pinhole_outline(
        optics, centre, half, 1.42f * reach * optics->most_stretch / optics->least_stretch, near, far);
    const float limit = at_least(optics->corner_radius / optics->least_stretch, optics->lens_limit);
    float middle[2], size[2];
    SW_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float low = at_least(straight.low[axis], -limit), high = at_most(straight.high[axis], limit);
        middle[axis] = 0.5f * (low + high), size[axis] = 0.5f * (high - low);
    }
    const sw_distorted bent =
        distort_radial_tangential(optics->distortion, optics->lens_limit, middle[0], middle[1], 0);
    const float radius = at_most(size[0], size[1]) < 0
                             ? -1e9f
                             : optics->most_stretch * sqrtf(size[0] * size[0] + size[1] * size[1]);
    const sw_outline outline = {{bent.at[0] - radius, bent.at[1] - radius},
                                {bent.at[0] + radius, bent.at[1] + radius}};
    return outline;
}

SW_INLINE sw_outline fisheye_outline(const sw_optics *optics, const float *centre, float radius, float reach,
                                     float near) {
    const float off_axis = at_least(sqrtf(centre[0] * centre[0] + centre[1] * centre[1]), 1e-20f);
    const float angle = quick_angle(off_axis, centre[2]), spread = (radius + reach) / near;
    float derivative;
    const float ring = fisheye_radius(optics->distortion, optics->lens_limit, angle, &derivative);
    // Around the axis the picture stretches by angle / sin(angle), which this bounds.
    const float turns = at_most((angle + spread) * (1 / 3.14159265f), 0.999f), shrink = 1 - turns * turns;
    const float inward = optics->most_stretch * spread;
    const float size = ring - inward > optics->corner_radius + 0.1f ? -1e9f : inward / (shrink * shrink);
    const float x = ring * centre[0] / off_axis, y = ring * centre[1] / off_axis;
    const sw_outline outline = {{x - size, y - size}, {x + size, y + size}};
    return outline;
}

// Looks at the box alone, and leaves the level of detail to the caller.
SW_INLINE sw_sighting sight_box(const sw_optics *optics, sw_lens lens, const sw_window *window,
                                const sw_bounds *bounds) {
    float centre[3], half[3];
    to_camera_frame(window, bounds->centre, centre);
    const float rounding = 1e-5f * (fabsf(centre[0]) + fabsf(centre[1]) + fabsf(centre[2]));
    SW_UNROLL
    for (int i = 0; i < 3; i++) {
        const float *row = window->rotation[i], size[3] = {fabsf(row[0]), fabsf(row[1]), fabsf(row[2])};
        half[i] = dot3(size, bounds->half) + rounding;
    }
    const float thickness =
        lens == SW_LENS_FISHEYE ? sqrtf(dot3(bounds->half, bounds->half)) + rounding : half[2];
    const float near = at_least(depth_of(lens, centre) - thickness, optics->near),
                far = depth_of(lens, centre) + thickness;
    const sw_outline outline =
        lens == SW_LENS_PINHOLE   ? pinhole_outline(optics, centre, half, bounds->reach, near, far)
        : lens == SW_LENS_FISHEYE ? fisheye_outline(optics, centre, thickness, bounds->reach, near)
                                  : radial_tangential_outline(optics, centre, half, bounds->reach, near, far);

    const float blur = 4.3f * sqrtf(optics->dilation); // the reach of the dilation on the most opaque splat
    const float x = optics->centre[0] - window->left, y = optics->centre[1] - window->top;
    const float left = within(ceilf(outline.low[0] * optics->focal[0] + x - blur), 0, (float)window->width);
    const float top = within(ceilf(outline.low[1] * optics->focal[1] + y - blur), 0, (float)window->height);
    const float right =
        within(floorf(outline.high[0] * optics->focal[0] + x + blur), -1, (float)(window->width - 1));
    const float bottom =
        within(floorf(outline.high[1] * optics->focal[1] + y + blur), -1, (float)(window->height - 1));
    const sw_sighting sighting = {(far >= optics->near) & (left <= right) & (top <= bottom),
                                  key_of_depth(near), key_of_depth(far), rect_of(left, right, top, bottom)};
    return sighting;
}

SW_INLINE sw_sighting sight_chunk(const sw_optics *optics, sw_lens lens, const sw_window *window,
                                  const sw_bounds *bounds) {
    sw_sighting sighting = sight_box(optics, lens, window, bounds);
    sighting.wanted &= detail_margin(optics, lens, window, &bounds->own) >= 0;
    sighting.wanted &= detail_margin(optics, lens, window, &bounds->parent) < 0;
    return sighting;
}

// For a block of chunks: whether any of them can be wanted. Its two details have one sphere, which holds all
// of the chunks' own and parents' spheres; `own` has their least error, and `parent` their greatest.
SW_INLINE int may_want_group(const sw_optics *optics, sw_lens lens, const sw_window *window,
                             const sw_bounds *group) {
    sw_detail far_side = group->own;
    far_side.radius = -far_side.radius;
    return sight_box(optics, lens, window, group).wanted &
           (detail_margin(optics, lens, window, &far_side) >= 0) &
           (detail_margin(optics, lens, window, &group->parent) < 0);
}
