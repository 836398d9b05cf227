#include "benchmark/contender.h"
#include "cli/command.h"
#include "cli/eval.h"
#include "datagen/overview.h"
#include "datagen/reader.h"
#include "imaging/image.h"
#include "prepare/scene.h"

static const char *const WORLD = "builtin:indoor-0";
constexpr size_t FLIGHTS = 4;
constexpr int EPISODES = 8; // under each seed
constexpr int MOST_STEPS = 1000;

static const char *output = "splatwing-demo";

// Takes the picture over, and lists its file in the report.
static bool save(sw_image *drawn, const char *name, json_t *report, sw_error *error) {
    SW_AUTO(sw_image) *picture = drawn;
    SW_AUTO_FREE char *path = picture ? sw_format(error, "%s/%s.png", output, name) : nullptr;
    if (!path) return false;
    json_object_set_new(report, name, sw_json_text(path));
    return sw_png_write(path, picture->rgb, picture->width, picture->height, error);
}

static bool save_pictures(const char *folder, const sw_scene *scene, const sw_work *work, json_t *report,
                          sw_error *error) {
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(folder, error);
    if (!corpus) return false;
    size_t number = 0; // the user may have added scenes since the last demo
    while (number < corpus->scene_count && corpus->scenes[number].hash != scene->hash) number++;
    return save(sw_flight_map(corpus, number, scene, FLIGHTS, work, error), "map", report, error) &&
           save(sw_frame_sheet(corpus, number, FLIGHTS, error), "frames", report, error);
}

// examples/avoid_by_depth.c is built into this program, and here runs without a host.
static json_t *fly_example(const sw_scene *scene, const sw_work *work, sw_error *error) {
    sw_policy policy = {};
    sw_policy_open(&policy, "");
    SW_AUTO_FREE char *folder = sw_format(error, "%s/benchmark", output);
    SW_AUTO(sw_contender) *contender =
        folder ? sw_contender_open(&(sw_contender_def){"avoid_by_depth", .policy = &policy}, work, error)
               : nullptr;
    if (!contender) return nullptr;
    sw_eval_def def = {folder, &WORLD, 1, .scenes = (const sw_scene *[]){scene},
                       .settings = sw_eval_settings_for(contender)};
    def.settings.modes[SW_MODE_IMAGE] = def.settings.modes[SW_MODE_FREE] = false;
    def.settings.episodes = EPISODES, def.settings.task.rules.max_steps = MOST_STEPS;
    def.settings.renderer = sw_options_renderer();
    sw_eval_result result;
    return sw_eval(contender, &def, work, &result, error) ? sw_report_benchmark(folder, &result, error)
                                                          : nullptr;
}

static json_t *run(const sw_arguments *, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE char *folder = sw_format(error, "%s/corpus", output);
    SW_AUTO(sw_scene) *scene = folder ? sw_scene_open(WORLD, nullptr, nullptr, work, error) : nullptr;
    if (!scene) return nullptr;
    sw_generate_def def = {folder,
                           &WORLD,
                           1,
                           .scenes = (const sw_scene *[]){scene},
                           .settings = sw_corpus_settings_default(),
                           .trajectories = FLIGHTS};
    def.settings.images = SW_IMAGES_JPEG;
    def.settings.renderer = sw_options_renderer();
    sw_generate_result result;
    if (!sw_corpus_generate(&def, work, &result, error)) return nullptr;
    json_auto_t *report = sw_report_run(folder, &result);
    if (!save_pictures(folder, scene, work, report, error)) return nullptr;
    json_auto_t *benchmark = fly_example(scene, work, error);
    if (sw_options.json) json_object_set(report, "benchmark", benchmark);
    return json_object_set(report, "report", json_object_get(benchmark, "report")) == 0 ? json_incref(report)
                                                                                        : nullptr;
}

static const sw_option_group OPTIONS = {
    "Demo:",
    (const sw_option[]){
        {"output", "DIR", "where to write (default splatwing-demo)", SW_OPTION_TEXT, &output, .letter = 'o'},
        {},
    }};

const sw_command sw_demo_command = {
    {.name = "demo",
     .usage = "[-o DIR]",
     .summary = "Makes a small corpus in a built-in world, and a small benchmark with its report.",
     .example = "-o demo",
     .groups = {&OPTIONS, &sw_renderer_options, &sw_general_options}},
    run};
