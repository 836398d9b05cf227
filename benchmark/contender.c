#include "benchmark/contender.h"

#include "benchmark/settings.h"
#include "core/difference.h"
#include "core/error.h"
#include "core/files.h"
#include "datagen/manifest.h"
#include "datagen/settings.h"
#include "sim/json.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

constexpr double USUAL_TIMEOUT = 60; // s
constexpr float WAYPOINT_RATE = 5;   // Hz
static const char SHM[] = "shm:";

void sw_contender_destroy(sw_contender *contender) {
    if (!contender) return;
    sw_bridge_destroy(contender->bridge);
    json_decref(contender->manifest);
    free(contender);
}

static bool is_attached(const sw_contender_def *def) {
    return !def->policy && strncmp(def->source, SHM, strlen(SHM)) == 0;
}

static sw_built_in built_in_of(const sw_contender_def *def) {
    sw_built_in which = def->policy ? SW_NOT_BUILT_IN : 0;
    while (which < SW_NOT_BUILT_IN && strcasecmp(def->source, sw_built_in_policies[which]) != 0) which++;
    return which;
}

static bool hash_file(sw_contender *self, sw_error *error) {
    if (!self->def.host || !sw_is_file(self->def.source))
        return sw_fail(
            error, SW_BAD_INPUT,
            "There is no policy %s; give expert, straight, wander, hover, a .so or .onnx file, or shm:NAME.",
            self->def.source);
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    if (!sw_file_map(self->def.source, &file, error)) return false;
    self->file_hash = XXH3_64bits(file.bytes, file.size);
    return true;
}

static bool open_bridge(sw_contender *self, const sw_work *work, sw_error *error) {
    const sw_contender_def *def = &self->def;
    const sw_bridge_def bridge = {self->built_in == SW_NOT_BUILT_IN ? def->policy
                                                                    : sw_built_in_policy(self->built_in),
                                  is_attached(def) ? def->source + strlen(SHM) : nullptr, def->host,
                                  def->timeout > 0 ? def->timeout : USUAL_TIMEOUT};
    if (!bridge.policy && !bridge.name && !hash_file(self, error)) return false;
    return (self->bridge = sw_bridge_open(&bridge, work, error));
}

static bool read_training(sw_contender *self, sw_error *error) {
    const char *carried = sw_bridge_corpus(self->bridge), *folder = self->def.trained_on;
    if (!folder && !*carried) return true;
    self->manifest = folder ? sw_manifest_read(folder, error) : json_loads(carried, 0, nullptr);
    if (!folder && !json_is_array(json_object_get(self->manifest, "scenes")))
        return sw_fail(error, SW_BAD_INPUT,
                       "What %s carries as its corpus is not a manifest; give it the text of the corpus's "
                       "manifest.json.",
                       self->def.source);
    return self->manifest &&
           sw_settings_from_json(json_object_get(self->manifest, "settings"),
                                 folder ? folder : "The policy's manifest", &self->trained, error);
}

static void settle_needs(sw_contender *self) {
    sw_needs *needs = &self->needs;
    *needs = *sw_bridge_needs(self->bridge);
    const double recorded =
        json_number_value(json_object_get(json_object_get(self->manifest, "settings"), "control_rate"));
    if (needs->interval == 0)
        needs->interval =
            1.f / (float)(recorded >= 1 && recorded < SW_CONTROL_RATE ? recorded : SW_CONTROL_RATE);
    if (needs->answer == SW_ANSWER_WAYPOINTS && needs->rate == 0) needs->rate = WAYPOINT_RATE;
}

sw_contender *sw_contender_open(const sw_contender_def *def, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_contender) *self = SW_NEW(sw_contender, 1, error);
    if (!self) return nullptr;
    *self = (sw_contender){*def, built_in_of(def)};
    if (!open_bridge(self, work, error) || !read_training(self, error)) return nullptr;
    settle_needs(self);
    return SW_TAKE(self);
}

bool sw_contender_restart(sw_contender *self, const sw_work *work, sw_error *error) {
    const sw_needs before = self->needs;
    const uint64_t file_before = self->file_hash;
    sw_bridge_destroy(SW_TAKE(self->bridge));
    self->capacity = 0;
    if (!open_bridge(self, work, error)) return false;
    settle_needs(self);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and no NaN passes its check
    return (memcmp(&before, &self->needs, sizeof before) == 0 && file_before == self->file_hash) ||
           sw_fail(error, SW_BAD_INPUT, "%s came back as another policy; run it into another folder.",
                   self->def.source);
}

const sw_needs *sw_contender_needs(const sw_contender *contender) { return &contender->needs; }

double sw_asking_rate(const sw_needs *needs, float policy_rate) {
    if (policy_rate > 0) return policy_rate;
    return needs->rate > 0 ? needs->rate : 1 / ((double)needs->flown * needs->interval);
}

