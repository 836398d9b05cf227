// A window is drawn in thin slabs of depth, from front to back. A slab's splats are projected, sorted and
// blended while they are in the cache, and what they cover is never projected for the slabs behind.
#include "renderer/cpu/window.h"

#include "core/memory.h"
#include "renderer/cpu/blend.h"
#include "renderer/cpu/project.h"
#include "renderer/cpu/sort.h"
#include "renderer/threads.h"

constexpr int chunks_per_slab = 64;

#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *at;                                                                                            \
        size_t count, capacity;                                                                              \
    }
#define MAKE_ROOM(array, needed, error) SW_RESERVE((array).at, (array).capacity, (needed), (error))

typedef struct due_chunk {
    uint32_t index, far_key;
    sw_rect rect;
} due_chunk;

// Room for one chunk's records.
typedef struct slot {
    uint32_t first_record;
    uint32_t far_key; // it is free again once the slabs have passed this
} slot;

typedef struct scratch {
    painter paint; // its palette has SW_CHUNK splats for each slot

    ARRAY(due_chunk) due;                 // the chunks in view
    ARRAY(uint64_t) due_order, due_spare; // their near keys and places in `due`, nearest first

    ARRAY(slot) slots;
    size_t busy_slots; // they come first

    ARRAY(uint32_t) waiting_keys, waiting_records; // projected, but behind the slabs so far
    ARRAY(uint64_t) slab, slab_spare;
} scratch;

static void *create_scratch(sw_error *error) {
    scratch *work = sw_allocate_pages(1, (sizeof *work | 0x1fffff) + 1, error);
    if (!work) return nullptr;
    memset(work, 0, sizeof *work);
    return work;
}

static void destroy_scratch(void *state) {
    scratch *work = state;
    void *arrays[] = {work->due.at,
                      work->due_order.at,
                      work->due_spare.at,
                      work->paint.splats.record,
                      work->slots.at,
                      work->waiting_keys.at,
                      work->waiting_records.at,
                      work->slab.at,
                      work->slab_spare.at,
                      work};
    for (size_t i = 0; i < SW_COUNT(arrays); i++) free(arrays[i]);
}

// Returns the chunks in view, nearest first.
static const uint64_t *find_due_chunks(scratch *work, const sw_packed_scene *scene, const sw_optics *optics,
                                       const sw_window *window, sw_error *error) {
    size_t count = 0;
    if (!MAKE_ROOM(work->due_order, 1, error)) return nullptr;
    for (size_t set = 0; set < blocks_for(blocks_for(scene->chunks)); set++)
        for (uint64_t groups = WITH_LENS(optics->lens, cull_groups, optics, window, &scene->groups[set]);
             groups; groups &= groups - 1) {
            if (!MAKE_ROOM(work->due, count + SW_CHUNK, error) ||
                !MAKE_ROOM(work->due_order, count + SW_CHUNK, error))
                return nullptr;
            const size_t group = set * SW_CHUNK + __builtin_ctzll(groups);
            sightings seen;
            for (uint64_t chunks =
                     WITH_LENS(optics->lens, cull_chunks, optics, window, &scene->bounds[group], &seen);
                 chunks; chunks &= chunks - 1) {
                const int i = __builtin_ctzll(chunks);
                work->due.at[count] =
                    (due_chunk){(uint32_t)(group * SW_CHUNK + i), seen.far_key[i], seen.rect[i]};
                work->due_order.at[count] = (uint64_t)seen.near_key[i] << 32 | count;
                count++;
            }
        }
    work->due.count = count;
    if (!MAKE_ROOM(work->due_spare, count + 1, error)) return nullptr;
    return sort_by_key(work->due_order.at, work->due_spare.at, count, 0, SW_KEY_BITS);
}

static palette palette_from(palette splats, size_t first) {
    return (palette){splats.record + first, splats.place + first, splats.rect + first, splats.depth + first};
}

// The three arrays share one allocation.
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
static bool make_room_for_chunks(scratch *work, size_t more, sw_error *error) {
    const size_t needed = work->busy_slots + more,
                 most_keys = work->waiting_keys.count + more * SW_CHUNK + lanes;
    if (needed > work->slots.count) {
        if (!MAKE_ROOM(work->slots, needed, error)) return false;
        if (!grow_palette(&work->paint.splats, work->slots.count * SW_CHUNK, work->slots.capacity * SW_CHUNK,
                          error))
            return false;
        for (; work->slots.count < work->slots.capacity; work->slots.count++)
            work->slots.at[work->slots.count].first_record = (uint32_t)(work->slots.count * SW_CHUNK);
    }
    return MAKE_ROOM(work->waiting_keys, most_keys, error) &&
           MAKE_ROOM(work->waiting_records, most_keys, error) && MAKE_ROOM(work->slab, most_keys, error) &&
           MAKE_ROOM(work->slab_spare, most_keys, error);
}

