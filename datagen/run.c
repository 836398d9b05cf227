#include "datagen/run.h"

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/scene_name.h"
#include "datagen/settings.h"
#include "renderer/backend.h"

#include <unistd.h>

static bool check_def(const sw_generate_def *def, sw_error *error) {
    if (!def->folder || !*def->folder || (def->flown ? def->flown->scene_count : def->source_count) == 0)
        return sw_fail(error, SW_BAD_ARGUMENT, "A corpus needs a folder and at least one scene.");
    if ((def->trajectories < 1 && !def->flown) || def->trajectories > SW_MAX_TRAJECTORIES)
        return sw_fail(error, SW_BAD_ARGUMENT, "Ask for 1 to %d trajectories.", SW_MAX_TRAJECTORIES);
    if (def->part < 0 || def->parts < 0 || def->part >= sw_max_int(def->parts, 1))
        return sw_fail(error, SW_BAD_ARGUMENT, "There is no part %d of %d; parts count from 0.", def->part,
                       def->parts);
    if (def->renderers < 0 || def->renderers > SW_MAX_RENDERERS)
        return sw_fail(error, SW_BAD_ARGUMENT, "Ask for at most %d renderers.", SW_MAX_RENDERERS);
    if (access(def->folder, F_OK) == 0 && !sw_make_folder(def->folder, error)) return false;
    for (size_t i = 0; !def->scenes && i < def->source_count; i++)
        if (!sw_source_check(def->sources[i], error)) return false;
    return sw_settings_check(&def->settings, error);
}

// A GPU that cannot be used is passed over, unless it was asked for.
static bool choose_gpus(sw_run *run, sw_renderer_def def, sw_error *error) {
    const int wanted = run->def.renderers, first = def.gpu;
    const bool is_needed = def.device == SW_DEVICE_CUDA || first != 0;
    def.device = SW_DEVICE_CUDA;
    for (; def.gpu < first + (wanted ? wanted : SW_MAX_RENDERERS); def.gpu++) {
        sw_error unfit;
        if (sw_cuda_backend(def.gpu, &unfit))
            run->renderers[run->renderer_count++] = def;
        else if (def.gpu == first || wanted)
            *error = unfit;
    }
    return run->renderer_count >= sw_max_int(wanted, 1) || (run->renderer_count == 0 && !is_needed);
}

static bool choose_renderers(sw_run *run, const sw_work *work, sw_error *error) {
    sw_renderer_def def = run->def.settings.renderer;
    const bool is_needed = sw_needs_renderer(&run->def.settings);
    if (def.threads == 0) def.threads = sw_threads(work);
    const bool tries_gpu =
        def.device == SW_DEVICE_CUDA || (def.device == SW_DEVICE_AUTO && (is_needed || def.gpu != 0));
    if (tries_gpu && !choose_gpus(run, def, error)) return false;
    if (run->renderer_count == 0) {
        run->renderer_count = sw_max_int(run->def.renderers, 1);
        def.threads = (def.threads + run->renderer_count - 1) / run->renderer_count;
        for (int i = 0; i < run->renderer_count; i++) run->renderers[i] = def;
    }
    if (!is_needed) run->renderer_count = 0;
    return true;
}

static void request_flown(sw_request *request, const sw_corpus_scene *scene, size_t most) {
    const size_t all = scene->shard_count ? sw_shard_end(scene->shards[scene->shard_count - 1]) : 0;
    request->source = json_string(scene->source);
    request->trajectories = most ? sw_min_size(most, all) : all;
}