static json_t *inputs_of(const sw_contender *self) {
    const sw_needs *needs = &self->needs;
    const struct {
        const char *name;
        bool is_used;
    } inputs[] = {{"true map", self->built_in == SW_POLICY_EXPERT},
                  {"true pose", self->built_in == SW_POLICY_EXPERT},
                  {"rgb", needs->inputs & SW_INPUT_RGB},
                  {"rgb history", needs->history > 0},
                  {"goal rgb", needs->inputs & SW_INPUT_GOAL_RGB},
                  {"true depth", needs->inputs & SW_INPUT_DEPTH},
                  {"state", needs->inputs & SW_INPUT_STATE}};
    json_t *list = json_array();
    for (size_t i = 0; i < SW_COUNT(inputs); i++)
        if (inputs[i].is_used) json_array_append_new(list, json_string(inputs[i].name));
    return list;
}

uint32_t sw_pictures_of_inputs(const json_t *inputs) {
    uint32_t pictures = 0;
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *name = json_string_value(json_array_get(inputs, i));
        if (!name) continue;
        if (strcmp(name, "rgb") == 0 || strcmp(name, "rgb history") == 0) pictures |= SW_INPUT_RGB;
        if (strcmp(name, "goal rgb") == 0) pictures |= SW_INPUT_GOAL_RGB;
        if (strcmp(name, "true depth") == 0) pictures |= SW_INPUT_DEPTH;
    }
    return pictures;
}

json_t *sw_contender_to_json(const sw_contender *self) {
    const sw_contender_def *def = &self->def;
    const sw_needs *needs = &self->needs;
    const char *name =
        self->built_in == SW_NOT_BUILT_IN ? basename(def->source) : sw_built_in_policies[self->built_in];
    return json_pack(
        "{so sb so? so? so ss si si so si si si si so?}", "name", sw_json_text(def->name ? def->name : name),
        "built_in", self->built_in != SW_NOT_BUILT_IN, "file_hash",
        self->file_hash ? sw_json_hash(self->file_hash) : nullptr, "argument",
        def->argument ? sw_json_text(def->argument) : nullptr, "inputs", inputs_of(self), "answer",
        needs->answer == SW_ANSWER_COMMANDS ? "commands" : "waypoints", "chunk", needs->chunk, "flown",
        needs->flown, "interval", sw_json_float(needs->interval), "history", needs->history, "history_stride",
        needs->history_stride, "noise", needs->noise, "memory", needs->memory, "corpus_hash",
        self->manifest ? sw_json_hash(sw_json_digest(self->manifest)) : nullptr);
}

// All that a policy's corpus decides.
static json_t *adopted_of(const sw_eval_settings *settings, const sw_needs *needs) {
    json_auto_t *task = sw_task_def_to_json(&settings->task);
    sw_eval_settings fitted = *settings;
    sw_camera_fit(&fitted.camera, needs->width, needs->height);
    json_t *adopted = sw_needs_pictures(needs) ? sw_picture_settings_to_json(&fitted) : json_object();
    json_object_set(adopted, "vehicle", json_object_get(task, "vehicle"));
    return adopted;
}

static void list_departures(const sw_contender *self, const sw_eval_settings *settings, json_t *sentences) {
    const sw_eval_settings usual = sw_eval_settings_for(self);
    json_auto_t *trained = adopted_of(&usual, &self->needs), *used = adopted_of(settings, &self->needs);
    const char *key;
    json_t *value;
    json_object_foreach(trained, key, value) {
        sw_difference found;
        if (sw_json_differ(value, json_object_get(used, key), &found))
            json_array_append_new(
                sentences, json_sprintf("The %s is not the corpus's (%s%s%s there, %s here).", key,
                                        found.place, *found.place ? ": " : "", found.first, found.second));
    }
    const sw_camera *camera = self->trained.rig.camera;
    if (sw_needs_pictures(&self->needs) &&
        (camera->width != usual.camera.width || camera->height != usual.camera.height))
        json_array_append_new(
            sentences, json_sprintf("The corpus's %dx%d camera is drawn at the policy's %dx%d.",
                                    camera->width, camera->height, usual.camera.width, usual.camera.height));
    if (self->trained.task.purpose == SW_PURPOSE_BENCHMARK)
        json_array_append_new(sentences, json_string("The policy was trained on a benchmark's own flights."));
}

json_t *sw_contender_overrides(const sw_contender *self, const sw_eval_settings *settings) {
    json_t *sentences = json_array();
    if (self->manifest) list_departures(self, settings, sentences);
    const double own = sw_asking_rate(&self->needs, 0),
                 used = sw_asking_rate(&self->needs, settings->policy_rate);
    if (fabs(own - used) > 1e-3)
        json_array_append_new(
            sentences,
            json_sprintf("The rate is not the policy's (%.4g Hz there, %.4g Hz here).", own, used));
    return sentences;
}

json_t *sw_contender_has_seen(const sw_contender *self, const char *key, const json_t *value) {
    return self->manifest ? json_boolean(sw_manifest_find(self->manifest, key, value)) : json_null();
}
