// The expert plans a route, has a follower fly it, and plans anew when the drone has left it.
// It waits for a moving obstacle to pass, or goes round its lane if that is quicker.
#include "planner/expert.h"

#include "core/error.h"
#include "planner/script.h"

constexpr float ON_PATH = 0.1f; // m off the path
constexpr float LOST = 0.6f;    // m

struct sw_expert {
    const sw_airspace *airspace;
    sw_vec3 goal;
    sw_follower follower;
    sw_traffic traffic;
};

static bool plan(sw_expert *expert, sw_vec3 from, const sw_script *shunned, int shunned_count,
                 sw_error *error) {
    sw_follower *follower = &expert->follower;
    sw_trip trip = sw_trip_between(expert->airspace, &follower->pilot, from, expert->goal);
    trip.shunned = shunned, trip.shunned_count = shunned_count;
    if (!sw_route_plan(&follower->route, &trip, error)) return false;
    follower->progress = 0;
    sw_traffic_survey(&expert->traffic, &follower->route);
    return true;
}

static bool crosses(const sw_traffic *traffic, unsigned obstacles) {
    for (int i = 0; i < traffic->crossings; i++)
        if (traffic->crossing[i].obstacles & obstacles) return true;
    return false;
}

// Tries a way round each obstacle that it would wait for, and takes those that save time.
static bool weigh_detours(sw_expert *expert, float time, sw_error *error) {
    sw_script shunned[SW_MAX_OBSTACLES];
    int shunned_count = 0;
    unsigned in_the_way = 0, avoided = 0;
    float duration = expert->traffic.crossings
                         ? sw_traffic_duration(&expert->traffic, &expert->follower, time, &in_the_way)
                         : 0;
    for (int i = 0; i < expert->traffic.count; i++) {
        if (!(in_the_way >> i & 1)) continue;
        sw_expert other = *expert;
        other.follower.route = (sw_route){};
        shunned[shunned_count] = expert->traffic.script[i];
        if (!plan(&other, expert->follower.route.path.points[0], shunned, shunned_count + 1, error))
            return false;
        unsigned still_in_the_way = 0;
        const float detour =
            crosses(&other.traffic, avoided | 1u << i)
                ? INFINITY
                : sw_traffic_duration(&other.traffic, &other.follower, time, &still_in_the_way);
        sw_route_release(detour < duration ? &expert->follower.route : &other.follower.route);
        if (detour < duration)
            *expert = other, duration = detour, in_the_way = still_in_the_way, avoided |= 1u << i,
            shunned_count++;
    }
    return true;
}

sw_expert *sw_expert_create(const sw_airspace *airspace, const sw_vehicle *vehicle, const sw_pilot *pilot,
                            sw_vec3 start, sw_vec3 goal, sw_error *error) {
    SW_AUTO_FREE sw_expert *expert = SW_NEW(sw_expert, 1, error);
    if (!expert) return nullptr;
    *expert = (sw_expert){airspace, goal, .traffic.hull_radius = airspace->hull_radius};
    return sw_follower_begin(&expert->follower, vehicle, pilot, error) &&
                   plan(expert, start, nullptr, 0, error)
               ? SW_TAKE(expert)
               : nullptr;
}

bool sw_expert_mind(sw_expert *expert, const sw_script *scripts, int count, sw_error *error) {
    if (count < 0 || count > SW_MAX_OBSTACLES)
        return sw_fail(error, SW_BAD_ARGUMENT, "There are %d moving obstacles; give at most %d.", count,
                       SW_MAX_OBSTACLES);
    sw_traffic *traffic = &expert->traffic;
    for (traffic->count = 0; traffic->count < count; traffic->count++) {
        if (!sw_script_check(&scripts[traffic->count], error)) return false;
        traffic->script[traffic->count] = scripts[traffic->count];
    }
    sw_traffic_survey(traffic, &expert->follower.route);
    return weigh_detours(expert, 0, error);
}

bool sw_expert_can_pass(const sw_expert *expert, const sw_script *script) {
    sw_traffic alone = {expert->traffic.hull_radius, 1, {*script}};
    sw_traffic_survey(&alone, &expert->follower.route);
    return sw_traffic_has_gaps(&alone, &expert->follower);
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
static bool keep_track(sw_expert *expert, sw_vec3 position, float time, sw_error *error) {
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
    if (!plan(expert, position, nullptr, 0, error)) return error->status == SW_BAD_INPUT;
    return weigh_detours(expert, time, error);
}

bool sw_expert_act(sw_expert *expert, const sw_drone *drone, float time, sw_action *action, sw_error *error) {
    if (!keep_track(expert, drone->pose.position, time, error)) return false;
    *action = sw_follower_steer(&expert->follower, drone,
                                sw_traffic_stop(&expert->traffic, &expert->follower, drone, time));
    return true;
}
