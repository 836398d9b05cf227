// One scene's turn in a run.
#include "core/error.h"
#include "core/maths.h"
#include "core/seal.h"
#include "datagen/run.h"
#include "datagen/scene_name.h"
#include "prepare/scene.h"
#include "splatwing/worlds.h"

#include <string.h>

static bool open_scene(sw_turn *turn, const sw_work *work, sw_error *error) {
    const sw_run *run = turn->run;
    const sw_generate_def *def = &run->def;
    if (def->flown)
        turn->opened = sw_scene_find(run->finder, turn->source, work, error);
    else if (!def->scenes)
        turn->opened =
            sw_scene_open(def->sources[turn->source], &def->import, def->cache_folder, work, error);
    turn->scene = def->flown || !def->scenes ? turn->opened : def->scenes[turn->source];
    return turn->scene;
}

// A built-in world is known by its name, so a resumed run need not make those that are finished.
static const json_t *find_world(const sw_turn *turn, const json_t *manifest) {
    const sw_generate_def *def = &turn->run->def;
    const json_t *entry = sw_manifest_find(manifest, "source", turn->run->plan.requests[turn->source].source);
    if (!entry || def->scenes || !sw_is_built_in(def->sources[turn->source])) return nullptr;
    sw_import_def given = def->import, resolved;
    if (!given.up) given.up = SW_UP_PLUS_Z;
    const sw_corpus_scene known = sw_manifest_scene_read(entry);
    const bool is_same = known.worlds_version == SW_WORLDS_VERSION && !*given.mesh && !*known.import.mesh &&
                         sw_import_resolve(&given, &resolved, &(sw_error){}) &&
                         sw_import_hash(&resolved) == sw_import_hash(&known.import);
    return is_same ? entry : nullptr;
}

static void take_entry(sw_turn *turn, json_t *entry) {
    json_decref(turn->entry);
    turn->entry = entry;
    const sw_corpus_scene scene = sw_manifest_scene_read(entry);
    turn->shelf = (sw_shelf){turn->run->def.folder, scene.name, scene.hash, turn->run->settings};
}

static bool open_and_name(sw_turn *turn, const json_t *manifest, const sw_work *work, sw_error *error) {
    if (!open_scene(turn, work, error)) return false;
    json_t *entry = sw_scene_entry(&turn->run->def, turn->source, turn->scene, manifest, error);
    if (entry) take_entry(turn, entry);
    return entry;
}

// Settings and scene alone do not tell two policies' flights apart.
static bool check_same_flights(const sw_turn *turn, const sw_inventory *present, sw_error *error) {
    const sw_corpus *flown = turn->run->def.flown;
    const sw_corpus_scene *theirs = &flown->scenes[turn->source];
    const sw_flight_summary *summary = present->summaries;
    for (size_t i = 0, other = 0, before = 0; i < present->list.count; i++)
        for (size_t number = present->list.shards[i].first; number < sw_shard_end(present->list.shards[i]);
             number++, summary++) {
            for (; other < theirs->shard_count && sw_shard_end(theirs->shards[other]) <= number; other++)
                before += theirs->shards[other].count;
            if (other == theirs->shard_count || number < theirs->shards[other].first) continue;
            if (memcmp((const void *)summary,
                       (void *)&theirs->summaries[before + number - theirs->shards[other].first],
                       sizeof *summary) != 0)
                return sw_fail(error, SW_BAD_INPUT,
                               "%s holds other flights than %s; write to another folder.", turn->shelf.corpus,
                               flown->folder);
        }
    return true;
}

// Damaged flights must not be given a new, sound checksum. Shards with pictures are too large to read for
// this.
static bool check_flown_shards(const sw_turn *turn, sw_error *error) {
    const sw_corpus *flown = turn->run->def.flown;
    const sw_corpus_scene *scene = &flown->scenes[turn->source];
    const sw_shard share = turn->run->sources[turn->source].share;
    for (size_t i = 0; i < scene->shard_count && !sw_needs_renderer(&flown->settings); i++) {
        const sw_shard shard = scene->shards[i];
        if (sw_shard_end(shard) <= share.first || shard.first >= sw_shard_end(share)) continue;
        SW_AUTO_FREE char *path = sw_shard_path(&(sw_shelf){flown->folder, scene->name}, shard.first, error);
        if (!path || !sw_seal_check(path, error)) return false;
    }
    return true;
}

