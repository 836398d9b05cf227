// The shared maths in vector loops: culling a block of chunks, and projecting a chunk.
#pragma once

#include "renderer/cpu/canvas.h"
#include "renderer/cull.h"

// Calls `function(lens, ...)` with the lens as a constant.
#define WITH_LENS(lens, function, ...)                                                                       \
    ((lens) == SW_LENS_PINHOLE   ? function(SW_LENS_PINHOLE, __VA_ARGS__)                                    \
     : (lens) == SW_LENS_FISHEYE ? function(SW_LENS_FISHEYE, __VA_ARGS__)                                    \
                                 : function(SW_LENS_RADIAL_TANGENTIAL, __VA_ARGS__))

// A bit for each of 64 values that is below `limit`.
SW_INLINE uint64_t bits_below(const uint32_t *values, int32_t limit) {
    uint64_t bits = 0;
    SW_UNROLL
    for (int i = 0; i < SW_CHUNK; i += lanes) bits |= (uint64_t)bits_of_mask(below(load_ints(values + i), limit)) << i;
    return bits;
}

constexpr uint32_t unseen = SW_LAST_KEY; // in place of a key

SW_INLINE uint64_t cull_groups(sw_lens lens, const sw_optics *restrict optics, const sw_window *restrict window, const sw_bounds_block *restrict groups) {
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

SW_INLINE uint64_t cull_chunks(sw_lens lens, const sw_optics *restrict optics, const sw_window *restrict window, const sw_bounds_block *restrict chunks,
                               sightings *restrict seen) {
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_bounds bounds = unpack_bounds(chunks, i);
        const sw_sighting sighting = sight_chunk(optics, lens, window, &bounds);
        seen->near_key[i] = sighting.wanted ? sighting.near_key : unseen;
        seen->far_key[i] = sighting.far_key, seen->rect[i] = sighting.rect;
    }
    return bits_below(seen->near_key, unseen);
}

// A chunk's records, field by field.
typedef struct projected_chunk {
    alignas(64) float x[SW_CHUNK], y[SW_CHUNK], across[SW_CHUNK], shear[SW_CHUNK], down[SW_CHUNK];
    sw_rect rect[SW_CHUNK];
    uint32_t red_green[SW_CHUNK], blue_peak[SW_CHUNK];
    uint32_t key[SW_CHUNK];
} projected_chunk;

SW_INLINE uint64_t project_splats(sw_lens lens, const sw_optics *restrict optics, const sw_window *restrict window, const sw_chunk *restrict chunk,
                                  float unit, projected_chunk *restrict result) {
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_gaussian splat = unpack_splat(chunk, unit, i);
        const sw_footprint print = project_splat(optics, lens, window, &splat);
        const sw_record record = record_of(&print, splat.colour);
        result->x[i] = record.x, result->y[i] = record.y, result->rect[i] = record.rect;
        result->across[i] = record.across, result->shear[i] = record.shear, result->down[i] = record.down;
        result->red_green[i] = record.red_green, result->blue_peak[i] = record.blue_peak;
        result->key[i] = print.visible ? key_of_depth(print.depth) : unseen;
    }
    return bits_below(result->key, unseen);
}

// Those of the `seen` splats that may touch an open block. Tall ones are given the benefit of the doubt.
SW_INLINE uint64_t not_hidden(const canvas *picture, const sw_rect *rects, uint64_t seen) {
    uint64_t hidden = 0;
    for (uint64_t left = seen; left; left &= left - 1) {
        const sw_rect rect = rects[__builtin_ctzll(left)];
        const int first = rect_top(rect) / block_height, last = rect_bottom(rect) / block_height;
        const uint64_t open = picture->open_in_row[first] | picture->open_in_row[(first + last) / 2] | picture->open_in_row[last];
        hidden |= left & -left & -(uint64_t)(!(open & columns_of(rect)) & (last - first < 3));
    }
    return seen & ~hidden;
}

SW_INLINE void shade_splats(int terms, const sw_optics *restrict optics, const sw_window *restrict window, const sw_chunk *restrict chunk,
                            const uint32_t *restrict sh, uint64_t wanted, projected_chunk *restrict result) {
    for (int first = 0; first < SW_CHUNK; first += lanes) {
        if (!(wanted >> first & all_lanes)) continue;
#pragma GCC unroll 1
        for (int i = first; i < first + lanes; i++) {
            sw_gaussian splat = unpack_splat(chunk, 1, i);
            shade_splat(optics, window, sh + i, terms, splat.centre, splat.colour);
            result->red_green[i] = fixed_pair(splat.colour[0], splat.colour[1]);
            result->blue_peak[i] = (result->blue_peak[i] & 0xffff0000) | fixed_pair(splat.colour[2], 0);
        }
    }
}

// Turns eight fields of `lanes` splats into their records. Each round deals the two halves into one another.
SW_INLINE void store_records(const projected_chunk *result, int first, sw_record *records) {
    constexpr int fields = sizeof(sw_record) / sizeof(uint32_t);
    static_assert(offsetof(projected_chunk, blue_peak) == SW_CHUNK * offsetof(sw_record, blue_peak));
    const ints low = lane_numbers() / 2 + lane_numbers() % 2 * lanes, high = low + lanes / 2;
    ints part[fields], dealt[fields];
    SW_UNROLL
    for (int i = 0; i < fields; i++) part[i] = load_ints((const uint32_t *)result + i * SW_CHUNK + first);
    SW_UNROLL
    for (int round = 1; round < fields; round *= 2) {
        SW_UNROLL
        for (int i = 0; i < fields; i++) dealt[i] = __builtin_shuffle(part[i / 2], part[i / 2 + fields / 2], i % 2 ? high : low);
        SW_UNROLL
        for (int i = 0; i < fields; i++) part[i] = dealt[i];
    }
    SW_UNROLL
    for (int i = 0; i < fields; i++) store_ints((ints *)&records[first] + i, part[i]);
}

// Fills `records`, and returns a bit for each that is worth sorting.
static uint64_t project_chunk(const sw_packed_scene *scene, uint32_t index, const sw_optics *optics, const sw_window *window,
                              const canvas *picture, sw_record *records, projected_chunk *result) {
    const sw_chunk *chunk = &scene->chunk[index];
    const uint64_t seen = WITH_LENS(optics->lens, project_splats, optics, window, chunk, scene->unit[index], result);
    const uint64_t wanted = not_hidden(picture, result->rect, seen);
    const uint32_t *sh = scene->sh + (size_t)index * sh_words(scene->sh_terms) * SW_CHUNK;
    if (scene->sh_terms == 3) shade_splats(3, optics, window, chunk, sh, wanted, result);
    if (scene->sh_terms == 8) shade_splats(8, optics, window, chunk, sh, wanted, result);
    if (scene->sh_terms == 15) shade_splats(15, optics, window, chunk, sh, wanted, result);
    for (int first = 0; wanted && first < SW_CHUNK; first += lanes) store_records(result, first, records);
    return wanted;
}
