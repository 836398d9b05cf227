// What the two halves of sw_corpus_verify share.
#pragma once

#include "datagen/reader.h"

typedef struct sw_verifier {
    const sw_verify_def *def;
    const sw_work *work;
    sw_verify_result *result;
    size_t frames_listed, frames_seen; // for progress
} sw_verifier;

[[gnu::format(printf, 2, 3)]] void sw_verify_fault(sw_verifier *self, const char *format, ...);

// Counts a failure as a fault if a file is to blame. Otherwise it is false, and the check cannot go on.
[[nodiscard]] bool sw_verify_note(sw_verifier *self, const sw_error *failure);

// `corpus` has only the sound shards.
[[nodiscard]] bool sw_verify_scenes(sw_verifier *self, const sw_corpus *corpus, sw_error *error);
