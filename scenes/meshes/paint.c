// A coloured mesh to splats, as fine as its textures are and its budget allows.
#include "core/error.h"
#include "core/work.h"
#include "imaging/image.h"
#include "scenes/jobs.h"
#include "scenes/meshes/cloud.h"
#include "scenes/meshes/facets.h"
#include "scenes/meshes/texture.h"

#include <string.h>

constexpr float SHARPEST = 0.005f;         // m: two pixels of the default camera at 0.3 m
constexpr float LEAST_SPLATS_ALONG = 1000; // for a mesh that is not in metres, and so seems small
constexpr float TEXELS_IN_A_SPLAT = 1.5f;  // along its side, at most
constexpr float UNTEXTURED = 3;            // times the sharpest spacing, which still keeps edges crisp
constexpr float OVERHANG = 1.5f;           // times the finest spacing: a patch's outermost splats have that
constexpr float WIDEST = 4;                // times the finest; wider splats would miss thin lines

constexpr float CALM_SPACING = 1.25f; // times the calm around a facet, beyond which its splats have faded
constexpr float WIDEST_CALM = 16;     // times the sharpest spacing; wider splats would spoil depth
constexpr double MOST_TEXELS = 400e6; // on the whole surface

static const char CHOOSING_STAGE[] = "Choosing the detail";
constexpr float SEARCH_STEP = 1.2f;
constexpr size_t SAMPLED_FACETS = 2048;

typedef struct painter {
    const sw_coloured_mesh *coloured;
    const char *path;
    sw_image **texture;
    double *most_texels; // (textures)
    sw_facet *facet;
    sw_patch *patch;
    size_t count;
    double area;
    float sharpest; // m, the finest spacing that is of any use
    size_t *tally;  // (count) splats, while they are only being counted
} painter;

static void end_painting(painter *job) {
    for (size_t i = 0; job->texture && i < job->coloured->texture_count; i++)
        sw_image_destroy(job->texture[i]);
    free(job->texture);
    free(job->most_texels);
    free(job->facet);
    free(job->patch);
}

