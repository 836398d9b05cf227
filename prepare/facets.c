// Facets, and the directions that they agree on.
#include "prepare/facets.h"

#include "prepare/moments.h"
#include "prepare/sample.h"
#include "scenes/splats.h"
#include "sdf/grid.h"

constexpr size_t SAMPLE = 200'000;
constexpr float LEAST_OPACITY = 0.1f;
constexpr float REACH = 1.3f;     // times the bulk's radius
constexpr float FLATNESS = 0.12f; // the most of a facet's variance across it, over the lesser along it

// Sines of angles.
constexpr float AGREEMENT = 0.1f;
constexpr float MOST_TILT = 0.5f;

constexpr float SLENDER = 5; // the least ratio of a needle's or a disc's sigmas

// When verticals have their say: a needle's vote and the floor's, in discs.
constexpr float NEEDLE_VOTE = 8;
constexpr float FLOOR_VOTE = 50;

constexpr size_t CANDIDATES = 400;
constexpr size_t LEAST_FACETS = 8;

// Up is sure only if the floor is this much larger than any wall, and this much more stands than hangs.
constexpr float SURE_AREA = 1.5f;
constexpr float SURE_LEAN = 0.1f;

typedef struct cell_sums {
    float weight;
    sw_vec3 sum; // about the cell's centre
    sw_moments moments;
    sw_vec3 normal;
} cell_sums;

// A splat's own shape counts too, less its thickness, since a plain wall may have only one in a cell.
static void add_splat(cell_sums *cell, const sw_splat *splat, sw_vec3 offset, float cell_size) {
    cell->weight += splat->opacity;
    cell->sum = sw_add_scaled(cell->sum, offset, splat->opacity);
    sw_moments_add(&cell->moments, offset, splat->opacity);
    const float thinnest = sw_min(sw_min(splat->sigma.x, splat->sigma.y), splat->sigma.z);
    for (int axis = 0; axis < 3; axis++) {
        const sw_vec3 unit = {axis == 0, axis == 1, axis == 2};
        const float sigma = sw_min((sw_dot(splat->sigma, unit) - thinnest) / cell_size, 0.5f);
        sw_moments_add(&cell->moments, sw_rotate(splat->rotation, unit), splat->opacity * sigma * sigma);
    }
}

static void note_shape(sw_facets *facets, const sw_splat *splat) {
    for (int axis = 0; axis < 3; axis++) {
        const float sigma[] = {splat->sigma.x, splat->sigma.y, splat->sigma.z};
        const float own = sigma[axis], next = sigma[(axis + 1) % 3], last = sigma[(axis + 2) % 3];
        const sw_vec3 direction = sw_rotate(splat->rotation, (sw_vec3){axis == 0, axis == 1, axis == 2});
        if (fabsf(own) > SLENDER * sw_max(fabsf(next), fabsf(last)))
            facets->needle[facets->needles++] = direction;
        if (SLENDER * fabsf(own) < sw_min(fabsf(next), fabsf(last)))
            facets->disc[facets->discs++] = direction;
    }
}

static void add_if_flat(sw_facets *facets, cell_sums *cell, sw_vec3 centre) {
    if (cell->weight == 0) return;
    const sw_vec3 mean = sw_scale(cell->sum, 1 / cell->weight);
    sw_moments_add(&cell->moments, mean, -cell->weight);
    const sw_axes axes = sw_moments_axes(cell->moments);
    constexpr float least_variance = 0.01f; // cells^2: a narrower piece has no telling normal
    if (axes.value[1] < least_variance * cell->weight || axes.value[0] > FLATNESS * axes.value[1]) return;
    cell->normal = axes.axis[0];
    facets->facet[facets->count++] = (sw_facet){sw_add(centre, mean), cell->normal};
}

static sw_vec3 centre_of(const sw_grid *grid, size_t cell) {
    const size_t side = grid->size[0];
    return sw_grid_centre(grid, cell % side, cell / side % side, cell / side / side);
}

bool sw_facets_find(const sw_splats *splats, sw_facets *facets, sw_error *error) {
    SW_AUTO(sw_splats) *sample = sw_sample_splats(splats, SAMPLE, error);
    if (!sample) return false;
    const sw_bulk bulk = sw_bulk_of(sample);
    const int side = sw_clamp_int((int)sqrtf(sample->count / 10.f), 8, 90);
    const float first = 0.5f - side / 2.f;
    const sw_grid grid = {{first, first, first}, 1, {side, side, side}};
    *facets = (sw_facets){bulk.middle, 2 * REACH * bulk.radius / side, side};
    facets->facet = SW_NEW(sw_facet, sample->count, error);
    facets->point = SW_NEW(sw_facet, sample->count, error);
    facets->needle = SW_NEW(sw_vec3, sample->count, error);
    facets->disc = SW_NEW(sw_vec3, sample->count, error);
    SW_AUTO_FREE cell_sums *cells = SW_NEW(cell_sums, sw_grid_count(&grid), error);
    if (!facets->facet || !facets->point || !facets->needle || !facets->disc || !cells) return false;

    size_t cell;
    for (const sw_splat *splat = sample->splat; splat < sample->splat + sample->count; splat++) {
        const sw_vec3 at = sw_scale(sw_sub(splat->centre, bulk.middle), 1 / facets->cell);
        if (splat->opacity < LEAST_OPACITY || 2 * sw_length(at) >= side || !sw_grid_find(&grid, at, &cell))
            continue;
        add_splat(&cells[cell], splat, sw_sub(at, centre_of(&grid, cell)), facets->cell);
        note_shape(facets, splat);
        facets->point[facets->points++].centre = at;
    }
    for (cell = 0; cell < sw_grid_count(&grid); cell++)
        add_if_flat(facets, &cells[cell], centre_of(&grid, cell));
    for (sw_facet *point = facets->point; point < facets->point + facets->points; point++)
        if (sw_grid_find(&grid, point->centre, &cell)) point->normal = cells[cell].normal;
    return true;
}

