// The shared splat maths in vector loops: a chunk to its records.
#pragma once

#include "renderer/cpu/loops.h"
#include "renderer/cpu/strokes.h"

constexpr int record_words = sizeof(sw_record) / sizeof(uint32_t);

// A chunk's splats, field by field.
typedef struct projected_chunk {
    alignas(64) uint32_t record[record_words][SW_CHUNK];
    float log2_peak[SW_CHUNK];
    uint32_t key[SW_CHUNK];
} projected_chunk;

SW_INLINE uint64_t project_splats(sw_lens lens, const sw_optics *restrict optics,
                                  const sw_window *restrict window, const sw_chunk *restrict chunk,
                                  float unit, projected_chunk *restrict result, placement *restrict place,
                                  sw_rect *restrict rect, float *restrict depth) {
#pragma GCC unroll 2 // two vectors at once hide the latency of the roots
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_gaussian splat = unpack_splat(chunk, unit, i);
        const sw_footprint print = project_splat(optics, lens, window, &splat);
        const sw_record record = record_of(&print, splat.colour);
        const uint32_t words[record_words] = {bits_of(record.s_x), bits_of(record.s_y), bits_of(record.s),
                                              bits_of(record.t_y), bits_of(record.t),   record.tight[0],
                                              record.tight[1],     record.tight[2]};
        SW_UNROLL
        for (int word = 0; word < record_words; word++) result->record[word][i] = words[word];
        result->log2_peak[i] = print.log2_peak;
        result->key[i] = print.visible ? key_of_depth(print.depth) : unseen;
        rect[i] = rect_of(print.left, print.right, print.top, print.bottom), depth[i] = print.depth;
        place[i] = placement_of(rect[i]);
    }
    return bits_below(result->key, unseen);
}

SW_INLINE void shade_splats(int terms, const sw_optics *restrict optics, const sw_window *restrict window,
                            const sw_chunk *restrict chunk, const uint32_t *restrict sh, uint64_t wanted,
                            projected_chunk *restrict result) {
    for (int first = 0; first < SW_CHUNK; first += lanes) {
        if (!(wanted >> first & all_lanes)) continue;
#pragma GCC unroll 1
        for (int i = first; i < first + lanes; i++) {
            sw_gaussian splat = unpack_splat(chunk, 1, i);
            shade_splat(optics, window, sh + i, terms, splat.centre, splat.colour);
            uint32_t tight[3];
            pack_tight(splat.colour, result->log2_peak[i], tight);
            SW_UNROLL
            for (int word = 0; word < 3; word++) result->record[record_words - 3 + word][i] = tight[word];
        }
    }
}

// Turns eight fields of `lanes` splats into their records. Each round deals the two halves into one another.
SW_INLINE void store_records(const projected_chunk *result, int first, sw_record *records) {
    constexpr int fields = record_words;
    ints part[fields], dealt[fields];
    SW_UNROLL
    for (int i = 0; i < fields; i++) part[i] = load_ints(result->record[i] + first);
    SW_UNROLL
    for (int round = 1; round < fields; round *= 2) {
        SW_UNROLL
        for (int i = 0; i < fields; i++) dealt[i] = interleave(part[i / 2], part[i / 2 + fields / 2], i % 2);
        SW_UNROLL
        for (int i = 0; i < fields; i++) part[i] = dealt[i];
    }
    SW_UNROLL
    for (int i = 0; i < fields; i++) store_ints((ints *)&records[first] + i, part[i]);
}

// Fills `records`, and returns a bit for each that is worth sorting.
static uint64_t project_chunk(const sw_packed_scene *scene, uint32_t index, const sw_optics *optics,
                              const sw_window *window, palette to, projected_chunk *result) {
    const sw_chunk *chunk = &scene->chunk[index];
    const uint64_t wanted = WITH_LENS(optics->lens, project_splats, optics, window, chunk, scene->unit[index],
                                      result, to.place, to.rect, to.depth);
    const uint32_t *sh = sh_of_chunk(scene, index);
    if (scene->sh_terms == 3) shade_splats(3, optics, window, chunk, sh, wanted, result);
    if (scene->sh_terms == 8) shade_splats(8, optics, window, chunk, sh, wanted, result);
    if (scene->sh_terms == 15) shade_splats(15, optics, window, chunk, sh, wanted, result);
    for (int first = 0; wanted && first < SW_CHUNK; first += lanes) store_records(result, first, to.record);
    return wanted;
}
