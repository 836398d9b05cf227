// The expert has no timetable: it steers by where the drone is, so it has a command for any state.
// All that it remembers is its route, how far along it is, and its last command, to keep the next one smooth.
#include "planner/airspace.h"
#include "planner/route.h"

constexpr float STEP = 1.f / SW_CONTROL_RATE; // s

constexpr float POSITION_GAIN = 1.1f; // 1/s: speed back to the path for each metre off it
constexpr float DRIFT_GAIN = 2.8f;    // 1/s, across the path
constexpr float SPEED_GAIN = 4;       // 1/s, along it
constexpr float COMMAND_GAIN = 7;     // 1/s: how fast the command closes on the wanted one
constexpr float YAW_GAIN = 2.5f;      // 1/s
constexpr float REACTION = 0.18f;     // s from a change of command to the drone's acceleration

constexpr float REJOIN_SPEED = 0.5f;     // m/s back to the path, at most
constexpr float THROTTLE_SHARE = 0.55f;  // of the greatest acceleration, for gathering speed
constexpr float LOOK_DISTANCE = 0.5f;    // m ahead along the path...
constexpr float LOOK_TIME = 0.4f;        // ...and this many seconds more
constexpr float FULL_SPEED_ANGLE = 0.5f; // rad between the nose and where it should look
constexpr float STANDSTILL_ANGLE = 1;    // rad
constexpr float ON_PATH = 0.1f;          // m off the path
constexpr float LOST = 0.6f;             // m

struct sw_expert {
    const sw_airspace *airspace;
    sw_pilot pilot;
    float vehicle_lag; // s, the time constant with which the drone follows a velocity command
    sw_vec3 goal;
    sw_route route;
    float progress; // m along the route
    bool has_acted;
    sw_vec3 velocity;     // m/s, world frame: the last command
    sw_vec3 acceleration; // m/s^2: its rate of change
    float yaw_rate;       // rad/s
};

sw_expert *sw_expert_create(const sw_airspace *airspace, const sw_vehicle *vehicle, const sw_pilot *pilot,
                            sw_vec3 start, sw_vec3 goal, sw_error *error) {
    if (!sw_vehicle_check(vehicle, error) || !sw_pilot_check(pilot, error)) return nullptr;
    SW_AUTO_FREE sw_expert *expert = SW_NEW(sw_expert, 1, error);
    if (!expert) return nullptr;
    *expert = (sw_expert){airspace, *pilot, 1 / vehicle->velocity_gain, goal};
    return sw_route_plan(&expert->route, airspace, pilot, start, goal, error) ? SW_TAKE(expert) : nullptr;
}

void sw_expert_destroy(sw_expert *expert) {
    if (expert) sw_route_release(&expert->route);
    free(expert);
}

const sw_path *sw_expert_path(const sw_expert *expert) { return &expert->route.path; }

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

sw_quat sw_expert_start_heading(const sw_expert *expert) {
    const sw_route *route = &expert->route;
    return sw_quat_about((sw_vec3){0, 0, 1}, bearing(gaze(route, route->path.points[0], 0, 0)));
}

// Finds the drone on the route, and plans anew if it is far off or something stands between.
static bool keep_track(sw_expert *expert, sw_vec3 position, sw_error *error) {
    const sw_airspace *airspace = expert->airspace;
    expert->progress = sw_route_progress(&expert->route, position, expert->progress);
    const sw_vec3 on_path = sw_route_at(&expert->route, expert->progress).position;
    const float off = sw_distance(position, on_path);
    float share;
    if (off < ON_PATH ||
        (off < LOST && sw_sweep(airspace->sdf, position, on_path, airspace->hull_radius, &share)))
        return true;
    if (!sw_route_plan(&expert->route, airspace, &expert->pilot, position, expert->goal, error)) return false;
    expert->progress = 0;
    return true;
}

