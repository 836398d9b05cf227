// What the dynamics and the flight controller both know of the airframe.
#pragma once

#include "core/maths.h"
#include "splatwing/physics.h"

// For each rotor: which side of the centre it is on along x and y, and which way its torque turns the body.
constexpr float SW_ROTOR_FORWARD[SW_ROTORS] = {1, -1, -1, 1};
constexpr float SW_ROTOR_LEFT[SW_ROTORS] = {1, 1, -1, -1};
constexpr float SW_ROTOR_TWIST[SW_ROTORS] = {1, -1, 1, -1};

// m, from the centre to a rotor along x or y.
static inline float sw_rotor_offset(const sw_vehicle *vehicle) { return vehicle->arm * (float)M_SQRT1_2; }

static inline sw_vec3 sw_times(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

// N, body frame, along the airspeed: the air pushes the other way.
static inline sw_vec3 sw_drag(const sw_vehicle *vehicle, sw_vec3 airspeed, float rotor_speed_sum) {
    const sw_vec3 rotors = sw_scale(vehicle->rotor_drag, rotor_speed_sum);
    return sw_times(airspeed, sw_add_scaled(rotors, vehicle->frame_drag, sw_length(airspeed)));
}

// N m for each rad/s of yaw rate: the rotors' drag as they are swung round.
static inline float sw_yaw_damping(const sw_vehicle *vehicle, float rotor_speed_sum) {
    return (vehicle->rotor_drag.x + vehicle->rotor_drag.y) * sw_square(sw_rotor_offset(vehicle)) *
           rotor_speed_sum;
}

static inline float sw_rotor_speed_sum(const sw_rotors *rotors) {
    return (rotors->speed[0] + rotors->speed[1]) + (rotors->speed[2] + rotors->speed[3]);
}

// The body's axes in the world frame. Cheaper than the quaternion for turning several vectors.
typedef struct sw_axes {
    sw_vec3 forward, left, up;
} sw_axes;

static inline sw_axes sw_axes_of(sw_quat q) {
    const float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    return (sw_axes){{1 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w},
                     {x * q.y - z * q.w, 1 - x * q.x - z * q.z, y * q.z + x * q.w},
                     {x * q.z + y * q.w, y * q.z - x * q.w, 1 - x * q.x - y * q.y}};
}

static inline sw_vec3 sw_to_body(const sw_axes *axes, sw_vec3 v) {
    return (sw_vec3){sw_dot(axes->forward, v), sw_dot(axes->left, v), sw_dot(axes->up, v)};
}

static inline sw_vec3 sw_to_world(const sw_axes *axes, sw_vec3 v) {
    return sw_add_scaled(sw_add_scaled(sw_scale(axes->forward, v.x), axes->left, v.y), axes->up, v.z);
}
