// Writes flights and their frames into one shard file.
#pragma once

#include "datagen/shard.h"
#include "datagen/take.h"

typedef struct sw_shard_writer sw_shard_writer;

// `renderer` is the one that draws the pictures, or nullptr. The arguments must outlive the writer.
[[nodiscard]] sw_shard_writer *sw_shard_writer_create(const sw_shelf *shelf, sw_shard shard,
                                                      const sw_scene *scene,
                                                      const sw_corpus_settings *settings,
                                                      const sw_renderer *renderer, sw_error *error);

// Removes the file unless it was committed.
void sw_shard_writer_destroy(sw_shard_writer *self);
SW_DEFINE_AUTO(sw_shard_writer, sw_shard_writer_destroy)

// Takes come in order. The last row of the last flight fills the shard.
[[nodiscard]] bool sw_shard_writer_add(sw_shard_writer *self, const sw_take *take, sw_error *error);
bool sw_shard_writer_is_full(const sw_shard_writer *self);

// Ends a full shard with its header and its checksum.
[[nodiscard]] bool sw_shard_writer_seal(sw_shard_writer *self, sw_error *error);

// Syncs the sealed file, names it, and fills in `written`. If another process has taken the name meanwhile,
// its file stays and `written` is all zero.
[[nodiscard]] bool sw_shard_writer_commit(sw_shard_writer *self, sw_shard *written, sw_error *error);
