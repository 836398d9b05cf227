#include "core/memory.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static bool out_of_memory(size_t count, size_t size, sw_error *error) {
    return sw_fail(error, SW_NO_MEMORY,
                   "Out of memory: another %.0f MB were needed; use a smaller scene or a larger machine.",
                   (double)count * (double)size / 1e6);
}

void *sw_allocate(size_t count, size_t size, sw_error *error) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) out_of_memory(count, size, error);
    return memory;
}

void *sw_allocate_pages(size_t count, size_t size, sw_error *error) {
    constexpr size_t huge_page = 2 << 20;
    size_t bytes;
    void *memory;
    if (ckd_mul(&bytes, count, size) || posix_memalign(&memory, bytes < huge_page ? 64 : huge_page, bytes)) {
        out_of_memory(count, size, error);
        return nullptr;
    }
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE); // a hint, so failure does not matter
    return memory;
}

bool sw_reserve(void *array_address, size_t *capacity, size_t needed, size_t size, sw_error *error) {
    if (needed <= *capacity) return true;
    const size_t count = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = reallocarray(array, count, size);
    if (!array) return out_of_memory(count, size, error);
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

char *sw_format(sw_error *error, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0) return text;
    sw_error_set(error, SW_NO_MEMORY, "Out of memory.");
    return nullptr;
}
