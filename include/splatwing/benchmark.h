// The closed-loop benchmark: its protocol, a run, and comparing runs. See docs/benchmark.md.
#pragma once

#include "splatwing/perturb.h"
#include "splatwing/policy.h"
#include "splatwing/sim.h"

// ---- What a policy is shown

// Goes up whenever the same settings would give other figures.
constexpr int SW_PROTOCOL_VERSION = 1;

typedef enum sw_mode : int { SW_MODE_POINT, SW_MODE_IMAGE, SW_MODE_FREE, SW_MODES } sw_mode;

typedef struct sw_senses {
    sw_state state;
    float goal_mask[2]; // 1 where the goal vector is given, and 1 where the goal picture is
} sw_senses;

// What the mode withholds is zero.
sw_senses sw_mode_senses(sw_mode mode, sw_state state);

// The expert's poses every 2 s of its flight, the last at rest at the goal.
typedef struct sw_subgoals {
    size_t count;
    sw_moment moment[]; // (count)
} sw_subgoals;

// To be released with free(). The episode must outlive it.
[[nodiscard]] sw_subgoals *sw_subgoals_create(const sw_task *task, const sw_episode *episode,
                                              sw_error *error);

// The subgoal to show to a drone at `position`. `shown` is 0 at the start, and then the last step's result.
size_t sw_subgoal_next(const sw_task *task, const sw_subgoals *subgoals, size_t shown, sw_vec3 position);

// ---- The policy under test

// "expert", "straight", "wander" and "hover", then nullptr.
extern const char *const sw_built_in_policies[];

// The strings and the policy must outlive the contender.
typedef struct sw_contender_def {
    // A built-in policy, "shm:NAME" for a program that attaches, or the file that `host` loads.
    const char *source;
    const char *const *host; // a command that serves that file at the name added to it; ended by nullptr
    const sw_policy *policy; // if set, it is called in this process, and `source` only names it
    const char *argument;    // that the host passes on, for the record; or nullptr
    const char *name;        // in tables; nullptr: after `source`
    const char *trained_on;  // a corpus's folder, for a policy that carries no manifest; or nullptr
    double timeout;          // s for a host to start, and for each answer; 0 means 60
} sw_contender_def;

typedef struct sw_contender sw_contender;

// Returns once the policy has stated its needs.
[[nodiscard]] sw_contender *sw_contender_open(const sw_contender_def *def, const sw_work *work,
                                              sw_error *error);
void sw_contender_destroy(sw_contender *contender);
const sw_needs *sw_contender_needs(const sw_contender *contender);

// ---- A run

constexpr int SW_MAX_EPISODES = 100'000; // over all seeds
constexpr int SW_MAX_LEVELS = 10;
constexpr int SW_MAX_BATCH = 4096;

// All that decides a run's figures, besides its scenes and its policy. A folder holds one set of settings.
typedef struct sw_eval_settings {
    sw_task_def task;    // its seed is the first of `seeds` in a row
    int episodes, seeds; // each seed draws so many episodes, spread over the scenes
    bool modes[SW_MODES];
    sw_camera camera;                  // it is stretched to the policy's picture size, if that states one
    sw_renderer_def renderer;          // only `filter`, `supersample` and `full_detail` are held to
    float policy_rate;                 // Hz at which the policy is asked; 0: as its needs say
    sw_perturbation perturbation;      // of every picture
    bool sweep[SW_PERTURBATION_KINDS]; // all episodes are flown again under each of these...
    int levels;                        // ...at so many strengths, in even steps up to 1
} sw_eval_settings;

// The protocol's, with the camera, filter and vehicle of the contender's corpus. It may be nullptr.
sw_eval_settings sw_eval_settings_for(const sw_contender *contender);

// Takes the task and the counts from a run's episodes.json, but keeps the latency.
[[nodiscard]] bool sw_eval_settings_adopt(sw_eval_settings *settings, const char *episodes_file,
                                          sw_error *error);

typedef struct sw_eval_def {
    const char *folder;
    const char *const *sources; // (source_count) as sw_scene_open takes them
    size_t source_count;
    sw_import_def import;
    const char *cache_folder;      // as sw_scene_open takes it
    const sw_scene *const *scenes; // (source_count) already open, which `sources` then only names; or nullptr
    sw_eval_settings settings;
    const char *episodes_file; // another run's episodes.json, to fly instead of drawing them; or nullptr

    // These never change a figure.
    int part, parts;   // this run's share of the flights, from 0; `parts` 0 means 1
    int batch;         // the most episodes in one question; 0: 32 with pictures, and 256 without
    bool count_faults; // a policy that dies or hangs is started again, and fails the episode that it fell in
    bool resume;       // a policy that attaches is the one whose flights the folder holds
} sw_eval_def;

// What can be told without a policy or a scene. sw_eval checks it too.
[[nodiscard]] bool sw_eval_def_check(const sw_eval_def *def, sw_error *error);

typedef struct sw_eval_result {
    bool is_complete;   // else other parts have yet to finish, and there is no summary
    size_t flown, kept; // flights: by this run, and there already
    size_t views;       // drawn for the policy...
    double seconds;     // ...in this time of flying
    sw_device device;   // SW_DEVICE_AUTO if nothing was drawn
    char hardware[128];
} sw_eval_result;

// Flies what the folder lacks, so the same call resumes. Once all is there, it writes summary.json,
// episodes.csv, episodes.json and report.html. A contender serves one call.
[[nodiscard]] bool sw_eval(sw_contender *contender, const sw_eval_def *def, const sw_work *work,
                           sw_eval_result *result, sw_error *error);

// ---- Comparing runs

// Each later run against the first, episode by episode. The result is JSON, to be released with free(); its
// "markdown" and "latex" are the tables. Refuses runs on different episodes or protocols.
[[nodiscard]] char *sw_compare(const char *const *folders, size_t count, sw_error *error);
