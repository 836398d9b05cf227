// The hull against the distance field, and the control step that joins controller, dynamics and contact.
#include "physics/lanes.h"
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

// One physics step for those of up to SW_LANES drones that are still clear.
static void step_group(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_flier *fliers, size_t count) {
    sw_flier *moving[SW_LANES];
    sw_drone *drones[SW_LANES];
    sw_rotors commands[SW_LANES];
    const sw_upset *upsets[SW_LANES];
    sw_vec3 from[SW_LANES];
    int lanes = 0;
    for (sw_flier *flier = fliers; flier < fliers + count; flier++) {
        if (flier->touched) continue;
        moving[lanes] = flier, drones[lanes] = flier->drone, from[lanes] = flier->drone->pose.position;
        upsets[lanes] = &flier->upset;
        commands[lanes++] = sw_drone_steer(vehicle, flier->drone, &flier->setpoint);
    }
    if (lanes == 0) return;
    sw_lanes_advance(vehicle, drones, commands, upsets, lanes, 1.f / SW_PHYSICS_RATE);
    for (int lane = 0; sdf && lane < lanes; lane++) {
        sw_vec3 *position = &drones[lane]->pose.position;
        float share;
        moving[lane]->touched = !sw_sweep(sdf, from[lane], *position, vehicle->hull_radius, &share);
        if (moving[lane]->touched) *position = sw_lerp(from[lane], *position, share);
    }
}

void sw_drones_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_flier *fliers, size_t count) {
    for (size_t i = 0; i < count; i++) fliers[i].touched = false;
    for (size_t first = 0; first < count; first += SW_LANES)
        for (int step = 0; step < SW_PHYSICS_RATE / SW_CONTROL_RATE; step++)
            step_group(vehicle, sdf, fliers + first, sw_min_size(count - first, SW_LANES));
}

bool sw_drone_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_drone *drone, sw_action action) {
    sw_flier flier = {drone, {.action = action}};
    sw_drones_fly(vehicle, sdf, &flier, 1);
    return !flier.touched;
}
