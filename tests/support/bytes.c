#include "tests/support/bytes.h"

#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

void add_bytes(bytes *file, const void *data, size_t size) {
    sw_error error;
    assert_ok(SW_RESERVE(file->data, file->capacity, file->size + size + 1, &error), error);
    if (data)
        memcpy(file->data + file->size, data, size);
    else
        memset(file->data + file->size, 0, size);
    file->size += size;
}

void add_text(bytes *file, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) abort();
    add_bytes(file, text, length);
    free(text);
}

void add_and_release(bytes *file, bytes more) {
    add_bytes(file, more.data, more.size);
    release_bytes(&more);
}

void replace_text(bytes *file, const char *old, const char *new) {
    AUTO_BYTES before = *file;
    const uint8_t *found = memmem(before.data, before.size, old, strlen(old));
    if (!found) fail_at(__FILE__, __LINE__, "The file does not hold \"%s\"", old);
    const size_t start = found - before.data, end = start + strlen(old);
    *file = (bytes){};
    add_bytes(file, before.data, start);
    add_text(file, "%s", new);
    add_bytes(file, before.data + end, before.size - end);
}

void save_bytes(const char *path, const void *data, size_t size) {
    remove(path); // some file systems flush a file that is written over
    FILE *file = fopen(path, "wb");
    const bool written = file && (size == 0 || fwrite(data, size, 1, file) == 1);
    if (!file || fclose(file) != 0 || !written) fail_at(__FILE__, __LINE__, "Cannot write %s", path);
}
