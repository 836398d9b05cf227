// The parsers' entry points for fuzzing, shared by libFuzzer and by the replay in the ordinary tests.
#pragma once

#include "tests/fuzz/seeds.h"

constexpr int MAX_FILES = 12;

typedef struct fuzz_target {
    const char *name;
    const char *file[MAX_FILES]; // the names that an input's files get; the first one there is read
    bytes (*seed)(int number);
    bool (*read)(const char *path, sw_error *error); // aborts if a result breaks a promise
} fuzz_target;

// Ends with a row that has no name.
extern const fuzz_target FUZZ_TARGETS[];

// Whether the input was accepted. A refusal must come with a sentence.
bool fuzz_one(const fuzz_target *target, const uint8_t *data, size_t size, sw_error *error);
