// Making, hashing and storing scenes, beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/scene.h"

SW_DEFINE_AUTO(sw_scene, sw_scene_destroy)

// Part of the cache's key. Raise it with any change, here or in a reader, that alters a prepared scene.
constexpr int SW_PREPARATION_VERSION = 1;

bool sw_is_built_in(const char *source);
bool sw_is_meant_as_prepared(const char *source);

// Checks the options and fills in their defaults. `up` may stay unstated.
[[nodiscard]] bool sw_import_resolve(const sw_import_def *given, sw_import_def *resolved, sw_error *error);

// Turns and scales a capture into the world frame, given resolved options.
[[nodiscard]] bool sw_splats_place(sw_splats *splats, const sw_import_def *import, const char *name,
                                   sw_error *error);

// Prepares splats that are in their capture's frame, given resolved options. Takes them over, also on
// failure.
[[nodiscard]] sw_scene *sw_scene_build(sw_splats *splats, const sw_import_def *import, const char *name,
                                       const sw_work *work, sw_error *error);

// Works out `bounds` and `navigable_area` from the flyable space.
void sw_scene_measure(sw_scene *scene);

// The hash of all that a scene's file stores.
uint64_t sw_scene_hash(const sw_scene *scene);

[[nodiscard]] sw_scene *sw_scene_load(const char *path, sw_error *error);
