// The shortest way: searched from post to post, then pulled taut round the airspace's edges.
#include "planner/search.h"

// Before it is pulled taut a way is a little too long, so the search looks this far past the limit.
constexpr float SEARCH_SLACK = 1.05f;

// A way within this of the straight line cannot be much improved.
constexpr float NEAR_ENOUGH = 1.01f;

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

static bool taut_length(const sw_query *query, float *length, sw_error *error) {
    SW_AUTO_PATH way = {};
    *length = INFINITY;
    if (!sw_search(query, &way, error)) return false;
    if (way.count == 0) return true;
    if (!sw_path_resample(&way, error)) return false;
    pull_taut(query->airspace, &way);
    *length = sw_path_length(&way);
    return true;
}

bool sw_shortest_length_from(const sw_airspace *airspace, sw_vec3 start, sw_vec3 goal, float least,
                             float longest, float *length, sw_error *error) {
    const float straight = sw_distance(start, goal);
    *length = INFINITY;
    if (!isfinite(straight) || straight > longest) return true;
    if (sw_airspace_depth(airspace, goal) >= 0 && sw_airspace_joins(airspace, start, goal)) {
        *length = straight;
        return true;
    }

    float coarse, fine = INFINITY;
    sw_query query = {airspace, start, goal, .longest = SEARCH_SLACK * longest};
    if (!taut_length(&query, &coarse, error)) return false;
    if (coarse > longest || coarse == INFINITY) return true;
    // The quick search may have missed a slit, or passed something on its longer side.
    query.is_fine = true, query.longest = SEARCH_SLACK * coarse;
    if (coarse >= sw_max(least, NEAR_ENOUGH * straight) && !taut_length(&query, &fine, error)) return false;
    *length = sw_min(coarse, fine);
    return true;
}

bool sw_shortest_length(const sw_airspace *airspace, sw_vec3 start, sw_vec3 goal, float longest,
                        float *length, sw_error *error) {
    return sw_shortest_length_from(airspace, start, goal, 0, longest, length, error);
}
