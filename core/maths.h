// Small maths whose results are bit-equal on every CPU.
//
// Scenes and flights must use these, and from libm only what IEEE 754 fixes (sqrt, floor, fabs and the
// like): libm's other functions and cglm's four-wide ones round differently from machine to machine.
#pragma once

#include "splatwing/base.h"

#include <math.h>

constexpr float SW_PI = 3.14159265358979f;
constexpr sw_quat SW_NO_ROTATION = {0, 0, 0, 1};

// Each is within one unit in the last place.
float sw_sin(float angle);
float sw_cos(float angle);
float sw_atan2(float y, float x);
float sw_exp(float x);
float sw_log(float x);

static inline float sw_min(float a, float b) { return a < b ? a : b; }
static inline float sw_max(float a, float b) { return a > b ? a : b; }
static inline float sw_clamp(float x, float low, float high) { return sw_min(sw_max(x, low), high); }
static inline float sw_mix(float from, float to, float share) { return from + share * (to - from); }
static inline float sw_square(float x) { return x * x; }

static inline int sw_min_int(int a, int b) { return a < b ? a : b; }
static inline int sw_max_int(int a, int b) { return a > b ? a : b; }
static inline int sw_clamp_int(int x, int low, int high) { return sw_min_int(sw_max_int(x, low), high); }
static inline size_t sw_min_size(size_t a, size_t b) { return a < b ? a : b; }

// For qsort.
static inline int sw_compare_floats(const void *a, const void *b) {
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

static inline sw_vec3 sw_add(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline sw_vec3 sw_sub(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline sw_vec3 sw_scale(sw_vec3 v, float by) { return (sw_vec3){v.x * by, v.y * by, v.z * by}; }
static inline sw_vec3 sw_add_scaled(sw_vec3 a, sw_vec3 b, float by) { return sw_add(a, sw_scale(b, by)); }
static inline sw_vec3 sw_lerp(sw_vec3 a, sw_vec3 b, float share) {
    return sw_add_scaled(a, sw_sub(b, a), share);
}
static inline float sw_dot(sw_vec3 a, sw_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float sw_length(sw_vec3 v) { return sqrtf(sw_dot(v, v)); }
static inline float sw_distance(sw_vec3 a, sw_vec3 b) { return sw_length(sw_sub(a, b)); }
static inline bool sw_is_finite(sw_vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

// `axis` is 0 to 2.
static inline float sw_component(sw_vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }

static inline sw_vec3 sw_cross(sw_vec3 a, sw_vec3 b) {
    return (sw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The zero vector stays zero.
static inline sw_vec3 sw_unit(sw_vec3 v) {
    const float length = sw_length(v);
    return length > 0 ? sw_scale(v, 1 / length) : v;
}

// The same direction, at most `longest` long.
static inline sw_vec3 sw_shorten(sw_vec3 v, float longest) {
    const float length = sw_length(v);
    return length > longest ? sw_scale(v, longest / length) : v;
}

constexpr sw_box SW_EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline sw_box sw_box_grow(sw_box box, sw_vec3 to) {
    return (sw_box){{sw_min(box.min.x, to.x), sw_min(box.min.y, to.y), sw_min(box.min.z, to.z)},
                    {sw_max(box.max.x, to.x), sw_max(box.max.y, to.y), sw_max(box.max.z, to.z)}};
}

static inline bool sw_box_holds(sw_box box, sw_vec3 point) {
    return point.x >= box.min.x && point.x <= box.max.x && point.y >= box.min.y && point.y <= box.max.y &&
           point.z >= box.min.z && point.z <= box.max.z;
}

static inline sw_quat sw_quat_inverse(sw_quat q) { return (sw_quat){-q.x, -q.y, -q.z, q.w}; }

static inline float sw_quat_length(sw_quat q) { return sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w); }

static inline sw_quat sw_quat_unit(sw_quat q) {
    const float by = 1 / sw_quat_length(q);
    return (sw_quat){q.x * by, q.y * by, q.z * by, q.w * by};
}

// Turns by `b`, then by `a`.
static inline sw_quat sw_quat_mul(sw_quat a, sw_quat b) {
    return (sw_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline sw_quat sw_quat_about(sw_vec3 unit_axis, float angle) {
    const sw_vec3 v = sw_scale(unit_axis, sw_sin(angle / 2));
    return (sw_quat){v.x, v.y, v.z, sw_cos(angle / 2)};
}

static inline sw_vec3 sw_rotate(sw_quat q, sw_vec3 v) {
    const sw_vec3 axis = {q.x, q.y, q.z}, twice = sw_scale(sw_cross(axis, v), 2);
    return sw_add(sw_add_scaled(v, twice, q.w), sw_cross(axis, twice));
}

static inline sw_vec3 sw_unrotate(sw_quat q, sw_vec3 v) { return sw_rotate(sw_quat_inverse(q), v); }

// The pose of `child`, given in the frame of `parent`, in the frame that `parent` is given in.
static inline sw_pose sw_pose_compose(sw_pose parent, sw_pose child) {
    return (sw_pose){sw_add(parent.position, sw_rotate(parent.orientation, child.position)),
                     sw_quat_mul(parent.orientation, child.orientation)};
}

// The reverse: `pose` in the frame of `parent`, where both are given in one frame.
static inline sw_pose sw_pose_within(sw_pose parent, sw_pose pose) {
    return (sw_pose){sw_unrotate(parent.orientation, sw_sub(pose.position, parent.position)),
                     sw_quat_mul(sw_quat_inverse(parent.orientation), pose.orientation)};
}

// The rotation that takes x, y and z to these orthonormal, right-handed axes.
sw_quat sw_quat_from_axes(sw_vec3 x, sw_vec3 y, sw_vec3 z);
