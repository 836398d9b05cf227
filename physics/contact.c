// The hull against the distance field, and the control step that joins controller, dynamics and contact.
#include "sdf/field.h"
#include "splatwing/physics.h"

// An interpolated distance changes by up to 1 along each axis, so by this much along a line.
constexpr float STEEPEST_SLOPE = 1.7321f;

// m. Bounds the work along a surface; a graze between two samples is less than 2 mm deep.
constexpr double SHORTEST_STRIDE = 0.002;

bool sw_sweep(const sw_sdf *sdf, sw_vec3 from, sw_vec3 to, float radius, float *share) {
    const float length = sw_distance(from, to);
    *share = 0;
    if (!isfinite(length)) return false;
    const float end_gap = sw_sdf_distance_inline(sdf, to) - radius;
    const double unproven = length - sw_max(end_gap, 0) / STEEPEST_SLOPE;
    for (double done = 0; done < unproven;) {
        *share = (float)(done / length);
        const float gap = sw_sdf_distance(sdf, sw_lerp(from, to, *share)) - radius;
        if (gap < 0) return false;
        done += fmax(gap / STEEPEST_SLOPE, fmax(SHORTEST_STRIDE, 1e-6 * length));
    }
    *share = 1;
    return end_gap >= 0;
}

bool sw_drone_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_drone *drone, sw_action action) {
    for (int step = 0; step < SW_PHYSICS_RATE / SW_CONTROL_RATE; step++) {
        const sw_vec3 from = drone->pose.position;
        sw_drone_advance(vehicle, drone, sw_drone_control(vehicle, drone, action), 1.f / SW_PHYSICS_RATE);
        float share;
        if (!sw_sweep(sdf, from, drone->pose.position, vehicle->hull_radius, &share)) {
            drone->pose.position = sw_lerp(from, drone->pose.position, share);
            return false;
        }
    }
    return true;
}
