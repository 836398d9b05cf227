// Splats that are projected and wait for their slab. Their memory is used again and again, and so stays in
// the cache.
#pragma once

#include "renderer/cpu/due.h"
#include "renderer/cpu/project.h"

// Room for one chunk's records.
typedef struct slot {
    uint32_t first_record;
    uint32_t far_key; // it is free again once the slabs have passed this
} slot;

typedef struct splat_pool {
    palette splats; // (slot_count, SW_CHUNK)
    ARRAY(slot) slots;
    size_t slot_count, busy_slots; // the busy ones come first

    size_t waiting;
    ARRAY(uint32_t) key, record; // (waiting)
    ARRAY(uint64_t) slab, spare;
} splat_pool;

static void release_pool(splat_pool *pool) {
    free(pool->splats.record), free(pool->slots.at);
    free(pool->key.at), free(pool->record.at), free(pool->slab.at), free(pool->spare.at);
}

static palette palette_from(palette splats, size_t first) {
    return (palette){splats.record + first, splats.place + first, splats.rect + first, splats.depth + first};
}

// The four arrays share one allocation.
static bool grow_palette(palette *splats, size_t old_size, size_t size, sw_error *error) {
    sw_record *memory = sw_allocate_pages(
        size, sizeof *splats->record + sizeof *splats->place + sizeof *splats->rect + sizeof *splats->depth,
        error);
    if (!memory) return false;
    const palette grown = {memory, (placement *)(memory + size), (sw_rect *)(memory + size) + size,
                           (float *)(memory + size) + 2 * size};
    if (old_size) {
        memcpy(grown.record, splats->record, old_size * sizeof *grown.record);
        memcpy(grown.place, splats->place, old_size * sizeof *grown.place);
        memcpy(grown.rect, splats->rect, old_size * sizeof *grown.rect);
        memcpy(grown.depth, splats->depth, old_size * sizeof *grown.depth);
    }
    free(splats->record);
    *splats = grown;
    return true;
}

// Makes room for `more` chunks beside those whose splats are waiting.
static bool make_room_for_chunks(splat_pool *pool, size_t more, sw_error *error) {
    const size_t needed = pool->busy_slots + more, most_keys = pool->waiting + more * SW_CHUNK + lanes;
    if (needed > pool->slot_count) {
        if (!MAKE_ROOM(pool->slots, needed, error)) return false;
        if (!grow_palette(&pool->splats, pool->slot_count * SW_CHUNK, pool->slots.capacity * SW_CHUNK, error))
            return false;
        for (; pool->slot_count < pool->slots.capacity; pool->slot_count++)
            pool->slots.at[pool->slot_count].first_record = (uint32_t)(pool->slot_count * SW_CHUNK);
    }
    return MAKE_ROOM(pool->key, most_keys, error) && MAKE_ROOM(pool->record, most_keys, error) &&
           MAKE_ROOM(pool->slab, most_keys, error) && MAKE_ROOM(pool->spare, most_keys, error);
}

static void free_slots_before(splat_pool *pool, uint32_t key) {
    size_t busy = 0;
    for (size_t i = 0; i < pool->busy_slots; i++) {
        const slot one = pool->slots.at[i];
        pool->slots.at[i] = pool->slots.at[busy];
        pool->slots.at[busy] = one;
        busy += one.far_key >= key;
    }
    pool->busy_slots = busy;
}

// Streams past the larger caches, which hold the canvas.
static void prefetch_once(const void *start, size_t bytes) {
    for (size_t line = 0; line < bytes; line += 64) __builtin_prefetch((const char *)start + line, 0, 0);
}

static void project_chunks(splat_pool *pool, const sw_packed_scene *scene, const sw_render_job *job,
                           const sw_window *window, const due_chunk *chunks, int count) {
    size_t waiting = pool->waiting;
    for (int i = 0; i < count; i++) {
        if (i + 1 < count) prefetch_once(&scene->chunk[chunks[i + 1].index], sizeof(sw_chunk));
        prefetch_once(sh_of_chunk(scene, chunks[i].index),
                      sizeof(uint32_t) * SW_CHUNK * sh_words(scene->sh_terms));
        slot *room = &pool->slots.at[pool->busy_slots];
        projected_chunk result;
        const sw_window *seen_from = window_of_body(job, window, body_of_chunk(scene, chunks[i].index));
        const uint64_t wanted = project_chunk(scene, chunks[i].index, &job->optics, seen_from,
                                              palette_from(pool->splats, room->first_record), &result);
        room->far_key = chunks[i].far_key;
        pool->busy_slots += wanted != 0;
        SW_UNROLL
        for (int first = 0; first < SW_CHUNK; first += lanes) {
            const unsigned bits = wanted >> first & all_lanes;
            append_lanes(pool->key.at + waiting, bits, load_ints(result.key + first));
            waiting += append_lanes(pool->record.at + waiting, bits,
                                    lane_numbers() + (int)(room->first_record + first));
        }
    }
    pool->waiting = waiting;
}

// Moves the waiting splats with keys below `end` to the slab, in their order.
static size_t take_slab(splat_pool *pool, uint32_t end) {
    uint32_t *keys = pool->key.at, *records = pool->record.at;
    uint32_t *taken_keys = (uint32_t *)pool->spare.at, *taken_records = taken_keys + pool->spare.capacity;
    const size_t count = pool->waiting;
    size_t taken = 0, left = 0;
    for (size_t i = 0; i < count; i += lanes) {
        const ints key = load_ints(keys + i), record = load_ints(records + i);
        const unsigned real = count - i < lanes ? (1u << (count - i)) - 1 : all_lanes,
                       near = bits_of_mask(below(key, (int32_t)end)) & real;
        append_lanes(taken_keys + taken, near, key);
        taken += append_lanes(taken_records + taken, near, record);
        append_lanes(keys + left, real & ~near, key);
        left += append_lanes(records + left, real & ~near, record);
    }
    pool->waiting = left;
    for (size_t i = 0; i < taken; i++) pool->slab.at[i] = (uint64_t)taken_keys[i] << 32 | taken_records[i];
    return taken;
}
