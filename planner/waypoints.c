// The public follower, whose routes are a policy's waypoints.
#include "core/error.h"
#include "core/maths.h"
#include "planner/follower.h"

constexpr int ROUNDING_PASSES = 6; // they cut 7 cm off a right angle

sw_follower *sw_follower_create(const sw_vehicle *vehicle, const sw_pilot *pilot, sw_error *error) {
    SW_AUTO_FREE sw_follower *follower = SW_NEW(sw_follower, 1, error);
    return follower && sw_follower_begin(follower, vehicle, pilot, error) ? SW_TAKE(follower) : nullptr;
}

void sw_follower_destroy(sw_follower *follower) {
    if (follower) sw_route_release(&follower->route);
    free(follower);
}

static void round_corners(const sw_path *path) {
    sw_vec3 *points = path->points;
    for (int pass = 0; pass < ROUNDING_PASSES; pass++) {
        sw_vec3 before = points[0];
        for (size_t i = 1; i + 1 < path->count; i++) {
            const sw_vec3 here = points[i];
            points[i] = sw_lerp(here, sw_lerp(before, points[i + 1], 0.5f), 0.5f);
            before = here;
        }
    }
}

bool sw_follower_set(sw_follower *follower, sw_pose seen_from, const sw_vec3 *waypoints, size_t count,
                     sw_error *error) {
    if (count < 1 || count > SW_MAX_WAYPOINTS)
        return sw_fail(error, SW_BAD_ARGUMENT, "There are %zu waypoints; give 1 to %d.", count,
                       SW_MAX_WAYPOINTS);
    SW_AUTO_PATH path = {count + 1, SW_NEW(sw_vec3, count + 1, error)};
    if (!path.points) return false;
    const sw_quat heading = sw_heading(seen_from.orientation);
    path.points[0] = seen_from.position;
    for (size_t i = 0; i < count; i++)
        path.points[i + 1] = sw_add(seen_from.position, sw_rotate(heading, waypoints[i]));
    if (!(sw_path_length(&path) <= SW_LONGEST_WAYPOINT_PATH))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "The waypoints are not finite, or too far apart; give a path of at most %g m.",
                       SW_LONGEST_WAYPOINT_PATH);
    if (!sw_path_resample(&path, error)) return false;
    round_corners(&path);
    if (!sw_route_along(&follower->route, nullptr, &follower->pilot, &path, error)) return false;
    follower->progress = 0;
    return true;
}

sw_action sw_follower_act(sw_follower *follower, const sw_drone *drone) {
    if (follower->route.stations)
        follower->progress = sw_route_progress(&follower->route, drone->pose.position, follower->progress);
    return sw_follower_steer(follower, drone, INFINITY);
}
