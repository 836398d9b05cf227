#include "core/memory.h"
#include "core/ranges.h"
#include "physics/airframe.h"

// The airframe is the AscTec Hummingbird of RotorPy, with the rotors held to 2.5 times its weight.
sw_vehicle sw_vehicle_default(void) {
    return (sw_vehicle){
        .mass = 0.5f,
        .inertia = {3.65e-3f, 3.68e-3f, 7.03e-3f},
        .hull_radius = 0.2f,
        .arm = 0.17f,
        .thrust_coefficient = 5.57e-6f,
        .torque_coefficient = 1.36e-7f,
        .max_rotor_speed = 742,
        .rotor_lag = 0.005f,
        .rotor_drag = {1.19e-4f, 1.19e-4f, 2.32e-4f},
        .frame_drag = {0.005f, 0.005f, 0.01f},
        .velocity_gain = 3,
        .attitude_gain = 12,
        .rate_gain = 40,
        .yaw_rate_gain = 15,
        .trim_gain = 5,
        .max_lean = 0.7f,
    };
}

static float hover_rotor_speed(const sw_vehicle *vehicle) {
    return sqrtf(vehicle->mass * SW_GRAVITY / (SW_ROTORS * vehicle->thrust_coefficient));
}

bool sw_vehicle_check(const sw_vehicle *vehicle, sw_error *error) {
    // Some ranges follow from the fields before them: the drone must lift itself, and neither drag nor a
    // gain may act faster than the physics steps.
    const double hover = hover_rotor_speed(vehicle), mass = vehicle->mass;
    const double least_inertia = 0.02 * mass * sw_square(vehicle->arm), most_inertia = 500 * least_inertia;
    const double most_rotor_drag = 0.5 * mass / hover;
    // In a real body no moment passes the sum of the other two. Twice that leaves room for rough figures.
    const sw_vec3 inertia = vehicle->inertia;
    const sw_range ranges[] = {
        SW_RANGE(vehicle, mass, 0.001, 100),
        SW_RANGE(vehicle, hull_radius, 0.01, 2),
        SW_RANGE(vehicle, arm, 0.005, 2),
        SW_RANGE(vehicle, inertia.x, least_inertia, most_inertia),
        SW_RANGE(vehicle, inertia.y, least_inertia, most_inertia),
        SW_RANGE(vehicle, inertia.z, least_inertia, most_inertia),
        SW_RANGE(vehicle, inertia.x, least_inertia, 2 * (inertia.y + inertia.z)),
        SW_RANGE(vehicle, inertia.y, least_inertia, 2 * (inertia.x + inertia.z)),
        SW_RANGE(vehicle, inertia.z, least_inertia, 2 * (inertia.x + inertia.y)),
        SW_RANGE(vehicle, thrust_coefficient, 1e-12, 1),
        SW_RANGE(vehicle, torque_coefficient, 1e-14, vehicle->thrust_coefficient * vehicle->arm),
        SW_RANGE(vehicle, max_rotor_speed, 1.1 * hover, 4 * hover),
        SW_RANGE(vehicle, rotor_lag, 0, 0.2),
        SW_RANGE(vehicle, rotor_drag.x, 0, most_rotor_drag),
        SW_RANGE(vehicle, rotor_drag.y, 0, most_rotor_drag),
        SW_RANGE(vehicle, rotor_drag.z, 0, most_rotor_drag),
        SW_RANGE(vehicle, frame_drag.x, 0, mass),
        SW_RANGE(vehicle, frame_drag.y, 0, mass),
        SW_RANGE(vehicle, frame_drag.z, 0, mass),
        SW_RANGE(vehicle, rate_gain, 1, SW_PHYSICS_RATE),
        SW_RANGE(vehicle, yaw_rate_gain, 1, SW_PHYSICS_RATE),
        SW_RANGE(vehicle, attitude_gain, 0.5, vehicle->rate_gain),
        SW_RANGE(vehicle, velocity_gain, 0.1, vehicle->attitude_gain),
        SW_RANGE(vehicle, trim_gain, 0, SW_PHYSICS_RATE / 4.),
        SW_RANGE(vehicle, max_lean, 0.05, 2),
    };
    return sw_check_ranges("vehicle", ranges, SW_COUNT(ranges), error);
}

sw_drone sw_drone_at_rest(const sw_vehicle *vehicle, sw_pose pose) {
    const float hover = hover_rotor_speed(vehicle);
    return (sw_drone){.pose = pose, .rotors = {{hover, hover, hover, hover}}};
}

sw_drone sw_drone_trimmed(const sw_vehicle *vehicle, sw_pose pose, const sw_upset *upset) {
    const float heavier = 1 + upset->mass_change;
    const float hover = sw_min(hover_rotor_speed(vehicle) * sqrtf(heavier), vehicle->max_rotor_speed);
    const sw_vec3 air = sw_unrotate(pose.orientation, upset->wind);
    const sw_vec3 grip =
        sw_add_scaled(sw_scale(vehicle->rotor_drag, SW_ROTORS * hover), vehicle->frame_drag, sw_length(air));
    const sw_vec3 drag =
        sw_rotate(pose.orientation, (sw_vec3){grip.x * air.x, grip.y * air.y, grip.z * air.z});
    const sw_vec3 sinking = {0, 0, SW_GRAVITY * (1 - heavier)};
    return (sw_drone){.pose = pose,
                      .rotors = {{hover, hover, hover, hover}},
                      .trim =
                          sw_add_scaled(sinking, drag, (1 + upset->drag_change) / (heavier * vehicle->mass))};
}
