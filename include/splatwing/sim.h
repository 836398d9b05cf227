// Episodes, the one flight loop with its end rules, and the expert's recorded flights.
#pragma once

#include "splatwing/inputs.h"
#include "splatwing/planner.h"
#include "splatwing/renderer.h"
#include "splatwing/scene.h"

// ---- Vehicles

// The presets' names, ended by nullptr.
extern const char *const sw_vehicle_names[];

// Opens a preset by its name, or else a JSON file; see docs/vehicles.md. `rig` gets the vehicle's cameras.
[[nodiscard]] bool sw_vehicle_open(const char *source, sw_vehicle *vehicle, sw_rig *rig, sw_error *error);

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

constexpr int SW_MAX_LATENCY_STEPS = SW_CONTROL_RATE; // one second

// Standard deviations of the white noise on each axis of a state.
typedef struct sw_noise {
    float velocity;         // m/s
    float angular_velocity; // rad/s
    float to_goal;          // m
    float orientation;      // rad
} sw_noise;

// Each episode draws its own changes evenly from within these, either way.
typedef struct sw_variation {
    float mass, drag;   // shares of the vehicle's
    float camera_shift; // m along each body axis
    float camera_turn;  // rad about each
} sw_variation;

// How the world departs from the ideal, which is all zero.
typedef struct sw_conditions {
    float wind;    // m/s, level, from a direction that each episode draws
    float gusts;   // m/s, the standard deviation along each level axis; upwards it is half that
    float latency; // s from a command to its effect, rounded to control steps
    int obstacles; // things that move across each episode's route, where there is room for them
} sw_conditions;

// For corpora that teach recovery. All zero means none.
typedef struct sw_disturbance {
    float push;       // m/s, the most that is added to the expert's command in a recorded flight
    float start_turn; // rad, the most that a start faces away from the expert's path
} sw_disturbance;

typedef struct sw_task_def {
    sw_purpose purpose;
    uint64_t seed;
    float min_length, max_length; // m, of the shortest way from start to goal
    sw_vehicle vehicle;
    sw_pilot pilot;
    sw_rules rules;
    sw_conditions conditions;
    sw_noise noise;
    sw_variation variation;
    sw_disturbance disturbance;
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

constexpr int SW_LOOKS = 16; // of moving obstacles

typedef struct sw_obstacles {
    int count;
    int look[SW_MAX_OBSTACLES]; // each below SW_LOOKS, and no two alike
    sw_script script[SW_MAX_OBSTACLES];
} sw_obstacles;

// With its task's settings, all that decides a flight. It owns no memory.
typedef struct sw_episode {
    uint64_t scene_hash;
    float hull_radius;     // m
    sw_pose start;         // world frame; the drone is at rest there
    sw_vec3 goal;          // m, world frame
    float shortest_length; // m, at any angle through the flyable space

    // These are all zero unless the task's settings call for them.
    uint64_t seed;        // of the gusts, the noise and the pushes
    sw_upset upset;       // with the steady wind
    sw_vec3 camera_shift; // m, body frame; all cameras move as one
    sw_vec3 camera_turn;  // rad, a rotation vector in the body frame
    sw_obstacles obstacles;
} sw_episode;

// A function of the purpose, seed, scene and number alone. The start faces along the expert's path.
[[nodiscard]] bool sw_episode_draw(const sw_task *task, uint64_t number, sw_episode *episode,
                                   sw_error *error);

// An episode of the caller's choice. Refuses a start inside an obstacle and a goal out of reach.
// The task's wind, variation and obstacles are drawn for it as a function of the start and the goal.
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
    sw_noise noise;         // the task's
    sw_setpoint on_the_way[SW_MAX_LATENCY_STEPS]; // a ring of the commands that latency holds back
} sw_trial;

// s since the start.
static inline float sw_trial_time(const sw_trial *trial) { return (float)trial->steps / SW_CONTROL_RATE; }

// Thirteen floats: what a drone knows of itself. Vectors are in the body frame, tilt included.
typedef struct sw_state {
    sw_vec3 velocity;         // m/s
    sw_vec3 angular_velocity; // rad/s
    sw_vec3 to_goal;          // m
    sw_quat orientation;      // w >= 0, with yaw counted from the episode's start
} sw_state;

// Refuses an episode of another scene or hull, a start inside an obstacle, and a goal out of reach.
[[nodiscard]] bool sw_trial_begin(const sw_task *task, const sw_episode *episode, sw_trial *trial,
                                  sw_error *error);

// One control step for each of `count` trials. Those that have ended stay as they are.
// A command takes effect after the task's latency, and the drone hovers until the first one does.
void sw_trials_step(const sw_task *task, sw_trial *trials, const sw_action *actions, size_t count);

// The same with commands to any level of the controller. The rules' limits clip only velocity commands.
void sw_trials_steer(const sw_task *task, sw_trial *trials, const sw_setpoint *setpoints, size_t count);

// With the task's noise, which is a function of the episode and the step.
sw_state sw_trial_state(const sw_trial *trial);

// m between the hull and the nearest solid or moving obstacle.
float sw_trial_clearance(const sw_task *task, const sw_trial *trial);

// The drone as it will be when a command given now takes effect. Hand this to a waypoint follower.
sw_drone sw_trial_foresee(const sw_task *task, const sw_trial *trial);

// An expert for an episode. The task must outlive it.
[[nodiscard]] sw_expert *sw_episode_expert(const sw_task *task, const sw_episode *episode, sw_error *error);

// The expert's command at any state of a trial, whoever flew it there; call it once for each control step.
// It allows for latency and moving obstacles, and is within the rules' limits.
[[nodiscard]] bool sw_trial_label(const sw_task *task, const sw_trial *trial, sw_expert *expert,
                                  sw_action *action, sw_error *error);

// ---- Observations

// A renderer of the scene, with the moving obstacles if the task has any.
[[nodiscard]] sw_renderer *sw_task_renderer(const sw_scene *scene, const sw_task_def *task,
                                            const sw_renderer_def *def, sw_error *error);

// A drone at one time of an episode.
typedef struct sw_moment {
    const sw_episode *episode;
    sw_pose pose; // world frame
    float time;   // s
} sw_moment;

// Draws what a camera sees at each moment, with the episode's camera mount and its obstacles.
// The renderer must come from sw_task_renderer.
[[nodiscard]] bool sw_observe(sw_renderer *renderer, const sw_camera *camera, const sw_moment *moments,
                              size_t count, const sw_frames *frames, sw_error *error);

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
    sw_action *action_flown; // (T, 4) what was sent; the same pointer as `action` where they are equal
    sw_path path;            // (M, 3) the path that the expert planned
    float path_length;       // m, of that path
} sw_flight;

// Draws episode `number` and flies the expert through it. Any number of threads may call this at once.
[[nodiscard]] sw_flight *sw_flight_create(const sw_task *task, uint64_t number, sw_error *error);
void sw_flight_destroy(sw_flight *flight);

// Flies `frames` stored actions from an episode's start, and fills `poses` and `states` (frames); `states`
// may be nullptr. Given a flight's episode and flown actions, these are its rows bit for bit.
// After a collision or leaving the bounds, the last row repeats.
[[nodiscard]] bool sw_flight_replay(const sw_task *task, const sw_episode *episode, const sw_action *actions,
                                    size_t frames, sw_pose *poses, sw_state *states, sw_error *error);
