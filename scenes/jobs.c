#include "scenes/jobs.h"

#include "core/work.h"

#include <omp.h>

bool sw_run_jobs(sw_job *job, void *context, size_t count, const char *stage, const sw_work *work,
                 sw_error *error) {
    if (!sw_report(work, stage, 0, count, error)) return false;
    _Atomic size_t first_failure = count;
#pragma omp parallel for schedule(dynamic) num_threads(sw_threads(work))
    for (size_t number = 0; number < count; number++) {
        if (number > first_failure) continue;
        sw_error failure;
        const bool reports = omp_get_thread_num() == 0;
        if ((!reports || sw_report(work, stage, number, count, &failure)) && job(context, number, &failure))
            continue;
#pragma omp critical
        if (number < first_failure) {
            first_failure = number;
            *error = failure;
        }
    }
    return first_failure == count && sw_report(work, stage, count, count, error);
}
