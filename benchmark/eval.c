// A run, scene by scene: find the flights that are missing, fly them, and score the scene once all are there.
#include "benchmark/fleet.h"
#include "benchmark/journal.h"
#include "benchmark/ledger.h"
#include "benchmark/outputs.h"
#include "core/difference.h"
#include "core/error.h"
#include "core/work.h"
#include "datagen/names.h"
#include "datagen/scene_name.h"
#include "imaging/perturb_settings.h"
#include "prepare/scene.h"
#include "splatwing/worlds.h"

#include <string.h>
#include <unistd.h>

static const char *const OUTPUTS[] = {"episodes.json", "episodes.csv", "report.html", "summary.json"};
constexpr size_t PROGRESS_STEPS = 100'000; // to a scene

typedef struct run {
    sw_contender *contender;
    const sw_eval_def *def;
    const sw_work *work;
    sw_eval_result *result;
    sw_eval_settings settings; // with the camera at the policy's size
    sw_rounds rounds;
    size_t scenes;  // that get an episode
    json_t *record; // run.json
    json_t *episodes_file;
    char *scenes_folder;
    uint64_t *hashes; // (scenes) of those that were opened
} run;

static void end_run(run *self) {
    json_decref(self->record);
    json_decref(self->episodes_file);
    free(self->scenes_folder);
    free(self->hashes);
}

// ---- run.json

// Namesakes are numbered.
static json_t *name_scenes(const run *self) {
    json_auto_t *plain = json_array();
    json_t *names = json_array();
    for (size_t scene = 0; scene < self->scenes; scene++) {
        json_t *name = sw_plain_scene_name(self->def->sources[scene]);
        int earlier = 0;
        for (size_t other = 0; other < scene; other++)
            earlier += json_equal(name, json_array_get(plain, other));
        json_array_append_new(names, earlier ? json_sprintf("%s (%d)", json_string_value(name), earlier + 1)
                                             : json_incref(name));
        json_array_append_new(plain, name);
    }
    return names;
}

static json_t *describe_setup(const run *self) {
    const sw_eval_settings *settings = &self->settings;
    json_t *modes = json_array(), *sweep = json_array();
    for (sw_mode mode = 0; mode < SW_MODES; mode++)
        if (settings->modes[mode]) json_array_append_new(modes, json_string(sw_mode_names[mode]));
    for (int kind = 0; kind < SW_PERTURBATION_KINDS; kind++)
        if (settings->sweep[kind]) json_array_append_new(sweep, json_string(sw_perturbation_names[kind]));
    const int levels = json_array_size(sweep) ? settings->levels : 0;
    json_t *setup =
        json_pack("{so so so so so si}", "modes", modes, "policy_hz",
                  sw_json_float((float)sw_asking_rate(&self->contender->needs, settings->policy_rate)),
                  "latency", sw_json_float(settings->task.conditions.latency), "perturbation",
                  sw_perturbation_to_json(&settings->perturbation), "sweep", sweep, "levels", levels);
    json_object_update_new(setup, sw_picture_settings_to_json(settings));
    return setup;
}

static json_t *describe(const run *self) {
    return json_pack("{ss so so so so so so si sO?}", "format", sw_run_format, "protocol",
                     sw_protocol_to_json(&self->settings), "policy", sw_contender_to_json(self->contender),
                     "setup", describe_setup(self), "overrides",
                     sw_contender_overrides(self->contender, &self->settings), "scenes", name_scenes(self),
                     "import", sw_import_to_json(&self->def->import), "worlds_version", SW_WORLDS_VERSION,
                     "episodes_file", json_object_get(self->episodes_file, "hash"));
}

static bool check_unclaimed(const char *folder, sw_error *error) {
    for (size_t i = 0; i < SW_COUNT(OUTPUTS); i++) {
        SW_AUTO_FREE char *path = sw_format(error, "%s/%s", folder, OUTPUTS[i]);
        if (!path) return false;
        if (access(path, F_OK) == 0)
            return sw_fail(
                error, SW_BAD_INPUT,
                "%s would be overwritten, and no run.json lies beside it; write to another folder.", path);
    }
    return true;
}

// A folder is claimed only once its episodes are drawn, so that settings which cannot be flown leave no
// trace.
static bool check_folder(const run *self, bool claim, sw_error *error) {
    const char *folder = self->def->folder;
    SW_AUTO_FREE char *path = sw_run_path(folder, error);
    if (!path || (claim && !(sw_make_folder(folder, error) && sw_make_folder(self->scenes_folder, error))))
        return false;
    if (!sw_is_file(path))
        return check_unclaimed(folder, error) && (!claim || sw_json_write(path, self->record, error));
    json_auto_t *stored = sw_json_read(path, error);
    sw_difference found;
    return stored &&
           (!sw_json_differ(stored, self->record, &found) ||
            sw_fail(
                error, SW_BAD_INPUT,
                "%s holds a run with other settings (%s: %s there, %s now); repeat its settings, or write to "
                "another folder.",
                folder, found.place, found.first, found.second));
}

