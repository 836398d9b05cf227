// manifest.json, and the lock under which processes share a corpus's folder.
#pragma once

#include "datagen/shard.h"

// Held until the end of its scope. On a disk without locks it holds nothing, and only runs that write
// different shards may share a folder.
int sw_folder_lock(const char *folder);
void sw_folder_unlock(const int *descriptor);
#define SW_LOCK_FOLDER(folder)                                                                               \
    [[maybe_unused, gnu::cleanup(sw_folder_unlock)]] const int folder_lock = sw_folder_lock(folder)

[[nodiscard]] char *sw_manifest_path(const char *folder, sw_error *error);

// Checks the manifest's version, and the name and hash of each scene.
[[nodiscard]] json_t *sw_manifest_read(const char *folder, sw_error *error);

// The folder's manifest, if it has these settings, or a new one where there is none.
[[nodiscard]] json_t *sw_manifest_for(const char *folder, json_t *settings, sw_error *error);

// An entry for the manifest's "scenes", without its totals.
json_t *sw_manifest_scene(const char *name, const char *source, const sw_scene *scene);

// The entry whose `key` has this value, or nullptr.
json_t *sw_manifest_find(const json_t *manifest, const char *key, const json_t *value);

// Makes the folders, enters the scene if it is new, and brings the totals up to date with its shards.
[[nodiscard]] bool sw_manifest_update(const sw_shelf *shelf, json_t *scene, sw_error *error);
