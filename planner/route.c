#include "planner/route.h"

#include "planner/search.h"
#include "planner/smooth.h"

// The profile uses only these shares of the pilot's limits. The rest is left for correcting errors.
constexpr float BRAKING_SHARE = 0.5f;
constexpr float CORNERING_SHARE = 0.5f;
constexpr float TURNING_SHARE = 0.7f;

constexpr float CREEP_SPEED = 0.35f; // m/s with the hull about to touch...
constexpr float SPEED_PER_GAP = 3;   // ...and this many more for each metre of gap

constexpr float LANDING_GAIN = 5; // 1/s: speed for each metre that is left, over the last few centimetres

// The camera looks ahead, so a steep stretch is flown slowly. Slopes are sines.
constexpr float CRUISING_SLOPE = 0.3f;
constexpr float BLIND_SLOPE = 0.62f;
constexpr float BLIND_SPEED = 0.28f; // m/s

constexpr size_t CALM_REACH = 3; // stations either way: a pilot does not surge between two slow places

static void measure_shape(const sw_path *path, sw_station *stations) {
    const sw_vec3 *points = path->points;
    const size_t last = path->count - 1;
    for (size_t i = 0; i <= last; i++) {
        const sw_vec3 behind = i > 0 ? sw_sub(points[i], points[i - 1]) : (sw_vec3){};
        const sw_vec3 ahead = i < last ? sw_sub(points[i + 1], points[i]) : (sw_vec3){};
        const float before = sw_length(behind), after = sw_length(ahead);
        stations[i] = (sw_station){.along = i > 0 ? stations[i - 1].along + before : 0,
                                   .position = points[i],
                                   .tangent = sw_unit(sw_add(behind, ahead))};
        if (before > 0 && after > 0)
            stations[i].curvature = sw_scale(sw_sub(sw_unit(ahead), sw_unit(behind)), 2 / (before + after));
    }
}

static float speed_limit(const sw_airspace *airspace, const sw_pilot *pilot, const sw_station *at) {
    constexpr float TINY = 1e-3f;
    const float level = sw_max(1 - sw_square(at->tangent.z), 0.1f);
    const float turn = fabsf(sw_cross(at->tangent, at->curvature).z) / level; // rad of heading for each metre
    const float gap = airspace ? sw_airspace_gap(airspace, at->position) : INFINITY;
    const float in_gap = CREEP_SPEED + SPEED_PER_GAP * sw_max(gap, 0);
    const float in_bend =
        sqrtf(CORNERING_SHARE * pilot->max_acceleration / (sw_length(at->curvature) + TINY));
    const float in_turn = TURNING_SHARE * pilot->max_yaw_rate / (turn + TINY);
    const float blindness = (fabsf(at->tangent.z) - CRUISING_SLOPE) / (BLIND_SLOPE - CRUISING_SLOPE);
    const float in_climb = sw_mix(pilot->cruise_speed, BLIND_SPEED, sw_min(blindness, 1));
    return sw_min(pilot->cruise_speed, sw_min(sw_min(in_gap, in_bend), sw_min(in_turn, in_climb)));
}

// Each speed becomes the mean of the least limits round it, which is smooth and still under its own limit.
static void calm_speeds(sw_station *stations, size_t count) {
    for (size_t centre = 0; centre < count; centre++) {
        const size_t first = centre - sw_min_size(centre, CALM_REACH),
                     end = sw_min_size(centre + CALM_REACH + 1, count);
        float least = INFINITY;
        for (size_t i = first; i < end; i++) least = sw_min(least, stations[i].limit);
        for (size_t i = first; i < end; i++) stations[i].speed += least;
    }
    for (size_t i = 0; i < count; i++)
        stations[i].speed /= (float)(sw_min_size(i, CALM_REACH) + 1 + sw_min_size(count - 1 - i, CALM_REACH));
}

static void slow_for_neighbour(sw_station *station, const sw_station *neighbour, float acceleration) {
    const float distance = fabsf(station->along - neighbour->along);
    station->speed = sw_min(station->speed, sqrtf(sw_square(neighbour->speed) + 2 * acceleration * distance));
}

