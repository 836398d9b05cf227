#include "datagen/shelf_index.h"

#include "core/files.h"
#include "core/seal.h"

#include <string.h>

static char *index_path(const sw_shelf *shelf, sw_error *error) {
    return sw_format(error, "%s/%s/" SW_INDEX_NAME, shelf->corpus, shelf->name);
}

static sw_h5_shape shards_shape(size_t count) {
    return SW_H5_SHAPE(SW_H5_U64, count, sizeof(sw_shard) / sizeof(uint64_t));
}

static bool load(const sw_shelf *shelf, size_t shards, sw_inventory *loaded, sw_error *error) {
    SW_AUTO_FREE char *path = index_path(shelf, error);
    SW_AUTO(sw_h5) *file = path && sw_seal_check(path, error) ? sw_h5_open(path, error) : nullptr;
    sw_shard_list *list = &loaded->list;
    if (!file || !sw_shelf_check_origin(file, path, shelf, error) ||
        !SW_RESERVE(list->shards, list->capacity, shards, error) ||
        !sw_h5_read(file, "shards", shards_shape(shards), list->shards, error))
        return false;
    for (size_t end = 0; list->count < shards; list->count++) {
        const sw_shard shard = list->shards[list->count];
        if (shard.first < end || shard.count < 1 || shard.count > SW_MAX_SHARD_SIZE) return false;
        end = sw_shard_end(shard);
        loaded->trajectories += shard.count;
        loaded->statistics.frames += shard.frames;
        loaded->bytes += shard.bytes;
    }
    return SW_RESERVE(loaded->summaries, loaded->summary_capacity, loaded->trajectories, error) &&
           sw_h5_read(file, "summaries", sw_summaries_shape(loaded->trajectories), loaded->summaries, error);
}

bool sw_index_read(const sw_shelf *shelf, sw_inventory *inventory) {
    sw_error ignored;
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list named = {};
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory loaded = {};
    if (!sw_shelf_list(shelf, &named, &ignored) || named.count == 0 ||
        !load(shelf, named.count, &loaded, &ignored))
        return false;
    for (size_t i = 0; i < named.count; i++) {
        const sw_shard listed = loaded.list.shards[i];
        SW_AUTO_FREE char *path = sw_shard_path(shelf, listed.first, &ignored);
        if (!path || listed.first != named.shards[i].first || listed.bytes != sw_shard_bytes(path))
            return false;
    }
    *inventory = loaded;
    loaded = (sw_inventory){};
    return true;
}

static bool is_up_to_date(const sw_shelf *shelf, const sw_inventory *inventory) {
    const sw_shard_list *list = &inventory->list;
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory stored = {};
    return load(shelf, list->count, &stored, &(sw_error){}) &&
           memcmp(stored.list.shards, list->shards, list->count * sizeof *list->shards) == 0 &&
           memcmp((void *)stored.summaries, (void *)inventory->summaries,
                  inventory->trajectories * sizeof *stored.summaries) == 0;
}

static bool is_index(const char *name, const void *) { return strcmp(name, SW_INDEX_NAME) == 0; }

bool sw_index_write(const sw_shelf *shelf, const sw_inventory *inventory, sw_error *error) {
    SW_AUTO_FREE char *path = index_path(shelf, error), *folder = sw_shelf_path(shelf, error);
    if (!path || !folder) return false;
    sw_drafts_remove_stale(folder, is_index, nullptr);
    if (inventory->list.count == 0 || is_up_to_date(shelf, inventory)) return true;
    SW_AUTO(sw_h5) *file = sw_h5_create(path, error);
    return file && sw_shelf_write_origin(file, shelf, error) &&
           sw_h5_write(file, "shards", shards_shape(inventory->list.count), inventory->list.shards, error) &&
           sw_h5_write(file, "summaries", sw_summaries_shape(inventory->trajectories), inventory->summaries,
                       error) &&
           sw_h5_seal(file, error) && sw_h5_finish(file, error) && sw_h5_commit(file, error);
}

bool sw_index_check(const sw_shelf *shelf, sw_error *error) {
    SW_AUTO_FREE char *path = index_path(shelf, error);
    return path && (!sw_is_file(path) || sw_seal_check(path, error));
}
