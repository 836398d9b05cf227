// The rigid body is stepped by the classic Runge-Kutta rule, and the rotors by their exact exponential.
#include "physics/airframe.h"
#include "physics/lanes.h"

#include <string.h>

constexpr int BODY_NUMBERS = 13;
constexpr int DRONE_NUMBERS = BODY_NUMBERS + SW_ROTORS + 3;
static_assert(sizeof(sw_drone) == DRONE_NUMBERS * sizeof(float));

// rad/s. A vehicle without drag can spin up for ever, and past a radian in each step the rule would diverge.
constexpr float FASTEST_SPIN = SW_PHYSICS_RATE;

// The rigid body's state or its rate of change, in the order of sw_drone's fields.
typedef union body {
    struct {
        sw_lanes3 position, axis; // `axis` and `w` are the orientation
        sw_lanes w;
        sw_lanes3 velocity, angular_velocity;
    };
    sw_lanes numbers[BODY_NUMBERS];
} body;

// An sw_upset, ready for use.
typedef struct truth {
    sw_lanes3 wind;    // m/s, world frame
    sw_lanes per_mass; // 1/kg
    sw_lanes drag;     // times the stated drag
} truth;

// What the rotors do at one instant, summed over the four. Each rotor drags by its own airspeed at its own
// place, and the sums of their speeds give that in closed form.
typedef struct rotor_load {
    sw_lanes thrust;        // N
    sw_lanes3 torque;       // N m, body frame
    sw_lanes speed;         // rad/s
    sw_lanes3 speed_moment; // rad/s m: each speed times its rotor's position
    sw_lanes speed_skew;    // rad/s: one diagonal's speeds less the other's
} rotor_load;

static inline rotor_load load_of(const sw_vehicle *vehicle, const sw_lanes speeds[SW_ROTORS],
                                 const sw_lanes squares[SW_ROTORS]) {
    rotor_load load = {};
    for (int i = 0; i < SW_ROTORS; i++) {
        const float x = SW_ROTOR_FORWARD[i] * sw_rotor_offset(vehicle),
                    y = SW_ROTOR_LEFT[i] * sw_rotor_offset(vehicle);
        const sw_lanes squared = squares[i], thrust = vehicle->thrust_coefficient * squared;
        load.thrust += thrust;
        load.torque =
            sw_lanes_add(load.torque, (sw_lanes3){y * thrust, -x * thrust,
                                                  SW_ROTOR_TWIST[i] * vehicle->torque_coefficient * squared});
        load.speed += speeds[i];
        load.speed_moment.x += x * speeds[i], load.speed_moment.y += y * speeds[i];
        load.speed_skew += SW_ROTOR_FORWARD[i] * SW_ROTOR_LEFT[i] * speeds[i];
    }
    return load;
}

// N, body frame.
static inline sw_lanes3 force_on(const sw_vehicle *vehicle, const truth *real, const rotor_load *load,
                                 sw_lanes3 airspeed, sw_lanes3 spin) {
    const sw_lanes3 past_rotors =
        sw_lanes_add(sw_lanes_scale(airspeed, load->speed), sw_lanes_cross(spin, load->speed_moment));
    const sw_lanes3 past_frame = sw_lanes_scale(airspeed, sw_lanes_sqrt(sw_lanes_dot(airspeed, airspeed)));
    const sw_lanes3 drag = sw_lanes_add(sw_lanes_times(vehicle->rotor_drag, past_rotors),
                                        sw_lanes_times(vehicle->frame_drag, past_frame));
    return (sw_lanes3){-real->drag * drag.x, -real->drag * drag.y, load->thrust - real->drag * drag.z};
}

// N m, body frame, with the gyroscopic term.
static inline sw_lanes3 torque_on(const sw_vehicle *vehicle, const truth *real, const rotor_load *load,
                                  sw_lanes3 airspeed, sw_lanes3 spin) {
    const float rocking = vehicle->rotor_drag.z * sw_square(sw_rotor_offset(vehicle));
    const sw_lanes3 damping = {rocking * (load->speed_skew * spin.y - load->speed * spin.x),
                               rocking * (load->speed_skew * spin.x - load->speed * spin.y),
                               -sw_yaw_damping(vehicle) * load->speed * spin.z};
    const sw_lanes3 uneven_drag =
        sw_lanes_cross(sw_lanes_times(vehicle->rotor_drag, airspeed), load->speed_moment);
    const sw_lanes3 gyroscopic = sw_lanes_cross(sw_lanes_times(vehicle->inertia, spin), spin);
    return sw_lanes_add(sw_lanes_add(load->torque, gyroscopic),
                        sw_lanes_scale(sw_lanes_add(damping, uneven_drag), real->drag));
}

