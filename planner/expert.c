// The expert plans a route, has a follower fly it, and plans anew when the drone has left it.
#include "planner/airspace.h"
#include "planner/follower.h"

constexpr float ON_PATH = 0.1f; // m off the path
constexpr float LOST = 0.6f;    // m

struct sw_expert {
    const sw_airspace *airspace;
    sw_vec3 goal;
    sw_follower follower;
};

sw_expert *sw_expert_create(const sw_airspace *airspace, const sw_vehicle *vehicle, const sw_pilot *pilot,
                            sw_vec3 start, sw_vec3 goal, sw_error *error) {
    SW_AUTO_FREE sw_expert *expert = SW_NEW(sw_expert, 1, error);
    if (!expert) return nullptr;
    *expert = (sw_expert){airspace, goal};
    return sw_follower_begin(&expert->follower, vehicle, pilot, error) &&
                   sw_route_plan(&expert->follower.route, airspace, pilot, start, goal, error)
               ? SW_TAKE(expert)
               : nullptr;
}

void sw_expert_destroy(sw_expert *expert) {
    if (expert) sw_route_release(&expert->follower.route);
    free(expert);
}

const sw_path *sw_expert_path(const sw_expert *expert) { return &expert->follower.route.path; }

sw_quat sw_expert_start_heading(const sw_expert *expert) {
    return sw_route_start_heading(&expert->follower.route);
}

// Finds the drone on the route, and plans anew if it is far off or something stands between.
static bool keep_track(sw_expert *expert, sw_vec3 position, sw_error *error) {
    const sw_airspace *airspace = expert->airspace;
    sw_follower *follower = &expert->follower;
    follower->progress = sw_route_progress(&follower->route, position, follower->progress);
    const sw_vec3 on_path = sw_route_at(&follower->route, follower->progress).position;
    const float off = sw_distance(position, on_path);
    float share;
    if (off < ON_PATH ||
        (off < LOST && sw_sweep(airspace->sdf, position, on_path, airspace->hull_radius, &share)))
        return true;
    // Where no way leads on, making for the old route is the best label that there is.
    if (!sw_route_plan(&follower->route, airspace, &follower->pilot, position, expert->goal, error))
        return error->status == SW_BAD_INPUT;
    follower->progress = 0;
    return true;
}

bool sw_expert_act(sw_expert *expert, const sw_drone *drone, sw_action *action, sw_error *error) {
    if (!keep_track(expert, drone->pose.position, error)) return false;
    *action = sw_follower_steer(&expert->follower, drone, INFINITY);
    return true;
}
