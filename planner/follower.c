// A follower has no timetable: it steers by where the drone is, so it has a command for any state.
// All that it remembers is its route, how far along it is, and its last command, to keep the next one smooth.
#include "planner/follower.h"

#include "core/maths.h"

constexpr float STEP = 1.f / SW_CONTROL_RATE; // s

constexpr float POSITION_GAIN = 1.1f; // 1/s: speed back to the path for each metre off it
constexpr float DRIFT_GAIN = 2.8f;    // 1/s, across the path
constexpr float SPEED_GAIN = 4;       // 1/s, along it
constexpr float COMMAND_GAIN = 7;     // 1/s: how fast the command closes on the wanted one
constexpr float YAW_GAIN = 2.5f;      // 1/s
constexpr float EASING_DELAY = 0.07f; // s by which keeping commands smooth delays them

constexpr float REJOIN_SPEED = 0.5f;     // m/s back to the path, at most
constexpr float LOOK_DISTANCE = 0.5f;    // m ahead along the path...
constexpr float LOOK_TIME = 0.4f;        // ...and this many seconds more
constexpr float FULL_SPEED_ANGLE = 0.5f; // rad between the nose and where it should look
constexpr float CREEP_ANGLE = 1;         // rad
constexpr float TURNING_CREEP = 0.1f;    // m/s: a learner that is shown standing still learns to stall

bool sw_follower_begin(sw_follower *follower, const sw_vehicle *vehicle, const sw_pilot *pilot,
                       sw_error *error) {
    if (!sw_vehicle_check(vehicle, error) || !sw_pilot_check(pilot, error)) return false;
    *follower = (sw_follower){*pilot, 1 / vehicle->velocity_gain,
                              EASING_DELAY + 1 / vehicle->attitude_gain + 1 / vehicle->rate_gain};
    return true;
}

// Towards a point some way ahead on the route, which runs straight on past the goal.
static sw_vec3 gaze(const sw_route *route, sw_vec3 from, float along, float speed) {
    const float wanted = along + LOOK_DISTANCE + LOOK_TIME * speed;
    const sw_station ahead = sw_route_at(route, wanted);
    return sw_sub(sw_add_scaled(ahead.position, ahead.tangent, wanted - ahead.along), from);
}

// rad to the left of x. A direction that is all but vertical gives no reason to turn.
static float bearing(sw_vec3 direction) {
    return sw_square(direction.x) + sw_square(direction.y) > 0.01f ? sw_atan2(direction.y, direction.x) : 0;
}

sw_quat sw_route_start_heading(const sw_route *route) {
    return sw_quat_about((sw_vec3){0, 0, 1}, bearing(gaze(route, route->path.points[0], 0, 0)));
}

// m/s^2, world frame. `pace` is the share of the route's speed to fly at.
static sw_vec3 wanted_acceleration(const sw_follower *follower, const sw_drone *drone, float pace,
                                   float stop_at) {
    const sw_route *route = &follower->route;
    const sw_station here = sw_route_at(route, follower->progress);
    const float speed = sw_dot(drone->velocity, here.tangent);
    // What is commanded now is felt only after the reaction time, so the route is read where the drone is
    // then.
    const float gaining =
        sw_dot(sw_sub(follower->velocity, drone->velocity), here.tangent) / follower->vehicle_lag;
    const float later_speed = speed + gaining * follower->reaction;
    const float later = here.along + (speed + later_speed) / 2 * follower->reaction;
    const sw_vec3 bend = sw_route_at(route, later).curvature;
    const float read_at = later + later_speed / SPEED_GAIN;
    const float planned =
        sw_min(sw_route_at(route, read_at).speed, sw_stopping_speed(&follower->pilot, stop_at - read_at));
    const float wanted_speed = sw_max(pace * planned, sw_min(planned, TURNING_CREEP));
    const float throttle = sw_min(SPEED_GAIN * (wanted_speed - later_speed),
                                  SW_THROTTLE_SHARE * follower->pilot.max_acceleration);

    const sw_vec3 rejoin =
        sw_shorten(sw_scale(sw_sub(here.position, drone->pose.position), POSITION_GAIN), REJOIN_SPEED);
    const sw_vec3 drift = sw_add_scaled(drone->velocity, here.tangent, -speed);
    const sw_vec3 steering =
        sw_add_scaled(sw_scale(bend, sw_square(later_speed)), sw_sub(rejoin, drift), DRIFT_GAIN);
    return sw_add_scaled(steering, here.tangent, throttle);
}

// Moves the commanded velocity towards the one that gives this acceleration, within the pilot's limits.
static void ease_velocity(sw_follower *follower, const sw_drone *drone, sw_vec3 acceleration) {
    const sw_pilot *pilot = &follower->pilot;
    acceleration = sw_shorten(acceleration, pilot->max_acceleration);
    const sw_vec3 wanted = sw_add_scaled(drone->velocity, acceleration, follower->vehicle_lag);
    const sw_vec3 rate =
        sw_shorten(sw_add_scaled(acceleration, sw_sub(wanted, follower->velocity), COMMAND_GAIN),
                   pilot->max_acceleration);
    const sw_vec3 change = sw_shorten(sw_sub(rate, follower->acceleration), pilot->max_jerk * STEP);
    follower->acceleration = sw_add(follower->acceleration, change);
    follower->velocity = sw_add_scaled(follower->velocity, follower->acceleration, STEP);
}

static void ease_yaw_rate(sw_follower *follower, float angle) {
    const float fastest = follower->pilot.max_yaw_rate,
                most_change = follower->pilot.max_yaw_acceleration * STEP;
    const float wanted = sw_clamp(YAW_GAIN * angle, -fastest, fastest);
    follower->yaw_rate = sw_clamp(wanted, follower->yaw_rate - most_change, follower->yaw_rate + most_change);
}

sw_action sw_follower_steer(sw_follower *follower, const sw_drone *drone, float stop_at) {
    if (!follower->has_acted) follower->velocity = drone->velocity, follower->has_acted = true;
    const sw_quat heading = sw_heading(drone->pose.orientation);
    sw_vec3 acceleration = sw_scale(drone->velocity, -DRIFT_GAIN);
    float angle = 0;
    if (follower->route.stations) {
        // It does not fly where it is not looking: the further it has to turn, the slower it goes.
        const sw_vec3 look =
            gaze(&follower->route, drone->pose.position, follower->progress, sw_length(drone->velocity));
        angle = bearing(sw_unrotate(heading, look));
        const float pace = sw_clamp((CREEP_ANGLE - fabsf(angle)) / (CREEP_ANGLE - FULL_SPEED_ANGLE), 0, 1);
        acceleration = wanted_acceleration(follower, drone, pace, stop_at);
    }
    ease_velocity(follower, drone, acceleration);
    ease_yaw_rate(follower, angle);
    return (sw_action){sw_unrotate(heading, follower->velocity), follower->yaw_rate};
}