static bool list_missing(sw_turn *turn, size_t *kept, sw_error *error) {
    const sw_generate_def *def = &turn->run->def;
    const sw_shard share = turn->run->sources[turn->source].share;
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory present = {};
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list gaps = {}, wanted = {};
    if (def->flown) { // what it lacks cannot be drawn
        const sw_corpus_scene *flown = &def->flown->scenes[turn->source];
        if (!sw_shards_missing(share, &(sw_shard_list){flown->shards, flown->shard_count}, SIZE_MAX, &gaps,
                               error))
            return false;
    }
    if (!sw_inventory_take(&turn->shelf, &present, error) ||
        (def->flown && !check_same_flights(turn, &present, error)) ||
        !sw_shards_missing(share, &gaps, SIZE_MAX, &wanted, error))
        return false;
    turn->missing.count = *kept = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        *kept += wanted.shards[i].count;
        if (!sw_shards_missing(wanted.shards[i], &present.list, def->settings.shard_size, &turn->missing,
                               error))
            return false;
    }
    for (size_t i = 0; i < turn->missing.count; i++) *kept -= turn->missing.shards[i].count;
    return true;
}

// Finds the scene's folder and what it lacks, and opens the scene only if need be.
static bool identify(sw_turn *turn, size_t *kept, const sw_work *work, sw_error *error) {
    const sw_generate_def *def = &turn->run->def;
    json_auto_t *manifest = sw_manifest_for(def->folder, turn->run->settings, error);
    if (!manifest) return false;
    if (def->flown) {
        take_entry(turn, sw_manifest_scene(&def->flown->scenes[turn->source]));
        return list_missing(turn, kept, error) &&
               (turn->missing.count == 0 ||
                (check_flown_shards(turn, error) && open_scene(turn, work, error)));
    }
    const json_t *world = find_world(turn, manifest);
    if (world) {
        take_entry(turn, json_deep_copy(world));
        if (!list_missing(turn, kept, error)) return false;
        if (turn->missing.count == 0) return true;
    }
    return open_and_name(turn, manifest, work, error) && list_missing(turn, kept, error);
}

// Whether another source of the run is the same scene, and has had its turn.
static bool is_repeat(const sw_turn *turn) {
    for (size_t other = 0; other < turn->source; other++)
        if (turn->run->sources[other].hash == turn->shelf.scene_hash) return true;
    return false;
}

static void update_run(sw_turn *turn, size_t kept) {
    sw_run *run = turn->run;
    sw_source_state *state = &run->sources[turn->source];
    sw_request *request = &run->plan.requests[turn->source];
    const bool repeats = is_repeat(turn);
    if (repeats) turn->missing.count = kept = 0;
    if (repeats || !json_equal(json_object_get(turn->entry, "source"), request->source))
        request->is_alias = true;
    if (!state->hash) run->kept += kept;
    state->hash = turn->shelf.scene_hash;
    size_t missing = 0;
    for (size_t i = 0; i < turn->missing.count; i++) missing += turn->missing.shards[i].count;
    run->wanted += missing - state->expected;
    state->expected = missing;
    if (repeats) json_decref(SW_TAKE(turn->entry)), turn->shelf = (sw_shelf){};
}

static bool set_up(sw_turn *turn, const sw_work *work, sw_error *error) {
    const sw_run *run = turn->run;
    turn->task = sw_task_create(turn->scene, &run->def.settings.task, work, error);
    if (!turn->task) return false;
    for (int i = 0; i < run->renderer_count; i++) {
        turn->renderers[i] =
            sw_task_renderer(turn->scene, &run->def.settings.task, &run->renderers[i], error);
        if (!turn->renderers[i]) return false;
    }
    return true;
}

bool sw_turn_begin(sw_turn *turn, sw_run *run, size_t source, const sw_work *work, sw_error *error) {
    *turn = (sw_turn){run, source};
    if (run->sources[source].share.count == 0) return true;
    size_t kept;
    if (!identify(turn, &kept, work, error)) return false;
    update_run(turn, kept);
    if (turn->entry && !run->def.dry_run) sw_shelf_tidy(&turn->shelf, run->sources[source].share);
    return turn->missing.count == 0 || set_up(turn, work, error);
}

sw_flight *sw_turn_flight(const sw_turn *turn, size_t number, sw_error *error) {
    const sw_corpus *flown = turn->run->def.flown;
    return flown ? sw_corpus_read_flight(flown, turn->source, number, error)
                 : sw_flight_create(turn->task, number, error);
}

bool sw_turn_record(const sw_turn *turn, sw_error *error) {
    return !turn->entry || turn->run->def.dry_run ||
           sw_manifest_update(&turn->shelf, turn->entry, &turn->run->plan, error);
}

bool sw_turn_finish(sw_turn *turn, sw_error *error) {
    size_t kept;
    if (turn->missing.count > 0 && !list_missing(turn, &kept, error)) return false;
    if (turn->missing.count > 0) turn->run->falls_short = true;
    return sw_turn_record(turn, error);
}

void sw_turn_end(sw_turn *turn) {
    for (int i = 0; i < SW_MAX_RENDERERS; i++) sw_renderer_destroy(turn->renderers[i]);
    sw_task_destroy(turn->task);
    sw_scene_destroy(turn->opened);
    sw_shard_list_end(&turn->missing);
    json_decref(turn->entry);
    *turn = (sw_turn){};
}