static bool check_episodes_file(run *self, sw_error *error) {
    const char *path = self->def->episodes_file;
    self->episodes_file = sw_episodes_file_read(path, error);
    if (!self->episodes_file) return false;
    json_auto_t *protocol = sw_protocol_to_json(&self->settings);
    sw_difference found;
    if (sw_json_differ(json_object_get(self->episodes_file, "protocol"), protocol, &found))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "%s was made with other settings (%s: %s there, %s now); leave that option out.", path,
                       found.place, found.first, found.second);
    const size_t scenes = json_array_size(json_object_get(self->episodes_file, "scenes"));
    return scenes == self->scenes ||
           sw_fail(error, SW_BAD_INPUT, "%s has %zu scene(s), not %zu; give the ones that it lists.", path,
                   scenes, self->scenes);
}

// ---- One scene

typedef struct turn {
    run *run;
    size_t scene;
    sw_scene *opened; // unless it is the caller's
    sw_venue venue;
    sw_journal journal;
    sw_logbook logbook;
    size_t wanted; // jobs of this part
} turn;

static void end_turn(turn *self) {
    sw_logbook_end(&self->logbook);
    sw_journal_close(&self->journal);
    sw_venue_end(&self->venue);
    sw_scene_destroy(self->opened);
}

// The scenes lie end to end, and the row is cut into equal parts, so that a part needs few of them. This is
// where a part begins within one scene of `length`.
static size_t cut(const run *self, int part, size_t scene, size_t length) {
    const __int128 parts = sw_max_int(self->def->parts, 1),
                   inside = (__int128)part * self->scenes - scene * parts;
    return inside <= 0 ? 0 : inside >= parts ? length : (size_t)((inside * length + parts - 1) / parts);
}

static bool is_in_part(const run *self, size_t scene) {
    return cut(self, self->def->part, scene, SIZE_MAX) < cut(self, self->def->part + 1, scene, SIZE_MAX);
}

// Turns the progress through one scene's missing jobs into the whole part's.
static bool report_flying(void *user, const char *stage, size_t done, size_t total) {
    const turn *self = user;
    const run *all = self->run;
    size_t before = 0, scenes = 0;
    for (size_t scene = 0; total && scene < all->scenes; scene++)
        if (is_in_part(all, scene)) scenes++, before += scene < self->scene;
    const size_t within = total ? PROGRESS_STEPS * (self->wanted - total + done) / self->wanted : 0;
    return sw_report(all->work, stage, PROGRESS_STEPS * before + within, PROGRESS_STEPS * scenes,
                     &(sw_error){});
}

static void pass_warning(void *user, const char *sentence) {
    const sw_work *work = ((const turn *)user)->run->work;
    if (work && work->warn) work->warn(work->user, sentence);
}

static const sw_scene *open_scene(turn *self, sw_error *error) {
    run *all = self->run;
    const sw_eval_def *def = all->def;
    if (!def->scenes)
        self->opened =
            sw_scene_open(def->sources[self->scene], &def->import, def->cache_folder, all->work, error);
    const sw_scene *scene = def->scenes ? def->scenes[self->scene] : self->opened;
    for (size_t other = 0; scene && other < self->scene; other++)
        if (all->hashes[other] == scene->hash)
            return sw_error_set(error, SW_BAD_ARGUMENT, "%s and %s are the same scene; name it once.",
                                def->sources[other], def->sources[self->scene]),
                   nullptr;
    if (scene) all->hashes[self->scene] = scene->hash;
    return scene;
}

static bool set_courses(turn *self, sw_error *error) {
    const run *all = self->run;
    sw_venue *venue = &self->venue;
    return all->episodes_file
               ? sw_courses_take(venue->task, all->episodes_file, all->def->episodes_file,
                                 all->def->sources[self->scene], &venue->courses, all->work, error)
               : sw_courses_draw(venue->task, &all->settings, all->scenes, self->scene, &venue->courses,
                                 all->work, error);
}

static bool read_journals(turn *self, sw_error *error) {
    sw_logbook_end(&self->logbook);
    return sw_logbook_read(&self->logbook, self->run->scenes_folder, self->venue.scene->hash,
                           sw_venue_jobs(&self->venue), error);
}

