// The CUDA path's batches, memory and streams.
#include "tests/renderer/emulator/emulator.h"
#include "tests/renderer/rig.h"

constexpr size_t megabyte = 1'000'000;

static bool on_emulator(void) { return rig_in_use.kind == ON_EMULATOR; }

static void random_poses(uint64_t seed, sw_pose *poses, size_t count) {
    sw_random random = {seed};
    for (size_t i = 0; i < count; i++) poses[i] = random_pose(&random);
}

// With 12 MB a batch has two windows, one view's chunks need slabs, and its pairs are painted in parts.
TEST(little_memory_splits_the_work_and_changes_no_pixel) {
    SW_AUTO(sw_splats) *cloud = random_cloud(1, 110'000, 0);
    for (size_t i = 0; i < 4000; i++)
        cloud->splat[i].sigma = (sw_vec3){3, 3, 3}, cloud->splat[i].opacity = 0.05f;
    const sw_camera camera = sw_camera_pinhole(200, 160, 90);
    sw_pose poses[3];
    random_poses(1, poses, 3);
    poses[1] = poses[0] = (sw_pose){{-11, 0, 0}, SW_NO_ROTATION};
    SW_AUTO(film) *roomy = shoot_once(cloud, (sw_renderer_def){.full_detail = true}, &camera, poses, 3);

    emulated_gpu.peak = 0;
    SW_AUTO(sw_renderer) *renderer =
        make_renderer(cloud, (sw_renderer_def){.full_detail = true, .gpu_memory = 12 * megabyte});
    const size_t scene_bytes = emulated_gpu.used;
    SW_AUTO(film) *cramped = shoot(renderer, &camera, poses, 3);
    for (size_t i = 0; i < 3; i++) assert_same_view(cramped, i, roomy, i);
    if (on_emulator()) assert_between(emulated_gpu.peak - scene_bytes, 6 * megabyte, 12 * megabyte);
}

TEST(a_large_batch_needs_no_wait_for_each_view) {
    SW_AUTO(sw_splats) *cloud = random_cloud(2, 1000, 0);
    SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, (sw_renderer_def){});
    const sw_camera camera = sw_camera_pinhole(16, 16, 90);
    constexpr size_t views = 200; // four batches, so each parcel is used twice
    sw_pose poses[views];
    random_poses(2, poses, views);
    emulated_gpu.waits = 0;
    SW_AUTO(film) *frames = shoot(renderer, &camera, poses, views);
    assert_between(emulated_gpu.waits, 0, 10);
    for (size_t i = 0; i < views; i += 21) {
        SW_AUTO(film) *alone = shoot(renderer, &camera, &poses[i], 1);
        assert_same_view(alone, 0, frames, i);
    }
}

TEST(frames_can_stay_in_the_callers_memory_and_stream) {
    SW_AUTO(sw_splats) *cloud = random_cloud(3, 3000, 0);
    SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, (sw_renderer_def){});
    const sw_camera camera = sw_camera_pinhole(300, 20, 90);
    sw_pose poses[3];
    random_poses(3, poses, 3);
    SW_AUTO(film) *on_host = shoot(renderer, &camera, poses, 3);
    SW_AUTO_FREE uint8_t *rgb = malloc(18 * on_host->pixels);
    sw_error error;
    assert_ok(rig_in_use.call_with_gpu_memory(renderer, &camera, poses, 3, rgb, &error), error);
    assert_memory_equal(rgb, on_host->rgb, 9 * on_host->pixels);
    assert_memory_equal(rgb + 9 * on_host->pixels, on_host->rgb, 9 * on_host->pixels);
    assert_refused(sw_render(renderer, &camera, poses, 1, &(sw_frames){.rgb = rgb, .on_gpu = true}, &error),
                   error, "their rgb is not in the memory of GPU 0");
}

