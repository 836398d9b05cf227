#include "scenes/worlds/worlds.h"

#include "core/error.h"
#include "core/memory.h"
#include "scenes/worlds/light.h"

#include <errno.h>
#include <string.h>

static const char PREFIX[] = "builtin:";

// A kind's place in this list seeds its worlds: add to the end.
static const struct {
    const char *stem;
    void (*build)(sw_model *model);
} KINDS[] = {{"indoor-", sw_build_indoor}};

bool sw_is_world_name(const char *source) { return strncasecmp(source, PREFIX, strlen(PREFIX)) == 0; }

static bool parse_name(const char *name, size_t *kind, uint64_t *number, sw_error *error) {
    for (*kind = 0; *kind < SW_COUNT(KINDS) && sw_is_world_name(name); ++*kind) {
        const char *stem = KINDS[*kind].stem, *rest = name + strlen(PREFIX);
        if (strncasecmp(rest, stem, strlen(stem)) != 0) continue;
        const char *digits = rest + strlen(stem);
        errno = 0;
        *number = strtoull(digits, nullptr, 10);
        if (*digits && !digits[strspn(digits, "0123456789")] && errno == 0) return true;
    }
    return sw_fail(error, SW_BAD_ARGUMENT,
                   "There is no world called %s; use builtin:indoor-N, with a whole number for N.", name);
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
    KINDS[kind].build(model);
    return !model->failed;
}

typedef struct lit_model {
    sw_model model;
    sw_solids solids;
    sw_sun sun;
    sw_light light;
} lit_model;

static void release(lit_model *world) {
    sw_model_release(&world->model);
    sw_solids_release(&world->solids);
    sw_sun_release(&world->sun);
    sw_light_release(&world->light);
}

// A camera's response: deep shadows, and highlights that level off below white.
static float respond(float light) {
    const float exposed = light * (0.5f + 1.5f * light);
    return sqrtf(exposed / (0.7f + exposed));
}

static sw_vec3 develop(sw_vec3 light) {
    constexpr float SATURATION = 0.74f; // takes back what the steep response adds
    const float grey = sw_dot(light, (sw_vec3){0.25f, 0.65f, 0.1f});
    light = sw_lerp((sw_vec3){grey, grey, grey}, light, SATURATION);
    return (sw_vec3){respond(light.x), respond(light.y), respond(light.z)};
}

static bool paint(const void *context, const sw_surface_point *point, sw_vec3 *colour) {
    const lit_model *world = context;
    const sw_finish *finish = &world->model.finish[point->patch];
    const float glow = finish->material.glow;
    sw_vec3 light = {glow, glow, glow};
    if (point->patch < world->model.patches - world->model.backdrop_patches) {
        const float open = sw_solids_openness(&world->solids, point->position, point->normal, finish->block);
        if (open == 0) return false;
        light = sw_add_scaled(light, sw_light_at(&world->light, point->position, point->normal), open);
        light = sw_add_scaled(light, world->model.sunlight,
                              sw_sun_share(&world->sun, point->position, point->normal));
    }
    *colour = develop(sw_tint(light, sw_material_colour(&finish->material, point, finish->size)));
    return true;
}

sw_splats *sw_world_splats(const char *name, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release)]] lit_model world = {};
    const sw_model *model = &world.model;
    if (!sw_world_model(name, &world.model, error) || !sw_solids_index(&world.solids, model, error) ||
        !sw_sun_cast(&world.sun, model, error) ||
        !sw_light_solve(&world.light, model, &world.sun, work, error))
        return nullptr;
    const sw_surface surface = {model->patch, model->patches, model->backdrop_patches, paint, &world};
    return sw_surface_to_splats(&surface, work, error);
}
