// The flight controller is a cascade: velocity -> force -> body rates -> torque -> rotor speeds.
#include "physics/airframe.h"
#include "physics/lanes.h"

// Beyond any drone, yet small enough to compute with.
constexpr float ABSURD_COMMAND = 1e6f;

constexpr float LEAST_LIFT = 0.3f; // of the weight: rotors that idle cannot steer
constexpr float MOST_LIFT = 0.85f; // of full thrust, for the same reason
constexpr float OVERTURNED = 0.4f; // the cosine of the tilt

constexpr float LONGEST_LAG =
    0.015f; // s: slower rotors are overdriven, as a rate loop's derivative term does

// The body's axes in the world frame. Cheaper than the quaternion for turning several vectors.
typedef struct body_axes {
    sw_vec3 forward, left, up;
} body_axes;

static body_axes axes_of(sw_quat q) {
    const float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    return (body_axes){{1 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w},
                       {x * q.y - z * q.w, 1 - x * q.x - z * q.z, y * q.z + x * q.w},
                       {x * q.z + y * q.w, y * q.z - x * q.w, 1 - x * q.x - y * q.y}};
}

static sw_vec3 to_body(const body_axes *axes, sw_vec3 v) {
    return (sw_vec3){sw_dot(axes->forward, v), sw_dot(axes->left, v), sw_dot(axes->up, v)};
}

static sw_vec3 to_world(const body_axes *axes, sw_vec3 v) {
    return sw_add_scaled(sw_add_scaled(sw_scale(axes->forward, v.x), axes->left, v.y), axes->up, v.z);
}

