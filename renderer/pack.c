#include "renderer/pack.h"

#include "core/maths.h"
#include "core/memory.h"
#include "renderer/gaussian.h"
#include "renderer/merge.h"
#include "renderer/order.h"

constexpr int max_sh_values = 3 * SW_MAX_SH_TERMS;
constexpr sw_detail never_fine = {.error = INFINITY};

// A chunk's splats, unpacked.
typedef struct loose_chunk {
    int count;
    sw_gaussian splat[SW_CHUNK];
    float sh[SW_CHUNK][max_sh_values + 1];
} loose_chunk;

typedef struct builder {
    sw_packed_scene *scene;
    sw_bounds *bounds; // (chunks)
    uint8_t *count;    // (chunks) splats in each
    int threads;
} builder;

static uint32_t short_float_of(float value) {
    const uint32_t size = bits_of(within(fabsf(value), 0x1p-27f, 31.9f)) - SW_SHORT_FLOAT_BIAS;
    return (bits_of(value) >> 16 & 0x8000) | (size + 0x1000) >> 13;
}

static void pack_pairs(const float *values, int words, uint32_t *pairs) {
    for (int i = 0; i < words; i++)
        pairs[i * SW_CHUNK] = short_float_of(values[2 * i]) | short_float_of(values[2 * i + 1]) << 16;
}

static sw_vec3 vector_of(const float *values) { return (sw_vec3){values[0], values[1], values[2]}; }

static void set_box(sw_bounds *bounds, sw_box box) {
    const sw_vec3 centre = sw_add(sw_scale(box.min, 0.5f), sw_scale(box.max, 0.5f));
    const sw_vec3 below = sw_sub(centre, box.min), above = sw_sub(box.max, centre);
    memcpy(bounds->centre, &centre, sizeof centre);
    memcpy(bounds->half,
           &(sw_vec3){sw_max(below.x, above.x), sw_max(below.y, above.y), sw_max(below.z, above.z)},
           sizeof centre);
}

// m. The root of the covariance's Frobenius norm is a close bound on the largest standard deviation.
static float reach_of(const sw_gaussian *splat) {
    const float *l = splat->factor;
    const double xx = l[0] * l[0], yy = l[1] * l[1] + l[2] * l[2], zz = dot3(l + 3, l + 3);
    const double xy = l[1] * l[0], xz = l[3] * l[0], yz = l[3] * l[1] + l[4] * l[2];
    const double variance = sqrt(xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz));
    const float fading = sw_max(quick_log2(sw_max(splat->opacity, 1e-9f)) - SW_LOG2_MIN_ALPHA, 0) + 0.01f;
    return 1.005f * SW_SIGMAS_PER_UNIT * sqrtf((float)variance * fading);
}

static void pack_chunk(const builder *build, size_t index, const loose_chunk *loose) {
    const sw_packed_scene *scene = build->scene;
    sw_box box = SW_EMPTY_BOX;
    float variance = 1e-30f, reach = 0;
    for (int i = 0; i < loose->count; i++) {
        box = sw_box_grow(box, vector_of(loose->splat[i].centre));
        variance = sw_max(variance, total_variance(loose->splat[i].factor));
        reach = sw_max(reach, reach_of(&loose->splat[i]));
    }
    const float unit = scene->unit[index] = sqrtf(variance) / 16, per_unit = 1 / unit;
    for (int i = 0; i < SW_CHUNK; i++) {
        const int from = i < loose->count ? i : 0; // the padding is a transparent copy
        const sw_gaussian *splat = &loose->splat[from];
        float values[10] = {
            [6] = i == from ? splat->opacity : 0, splat->colour[0], splat->colour[1], splat->colour[2]};
        for (int k = 0; k < 6; k++) values[k] = splat->factor[k] * per_unit;
        for (int k = 0; k < 3; k++) scene->chunk[index].centre[k][i] = splat->centre[k];
        pack_pairs(values, 5, (uint32_t *)scene->chunk[index].shorts + i);
        pack_pairs(loose->sh[from], sh_words(scene->sh_terms), sh_of_chunk(scene, index) + i);
    }
    build->count[index] = (uint8_t)loose->count;
    sw_bounds *bounds = &build->bounds[index];
    *bounds = (sw_bounds){.reach = reach, .parent = never_fine};
    set_box(bounds, box);
    memcpy(bounds->own.centre, bounds->centre, sizeof bounds->centre);
    bounds->own.radius = sw_length(vector_of(bounds->half));
}