static bool prepare_pictures(turn *self, sw_error *error) {
    const run *all = self->run;
    const sw_needs *needs = &all->contender->needs;
    sw_venue *venue = &self->venue;
    if (!sw_needs_pictures(needs)) return true;
    if (!sw_venue_renderer(venue, all->work, error)) return false;
    all->result->device = sw_renderer_device(venue->renderer);
    snprintf(all->result->hardware, sizeof all->result->hardware, "%s",
             sw_renderer_hardware(venue->renderer));
    return !(needs->inputs & SW_INPUT_GOAL_RGB && all->settings.modes[SW_MODE_IMAGE]) ||
           sw_courses_add_subgoals(venue->task, &venue->courses, all->work, error);
}

// Nothing tells one attached program from another, so its user must vouch for the earlier flights.
static bool keep_flights(run *self, size_t count, sw_error *error) {
    self->result->kept += count;
    return count == 0 || self->def->resume || is_known_again(self->contender) ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s holds flights that may be another policy's; add --resume if they are this one's, or "
                   "write to another folder.",
                   self->def->folder);
}

static bool fly_missing(turn *self, sw_error *error) {
    run *all = self->run;
    const sw_eval_def *def = all->def;
    const size_t jobs = sw_venue_jobs(&self->venue), first = cut(all, def->part, self->scene, jobs);
    self->wanted = cut(all, def->part + 1, self->scene, jobs) - first;
    SW_AUTO_FREE size_t *missing = SW_NEW(size_t, self->wanted, error);
    if (!missing || !read_journals(self, error)) return false;
    const sw_work work = {sw_threads(all->work), report_flying, self, pass_warning};
    sw_mission mission = {&self->venue, missing, 0, sw_journal_keep, &self->journal, &work, "Flying"};
    for (size_t job = first; job < first + self->wanted; job++)
        if (!self->logbook.records[job]) missing[mission.count++] = job;
    if (!keep_flights(all, self->wanted - mission.count, error)) return false;
    if (mission.count == 0) return true;
    if (!prepare_pictures(self, error) ||
        !sw_journal_open(&self->journal, all->scenes_folder, self->venue.scene->hash, error))
        return false;
    const double start = sw_seconds();
    if (!sw_fly_contender(&mission, all->contender, def->batch, def->count_faults, error)) return false;
    all->result->seconds += sw_seconds() - start, all->result->flown += mission.count,
        all->result->views += mission.views;
    sw_journal_close(&self->journal); // so that other machines see it
    return read_journals(self, error);
}

// A world is the same by its name and version, but a file may have changed under its name.
static bool keep_finished(turn *self, const char *path, sw_error *error) {
    run *all = self->run;
    const char *source = all->def->sources[self->scene];
    json_auto_t *ledger = sw_json_read(path, error);
    if (!ledger) return false;
    uint64_t hash = 0;
    sw_json_to_u64(json_object_get(ledger, "hash"), 16, &hash);
    const size_t jobs = json_array_size(json_object_get(ledger, "rows"));
    const size_t share =
        cut(all, all->def->part + 1, self->scene, jobs) - cut(all, all->def->part, self->scene, jobs);
    if (!keep_flights(all, share, error)) return false;
    if (sw_is_built_in(source))
        all->hashes[self->scene] = hash;
    else if (!open_scene(self, error))
        return false;
    sw_journals_remove(all->scenes_folder, hash);
    return all->hashes[self->scene] == hash ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s is not the scene that the run in %s flew in; write to another folder.", source,
                   all->def->folder);
}

static bool take_turn(run *all, size_t index, sw_error *error) {
    [[gnu::cleanup(end_turn)]] turn self = {all, index};
    SW_AUTO_FREE char *path = sw_ledger_path(all->def->folder, index, error);
    if (!path) return false;
    if (sw_is_file(path)) return keep_finished(&self, path, error);
    const sw_scene *scene = open_scene(&self, error);
    if (!scene || !sw_venue_begin(&self.venue, scene, &all->settings, &all->rounds, all->work, error) ||
        !set_courses(&self, error) || !check_folder(all, true, error) || !fly_missing(&self, error))
        return false;
    if (self.logbook.found == sw_venue_jobs(&self.venue)) {
        const char *name = json_string_value(json_array_get(json_object_get(all->record, "scenes"), index));
        if (!sw_ledger_write(&(sw_ledger_def){all->def, index, all->scenes, name, all->contender, &self.venue,
                                              self.logbook.records},
                             path, all->work, error))
            return false;
    }
    if (sw_is_file(path)) sw_journals_remove(all->scenes_folder, scene->hash);
    return true;
}

// ---- The whole

