// What `info` says of a corpus.
#pragma once

#include "cli/command.h"

// The operands are the corpus and its scenes. `maps` is a folder for them, or nullptr.
[[nodiscard]] json_t *sw_corpus_info(const sw_arguments *arguments, const char *maps, const sw_work *work,
                                     sw_error *error);
