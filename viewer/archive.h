// The recorded flights of a corpus or of a benchmark run.
#pragma once

#include "benchmark/results.h"
#include "viewer/take.h"
#include "viewer/view.h"

typedef struct sw_entry {
    int scene, trajectory;
    int outcome;
    float seconds;
    const sw_row *row; // its figures; nullptr in a corpus
} sw_entry;

// All zero is none.
typedef struct sw_archive {
    sw_corpus *corpus;
    sw_scene_finder *finder;
    sw_results results;
    const char **scene_names; // ended by nullptr
    size_t count, listed_count;
    sw_entry *entries; // (count)
    size_t *listed;    // (listed_count) those that pass the sieve
    sw_sieve sieve;
} sw_archive;

[[nodiscard]] bool sw_archive_open(sw_archive *archive, const char *folder, const sw_scene_places *places,
                                   sw_error *error);
void sw_archive_end(sw_archive *archive);

// Lists the entries anew, by `sieve`.
void sw_archive_sift(sw_archive *archive);

// `task` is of the entry's scene.
[[nodiscard]] bool sw_archive_read(const sw_archive *archive, const sw_entry *entry, const sw_task *task,
                                   sw_take *take, sw_error *error);
