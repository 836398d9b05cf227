// When to cross the lanes of moving obstacles. A lane is all the space that an obstacle ever passes through.
#pragma once

#include "planner/follower.h"

constexpr float SW_LANE_MARGIN = 0.3f;     // m between a lane and the hull, where the drone waits
constexpr float SW_SHORTEST_REFUGE = 0.4f; // m of route between two lanes; nearer ones are crossed in one go

// A stretch of the route that runs through lanes.
typedef struct sw_crossing {
    float entry, exit;  // m along the route
    unsigned obstacles; // a bit for each
} sw_crossing;

constexpr int SW_MAX_CROSSINGS = 32; // the last takes in any more

typedef struct sw_traffic {
    float hull_radius; // m
    int count;
    sw_script script[SW_MAX_OBSTACLES];
    int crossings;
    sw_crossing crossing[SW_MAX_CROSSINGS];
    bool is_waiting;
} sw_traffic;

// Finds a route's crossings. The calls below are for a follower of that route.
void sw_traffic_survey(sw_traffic *traffic, const sw_route *route);

// How far along the route the drone must halt, as things stand at `time`; INFINITY for nowhere.
float sw_traffic_stop(sw_traffic *traffic, const sw_follower *follower, const sw_drone *drone, float time);

// s to fly the whole route from rest at `time`, with the waits; INFINITY if a crossing never clears.
// `in_the_way` gets a bit for each obstacle that is waited for.
float sw_traffic_duration(const sw_traffic *traffic, const sw_follower *follower, float time,
                          unsigned *in_the_way);

// Whether each crossing is clear for a fair part of the time.
bool sw_traffic_has_gaps(const sw_traffic *traffic, const sw_follower *follower);
