// Making, hashing and storing scenes, beyond the public interface.
#pragma once

#include "core/memory.h"
#include "prepare/place.h"

SW_DEFINE_AUTO(sw_scene, sw_scene_destroy)

// Part of the cache's key. Raise it with any change, here or in a reader, that alters a prepared scene.
constexpr int SW_PREPARATION_VERSION = 2;

bool sw_is_built_in(const char *source);
bool sw_is_meant_as_prepared(const char *source);

// Checks the options and fills in their defaults. `up` may stay unstated.
[[nodiscard]] bool sw_import_resolve(const sw_import_def *given, sw_import_def *resolved, sw_error *error);

bool sw_import_has_bounds(const sw_import_def *import);

// Of all but the paths.
uint64_t sw_import_hash(const sw_import_def *import);

// Fails if an option that was `asked` for is not what the scene in `path` was prepared with.
[[nodiscard]] bool sw_import_check_agrees(const char *path, const sw_import_def *asked, const sw_scene *scene,
                                          sw_error *error);

// Prepares splats that are in their capture's frame. Takes them over, also on failure.
[[nodiscard]] sw_scene *sw_scene_build(sw_splats *splats, const sw_capture *capture, const sw_work *work,
                                       sw_error *error);

// Does to the splats what sw_scene_build would, as far as that is possible. Only a place has ground.
[[nodiscard]] bool sw_splats_make_ready(sw_splats *splats, const sw_capture *capture, sw_placement *placement,
                                        bool *is_place, const sw_work *work, sw_error *error);

// Drops the least recently used entries of a cache folder, other than `keep`, until they fit in `bytes`.
void sw_cache_trim(const char *folder, const char *keep, uint64_t bytes);

// Works out `bounds` and `navigable_area` from the flyable space.
void sw_scene_measure(sw_scene *scene);

// m^2 of one layer of the ground.
float sw_ground_area(const sw_scene *scene, int layer);

// The hash of all that a scene's file stores.
uint64_t sw_scene_hash(const sw_scene *scene);

[[nodiscard]] sw_scene *sw_scene_load(const char *path, sw_error *error);