static bool is_finished(const run *self) {
    for (size_t scene = 0; scene < self->scenes; scene++) {
        SW_AUTO_FREE char *path = sw_ledger_path(self->def->folder, scene, &(sw_error){});
        if (!path || !sw_is_file(path)) return false;
    }
    return true;
}

static bool is_any(const char *, const void *) { return true; }

static bool write_outputs(const run *self, sw_error *error) {
    const char *folder = self->def->folder;
    [[gnu::cleanup(sw_results_end)]] sw_results results = {};
    if (!sw_report(self->work, "Writing the report", 0, 0, error) ||
        !sw_results_read(&results, folder, error))
        return false;
    json_auto_t *summary = sw_summary_of(&results, error);
    json_auto_t *episodes = sw_episodes_file(json_object_get(results.run, "protocol"), results.scenes);
    SW_AUTO_FREE char *episodes_path = sw_format(error, "%s/%s", folder, OUTPUTS[0]),
                      *csv = sw_format(error, "%s/%s", folder, OUTPUTS[1]),
                      *page = sw_format(error, "%s/%s", folder, OUTPUTS[2]),
                      *summary_path = sw_format(error, "%s/%s", folder, OUTPUTS[3]);
    sw_drafts_remove_stale(self->scenes_folder, is_any, nullptr);
    return summary && episodes_path && csv && page && summary_path &&
           sw_json_write(episodes_path, episodes, error) && sw_csv_write(&results, csv, error) &&
           sw_page_write(&results, summary, page, error) && sw_json_write(summary_path, summary, error);
}

bool sw_eval_def_check(const sw_eval_def *def, sw_error *error) {
    if (!def->folder || !*def->folder || def->source_count == 0)
        return sw_fail(error, SW_BAD_ARGUMENT, "A benchmark needs a folder and at least one scene.");
    if (def->part < 0 || def->parts < 0 || def->part >= sw_max_int(def->parts, 1))
        return sw_fail(error, SW_BAD_ARGUMENT, "There is no part %d of %d; parts count from 0.", def->part,
                       def->parts);
    if (def->batch < 0 || def->batch > SW_MAX_BATCH)
        return sw_fail(error, SW_BAD_ARGUMENT, "Ask for a batch of 1 to %d.", SW_MAX_BATCH);
    if (access(def->folder, F_OK) == 0 && !sw_make_folder(def->folder, error)) return false;
    // A mistyped name should not wait for the scenes before it.
    for (size_t i = 0; !def->scenes && i < def->source_count; i++)
        if (!sw_is_built_in(def->sources[i]) && access(def->sources[i], R_OK) != 0)
            return sw_fail_system(error, "Cannot open %s", def->sources[i]);
    return sw_eval_settings_check(&def->settings, error);
}

static bool begin_run(run *self, sw_error *error) {
    const sw_eval_def *def = self->def;
    const sw_needs *needs = &self->contender->needs;
    const bool sees_colour = needs->inputs & SW_INPUT_RGB || needs->history;
    sw_camera_fit(&self->settings.camera, needs->width, needs->height);
    sw_rounds_list(&self->settings, &self->rounds);
    if (!sees_colour &&
        (self->rounds.count > self->rounds.unswept || sw_perturbs(&def->settings.perturbation)))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "%s looks at no colour picture, so no perturbation reaches it; leave them out.",
                       self->contender->def.source);
    self->scenes = sw_min_size(def->source_count, (size_t)def->settings.episodes * def->settings.seeds);
    if (self->scenes < def->source_count && self->work && self->work->warn)
        self->work->warn(self->work->user,
                         "There are more scenes than episodes, so the last scenes are left out.");
    self->scenes_folder = sw_format(error, "%s/scenes", def->folder);
    self->hashes = SW_NEW(uint64_t, self->scenes, error);
    return self->scenes_folder && self->hashes && (!def->episodes_file || check_episodes_file(self, error)) &&
           (self->record = describe(self)) && check_folder(self, false, error);
}

bool sw_eval(sw_contender *contender, const sw_eval_def *def, const sw_work *work, sw_eval_result *result,
             sw_error *error) {
    *result = (sw_eval_result){};
    sw_error_set(error, SW_NO_MEMORY, "Out of memory."); // Jansson reports that by a null result alone
    [[gnu::cleanup(end_run)]] run self = {contender, def, work, result, def->settings};
    if (!sw_eval_def_check(def, error) || !begin_run(&self, error)) return false;
    for (size_t scene = 0; scene < self.scenes; scene++)
        if (is_in_part(&self, scene) && !take_turn(&self, scene, error)) return false;
    result->is_complete = is_finished(&self);
    return !result->is_complete || write_outputs(&self, error);
}
