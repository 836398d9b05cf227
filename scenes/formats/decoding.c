#include "scenes/formats/decoding.h"

#include "scenes/jobs.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t BLOCK_ROWS = 4096;

typedef struct rows {
    sw_row_decoder *decode;
    void *context;
    size_t count;
} rows;

static bool decode_block(void *context, size_t block, sw_error *) {
    const rows *job = context;
    job->decode(job->context, block * BLOCK_ROWS, sw_min_size((block + 1) * BLOCK_ROWS, job->count));
    return true;
}

bool sw_decode_rows(sw_row_decoder *decode, void *context, size_t count, const sw_work *work,
                    sw_error *error) {
    return sw_run_jobs(decode_block, &(rows){decode, context, count}, sw_count_blocks(count, BLOCK_ROWS),
                       SW_READING_STAGE, work, error);
}

void sw_release_pages(const uint8_t *from, const uint8_t *to) {
    from -= (uintptr_t)from % (uintptr_t)getpagesize();
    madvise((void *)from, to - from, MADV_DONTNEED);
}

#ifdef __x86_64__ // where the baseline has no instruction for these
#define WITH_HALVES [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define WITH_HALVES
#endif

WITH_HALVES static void narrow(_Float16 *halves, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) halves[i] = (_Float16)values[i];
}

WITH_HALVES static void widen(float *values, const uint8_t *halves, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] = SW_LOAD(_Float16, halves + 2 * i);
}

void sw_to_halves(_Float16 *halves, const float *values, size_t count) { narrow(halves, values, count); }
void sw_from_halves(float *values, const void *halves, size_t count) { widen(values, halves, count); }

void sw_set_damaged(sw_error *error, const char *path, const char *cause, ...) {
    char clause[256];
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(clause, sizeof clause, cause, arguments);
    va_end(arguments);
    sw_error_set(error, SW_BAD_INPUT, "%s is damaged or cut off: %s; export or copy it again.", path, clause);
}
