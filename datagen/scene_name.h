// The name of a scene's folder in a corpus.
#pragma once

#include "datagen/manifest.h"

// A scene that the corpus has keeps its name, wherever it now lies. A new one is named after its source,
// with part of its hash if the run has two of that name. Refuses a name that another scene holds.
// The result is to be released with free().
[[nodiscard]] char *sw_scene_name(const sw_generate_def *def, size_t source, const sw_scene *scene,
                                  const json_t *manifest, sw_error *error);
