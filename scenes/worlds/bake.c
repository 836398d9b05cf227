#include "scenes/worlds/bake.h"

#include "core/memory.h"
#include "scenes/jobs.h"
#include "scenes/splats.h"
#include "scenes/worlds/light.h"
#include "scenes/worlds/noise.h"

constexpr sw_vec3 UP = {0, 0, 1};
constexpr sw_vec3 LUMINANCE = {0.25f, 0.65f, 0.1f};
constexpr float BRIGHTNESS = 1.6f; // outdoors, the mean light on level ground is scaled to this
constexpr float FILL = 0.1f;       // of the mean light, without snow
constexpr size_t LEAVES_IN_A_JOB = 1 << 14;

typedef struct lit_model {
    const sw_model *model;
    sw_solids solids;
    sw_sun sun;
    sw_light light;
    sw_vec3 fill; // light from everywhere, for the bounces that are not worked out
    float exposure;
    sw_splat *leaf_splat; // (leaves)
} lit_model;

static void release(lit_model *world) {
    sw_solids_release(&world->solids);
    sw_sun_release(&world->sun);
    sw_light_release(&world->light);
}

// The mean share of full sunlight on level ground, over the site.
static float sunniness(const lit_model *world) {
    constexpr int SAMPLES = 40; // along each side
    const sw_box site = world->model->site;
    float sum = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            sum += sw_sun_share(&world->sun,
                                (sw_vec3){sw_mix(site.min.x, site.max.x, (column + 0.5f) / SAMPLES),
                                          sw_mix(site.min.y, site.max.y, (row + 0.5f) / SAMPLES), site.max.z},
                                UP);
    return sum / (SAMPLES * SAMPLES);
}

// As a camera would: for the shade, with some regard for the sun.
static float meter(const lit_model *world) {
    const sw_model *model = world->model;
    const sw_vec3 light = sw_add_scaled(sw_light_mean(&world->light, 1, UP), model->weather.sunlight,
                                        0.04f + 0.75f * sunniness(world));
    return model->is_indoors ? 1 : BRIGHTNESS / sw_dot(light, LUMINANCE) / (1 + 0.7f * model->weather.snow);
}

// A camera's response: deep shadows, and highlights that level off below white.
static float respond(float light) {
    const float exposed = sw_max(light, 0) * (0.5f + 1.5f * light);
    return sqrtf(sw_max(exposed, 0) / (0.7f + fabsf(exposed)));
}

// The sRGB colour of a point that sends out `light`, through the haze between it and the site.
static sw_vec3 develop(const sw_model *model, sw_vec3 light, sw_vec3 point) {
    constexpr float SATURATION = 0.74f; // takes back what the steep response adds
    const float grey = sw_dot(light, LUMINANCE), away = sw_box_gap(model->site, (sw_box){point, point});
    light = sw_lerp((sw_vec3){grey, grey, grey}, light, SATURATION);
    return sw_lerp((sw_vec3){respond(light.x), respond(light.y), respond(light.z)}, model->weather.haze,
                   away / (away + model->weather.visibility));
}

static sw_vec3 soft_light(const lit_model *world, sw_vec3 point, sw_vec3 normal) {
    const sw_model *model = world->model;
    if (model->is_indoors && !sw_box_holds(model->bounds, point))
        return sw_scale(model->weather.skylight, 0.5f + 0.25f * normal.z);
    return sw_add(sw_light_at(&world->light, point, normal), world->fill);
}

static sw_vec3 under_snow(const sw_model *model, sw_vec3 colour, sw_vec3 point, sw_vec3 normal) {
    if (model->weather.snow == 0 || normal.z < 0.5f ||
        (model->is_indoors && sw_box_holds(model->bounds, point)))
        return colour;
    const float depth = normal.z + model->weather.snow + 0.7f * sw_world_noise(point, 0.5f, 1, 5);
    return sw_lerp(colour, sw_scale((sw_vec3){0.5f, 0.53f, 0.6f}, 1 + 0.25f * sw_world_noise(point, 5, 2, 2)),
                   sw_ease(1.4f, 1.55f, depth));
}

// Nothing in a capture is even: there is wear, and the photographs disagree on exposure and white balance.
static sw_vec3 mottle(sw_vec3 light, sw_vec3 point) {
    const float wear = 0.16f * sw_world_noise(point, 2.3f, 21, 2),
                warmth = 0.05f * sw_world_noise(point, 0.6f, 23, 1);
    return sw_tint(light, (sw_vec3){1 + wear + warmth, 1 + wear, 1 + wear - 1.5f * warmth});
}

