// What a careful pilot wants of a place. The search and the smoother both ask here.
#pragma once

#include "planner/airspace.h"

typedef struct sw_trip_end {
    sw_vec3 position;
    float height, gap, depth; // m: above the ground, from the hull to a solid, and inside the airspace
} sw_trip_end;

typedef struct sw_trip {
    const sw_airspace *airspace;
    const sw_pilot *pilot;
    sw_trip_end start, goal;
    const sw_script *shunned; // (shunned_count) moving obstacles whose lanes it keeps out of
    int shunned_count;
} sw_trip;

sw_trip sw_trip_between(const sw_airspace *airspace, const sw_pilot *pilot, sw_vec3 start, sw_vec3 goal);

// How a point falls short of the pilot's wishes, in m. Near the trip's ends the wishes give way to those
// ends.
typedef struct sw_shortfall {
    float gap;     // of the margin to solids; 0 or more
    float safety;  // of the last few centimetres of it; 0 or more
    float depth;   // of a small margin to the airspace's edge; 0 or more
    float height;  // positive where the point is too low
    sw_vec3 lanes; // the move that would take it well clear of the shunned lanes
} sw_shortfall;

sw_shortfall sw_trip_shortfall(const sw_trip *trip, sw_vec3 point);
