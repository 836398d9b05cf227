// A sky shell: splats on a sphere, with the place itself well inside.
#include "prepare/moments.h"
#include "prepare/sample.h"
#include "scenes/splats.h"

constexpr size_t SAMPLE = 1 << 16;
constexpr size_t LEAST_ON_SHELL = 24; // of the sample
constexpr float THICKNESS = 0.03f;    // of the radius, to either side

// Shells are looked for in rings around the capture's middle. Each is this much wider than its hole.
constexpr float RING = 2;
constexpr float RING_STEP = 0.8f;
constexpr int MOST_RINGS = 80;

typedef struct sphere {
    sw_vec3 centre;
    float radius;
} sphere;

// Least squares, of points' squared distances from their mean against their positions.
static sphere fit_sphere(const sw_vec3 *points, size_t count) {
    sw_vec3 mean = {}, pull = {};
    for (size_t i = 0; i < count; i++) mean = sw_add_scaled(mean, points[i], 1.f / count);
    sw_moments spread = {};
    for (size_t i = 0; i < count; i++) {
        const sw_vec3 offset = sw_sub(points[i], mean);
        sw_moments_add(&spread, offset, 1);
        pull = sw_add_scaled(pull, offset, sw_dot(offset, offset) / 2);
    }
    const sw_axes axes = sw_moments_axes(spread);
    sphere fit = {mean};
    for (int i = 0; i < 3; i++)
        fit.centre = sw_add_scaled(fit.centre, axes.axis[i], sw_dot(pull, axes.axis[i]) / axes.value[i]);
    for (size_t i = 0; i < count; i++) fit.radius += sw_distance(points[i], fit.centre) / count;
    return fit;
}

static size_t keep_near(sphere fit, float share, sw_vec3 *points, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (fabsf(sw_distance(points[i], fit.centre) - fit.radius) <= share * fit.radius)
            points[kept++] = points[i];
    return kept;
}

// A dome with a floor is a room, since its floor reaches out to it.
static bool surrounds_the_rest(const sw_splats *sample, sphere shell) {
    size_t core = 0, between = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const float share = sw_distance(sample->splat[i].centre, shell.centre) / shell.radius;
        core += share < 0.5f;
        between += share >= 0.5f && share < 1 - 3 * THICKNESS;
    }
    return core >= LEAST_ON_SHELL && between <= core / 10;
}

static bool find_shell(const sw_splats *sample, sw_vec3 *points, sphere *shell) {
    const sw_vec3 middle = sw_bulk_of(sample).middle;
    float outer = 0;
    for (size_t i = 0; i < sample->count; i++)
        outer = sw_max(outer, sw_min(sw_distance(sample->splat[i].centre, middle), 1e7f));
    for (int ring = 0; ring < MOST_RINGS; ring++, outer *= RING_STEP) {
        size_t count = 0, inside = 0;
        for (size_t i = 0; i < sample->count; i++) {
            const float distance = sw_distance(sample->splat[i].centre, middle);
            if (distance <= outer && distance * RING > outer) points[count++] = sample->splat[i].centre;
            inside += distance * RING <= outer;
        }
        if (inside < sample->count / 50) break;
        if (count < LEAST_ON_SHELL) continue;
        const size_t near = keep_near(fit_sphere(points, count), 4 * THICKNESS, points, count);
        *shell = fit_sphere(points, near);
        if (keep_near(*shell, THICKNESS, points, near) >= count * 4 / 5 && shell->radius < outer * RING &&
            surrounds_the_rest(sample, *shell))
            return true;
    }
    return false;
}

bool sw_set_sky_apart(sw_splats *splats, sw_error *error) {
    SW_AUTO(sw_splats) *sample = sw_sample_splats(splats, SAMPLE, error);
    SW_AUTO_FREE sw_vec3 *points = SW_NEW(sw_vec3, SAMPLE, error);
    if (!sample || !points) return false;
    sphere shell;
    if (!find_shell(sample, points, &shell)) return true;
    for (size_t i = splats->count - splats->backdrop_count; i-- > 0;)
        if (sw_distance(splats->splat[i].centre, shell.centre) >= (1 - 3 * THICKNESS) * shell.radius)
            sw_splats_swap(splats, i, splats->count - ++splats->backdrop_count);
    return true;
}
