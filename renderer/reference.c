// The splatting rule, plainly: project every splat, sort by depth, and blend from front to back.
// Nothing is packed, culled in bulk or merged. The fast paths are tested against this.
#include "core/error.h"
#include "core/memory.h"
#include "core/work.h"
#include "renderer/gaussian.h"
#include "renderer/pixel.h"
#include "renderer/threads.h"

constexpr float opaque_below = 1e-4f;

typedef struct reference {
    size_t count, body_end[SW_MAX_BODIES];
    sw_gaussian *splat; // (count) the scene's, and then each object's
    int sh_terms;
    _Float16 *sh; // (count, sh_terms, 3)
    int threads;
} reference;

typedef struct seen_splat {
    sw_footprint print;
    size_t index;
} seen_splat;

static void destroy(void *state) {
    reference *scene = state;
    free(scene->splat);
    free(scene->sh);
    free(scene);
}
SW_DEFINE_AUTO(reference, destroy)

static void *create(const sw_splats *splats, const sw_renderer_def *def, sw_error *error) {
    SW_AUTO(reference) *scene = SW_NEW(reference, 1, error);
    if (!scene) return nullptr;
    *scene = (reference){.sh_terms = sw_sh_terms(splats->sh_degree), .threads = def->threads};
    for (int body = 0; body <= def->object_count; body++)
        scene->body_end[body] = scene->count += splats_of_body(splats, def, body)->count;
    scene->splat = SW_NEW(sw_gaussian, scene->count, error);
    scene->sh = SW_NEW(_Float16, scene->count * scene->sh_terms * 3, error);
    if (!scene->splat || !scene->sh) return nullptr;
    sw_gaussian *next = scene->splat;
    for (int body = 0; body <= def->object_count; body++) {
        const sw_splats *cloud = splats_of_body(splats, def, body);
        for (size_t i = 0; i < cloud->count; i++) *next++ = sw_gaussian_of(&cloud->splat[i]);
    }
    const size_t sh_values = splats->count * scene->sh_terms * 3;
    if (sh_values) memcpy(scene->sh, splats->sh, sh_values * sizeof *scene->sh);
    return SW_TAKE(scene);
}

static size_t project_all(const reference *scene, const sw_render_job *job, const sw_window *window,
                          seen_splat *seen) {
    size_t count = 0, i = 0;
    for (int body = 0; body < job->bodies; body++)
        for (; i < scene->body_end[body]; i++) {
            const sw_footprint print = project_splat(&job->optics, job->optics.lens,
                                                     window_of_body(job, window, body), &scene->splat[i]);
            if (print.visible) seen[count++] = (seen_splat){print, i};
        }
    return count;
}

static int nearer_first(const void *first, const void *second) {
    const seen_splat *a = first, *b = second;
    if (a->print.depth != b->print.depth) return a->print.depth < b->print.depth ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void shade(const reference *scene, const sw_optics *optics, const sw_window *window, size_t index,
                  float colour[3]) {
    float basis[SW_MAX_SH_TERMS];
    sh_basis(optics, window, scene->splat[index].centre, basis);
    for (int channel = 0; channel < 3; channel++) {
        float sum = scene->splat[index].colour[channel];
        for (int term = 0; term < scene->sh_terms; term++)
            sum += basis[term] * (float)scene->sh[(index * scene->sh_terms + term) * 3 + channel];
        colour[channel] = at_least(sum, 0);
    }
}

// Returns the number of samples that it tested.
static uint64_t blend(const sw_window *window, const sw_footprint *print, const float colour[3],
                      sw_samples samples) {
    for (int y = (int)print->top; y <= (int)print->bottom; y++)
        for (int x = (int)print->left; x <= (int)print->right; x++) {
            const float dx = window->left + (float)x - print->x, dy = window->top + (float)y - print->y;
            const float s = print->across * (dx - print->shear * dy), t = print->down * dy;
            const float log2_alpha = print->log2_peak - s * s - t * t;
            float *transmittance = sample_at(samples, SW_TRANSMITTANCE, x, y);
            if (log2_alpha < SW_LOG2_MIN_ALPHA || *transmittance <= opaque_below) continue;
            const float weight = at_most(exp2f(log2_alpha), SW_MAX_ALPHA) * *transmittance;
            for (int channel = 0; channel < 3; channel++)
                *sample_at(samples, channel, x, y) += weight * colour[channel];
            if (*transmittance > 0.5f) *sample_at(samples, SW_DEPTH, x, y) = print->depth;
            *transmittance -= weight;
        }
    return (uint64_t)((print->right - print->left + 1) * (print->bottom - print->top + 1));
}

static bool draw_window(void *state, int, const sw_render_job *job, const sw_window *window,
                        sw_render_profile *profile, sw_error *error) {
    const reference *scene = state;
    const sw_optics *optics = &job->optics;
    constexpr int sample_count = SW_WINDOW_SIDE * SW_WINDOW_SIDE;
    SW_AUTO_FREE seen_splat *seen = SW_NEW(seen_splat, scene->count, error);
    SW_AUTO_FREE float *planes = SW_NEW(float, SW_PLANES *sample_count, error);
    if (!seen || !planes) return false;
    const sw_samples samples = {planes, sample_count};

    double clock = sw_seconds();
    const size_t count = project_all(scene, job, window, seen);
    profile->splats_projected += job->bodies > 1 ? scene->count : scene->body_end[0];
    sw_end_stage(profile, SW_STAGE_PROJECT, &clock);

    qsort(seen, count, sizeof *seen, nearer_first);
    profile->keys_sorted += count;
    sw_end_stage(profile, SW_STAGE_SORT, &clock);

    for (int i = 0; i < sample_count; i++) sample_at(samples, SW_TRANSMITTANCE, 0, 0)[i] = 1;
    for (size_t i = 0; i < count; i++) {
        float colour[3];
        shade(scene, optics, window, seen[i].index, colour);
        profile->pixel_tests += blend(window, &seen[i].print, colour, samples);
    }
    const int side = optics->supersample;
    for (int y = 0; y < window->height / side; y++)
        resolve_pixels(samples, side, opaque_below, 0, window->width / side, y,
                       row_of(job->frames, optics, window, y));
    sw_end_stage(profile, SW_STAGE_BLEND, &clock);
    return true;
}

static bool draw(void *state, const sw_render_job *job, sw_error *error) {
    return sw_share_windows(job, ((const reference *)state)->threads, draw_window, state, error);
}

static const char *hardware(const void *) { return "plain C"; }

const sw_backend *sw_reference_backend(void) {
    static const sw_backend backend = {SW_DEVICE_REFERENCE, false, create, destroy, hardware, draw};
    return &backend;
}
