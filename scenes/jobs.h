// Numbered jobs on several threads, with progress and failure.
#pragma once

#include "splatwing/base.h"

typedef bool sw_job(void *context, size_t number, sw_error *error);

// Runs jobs 0 to count - 1. Of several that fail, the lowest numbered gives the error.
[[nodiscard]] bool sw_run_jobs(sw_job *job, void *context, size_t count, const char *stage,
                               const sw_work *work, sw_error *error);

static inline size_t sw_count_blocks(size_t items, size_t block_size) {
    return (items + block_size - 1) / block_size;
}
