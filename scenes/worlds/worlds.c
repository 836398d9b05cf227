#include "scenes/worlds/worlds.h"

#include "core/error.h"
#include "core/memory.h"
#include "scenes/worlds/bake.h"
#include "splatwing/worlds.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char PREFIX[] = "builtin:";

// A kind's place in this list seeds its worlds: add to the end.
static const struct {
    const char *stem;
    void (*build)(sw_model *model);
} KINDS[] = {{"indoor-", sw_build_indoor}, {"urban-", sw_build_urban}, {"forest-", sw_build_forest}};

bool sw_is_world_name(const char *source) { return strncasecmp(source, PREFIX, strlen(PREFIX)) == 0; }

// The numbers of each kind that a set holds, from `first`.
static const struct {
    const char *name;
    int first, count[SW_COUNT(KINDS)];
} SETS[] = {
    {"builtin:train", 0, {18, 48, 28}}, {"builtin:val", 100, {1, 2, 2}}, {"builtin:test", 200, {1, 2, 2}}};

const char *sw_world_set(size_t index) { return index < SW_COUNT(SETS) ? SETS[index].name : nullptr; }

bool sw_world_in_set(const char *set, size_t index, char name[SW_WORLD_NAME_SIZE]) {
    for (auto each = SETS; each < SETS + SW_COUNT(SETS); each++)
        for (size_t kind = 0; kind < SW_COUNT(KINDS) && strcasecmp(set, each->name) == 0;
             index -= each->count[kind++]) {
            if (index >= (size_t)each->count[kind]) continue;
            snprintf(name, SW_WORLD_NAME_SIZE, "%s%s%zu", PREFIX, KINDS[kind].stem, each->first + index);
            return true;
        }
    return false;
}

static void append_source(sw_sources *sources, const char *source, char **text) {
    sources->name[sources->count++] = *text;
    *text = stpcpy(*text, source) + 1;
}

sw_sources *sw_sources_expand(const char *const *given, size_t count, sw_error *error) {
    char world[SW_WORLD_NAME_SIZE];
    size_t names = count, bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += strlen(given[i]) + 1;
        for (size_t member = 0; sw_world_in_set(given[i], member, world); member++)
            names++, bytes += sizeof world;
    }
    sw_sources *sources = sw_allocate(sizeof *sources + names * sizeof *sources->name + bytes, 1, error);
    if (!sources) return nullptr;
    sources->name = (const char **)(sources + 1);
    char *text = (char *)(sources->name + names);
    for (size_t i = 0; i < count; i++) {
        size_t member = 0;
        for (; sw_world_in_set(given[i], member, world); member++) append_source(sources, world, &text);
        if (member == 0) append_source(sources, given[i], &text);
    }
    return sources;
}

static bool parse_name(const char *name, size_t *kind, uint64_t *number, sw_error *error) {
    for (*kind = 0; *kind < SW_COUNT(KINDS) && sw_is_world_name(name); ++*kind) {
        const char *stem = KINDS[*kind].stem, *rest = name + strlen(PREFIX);
        if (strncasecmp(rest, stem, strlen(stem)) != 0) continue;
        const char *digits = rest + strlen(stem);
        errno = 0;
        *number = strtoull(digits, nullptr, 10);
        if (*digits && !digits[strspn(digits, "0123456789")] && errno == 0) return true;
    }
    char first[SW_WORLD_NAME_SIZE];
    if (sw_world_in_set(name, 0, first))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "%s is a set of worlds, and one scene is needed here; name one, such as %s (splatwing "
                       "scenes lists them).",
                       name, first);
    return sw_fail(error, SW_BAD_ARGUMENT,
                   "There is no world called %s; use builtin:indoor-N, builtin:urban-N or builtin:forest-N, "
                   "with a whole number for N.",
                   name);
}

bool sw_world_fingerprint(const char *name, uint64_t *hash, sw_error *error) {
    size_t kind;
    uint64_t number;
    if (!parse_name(name, &kind, &number, error)) return false;
    *hash = sw_random_stream(SW_PURPOSE_WORLD, number, kind, SW_WORLDS_VERSION).state;
    return true;
}

bool sw_world_model(const char *name, sw_model *model, sw_error *error) {
    *model = (sw_model){.frame.orientation = SW_NO_ROTATION, .error = error};
    size_t kind;
    uint64_t number;
    if (!parse_name(name, &kind, &number, error)) return false;
    model->random = sw_random_stream(SW_PURPOSE_WORLD, number, kind, 0);
    model->weather = sw_pick_weather(&model->random, number);
    KINDS[kind].build(model);
    sw_add_sky(model);
    return !model->failed;
}

static void coarsen(sw_model *model) {
    constexpr float STEP = 1.25f;
    for (sw_patch *patch = model->patch; patch < model->patch + model->patches; patch++) {
        patch->widest *= STEP, patch->widest_along_v *= STEP;
        patch->finest *= STEP, patch->overhang *= STEP;
    }
}

sw_splats *sw_world_splats(const char *name, const sw_work *work, sw_error *error) {
    constexpr size_t MOST_SPLATS = 3'000'000; // a rare world that has more is baked again
    [[gnu::cleanup(sw_model_release)]] sw_model model = {};
    sw_splats *splats = sw_world_model(name, &model, error) ? sw_model_bake(&model, work, error) : nullptr;
    while (splats && splats->count > MOST_SPLATS) {
        sw_splats_destroy(splats);
        coarsen(&model);
        splats = sw_model_bake(&model, work, error);
    }
    if (splats) splats->worlds_version = SW_WORLDS_VERSION;
    return splats;
}

// Only if it reaches into the bounds.
static void append_quadrilateral(sw_mesh *mesh, const sw_vec3 corner[4], sw_box bounds) {
    sw_box box = SW_EMPTY_BOX;
    for (int i = 0; i < 4; i++) box = sw_box_grow(box, corner[i]);
    if (sw_box_gap(box, bounds) > 0) return;
    const uint32_t first = mesh->vertex_count;
    memcpy(mesh->vertex + first, corner, 4 * sizeof *corner);
    memcpy(mesh->triangle + mesh->triangle_count,
           (uint32_t[]){first, first + 1, first + 2, first + 2, first + 1, first + 3},
           2 * sizeof *mesh->triangle);
    mesh->vertex_count += 4;
    mesh->triangle_count += 2;
}

sw_mesh *sw_world_mesh(const char *name, sw_error *error) {
    [[gnu::cleanup(sw_model_release)]] sw_model model = {};
    if (!sw_world_model(name, &model, error)) return nullptr;
    const size_t patches = model.patches - model.sky_patches, most = patches + model.leaves;
    sw_mesh *mesh = sw_mesh_create(4 * most, 2 * most, error);
    if (!mesh) return nullptr;
    mesh->vertex_count = mesh->triangle_count = 0;
    for (size_t i = 0; i < patches; i++) append_quadrilateral(mesh, model.patch[i].corner, model.bounds);
    for (size_t i = 0; i < model.leaves; i++) {
        sw_vec3 corner[4];
        sw_leaf_corners(&model.leaf[i], corner);
        append_quadrilateral(mesh, corner, model.bounds);
    }
    return mesh;
}
