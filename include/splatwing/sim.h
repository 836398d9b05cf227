// Episodes, the one flight loop with its end rules, and the expert's recorded flights.
#pragma once

#include "splatwing/planner.h"
#include "splatwing/scene.h"

// ---- Tasks

// What a drone may be told, and when its episode ends.
typedef struct sw_rules {
    float max_speed;    // m/s, commands are clipped to it
    float max_yaw_rate; // rad/s, likewise
    float goal_radius;  // m
    bool must_stop;     // else arriving is enough
    float stop_speed;   // m/s: stopped means slower than this within the goal's radius...
    int stop_steps;     // ...for this many control steps in a row
    float bounds_slack; // m outside the flyable space
    int max_steps;      // control steps
} sw_rules;

// The benchmark's.
sw_rules sw_rules_default(void);

typedef struct sw_task_def {
    sw_purpose purpose;
    uint64_t seed;
    float min_length, max_length; // m, of the shortest way from start to goal
    sw_vehicle vehicle;
    sw_pilot pilot;
    sw_rules rules;
} sw_task_def;

// For a corpus, with seed 0.
sw_task_def sw_task_def_default(void);

// Fails, naming the field, for a value out of range.
[[nodiscard]] bool sw_task_def_check(const sw_task_def *def, sw_error *error);

// A scene with its settings. Never changed once made, so any number of threads may share one.
typedef struct sw_task sw_task;

// The scene must outlive the task. Takes about as long as the scene's distance field, so keep it.
[[nodiscard]] sw_task *sw_task_create(const sw_scene *scene, const sw_task_def *def, const sw_work *work,
                                      sw_error *error);
void sw_task_destroy(sw_task *task);
const sw_airspace *sw_task_airspace(const sw_task *task);

// ---- Episodes

typedef struct sw_episode {
    uint64_t scene_hash;
    float hull_radius;     // m
    sw_pose start;         // world frame; the drone is at rest there
    sw_vec3 goal;          // m, world frame
    float shortest_length; // m, at any angle through the flyable space
} sw_episode;

// A function of the purpose, seed, scene and number alone. The start faces along the expert's path.
[[nodiscard]] bool sw_episode_draw(const sw_task *task, uint64_t number, sw_episode *episode,
                                   sw_error *error);

// An episode of the caller's choice. Refuses a start inside an obstacle and a goal out of reach.
[[nodiscard]] bool sw_episode_make(const sw_task *task, sw_pose start, sw_vec3 goal, sw_episode *episode,
                                   sw_error *error);

// ---- The flight loop

typedef enum sw_outcome : int {
    SW_FLYING,
    SW_SUCCESS,
    SW_COLLISION,
    SW_OUT_OF_BOUNDS,
    SW_TIMEOUT,
} sw_outcome;

// One drone in one episode. It owns no memory, and a copy continues bit for bit.
typedef struct sw_trial {
    sw_episode episode;
    sw_drone drone;
    sw_outcome outcome;
    int steps;              // control steps flown
    int stopped_steps;      // the last ones in a row that counted as stopped at the goal
    float flown_length;     // m
    float nearest_approach; // m, to the goal
} sw_trial;

// Thirteen floats: what a drone knows of itself. Vectors are in the body frame, tilt included.
typedef struct sw_state {
    sw_vec3 velocity;         // m/s
    sw_vec3 angular_velocity; // rad/s
    sw_vec3 to_goal;          // m
    sw_quat orientation;      // w >= 0, with yaw counted from the episode's start
} sw_state;

// Refuses an episode of another scene or hull, or one that starts inside an obstacle.
[[nodiscard]] bool sw_trial_begin(const sw_task *task, const sw_episode *episode, sw_trial *trial,
                                  sw_error *error);

// One control step for each of `count` trials. Those that have ended stay as they are.
void sw_trials_step(const sw_task *task, sw_trial *trials, const sw_action *actions, size_t count);

sw_state sw_trial_state(const sw_trial *trial);

// ---- The expert's flights

// Row t holds the drone at time t and the command there, which leads to row t + 1.
// The last row hovers within 0.1 m of the goal. Each array is plain float32.
typedef struct sw_flight {
    sw_episode episode;      // with the goal
    int rejected;            // attempts at this number that failed and were thrown away
    size_t frames;           // T
    float *time;             // (T) s
    sw_pose *pose;           // (T, 7) world frame
    sw_state *state;         // (T, 13)
    sw_action *action;       // (T, 4) the expert's command
    sw_action *action_flown; // (T, 4) what was executed; the same pointer as `action` where they are equal
    sw_path path;            // (M, 3) the path that the expert planned
    float path_length;       // m, of that path
} sw_flight;

// Draws episode `number` and flies the expert through it. Any number of threads may call this at once.
[[nodiscard]] sw_flight *sw_flight_create(const sw_task *task, uint64_t number, sw_error *error);
void sw_flight_destroy(sw_flight *flight);

// Flies `frames` stored actions from rest at `start`, and fills `poses` (frames), of which the first is
// `start`. Given a flight's first pose and flown actions, these are its poses bit for bit.
// After a collision or leaving the bounds, the last pose repeats.
[[nodiscard]] bool sw_flight_replay(const sw_task *task, sw_pose start, const sw_action *actions,
                                    size_t frames, sw_pose *poses, sw_error *error);
