// What the renderer's tests share: every backend that is present, random scenes, and frames to compare.
#pragma once

#include "core/random.h"
#include "renderer/backend.h"
#include "scenes/splats.h"
#include "tests/renderer/gpu_caller.h"
#include "tests/support/check.h"

typedef enum backend_choice : unsigned {
    ON_REFERENCE = 1,
    ON_EACH_SIMD = 2,
    ON_BEST_SIMD = 4,
    ON_EMULATOR = 8,
    ON_GPU = 16,
    ON_ALL = ON_REFERENCE | ON_EACH_SIMD | ON_EMULATOR | ON_GPU,
} backend_choice;

typedef struct rig {
    backend_choice kind;
    const char *name;
    const sw_backend *backend;
    sw_simd simd;
    gpu_caller *call_with_gpu_memory; // nullptr on the CPU
} rig;

extern rig rig_in_use;

// Runs a list of cases on each backend in turn, and says which this machine lacks. Returns the failures.
int run_on_backends(unsigned which, const struct CMUnitTest *tests, size_t count);

static inline bool on_reference(void) { return rig_in_use.kind == ON_REFERENCE; }

SW_DEFINE_AUTO(sw_renderer, sw_renderer_destroy)

// On the backend in use, unless `def` asks for the reference.
sw_renderer *make_renderer(const sw_splats *splats, sw_renderer_def def);

typedef struct film {
    int width, height;
    size_t views, pixels; // pixels in each view
    uint8_t *rgb;
    float *depth;
    uint16_t *depth_mm;
} film;

void film_destroy(film *frames);
SW_DEFINE_AUTO(film, film_destroy)

film *shoot(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views);
film *shoot_once(const sw_splats *splats, sw_renderer_def def, const sw_camera *camera, const sw_pose *poses,
                 size_t views);

void assert_same_view(const film *a, size_t view_of_a, const film *b, size_t view_of_b);
double least_psnr(const film *a, const film *b);

// A cloud within 5 m of the origin: specks, discs and needles of 3 mm to 1 m, of every opacity.
sw_splats *random_cloud(uint64_t seed, size_t count, int sh_degree);
sw_pose random_pose(sw_random *random);

// A round splat of one colour.
sw_splat ball(sw_vec3 centre, float sigma, float opacity, sw_vec3 colour);
sw_splats *cloud_of(const sw_splat *splat, size_t count);
