// Usage: fuzzer --TARGET CORPUS_FOLDER|INPUT [libFuzzer options]. Alone, it lists the targets.
#include "core/files.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerRunDriver(int *count, char ***words, int (*test)(const uint8_t *data, size_t size));

static const fuzz_target *target = FUZZ_TARGETS;

static int test_input(const uint8_t *data, size_t size) {
    sw_error error;
    fuzz_one(target, data, size, &error);
    return 0;
}

static void write_seeds(const char *folder) {
    for (int number = 0;; number++) {
        AUTO_BYTES seed = target->seed(number);
        sw_error error;
        SW_AUTO_FREE char *path = sw_format(&error, "%s/seed-%d", folder, number);
        if (!seed.size || !path) return;
        save_bytes(path, seed.data, seed.size);
    }
}

int main(int count, char **words) {
    while (target->name && (count < 3 || strcmp(words[1] + strspn(words[1], "-"), target->name) != 0))
        target++;
    if (!target->name) {
        for (target = FUZZ_TARGETS; target->name; target++) puts(target->name);
        return count == 1 ? 0 : 2;
    }
    if (sw_is_folder(words[2])) write_seeds(words[2]);
    return LLVMFuzzerRunDriver(&count, &words, test_input);
}
