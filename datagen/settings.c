#include "datagen/settings.h"

#include "core/difference.h"
#include "core/error.h"
#include "core/maths.h"
#include "imaging/perturb_settings.h"
#include "renderer/camera_file.h"
#include "sim/json.h"

// Those beside the task's, the perturbation and the cameras.
static const sw_member SETTINGS[] = {
    SW_MEMBER(sw_corpus_settings, shard_size, WHOLE),
    SW_MEMBER(sw_corpus_settings, images, CHOICE, sw_images_names),
    SW_MEMBER(sw_corpus_settings, jpeg_quality, WHOLE),
    SW_MEMBER(sw_corpus_settings, depth, FLAG),
    SW_MEMBER_AS("filter", sw_corpus_settings, renderer.filter, CHOICE, sw_filter_names),
    SW_MEMBER_AS("supersample", sw_corpus_settings, renderer.supersample, WHOLE),
    SW_MEMBER_AS("full_detail", sw_corpus_settings, renderer.full_detail, FLAG),
    {},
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
           sw_perturbation_check(&settings->perturbation, error) &&
           sw_task_def_check(&settings->task, error) && sw_rig_check(&settings->rig, error);
}

json_t *sw_settings_to_json(const sw_corpus_settings *given) {
    sw_corpus_settings settings = *given;
    settings.renderer.supersample = sw_max_int(settings.renderer.supersample, 1);
    json_t *top = sw_task_def_to_json(&settings.task);
    json_object_update_new(top, sw_members_to_json(SETTINGS, &settings));
    json_object_set_new(top, "perturbation", sw_perturbation_to_json(&settings.perturbation));
    json_object_set_new(top, "cameras", sw_rig_to_json(&settings.rig));
    return top;
}

bool sw_settings_from_json(json_t *stored, const char *path, sw_corpus_settings *settings, sw_error *error) {
    *settings = (sw_corpus_settings){};
    const sw_member *wrong = sw_members_from_json(SETTINGS, stored, settings);
    if (wrong || !sw_perturbation_from_json(json_object_get(stored, "perturbation"), &settings->perturbation))
        return sw_fail(error, SW_BAD_INPUT,
                       "%s is damaged: its setting \"%s\" is missing or wrong; copy it again.", path,
                       wrong ? wrong->key : "perturbation");
    return sw_task_def_from_json(stored, path, &settings->task, error) &&
           sw_rig_from_json(json_object_get(stored, "cameras"), path, &settings->rig, error) &&
           (sw_settings_check(settings, error) ||
            sw_fail(error, SW_BAD_INPUT, "%s is damaged. %s", path, error->message));
}

bool sw_settings_match(json_t *stored, json_t *wanted, const char *path, sw_error *error) {
    sw_difference found;
    return !sw_json_differ(stored, wanted, &found) ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s was made with other settings (%s: %s there, %s now); repeat its settings, or write to "
                   "another folder.",
                   path, *found.place ? found.place : "all", found.first, found.second);
}

bool sw_version_check(int version, const char *path, sw_error *error) {
    return version <= SW_CORPUS_VERSION ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s has corpus format version %d, and this Splatwing knows version %d; update Splatwing.",
                   path, version, SW_CORPUS_VERSION);
}
