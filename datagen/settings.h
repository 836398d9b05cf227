// A corpus's settings, as its manifest and shards record them.
#pragma once

#include "datagen/names.h"
#include "splatwing/corpus.h"

[[nodiscard]] bool sw_settings_check(const sw_corpus_settings *settings, sw_error *error);

json_t *sw_settings_to_json(const sw_corpus_settings *given);
[[nodiscard]] bool sw_settings_from_json(json_t *stored, const char *path, sw_corpus_settings *settings,
                                         sw_error *error);

// Fails, naming the first difference, unless what `path` was made with equals what is wanted now.
[[nodiscard]] bool sw_settings_match(json_t *stored, json_t *wanted, const char *path, sw_error *error);

// Refuses a file of a later format.
[[nodiscard]] bool sw_version_check(int version, const char *path, sw_error *error);
