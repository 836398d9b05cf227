// A scene's list of shards in one file, so that opening a corpus need not open each shard. It can always be
// made again from them.
#pragma once

#include "datagen/shard.h"

#define SW_INDEX_NAME "shards.index"

// Fills an empty inventory, apart from the channels' statistics. False, with nothing filled, unless the index
// is sound and lists the very shards that the folder has.
bool sw_index_read(const sw_shelf *shelf, sw_inventory *inventory);

// Does nothing if the index says so already. The caller holds the folder's lock.
[[nodiscard]] bool sw_index_write(const sw_shelf *shelf, const sw_inventory *inventory, sw_error *error);

// Fails if there is an index and it is damaged.
[[nodiscard]] bool sw_index_check(const sw_shelf *shelf, sw_error *error);
