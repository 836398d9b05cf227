// What the dynamics and the flight controller both know of the airframe.
#pragma once

#include "physics/four.h"
#include "splatwing/physics.h"

// For each rotor: which side of the centre it is on along x and y, and which way its torque turns the body.
static const sw_four SW_ROTOR_FORWARD = {1, -1, -1, 1};
static const sw_four SW_ROTOR_LEFT = {1, 1, -1, -1};
static const sw_four SW_ROTOR_TWIST = {1, -1, 1, -1};

// m, from the centre to a rotor along x or y.
static inline float sw_rotor_offset(const sw_vehicle *vehicle) { return vehicle->arm * (float)M_SQRT1_2; }

static inline sw_four sw_rotor_speeds(const sw_rotors *rotors) {
    return (sw_four){rotors->speed[0], rotors->speed[1], rotors->speed[2], rotors->speed[3]};
}

// N for each m/s of airspeed along each body axis, at this airspeed.
static inline sw_four sw_drag_rate(const sw_vehicle *vehicle, float airspeed, float rotor_speed_sum) {
    return sw_widen(vehicle->rotor_drag) * rotor_speed_sum + sw_widen(vehicle->frame_drag) * airspeed;
}

// N m for each rad/s of yaw rate: the rotors' drag as they are swung round.
static inline float sw_yaw_damping(const sw_vehicle *vehicle, float rotor_speed_sum) {
    return (vehicle->rotor_drag.x + vehicle->rotor_drag.y) * sw_square(sw_rotor_offset(vehicle)) *
           rotor_speed_sum;
}
