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

bool sw_for_each(size_t count, int threads, bool (*job)(void *user, size_t index, sw_error *error),
                 void *user, sw_error *error) {
    size_t first_failure = count;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t index = 0; index < count; index++) {
        sw_error own;
        if (index > __atomic_load_n(&first_failure, __ATOMIC_RELAXED) || job(user, index, &own)) continue;
#pragma omp critical(sw_for_each)
        if (index < first_failure) {
            __atomic_store_n(&first_failure, index, __ATOMIC_RELAXED);
            *error = own;
        }
    }
    return first_failure == count;
}

// A forked child would wait for ever on OpenMP workers that it did not inherit, so they end first.
static void end_idle_workers(void) { omp_pause_resource_all(omp_pause_soft); }

[[gnu::constructor]] static void survive_forks(void) { pthread_atfork(end_idle_workers, nullptr, nullptr); }
