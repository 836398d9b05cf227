// One call of sw_corpus_generate: what it is to write, and each scene's turn in it.
#pragma once

#include "datagen/manifest.h"
#include "datagen/take.h"

#include <stdatomic.h>

// What the run knows of one source.
typedef struct sw_source_state {
    sw_shard share;  // this part's trajectories
    size_t expected; // those of them that seem to be missing; exact once its turn has begun
    uint64_t hash;   // 0 until then
} sw_source_state;

typedef struct sw_run {
    sw_generate_def def;
    json_t *settings;
    sw_plan plan;
    sw_source_state *sources; // (plan.count)
    sw_scene_finder *finder;  // with `def.flown`
    int renderer_count;       // 0 for a corpus that needs none
    sw_renderer_def renderers[SW_MAX_RENDERERS];
    atomic_size_t wanted;    // the sum of `expected`
    atomic_size_t kept;      // trajectories that were there already
    atomic_bool falls_short; // a scene has ended its turn with shards missing
} sw_run;

// Opens no scene, and writes nothing. A run that failed here must be ended too.
[[nodiscard]] bool sw_run_begin(sw_run *run, const sw_generate_def *def, const sw_work *work,
                                sw_error *error);
void sw_run_end(sw_run *run);

// All zero is none.
typedef struct sw_turn {
    sw_run *run;
    size_t source;
    json_t *entry; // for the manifest; nullptr if this run has nothing to do with the source
    sw_shelf shelf;
    sw_shard_list missing;

    // These are made only if a shard is missing.
    const sw_scene *scene;
    sw_scene *opened; // the same, unless it is the caller's
    sw_task *task;
    sw_renderer *renderers[SW_MAX_RENDERERS];
} sw_turn;

// Finds the source's missing shards, and makes ready to write them.
[[nodiscard]] bool sw_turn_begin(sw_turn *turn, sw_run *run, size_t source, const sw_work *work,
                                 sw_error *error);

// Flies a trajectory, or reads it from the corpus that is being drawn anew. Safe from any thread.
[[nodiscard]] sw_flight *sw_turn_flight(const sw_turn *turn, size_t number, sw_error *error);

// Brings the manifest up to date with the scene.
[[nodiscard]] bool sw_turn_record(const sw_turn *turn, sw_error *error);

// Records the scene, and notes whether anything is still missing.
[[nodiscard]] bool sw_turn_finish(sw_turn *turn, sw_error *error);

void sw_turn_end(sw_turn *turn);
