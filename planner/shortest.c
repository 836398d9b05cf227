// The shortest way: searched from post to post, then pulled taut round the airspace's edges.
#include "planner/search.h"

// Before it is pulled taut a way is a little too long, so the search looks this far past the limit.
constexpr float SEARCH_SLACK = 1.05f;

// Moves each point towards the middle of its neighbours, and back inside. Overshooting converges sooner.
static void pull_taut(const sw_airspace *airspace, const sw_path *way) {
    constexpr int SWEEPS = 80;
    constexpr int CALM_SWEEPS = 10;
    sw_vec3 *points = way->points;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        const float pull = sweep < SWEEPS - CALM_SWEEPS ? 1.8f : 1;
        for (size_t i = 1; i + 1 < way->count; i++) {
            const sw_vec3 middle = sw_lerp(points[i - 1], points[i + 1], 0.5f);
            points[i] = sw_airspace_enter(airspace, sw_lerp(points[i], middle, pull));
        }
    }
}

bool sw_shortest_length(const sw_airspace *airspace, sw_vec3 start, sw_vec3 goal, float longest,
                        float *length, sw_error *error) {
    *length = sw_distance(start, goal);
    if (!isfinite(*length) || sw_airspace_depth(airspace, goal) < 0 ||
        !sw_airspace_joins(airspace, start, goal)) {
        SW_AUTO_PATH way = {};
        const sw_query query = {airspace, start, goal, .longest = SEARCH_SLACK * longest};
        if (!sw_search(&query, &way, error)) return false;
        *length = INFINITY;
        if (way.count == 0) return true;
        if (!sw_path_resample(&way, error)) return false;
        pull_taut(airspace, &way);
        *length = sw_path_length(&way);
    }
    if (*length > longest) *length = INFINITY;
    return true;
}