static void free_slots_before(scratch *work, uint32_t key) {
    size_t busy = 0;
    for (size_t i = 0; i < work->busy_slots; i++) {
        const slot one = work->slots.at[i];
        work->slots.at[i] = work->slots.at[busy];
        work->slots.at[busy] = one;
        busy += one.far_key >= key;
    }
    work->busy_slots = busy;
}

// Streams past the larger caches, which hold the canvas.
static void prefetch_once(const void *start, size_t bytes) {
    for (size_t line = 0; line < bytes; line += 64) __builtin_prefetch((const char *)start + line, 0, 0);
}

static void project_chunks(scratch *work, const sw_packed_scene *scene, const sw_optics *optics,
                           const sw_window *window, const due_chunk *chunks, int count) {
    size_t waiting = work->waiting_keys.count;
    for (int i = 0; i < count; i++) {
        if (i + 1 < count) prefetch_once(&scene->chunk[chunks[i + 1].index], sizeof(sw_chunk));
        prefetch_once(sh_of_chunk(scene, chunks[i].index),
                      sizeof(uint32_t) * SW_CHUNK * sh_words(scene->sh_terms));
        slot *room = &work->slots.at[work->busy_slots];
        projected_chunk result;
        const uint64_t wanted = project_chunk(scene, chunks[i].index, optics, window,
                                              palette_from(work->paint.splats, room->first_record), &result);
        room->far_key = chunks[i].far_key;
        work->busy_slots += wanted != 0;
        SW_UNROLL
        for (int first = 0; first < SW_CHUNK; first += lanes) {
            const unsigned bits = wanted >> first & all_lanes;
            append_lanes(work->waiting_keys.at + waiting, bits, load_ints(result.key + first));
            waiting += append_lanes(work->waiting_records.at + waiting, bits,
                                    lane_numbers() + (int)(room->first_record + first));
        }
    }
    work->waiting_keys.count = waiting;
}

// Moves the waiting splats with keys below `end` to the slab, in their order.
static size_t take_slab(scratch *work, uint32_t end) {
    uint32_t *keys = work->waiting_keys.at, *records = work->waiting_records.at;
    uint32_t *taken_keys = (uint32_t *)work->slab_spare.at,
             *taken_records = taken_keys + work->slab_spare.capacity;
    const size_t count = work->waiting_keys.count;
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
    work->waiting_keys.count = left;
    for (size_t i = 0; i < taken; i++) work->slab.at[i] = (uint64_t)taken_keys[i] << 32 | taken_records[i];
    return taken;
}

static bool draw(void *state, const sw_packed_scene *scene, const sw_render_job *job, const sw_window *window,
                 sw_render_profile *profile, sw_error *error) {
    scratch *work = state;
    const sw_optics *optics = &job->optics;
    const bool with_depth = job->frames.depth || job->frames.depth_mm;
    double clock = sw_seconds();
    const uint64_t *due = find_due_chunks(work, scene, optics, window, error);
    if (!due) return false;
    sw_end_stage(profile, SW_STAGE_CULL, &clock);

    begin_painting(&work->paint, window, optics->opaque_below, with_depth);
    sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    work->busy_slots = work->waiting_keys.count = 0;
    for (size_t next = 0; next < work->due.count;) {
        const uint32_t start = (uint32_t)(due[next] >> 32);
        due_chunk chunks[chunks_per_slab];
        int count = 0;
        for (; next < work->due.count && count < chunks_per_slab; next++) {
            chunks[count] = work->due.at[(uint32_t)due[next]];
            count += touches_open_block(work->paint.picture.open, chunks[count].rect);
        }
        const uint32_t end = next < work->due.count ? (uint32_t)(due[next] >> 32) : SW_LAST_KEY;
        sw_end_stage(profile, SW_STAGE_CULL, &clock);

        if (!make_room_for_chunks(work, count, error)) return false;
        project_chunks(work, scene, optics, window, chunks, count);
        profile->splats_projected += count * SW_CHUNK;
        sw_end_stage(profile, SW_STAGE_PROJECT, &clock);
        if (end == start) continue;

        const size_t splats = take_slab(work, end);
        const uint64_t *sorted =
            sort_by_key(work->slab.at, work->slab_spare.at, splats, start, 32 - __builtin_clz(end - start));
        profile->keys_sorted += splats;
        sw_end_stage(profile, SW_STAGE_SORT, &clock);

        blend_sorted(&work->paint, sorted, splats);
        free_slots_before(work, end);
        sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    }
    profile->pixel_tests += work->paint.strokes_painted * block_samples;
    resolve_canvas(&work->paint.picture, optics, window, &job->frames);
    sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    return true;
}

const sw_cpu_kernel KERNEL = {KERNEL_NAME, create_scratch, destroy_scratch, draw};
