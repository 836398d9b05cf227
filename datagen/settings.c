#include "datagen/settings.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "renderer/camera_file.h"

#include <inttypes.h>
#include <string.h>

static const char *const PURPOSE_NAMES[] = {"none", "world", "corpus", "benchmark", "training", nullptr};

typedef enum kind : int { FLAG, WHOLE, CHOICE, SEED, REAL, VECTOR } kind;

typedef struct setting {
    const char *group, *key; // a null group is the top level
    size_t offset;
    kind kind;
    const char *const *choices;
} setting;

#define AT(member) offsetof(sw_corpus_settings, member)
#define TASK(group, key, kind) {#group, #key, AT(task.group.key), (kind)}

static const setting SETTINGS[] = {
    {nullptr, "purpose", AT(task.purpose), CHOICE, PURPOSE_NAMES},
    {nullptr, "seed", AT(task.seed), SEED},
    {nullptr, "min_length", AT(task.min_length), REAL},
    {nullptr, "max_length", AT(task.max_length), REAL},
    {nullptr, "shard_size", AT(shard_size), WHOLE},
    {nullptr, "images", AT(images), CHOICE, sw_images_names},
    {nullptr, "jpeg_quality", AT(jpeg_quality), WHOLE},
    {nullptr, "depth", AT(depth), FLAG},
    {nullptr, "filter", AT(renderer.filter), CHOICE, sw_filter_names},
    {nullptr, "supersample", AT(renderer.supersample), WHOLE},
    {nullptr, "full_detail", AT(renderer.full_detail), FLAG},
    TASK(vehicle, mass, REAL),
    TASK(vehicle, inertia, VECTOR),
    TASK(vehicle, hull_radius, REAL),
    TASK(vehicle, arm, REAL),
    TASK(vehicle, thrust_coefficient, REAL),
    TASK(vehicle, torque_coefficient, REAL),
    TASK(vehicle, max_rotor_speed, REAL),
    TASK(vehicle, rotor_lag, REAL),
    TASK(vehicle, rotor_drag, VECTOR),
    TASK(vehicle, frame_drag, VECTOR),
    TASK(vehicle, velocity_gain, REAL),
    TASK(vehicle, attitude_gain, REAL),
    TASK(vehicle, rate_gain, REAL),
    TASK(vehicle, yaw_rate_gain, REAL),
    TASK(vehicle, max_lean, REAL),
    TASK(pilot, cruise_speed, REAL),
    TASK(pilot, cruise_height, REAL),
    TASK(pilot, margin, REAL),
    TASK(pilot, max_acceleration, REAL),
    TASK(pilot, max_jerk, REAL),
    TASK(pilot, max_yaw_rate, REAL),
    TASK(pilot, max_yaw_acceleration, REAL),
    TASK(rules, max_speed, REAL),
    TASK(rules, max_yaw_rate, REAL),
    TASK(rules, goal_radius, REAL),
    TASK(rules, must_stop, FLAG),
    TASK(rules, stop_speed, REAL),
    TASK(rules, stop_steps, WHOLE),
    TASK(rules, bounds_slack, REAL),
    TASK(rules, max_steps, WHOLE),
};

sw_corpus_settings sw_corpus_settings_default(void) {
    return (sw_corpus_settings){.task = sw_task_def_default(),
                                .rig = sw_rig_of(sw_camera_default()),
                                .jpeg_quality = 95,
                                .renderer.supersample = 1,
                                .shard_size = 8};
}

static bool check_range(const char *name, int value, int low, int high, sw_error *error) {
    return (value >= low && value <= high) ||
           sw_fail(error, SW_BAD_ARGUMENT, "The corpus's %s is %d, but must be %d to %d.", name, value, low,
                   high);
}

bool sw_settings_check(const sw_corpus_settings *settings, sw_error *error) {
    return check_range("purpose", settings->task.purpose, SW_PURPOSE_WORLD, SW_PURPOSE_TRAINING, error) &&
           check_range("images", settings->images, SW_IMAGES_LOSSLESS, SW_IMAGES_NONE, error) &&
           check_range("filter", settings->renderer.filter, SW_FILTER_FAITHFUL, SW_FILTER_CLASSIC, error) &&
           check_range("jpeg_quality", settings->jpeg_quality, 1, 100, error) &&
           check_range("shard_size", settings->shard_size, 1, SW_MAX_SHARD_SIZE, error) &&
           sw_task_def_check(&settings->task, error) && sw_rig_check(&settings->rig, error);
}

static json_t *value_to_json(const setting *entry, const void *value) {
    switch (entry->kind) {
    case FLAG: return json_boolean(*(const bool *)value);
    case WHOLE: return json_integer(*(const int *)value);
    case CHOICE: return json_string(entry->choices[*(const int *)value]);
    case SEED: return json_sprintf("%" PRIu64, *(const uint64_t *)value);
    case REAL: return sw_json_float(*(const float *)value);
    case VECTOR: return sw_json_floats(value, 3);
    }
    unreachable();
}

