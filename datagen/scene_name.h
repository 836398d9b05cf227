// The name of a scene's folder in a corpus.
#pragma once

#include "datagen/manifest.h"

// "scans/garden.ply", "scans/garden/", "scans/garden/meta.json" and "builtin:garden" are all "garden".
json_t *sw_plain_scene_name(const char *source);

// A scene that the corpus has keeps its name, wherever it now lies. A new one is named after its source,
// with part of its hash if the run has two of that name. Refuses a name that another scene holds.
// The result is its entry for the manifest.
[[nodiscard]] json_t *sw_scene_entry(const sw_generate_def *def, size_t source, const sw_scene *scene,
                                     const json_t *manifest, sw_error *error);

// Refuses a file that is not there, so that a mistyped name need not wait for the scenes before it.
[[nodiscard]] bool sw_source_check(const char *source, sw_error *error);
