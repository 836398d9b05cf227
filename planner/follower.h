// Steering along a route. The expert is a follower that makes its own routes.
#pragma once

#include "planner/route.h"

constexpr float SW_THROTTLE_SHARE = 0.55f; // of the greatest acceleration, for gathering speed

struct sw_follower {
    sw_pilot pilot;
    float vehicle_lag; // s, the time constant with which the drone follows a velocity command
    float reaction;    // s from a change of command to the drone's acceleration
    sw_route route;
    float progress; // m along the route
    bool has_acted;
    sw_vec3 velocity;     // m/s, world frame: the last command
    sw_vec3 acceleration; // m/s^2: its rate of change
    float yaw_rate;       // rad/s
};

// One with no route.
[[nodiscard]] bool sw_follower_begin(sw_follower *follower, const sw_vehicle *vehicle, const sw_pilot *pilot,
                                     sw_error *error);

// A level orientation that faces along the start of a route.
sw_quat sw_route_start_heading(const sw_route *route);

// The command, once `progress` is up to date. The drone halts `stop_at` m along the route, if not at its end.
sw_action sw_follower_steer(sw_follower *follower, const sw_drone *drone, float stop_at);