TEST(a_card_that_others_have_filled_gives_the_same_frames_in_smaller_batches) {
    if (!on_emulator()) skip(); // only an emulated GPU can be shrunk
    SW_AUTO(sw_splats) *cloud = random_cloud(6, 1000, 0);
    const sw_camera camera = sw_camera_pinhole(16, 16, 90);
    sw_pose poses[40];
    random_poses(6, poses, 40);
    SW_AUTO(film) *expected = shoot_once(cloud, (sw_renderer_def){}, &camera, poses, 40);
    SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, (sw_renderer_def){});
    const size_t capacity = emulated_gpu.capacity;
    emulated_gpu.capacity = emulated_gpu.used + 10 * megabyte; // the forty windows' samples alone take 52
    SW_AUTO(film) *frames = shoot(renderer, &camera, poses, 40);
    emulated_gpu.capacity = capacity;
    for (size_t i = 0; i < 40; i++) assert_same_view(frames, i, expected, i);
}

TEST(running_out_of_memory_is_an_error_and_the_renderer_goes_on) {
    if (!on_emulator()) skip(); // only an emulated GPU can be shrunk
    SW_AUTO(sw_splats) *cloud = random_cloud(4, 4000, 0);
    const sw_camera camera = sw_camera_pinhole(32, 32, 90);
    const sw_pose pose = {{-6, 0, 0}, SW_NO_ROTATION};
    SW_AUTO(film) *expected = shoot_once(cloud, (sw_renderer_def){}, &camera, &pose, 1);
    const size_t capacity = emulated_gpu.capacity;
    SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, (sw_renderer_def){});
    uint8_t rgb[3 * 32 * 32];
    sw_error error;
    int refusals = 0;
    for (emulated_gpu.capacity = emulated_gpu.used;
         !sw_render(renderer, &camera, &pose, 1, &(sw_frames){.rgb = rgb}, &error); refusals++) {
        assert_refused(false, error, "The GPU is out of memory");
        emulated_gpu.capacity += 100'000;
    }
    assert_between(refusals, 10, INFINITY);
    assert_memory_equal(rgb, expected->rgb, sizeof rgb);

    emulated_gpu.capacity = emulated_gpu.used + 1000;
    assert_refused(sw_renderer_create_on(rig_in_use.backend, cloud, &(sw_renderer_def){}, &error), error,
                   "out of memory");
    emulated_gpu.capacity = capacity;
    assert_refused(
        sw_renderer_create_on(rig_in_use.backend, cloud, &(sw_renderer_def){.gpu_memory = megabyte}, &error),
        error, "needs at least");
}

TEST(a_view_too_large_for_the_budget_is_refused) {
    SW_AUTO(sw_splats) *cloud = random_cloud(5, 70'000, 0);
    for (size_t i = 0; i < cloud->count; i++)
        cloud->splat[i].centre.x = 9; // one depth, which slabs cannot split
    SW_AUTO(sw_renderer) *renderer =
        make_renderer(cloud, (sw_renderer_def){.full_detail = true, .gpu_memory = 6 * megabyte});
    const sw_camera camera = sw_camera_pinhole(8, 8, 90);
    sw_error error;
    assert_refused(sw_render(renderer, &camera, &(sw_pose){.orientation = SW_NO_ROTATION}, 1,
                             &(sw_frames){.rgb = (uint8_t[192]){}}, &error),
                   error, "One view needs 9 MB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(little_memory_splits_the_work_and_changes_no_pixel),
        cmocka_unit_test(a_large_batch_needs_no_wait_for_each_view),
        cmocka_unit_test(frames_can_stay_in_the_callers_memory_and_stream),
        cmocka_unit_test(a_card_that_others_have_filled_gives_the_same_frames_in_smaller_batches),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_the_renderer_goes_on),
        cmocka_unit_test(a_view_too_large_for_the_budget_is_refused),
    };
    return run_on_backends(ON_EMULATOR | ON_GPU, tests, SW_COUNT(tests));
}
