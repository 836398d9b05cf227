// A shard file's name and header, and the shards that a scene's folder holds.
#pragma once

#include "core/h5.h"
#include "datagen/statistics.h"
#include "splatwing/corpus.h"

// One scene's folder in a corpus, and what every shard in it must have been made from.
typedef struct sw_shelf {
    const char *corpus; // the corpus's folder
    const char *name;
    uint64_t scene_hash;
    json_t *settings;
} sw_shelf;

// New strings, to be released with free().
[[nodiscard]] char *sw_shelf_path(const sw_shelf *shelf, sw_error *error);
[[nodiscard]] char *sw_shard_path(const sw_shelf *shelf, size_t first, sw_error *error);

// `renderer` names the device that drew the pictures.
[[nodiscard]] bool sw_shard_write_header(sw_h5 *file, const sw_shelf *shelf, sw_shard shard,
                                         const sw_statistics *statistics, const char *renderer,
                                         sw_error *error);

typedef struct sw_inventory {
    sw_shard *shards; // (count) in order
    size_t count;
    size_t trajectories, bytes;
    sw_statistics statistics;
} sw_inventory;

// Reads every shard's header, and refuses one that is damaged or does not belong.
[[nodiscard]] bool sw_inventory_take(const sw_shelf *shelf, sw_inventory *inventory, sw_error *error);
void sw_inventory_end(sw_inventory *inventory);

// Removes what killed runs left of the shards that begin within this range of trajectories.
void sw_shelf_tidy(const sw_shelf *shelf, sw_shard range);