// The speed falls to zero at the goal. It does not start from zero: the expert gathers speed by feedback.
static void set_speeds(const sw_airspace *airspace, const sw_pilot *pilot, sw_station *stations,
                       size_t count) {
    const float acceleration = BRAKING_SHARE * pilot->max_acceleration;
    for (size_t i = 0; i < count; i++) stations[i].limit = speed_limit(airspace, pilot, &stations[i]);
    calm_speeds(stations, count);
    stations[count - 1].speed = 0;
    for (size_t i = 1; i < count; i++) slow_for_neighbour(&stations[i], &stations[i - 1], acceleration);
    for (size_t i = count - 1; i > 0; i--) slow_for_neighbour(&stations[i - 1], &stations[i], acceleration);
    stations[count - 1].speed = stations[count - 2].speed; // sw_route_at lands, however slow the approach
}

bool sw_route_plan(sw_route *route, const sw_trip *trip, sw_error *error) {
    const sw_vec3 start = trip->start.position, goal = trip->goal.position;
    SW_AUTO_PATH path = {};
    if (!sw_search(&(sw_query){trip->airspace, start, goal, trip, INFINITY}, &path, error)) return false;
    if (path.count == 0) return sw_fail_out_of_reach(start, goal, error);
    return sw_path_smooth(trip, &path, error) &&
           sw_route_along(route, trip->airspace, trip->pilot, &path, error);
}

bool sw_route_along(sw_route *route, const sw_airspace *airspace, const sw_pilot *pilot, sw_path *path,
                    sw_error *error) {
    sw_station *stations = SW_NEW(sw_station, path->count, error);
    if (!stations) return false;
    measure_shape(path, stations);
    set_speeds(airspace, pilot, stations, path->count);
    sw_route_release(route);
    *route = (sw_route){{path->count, SW_TAKE(path->points)}, stations};
    return true;
}

float sw_stopping_speed(const sw_pilot *pilot, float distance) {
    distance = sw_max(distance, 0);
    return sw_min(sqrtf(2 * BRAKING_SHARE * pilot->max_acceleration * distance), LANDING_GAIN * distance);
}

void sw_route_release(sw_route *route) {
    sw_path_release(&route->path);
    free(route->stations);
}

// The station at the start of the segment that holds `along`.
static size_t segment_at(const sw_route *route, float along) {
    size_t low = 0, high = route->path.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(route->stations[middle].along <= along ? &low : &high) = middle;
    }
    return low;
}

sw_station sw_route_at(const sw_route *route, float along) {
    const sw_station *a = &route->stations[segment_at(route, along)], *b = a + 1;
    const float share = b->along > a->along ? sw_clamp((along - a->along) / (b->along - a->along), 0, 1) : 1;
    const float left = sw_max(route->stations[route->path.count - 1].along - along, 0);
    return (sw_station){sw_mix(a->along, b->along, share),
                        sw_min(sw_mix(a->speed, b->speed, share), LANDING_GAIN * left),
                        sw_lerp(a->position, b->position, share),
                        sw_unit(sw_lerp(a->tangent, b->tangent, share)),
                        sw_lerp(a->curvature, b->curvature, share),
                        sw_mix(a->limit, b->limit, share)};
}

float sw_route_progress(const sw_route *route, sw_vec3 point, float last) {
    constexpr float REACH = 0.4f; // m either way
    float nearest = INFINITY, progress = last;
    for (size_t i = segment_at(route, last - REACH), end = segment_at(route, last + REACH); i <= end; i++) {
        const sw_station *a = &route->stations[i], *b = a + 1;
        const sw_vec3 direction = sw_unit(sw_sub(b->position, a->position));
        const float into = sw_clamp(sw_dot(sw_sub(point, a->position), direction), 0, b->along - a->along);
        const float distance = sw_distance(point, sw_add_scaled(a->position, direction, into));
        if (distance < nearest) nearest = distance, progress = a->along + into;
    }
    return progress;
}
