// The contents of a file, built up in memory. A failure ends the test.
#pragma once

#include "core/memory.h"

typedef struct bytes {
    uint8_t *data;
    size_t size, capacity;
} bytes;

static inline void release_bytes(bytes *file) { free(file->data); }
#define AUTO_BYTES [[gnu::cleanup(release_bytes)]] bytes

// With `data` nullptr, adds zeros.
void add_bytes(bytes *file, const void *data, size_t size);
[[gnu::format(printf, 2, 3)]] void add_text(bytes *file, const char *format, ...);
#define ADD(file, type, ...) add_bytes((file), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

// Adds `more`, and releases it.
void add_and_release(bytes *file, bytes more);

// Replaces the first `old`, which must be there.
void replace_text(bytes *file, const char *old, const char *new);

void save_bytes(const char *path, const void *data, size_t size);
