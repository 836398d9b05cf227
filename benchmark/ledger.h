// A scene's ledger: the one file that holds all that its summary and report need, once it is flown.
#pragma once

#include "benchmark/contender.h"
#include "benchmark/venue.h"

typedef struct sw_ledger_def {
    const sw_eval_def *run;
    size_t scene, scene_count;
    const char *name;
    const sw_contender *contender;
    sw_venue *venue;
    const sw_record *const *records; // of every job
} sw_ledger_def;

// Scores the flights, adds them to the run's corpus, flies the baselines, and writes the ledger at `path`.
[[nodiscard]] bool sw_ledger_write(const sw_ledger_def *def, const char *path, const sw_work *work,
                                   sw_error *error);