static bool make_plan(sw_run *run, sw_error *error) {
    const sw_generate_def *def = &run->def;
    const size_t count = def->flown ? def->flown->scene_count : def->source_count;
    run->plan.requests = SW_NEW(sw_request, count, error);
    run->sources = SW_NEW(sw_source_state, count, error);
    json_auto_t *seen = json_object();
    if (!run->plan.requests || !run->sources) return false;
    for (; run->plan.count < count; run->plan.count++) {
        sw_request *request = &run->plan.requests[run->plan.count];
        if (def->flown) {
            request_flown(request, &def->flown->scenes[run->plan.count], def->trajectories);
        } else {
            const char *source = def->sources[run->plan.count];
            request->source = sw_source_name(source);
            request->is_alias = !def->scenes && json_object_get(seen, source);
            request->trajectories = request->is_alias ? 0 : def->trajectories;
            json_object_set_new_nocheck(seen, source, json_true());
        }
        if (!request->source) return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    }
    return true;
}

// The shards of all scenes form one row, which is cut into equal parts, so that a part needs few scenes.
static void share_out(sw_run *run) {
    const size_t size = run->def.settings.shard_size, parts = sw_max_int(run->def.parts, 1);
    unsigned __int128 total = 0;
    for (size_t i = 0; i < run->plan.count; i++)
        total += (run->plan.requests[i].trajectories + size - 1) / size;
    for (size_t i = 0, before = 0; i < run->plan.count; i++) {
        const size_t trajectories = run->plan.requests[i].trajectories;
        size_t ends[2];
        for (int side = 0; side < 2; side++) {
            const size_t cut = (total * (run->def.part + side) + parts - 1) / parts;
            ends[side] = cut < before ? 0 : sw_min_size((cut - before) * size, trajectories);
        }
        run->sources[i].share = (sw_shard){ends[0], ends[1] - ends[0]};
        before += (trajectories + size - 1) / size;
    }
}

// By the names of the shards that a scene of this source's name has. A mistake errs on the low side.
static bool guess_missing(sw_run *run, size_t source, const json_t *manifest, sw_error *error) {
    sw_source_state *state = &run->sources[source];
    const size_t size = run->def.settings.shard_size, end = sw_shard_end(state->share);
    state->expected = state->share.count;
    size_t index;
    const json_t *entry;
    json_array_foreach(json_object_get(manifest, "scenes"), index, entry) {
        if (!state->expected ||
            !json_equal(json_object_get(entry, "source"), run->plan.requests[source].source))
            continue;
        [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list named = {};
        const sw_shelf shelf = {run->def.folder, json_string_value(json_object_get(entry, "name"))};
        if (!sw_shelf_list(&shelf, &named, error)) return false;
        size_t missing = state->share.count;
        for (const sw_shard *shard = named.shards; shard && shard < named.shards + named.count; shard++)
            if (shard->first >= state->share.first && shard->first < end && shard->first % size == 0)
                missing -= sw_min_size(size, end - shard->first);
        state->expected = sw_min_size(state->expected, missing);
    }
    run->wanted += state->expected;
    return true;
}

static bool make_finder(sw_run *run, sw_error *error) {
    const sw_generate_def *def = &run->def;
    const sw_scene_places places = {def->sources, def->source_count, def->import.mesh,
                                    def->import.capture_poses, def->cache_folder};
    run->finder = sw_scene_finder_create(def->flown, &places, error);
    return run->finder;
}

bool sw_run_begin(sw_run *run, const sw_generate_def *def, const sw_work *work, sw_error *error) {
    run->def = *def;
    if (def->flown) run->def.settings.task = def->flown->settings.task;
    if (!check_def(&run->def, error) || !choose_renderers(run, work, error) || !make_plan(run, error) ||
        (def->flown && !make_finder(run, error)))
        return false;
    share_out(run);
    run->settings = sw_settings_to_json(&run->def.settings);
    json_auto_t *manifest = sw_manifest_for(def->folder, run->settings, error);
    if (!manifest) return false;
    for (size_t source = 0; source < run->plan.count; source++)
        if (!guess_missing(run, source, manifest, error)) return false;
    return true;
}

void sw_run_end(sw_run *run) {
    for (size_t i = 0; i < run->plan.count; i++) json_decref(run->plan.requests[i].source);
    free(run->plan.requests);
    free(run->sources);
    sw_scene_finder_destroy(run->finder);
    json_decref(run->settings);
}