static inline body rate_of_change(const sw_vehicle *vehicle, const truth *real, const body *now,
                                  const rotor_load *load) {
    const sw_vec3 per_inertia = {1 / vehicle->inertia.x, 1 / vehicle->inertia.y, 1 / vehicle->inertia.z};
    const sw_lanes3 spin = now->angular_velocity, half_spin = sw_lanes_scale(spin, sw_lanes_all(0.5f));
    const sw_lanes3 airspeed = sw_lanes_rotate(now->axis, -now->w, sw_lanes_sub(now->velocity, real->wind));
    const sw_lanes3 force = sw_lanes_rotate(now->axis, now->w, force_on(vehicle, real, load, airspeed, spin));
    const sw_lanes per_mass = real->per_mass;
    return (body){{
        .position = now->velocity,
        .axis = sw_lanes_add(sw_lanes_scale(half_spin, now->w), sw_lanes_cross(now->axis, half_spin)),
        .w = -sw_lanes_dot(now->axis, half_spin),
        .velocity = {per_mass * force.x, per_mass * force.y, per_mass * force.z - SW_GRAVITY},
        .angular_velocity = sw_lanes_times(per_inertia, torque_on(vehicle, real, load, airspeed, spin)),
    }};
}

static inline body moved(const body *from, const body *rate, float by) {
    body to;
    for (int i = 0; i < BODY_NUMBERS; i++) to.numbers[i] = from->numbers[i] + by * rate->numbers[i];
    return to;
}

// `loads` are those at the step's start, middle and end.
static inline body integrate(const sw_vehicle *vehicle, const truth *real, const body *start,
                             const rotor_load loads[3], float seconds) {
    body slope = rate_of_change(vehicle, real, start, &loads[0]), sum = slope;
#pragma GCC unroll 3
    for (int stage = 0; stage < 3; stage++) {
        const bool midway = stage < 2;
        const body guess = moved(start, &slope, midway ? seconds / 2 : seconds);
        slope = rate_of_change(vehicle, real, &guess, &loads[midway ? 1 : 2]);
        sum = moved(&sum, &slope, midway ? 2 : 1);
    }
    body end = moved(start, &sum, seconds / 6);
    const sw_lanes to_unit = 1 / sw_lanes_sqrt(sw_lanes_dot(end.axis, end.axis) + end.w * end.w);
    end.axis = sw_lanes_scale(end.axis, to_unit), end.w *= to_unit;
    const sw_lanes spin_squared = sw_lanes_dot(end.angular_velocity, end.angular_velocity);
    for (int lane = 0; lane < SW_LANES; lane++) {
        if (spin_squared[lane] <= sw_square(FASTEST_SPIN)) continue;
        const float share = FASTEST_SPIN / sqrtf(spin_squared[lane]);
        sw_lanes3 *spin = &end.angular_velocity;
        spin->x[lane] *= share, spin->y[lane] *= share, spin->z[lane] *= share;
    }
    return end;
}

// A quick rotor's exponential is too curved for three samples. So the first two are chosen to give the
// Runge-Kutta rule its exact integral and double integral instead. `lags` is the step in time constants.
static void sample_decay(float lags, float left, float samples[3]) {
    samples[0] = 1, samples[1] = sqrtf(left), samples[2] = left;
    if (lags < 0.5f) return;
    const float once = (1 - left) / lags, twice = (1 - once) / lags;
    samples[1] = 3 * (once - twice) - left / 2;
    samples[0] = 6 * twice - 2 * samples[1];
}

sw_step sw_step_of(const sw_vehicle *vehicle, float seconds) {
    const float lags = vehicle->rotor_lag > 0 ? seconds / vehicle->rotor_lag : INFINITY, left = sw_exp(-lags);
    sw_step step = {seconds};
    sample_decay(lags, left, step.decay);
    sample_decay(2 * lags, left * left, step.decay_squared);
    return step;
}

