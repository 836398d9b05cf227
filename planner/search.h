// Finding a way through the airspace.
#pragma once

#include "planner/path.h"
#include "planner/pilot.h"

typedef struct sw_query {
    const sw_airspace *airspace;
    sw_vec3 start, goal; // either may be outside the airspace, with nothing solid on the way in
    const sw_trip *trip; // the way that this pilot likes best; nullptr for the shortest, at any angle
    float longest;       // m: the search gives up on longer ways
    bool is_fine;        // search voxel by voxel from the first
} sw_query;

// `way` runs from start to goal, or has no points if there is none. Only a lack of memory fails.
[[nodiscard]] bool sw_search(const sw_query *query, sw_path *way, sw_error *error);

// sw_shortest_length, but a length under `least` is only rough, which is quicker.
[[nodiscard]] bool sw_shortest_length_from(const sw_airspace *airspace, sw_vec3 start, sw_vec3 goal,
                                           float least, float longest, float *length, sw_error *error);

// Fills the error for a goal that no way leads to, and is false.
bool sw_fail_out_of_reach(sw_vec3 start, sw_vec3 goal, sw_error *error);
