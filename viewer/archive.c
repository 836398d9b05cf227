#include "viewer/archive.h"

#include "benchmark/contender.h"
#include "core/error.h"
#include "core/files.h"
#include "datagen/reader.h"
#include "imaging/perturb_settings.h"

#include <string.h>

static bool is_run(const char *folder) {
    SW_AUTO_FREE char *path = sw_run_path(folder, &(sw_error){});
    return path && sw_is_file(path);
}

bool sw_is_archive(const char *path) { return is_run(path) || sw_is_corpus(path); }

// A run keeps its flights as a corpus in a folder within, and either may be named.
static bool open_folders(sw_archive *archive, const char *folder, sw_error *error) {
    if (is_run(folder)) {
        SW_AUTO_FREE char *flights = sw_format(error, "%s/flights", folder);
        return flights && sw_results_read(&archive->results, folder, error) &&
               (archive->corpus = sw_corpus_open(flights, error));
    }
    archive->corpus = sw_corpus_open(folder, error);
    if (!archive->corpus) return false;
    if (archive->corpus->settings.task.purpose != SW_PURPOSE_BENCHMARK) return true;
    SW_AUTO_FREE char *run = sw_format(error, "%s/..", folder);
    return run && sw_results_read(&archive->results, run, error);
}

static void enter_scene(sw_archive *archive, int number) {
    const sw_corpus_scene *scene = &archive->corpus->scenes[number];
    const sw_rows *rows = &archive->results.rows;
    archive->scene_names[number] = scene->name;
    for (const sw_row *row = rows->row; rows->count && row < rows->row + rows->count; row++)
        if (row->scene_hash == scene->hash)
            archive->entries[archive->count++] =
                (sw_entry){number, row->trajectory, row->outcome, (float)row->steps / SW_CONTROL_RATE, row};
    if (rows->count) return;
    const sw_flight_summary *summary = scene->summaries;
    for (const sw_shard *shard = scene->shards; shard < scene->shards + scene->shard_count; shard++)
        for (size_t trajectory = shard->first; trajectory < sw_shard_end(*shard); trajectory++, summary++)
            archive->entries[archive->count++] =
                (sw_entry){number, (int)trajectory, SW_SUCCESS, (summary->frames - 1) / SW_CONTROL_RATE};
}

bool sw_archive_open(sw_archive *archive, const char *folder, const sw_scene_places *places,
                     sw_error *error) {
    *archive = (sw_archive){.sieve = {SW_ANY, SW_ANY, SW_ANY}};
    if (!open_folders(archive, folder, error)) return false;
    const sw_corpus *corpus = archive->corpus;
    size_t most = archive->results.rows.count;
    for (size_t i = 0; !archive->results.run && i < corpus->scene_count; i++)
        most += corpus->scenes[i].trajectories;
    archive->finder = sw_scene_finder_create(corpus, places, error);
    archive->scene_names = SW_NEW(const char *, corpus->scene_count + 1, error);
    archive->entries = SW_NEW(sw_entry, most, error);
    archive->listed = SW_NEW(size_t, most, error);
    if (!archive->finder || !archive->scene_names || !archive->entries || !archive->listed) return false;
    for (size_t i = 0; i < corpus->scene_count; i++) enter_scene(archive, (int)i);
    return archive->count > 0 || sw_fail(error, SW_BAD_INPUT, "%s holds no flights yet.", folder);
}

void sw_archive_end(sw_archive *archive) {
    sw_scene_finder_destroy(archive->finder);
    sw_corpus_destroy(archive->corpus);
    sw_results_end(&archive->results);
    free((void *)archive->scene_names);
    free(archive->entries);
    free(archive->listed);
}

static bool passes(int wanted, int value) { return wanted == SW_ANY || wanted == value; }

void sw_archive_sift(sw_archive *archive) {
    const sw_sieve sieve = archive->sieve;
    archive->listed_count = 0;
    for (size_t i = 0; i < archive->count; i++) {
        const sw_entry *entry = &archive->entries[i];
        if (passes(sieve.outcome, entry->outcome) && passes(sieve.scene, entry->scene) &&
            passes(sieve.mode, entry->row ? entry->row->mode : SW_MODE_POINT))
            archive->listed[archive->listed_count++] = i;
    }
}

static sw_sight sight_of(const sw_archive *archive, const sw_entry *entry) {
    const sw_corpus_settings *settings = &archive->corpus->settings;
    sw_sight sight = {settings->rig, settings->perturbation, .corpus = archive->corpus,
                      .clip = {entry->scene, entry->trajectory, .count = 1}};
    const sw_row *row = entry->row;
    if (!row) return sight;
    const float rate = (float)json_number_value(sw_results_setting(&archive->results, "setup", "policy_hz"));
    sight.is_policy = true, sight.mode = row->mode;
    sight.inputs = sw_pictures_of_inputs(sw_results_setting(&archive->results, "policy", "inputs"));
    sight.manner = sw_manner_of(&(sw_needs){}, false, sw_clamp(rate, 1e-3f, SW_CONTROL_RATE));
    if (row->swept >= 0) sight.perturbation.strength[row->swept] = row->strength;
    return sight;
}

bool sw_archive_read(const sw_archive *archive, const sw_entry *entry, const sw_task *task, sw_take *take,
                     sw_error *error) {
    SW_AUTO(sw_flight) *flight =
        sw_corpus_read_flight(archive->corpus, entry->scene, entry->trajectory, error);
    const sw_sight sight = sight_of(archive, entry);
    if (!flight || !sw_take_begin(take, task, &flight->episode, &flight->path, &sight, error)) return false;
    const sw_row *row = entry->row;
    char swept[48] = "";
    if (row && row->swept >= 0)
        snprintf(swept, sizeof swept, ", %s %.2g", sw_perturbation_names[row->swept], row->strength);
    snprintf(take->name, sizeof take->name, "%.80s %d%s%s%s", archive->scene_names[entry->scene],
             entry->trajectory, row ? ", " : "", row ? sw_mode_names[row->mode] : "", swept);
    take->outcome = entry->outcome;
    return sw_take_copy(take, flight, error);
}
