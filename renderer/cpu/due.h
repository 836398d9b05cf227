// The chunks that a window needs, nearest first.
#pragma once

#include "renderer/backend.h"
#include "renderer/cpu/loops.h"
#include "renderer/cpu/sort.h"
#include "renderer/cull.h"

typedef struct due_chunk {
    uint32_t index, far_key;
    sw_rect rect;
} due_chunk;

typedef struct due_list {
    size_t count;
    ARRAY(due_chunk) chunk;
    ARRAY(uint64_t) keyed, spare;
    const uint64_t *order; // (count) each chunk's near key, above its place in `chunk`
} due_list;

static void release_due_list(due_list *due) { free(due->chunk.at), free(due->keyed.at), free(due->spare.at); }

// Past the last chunk, this is past every splat.
static uint32_t near_key_at(const due_list *due, size_t rank) {
    return rank < due->count ? (uint32_t)(due->order[rank] >> 32) : SW_LAST_KEY;
}

SW_INLINE uint64_t cull_groups(sw_lens lens, const sw_optics *restrict optics,
                               const sw_window *restrict window, const sw_bounds_block *restrict groups) {
    uint32_t unwanted[SW_CHUNK];
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_bounds bounds = unpack_bounds(groups, i);
        unwanted[i] = !may_want_group(optics, lens, window, &bounds);
    }
    return bits_below(unwanted, 1);
}

typedef struct sightings {
    uint32_t near_key[SW_CHUNK], far_key[SW_CHUNK];
    sw_rect rect[SW_CHUNK];
} sightings;

SW_INLINE uint64_t cull_chunks(sw_lens lens, const sw_optics *restrict optics,
                               const sw_window *restrict window, const sw_bounds_block *restrict chunks,
                               sightings *restrict seen) {
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_bounds bounds = unpack_bounds(chunks, i);
        const sw_sighting sighting = sight_chunk(optics, lens, window, &bounds);
        seen->near_key[i] = sighting.wanted ? sighting.near_key : unseen;
        seen->far_key[i] = sighting.far_key, seen->rect[i] = sighting.rect;
    }
    return bits_below(seen->near_key, unseen);
}

static bool add_due_group(due_list *due, const sw_packed_scene *scene, size_t group, const sw_optics *optics,
                          const sw_window *window, sw_error *error) {
    const size_t most = due->count + SW_CHUNK;
    if (!MAKE_ROOM(due->chunk, most, error) || !MAKE_ROOM(due->keyed, most, error) ||
        !MAKE_ROOM(due->spare, most, error))
        return false;
    sightings seen;
    uint64_t wanted = WITH_LENS(optics->lens, cull_chunks, optics, window, &scene->bounds[group], &seen);
    for (; wanted; wanted &= wanted - 1, due->count++) {
        const int i = __builtin_ctzll(wanted);
        due->chunk.at[due->count] =
            (due_chunk){(uint32_t)(group * SW_CHUNK + i), seen.far_key[i], seen.rect[i]};
        due->keyed.at[due->count] = (uint64_t)seen.near_key[i] << 32 | due->count;
    }
    return true;
}

static bool find_due_chunks(due_list *due, const sw_packed_scene *scene, const sw_render_job *job,
                            const sw_window *scene_window, sw_error *error) {
    const sw_optics *optics = &job->optics;
    due->count = 0;
    for (int body = 0; body < job->bodies; body++) {
        const sw_window *window = window_of_body(job, scene_window, body);
        const size_t first = body ? scene->body_end[body - 1] : 0, end = scene->body_end[body];
        for (size_t set = first / SW_CHUNK; set < blocks_for(end); set++) {
            uint64_t groups = WITH_LENS(optics->lens, cull_groups, optics, window, &scene->groups[set]);
            for (; groups; groups &= groups - 1) {
                const size_t group = set * SW_CHUNK + __builtin_ctzll(groups);
                if (group >= first && group < end && !add_due_group(due, scene, group, optics, window, error))
                    return false;
            }
        }
    }
    due->order = sort_by_key(due->keyed.at, due->spare.at, due->count, 0, SW_KEY_BITS);
    return true;
}
