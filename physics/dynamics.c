// The rigid body is stepped by the classic Runge-Kutta rule, and the rotors by their exact exponential.
#include "physics/airframe.h"

// What the rotors do at one instant, summed over the four. Vectors are in the body frame.
typedef struct rotor_load {
    sw_four thrust;       // N
    sw_four torque;       // N m
    sw_four speed_moment; // rad/s m: each speed times its rotor's position
    sw_four damping;      // N m for each rad/s about the same axis
    float cross_damping;  // N m of roll for each rad/s of pitch, and the reverse
    float speed;          // rad/s
} rotor_load;

// The rigid body's state, or its rate of change.
typedef struct body {
    sw_four position, velocity, angular_velocity, orientation;
} body;

// Each rotor drags by its own airspeed at its own place. The last four fields sum that in closed form.
static inline rotor_load load_of(const sw_vehicle *vehicle, sw_four speeds) {
    const sw_four squared = speeds * speeds, thrusts = vehicle->thrust_coefficient * squared;
    const float offset = sw_rotor_offset(vehicle), speed = sw_four_sum(speeds);
    const float rocking = vehicle->rotor_drag.z * sw_square(offset);
    const sw_four x = offset * SW_ROTOR_FORWARD, y = offset * SW_ROTOR_LEFT;
    return (rotor_load){
        .thrust = {0, 0, sw_four_sum(thrusts), 0},
        .torque = {sw_four_sum(y * thrusts), -sw_four_sum(x * thrusts),
                   vehicle->torque_coefficient * sw_four_sum(SW_ROTOR_TWIST * squared), 0},
        .speed_moment = {sw_four_sum(x * speeds), sw_four_sum(y * speeds), 0, 0},
        .damping = {rocking * speed, rocking * speed, sw_yaw_damping(vehicle, speed), 0},
        .cross_damping = -rocking * sw_four_sum(SW_ROTOR_FORWARD * SW_ROTOR_LEFT * speeds),
        .speed = speed,
    };
}

static inline body rate_of_change(const sw_vehicle *vehicle, const body *now, const rotor_load *load) {
    const sw_four q = now->orientation, spin = now->angular_velocity;
    const sw_four inertia = sw_widen(vehicle->inertia), rotor_drag = sw_widen(vehicle->rotor_drag);
    const sw_four airspeed = sw_four_turn(q, -1, now->velocity);

    const sw_four force = load->thrust - rotor_drag * sw_four_cross(spin, load->speed_moment) -
                          airspeed * sw_drag_rate(vehicle, sw_four_length(now->velocity), load->speed);
    const sw_four damping = load->damping * spin + load->cross_damping * (sw_four){spin[1], spin[0], 0, 0};
    const sw_four torque = load->torque - damping + sw_four_cross(inertia * spin, spin) +
                           sw_four_cross(rotor_drag * airspeed, load->speed_moment);
    return (body){
        .position = now->velocity,
        .velocity = sw_four_turn(q, 1, force) * (1 / vehicle->mass) - (sw_four){0, 0, SW_GRAVITY, 0},
        .angular_velocity = torque * (1 / (inertia + (sw_four){0, 0, 0, 1})),
        .orientation =
            0.5f * (q[3] * spin + sw_four_cross(q, spin) - (sw_four){0, 0, 0, sw_four_sum(q * spin)}),
    };
}

static inline body moved(const body *from, const body *rate, float by) {
    return (body){from->position + by * rate->position, from->velocity + by * rate->velocity,
                  from->angular_velocity + by * rate->angular_velocity,
                  from->orientation + by * rate->orientation};
}

// `loads` are those at the step's start, middle and end.
static inline body integrate(const sw_vehicle *vehicle, const body *start, const rotor_load loads[3],
                             float seconds) {
    body slope = rate_of_change(vehicle, start, &loads[0]), sum = slope;
#pragma GCC unroll 3
    for (int stage = 0; stage < 3; stage++) {
        const bool midway = stage < 2;
        const body guess = moved(start, &slope, midway ? seconds / 2 : seconds);
        slope = rate_of_change(vehicle, &guess, &loads[midway ? 1 : 2]);
        sum = moved(&sum, &slope, midway ? 2 : 1);
    }
    return moved(start, &sum, seconds / 6);
}

[[gnu::flatten]] void sw_drone_advance(const sw_vehicle *vehicle, sw_drone *drone, sw_rotors command,
                                       float seconds) {
    const bool lags = vehicle->rotor_lag > 0;
    const float decay = lags ? sw_exp(-seconds / 2 / vehicle->rotor_lag) : 0;
    for (int i = 0; i < SW_ROTORS; i++) // sw_clamp turns NaN into its lower limit
        command.speed[i] = sw_clamp(command.speed[i], 0, vehicle->max_rotor_speed);
    const sw_four wanted = sw_rotor_speeds(&command),
                  behind = lags ? sw_rotor_speeds(&drone->rotors) - wanted : (sw_four){};
    const sw_four speeds = wanted + decay * decay * behind;
    const rotor_load loads[] = {load_of(vehicle, wanted + behind), load_of(vehicle, wanted + decay * behind),
                                load_of(vehicle, speeds)};

    const sw_quat turn = drone->pose.orientation;
    const body start = {sw_widen(drone->pose.position),
                        sw_widen(drone->velocity),
                        sw_widen(drone->angular_velocity),
                        {turn.x, turn.y, turn.z, turn.w}};
    const body end = integrate(vehicle, &start, loads, seconds);
    const sw_four q = end.orientation / sw_four_length(end.orientation);
    *drone = (sw_drone){{sw_narrow(end.position), {q[0], q[1], q[2], q[3]}},
                        sw_narrow(end.velocity),
                        sw_narrow(end.angular_velocity),
                        {{speeds[0], speeds[1], speeds[2], speeds[3]}}};
}
