// Ways through the flyable space, and the expert that flies them.
#pragma once

#include "splatwing/physics.h"
#include "splatwing/scene.h"

// The part of a scene's flyable space that a hull fits, ready to be searched.
// Never changed once made, so any number of threads may share one.
typedef struct sw_airspace sw_airspace;

// `flyable` and `ground` are as in sw_scene. `sdf` and `ground` must outlive the airspace.
[[nodiscard]] sw_airspace *sw_airspace_create(const sw_sdf *sdf, const uint8_t *flyable, sw_ground ground,
                                              float hull_radius, const sw_work *work, sw_error *error);
void sw_airspace_destroy(sw_airspace *airspace);

// Distance in m from a point to the airspace's edge: positive inside, negative outside.
float sw_airspace_depth(const sw_airspace *airspace, sw_vec3 point);

// The length in m of the shortest way between two points, at any angle.
// It is INFINITY if there is none, or none within `longest`. Only a lack of memory fails.
[[nodiscard]] bool sw_shortest_length(const sw_airspace *airspace, sw_vec3 start, sw_vec3 goal, float longest,
                                      float *length, sw_error *error);

typedef struct sw_path {
    size_t count;
    sw_vec3 *points; // (count) m, world frame
} sw_path;

float sw_path_length(const sw_path *path);

// How the expert flies. Its commands never pass the limits.
typedef struct sw_pilot {
    float cruise_speed;         // m/s
    float cruise_height;        // m above the ground, sought between start and goal
    float margin;               // m between the hull and anything solid, kept where there is room
    float max_acceleration;     // m/s^2, of the commanded velocity in the world frame
    float max_jerk;             // m/s^3, likewise
    float max_yaw_rate;         // rad/s
    float max_yaw_acceleration; // rad/s^2
} sw_pilot;

sw_pilot sw_pilot_default(void);

// Fails, naming the field, for a value out of range.
[[nodiscard]] bool sw_pilot_check(const sw_pilot *pilot, sw_error *error);

// ---- The waypoint follower

constexpr int SW_MAX_WAYPOINTS = 1024;
constexpr float SW_LONGEST_WAYPOINT_PATH = 1000; // m

// Flies one drone through waypoints as the expert would, and stops at the last. It sees no map.
typedef struct sw_follower sw_follower;

// It hovers until it has waypoints.
[[nodiscard]] sw_follower *sw_follower_create(const sw_vehicle *vehicle, const sw_pilot *pilot,
                                              sw_error *error);
void sw_follower_destroy(sw_follower *follower);

// Replaces the path by one from `seen_from` through `waypoints` (count), which are in metres in that pose's
// levelled frame: forward, left, up. Corners are rounded. The commands stay smooth across the change.
[[nodiscard]] bool sw_follower_set(sw_follower *follower, sw_pose seen_from, const sw_vec3 *waypoints,
                                   size_t count, sw_error *error);

// The command for this drone; call it once for each control step.
sw_action sw_follower_act(sw_follower *follower, const sw_drone *drone);

// ---- Moving obstacles

constexpr int SW_MAX_OBSTACLES = 8;

// An upright capsule that shuttles along a curve for ever, and eases to a halt at each end.
typedef struct sw_script {
    sw_vec3 from, via, to; // m, world frame: its centre's two ends, and the point midway between them
    float period;          // s, there and back
    float phase;           // the share of a period that has passed at time 0
    float radius, height;  // m; the height includes both caps
} sw_script;

// Where its centre is at a time in s. It faces the way that it goes.
sw_pose sw_script_pose(const sw_script *script, float time);

// m from a point to its surface; negative inside.
float sw_script_distance(const sw_script *script, float time, sw_vec3 point);

// ---- The expert

// Flies one drone to one goal. The airspace must outlive it.
typedef struct sw_expert sw_expert;

// Plans a route. Fails with SW_BAD_INPUT if the goal is out of reach.
[[nodiscard]] sw_expert *sw_expert_create(const sw_airspace *airspace, const sw_vehicle *vehicle,
                                          const sw_pilot *pilot, sw_vec3 start, sw_vec3 goal,
                                          sw_error *error);
void sw_expert_destroy(sw_expert *expert);

// Tells it of moving obstacles, before its first command. It waits for each, or goes round if that is
// quicker.
[[nodiscard]] bool sw_expert_mind(sw_expert *expert, const sw_script *scripts, int count, sw_error *error);

// The smoothed path, with points about 0.1 m apart. Valid until the next sw_expert_act.
const sw_path *sw_expert_path(const sw_expert *expert);

// A level orientation that faces along the start of that path.
sw_quat sw_expert_start_heading(const sw_expert *expert);

// The command for this drone; call it once for each control step. Far from its path, the expert plans anew.
// `time` is in s, on the obstacles' clock.
[[nodiscard]] bool sw_expert_act(sw_expert *expert, const sw_drone *drone, float time, sw_action *action,
                                 sw_error *error);