static void build_leaves(const builder *build, size_t first, const sw_splats *splats, int sh_terms,
                         const sw_placed_splat *placed, size_t count) {
    const int sh_values = 3 * sh_terms, padded_sh_values = 2 * sh_words(build->scene->sh_terms);
#pragma omp parallel for num_threads(build->threads) schedule(dynamic, 64)
    for (size_t leaf = 0; leaf < blocks_for(count); leaf++) {
        loose_chunk loose;
        loose.count = (int)sw_min_size(SW_CHUNK, count - leaf * SW_CHUNK);
        for (int i = 0; i < loose.count; i++)
            __builtin_prefetch(&splats->splat[placed[leaf * SW_CHUNK + i].index].rotation);
        for (int i = 0; i < loose.count; i++) {
            const size_t index = placed[leaf * SW_CHUNK + i].index;
            loose.splat[i] = sw_gaussian_of(&splats->splat[index]);
            for (int k = 0; k < sh_values; k++) loose.sh[i][k] = (float)splats->sh[index * sh_values + k];
            for (int k = sh_values; k < padded_sh_values; k++) loose.sh[i][k] = 0;
        }
        pack_chunk(build, first + leaf, &loose);
    }
}

// Grows `outer` about its centre, with a margin so that rounding cannot make it the finer of the two.
static void enclose(sw_detail *outer, const sw_detail *inner) {
    const float apart = sw_distance(vector_of(outer->centre), vector_of(inner->centre));
    outer->radius = sw_max(outer->radius, 1.001f * (apart + inner->radius));
}

static void build_parent(const builder *build, size_t index, size_t first_child, int children) {
    const sw_packed_scene *scene = build->scene;
    sw_gaussian splat[2 * SW_CHUNK] = {};
    const uint32_t *sh[2 * SW_CHUNK];
    int count = 0;
    float least_error = 0;
    for (size_t child = first_child; child < first_child + children; child++) {
        least_error = sw_max(least_error, 1.01f * build->bounds[child].own.error);
        for (int i = 0; i < build->count[child]; i++, count++) {
            splat[count] = unpack_splat(&scene->chunk[child], scene->unit[child], i);
            sh[count] = sh_of_chunk(scene, child) + i;
        }
    }
    sw_merged merged;
    sw_merge_splats(splat, count, least_error, &merged);
    loose_chunk loose = {.count = merged.count};
    memcpy(loose.splat, merged.splat, sizeof merged.splat);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3 * scene->sh_terms; k++)
            loose.sh[merged.into[i]][k] += merged.share[i] * short_float_at(sh[i], k);
    pack_chunk(build, index, &loose);

    sw_detail *detail = &build->bounds[index].own;
    detail->error = merged.error;
    for (int i = 0; i < children; i++) enclose(detail, &build->bounds[first_child + i].own);
    for (int i = 0; i < children; i++) build->bounds[first_child + i].parent = *detail;
}

// Adds level upon level over `count` chunks that start at `first`. Returns the index after the last.
static size_t build_parents(const builder *build, size_t first, size_t count) {
    for (; count > 1; first += count, count = (count + 1) / 2) {
#pragma omp parallel for num_threads(build->threads) schedule(dynamic, 16)
        for (size_t i = 0; i < count; i += 2)
            build_parent(build, first + count + i / 2, first + i, i + 1 < count ? 2 : 1);
    }
    return first + count;
}

static size_t tree_size(size_t leaves) { return leaves > 1 ? leaves + tree_size((leaves + 1) / 2) : leaves; }

// Bounds for a block of chunks, as may_want_group reads them.
static sw_bounds bound_group(const sw_bounds member[SW_CHUNK]) {
    sw_bounds group = {.own.error = INFINITY};
    sw_box box = SW_EMPTY_BOX;
    for (int i = 0; i < SW_CHUNK; i++) {
        const sw_vec3 centre = vector_of(member[i].centre),
                      half = sw_scale(vector_of(member[i].half), 1.001f);
        box = sw_box_grow(sw_box_grow(box, sw_sub(centre, half)), sw_add(centre, half));
        group.reach = sw_max(group.reach, member[i].reach);
    }
    set_box(&group, box);
    memcpy(group.own.centre, group.centre, sizeof group.centre);
    float greatest_error = 0;
    for (int i = 0; i < SW_CHUNK; i++) {
        enclose(&group.own, &member[i].own);
        if (isfinite(member[i].parent.error)) enclose(&group.own, &member[i].parent);
        group.own.error = sw_min(group.own.error, 0.99f * member[i].own.error);
        greatest_error = sw_max(greatest_error, 1.01f * member[i].parent.error);
    }
    group.parent = group.own;
    group.parent.error = greatest_error;
    return group;
}

