#include "benchmark/course.h"

#include "benchmark/settings.h"
#include "core/error.h"
#include "core/work.h"
#include "sim/json.h"
#include "sim/task.h"

#include <inttypes.h>
#include <string.h>

static const char FORMAT[] = "splatwing-episodes";
constexpr size_t WAVE_PER_THREAD = 32; // episodes between reports

typedef struct survey {
    const sw_task *task;
    sw_course *course;
    bool is_drawn; // else its episode is there already
} survey;

static bool chart(void *user, size_t index, sw_error *error) {
    const survey *self = user;
    sw_course *course = &self->course[index];
    sw_episode *episode = &course->episode;
    sw_task seeded = *self->task;
    seeded.def.seed = course->seed;
    if (!self->is_drawn && !sw_trial_begin(self->task, episode, &(sw_trial){}, error)) return false;
    SW_AUTO(sw_expert) *expert = self->is_drawn
                                     ? sw_episode_draw_with_expert(&seeded, course->number, 0, episode, error)
                                     : sw_episode_expert(self->task, episode, error);
    if (!expert) return false;
    const sw_path *path = sw_expert_path(expert);
    course->path = (sw_path){path->count, SW_NEW(sw_vec3, path->count, error)};
    if (!course->path.points) return false;
    memcpy(course->path.points, path->points, path->count * sizeof *path->points);
    course->is_blocked = !sw_sweep(self->task->scene->sdf, episode->start.position, episode->goal,
                                   episode->hull_radius, &(float){});
    return true;
}

static bool add_subgoals(void *user, size_t index, sw_error *error) {
    const survey *self = user;
    sw_course *course = &self->course[index];
    return (course->subgoals = sw_subgoals_create(self->task, &course->episode, error));
}

static bool for_each_course(survey all, size_t count, bool (*job)(void *, size_t, sw_error *),
                            const char *stage, const sw_work *work, sw_error *error) {
    const size_t wave = WAVE_PER_THREAD * sw_threads(work);
    for (size_t first = 0; first < count; first += wave) {
        survey part = {all.task, all.course + first, all.is_drawn};
        if (!sw_report(work, stage, first, count, error) ||
            !sw_for_each(sw_min_size(wave, count - first), sw_threads(work), job, &part, error))
            return false;
    }
    return true;
}

int sw_courses_dealt(const sw_eval_settings *settings, size_t scenes, size_t scene, int seed_index) {
    const size_t before = (size_t)seed_index * settings->episodes, rounding = scenes - 1 - scene;
    return (int)((before + settings->episodes + rounding) / scenes - (before + rounding) / scenes);
}

bool sw_courses_draw(const sw_task *task, const sw_eval_settings *settings, size_t scenes, size_t scene,
                     sw_courses *courses, const sw_work *work, sw_error *error) {
    size_t capacity = 0;
    for (int seed = 0; seed < settings->seeds; seed++)
        for (int number = 0; number < sw_courses_dealt(settings, scenes, scene, seed); number++) {
            if (!SW_RESERVE(courses->course, capacity, courses->count + 1, error)) return false;
            courses->course[courses->count++] = (sw_course){settings->task.seed + seed, number};
        }
    return for_each_course((survey){task, courses->course, true}, courses->count, chart, "Drawing episodes",
                           work, error);
}

static bool fail_damaged(const char *path, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s has been changed or damaged; copy it again.", path);
}

bool sw_courses_take(const sw_task *task, const json_t *file, const char *path, const char *source,
                     sw_courses *courses, const sw_work *work, sw_error *error) {
    json_auto_t *hash = sw_json_hash(task->scene->hash);
    const json_t *scenes = json_object_get(file, "scenes"), *stored = nullptr;
    for (size_t i = 0; i < json_array_size(scenes); i++)
        if (json_equal(json_object_get(json_array_get(scenes, i), "hash"), hash))
            stored = json_object_get(json_array_get(scenes, i), "episodes");
    if (json_array_size(stored) == 0)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has no episodes in %s, whose hash is %016" PRIx64
                       "; give the scenes that it lists, imported alike.",
                       path, source, task->scene->hash);
    courses->course = SW_NEW(sw_course, json_array_size(stored), error);
    if (!courses->course) return false;
    while (courses->count < json_array_size(stored)) {
        const json_t *entry = json_array_get(stored, courses->count);
        sw_course *course = &courses->course[courses->count++];
        if (!sw_json_to_u64(json_object_get(entry, "seed"), 10, &course->seed) ||
            !sw_json_to_int(json_object_get(entry, "number"), &course->number))
            return fail_damaged(path, error);
        if (!sw_episode_from_json(json_object_get(entry, "episode"), path, &course->episode, error))
            return false;
    }
    return for_each_course((survey){task, courses->course}, courses->count, chart, "Checking episodes", work,
                           error);
}

