// Built-in worlds, made from their names: "builtin:KIND-N".
#pragma once

#include "scenes/worlds/model.h"
#include "splatwing/worlds.h"

bool sw_is_world_name(const char *source);

// The world's exact geometry: each patch is the triangles of its corners 0, 1, 2 and 1, 2, 3. Release the
// model even if this fails.
[[nodiscard]] bool sw_world_model(const char *name, sw_model *model, sw_error *error);

[[nodiscard]] sw_splats *sw_world_splats(const char *name, const sw_work *work, sw_error *error);
[[nodiscard]] bool sw_world_fingerprint(const char *name, uint64_t *hash, sw_error *error);

// The kinds. Each fills an empty model, using its random stream.
void sw_build_indoor(sw_model *model);
void sw_build_urban(sw_model *model);
void sw_build_forest(sw_model *model);
