// Allocation that reports failure, and variables that clean up after themselves.
#pragma once

#include "splatwing/base.h"

#include <stdlib.h>

// Zeroed memory for `count` elements, to be released with free(). Never nullptr on success.
[[nodiscard, gnu::malloc]] void *sw_allocate(size_t count, size_t size, sw_error *error);
#define SW_NEW(type, count, error) ((type *)sw_allocate((count), sizeof(type), (error)))

// The same, but not zeroed: aligned for any vector, and on huge pages if it is large.
[[nodiscard, gnu::malloc]] void *sw_allocate_pages(size_t count, size_t size, sw_error *error);

// Makes room for `needed` elements in a growing array. On failure the array is left as it was.
[[nodiscard]] bool sw_reserve(void *array_address, size_t *capacity, size_t needed, size_t size,
                              sw_error *error);
#define SW_RESERVE(array, capacity, needed, error)                                                           \
    sw_reserve(&(array), &(capacity), (needed), sizeof *(array), (error))

// A new string, to be released with free().
[[nodiscard, gnu::format(printf, 2, 3)]] char *sw_format(sw_error *error, const char *format, ...);

// `SW_AUTO_FREE float *values = ...` is freed when it goes out of scope.
static inline void sw_free_variable(void *address) { free(*(void **)address); }
#define SW_AUTO_FREE [[gnu::cleanup(sw_free_variable)]]

// `SW_AUTO(sw_sdf) *sdf = ...` is destroyed likewise, given SW_DEFINE_AUTO(sw_sdf, sw_sdf_destroy).
#define SW_AUTO(type) [[gnu::cleanup(type##_destroy_variable)]] type
#define SW_DEFINE_AUTO(type, destroy)                                                                        \
    [[maybe_unused]] static inline void type##_destroy_variable(typeof(type) **address) {                    \
        if (*address) destroy(*address);                                                                     \
    }

// Takes a pointer out of such a variable, to hand it on.
static inline void *sw_take_variable(void *address) {
    void *taken = *(void **)address;
    *(void **)address = nullptr;
    return taken;
}
#define SW_TAKE(variable) ((typeof(variable))sw_take_variable(&(variable)))

#define SW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