bool sw_courses_add_subgoals(const sw_task *task, sw_courses *courses, const sw_work *work, sw_error *error) {
    return for_each_course((survey){task, courses->course}, courses->count, add_subgoals, "Finding subgoals",
                           work, error);
}

void sw_courses_end(sw_courses *courses) {
    for (size_t i = 0; i < courses->count; i++) {
        free(courses->course[i].path.points);
        free(courses->course[i].subgoals);
    }
    free(courses->course);
}

json_t *sw_courses_to_json(const sw_courses *courses) {
    json_t *list = json_array();
    for (const sw_course *course = courses->course; course < courses->course + courses->count; course++)
        json_array_append_new(list, json_pack("{so si so}", "seed", json_sprintf("%" PRIu64, course->seed),
                                              "number", course->number, "episode",
                                              sw_episode_to_json(&course->episode)));
    return list;
}

uint64_t sw_episodes_hash(const json_t *scenes) {
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(scenes); i++)
        sum += sw_json_digest(json_object_get(json_array_get(scenes, i), "episodes"));
    return sum;
}

json_t *sw_episodes_file(json_t *protocol, const json_t *scenes) {
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(scenes); i++) {
        const json_t *scene = json_array_get(scenes, i);
        json_array_append_new(list, json_pack("{sO sO sO}", "name", json_object_get(scene, "name"), "hash",
                                              json_object_get(scene, "hash"), "episodes",
                                              json_object_get(scene, "episodes")));
    }
    return json_pack("{ss so sO so}", "format", FORMAT, "hash", sw_json_hash(sw_episodes_hash(scenes)),
                     "protocol", protocol, "scenes", list);
}

json_t *sw_episodes_file_read(const char *path, sw_error *error) {
    json_auto_t *file = sw_json_read(path, error), *format = json_string(FORMAT);
    if (!file) return nullptr;
    int version = 0;
    uint64_t hash;
    sw_json_to_int(json_object_get(json_object_get(file, "protocol"), "version"), &version);
    if (!json_equal(json_object_get(file, "format"), format))
        sw_error_set(error, SW_BAD_INPUT,
                     "%s is not a file of episodes; name the episodes.json of a benchmark run.", path);
    else if (version != SW_PROTOCOL_VERSION)
        sw_error_set(
            error, SW_BAD_INPUT,
            "%s has protocol version %d, and this Splatwing flies version %d; use the release that wrote it.",
            path, version, SW_PROTOCOL_VERSION);
    else if (!sw_json_to_u64(json_object_get(file, "hash"), 16, &hash) ||
             hash != sw_episodes_hash(json_object_get(file, "scenes")))
        fail_damaged(path, error);
    else
        return json_incref(file);
    return nullptr;
}

bool sw_eval_settings_adopt(sw_eval_settings *settings, const char *episodes_file, sw_error *error) {
    json_auto_t *file = sw_episodes_file_read(episodes_file, error);
    const json_t *protocol = json_object_get(file, "protocol");
    const float latency = settings->task.conditions.latency;
    if (!file ||
        !sw_task_def_from_json(json_object_get(protocol, "task"), episodes_file, &settings->task, error))
        return false;
    settings->task.conditions.latency = latency;
    return (sw_json_to_int(json_object_get(protocol, "episodes"), &settings->episodes) &&
            sw_json_to_int(json_object_get(protocol, "seeds"), &settings->seeds)) ||
           fail_damaged(episodes_file, error);
}
