// What the planner and the flight loop know of a moving obstacle beyond the public interface.
#pragma once

#include "splatwing/planner.h"

// Its centre on the curve: 0 is `from`, and 1 `to`.
sw_vec3 sw_script_point(const sw_script *script, float share);
sw_vec3 sw_script_centre(const sw_script *script, float time);

// m, to a point from the nearest point of its upright axis, were its centre here.
sw_vec3 sw_script_apart(const sw_script *script, sw_vec3 centre, sw_vec3 point);

// m from a point to its surface, were its centre here.
float sw_script_distance_at(const sw_script *script, sw_vec3 centre, sw_vec3 point);

// A lane is all the space that an obstacle ever passes through. These give its centre when it is nearest to a
// point, and the distance to it then.
sw_vec3 sw_lane_nearest(const sw_script *script, sw_vec3 point);
float sw_lane_distance(const sw_script *script, sw_vec3 point);

// m/s, a bound.
float sw_script_top_speed(const sw_script *script);

// Fails, naming the field, for a value out of range.
[[nodiscard]] bool sw_script_check(const sw_script *script, sw_error *error);
