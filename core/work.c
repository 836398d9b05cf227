#include "core/work.h"

#include "core/error.h"

#include <omp.h>
#include <pthread.h>
#include <time.h>

const char *sw_version(void) { return SW_VERSION; }

int sw_threads(const sw_work *work) {
    return work && work->threads > 0 ? work->threads : omp_get_num_procs();
}

bool sw_report(const sw_work *work, const char *stage, size_t done, size_t total, sw_error *error) {
    if (!work || !work->progress || work->progress(work->user, stage, done, total)) return true;
    return sw_fail(error, SW_CANCELLED, "Stopped on request.");
}

double sw_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// A forked child would wait for ever on OpenMP workers that it did not inherit, so they end first.
static void end_idle_workers(void) { omp_pause_resource_all(omp_pause_soft); }

[[gnu::constructor]] static void survive_forks(void) { pthread_atfork(end_idle_workers, nullptr, nullptr); }
