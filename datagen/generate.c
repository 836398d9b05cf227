// Writing a corpus: from the expert or another corpus through the pipeline, or from the caller's flights.
#include "core/error.h"
#include "core/work.h"
#include "datagen/forecast.h"
#include "datagen/pipeline.h"
#include "datagen/scene_name.h"
#include "datagen/settings.h"
#include "datagen/shard_writer.h"

#include <string.h>

// Finishes the turns that have nothing to write. `turn` is left all zero if none has.
static bool find_first_turn(sw_run *run, sw_turn *turn, double *set_up_seconds, const sw_work *work,
                            sw_error *error) {
    for (size_t source = 0; source < run->plan.count; source++) {
        const double start = sw_seconds();
        if (!sw_report(work, "Looking for missing shards", 0, 0, error) ||
            !sw_turn_begin(turn, run, source, work, error))
            return false;
        *set_up_seconds = sw_seconds() - start;
        if (turn->missing.count > 0) break;
        if (!sw_turn_finish(turn, error)) return false;
        sw_turn_end(turn);
    }
    return true;
}

static bool foresee(const sw_turn *turn, double set_up_seconds, const sw_work *work,
                    sw_generate_result *result, sw_error *error) {
    const sw_generate_def *def = &turn->run->def;
    sw_forecast *forecast = &result->forecast;
    result->renderers = turn->run->renderer_count;
    if (result->renderers) {
        result->device = sw_renderer_device(turn->renderers[0]);
        snprintf(result->hardware, sizeof result->hardware, "%s", sw_renderer_hardware(turn->renderers[0]));
    }
    if (!sw_forecast_run(turn, set_up_seconds, work, forecast, error)) return false;
    if (def->on_forecast) def->on_forecast(work ? work->user : nullptr, forecast);
    if (forecast->bytes <= forecast->free_bytes || def->force) return true;
    static const char *const SMALLER[] = {[SW_IMAGES_LOSSLESS] = "use --images jpeg or none",
                                          [SW_IMAGES_JPEG] = "use --images none",
                                          [SW_IMAGES_NONE] = "ask for fewer trajectories"};
    return sw_fail(error, SW_SYSTEM,
                   "%s would need about %s more, and its disk has %s free; free some space, %s, or start all "
                   "the same with --force.",
                   def->folder, sw_size_in_words(forecast->bytes).text,
                   sw_size_in_words(forecast->free_bytes).text, SMALLER[def->settings.images]);
}

static bool write_missing(sw_run *run, const sw_work *work, sw_generate_result *result, sw_error *error) {
    [[gnu::cleanup(sw_turn_end)]] sw_turn turn = {};
    double set_up_seconds = 0;
    if (!find_first_turn(run, &turn, &set_up_seconds, work, error)) return false;
    if (!turn.run) return true;
    if (result->forecast.trajectories == 0 && !foresee(&turn, set_up_seconds, work, result, error))
        return false;
    if (run->def.dry_run) return true;
    const double start = sw_seconds();
    const bool written = sw_pipeline_run(&turn, work, result, error);
    result->seconds += sw_seconds() - start;
    return written;
}

bool sw_corpus_generate(const sw_generate_def *def, const sw_work *work, sw_generate_result *result,
                        sw_error *error) {
    *result = (sw_generate_result){};
    [[gnu::cleanup(sw_run_end)]] sw_run run = {};
    bool sound = sw_run_begin(&run, def, work, error);
    // A second pass is needed only if another process, asked for fewer trajectories, took a shard's name.
    for (bool again = sound; again; again = sound && atomic_exchange(&run.falls_short, false))
        sound = write_missing(&run, work, result, error);
    result->kept = run.kept;
    return sound;
}

static bool check_given(const sw_given_flights *given, sw_error *error) {
    if (given->count < 1 || given->count > SW_MAX_SHARD_SIZE ||
        given->first > SW_MAX_TRAJECTORIES - given->count)
        return sw_fail(error, SW_BAD_ARGUMENT, "Give 1 to %d flights at a time, with numbers below %d.",
                       SW_MAX_SHARD_SIZE, SW_MAX_TRAJECTORIES);
    for (size_t i = 0; i < given->count; i++)
        if (given->flights[i]->frames == 0)
            return sw_fail(error, SW_BAD_ARGUMENT, "Flight %zu has no rows.", given->first + i);
    return sw_settings_check(given->settings, error) &&
           (!sw_needs_renderer(given->settings) ||
            sw_fail(error, SW_BAD_ARGUMENT, "Given flights are stored without pictures or depth."));
}

static json_t *entry_for(const sw_given_flights *given, json_t *settings, sw_error *error) {
    sw_generate_def def = {given->folder, given->sources, given->source_count};
    size_t source = 0;
    while (source < def.source_count && strcmp(def.sources[source], given->source) != 0) source++;
    if (source == def.source_count) def = (sw_generate_def){given->folder, &given->source, 1}, source = 0;
    json_auto_t *manifest = sw_manifest_for(given->folder, settings, error);
    return manifest ? sw_scene_entry(&def, source, given->scene, manifest, error) : nullptr;
}

static bool write_given(const sw_given_flights *given, const sw_shelf *shelf, sw_error *error) {
    const sw_shard shard = {given->first, given->count};
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory present = {};
    if (!sw_inventory_take(shelf, &present, error)) return false;
    for (size_t i = 0; i < present.list.count; i++) {
        const sw_shard other = present.list.shards[i];
        if (other.first == shard.first && other.count == shard.count) return true;
        if (other.first < sw_shard_end(shard) && shard.first < sw_shard_end(other))
            return sw_fail(error, SW_BAD_ARGUMENT, "%s/%s has some of the flights %zu to %zu already.",
                           shelf->corpus, shelf->name, shard.first, sw_shard_end(shard) - 1);
    }
    sw_shelf_tidy(shelf, shard);
    SW_AUTO(sw_shard_writer) *writer =
        sw_shard_writer_create(shelf, shard, given->scene, given->settings, nullptr, error);
    for (size_t i = 0; writer && i < given->count; i++) {
        const sw_take take = {given->settings, given->flights[i], .batch.count = given->flights[i]->frames};
        if (!sw_shard_writer_add(writer, &take, error)) return false;
    }
    return writer && sw_shard_writer_seal(writer, error) &&
           sw_shard_writer_commit(writer, &(sw_shard){}, error);
}

bool sw_corpus_add_flights(const sw_given_flights *given, sw_error *error) {
    if (!check_given(given, error)) return false;
    json_auto_t *settings = sw_settings_to_json(given->settings);
    json_auto_t *entry = entry_for(given, settings, error);
    if (!entry) return false;
    const sw_shelf shelf = {given->folder, json_string_value(json_object_get(entry, "name")),
                            given->scene->hash, settings};
    const bool is_entered = json_object_get(entry, "frames");
    return (is_entered || sw_manifest_update(&shelf, entry, nullptr, error)) &&
           write_given(given, &shelf, error) && sw_manifest_update(&shelf, entry, nullptr, error);
}