static bool paint(const void *context, const sw_surface_point *point, sw_vec3 *colour) {
    const lit_model *world = context;
    const sw_model *model = world->model;
    const sw_vec3 at = point->position, normal = point->normal;
    if (point->patch >= model->patches - model->sky_patches) {
        *colour = sw_sky_colour(&model->weather, sw_unit(at));
        return true;
    }
    const sw_finish *finish = &model->finish[point->patch];
    const float open = sw_solids_openness(&world->solids, at, normal, finish->block),
                glow = finish->material.glow;
    if (open == 0) return false;
    sw_vec3 light = sw_scale(soft_light(world, at, normal), open);
    light = sw_add_scaled(light, model->weather.sunlight, sw_sun_share(&world->sun, at, normal));
    light = sw_add_scaled((sw_vec3){glow, glow, glow}, light, world->exposure);
    const sw_vec3 own =
        under_snow(model, sw_material_colour(&finish->material, point, finish->size), at, normal);
    *colour = develop(model, sw_tint(mottle(light, at), own), at);
    return true;
}

// A leaf lets light through, so it shows that of its upper side, and the sun's from whichever side.
static sw_vec3 paint_leaf(const lit_model *world, const sw_leaf *leaf) {
    const sw_model *model = world->model;
    const sw_vec3 to_sun = model->weather.to_sun;
    sw_vec3 normal = sw_unit(sw_cross(leaf->along, leaf->across));
    if (normal.z < 0) normal = sw_scale(normal, -1);
    const float clear = world->sun.texel + 3 * sw_length(leaf->along); // of its own shadow
    const float sunny = sw_sun_seen(&world->sun, sw_add_scaled(leaf->centre, to_sun, clear));
    const sw_vec3 light =
        sw_add_scaled(soft_light(world, leaf->centre, sw_unit(sw_add(normal, UP))), model->weather.sunlight,
                      sunny * (0.25f + 0.65f * fabsf(sw_dot(normal, to_sun))));
    const sw_vec3 own = under_snow(model, leaf->colour, leaf->centre, sw_scale(normal, 0.85f));
    return develop(model, sw_tint(sw_scale(light, world->exposure), own), leaf->centre);
}

static bool bake_leaves(void *context, size_t job, sw_error *) {
    const lit_model *world = context;
    const size_t end = sw_min_size((job + 1) * LEAVES_IN_A_JOB, world->model->leaves);
    for (size_t i = job * LEAVES_IN_A_JOB; i < end; i++) {
        const sw_leaf *leaf = &world->model->leaf[i];
        sw_splat *splat = &world->leaf_splat[i];
        *splat = sw_disc(leaf->centre, leaf->along, leaf->across, paint_leaf(world, leaf));
        splat->sigma.z = 0.3f * splat->sigma.y; // it curls, and so shows from its edge too
    }
    return true;
}

static bool add_leaves(lit_model *world, sw_splats *splats, const sw_work *work, sw_error *error) {
    const size_t leaves = world->model->leaves;
    size_t capacity = splats->count;
    if (!SW_RESERVE(splats->splat, capacity, splats->count + leaves, error)) return false;
    world->leaf_splat = splats->splat + splats->count;
    splats->count += leaves;
    return sw_run_jobs(bake_leaves, world, sw_count_blocks(leaves, LEAVES_IN_A_JOB), "Making leaves", work,
                       error);
}

// There is only black behind the sky, and the little that passes between splats would show as a grid.
static void close_sky(sw_splats *splats) {
    for (sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++)
        if (sw_length(splat->centre) > SW_SKY_RADIUS / 1.8f) splat->sigma = sw_scale(splat->sigma, 1.25f);
}

static void set_backdrop_apart(sw_splats *splats, sw_box bounds) {
    size_t inside = 0;
    for (size_t i = 0; i < splats->count; i++) {
        const sw_splat splat = splats->splat[i];
        if (!sw_box_holds(bounds, splat.centre)) continue;
        splats->splat[i] = splats->splat[inside];
        splats->splat[inside++] = splat;
    }
    splats->backdrop_count = splats->count - inside;
}

sw_splats *sw_model_bake(const sw_model *model, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release)]] lit_model world = {model};
    if (!sw_solids_index(&world.solids, model, error) || !sw_sun_cast(&world.sun, model, error) ||
        !sw_light_solve(&world.light, model, &world.sun, work, error))
        return nullptr;
    if (!model->is_indoors)
        world.fill = sw_scale(sw_light_mean(&world.light, 1, UP), FILL * (1 + 3 * model->weather.snow));
    world.exposure = meter(&world);
    const sw_surface surface = {model->patch, model->patches, .paint = paint, .context = &world};
    SW_AUTO(sw_splats) *splats = sw_surface_to_splats(&surface, work, error);
    if (!splats || !add_leaves(&world, splats, work, error)) return nullptr;
    close_sky(splats);
    set_backdrop_apart(splats, model->bounds);
    return SW_TAKE(splats);
}
