#include "planner/pilot.h"

#include "core/ranges.h"
#include "planner/script.h"

constexpr float SAFE_GAP = 0.08f;     // m
constexpr float WANTED_DEPTH = 0.15f; // m
constexpr float LANE_GAP = 0.45f;     // m
constexpr float EASY_SLOPE = 0.2f;    // m of climb, or of distance gained from a wall, for each metre flown

sw_pilot sw_pilot_default(void) {
    return (sw_pilot){
        .cruise_speed = 1.5f,
        .cruise_height = 1.2f,
        .margin = 0.5f,
        .max_acceleration = 2,
        .max_jerk = 10,
        .max_yaw_rate = 1.2f,
        .max_yaw_acceleration = 3,
    };
}

bool sw_pilot_check(const sw_pilot *pilot, sw_error *error) {
    const sw_range ranges[] = {
        SW_RANGE(pilot, cruise_speed, 0.2f, 10),
        SW_RANGE(pilot, cruise_height, 0.2f, 100),
        SW_RANGE(pilot, margin, 0.1f, 5),
        SW_RANGE(pilot, max_acceleration, 1, 6),
        SW_RANGE(pilot, max_jerk, 3 * pilot->max_acceleration, 1000),
        SW_RANGE(pilot, max_yaw_rate, 0.2f, 6),
        SW_RANGE(pilot, max_yaw_acceleration, 2 * pilot->max_yaw_rate, 100),
    };
    return sw_check_ranges("pilot", ranges, SW_COUNT(ranges), error);
}

static sw_trip_end trip_end(const sw_airspace *airspace, sw_vec3 point) {
    return (sw_trip_end){point, sw_airspace_height(airspace, sw_airspace_enter(airspace, point)),
                         sw_airspace_gap(airspace, point), sw_airspace_depth(airspace, point)};
}

sw_trip sw_trip_between(const sw_airspace *airspace, const sw_pilot *pilot, sw_vec3 start, sw_vec3 goal) {
    return (sw_trip){airspace, pilot, trip_end(airspace, start), trip_end(airspace, goal)};
}

// The cruise height, as far as easy slopes from the two ends allow. Where they cannot meet, a steeper one.
static float wanted_height(const sw_trip *trip, float from_start, float from_goal) {
    const float start = trip->start.height, goal = trip->goal.height;
    const float slope = sw_max(EASY_SLOPE, fabsf(goal - start) / (from_start + from_goal));
    const float lowest = sw_max(start - slope * from_start, goal - slope * from_goal);
    const float highest = sw_min(start + slope * from_start, goal + slope * from_goal);
    return sw_clamp(trip->pilot->cruise_height, lowest, highest);
}

static sw_vec3 out_of_lanes(const sw_trip *trip, sw_vec3 point) {
    sw_vec3 move = {};
    for (int i = 0; i < trip->shunned_count; i++) {
        const sw_script *script = &trip->shunned[i];
        const sw_vec3 apart = sw_script_apart(script, sw_lane_nearest(script, point), point);
        const float lack = script->radius + trip->airspace->hull_radius + LANE_GAP - sw_length(apart);
        if (lack > 0)
            move = sw_add_scaled(move, sw_length(apart) > 0 ? sw_unit(apart) : (sw_vec3){0, 0, 1}, lack);
    }
    return move;
}

sw_shortfall sw_trip_shortfall(const sw_trip *trip, sw_vec3 point) {
    const sw_trip_end *start = &trip->start, *goal = &trip->goal;
    const float from_start = sw_distance(point, start->position),
                from_goal = sw_distance(point, goal->position);
    const float start_ease = EASY_SLOPE * from_start, goal_ease = EASY_SLOPE * from_goal;
    const float gap = sw_min(trip->pilot->margin, sw_min(start->gap + start_ease, goal->gap + goal_ease));
    const float depth = sw_min(WANTED_DEPTH, sw_min(start->depth + start_ease, goal->depth + goal_ease));
    const float too_low =
        wanted_height(trip, from_start, from_goal) - sw_airspace_height(trip->airspace, point);
    const float real_gap = sw_airspace_gap(trip->airspace, point);
    return (sw_shortfall){sw_max(gap - real_gap, 0), sw_max(sw_min(gap, SAFE_GAP) - real_gap, 0),
                          sw_max(depth - sw_airspace_depth(trip->airspace, point), 0),
                          isfinite(too_low) ? too_low : 0, out_of_lanes(trip, point)};
}
