#include "benchmark/settings.h"

#include "benchmark/contender.h"
#include "core/maths.h"
#include "core/ranges.h"
#include "datagen/names.h"
#include "renderer/camera_file.h"
#include "sim/json.h"

#include <float.h>
#include <string.h>
#include <xxhash.h>

const char *const sw_mode_names[] = {"point", "image", "free", nullptr};

void sw_camera_fit(sw_camera *camera, int width, int height) {
    if (width == 0) return;
    const float across = (float)width / camera->width, down = (float)height / camera->height;
    camera->width = width, camera->fx *= across, camera->cx *= across;
    camera->height = height, camera->fy *= down, camera->cy *= down;
}

sw_eval_settings sw_eval_settings_for(const sw_contender *contender) {
    sw_eval_settings settings = {.task = sw_task_def_default(),
                                 .episodes = 200,
                                 .seeds = 3,
                                 .modes = {true, true, true},
                                 .camera = sw_camera_default(),
                                 .levels = 4};
    settings.task.purpose = SW_PURPOSE_BENCHMARK;
    if (!contender) return settings;
    const sw_needs *needs = &contender->needs;
    if (contender->manifest) {
        settings.task.vehicle = contender->trained.task.vehicle;
        settings.renderer = contender->trained.renderer;
        settings.camera = contender->trained.rig.camera[0];
        sw_camera_fit(&settings.camera, needs->width, needs->height);
    } else if (needs->width) {
        settings.camera = sw_camera_pinhole(needs->width, needs->height, SW_DEFAULT_FIELD_OF_VIEW);
    }
    return settings;
}

bool sw_eval_settings_check(const sw_eval_settings *settings, sw_error *error) {
    const bool *modes = settings->modes;
    const sw_range ranges[] = {
        SW_RANGE(settings, seeds, 1, 100),
        SW_RANGE(settings, episodes, 1, floor((double)SW_MAX_EPISODES / sw_max_int(settings->seeds, 1))),
        {"number of modes", modes[SW_MODE_POINT] + modes[SW_MODE_IMAGE] + modes[SW_MODE_FREE], 1, SW_MODES},
        SW_RANGE(settings, task.purpose, SW_PURPOSE_BENCHMARK, SW_PURPOSE_BENCHMARK),
        SW_RANGE(settings, renderer.filter, SW_FILTER_FAITHFUL, SW_FILTER_CLASSIC),
        SW_RANGE(settings, policy_rate, settings->policy_rate != 0 ? 0.1f : 0, SW_CONTROL_RATE),
        SW_RANGE(settings, levels, 1, SW_MAX_LEVELS),
    };
    return sw_check_ranges("benchmark", ranges, SW_COUNT(ranges), error) &&
           sw_task_def_check(&settings->task, error) && sw_camera_check(&settings->camera, error) &&
           sw_perturbation_check(&settings->perturbation, error);
}

json_t *sw_protocol_to_json(const sw_eval_settings *settings) {
    sw_task_def task = settings->task;
    task.conditions.latency = 0;
    return json_pack("{si si si so}", "version", SW_PROTOCOL_VERSION, "episodes", settings->episodes, "seeds",
                     settings->seeds, "task", sw_task_def_to_json(&task));
}

json_t *sw_picture_settings_to_json(const sw_eval_settings *settings) {
    const sw_rig rig = sw_rig_of(settings->camera);
    json_auto_t *cameras = sw_rig_to_json(&rig);
    return json_pack("{sO ss si sb}", "camera", json_array_get(cameras, 0), "filter",
                     sw_filter_names[settings->renderer.filter], "supersample",
                     sw_max_int(settings->renderer.supersample, 1), "full_detail",
                     settings->renderer.full_detail);
}

uint64_t sw_json_digest(const json_t *value) {
    SW_AUTO_FREE char *text =
        json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    return text ? XXH3_64bits(text, strlen(text)) : 0;
}

static void add_modes(const sw_eval_settings *settings, sw_round round, sw_rounds *rounds) {
    for (round.mode = 0; round.mode < SW_MODES; round.mode++)
        if (settings->modes[round.mode]) rounds->round[rounds->count++] = round;
}

void sw_rounds_list(const sw_eval_settings *settings, sw_rounds *rounds) {
    rounds->count = 0;
    add_modes(settings, (sw_round){.perturbation = settings->perturbation, .swept = -1}, rounds);
    rounds->unswept = rounds->count;
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        for (int level = 1; settings->sweep[kind] && level <= settings->levels; level++) {
            sw_round round = {.perturbation = settings->perturbation, .swept = kind};
            round.perturbation.strength[kind] = (float)level / settings->levels;
            add_modes(settings, round, rounds);
        }
}
