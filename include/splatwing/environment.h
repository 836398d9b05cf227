// A batch of drones to learn on: episodes that begin anew, observations, rewards and the expert's labels.
// See docs/python.md.
#pragma once

#include "splatwing/benchmark.h"

// ---- Rewards

// Weights, none negative. A crash is a collision or leaving the bounds. It also forfeits all progress and
// pays for the time that is left, so no other flight of that episode ever earns less.
typedef struct sw_rewards {
    float progress; // for coming nearer to the goal by the route's length, within twice that length of it
    float success;
    float time; // taken away over the steps up to the timeout
    float crash;
} sw_rewards;

sw_rewards sw_rewards_default(void);

// What a trial has earned so far, less a constant. A step's reward is the change in it.
double sw_earnings(const sw_rewards *rewards, const sw_rules *rules, const sw_trial *trial);

// ---- The environment

constexpr int SW_MAX_DRONES = 1 << 20;

// The caller's arrays, each with a row for every drone. They must outlive the environment.
typedef struct sw_env_arrays {
    const sw_action *action; // read by a step
    sw_state *state;
    float *goal_mask; // (2)
    sw_pose *pose;    // world frame
    float *reward;
    bool *terminated, *truncated, *succeeded;
    sw_outcome *outcome;

    // Each of these may be nullptr, and then costs nothing.
    sw_action *label;  // the expert's command at this state
    uint8_t *rgb;      // (height, width, 3)
    float *depth;      // (height, width) m
    uint8_t *goal_rgb; // (height, width, 3) zero at first; written only when the subgoal changes
    bool on_gpu;       // the three pictures are CUDA memory
} sw_env_arrays;

typedef struct sw_env_def {
    const sw_task *const *tasks; // (task_count) one for each scene; they must outlive the environment
    int task_count;
    int drones; // they are dealt to the scenes; with too few, each draws among several
    sw_mode mode;
    int pool;       // episodes planned beforehand, over all scenes; 0: each is planned as it begins
    int repeat;     // control steps for which an action is held
    bool autoreset; // the step after an ending ignores its action, and begins another episode
    sw_rewards rewards;
    sw_camera camera;
    sw_renderer_def renderer; // its threads also step the drones
    sw_env_arrays arrays;
} sw_env_def;

// One thread at a time may use it. `stream` is as in sw_frames. After a failure that is not SW_BAD_ARGUMENT,
// it needs a reset of all drones.
typedef struct sw_env sw_env;

[[nodiscard]] sw_env *sw_env_create(const sw_env_def *def, const sw_work *work, sw_error *error);
void sw_env_destroy(sw_env *env);

// Each is (drones), or nullptr.
typedef struct sw_env_reset_def {
    const bool *mask;      // which drones; by default all
    const uint64_t *seeds; // decide a drone's episodes from here on; by default it goes on drawing
    const sw_pose *starts; // with `goals`: this episode is the caller's own
    const sw_vec3 *goals;
} sw_env_reset_def;

[[nodiscard]] bool sw_env_reset(sw_env *env, const sw_env_reset_def *def, void *stream, sw_error *error);
[[nodiscard]] bool sw_env_step(sw_env *env, void *stream, sw_error *error);

// Draws every drone's view into the host's memory, (drones, height, width, 3).
[[nodiscard]] bool sw_env_draw(sw_env *env, uint8_t *rgb, sw_error *error);

// Each drone's episode and its commands so far, to be released with free().
[[nodiscard]] void *sw_env_save(const sw_env *env, size_t *bytes, sw_error *error);

// Flies those commands again, so that an environment with the same settings goes on bit for bit.
[[nodiscard]] bool sw_env_restore(sw_env *env, const void *saved, size_t bytes, void *stream,
                                  sw_error *error);