static bool value_from_json(const setting *entry, const json_t *stored, void *value) {
    switch (entry->kind) {
    case FLAG: *(bool *)value = json_is_true(stored); return json_is_boolean(stored);
    case WHOLE: return sw_json_to_int(stored, value);
    case CHOICE: return sw_json_to_choice(stored, entry->choices, value);
    case SEED: return sw_json_to_u64(stored, 10, value);
    case REAL: return sw_json_to_float(stored, value);
    case VECTOR: return sw_json_to_floats(stored, value, 3);
    }
    unreachable();
}

static json_t *group_of(json_t *top, const setting *entry) {
    return entry->group ? json_object_get(top, entry->group) : top;
}

json_t *sw_settings_to_json(const sw_corpus_settings *given) {
    sw_corpus_settings settings = *given;
    settings.renderer.supersample = sw_max_int(settings.renderer.supersample, 1);
    json_t *top = json_pack("{si si}", "control_rate", SW_CONTROL_RATE, "physics_rate", SW_PHYSICS_RATE);
    for (const setting *entry = SETTINGS; entry < SETTINGS + SW_COUNT(SETTINGS); entry++) {
        if (!group_of(top, entry)) json_object_set_new(top, entry->group, json_object());
        json_object_set_new(group_of(top, entry), entry->key,
                            value_to_json(entry, (const char *)&settings + entry->offset));
    }
    json_object_set_new(top, "cameras", sw_rig_to_json(&settings.rig));
    return top;
}

bool sw_settings_from_json(json_t *stored, const char *path, sw_corpus_settings *settings, sw_error *error) {
    *settings = (sw_corpus_settings){};
    for (const setting *entry = SETTINGS; entry < SETTINGS + SW_COUNT(SETTINGS); entry++)
        if (!value_from_json(entry, json_object_get(group_of(stored, entry), entry->key),
                             (char *)settings + entry->offset))
            return sw_fail(error, SW_BAD_INPUT,
                           "%s is damaged: its setting \"%s\" is missing or wrong; copy it again.", path,
                           entry->key);
    return sw_rig_from_json(json_object_get(stored, "cameras"), path, &settings->rig, error) &&
           (sw_settings_check(settings, error) ||
            sw_fail(error, SW_BAD_INPUT, "%s is damaged. %s", path, error->message));
}

// Two values that differ, and the way to them, such as "cameras.0.width".
typedef struct difference {
    json_t *stored, *wanted;
    char name[128];
} difference;

static bool step_into(difference *found, const char *key, json_t *stored, json_t *wanted) {
    if (json_equal(stored, wanted)) return false;
    const size_t length = strlen(found->name);
    snprintf(found->name + length, sizeof found->name - length, "%s%s", length ? "." : "", key);
    found->stored = stored;
    found->wanted = wanted;
    return true;
}

// Steps into the first member that differs. False if the values themselves are the difference.
static bool narrow(difference *found) {
    if (json_is_object(found->stored)) {
        const char *key;
        json_t *member;
        json_object_foreach(found->wanted, key, member) {
            if (step_into(found, key, json_object_get(found->stored, key), member)) return true;
        }
    }
    const size_t count = json_array_size(found->wanted);
    for (size_t i = 0; i < count && count == json_array_size(found->stored); i++) {
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        if (step_into(found, index, json_array_get(found->stored, i), json_array_get(found->wanted, i)))
            return true;
    }
    return false;
}

static char *describe(const json_t *value, sw_error *error) {
    if (json_is_array(value)) return sw_format(error, "a list of %zu", json_array_size(value));
    if (json_is_string(value)) return sw_format(error, "%.60s", json_string_value(value));
    if (json_is_number(value)) return sw_format(error, "%.9g", json_number_value(value));
    if (json_is_boolean(value)) return sw_format(error, "%s", json_is_true(value) ? "on" : "off");
    return sw_format(error, "%s", value ? "other keys" : "unset");
}

bool sw_settings_match(json_t *stored, json_t *wanted, const char *path, sw_error *error) {
    if (json_equal(stored, wanted)) return true;
    difference found = {stored, wanted};
    while (narrow(&found)) {
    }
    SW_AUTO_FREE char *then = describe(found.stored, error), *now = describe(found.wanted, error);
    if (!then || !now) return false;
    return sw_fail(error, SW_BAD_INPUT,
                   "%s was made with other settings (%s: %s there, %s now); repeat its settings, or write to "
                   "another folder.",
                   path, *found.name ? found.name : "all", then, now);
}

bool sw_version_check(int version, const char *path, sw_error *error) {
    return version <= SW_CORPUS_VERSION ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s has corpus format version %d, and this Splatwing knows version %d; update Splatwing.",
                   path, version, SW_CORPUS_VERSION);
}
