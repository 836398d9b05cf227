// Scene by scene: find the shards that are missing, fly them in waves, then draw and write each wave.
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/scene_name.h"
#include "datagen/settings.h"
#include "datagen/shard_writer.h"
#include "prepare/scene.h"

#include <unistd.h>

constexpr size_t WAVE_FLIGHTS_PER_THREAD = 32;
constexpr size_t PROGRESS_STEPS = 1000; // to a trajectory, whose frames are unknown until it is flown

typedef struct run {
    const sw_generate_def *def;
    const sw_work *work;
    sw_generate_result *result;
    json_t *settings;
    size_t wanted, done, in_wave; // trajectories that this run must write, as far as it knows
} run;

// One scene's turn. The task and the renderer are made only if there is something to write.
typedef struct turn {
    run *run;
    const sw_scene *scene;
    sw_scene *opened; // the same, unless it is the caller's
    char *name;
    sw_shelf shelf;
    json_t *entry;
    sw_task *task;
    sw_renderer *renderer;
    bool in_manifest;
    sw_shard *missing;
    size_t missing_count, missing_capacity;
} turn;

static void end_turn(turn *self) {
    sw_renderer_destroy(self->renderer);
    sw_task_destroy(self->task);
    sw_scene_destroy(self->opened);
    json_decref(self->entry);
    free(self->name);
    free(self->missing);
}

// The shards of all scenes form one row, which is cut into equal parts, so that a part needs few scenes.
static sw_shard share_of(const sw_generate_def *def, size_t source) {
    const size_t size = def->settings.shard_size, parts = def->parts ? def->parts : 1;
    const size_t per_scene = (def->trajectories + size - 1) / size, before = source * per_scene;
    size_t ends[2];
    for (int side = 0; side < 2; side++) {
        const unsigned __int128 scaled =
            (unsigned __int128)per_scene * def->source_count * (def->part + side);
        const size_t cut = (scaled + parts - 1) / parts;
        ends[side] = cut < before ? 0 : sw_min_size((cut - before) * size, def->trajectories);
    }
    return (sw_shard){ends[0], ends[1] - ends[0]};
}

// A shard never crosses a multiple of the shard size, so every run that needs it gives it the same name.
static bool list_missing(turn *self, sw_shard share, sw_error *error) {
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory present = {};
    if (!sw_inventory_take(&self->shelf, &present, error)) return false;
    const size_t size = self->run->def->settings.shard_size, end = share.first + share.count;
    self->missing_count = 0;
    for (size_t at = share.first, next = 0; at < end;) {
        const sw_shard ahead = next < present.count ? present.shards[next] : (sw_shard){end};
        if (ahead.first <= at) {
            if (at < ahead.first + ahead.count) at = ahead.first + ahead.count;
            next++;
            continue;
        }
        const size_t count = sw_min_size(size - at % size, sw_min_size(ahead.first, end) - at);
        if (!SW_RESERVE(self->missing, self->missing_capacity, self->missing_count + 1, error)) return false;
        self->missing[self->missing_count++] = (sw_shard){at, count};
        at += count;
    }
    return true;
}

static bool set_up(turn *self, sw_error *error) {
    const run *all = self->run;
    const sw_corpus_settings *settings = &all->def->settings;
    self->task = sw_task_create(self->scene, &settings->task, all->work, error);
    if (!self->task) return false;
    if (settings->images == SW_IMAGES_NONE && !settings->depth) return true;
    sw_renderer_def def = settings->renderer;
    if (def.threads == 0) def.threads = sw_threads(all->work);
    self->renderer = sw_renderer_create(self->scene->splats, &def, error);
    if (!self->renderer) return false;
    all->result->device = sw_renderer_device(self->renderer);
    snprintf(all->result->hardware, sizeof all->result->hardware, "%s", sw_renderer_hardware(self->renderer));
    return true;
}

typedef struct flying {
    const sw_task *task;
    size_t count;
    size_t *numbers;
    sw_flight **flights;
} flying;

static void end_flying(flying *self) {
    for (size_t i = 0; self->flights && i < self->count; i++) sw_flight_destroy(self->flights[i]);
    free(self->flights);
    free(self->numbers);
}

static bool fly(void *user, size_t index, sw_error *error) {
    const flying *self = user;
    self->flights[index] = sw_flight_create(self->task, self->numbers[index], error);
    return self->flights[index];
}

static bool fly_wave(flying *self, const sw_wave *wave, int threads, sw_error *error) {
    self->numbers = SW_NEW(size_t, self->count, error);
    self->flights = SW_NEW(sw_flight *, self->count, error);
    if (!self->numbers || !self->flights) return false;
    size_t *number = self->numbers;
    for (const sw_shard *shard = wave->shards; shard < wave->shards + wave->shard_count; shard++)
        for (size_t i = 0; i < shard->count; i++) *number++ = shard->first + i;
    return sw_for_each(self->count, threads, fly, self, error);
}

// Turns a wave's progress into the whole run's.
static bool report_run(void *user, const char *stage, size_t done, size_t total) {
    const run *all = user;
    return sw_report(all->work, stage,
                     PROGRESS_STEPS * all->done + PROGRESS_STEPS * all->in_wave * done / total,
                     PROGRESS_STEPS * all->wanted, &(sw_error){});
}

