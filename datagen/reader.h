// Reading a corpus, beyond the public interface.
#pragma once

#include "datagen/shard.h"

SW_DEFINE_AUTO(sw_corpus, sw_corpus_destroy)
SW_DEFINE_AUTO(sw_flight, sw_flight_destroy)
SW_DEFINE_AUTO(sw_scene_finder, sw_scene_finder_destroy)

// Decides which of a scene's shards count. `entry` is the scene's in the manifest.
typedef struct sw_shelf_reader {
    bool (*take)(void *user, const sw_shelf *shelf, const json_t *entry, sw_inventory *inventory,
                 sw_error *error);
    void *user;
} sw_shelf_reader;

[[nodiscard]] sw_corpus *sw_corpus_open_with(const char *folder, const json_t *manifest,
                                             const sw_shelf_reader *reader, sw_error *error);

// Refuses a corpus's manifest, shard or scene folder, and names the corpus.
[[nodiscard]] bool sw_corpus_check_path(const char *path, sw_error *error);

// The shard that holds a trajectory.
[[nodiscard]] const sw_shard *sw_corpus_shard(const sw_corpus *corpus, size_t scene, size_t trajectory,
                                              sw_error *error);
[[nodiscard]] sw_h5 *sw_corpus_open_shard(const sw_corpus *corpus, size_t scene, size_t trajectory,
                                          sw_error *error);

// Fills in what a trajectory's attributes hold.
[[nodiscard]] bool sw_read_traits(sw_h5 *file, size_t trajectory, sw_flight *flight, sw_error *error);

// The number of the scene's `index`th trajectory, which differs from `index` after a gap.
size_t sw_corpus_trajectory(const sw_corpus_scene *scene, size_t index);

// Whether the finder has had no use for its source number `source`.
bool sw_scene_finder_passed_over(const sw_scene_finder *finder, size_t source);
