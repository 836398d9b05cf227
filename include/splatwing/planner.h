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

// Flies one drone to one goal. The airspace must outlive it.
typedef struct sw_expert sw_expert;

// Plans a route. Fails with SW_BAD_INPUT if the goal is out of reach.
[[nodiscard]] sw_expert *sw_expert_create(const sw_airspace *airspace, const sw_vehicle *vehicle,
                                          const sw_pilot *pilot, sw_vec3 start, sw_vec3 goal,
                                          sw_error *error);
void sw_expert_destroy(sw_expert *expert);

// The smoothed path, with points about 0.1 m apart. Valid until the next sw_expert_act.
const sw_path *sw_expert_path(const sw_expert *expert);

// A level orientation that faces along the start of that path.
sw_quat sw_expert_start_heading(const sw_expert *expert);

// The command for this drone; call it once for each control step. Far from its path, the expert plans anew.
[[nodiscard]] bool sw_expert_act(sw_expert *expert, const sw_drone *drone, sw_action *action,
                                 sw_error *error);