static sw_vec3 tint(sw_vec3 a, sw_vec3 b) { return (sw_vec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

static sw_vec3 colour_at(const painter *job, const sw_facet *facet, sw_vec3 position) {
    const sw_coloured_mesh *coloured = job->coloured;
    const sw_coating *coating = &coloured->coating[facet->coating];
    const sw_facet_point point = sw_locate_in_facet(coloured->mesh, facet, position);
    sw_vec3 colour = coating->colour;
    if (coating->has_vertex_colours) {
        sw_vec3 blend = {};
        for (int i = 0; i < 3; i++)
            blend = sw_add_scaled(blend, sw_from_rgb(coloured->colour[point.vertex[i]]), point.weight[i]);
        colour = tint(colour, blend);
    }
    if (coating->texture < 0) return colour;
    float uv[2] = {};
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 2; axis++)
            uv[axis] += point.weight[i] * coloured->uv[point.vertex[i]][axis];
    return tint(colour, sw_texture_colour(job->texture[coating->texture], coating->wrap, uv));
}

// Where a splat covers several texels. A blurred texture would not do: it would mix in its other islands.
static sw_vec3 mean_colour(const painter *job, const sw_facet *facet, const sw_surface_point *point) {
    const sw_patch *patch = &job->patch[point->patch];
    const sw_vec3 x = sw_unit(sw_sub(patch->corner[1], patch->corner[0])), y = sw_cross(point->normal, x);
    sw_vec3 sum = {};
    for (int i = 0; i < 4; i++) {
        const sw_vec3 offset = sw_add_scaled(sw_scale(x, i % 2 ? 1 : -1), y, i / 2 ? 1 : -1);
        sum = sw_add(sum, colour_at(job, facet, sw_add_scaled(point->position, offset, patch->finest / 6)));
    }
    return sw_scale(sum, 0.25f);
}

static bool paint(const void *context, const sw_surface_point *point, sw_vec3 *colour) {
    const painter *job = context;
    const sw_facet *facet = &job->facet[point->patch];
    const sw_coating *coating = &job->coloured->coating[facet->coating];
    if (job->tally && point->is_splat) job->tally[point->patch]++;
    if (coating->texture < 0 && !coating->has_vertex_colours)
        *colour = sw_scale(coating->colour, sw_plain_shade(point->normal));
    else if (point->is_splat && job->patch[point->patch].finest > 3 * facet->texel)
        *colour = mean_colour(job, facet, point);
    else
        *colour = colour_at(job, facet, point->position);
    return true;
}

// The share of its texture that a triangle shows.
static float texture_share(const sw_coloured_mesh *coloured, size_t triangle) {
    const uint32_t *vertex = coloured->mesh->triangle[triangle];
    const float *a = coloured->uv[vertex[0]], *b = coloured->uv[vertex[1]], *c = coloured->uv[vertex[2]];
    const float share = fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    return isfinite(share) ? share : 0;
}

static bool decode_texture(void *context, size_t number, sw_error *error) {
    const painter *job = context;
    job->texture[number] =
        sw_texture_decode(&job->coloured->texture[number], job->path, job->most_texels[number], error);
    return job->texture[number];
}

// Each texture keeps the texels that its most stretched use needs.
static bool decode_textures(painter *job, const sw_work *work, sw_error *error) {
    const sw_coloured_mesh *coloured = job->coloured;
    size_t triangle = 0;
    for (const sw_coating *coating = coloured->coating; coating < coloured->coating + coloured->coating_count;
         coating++) {
        double area = 0, share = 0;
        for (; coating->texture >= 0 && triangle < coating->end; triangle++) {
            area += sw_length(sw_triangle_area(coloured->mesh, triangle));
            share += texture_share(coloured, triangle);
        }
        triangle = coating->end;
        if (coating->texture >= 0)
            job->most_texels[coating->texture] =
                fmax(job->most_texels[coating->texture],
                     share > 0 ? MOST_TEXELS * area / job->area / share : INFINITY);
    }
    return sw_run_jobs(decode_texture, job, coloured->texture_count, "Reading textures", work, error);
}

static void measure_texels(const painter *job) {
    for (sw_facet *facet = job->facet; facet < job->facet + job->count; facet++) {
        const int number = job->coloured->coating[facet->coating].texture;
        const float texels = number < 0 ? 0
                                        : texture_share(job->coloured, facet->triangle) *
                                              job->texture[number]->width * job->texture[number]->height;
        facet->texel = texels > 0
                           ? sqrtf(sw_length(sw_triangle_area(job->coloured->mesh, facet->triangle)) / texels)
                           : INFINITY;
    }
}

// No colour is followed below `spacing`.
static void lay_patches(const painter *job, float spacing) {
    for (size_t i = 0; i < job->count; i++) {
        const float texel = job->facet[i].texel;
        const float finest = sw_max(sw_min(TEXELS_IN_A_SPLAT * texel, UNTEXTURED * job->sharpest), spacing);
        const float needed =
            sw_max(sw_min(CALM_SPACING * job->facet[i].calm, WIDEST_CALM * job->sharpest), finest);
        job->patch[i] = (sw_patch){
            .widest = sw_max(WIDEST * finest, needed), .finest = needed, .overhang = OVERHANG * needed};
        sw_shape_patch(job->coloured->mesh, &job->facet[i], &job->patch[i]);
    }
}

static sw_splats *make_splats(const painter *job, float spacing, const sw_work *work, sw_error *error) {
    lay_patches(job, spacing);
    return sw_surface_to_splats(&(sw_surface){job->patch, job->count, .paint = paint, .context = job}, work,
                                error);
}

// Halving may leave splats at half the spacing.
static double most_splats(const sw_patch *patch, float spacing) {
    return (1 + 2. * sw_patch_length(patch, 0) / spacing) * (1 + 2. * sw_patch_length(patch, 1) / spacing);
}

static double most_splats_in_all(const painter *job, float spacing) {
    double sum = 0;
    for (size_t i = 0; i < job->count; i++) sum += most_splats(&job->patch[i], spacing);
    return sum;
}

// A spacing that keeps to the budget whatever the colours.
static float safe_spacing(const painter *job, double budget) {
    lay_patches(job, job->sharpest);
    float spacing = job->sharpest;
    while (most_splats_in_all(job, spacing) > budget) spacing *= 2;
    return spacing;
}

static void judge_plainness(const painter *job, const sw_patch *patch, float spacing, sw_facet *facet) {
    const sw_vec3 *corner = patch->corner;
    const sw_vec3 colour = colour_at(job, facet, sw_lerp(corner[1], corner[2], 0.5f));
    facet->colour = sw_to_rgb(colour);
    facet->is_plain = true;
    spacing = sw_max(spacing, facet->texel);
    const int across = 1 + (int)(sw_patch_length(patch, 0) / spacing),
              along = 1 + (int)(sw_patch_length(patch, 1) / spacing);
    for (int v = 0; v <= along && facet->is_plain; v++) {
        const sw_vec3 left = sw_lerp(corner[0], corner[2], (float)v / along),
                      right = sw_lerp(corner[1], corner[3], (float)v / along);
        for (int u = 0; u <= across; u++)
            facet->is_plain &= sw_distance(colour_at(job, facet, sw_lerp(left, right, (float)u / across)),
                                           colour) < SW_SAME_COLOUR;
    }
}

static bool find_calm(const painter *job, float spacing, const sw_work *work, sw_error *error) {
    if (!sw_report(work, CHOOSING_STAGE, 0, 0, error)) return false;
#pragma omp parallel for schedule(dynamic, 64) num_threads(sw_threads(work))
    for (size_t i = 0; i < job->count; i++) judge_plainness(job, &job->patch[i], spacing, &job->facet[i]);
    return sw_find_calm_facets(job->coloured->mesh, job->facet, job->count, error);
}

// Takes facets by their size, and says how many each stands for.
static void draw_sample(const painter *job, float spacing, painter *sample, double *stands_for) {
    const double per_splat = SAMPLED_FACETS / most_splats_in_all(job, spacing);
    double due = 0.5;
    for (size_t i = 0; i < job->count && sample->count < SAMPLED_FACETS; i++) {
        const double chance = fmin(per_splat * most_splats(&job->patch[i], spacing), 1);
        due += chance;
        if (due < 1) continue;
        due -= 1;
        stands_for[sample->count] = 1 / chance;
        sample->facet[sample->count++] = job->facet[i];
    }
}

// Refines a safe spacing as long as a sample of the facets says that it keeps to the budget. Plain walls thus
// leave more splats for the pictures on them.
static bool refine_spacing(const painter *job, double budget, float *spacing, const sw_work *work,
                           sw_error *error) {

    painter sample = *job;
    SW_AUTO_FREE sw_facet *facet = sample.facet = SW_NEW(sw_facet, SAMPLED_FACETS, error);
    SW_AUTO_FREE sw_patch *patch = sample.patch = SW_NEW(sw_patch, SAMPLED_FACETS, error);
    SW_AUTO_FREE size_t *tally = sample.tally = SW_NEW(size_t, SAMPLED_FACETS, error);
    SW_AUTO_FREE double *stands_for = SW_NEW(double, SAMPLED_FACETS, error);
    if (!facet || !patch || !tally || !stands_for) return false;
    sample.count = 0;
    draw_sample(job, *spacing, &sample, stands_for);
    while (*spacing > job->sharpest) {
        if (!sw_report(work, CHOOSING_STAGE, 0, 0, error)) return false;
        const float finer = sw_max(*spacing / SEARCH_STEP, job->sharpest);
        memset(tally, 0, sample.count * sizeof *tally);
        SW_AUTO(sw_splats) *splats = make_splats(&sample, finer, &(sw_work){sw_threads(work)}, error);
        if (!splats) return false;
        double expected = 0;
        for (size_t i = 0; i < sample.count; i++) expected += stands_for[i] * (double)tally[i];
        if (expected > budget) break;
        *spacing = finer;
    }
    return true;
}

sw_splats *sw_mesh_to_splats(const sw_coloured_mesh *coloured, const char *path, size_t budget,
                             const sw_work *work, sw_error *error) {
    const sw_mesh *mesh = coloured->mesh;
    [[gnu::cleanup(end_painting)]] painter job = {
        coloured, path, SW_NEW(sw_image *, coloured->texture_count, error),
        SW_NEW(double, coloured->texture_count, error), SW_NEW(sw_facet, mesh->triangle_count, error)};
    if (!job.texture || !job.most_texels || !job.facet) return nullptr;
    for (size_t i = 0; i < mesh->triangle_count; i++) job.area += sw_length(sw_triangle_area(mesh, i));
    if (!isnormal((float)job.area)) {
        sw_error_set(error, SW_BAD_INPUT,
                     "The triangles of %s have no area, or an absurd one; export it again.", path);
        return nullptr;
    }
    job.sharpest = sw_min(SHARPEST, sqrt(job.area) / LEAST_SPLATS_ALONG);
    job.count = sw_find_facets(coloured, job.sharpest, job.facet);
    job.patch = SW_NEW(sw_patch, job.count, error);
    if (!job.patch || !decode_textures(&job, work, error)) return nullptr;
    measure_texels(&job);
    budget = budget > job.count * 5 / 4 ? budget : job.count * 5 / 4 + 1;
    float spacing = safe_spacing(&job, budget);
    if (!find_calm(&job, sw_max(spacing / 4, job.sharpest), work, error) ||
        !refine_spacing(&job, budget, &spacing, work, error))
        return nullptr;
    sw_splats *splats = make_splats(&job, spacing, work, error);
    if (!splats) return nullptr;
    memcpy(splats->origin, mesh->origin, sizeof splats->origin);
    splats->up = coloured->up;
    return splats;
}
