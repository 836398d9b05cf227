// Threads, progress and the clock. A null sw_work counts as all zero.
#pragma once

#include "splatwing/base.h"

// The number to give to every OpenMP `num_threads` clause.
int sw_threads(const sw_work *work);

// Tells the caller how far a stage has come. False, with SW_CANCELLED, if the caller wants to stop.
[[nodiscard]] bool sw_report(const sw_work *work, const char *stage, size_t done, size_t total,
                             sw_error *error);

// A monotonic clock.
double sw_seconds(void);

// Runs `job` for each index below `count`, on several threads. Of several failures, the first index's is
// kept.
[[nodiscard]] bool sw_for_each(size_t count, int threads,
                               bool (*job)(void *user, size_t index, sw_error *error), void *user,
                               sw_error *error);
