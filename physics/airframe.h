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

// N m for each rad/s of yaw rate and of summed rotor speed: the rotors' drag as they are swung round.
static inline float sw_yaw_damping(const sw_vehicle *vehicle) {
    return (vehicle->rotor_drag.x + vehicle->rotor_drag.y) * sw_square(sw_rotor_offset(vehicle));
}