static bool write_wave(turn *self, sw_wave wave, size_t flights, sw_error *error) {
    run *all = self->run;
    const sw_work work = {sw_threads(all->work), report_run, all};
    [[gnu::cleanup(end_flying)]] flying flown = {self->task, flights};
    if (!fly_wave(&flown, &wave, work.threads, error)) return false;
    // Only now, so that settings which cannot be flown leave no trace.
    if (!self->in_manifest && !sw_manifest_update(&self->shelf, self->entry, error)) return false;
    self->in_manifest = true;
    wave.flights = flown.flights;
    all->in_wave = flights;
    if (!sw_wave_write(&wave, &self->shelf, &all->def->settings, self->renderer, &work, all->result, error))
        return false;
    all->done += flights;
    return true;
}

static bool write_missing(turn *self, sw_error *error) {
    if (!self->task && !set_up(self, error)) return false;
    const double start = sw_seconds();
    const size_t enough = WAVE_FLIGHTS_PER_THREAD * sw_threads(self->run->work);
    for (size_t next = 0; next < self->missing_count;) {
        sw_wave wave = {self->missing + next};
        size_t flights = 0;
        for (; next < self->missing_count && flights < enough; wave.shard_count++)
            flights += self->missing[next++].count;
        if (!write_wave(self, wave, flights, error)) return false;
    }
    self->run->result->seconds += sw_seconds() - start;
    return true;
}

static bool fill_share(turn *self, sw_shard share, sw_error *error) {
    if (!list_missing(self, share, error)) return false;
    size_t kept = share.count;
    for (size_t i = 0; i < self->missing_count; i++) kept -= self->missing[i].count;
    self->run->result->kept += kept;
    self->run->wanted -= kept;
    // A second pass is needed only if another process, asked for fewer trajectories, took a shard's name.
    while (self->missing_count > 0)
        if (!write_missing(self, error) || !list_missing(self, share, error)) return false;
    return true;
}

static bool begin_turn(turn *self, size_t source, sw_error *error) {
    const run *all = self->run;
    const sw_generate_def *def = all->def;
    json_auto_t *manifest = sw_manifest_for(def->folder, all->settings, error);
    if (!manifest) return false;
    if (!def->scenes)
        self->opened = sw_scene_open(def->sources[source], &def->import, def->cache_folder, all->work, error);
    self->scene = def->scenes ? def->scenes[source] : self->opened;
    self->name = self->scene ? sw_scene_name(def, source, self->scene, manifest, error) : nullptr;
    if (!self->name) return false;
    self->shelf = (sw_shelf){def->folder, self->name, self->scene->hash, all->settings};
    self->entry = sw_manifest_scene(self->name, def->sources[source], self->scene);
    return true;
}

static void tidy(const sw_shelf *shelf, sw_shard share) {
    if (!sw_is_corpus(shelf->corpus)) return;
    SW_LOCK_FOLDER(shelf->corpus);
    sw_shelf_tidy(shelf, share);
}

static bool generate_scene(run *all, size_t source, sw_error *error) {
    const sw_shard share = share_of(all->def, source);
    if (share.count == 0) return true;
    [[gnu::cleanup(end_turn)]] turn self = {all};
    if (!begin_turn(&self, source, error)) return false;
    tidy(&self.shelf, share);
    if (fill_share(&self, share, error)) return sw_manifest_update(&self.shelf, self.entry, error);
    // The manifest still counts what was finished, if the disk allows.
    if (self.in_manifest) (void)sw_manifest_update(&self.shelf, self.entry, &(sw_error){});
    return false;
}

static bool check_def(const sw_generate_def *def, sw_error *error) {
    if (!def->folder || !*def->folder || def->source_count == 0)
        return sw_fail(error, SW_BAD_ARGUMENT, "A corpus needs a folder and at least one scene.");
    if (def->trajectories < 1 || def->trajectories > SW_MAX_TRAJECTORIES)
        return sw_fail(error, SW_BAD_ARGUMENT, "Ask for 1 to %d trajectories.", SW_MAX_TRAJECTORIES);
    if (def->part < 0 || def->parts < 0 || def->part >= sw_max_int(def->parts, 1))
        return sw_fail(error, SW_BAD_ARGUMENT, "There is no part %d of %d; parts count from 0.", def->part,
                       def->parts);
    if (access(def->folder, F_OK) == 0 && !sw_make_folder(def->folder, error)) return false;
    // A mistyped name should not wait for the scenes before it.
    for (size_t i = 0; !def->scenes && i < def->source_count; i++)
        if (!sw_is_built_in(def->sources[i]) && access(def->sources[i], R_OK) != 0)
            return sw_fail_system(error, "Cannot open %s", def->sources[i]);
    return sw_settings_check(&def->settings, error);
}

bool sw_corpus_generate(const sw_generate_def *def, const sw_work *work, sw_generate_result *result,
                        sw_error *error) {
    *result = (sw_generate_result){};
    if (!check_def(def, error)) return false;
    json_auto_t *settings = sw_settings_to_json(&def->settings);
    run all = {def, work, result, settings};
    for (size_t source = 0; source < def->source_count; source++) all.wanted += share_of(def, source).count;
    for (size_t source = 0; source < def->source_count; source++)
        if (!generate_scene(&all, source, error)) return false;
    return true;
}