static sw_bounds_block *pack_bounds(const sw_bounds *bounds, size_t count, sw_error *error) {
    sw_bounds_block *block = SW_NEW(sw_bounds_block, blocks_for(count), error);
    for (size_t i = 0; block && i < blocks_for(count) * SW_CHUNK; i++) {
        float values[SW_BOUNDS_VALUES];
        memcpy(values, i < count ? &bounds[i] : &(sw_bounds){.own = never_fine}, sizeof values);
        for (int k = 0; k < SW_BOUNDS_VALUES; k++) block[i / SW_CHUNK].value[k][i % SW_CHUNK] = values[k];
    }
    return block;
}

static bool finish_bounds(const builder *build, sw_error *error) {
    sw_packed_scene *scene = build->scene;
    const size_t blocks = blocks_for(scene->chunks);
    SW_AUTO_FREE sw_bounds *groups = SW_NEW(sw_bounds, blocks, error);
    if (!groups) return false;
    for (size_t i = 0; i < blocks; i++) groups[i] = bound_group(build->bounds + i * SW_CHUNK);
    scene->bounds = pack_bounds(build->bounds, scene->chunks, error);
    scene->groups = pack_bounds(groups, blocks, error);
    return scene->bounds && scene->groups;
}

static size_t count_chunks(const sw_order *order, bool full_detail) {
    size_t chunks = 0;
    for (int tree = 0; tree < SW_SIZE_CLASSES; tree++) {
        const size_t leaves = blocks_for(order->start[tree + 1] - order->start[tree]);
        chunks += full_detail ? leaves : tree_size(leaves);
    }
    return chunks;
}

static void build_body(const builder *build, int body, const sw_splats *splats, const sw_order *order,
                       bool full_detail) {
    const sw_packed_scene *scene = build->scene;
    size_t next = body ? scene->body_end[body - 1] * SW_CHUNK : 0;
    for (int tree = 0; tree < SW_SIZE_CLASSES; tree++) {
        const size_t count = order->start[tree + 1] - order->start[tree];
        build_leaves(build, next, splats, body ? 0 : scene->sh_terms, order->splat + order->start[tree],
                     count);
        next = full_detail ? next + blocks_for(count) : build_parents(build, next, blocks_for(count));
    }
    for (; next % SW_CHUNK; next++) { // padding, which is never drawn and does not widen its group
        build->bounds[next] = build->bounds[next - 1];
        build->bounds[next].own.error = INFINITY;
    }
}

static void release_orders(sw_order (*orders)[SW_MAX_BODIES]) {
    for (int body = 0; body < SW_MAX_BODIES; body++) free((*orders)[body].splat);
}

bool sw_pack_scene(const sw_splats *splats, const sw_renderer_def *def, sw_packed_scene *scene,
                   sw_error *error) {
    *scene = (sw_packed_scene){.sh_terms = sw_sh_terms(splats->sh_degree)};
    [[gnu::cleanup(release_orders)]] sw_order order[SW_MAX_BODIES] = {};
    for (int body = 0; body <= def->object_count; body++) {
        if (!sw_order_splats(splats_of_body(splats, def, body), def->threads, &order[body], error))
            return false;
        scene->chunks += blocks_for(count_chunks(&order[body], def->full_detail)) * SW_CHUNK;
        scene->body_end[body] = scene->chunks / SW_CHUNK;
    }
    scene->chunk = sw_allocate_pages(scene->chunks, sizeof(sw_chunk), error);
    scene->sh =
        sw_allocate_pages(scene->chunks, sizeof(uint32_t) * SW_CHUNK * sh_words(scene->sh_terms), error);
    scene->unit = SW_NEW(float, scene->chunks, error);
    SW_AUTO_FREE sw_bounds *bounds = SW_NEW(sw_bounds, scene->chunks, error);
    SW_AUTO_FREE uint8_t *counts = SW_NEW(uint8_t, scene->chunks, error);
    if (!scene->chunk || !scene->sh || !scene->unit || !bounds || !counts) return false;

    const builder build = {scene, bounds, counts, def->threads};
    for (int body = 0; body <= def->object_count; body++)
        build_body(&build, body, splats_of_body(splats, def, body), &order[body], def->full_detail);
    return finish_bounds(&build, error);
}

void sw_packed_scene_release(sw_packed_scene *scene) {
    free(scene->chunk);
    free(scene->unit);
    free(scene->bounds);
    free(scene->groups);
    free(scene->sh);
    *scene = (sw_packed_scene){};
}
