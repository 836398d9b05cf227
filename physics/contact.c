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

// A ball in which the hull is known to be clear, which spares most sweeps.
typedef struct haven {
    sw_vec3 centre;
    float radius; // m
} haven;

static bool shelters(const haven *known, sw_vec3 point) {
    const sw_vec3 apart = sw_sub(point, known->centre);
    return sw_dot(apart, apart) < sw_square(known->radius);
}

// One control step for up to SW_LANES drones.
static void fly_group(const sw_vehicle *vehicle, const sw_sdf *sdf, const sw_step *step, sw_flier *fliers,
                      int count) {
    sw_drone *drones[SW_LANES], spare;
    const sw_upset *upsets[SW_LANES];
    haven havens[SW_LANES];
    for (int lane = 0; lane < count; lane++) {
        drones[lane] = fliers[lane].drone, upsets[lane] = &fliers[lane].upset, fliers[lane].touched = false;
        const sw_vec3 at = drones[lane]->pose.position;
        havens[lane] = (haven){
            at, sdf ? sw_max(sw_sdf_distance_inline(sdf, at) - vehicle->hull_radius, 0) / STEEPEST_SLOPE : 0};
    }
    for (int steps = 0; steps < SW_PHYSICS_RATE / SW_CONTROL_RATE; steps++) {
        sw_rotors commands[SW_LANES];
        sw_vec3 from[SW_LANES];
        for (int lane = 0; lane < count; lane++) {
            from[lane] = drones[lane]->pose.position;
            commands[lane] = sw_drone_steer(vehicle, drones[lane], &fliers[lane].setpoint);
        }
        sw_lanes_advance(vehicle, drones, commands, upsets, count, step);
        for (int lane = 0; sdf && lane < count; lane++) {
            sw_vec3 *to = &drones[lane]->pose.position;
            float share;
            if (fliers[lane].touched ||
                (shelters(&havens[lane], from[lane]) && shelters(&havens[lane], *to)) ||
                sw_sweep(sdf, from[lane], *to, vehicle->hull_radius, &share))
                continue;
            *to = sw_lerp(from[lane], *to, share), fliers[lane].touched = true;
            spare = *drones[lane], drones[lane] = &spare; // its lane flies on, to no effect
        }
    }
}

void sw_drones_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_flier *fliers, size_t count) {
    const sw_step step = sw_step_of(vehicle, 1.f / SW_PHYSICS_RATE);
    for (size_t first = 0; first < count; first += SW_LANES)
        fly_group(vehicle, sdf, &step, fliers + first, (int)sw_min_size(count - first, SW_LANES));
}

bool sw_drone_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_drone *drone, sw_action action) {
    sw_flier flier = {drone, {.action = action}};
    sw_drones_fly(vehicle, sdf, &flier, 1);
    return !flier.touched;
}
