// manifest.json, and the lock under which processes share a corpus's folder.
#pragma once

#include "datagen/shard.h"

// Held until the end of its scope. On a disk without locks it holds nothing, and only runs that write
// different shards may share a folder.
int sw_folder_lock(const char *folder);
void sw_folder_unlock(const int *descriptor);
#define SW_LOCK_FOLDER(folder)                                                                               \
    [[maybe_unused, gnu::cleanup(sw_folder_unlock)]] const int folder_lock = sw_folder_lock(folder)

constexpr char SW_MANIFEST_NAME[] = "manifest.json";

[[nodiscard]] char *sw_manifest_path(const char *folder, sw_error *error);

// Checks the manifest's version, and the name and hash of each scene.
[[nodiscard]] json_t *sw_manifest_read(const char *folder, sw_error *error);

// The folder's manifest, if it has these settings, or a new one where there is none.
[[nodiscard]] json_t *sw_manifest_for(const char *folder, json_t *settings, sw_error *error);

// Whether the manifest is as generate wrote it.
bool sw_manifest_is_intact(json_t *manifest);

// What the manifest keeps of a source. Corpora get published, so the folders above a scene, which name people
// and places, are left out.
json_t *sw_source_name(const char *source);

// An entry for the manifest's "scenes", without its totals. It goes by `name` to `worlds_version`.
json_t *sw_manifest_scene(const sw_corpus_scene *scene);

// The reverse, for an entry that sw_manifest_read has checked. The strings remain the entry's.
sw_corpus_scene sw_manifest_scene_read(const json_t *entry);

// The entry whose `key` has this value, or nullptr.
json_t *sw_manifest_find(const json_t *manifest, const char *key, const json_t *value);

// What a whole command asks for, whichever part of it this process writes. The manifest records it, so that
// verify can tell a finished corpus.
typedef struct sw_request {
    json_t *source;        // from sw_source_name
    size_t trajectories;   // from 0 on
    _Atomic bool is_alias; // it has turned out to be a scene that goes by another source
} sw_request;

typedef struct sw_plan {
    sw_request *requests; // (count)
    size_t count;
} sw_plan;

// Makes the folders, enters the scene if it is new, and brings the totals up to date with its shards.
// `plan` may be nullptr.
[[nodiscard]] bool sw_manifest_update(const sw_shelf *shelf, json_t *scene, const sw_plan *plan,
                                      sw_error *error);