static sw_vec3 times(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

static float rotor_speed_sum(const sw_drone *drone) {
    const float *speed = drone->rotors.speed;
    return (speed[0] + speed[1]) + (speed[2] + speed[3]);
}

static float full_thrust_of(const sw_vehicle *vehicle) {
    return SW_ROTORS * vehicle->thrust_coefficient * sw_square(vehicle->max_rotor_speed);
}

static float within(float value, float limit) { return isnan(value) ? 0 : sw_clamp(value, -limit, limit); }

static sw_vec3 finite_vector(sw_vec3 v) {
    return (sw_vec3){within(v.x, ABSURD_COMMAND), within(v.y, ABSURD_COMMAND), within(v.z, ABSURD_COMMAND)};
}

static sw_action made_finite(sw_action action) {
    const sw_vec3 v = action.velocity;
    if (fabsf(v.x) + fabsf(v.y) + (fabsf(v.z) + fabsf(action.yaw_rate)) < ABSURD_COMMAND) return action;
    return (sw_action){finite_vector(action.velocity), within(action.yaw_rate, ABSURD_COMMAND)};
}

sw_action sw_action_clip(sw_action action, float max_speed, float max_yaw_rate) {
    action = made_finite(action);
    const float speed = sw_length(action.velocity);
    // A hair short of the limit, so that clipping again changes nothing.
    if (speed > max_speed) action.velocity = sw_scale(action.velocity, 0.999999f * max_speed / speed);
    action.yaw_rate = within(action.yaw_rate, max_yaw_rate);
    return action;
}

// The level unit vector under the nose. World x serves for a nose that points straight up or down.
static sw_vec3 level_nose(const body_axes *axes) {
    const sw_vec3 level = {axes->forward.x, axes->forward.y, 0};
    return sw_dot(level, level) > 1e-12f ? sw_unit(level) : (sw_vec3){1, 0, 0};
}

sw_quat sw_heading(sw_quat orientation) {
    const body_axes axes = axes_of(orientation);
    const sw_vec3 nose = level_nose(&axes);
    return sw_quat_unit(nose.x >= 0 ? (sw_quat){0, 0, nose.y, 1 + nose.x}
                                    : (sw_quat){0, 0, 1 - nose.x, nose.y});
}

// N, world frame. Drag is made up for, so a steady command is flown with no error. Height comes before speed.
static sw_vec3 wanted_force(const sw_vehicle *vehicle, const sw_drone *drone, const body_axes *axes,
                            sw_vec3 command) {
    const sw_vec3 nose = level_nose(axes);
    const sw_vec3 velocity = {nose.x * command.x - nose.y * command.y,
                              nose.y * command.x + nose.x * command.y, command.z};

    const sw_vec3 drag = times(to_body(axes, drone->velocity),
                               sw_add_scaled(sw_scale(vehicle->rotor_drag, rotor_speed_sum(drone)),
                                             vehicle->frame_drag, sw_length(drone->velocity)));
    sw_vec3 force = sw_add_scaled(to_world(axes, drag), sw_sub(velocity, drone->velocity),
                                  vehicle->mass * vehicle->velocity_gain);
    force = sw_add_scaled(force, drone->trim, -vehicle->mass);

    const float weight = vehicle->mass * SW_GRAVITY;
    const float full_thrust = full_thrust_of(vehicle);
    force.z = sw_clamp(force.z + weight, LEAST_LIFT * weight, MOST_LIFT * full_thrust);
    const float sideways_squared = sw_square(force.x) + sw_square(force.y);
    const float most_squared =
        sw_min(sw_square(force.z * vehicle->max_lean), sw_square(full_thrust) - sw_square(force.z));
    if (sideways_squared <= most_squared) return force;
    const float share = sqrtf(most_squared / sideways_squared);
    return (sw_vec3){share * force.x, share * force.y, force.z};
}

// rad/s, body frame: tilts the thrust towards the force, and turns about the vertical.
static sw_vec3 wanted_rates(const sw_vehicle *vehicle, const body_axes *axes, sw_vec3 body_force,
                            float yaw_rate) {
    constexpr float FASTEST_TURN = 6; // rad/s
    const sw_vec3 tilt = {-body_force.y, body_force.x, 0},
                  vertical = {axes->forward.z, axes->left.z, axes->up.z};
    return sw_add_scaled(sw_scale(vertical, sw_clamp(yaw_rate, -FASTEST_TURN, FASTEST_TURN)), tilt,
                         vehicle->attitude_gain / sw_length(body_force));
}

static sw_vec3 wanted_torque(const sw_vehicle *vehicle, const sw_drone *drone, sw_vec3 rates) {
    const sw_vec3 gains = {vehicle->rate_gain, vehicle->rate_gain, vehicle->yaw_rate_gain};
    sw_vec3 torque = times(times(vehicle->inertia, gains), sw_sub(rates, drone->angular_velocity));
    torque.z += sw_yaw_damping(vehicle) * rotor_speed_sum(drone) * drone->angular_velocity.z;
    return torque;
}

// Shares thrust and torque among the rotors. Yaw gets only what thrust, roll and pitch leave.
static sw_rotors mix(const sw_vehicle *vehicle, float thrust, sw_vec3 torque) {
    const float per_newton = 1 / (SW_ROTORS * vehicle->thrust_coefficient);
    const float per_newton_metre = per_newton / sw_rotor_offset(vehicle);
    const float most = sw_square(vehicle->max_rotor_speed);
    float squared[SW_ROTORS], spare = most;
    for (int i = 0; i < SW_ROTORS; i++) {
        const float leverage = SW_ROTOR_LEFT[i] * torque.x - SW_ROTOR_FORWARD[i] * torque.y;
        squared[i] = sw_clamp(per_newton * thrust + per_newton_metre * leverage, 0, most);
        spare = sw_min(spare, sw_min(squared[i], most - squared[i]));
    }
    const float twist = sw_clamp(torque.z / (SW_ROTORS * vehicle->torque_coefficient), -spare, spare);
    sw_rotors rotors;
    for (int i = 0; i < SW_ROTORS; i++) rotors.speed[i] = sqrtf(squared[i] + SW_ROTOR_TWIST[i] * twist);
    return rotors;
}

// `thrust` is in N.
static sw_rotors hold_rates(const sw_vehicle *vehicle, const sw_drone *drone, float thrust, sw_vec3 rates) {
    sw_rotors rotors = mix(vehicle, thrust, wanted_torque(vehicle, drone, rates));
    if (vehicle->rotor_lag <= LONGEST_LAG) return rotors;
    for (int i = 0; i < SW_ROTORS; i++)
        rotors.speed[i] =
            sw_clamp(sw_mix(drone->rotors.speed[i], rotors.speed[i], vehicle->rotor_lag / LONGEST_LAG), 0,
                     vehicle->max_rotor_speed);
    return rotors;
}

// Gives the body rates, and the thrust in N.
static sw_vec3 hold_velocity(const sw_vehicle *vehicle, const sw_drone *drone, sw_action action,
                             float *thrust) {
    action = made_finite(action);
    const body_axes axes = axes_of(drone->pose.orientation);
    const sw_vec3 force = wanted_force(vehicle, drone, &axes, action.velocity);
    // The thrust that gives the wanted lift at the present tilt, so that leaning does not change the height.
    // Thrown on its side or back, the drone keeps just enough to right itself.
    *thrust = axes.up.z > OVERTURNED ? force.z / axes.up.z : LEAST_LIFT * vehicle->mass * SW_GRAVITY;
    return wanted_rates(vehicle, &axes, to_body(&axes, force), action.yaw_rate);
}

sw_rates sw_drone_rates(const sw_vehicle *vehicle, const sw_drone *drone, sw_action action) {
    float thrust;
    const sw_vec3 rates = hold_velocity(vehicle, drone, action, &thrust);
    return (sw_rates){sw_min(thrust / full_thrust_of(vehicle), 1), rates};
}

SW_WIDE sw_rotors sw_drone_control(const sw_vehicle *vehicle, const sw_drone *drone, sw_action action) {
    float thrust;
    const sw_vec3 rates = hold_velocity(vehicle, drone, action, &thrust);
    return hold_rates(vehicle, drone, thrust, rates);
}

sw_rotors sw_drone_steer(const sw_vehicle *vehicle, const sw_drone *drone, const sw_setpoint *setpoint) {
    constexpr float FASTEST_SPIN = 30; // rad/s, about where a gyroscope's range ends
    if (setpoint->control == SW_CONTROL_ROTORS) return setpoint->rotors;
    if (setpoint->control != SW_CONTROL_RATES) return sw_drone_control(vehicle, drone, setpoint->action);
    return hold_rates(vehicle, drone, sw_clamp(setpoint->rates.thrust, 0, 1) * full_thrust_of(vehicle),
                      sw_shorten(finite_vector(setpoint->rates.angular_velocity), FASTEST_SPIN));
}
