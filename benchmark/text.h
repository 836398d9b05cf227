// Text that is built with stdio, in memory.
#pragma once

#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct sw_text {
    FILE *stream;
    char *letters;
    size_t length;
} sw_text;

[[nodiscard]] static inline bool sw_text_begin(sw_text *text, sw_error *error) {
    text->stream = open_memstream(&text->letters, &text->length);
    return text->stream || sw_fail(error, SW_NO_MEMORY, "Out of memory.");
}

// Brings `letters` and `length` up to date.
[[nodiscard]] static inline bool sw_text_finish(const sw_text *text, sw_error *error) {
    return (fflush(text->stream) == 0 && !ferror(text->stream)) ||
           sw_fail(error, SW_NO_MEMORY, "Out of memory.");
}

static inline void sw_text_end(const sw_text *text) {
    if (text->stream) fclose(text->stream);
    free(text->letters);
}

#define SW_TEXT(name) [[gnu::cleanup(sw_text_end)]] sw_text name = {}
