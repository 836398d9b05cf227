// A scene's episodes: drawn, or taken from the file that labs share.
#pragma once

#include "core/json.h"
#include "splatwing/benchmark.h"

typedef struct sw_course {
    uint64_t seed;
    int number; // among that seed's episodes in this scene
    sw_episode episode;
    sw_path path;          // the expert's
    bool is_blocked;       // the hull cannot fly straight from start to goal
    sw_subgoals *subgoals; // nullptr unless the policy looks at them
} sw_course;

typedef struct sw_courses {
    size_t count;
    sw_course *course;
} sw_courses;

// Episodes are dealt to the scenes in turn, seed after seed. This many fall to one scene under one seed.
int sw_courses_dealt(const sw_eval_settings *settings, size_t scenes, size_t scene, int seed_index);

[[nodiscard]] bool sw_courses_draw(const sw_task *task, const sw_eval_settings *settings, size_t scenes,
                                   size_t scene, sw_courses *courses, const sw_work *work, sw_error *error);

// Takes those of the task's scene, which `source` names, from the file at `path`.
[[nodiscard]] bool sw_courses_take(const sw_task *task, const json_t *file, const char *path,
                                   const char *source, sw_courses *courses, const sw_work *work,
                                   sw_error *error);

[[nodiscard]] bool sw_courses_add_subgoals(const sw_task *task, sw_courses *courses, const sw_work *work,
                                           sw_error *error);
void sw_courses_end(sw_courses *courses);

json_t *sw_courses_to_json(const sw_courses *courses);

// `scenes` is an array of objects with "name", "hash" and "episodes", and perhaps more.
json_t *sw_episodes_file(json_t *protocol, const json_t *scenes);
[[nodiscard]] json_t *sw_episodes_file_read(const char *path, sw_error *error);

// Of such an array, whatever the scenes' order and names.
uint64_t sw_episodes_hash(const json_t *scenes);