void sw_facets_release(sw_facets *facets) {
    free(facets->facet);
    free(facets->point);
    free(facets->needle);
    free(facets->disc);
    *facets = (sw_facets){};
}

static bool is_along(sw_vec3 a, sw_vec3 b, float sine) { return sw_square(sw_dot(a, b)) > 1 - sine * sine; }
static bool is_across(sw_vec3 a, sw_vec3 b, float sine) { return fabsf(sw_dot(a, b)) < sine; }

// Of the normals that `suits` lets in, the one that most facets are floors or walls to. Zero if none.
static sw_vec3 best_normal(const sw_facets *facets, bool (*suits)(sw_vec3, sw_vec3, float), sw_vec3 to,
                           float sine) {
    size_t suitable = 0, passed = 0, most = 0;
    for (size_t i = 0; i < facets->count; i++) suitable += suits(facets->facet[i].normal, to, sine);
    sw_vec3 best = {};
    for (size_t i = 0; i < facets->count; i++) {
        const sw_vec3 normal = facets->facet[i].normal;
        if (!suits(normal, to, sine) || passed++ % (suitable / CANDIDATES + 1)) continue;
        size_t floors = 0, walls = 0;
        for (size_t k = 0; k < facets->count; k++) {
            floors += is_along(facets->facet[k].normal, normal, AGREEMENT);
            walls += is_across(facets->facet[k].normal, normal, AGREEMENT);
        }
        if (floors >= LEAST_FACETS && floors >= facets->count / 20 && floors + walls > most)
            best = normal, most = floors + walls;
    }
    return best;
}

// The direction most nearly along the floors' normals and across the walls', among ever fewer of them.
static sw_vec3 refine(const sw_facets *facets, sw_vec3 up) {
    for (int round = 0; round < 8; round++) {
        const float sine = AGREEMENT * (round < 4 ? 1 : 0.5f);
        sw_moments misfit = {};
        sw_moments_add(&misfit, up, -1);
        for (const sw_facet *facet = facets->facet; facet < facets->facet + facets->count; facet++) {
            if (is_along(facet->normal, up, sine)) sw_moments_add(&misfit, facet->normal, -1);
            if (is_across(facet->normal, up, sine)) sw_moments_add(&misfit, facet->normal, 1);
        }
        up = sw_facing(sw_moments_axes(misfit).axis[0], up);
    }
    return up;
}

// Outdoors the ground is built to drain, but walls, posts and trunks are plumb.
static sw_vec3 plumb(const sw_facets *facets, sw_vec3 floor_normal) {
    sw_vec3 up = floor_normal;
    for (int round = 0; round < 24; round++) {
        const float sine = AGREEMENT * (round < 4 ? 1 : 0.5f);
        sw_moments misfit = {};
        sw_moments_add(&misfit, floor_normal, -FLOOR_VOTE);
        for (size_t i = 0; i < facets->needles; i++)
            if (is_along(facets->needle[i], up, sine))
                sw_moments_add(&misfit, facets->needle[i], -NEEDLE_VOTE);
        for (size_t i = 0; i < facets->discs; i++)
            if (is_across(facets->disc[i], up, sine)) sw_moments_add(&misfit, facets->disc[i], 1);
        up = sw_facing(sw_moments_axes(misfit).axis[0], up);
    }
    return up;
}

sw_vec3 sw_facets_level(const sw_facets *facets, sw_vec3 guess) {
    const sw_vec3 normal = best_normal(facets, is_along, guess, MOST_TILT);
    return sw_length(normal) > 0 ? plumb(facets, refine(facets, sw_facing(normal, guess))) : guess;
}

bool sw_facets_find_up(const sw_facets *facets, sw_vec3 *up, sw_error *error) {
    *up = (sw_vec3){};
    sw_vec3 axis[3] = {best_normal(facets, is_across, (sw_vec3){}, 1)};
    if (sw_length(axis[0]) == 0) return true;
    axis[0] = refine(facets, axis[0]);
    axis[1] = best_normal(facets, is_across, axis[0], AGREEMENT);
    const int axes = sw_length(axis[1]) > 0 ? 3 : 1;
    if (axes > 1)
        axis[1] = refine(facets, axis[1]), axis[2] = refine(facets, sw_unit(sw_cross(axis[0], axis[1])));

    sw_planes planes[3] = {};
    int best = 0;
    for (int i = 0; i < axes; i++) {
        if (!sw_facets_find_planes(facets, axis[i], &planes[i], error)) return false;
        if (planes[i].area > planes[best].area) best = i;
    }
    const int rival = sw_max_int(planes[(best + 1) % 3].area, planes[(best + 2) % 3].area);
    if (planes[best].area >= SURE_AREA * rival && fabsf(planes[best].lean) >= SURE_LEAN)
        *up = plumb(facets, sw_scale(axis[best], copysignf(1, planes[best].lean)));
    return true;
}
