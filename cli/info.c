#include "cli/command.h"
#include "datagen/names.h"
#include "datagen/reader.h"
#include "prepare/scene.h"
#include "scenes/splats.h"

static json_t *totals_of(const sw_corpus_scene *scene) {
    return json_pack("{sI sI so sI sI}", "trajectories", (json_int_t)scene->trajectories, "frames",
                     (json_int_t)scene->frames, "hours",
                     sw_report_figure((double)scene->frames / SW_CONTROL_RATE / 3600), "shards",
                     (json_int_t)scene->shard_count, "bytes", (json_int_t)scene->bytes);
}

static json_t *cameras_of(const sw_rig *rig) {
    json_t *cameras = json_array();
    for (int i = 0; i < rig->count; i++)
        json_array_append_new(cameras, json_pack("{ss si si}", "name", rig->name[i], "width",
                                                 rig->camera[i].width, "height", rig->camera[i].height));
    return cameras;
}

static json_t *describe_corpus(const char *folder, sw_error *error) {
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(folder, error);
    if (!corpus) return nullptr;
    sw_corpus_scene all = {};
    json_t *scenes = json_array();
    for (const sw_corpus_scene *scene = corpus->scenes; scene < corpus->scenes + corpus->scene_count;
         scene++) {
        json_t *entry = json_pack("{ss ss so}", "name", scene->name, "source", scene->source, "hash",
                                  sw_json_hash(scene->hash));
        json_object_update_new(entry, totals_of(scene));
        json_array_append_new(scenes, entry);
        all.trajectories += scene->trajectories;
        all.frames += scene->frames;
        all.shard_count += scene->shard_count;
        all.bytes += scene->bytes;
    }
    const sw_corpus_settings *settings = &corpus->settings;
    json_t *report = json_pack("{ss}", "kind", "corpus");
    json_object_update_new(report, totals_of(&all));
    json_object_update_new(report, json_pack("{ss sb so so}", "images", sw_images_names[settings->images],
                                             "depth", settings->depth, "cameras", cameras_of(&settings->rig),
                                             "scenes", scenes));
    return report;
}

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
    if (sw_is_corpus(path)) return describe_corpus(path, error);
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

const sw_command sw_info_command = {{.name = "info",
                                     .usage = "PATH",
                                     .summary = "Describes a splat file, a prepared scene or a corpus.",
                                     .example = "garden.ply --json",
                                     .least_operands = 1,
                                     .most_operands = 1,
                                     .groups = {&sw_scene_options, &sw_general_options}},
                                    run};
