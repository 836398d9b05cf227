#include "cli/corpus_options.h"
#include "cli/progress.h"
#include "core/error.h"
#include "core/memory.h"

static struct {
    int replays, redraws;
    bool files_only;
} options;

static void add_fault(void *faults, const char *sentence) {
    json_array_append_new(faults, sw_json_text(sentence));
}

// People get a line for each fault, ahead of the totals.
static bool print_failed(json_t *report, json_t *faults, sw_error *error) {
    sw_progress_end();
    for (size_t i = 0; !sw_options.json && i < json_array_size(faults); i++) {
        json_auto_t *line = json_pack("{sO}", "fault", json_array_get(faults, i));
        if (!sw_report_print(line, false, error)) return false;
    }
    if (!sw_options.json) json_object_set_new(report, "faults", json_integer(json_array_size(faults)));
    return sw_report_print(report, sw_options.json, error);
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_scene_operands(arguments, error);
    if (!sources) return nullptr;
    json_auto_t *faults = json_array();
    const sw_verify_def def = {.folder = arguments->operands[0],
                               .places = sw_options_places(sources),
                               .files_only = options.files_only,
                               .replays = options.replays,
                               .redraws = options.redraws,
                               .renderer = sw_options_renderer(),
                               .on_fault = add_fault,
                               .user = faults};
    sw_verify_result found;
    if (!sw_corpus_verify(&def, work, &found, error)) return nullptr;
    json_auto_t *report = json_pack(
        "{so sb sI sI sI sI sI sI sI sI}", "corpus", sw_json_text(def.folder), "sound", found.faults == 0,
        "shards", (json_int_t)found.shards, "trajectories", (json_int_t)found.trajectories, "frames",
        (json_int_t)found.frames, "bytes", (json_int_t)found.bytes, "scenes_checked",
        (json_int_t)found.scenes_checked, "scenes_not_found", (json_int_t)found.scenes_not_found,
        "flights_replayed", (json_int_t)found.replayed, "frames_redrawn", (json_int_t)found.redrawn);
    if (sw_options.json) json_object_set(report, "faults", faults);
    if (found.faults == 0) return json_incref(report);
    if (print_failed(report, faults, error))
        sw_error_set(error, SW_BAD_INPUT, "%s has %zu fault%s.", def.folder, found.faults,
                     found.faults > 1 ? "s" : "");
    return nullptr;
}

static const sw_option_group OPTIONS = {
    "Verify:",
    (const sw_option[]){
        {"replay", "N", "flies N flights of each scene again", SW_OPTION_WHOLE, &options.replays, 0, 1e9},
        {"redraw", "N", "draws N frames of each scene again", SW_OPTION_WHOLE, &options.redraws, 0, 1e9},
        {"files-only", nullptr, "leaves the scenes unopened", SW_OPTION_FLAG, &options.files_only},
        {},
    }};

const sw_option_group sw_place_options = {
    "Finding a capture:",
    (const sw_option[]){
        {"mesh", "FILE", "the mesh that it was prepared with", SW_OPTION_PATH, sw_options.import.mesh},
        {"capture-poses", "PATH", "likewise, its camera files", SW_OPTION_PATH,
         sw_options.import.capture_poses},
        {},
    }};

const sw_command sw_verify_command = {
    {.name = "verify",
     .usage = "CORPUS [SCENE...]",
     .summary = "Checks every byte of a corpus and its scenes, and names each fault.",
     .example = "corpus garden.h5 --replay 10 --redraw 10",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&OPTIONS, &sw_place_options, &sw_renderer_options, &sw_general_options}},
    run};
