#include "cli/corpus_info.h"
#include "core/error.h"
#include "datagen/reader.h"
#include "prepare/scene.h"
#include "scenes/splats.h"

static const char *maps;

static json_t *describe_capture(const char *path, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_splats) *splats = sw_splats_read(path, sw_options.import.level, work, error);
    return splats ? sw_report_splats(splats) : nullptr;
}

static bool asks_for_a_scene(const sw_import_def *import) {
    return sw_import_hash(import) != sw_import_hash(&(sw_import_def){.level = import->level}) ||
           *import->capture_poses || *import->mesh;
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    const char *path = arguments->operands[0];
    if (sw_is_corpus(path)) return sw_corpus_info(arguments, maps, work, error);
    if (!sw_corpus_check_path(path, error)) return nullptr;
    if (arguments->count > 1 || maps) {
        sw_error_set(error, SW_BAD_ARGUMENT,
                     "Too many arguments: %s is no corpus, so it takes no scenes or --maps.", path);
        return nullptr;
    }
    const bool is_capture = !sw_is_meant_as_prepared(path) && !sw_is_built_in(path);
    if (is_capture && !asks_for_a_scene(&sw_options.import)) return describe_capture(path, work, error);
    SW_AUTO(sw_scene) *scene = sw_scene_open(path, &sw_options.import, sw_cache_folder(), work, error);
    if (scene) return sw_report_scene(scene);
    if (!is_capture || error->status != SW_BAD_INPUT) return nullptr;
    // A capture that can be read but not flown in is still described.
    json_auto_t *reason = sw_json_text(error->message);
    json_t *report = describe_capture(path, work, error);
    json_object_set(report, "not_flyable", reason);
    return report;
}

static const sw_option_group OPTIONS = {
    "For a corpus:", (const sw_option[]){
                         {"maps", "DIR", "draws the flights on a map of each scene", SW_OPTION_TEXT, &maps},
                         {},
                     }};

const sw_command sw_info_command = {{.name = "info",
                                     .usage = "PATH [SCENE...]",
                                     .summary = "Describes a splat file, a prepared scene or a corpus.",
                                     .example = "garden.ply --json",
                                     .least_operands = 1,
                                     .most_operands = SIZE_MAX,
                                     .groups = {&OPTIONS, &sw_scene_options, &sw_general_options}},
                                    run};