// Brings `speeds` to the step's end, and fills the loads on the way.
static inline void spool(const sw_vehicle *vehicle, const sw_step *step, sw_lanes speeds[SW_ROTORS],
                         const sw_lanes wanted[SW_ROTORS], rotor_load loads[3]) {
    sw_lanes excess[SW_ROTORS], squares[SW_ROTORS];
    for (int i = 0; i < SW_ROTORS; i++) excess[i] = speeds[i] - wanted[i];
    for (int moment = 0; moment < 3; moment++) {
        for (int i = 0; i < SW_ROTORS; i++) {
            const sw_lanes left = step->decay[moment] * excess[i];
            speeds[i] = wanted[i] + left;
            squares[i] =
                wanted[i] * (speeds[i] + left) + step->decay_squared[moment] * (excess[i] * excess[i]);
        }
        loads[moment] = load_of(vehicle, speeds, squares);
    }
}

// The controller's observer: it holds its accelerometer against what the stated vehicle would do in still
// air.
static inline sw_lanes3 learn_trim(const sw_vehicle *vehicle, const truth *real, const body *now,
                                   const rotor_load *load, sw_lanes3 trim, float seconds) {
    const truth stated = {.per_mass = sw_lanes_all(1 / vehicle->mass), .drag = sw_lanes_all(1)};
    const sw_lanes3 surprise = sw_lanes_sub(rate_of_change(vehicle, real, now, load).velocity,
                                            rate_of_change(vehicle, &stated, now, load).velocity);
    return sw_lanes_add(
        trim, sw_lanes_scale(sw_lanes_sub(surprise, trim), sw_lanes_all(vehicle->trim_gain * seconds)));
}

static inline truth truth_of(const sw_vehicle *vehicle, const sw_upset *const *upsets, int count) {
    sw_lanes3 wind = {};
    sw_lanes mass = {}, drag = {};
    for (int lane = 0; lane < SW_LANES; lane++) {
        const sw_upset *upset = upsets[sw_min_int(lane, count - 1)];
        wind.x[lane] = upset->wind.x, wind.y[lane] = upset->wind.y, wind.z[lane] = upset->wind.z;
        mass[lane] = upset->mass_change, drag[lane] = upset->drag_change;
    }
    return (truth){wind, 1 / (vehicle->mass * (1 + mass)), 1 + drag};
}

SW_WIDE void sw_lanes_advance(const sw_vehicle *vehicle, sw_drone *const *drones, const sw_rotors *commands,
                              const sw_upset *const *upsets, int count, const sw_step *step) {
    union {
        struct {
            body body;
            sw_lanes speeds[SW_ROTORS];
            sw_lanes3 trim;
        };
        sw_lanes numbers[DRONE_NUMBERS];
    } group;
    sw_lanes wanted[SW_ROTORS];
    float numbers[DRONE_NUMBERS];
    for (int lane = 0; lane < SW_LANES; lane++) {
        const int source = sw_min_int(lane, count - 1); // spare lanes repeat the last drone
        memcpy(numbers, drones[source], sizeof numbers);
        for (int i = 0; i < DRONE_NUMBERS; i++) group.numbers[i][lane] = numbers[i];
        for (int i = 0; i < SW_ROTORS; i++) // sw_clamp turns NaN into its lower limit
            wanted[i][lane] = sw_clamp(commands[source].speed[i], 0, vehicle->max_rotor_speed);
    }

    const truth real = truth_of(vehicle, upsets, count);
    rotor_load loads[3];
    spool(vehicle, step, group.speeds, wanted, loads);
    group.trim = learn_trim(vehicle, &real, &group.body, &loads[0], group.trim, step->seconds);
    group.body = integrate(vehicle, &real, &group.body, loads, step->seconds);

    for (int lane = 0; lane < count; lane++) {
        for (int i = 0; i < DRONE_NUMBERS; i++) numbers[i] = group.numbers[i][lane];
        memcpy(drones[lane], numbers, sizeof numbers);
    }
}

void sw_drone_advance(const sw_vehicle *vehicle, sw_drone *drone, sw_rotors command, float seconds) {
    const sw_step step = sw_step_of(vehicle, seconds);
    sw_lanes_advance(vehicle, &drone, &command, &(const sw_upset *){&(sw_upset){}}, 1, &step);
}
