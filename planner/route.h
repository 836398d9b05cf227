// A smooth path with the speed to fly along it.
#pragma once

#include "planner/path.h"
#include "planner/pilot.h"

// How to fly at one point of the path.
typedef struct sw_station {
    float along;       // m from the start
    float speed;       // m/s
    sw_vec3 position;  // m
    sw_vec3 tangent;   // unit
    sw_vec3 curvature; // 1/m, towards the centre of the bend
    float limit;       // m/s, the fastest that this point alone would allow
} sw_station;

typedef struct sw_route {
    sw_path path;
    sw_station *stations; // (path.count)
} sw_route;

// Replaces the route, which is all zero at first. On failure it is left as it was.
[[nodiscard]] bool sw_route_plan(sw_route *route, const sw_trip *trip, sw_error *error);

// Likewise along an evenly spaced path, whose points it takes. With no airspace, gaps do not slow it.
[[nodiscard]] bool sw_route_along(sw_route *route, const sw_airspace *airspace, const sw_pilot *pilot,
                                  sw_path *path, sw_error *error);
void sw_route_release(sw_route *route);

// m/s, from which the pilot halts in comfort within this many metres.
float sw_stopping_speed(const sw_pilot *pilot, float distance);

// Interpolated, and held at the ends.
sw_station sw_route_at(const sw_route *route, float along);

// How far along the route comes nearest to a point. It looks only near `last`, as a route may double back.
float sw_route_progress(const sw_route *route, sw_vec3 point, float last);
