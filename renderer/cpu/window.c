// A window is drawn in thin slabs of depth, from front to back. A slab's splats are projected, sorted and
// blended while they are in the cache, and what they cover is never projected for the slabs behind.
#include "renderer/cpu/window.h"

#include "renderer/cpu/blend.h"
#include "renderer/cpu/pool.h"

constexpr int chunks_per_step = 64;

typedef struct scratch {
    painter paint;
    due_list due;
    splat_pool pool;
} scratch;

static void *create_scratch(sw_error *error) {
    constexpr size_t huge_page = 2 << 20;
    static_assert(sizeof(scratch) <= huge_page);
    scratch *work = sw_allocate_pages(1, huge_page, error);
    if (!work) return nullptr;
    memset(work, 0, sizeof *work);
    make_stamps(&work->paint.strokes);
    return work;
}

static void destroy_scratch(void *state) {
    scratch *work = state;
    release_due_list(&work->due);
    release_pool(&work->pool);
    free(work);
}

// Takes the next chunks that are not yet hidden, and returns their number.
static int next_chunks(const scratch *work, size_t *rank, due_chunk chunks[chunks_per_step]) {
    int count = 0;
    for (; *rank < work->due.count && count < chunks_per_step; ++*rank) {
        chunks[count] = work->due.chunk.at[(uint32_t)work->due.order[*rank]];
        count += touches_open_block(work->paint.picture.open, chunks[count].rect);
    }
    return count;
}

// Every splat with a key from `start` to `end` is waiting in the pool.
static void blend_slab(scratch *work, uint32_t start, uint32_t end, sw_render_profile *profile,
                       double *clock) {
    splat_pool *pool = &work->pool;
    const size_t count = take_slab(pool, end);
    const uint64_t *sorted =
        sort_by_key(pool->slab.at, pool->spare.at, count, start, 32 - __builtin_clz((end - start) | 1));
    profile->keys_sorted += count;
    sw_end_stage(profile, SW_STAGE_SORT, clock);

    blend_sorted(&work->paint, pool->splats, sorted, count);
    free_slots_before(pool, end);
    sw_end_stage(profile, SW_STAGE_BLEND, clock);
}

static bool draw(void *state, const sw_packed_scene *scene, const sw_render_job *job, const sw_window *window,
                 sw_render_profile *profile, sw_error *error) {
    scratch *work = state;
    const sw_optics *optics = &job->optics;
    double clock = sw_seconds();
    begin_painting(&work->paint, window, optics->opaque_below, job->frames.depth || job->frames.depth_mm);
    sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    if (!find_due_chunks(&work->due, scene, job, window, error)) return false;

    work->pool.busy_slots = work->pool.waiting = 0;
    uint32_t start = near_key_at(&work->due, 0);
    for (size_t rank = 0, left_waiting = 0; rank < work->due.count;) {
        due_chunk chunks[chunks_per_step];
        const int count = next_chunks(work, &rank, chunks);
        sw_end_stage(profile, SW_STAGE_CULL, &clock);

        if (!make_room_for_chunks(&work->pool, count, error)) return false;
        project_chunks(&work->pool, scene, job, window, chunks, count);
        profile->splats_projected += count * SW_CHUNK;
        sw_end_stage(profile, SW_STAGE_PROJECT, &clock);

        // A slab looks through all that waits. Facing a wall that is nearly everything, so slabs must grow.
        if (rank < work->due.count && work->pool.waiting < left_waiting + left_waiting / 16) continue;
        const uint32_t end = near_key_at(&work->due, rank);
        blend_slab(work, start, end, profile, &clock);
        start = end, left_waiting = work->pool.waiting;
    }
    profile->pixel_tests += work->paint.strokes_painted * block_samples;
    resolve_canvas(&work->paint.picture, optics, window, &job->frames);
    sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    return true;
}

const sw_cpu_kernel KERNEL = {KERNEL_NAME, create_scratch, destroy_scratch, draw};
