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

// The attributes that tie a file to its shelf: the format's version, the scene and the settings.
[[nodiscard]] bool sw_shelf_write_origin(sw_h5 *file, const sw_shelf *shelf, sw_error *error);
[[nodiscard]] bool sw_shelf_check_origin(sw_h5 *file, const char *path, const sw_shelf *shelf,
                                         sw_error *error);

sw_h5_shape sw_summaries_shape(size_t count);

// 0 for a file that is not there.
size_t sw_shard_bytes(const char *path);

// Such as "cpu (AVX2)", or "none". Renderers of one name draw equal pictures.
typedef struct sw_renderer_name {
    char text[160];
} sw_renderer_name;

sw_renderer_name sw_renderer_name_of(const sw_renderer *renderer);

// The file's own attributes, besides those of its shelf.
typedef struct sw_shard_header {
    sw_shard shard;
    sw_statistics statistics;
    sw_renderer_name renderer;
    sw_flight_summary summaries[SW_MAX_SHARD_SIZE];
} sw_shard_header;

[[nodiscard]] bool sw_shard_write_header(sw_h5 *file, const sw_shelf *shelf, const sw_shard_header *header,
                                         sw_error *error);

// Refuses a shard that is damaged or does not belong.
[[nodiscard]] bool sw_shard_read_header(const sw_shelf *shelf, size_t first, sw_shard_header *header,
                                        sw_error *error);

typedef struct sw_shard_list {
    sw_shard *shards; // (count) in order
    size_t count, capacity;
} sw_shard_list;

[[nodiscard]] bool sw_shard_list_add(sw_shard_list *list, sw_shard shard, sw_error *error);
void sw_shard_list_end(sw_shard_list *list);

// Goes by the files' names alone, so only `first` is filled in.
[[nodiscard]] bool sw_shelf_list(const sw_shelf *shelf, sw_shard_list *list, sw_error *error);

// All zero is an empty one.
typedef struct sw_inventory {
    sw_shard_list list;
    size_t trajectories, bytes;
    sw_statistics statistics;
    sw_flight_summary *summaries; // (trajectories)
    size_t summary_capacity;
} sw_inventory;

// Reads the header of a shard that comes after those that the inventory has.
[[nodiscard]] bool sw_inventory_add(sw_inventory *inventory, const sw_shelf *shelf, size_t first,
                                    sw_error *error);

// Adds every shard of the shelf.
[[nodiscard]] bool sw_inventory_take(const sw_shelf *shelf, sw_inventory *inventory, sw_error *error);
void sw_inventory_end(sw_inventory *inventory);

// Adds the trajectories of `wanted` that no shard of `present` has to `missing`, as shards that never cross a
// multiple of `size`. So every run that needs a shard gives it the same name.
[[nodiscard]] bool sw_shards_missing(sw_shard wanted, const sw_shard_list *present, size_t size,
                                     sw_shard_list *missing, sw_error *error);

static inline size_t sw_shard_end(sw_shard shard) { return shard.first + shard.count; }

// Removes what killed runs left of the shards that begin within this range of trajectories.
void sw_shelf_tidy(const sw_shelf *shelf, sw_shard range);
