// The rigid body is stepped by the classic Runge-Kutta rule, and the rotors by their exact exponential.
#include "physics/airframe.h"

// What the rotors do at one instant, summed over the four.
typedef struct rotor_load {
    float thrust;         // N
    sw_vec3 torque;       // N m, body frame
    float speed;          // rad/s
    sw_vec3 speed_moment; // rad/s m: each speed times its rotor's position
    float speed_skew;     // rad/s: one diagonal's speeds less the other's
} rotor_load;

// The rigid body's state, or its rate of change.
typedef struct body {
    sw_vec3 position, velocity, angular_velocity;
    sw_quat orientation;
} body;

static inline float signed_sum(const float signs[SW_ROTORS], const float values[SW_ROTORS]) {
    return (signs[0] * values[0] + signs[1] * values[1]) + (signs[2] * values[2] + signs[3] * values[3]);
}

static inline rotor_load load_of(const sw_vehicle *vehicle, const sw_rotors *rotors) {
    static const float all[SW_ROTORS] = {1, 1, 1, 1};
    const float *speed = rotors->speed, offset = sw_rotor_offset(vehicle);
    const float lever = offset * vehicle->thrust_coefficient;
    float squared[SW_ROTORS];
    for (int i = 0; i < SW_ROTORS; i++) squared[i] = sw_square(speed[i]);
    return (rotor_load){
        .thrust = vehicle->thrust_coefficient * signed_sum(all, squared),
        .torque = {lever * signed_sum(SW_ROTOR_LEFT, squared), -lever * signed_sum(SW_ROTOR_FORWARD, squared),
                   vehicle->torque_coefficient * signed_sum(SW_ROTOR_TWIST, squared)},
        .speed = sw_rotor_speed_sum(rotors),
        .speed_moment = {offset * signed_sum(SW_ROTOR_FORWARD, speed),
                         offset * signed_sum(SW_ROTOR_LEFT, speed)},
        .speed_skew = signed_sum(SW_ROTOR_TWIST, speed),
    };
}

// Each rotor drags by its own airspeed at its own place. This is the torque of that, summed in closed form.
static inline sw_vec3 rotor_drag_torque(const sw_vehicle *vehicle, const rotor_load *load, sw_vec3 airspeed,
                                        sw_vec3 spin) {
    const sw_vec3 drag = vehicle->rotor_drag;
    const float rocking = drag.z * sw_square(sw_rotor_offset(vehicle));
    const sw_vec3 damping = {rocking * (load->speed * spin.x - load->speed_skew * spin.y),
                             rocking * (load->speed * spin.y - load->speed_skew * spin.x),
                             sw_yaw_damping(vehicle, load->speed) * spin.z};
    return sw_sub(sw_cross(sw_times(drag, airspeed), load->speed_moment), damping);
}

static inline body rate_of_change(const sw_vehicle *vehicle, const body *now, const rotor_load *load) {
    const sw_axes axes = sw_axes_of(now->orientation);
    const sw_vec3 airspeed = sw_to_body(&axes, now->velocity), spin = now->angular_velocity;
    const sw_vec3 spin_drag = sw_times(vehicle->rotor_drag, sw_cross(spin, load->speed_moment));
    const sw_vec3 force =
        sw_sub(sw_sub((sw_vec3){0, 0, load->thrust}, spin_drag), sw_drag(vehicle, airspeed, load->speed));
    const sw_vec3 inertia = vehicle->inertia, gyroscopic = sw_cross(sw_times(inertia, spin), spin);
    const sw_vec3 torque =
        sw_add(sw_add(load->torque, gyroscopic), rotor_drag_torque(vehicle, load, airspeed, spin));
    return (body){
        .position = now->velocity,
        .velocity = sw_add_scaled((sw_vec3){0, 0, -SW_GRAVITY}, sw_to_world(&axes, force), 1 / vehicle->mass),
        .angular_velocity = sw_times(torque, (sw_vec3){1 / inertia.x, 1 / inertia.y, 1 / inertia.z}),
        .orientation = sw_quat_mul(now->orientation, (sw_quat){spin.x / 2, spin.y / 2, spin.z / 2, 0}),
    };
}

static inline body moved(const body *from, const body *rate, float by) {
    const sw_quat q = from->orientation, turn = rate->orientation;
    return (body){sw_add_scaled(from->position, rate->position, by),
                  sw_add_scaled(from->velocity, rate->velocity, by),
                  sw_add_scaled(from->angular_velocity, rate->angular_velocity, by),
                  {q.x + by * turn.x, q.y + by * turn.y, q.z + by * turn.z, q.w + by * turn.w}};
}

// The rotors once only `remaining` is left of the gap to their command.
static inline sw_rotors spooled(const sw_vehicle *vehicle, sw_rotors rotors, sw_rotors command,
                                float remaining) {
    for (int i = 0; i < SW_ROTORS; i++) // sw_clamp turns NaN into its lower limit
        rotors.speed[i] =
            sw_mix(sw_clamp(command.speed[i], 0, vehicle->max_rotor_speed), rotors.speed[i], remaining);
    return rotors;
}

[[gnu::flatten]] void sw_drone_advance(const sw_vehicle *vehicle, sw_drone *drone, sw_rotors command,
                                       float seconds) {
    const bool lags = vehicle->rotor_lag > 0;
    const float half = seconds / 2, decay = lags ? sw_exp(-half / vehicle->rotor_lag) : 0;
    const sw_rotors first = lags ? drone->rotors : spooled(vehicle, drone->rotors, command, 0);
    const sw_rotors middle = spooled(vehicle, first, command, decay);
    const sw_rotors last = spooled(vehicle, first, command, decay * decay);
    const rotor_load early = load_of(vehicle, &first), midway = load_of(vehicle, &middle),
                     late = load_of(vehicle, &last);

    const body start = {drone->pose.position, drone->velocity, drone->angular_velocity,
                        drone->pose.orientation};
    body slope = rate_of_change(vehicle, &start, &early), sum = slope;
    const struct {
        const rotor_load *load;
        float seconds, weight;
    } stages[] = {{&midway, half, 2}, {&midway, half, 2}, {&late, seconds, 1}};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const body guess = moved(&start, &slope, stages[i].seconds);
        slope = rate_of_change(vehicle, &guess, stages[i].load);
        sum = moved(&sum, &slope, stages[i].weight);
    }
    const body end = moved(&start, &sum, seconds / 6);
    *drone =
        (sw_drone){{end.position, sw_quat_unit(end.orientation)}, end.velocity, end.angular_velocity, last};
}
