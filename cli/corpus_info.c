#include "cli/corpus_info.h"

#include "cli/corpus_options.h"
#include "core/files.h"
#include "core/work.h"
#include "datagen/names.h"
#include "datagen/overview.h"
#include "datagen/reader.h"
#include "imaging/image.h"
#include "prepare/scene.h"

constexpr size_t MOST_MAPPED_FLIGHTS = 1000;

static const float PERCENTILES[] = {0, 5, 50, 95, 100};

static const struct measure {
    const char *key;
    size_t offset; // in an sw_flight_summary
} MEASURES[] = {{"frames", offsetof(sw_flight_summary, frames)},
                {"route_length_m", offsetof(sw_flight_summary, route_length)},
                {"mean_speed_m_s", offsetof(sw_flight_summary, mean_speed)},
                {"top_speed_m_s", offsetof(sw_flight_summary, top_speed)},
                {"least_clearance_m", offsetof(sw_flight_summary, least_clearance)}};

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

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// `values` has room for all the corpus's flights, of which there is one at least.
static json_t *spread_of(const sw_corpus *corpus, size_t offset, float *values) {
    size_t count = 0;
    for (const sw_corpus_scene *scene = corpus->scenes; scene < corpus->scenes + corpus->scene_count; scene++)
        for (size_t i = 0; i < scene->trajectories; i++)
            values[count++] = *(const float *)((const char *)&scene->summaries[i] + offset);
    qsort(values, count, sizeof *values, ascending);
    json_t *spread = json_array();
    for (size_t i = 0; i < SW_COUNT(PERCENTILES); i++)
        json_array_append_new(
            spread, sw_report_figure(values[(size_t)(PERCENTILES[i] / 100.0 * (double)(count - 1) + 0.25)]));
    return spread;
}

static bool add_spreads(json_t *report, const sw_corpus *corpus, size_t flights, sw_error *error) {
    if (flights == 0) return true;
    SW_AUTO_FREE float *values = SW_NEW(float, flights, error);
    if (!values) return false;
    json_t *spreads = json_pack("{so}", "percentiles", sw_json_floats(PERCENTILES, SW_COUNT(PERCENTILES)));
    for (const struct measure *each = MEASURES; each < MEASURES + SW_COUNT(MEASURES); each++)
        json_object_set_new(spreads, each->key, spread_of(corpus, each->offset, values));
    json_object_set_new(report, "flights", spreads);
    return true;
}

static bool draw_maps(const sw_arguments *arguments, const sw_corpus *corpus, const char *folder,
                      const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_scene_operands(arguments, error);
    if (!sources) return false;
    const sw_scene_places places = sw_options_places(sources);
    SW_AUTO(sw_scene_finder) *finder = sw_scene_finder_create(corpus, &places, error);
    for (size_t i = 0; finder && i < corpus->scene_count; i++) {
        if (!sw_report(work, "Drawing maps", i, corpus->scene_count, error)) return false;
        SW_AUTO(sw_scene) *scene = sw_scene_find(finder, i, work, error);
        SW_AUTO(sw_image) *map =
            scene ? sw_flight_map(corpus, i, scene, MOST_MAPPED_FLIGHTS, work, error) : nullptr;
        SW_AUTO_FREE char *path =
            map ? sw_format(error, "%s/%s.png", folder, corpus->scenes[i].name) : nullptr;
        if (!path || !sw_make_folder(folder, error) ||
            !sw_png_write(path, map->rgb, map->width, map->height, error))
            return false;
    }
    return finder;
}

json_t *sw_corpus_info(const sw_arguments *arguments, const char *maps, const sw_work *work,
                       sw_error *error) {
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(arguments->operands[0], error);
    if (!corpus || (maps && !draw_maps(arguments, corpus, maps, work, error))) return nullptr;
    sw_corpus_scene all = {};
    json_auto_t *scenes = json_array();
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
    // People read the end of a long report, so the totals come after the scenes.
    json_auto_t *report = json_pack("{ss sO so ss sb}", "kind", "corpus", "scenes", scenes, "cameras",
                                    cameras_of(&settings->rig), "images", sw_images_names[settings->images],
                                    "depth", settings->depth);
    json_object_update_new(report, totals_of(&all));
    if (maps) json_object_set_new(report, "maps", sw_json_text(maps));
    return add_spreads(report, corpus, all.trajectories, error) ? json_incref(report) : nullptr;
}
