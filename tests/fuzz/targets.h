// The parsers' entry points for fuzzing, shared by libFuzzer and by the replay in the ordinary tests.
#pragma once

#include "tests/support/bytes.h"

// An input is one or more files, with this between them. An empty one is not written.
constexpr char NEXT_FILE[] = "<next file>";
constexpr int MAX_FILES = 12;

typedef struct fuzz_target {
    const char *name;
    const char *file[MAX_FILES]; // the names that an input's files get; the first one there is read
    bytes (*seed)(int number);   // a valid input, or an empty one after the last
    bool (*read)(const char *path, sw_error *error); // aborts if it is given a result that breaks a promise
} fuzz_target;

// Ends with a row that has no name.
extern const fuzz_target FUZZ_TARGETS[];

// Whether the input was accepted. A refusal must come with a sentence.
bool fuzz_one(const fuzz_target *target, const uint8_t *data, size_t size, sw_error *error);