// m/s^2, world frame. `pace` is the share of the route's speed to fly at.
static sw_vec3 wanted_acceleration(const sw_expert *expert, const sw_drone *drone, float pace) {
    const sw_route *route = &expert->route;
    const sw_station here = sw_route_at(route, expert->progress);
    const float speed = sw_dot(drone->velocity, here.tangent);
    // What is commanded now is felt only after the reaction time, so the route is read where the drone is
    // then.
    const float gaining =
        sw_dot(sw_sub(expert->velocity, drone->velocity), here.tangent) / expert->vehicle_lag;
    const float later_speed = speed + gaining * REACTION;
    const float later = here.along + (speed + later_speed) / 2 * REACTION;
    const sw_vec3 bend = sw_route_at(route, later).curvature;
    const float wanted_speed = pace * sw_route_at(route, later + later_speed / SPEED_GAIN).speed;
    const float throttle =
        sw_min(SPEED_GAIN * (wanted_speed - later_speed), THROTTLE_SHARE * expert->pilot.max_acceleration);

    const sw_vec3 rejoin =
        sw_shorten(sw_scale(sw_sub(here.position, drone->pose.position), POSITION_GAIN), REJOIN_SPEED);
    const sw_vec3 drift = sw_add_scaled(drone->velocity, here.tangent, -speed);
    const sw_vec3 steering =
        sw_add_scaled(sw_scale(bend, sw_square(later_speed)), sw_sub(rejoin, drift), DRIFT_GAIN);
    return sw_add_scaled(steering, here.tangent, throttle);
}

// Moves the commanded velocity towards the one that gives this acceleration, within the pilot's limits.
static void ease_velocity(sw_expert *expert, const sw_drone *drone, sw_vec3 acceleration) {
    const sw_pilot *pilot = &expert->pilot;
    acceleration = sw_shorten(acceleration, pilot->max_acceleration);
    const sw_vec3 wanted = sw_add_scaled(drone->velocity, acceleration, expert->vehicle_lag);
    const sw_vec3 rate = sw_shorten(
        sw_add_scaled(acceleration, sw_sub(wanted, expert->velocity), COMMAND_GAIN), pilot->max_acceleration);
    const sw_vec3 change = sw_shorten(sw_sub(rate, expert->acceleration), pilot->max_jerk * STEP);
    expert->acceleration = sw_add(expert->acceleration, change);
    expert->velocity = sw_add_scaled(expert->velocity, expert->acceleration, STEP);
}

static void ease_yaw_rate(sw_expert *expert, float angle) {
    const float fastest = expert->pilot.max_yaw_rate, most_change = expert->pilot.max_yaw_acceleration * STEP;
    const float wanted = sw_clamp(YAW_GAIN * angle, -fastest, fastest);
    expert->yaw_rate = sw_clamp(wanted, expert->yaw_rate - most_change, expert->yaw_rate + most_change);
}

bool sw_expert_act(sw_expert *expert, const sw_drone *drone, sw_action *action, sw_error *error) {
    const sw_vec3 position = drone->pose.position;
    if (!keep_track(expert, position, error)) return false;
    if (!expert->has_acted) expert->velocity = drone->velocity, expert->has_acted = true;

    // It does not fly where it is not looking: the further it has to turn, the slower it goes.
    const sw_quat heading = sw_heading(drone->pose.orientation);
    const sw_vec3 look = gaze(&expert->route, position, expert->progress, sw_length(drone->velocity));
    const float angle = bearing(sw_unrotate(heading, look));
    const float pace =
        sw_clamp((STANDSTILL_ANGLE - fabsf(angle)) / (STANDSTILL_ANGLE - FULL_SPEED_ANGLE), 0, 1);

    ease_velocity(expert, drone, wanted_acceleration(expert, drone, pace));
    ease_yaw_rate(expert, angle);
    *action = (sw_action){sw_unrotate(heading, expert->velocity), expert->yaw_rate};
    return true;
}
