#include "benchmark/ledger.h"

#include "benchmark/fleet.h"
#include "benchmark/gallery.h"
#include "core/error.h"
#include "core/files.h"
#include "core/work.h"
#include "datagen/scene_name.h"

#include <float.h>
#include <string.h>

constexpr size_t SHARD_SIZE = 128;   // flights
constexpr size_t STRIPS_IN_MODE = 6; // over all scenes, but each scene gets one at least

typedef struct scoring {
    const sw_ledger_def *def;
    sw_row *rows; // (jobs)
    size_t first;
    sw_flight *flights[SHARD_SIZE];
} scoring;

static bool score_one(void *user, size_t index, sw_error *error) {
    scoring *self = user;
    const size_t job = self->first + index;
    if (!sw_score(sw_venue_job(self->def->venue, job), self->def->records[job], &self->rows[job],
                  &self->flights[index], error))
        return false;
    if (self->def->contender->built_in != SW_NOT_BUILT_IN) self->rows[job].policy_ms = NAN;
    return true;
}

static void end_scoring(scoring *self) {
    for (size_t i = 0; i < SHARD_SIZE; i++) sw_flight_destroy(self->flights[i]);
}

static bool store_flights(const scoring *scored, size_t count, sw_error *error) {
    const sw_ledger_def *def = scored->def;
    const sw_eval_settings *given = def->venue->settings;
    sw_corpus_settings settings = sw_corpus_settings_default();
    settings.task = given->task, settings.rig = sw_rig_of(given->camera), settings.renderer = given->renderer;
    settings.perturbation = given->perturbation;
    settings.images = SW_IMAGES_NONE, settings.shard_size = SHARD_SIZE;
    SW_AUTO_FREE char *folder = sw_format(error, "%s/flights", def->run->folder);
    const char *const *sources = def->run->sources;
    return folder && sw_corpus_add_flights(&(sw_given_flights){folder, sources[def->scene], def->venue->scene,
                                                               &settings, scored->first, scored->flights,
                                                               count, sources, def->scene_count},
                                           error);
}

static bool score_all(const sw_ledger_def *def, sw_row *rows, sw_gallery *gallery, const sw_work *work,
                      sw_error *error) {
    const size_t jobs = sw_venue_jobs(def->venue);
    for (size_t first = 0; first < jobs; first += SHARD_SIZE) {
        [[gnu::cleanup(end_scoring)]] scoring scored = {def, rows, first};
        const size_t count = sw_min_size(SHARD_SIZE, jobs - first);
        if (!sw_report(work, "Scoring", first, jobs, error) ||
            !sw_for_each(count, sw_threads(work), score_one, &scored, error) ||
            !store_flights(&scored, count, error))
            return false;
        for (size_t i = 0; i < count; i++)
            sw_gallery_add_track(gallery, sw_venue_job(def->venue, first + i), &rows[first + i],
                                 scored.flights[i]);
    }
    return true;
}

// Evenly spaced among a mode's failures. A sweep's are shown only if there are no others.
static bool film_failures(const sw_ledger_def *def, const sw_row *rows, sw_mode mode, sw_gallery *gallery,
                          const sw_work *work, sw_error *error) {
    const size_t jobs = sw_venue_jobs(def->venue);
    SW_AUTO_FREE size_t *failures = SW_NEW(size_t, jobs, error);
    if (!failures) return false;
    size_t count = 0;
    for (size_t job = 0; job < jobs; job++)
        if (rows[job].mode == mode && rows[job].outcome != SW_SUCCESS &&
            (count == 0 || (rows[job].swept < 0) == (rows[failures[0]].swept < 0)))
            failures[count++] = job;
    const size_t strips = sw_min_size(count, (STRIPS_IN_MODE + def->scene_count - 1) / def->scene_count);
    for (size_t strip = 0; strip < strips; strip++) {
        const sw_job job = sw_venue_job(def->venue, failures[strip * count / strips]);
        SW_AUTO(sw_flight) *flight = nullptr;
        sw_row row;
        if (!sw_score(job, def->records[job.number], &row, &flight, error) ||
            !sw_gallery_add_strip(gallery, def->venue, job, &row, flight, work, error))
            return false;
    }
    return true;
}

static json_t *rows_to_json(const sw_row *rows, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, sw_row_to_json(&rows[i]));
    return list;
}

typedef struct baseline {
    const sw_venue *venue;
    sw_row *rows;
} baseline;

static bool keep_baseline(void *user, const sw_record *record, sw_error *error) {
    const baseline *self = user;
    sw_row *row = &self->rows[record->job];
    if (!sw_score(sw_venue_job(self->venue, record->job), record, row, nullptr, error)) return false;
    row->policy_ms = NAN;
    return true;
}

// They see no pictures, so no sweep concerns them.
static json_t *fly_baselines(sw_venue *venue, const sw_work *work, sw_error *error) {
    const size_t count = venue->rounds->unswept * venue->courses.count;
    SW_AUTO_FREE size_t *jobs = SW_NEW(size_t, count, error);
    SW_AUTO_FREE sw_row *rows = SW_NEW(sw_row, count, error);
    if (!jobs || !rows) return nullptr;
    for (size_t job = 0; job < count; job++) jobs[job] = job;
    json_auto_t *all = json_object();
    for (int i = 0; i < SW_BASELINE_COUNT; i++) {
        sw_mission mission = {
            venue, jobs, count, keep_baseline, &(baseline){venue, rows}, work, "Flying the baselines"};
        if (!sw_fly_built_in(&mission, SW_BASELINES[i], 0, error)) return nullptr;
        json_object_set_new(all, sw_built_in_policies[SW_BASELINES[i]], rows_to_json(rows, count));
    }
    return json_incref(all);
}

bool sw_ledger_write(const sw_ledger_def *def, const char *path, const sw_work *work, sw_error *error) {
    sw_venue *venue = def->venue;
    const size_t jobs = sw_venue_jobs(venue);
    SW_AUTO_FREE sw_row *rows = SW_NEW(sw_row, jobs, error);
    [[gnu::cleanup(sw_gallery_end)]] sw_gallery gallery = {};
    if (!rows || !sw_gallery_begin(&gallery, venue->scene, work, error) ||
        !score_all(def, rows, &gallery, work, error))
        return false;
    for (sw_mode mode = 0; mode < SW_MODES; mode++)
        if (!film_failures(def, rows, mode, &gallery, work, error)) return false;
    json_auto_t *baselines = fly_baselines(venue, work, error), *hash = sw_json_hash(venue->scene->hash);
    json_auto_t *name = sw_plain_scene_name(def->run->sources[def->scene]);
    if (!baselines) return false;
    json_auto_t *ledger = json_pack(
        "{ss sO so so so so sO sO}", "name", def->name, "hash", hash, "seen_in_training",
        sw_contender_has_seen(def->contender, "hash", hash), "namesake_in_training",
        sw_contender_has_seen(def->contender, "name", name), "episodes", sw_courses_to_json(&venue->courses),
        "rows", rows_to_json(rows, jobs), "baselines", baselines, "gallery", gallery.json);
    SW_AUTO_FREE char *text = json_dumps(ledger, JSON_COMPACT | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    return text ? sw_file_write(path, text, strlen(text), error)
                : sw_fail(error, SW_NO_MEMORY, "Out of memory.");
}
