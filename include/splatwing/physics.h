// A six-degree-of-freedom quadrotor, its flight controller, and its contact with a distance field.
#pragma once

#include "splatwing/sdf.h"

constexpr int SW_PHYSICS_RATE = 100; // Hz
constexpr int SW_CONTROL_RATE = 50;  // Hz: actions and records
constexpr float SW_GRAVITY = 9.81f;  // m/s^2
constexpr int SW_ROTORS = 4;

// Rotors stand in an X: front left, rear left, rear right, front right. The first and third turn the body
// left.
typedef struct sw_vehicle {
    float mass;        // kg
    sw_vec3 inertia;   // kg m^2, about the body's axes
    float hull_radius; // m, of the sphere that must stay clear
    float arm;         // m, from the centre to a rotor

    float thrust_coefficient; // N for each (rad/s)^2 of one rotor
    float torque_coefficient; // N m likewise
    float max_rotor_speed;    // rad/s
    float rotor_lag;          // s, first-order time constant
    sw_vec3 rotor_drag;       // N for each rad/s of one rotor and m/s of airspeed along a body axis
    sw_vec3 frame_drag;       // N for each (m/s)^2

    float velocity_gain; // 1/s: acceleration asked for each m/s of error
    float attitude_gain; // 1/s: body rate asked for each radian of tilt error
    float rate_gain;     // 1/s: roll and pitch acceleration asked for each rad/s of error
    float yaw_rate_gain; // 1/s: the same for yaw
    float trim_gain;     // 1/s: how fast it learns a force that it did not expect
    float max_lean;      // the tangent of the steepest tilt that it asks for
} sw_vehicle;

// 0.5 kg, with a hull radius of 0.2 m.
sw_vehicle sw_vehicle_default(void);

// Fails, naming the field, for a value out of range.
[[nodiscard]] bool sw_vehicle_check(const sw_vehicle *vehicle, sw_error *error);

// Four floats. Its frame is the body's, levelled to the horizon: turned by yaw only.
typedef struct sw_action {
    sw_vec3 velocity; // m/s: forward, left, up
    float yaw_rate;   // rad/s, positive to the left
} sw_action;

// Shortens the velocity and the yaw rate to these limits. NaN becomes 0. An action within them is unchanged.
sw_action sw_action_clip(sw_action action, float max_speed, float max_yaw_rate);

typedef struct sw_rotors {
    float speed[SW_ROTORS]; // rad/s
} sw_rotors;

// Four floats, as PX4 and Betaflight take them.
typedef struct sw_rates {
    float thrust;             // a share of the rotors' full thrust, 0 to 1
    sw_vec3 angular_velocity; // rad/s, body frame
} sw_rates;

// A command to any level of the flight controller.
typedef enum sw_control : int { SW_CONTROL_VELOCITY, SW_CONTROL_RATES, SW_CONTROL_ROTORS } sw_control;
typedef struct sw_setpoint {
    sw_control control;
    union {
        sw_action action;
        sw_rates rates;
        sw_rotors rotors;
    };
} sw_setpoint;

// What acts on a drone without its controller being told. All zero is the vehicle as stated, in still air.
typedef struct sw_upset {
    sw_vec3 wind;      // m/s, world frame
    float mass_change; // a share of the mass, added at the centre
    float drag_change; // a share of every drag coefficient
} sw_upset;

// All that a flight changes: a copy continues bit for bit.
typedef struct sw_drone {
    sw_pose pose;             // world frame
    sw_vec3 velocity;         // m/s, world frame
    sw_vec3 angular_velocity; // rad/s, body frame
    sw_rotors rotors;
    sw_vec3 trim; // m/s^2, world frame: the controller's estimate of what an upset does to the drone
} sw_drone;

// Still at exactly this pose, with its rotors at hovering speed.
sw_drone sw_drone_at_rest(const sw_vehicle *vehicle, sw_pose pose);

// The same under a steady upset, which the controller has already learnt.
sw_drone sw_drone_trimmed(const sw_vehicle *vehicle, sw_pose pose, const sw_upset *upset);

// The rotation about world z that takes x under the nose: the frame of an action.
sw_quat sw_heading(sw_quat orientation);

// The flight controller: the rotor speeds that it asks for now.
sw_rotors sw_drone_control(const sw_vehicle *vehicle, const sw_drone *drone, sw_action action);

// Its outer half: the thrust and body rates that it asks for now.
sw_rates sw_drone_rates(const sw_vehicle *vehicle, const sw_drone *drone, sw_action action);

// The rotor speeds for a command to any level.
sw_rotors sw_drone_steer(const sw_vehicle *vehicle, const sw_drone *drone, const sw_setpoint *setpoint);

// The dynamics: moves the drone on by one short step, with these rotor speeds asked for.
void sw_drone_advance(const sw_vehicle *vehicle, sw_drone *drone, sw_rotors command, float seconds);

// Moves a sphere along a line. True if it stays clear; else `*share` says how far it got, from 0 to 1.
bool sw_sweep(const sw_sdf *sdf, sw_vec3 from, sw_vec3 to, float radius, float *share);

// Flies one action for a control step: control, dynamics and contact at each physics step.
// False if the hull touched something, and the drone is then left where it did.
bool sw_drone_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_drone *drone, sw_action action);

typedef struct sw_flier {
    sw_drone *drone;
    sw_setpoint setpoint;
    sw_upset upset;
    bool touched; // set by sw_drones_fly
} sw_flier;

// sw_drone_fly for several drones. Each ends bit for bit as it would alone, and a batch is faster.
// With no `sdf`, there is nothing to touch.
void sw_drones_fly(const sw_vehicle *vehicle, const sw_sdf *sdf, sw_flier *fliers, size_t count);
