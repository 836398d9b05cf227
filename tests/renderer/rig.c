#include "tests/renderer/rig.h"

#include "splatwing/image.h"
#include "tests/renderer/emulator/emulator.h"

rig rig_in_use;

int run_on_backends(unsigned which, const struct CMUnitTest *tests, size_t count) {
    sw_error no_gpu = {}, error = {};
    const rig rigs[] = {
        {ON_REFERENCE, "reference", sw_reference_backend()},
        {ON_BEST_SIMD, "the CPU", sw_cpu_backend()},
        {ON_EACH_SIMD, "portable", sw_cpu_backend(), SW_SIMD_PORTABLE},
        {ON_EACH_SIMD, "AVX2", sw_cpu_backend(), SW_SIMD_AVX2},
        {ON_EACH_SIMD, "AVX-512", sw_cpu_backend(), SW_SIMD_AVX512},
        {ON_EMULATOR, "CUDA on the emulator", emulated_backend(0, &error),
         .call_with_gpu_memory = call_on_emulator},
#ifdef WITH_CUDA
        {ON_GPU, "CUDA on a GPU", sw_cuda_backend(0, &no_gpu), .call_with_gpu_memory = call_on_gpu},
#else
        {ON_GPU, "CUDA on a GPU", sw_cuda_backend(0, &no_gpu)},
#endif
    };
    if (getenv("SPLATWING_GPU_TESTS_ONLY")) { // as under compute-sanitizer, where a skip must not pass
        if (!sw_cuda_backend(0, &error)) return print_error("%s\n", error.message), 1;
        which &= ON_GPU;
    }
    int failures = 0;
    for (size_t i = 0; i < SW_COUNT(rigs); i++) {
        if (!(which & rigs[i].kind)) continue;
        rig_in_use = rigs[i];
        SW_AUTO(sw_renderer) *trial =
            rigs[i].backend ? sw_renderer_create_on(rigs[i].backend, &(sw_splats){},
                                                    &(sw_renderer_def){.simd = rigs[i].simd}, &error)
                            : nullptr;
        if (!trial && (!rigs[i].backend || (rigs[i].simd && error.status == SW_DEVICE))) {
            print_message("Skipped %s: %s\n", rigs[i].name, rigs[i].backend ? error.message : no_gpu.message);
            continue;
        }
        print_message("On %s:\n", rigs[i].name);
        failures += _cmocka_run_group_tests(rigs[i].name, tests, count, nullptr, nullptr);
    }
    return failures;
}

sw_renderer *make_renderer(const sw_splats *splats, sw_renderer_def def) {
    sw_error error;
    def.simd = rig_in_use.simd;
    const sw_backend *backend =
        def.device == SW_DEVICE_REFERENCE ? sw_reference_backend() : rig_in_use.backend;
    sw_renderer *renderer = sw_renderer_create_on(backend, splats, &def, &error);
    assert_ok(renderer, error);
    return renderer;
}

void film_destroy(film *frames) {
    free(frames->rgb);
    free(frames->depth);
    free(frames->depth_mm);
    free(frames);
}

static void *junk(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) abort();
    return memset(memory, 0xff, bytes);
}

film *shoot(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views) {
    const size_t pixels = (size_t)camera->width * camera->height, all = views * pixels;
    film *frames = junk(sizeof *frames);
    *frames =
        (film){camera->width, camera->height, views, pixels, junk(3 * all), junk(4 * all), junk(2 * all)};
    sw_error error;
    assert_ok(sw_render(renderer, camera, poses, views,
                        &(sw_frames){frames->rgb, frames->depth, frames->depth_mm}, &error),
              error);
    for (size_t i = 0; i < all; i++) assert_between(frames->depth[i], 0, 1e7);
    return frames;
}

film *shoot_once(const sw_splats *splats, sw_renderer_def def, const sw_camera *camera, const sw_pose *poses,
                 size_t views) {
    SW_AUTO(sw_renderer) *renderer = make_renderer(splats, def);
    return shoot(renderer, camera, poses, views);
}

void assert_same_view(const film *a, size_t view_of_a, const film *b, size_t view_of_b) {
    const size_t pixels = a->pixels, from_a = view_of_a * pixels, from_b = view_of_b * pixels;
    assert_memory_equal(a->rgb + 3 * from_a, b->rgb + 3 * from_b, 3 * pixels);
    assert_memory_equal(a->depth + from_a, b->depth + from_b, pixels * sizeof *a->depth);
    assert_memory_equal(a->depth_mm + from_a, b->depth_mm + from_b, pixels * sizeof *a->depth_mm);
}

double least_psnr(const film *a, const film *b) {
    double least = INFINITY;
    for (size_t view = 0, bytes = 3 * a->pixels; view < a->views; view++)
        least = fmin(least, sw_psnr(a->rgb + view * bytes, b->rgb + view * bytes, bytes));
    return least;
}

static sw_vec3 random_point(sw_random *random, float low, float high) {
    const float x = sw_random_between(random, low, high);
    const float y = sw_random_between(random, low, high);
    return (sw_vec3){x, y, sw_random_between(random, low, high)};
}

static sw_quat random_rotation(sw_random *random) {
    const sw_vec3 axis = sw_unit(random_point(random, -1, 1));
    return sw_quat_about(axis, sw_random_between(random, 0, 2 * SW_PI));
}

sw_pose random_pose(sw_random *random) {
    const sw_vec3 position = random_point(random, -4, 4);
    return (sw_pose){position, random_rotation(random)};
}

sw_splats *random_cloud(uint64_t seed, size_t count, int sh_degree) {
    sw_error error;
    sw_splats *cloud = sw_splats_create(count, sh_degree, &error);
    assert_ok(cloud, error);
    sw_random random = {seed};
    for (size_t i = 0; i < count; i++) {
        const sw_vec3 centre = random_point(&random, -5, 5), colour = random_point(&random, -0.1f, 1.1f);
        const sw_vec3 log_sigma = random_point(&random, -5.8f, i % 50 ? -1.8f : 0);
        sw_splat *splat = &cloud->splat[i];
        *splat = ball(centre, 0, sw_random_unit(&random), colour);
        splat->sigma = (sw_vec3){sw_exp(log_sigma.x), sw_exp(log_sigma.y), sw_exp(log_sigma.z)};
        splat->rotation = random_rotation(&random);
    }
    for (size_t i = 0; i < count * 3 * sw_sh_terms(sh_degree); i++)
        cloud->sh[i] = (_Float16)sw_random_between(&random, -0.3f, 0.3f);
    cloud->sh_frame = random_rotation(&random);
    return cloud;
}

sw_splat ball(sw_vec3 centre, float sigma, float opacity, sw_vec3 colour) {
    return (sw_splat){centre, {sigma, sigma, sigma}, SW_NO_ROTATION, opacity, {colour.x, colour.y, colour.z}};
}

sw_splats *cloud_of(const sw_splat *splat, size_t count) {
    sw_error error;
    sw_splats *cloud = sw_splats_create(count, 0, &error);
    assert_ok(cloud, error);
    memcpy(cloud->splat, splat, count * sizeof *splat);
    return cloud;
}
