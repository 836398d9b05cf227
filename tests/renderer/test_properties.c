// What holds for any scene, on every backend.
#include "tests/renderer/rig.h"

static sw_camera random_camera(sw_random *random, sw_lens lens) {
    const int width = 20 + (int)sw_random_below(random, 280), height = 20 + (int)sw_random_below(random, 60);
    sw_camera camera = sw_camera_pinhole(
        width, height, sw_random_between(random, 40, lens == SW_LENS_RADIAL_TANGENTIAL ? 90 : 125));
    camera.fy *= sw_random_between(random, 0.8f, 1.2f);
    camera.cx += sw_random_between(random, -5, 5);
    camera.cy += sw_random_between(random, -5, 5);
    camera.lens = lens;
    if (lens == SW_LENS_PINHOLE) return camera;
    camera.distortion[0] = sw_random_between(random, -0.25f, 0.2f) * (lens == SW_LENS_FISHEYE ? 0.1f : 1);
    camera.distortion[1] = lens == SW_LENS_FISHEYE ? 0.001f : 0.06f;
    if (lens == SW_LENS_RADIAL_TANGENTIAL) camera.distortion[2] = 0.005f, camera.distortion[3] = -0.003f;
    return camera;
}

static double share_of_equal_depths(const film *a, const film *b) {
    size_t equal = 0;
    for (size_t i = 0; i < a->views * a->pixels; i++) equal += fabsf(a->depth[i] - b->depth[i]) < 1e-3f;
    return (double)equal / (double)(a->views * a->pixels);
}

TEST(any_camera_sees_what_the_reference_sees) {
    if (on_reference()) skip();
    sw_random random = {1};
    for (int round = 0; round < 4; round++) {
        SW_AUTO(sw_splats) *cloud = random_cloud(round, 12'000, round);
        cloud->antialiased = round == 2;
        sw_renderer_def def = {.filter = round % 2 ? SW_FILTER_CLASSIC : SW_FILTER_FAITHFUL,
                               .full_detail = true};
        SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, def);
        def.device = SW_DEVICE_REFERENCE;
        SW_AUTO(sw_renderer) *reference = make_renderer(cloud, def);
        for (sw_lens lens = SW_LENS_PINHOLE; lens <= SW_LENS_FISHEYE; lens++) {
            const sw_camera camera = random_camera(&random, lens);
            sw_pose poses[2];
            for (int i = 0; i < 2; i++) poses[i] = random_pose(&random);
            SW_AUTO(film) *frames = shoot(renderer, &camera, poses, 2);
            SW_AUTO(film) *expected = shoot(reference, &camera, poses, 2);
            assert_between(least_psnr(frames, expected), 50, INFINITY);
            assert_between(share_of_equal_depths(frames, expected), 0.99, 1);
        }
    }
}

// The scene with the objects built into it.
static sw_splats *frozen(const sw_splats *scene, const sw_renderer_def *def, const sw_pose *object_poses) {
    size_t count = scene->count;
    for (int k = 0; k < def->object_count; k++) count += def->objects[k]->count;
    sw_error error;
    sw_splats *all = sw_splats_create(count, scene->sh_degree, &error);
    assert_ok(all, error);
    all->sh_frame = scene->sh_frame;
    memcpy(all->sh, scene->sh, scene->count * 3 * sw_sh_terms(scene->sh_degree) * sizeof *all->sh);
    sw_splat *next = mempcpy(all->splat, scene->splat, scene->count * sizeof *next);
    for (int k = 0; k < def->object_count; k++)
        for (size_t i = 0; i < def->objects[k]->count; i++, next++) {
            *next = def->objects[k]->splat[i];
            const sw_pose placed = sw_pose_compose(object_poses[k], (sw_pose){next->centre, next->rotation});
            next->centre = placed.position, next->rotation = placed.orientation;
        }
    return all;
}

TEST(moving_objects_look_as_if_they_were_part_of_the_scene) {
    constexpr int views = 3;
    constexpr int objects = 3;
    SW_AUTO(sw_splats) *scene = random_cloud(11, 3000, 1), *large = random_cloud(12, 5000, 2),
                       *empty = random_cloud(13, 0, 0), *small = random_cloud(14, 500, 0);
    const sw_renderer_def def = {
        .full_detail = true, .objects = (const sw_splats *[]){large, empty, small}, .object_count = objects};
    sw_random random = {9};
    sw_pose poses[views], object_poses[views][objects];
    for (int view = 0; view < views; view++) {
        poses[view] = random_pose(&random), poses[view].position = (sw_vec3){};
        for (int k = 0; k < objects; k++) object_poses[view][k] = random_pose(&random);
    }
    const sw_camera camera = sw_camera_pinhole(270, 24, 90); // two windows
    SW_AUTO(sw_renderer) *renderer = make_renderer(scene, def);
    SW_AUTO(film) *frames = shoot(renderer, &camera, poses, views),
                  *bare = shoot_once(scene, (sw_renderer_def){.full_detail = true}, &camera, poses, views);
    for (int view = 0; view < views; view++) assert_same_view(frames, view, bare, view);

    sw_error error;
    const sw_frames target = {frames->rgb, frames->depth};
    assert_ok(sw_render_objects(renderer, &camera, poses, *object_poses, views, &target, &error), error);
    assert_between(least_psnr(frames, bare), 0, 25);
    for (int view = 0; view < views; view++) {
        SW_AUTO(sw_splats) *all = frozen(scene, &def, object_poses[view]);
        SW_AUTO(film) *expected =
            shoot_once(all, (sw_renderer_def){.device = SW_DEVICE_REFERENCE}, &camera, &poses[view], 1);
        film one = *expected;
        one.rgb = frames->rgb + 3 * view * one.pixels, one.depth = frames->depth + view * one.pixels;
        assert_between(least_psnr(&one, expected), 50, INFINITY);
        assert_between(share_of_equal_depths(&one, expected), 0.99, 1);
    }
    memset(object_poses[1], 0, sizeof object_poses[1]);
    assert_ok(sw_render_objects(renderer, &camera, poses, *object_poses, views, &target, &error), error);
    assert_memory_equal(frames->rgb + 3 * bare->pixels, bare->rgb + 3 * bare->pixels, 3 * bare->pixels);

    object_poses[1][2].orientation.x = NAN;
    assert_refused(sw_render_objects(renderer, &camera, poses, *object_poses, views, &target, &error), error,
                   "Object pose 5");
}

TEST(a_frame_does_not_depend_on_its_batch_its_threads_or_earlier_calls) {
    SW_AUTO(sw_splats) *cloud = random_cloud(5, 8000, 1);
    for (size_t i = 0; i < 2000; i++) cloud->splat[i].centre = cloud->splat[2000 + i].centre; // ties in depth
    const sw_camera camera = sw_camera_pinhole(140, 30, 90);
    sw_random random = {2};
    sw_pose poses[7];
    for (int i = 0; i < 7; i++) poses[i] = random_pose(&random);
    SW_AUTO(film) *together = shoot_once(cloud, (sw_renderer_def){.threads = 1}, &camera, poses, 7);
    SW_AUTO(sw_renderer) *renderer = make_renderer(cloud, (sw_renderer_def){.threads = 3});
    for (int i = 6; i >= 0; i--) {
        SW_AUTO(film) *alone = shoot(renderer, &camera, &poses[i], 1);
        assert_same_view(alone, 0, together, i);
    }
    SW_AUTO_FREE uint8_t *rgb = malloc(3 * together->pixels);
    sw_error error;
    assert_ok(sw_render(renderer, &camera, poses, 1, &(sw_frames){.rgb = rgb}, &error), error);
    assert_memory_equal(rgb, together->rgb, 3 * together->pixels); // nor on whether depth is asked for
}

TEST(a_crop_equals_that_part_of_the_full_view) {
    SW_AUTO(sw_splats) *cloud = random_cloud(6, 20'000, 0);
    sw_random random = {3};
    const struct {
        int supersample;
        float field_of_view;
        sw_lens lens;
    } cases[] = {{1, 120}, {2, 70}, {1, 70, SW_LENS_RADIAL_TANGENTIAL}, {1, 120, SW_LENS_FISHEYE}};
    for (size_t k = 0; k < SW_COUNT(cases); k++) {
        SW_AUTO(sw_renderer) *renderer =
            make_renderer(cloud, (sw_renderer_def){.supersample = cases[k].supersample});
        sw_camera full = sw_camera_pinhole(301, 70, cases[k].field_of_view), crop;
        full.lens = cases[k].lens, full.distortion[0] = cases[k].lens ? 0.02f : 0; // a mild lens
        full.cx = 140.25f;
        const sw_pose pose = random_pose(&random);
        SW_AUTO(film) *whole = shoot(renderer, &full, &pose, 1);
        for (int i = 0; i < 4; i++) {
            const int left = 3 + 85 * i, top = 1 + 13 * i;
            crop = full;
            crop.width = 41, crop.height = 27, crop.cx -= (float)left, crop.cy -= (float)top;
            SW_AUTO(film) *part = shoot(renderer, &crop, &pose, 1);
            for (int y = 0; y < crop.height; y++) {
                const int from = (top + y) * full.width + left;
                assert_memory_equal(part->rgb + 3 * y * crop.width, whole->rgb + 3 * from, 3 * crop.width);
                assert_memory_equal(part->depth + y * crop.width, whole->depth + from,
                                    sizeof(float) * crop.width);
            }
        }
    }
}

TEST(absurd_views_and_splats_leave_the_rest_untouched) {
    SW_AUTO(sw_splats) *cloud = random_cloud(7, 3000, 0);
    // All behind the first view, where no rule draws them.
    const sw_vec3 grey = {0.5f, 0.5f, 0.5f};
    const sw_splat absurd[] = {ball((sw_vec3){-20, 0, 0}, 1e30f, 0.5f, grey),
                               ball((sw_vec3){-21, 0, 0}, 0, 1, grey),
                               ball((sw_vec3){-3e38f, 3e38f, 0}, 1, 1, grey),
                               ball((sw_vec3){-22, 0, 0}, NAN, 1, grey),
                               ball((sw_vec3){NAN, 0, 0}, 1, 1, grey),
                               ball((sw_vec3){-1e8f, 1e8f, 0}, 0.01f, 1, grey),
                               ball((sw_vec3){-23, 0, 0}, 900, 1, (sw_vec3){1e30f, -1e30f, 0})};
    const sw_camera camera = sw_camera_pinhole(48, 32, 90);
    const sw_pose poses[] = {{{0, 0, 0}, {0, 0, 0, 1}},      {{-20, 0, 0}, {0, 0, 1, 0}},
                             {{-20.2f, 0, 0}, {0, 0, 0, 1}}, {{500, 0, 0}, {0, 0, 0, 1}},
                             {{1e30f, 0, 0}, {0, 0, 1, 0}},  {{0, 0, 0}, {0, 0, 0, 5}}};
    for (size_t i = 0; i < SW_COUNT(absurd); i++) cloud->splat[i].opacity = 0;
    SW_AUTO(film) *before = shoot_once(cloud, (sw_renderer_def){.full_detail = true}, &camera, poses, 1);
    memcpy(cloud->splat, absurd, sizeof absurd);
    for (int full_detail = 0; full_detail < 2; full_detail++) {
        SW_AUTO(film) *frames =
            shoot_once(cloud, (sw_renderer_def){.full_detail = full_detail}, &camera, poses, SW_COUNT(poses));
        assert_between(least_psnr(before, frames), full_detail ? 60 : 40, INFINITY);
        assert_same_view(frames, 0, frames, 5);
        for (size_t i = 0; i < 3 * frames->pixels; i++)
            assert_int_equal(frames->rgb[9 * frames->pixels + i], 0);
        assert_between(frames->rgb[6 * frames->pixels], 60,
                       255); // the huge splat veils the view from inside it
    }
}

// A chequered wall of 160,000 discs, 1 cm apart.
static sw_splats *chequered_wall(void) {
    SW_AUTO(sw_splats) *wall = random_cloud(8, 400 * 400, 0);
    for (int i = 0; i < 400 * 400; i++) {
        const int column = i % 400, row = i / 400;
        const sw_vec3 jitter = sw_scale(wall->splat[i].centre, 2e-4f);
        const float shade = (column / 50 + row / 50) % 2 ? 0.8f : 0.3f;
        wall->splat[i] =
            ball(sw_add(jitter, (sw_vec3){0, 0.01f * (float)(column - 200), 0.01f * (float)(row - 200)}),
                 0.008f, 0.9f, (sw_vec3){shade, 0.5f, 1 - shade});
        wall->splat[i].sigma.x = 0.001f;
    }
    return SW_TAKE(wall);
}

// How much the error changes from one frame to the next, as a root mean square of 8-bit steps.
static double flicker(const film *frames, const film *truth) {
    const size_t bytes = 3 * frames->pixels;
    double sum = 0;
    for (size_t i = bytes; i < frames->views * bytes; i++)
        sum += sw_square(
            (float)(frames->rgb[i] - frames->rgb[i - bytes] - truth->rgb[i] + truth->rgb[i - bytes]));
    return sqrt(sum / (double)((frames->views - 1) * bytes));
}

TEST(merging_saves_most_work_within_2_db_and_adds_no_flicker) {
    if (on_reference()) skip();
    SW_AUTO(sw_splats) *wall = chequered_wall();
    const sw_camera camera = sw_camera_pinhole(48, 48, 60);
    constexpr size_t views = 8;
    sw_pose poses[views];
    for (size_t i = 0; i < views; i++)
        poses[i] = (sw_pose){{-2 - 0.05f * (float)i, 0, 0}, sw_quat_about((sw_vec3){0, 0, 1}, 0.2f)};
    SW_AUTO(sw_renderer) *renderer = make_renderer(wall, (sw_renderer_def){});
    SW_AUTO(film) *merged = shoot(renderer, &camera, poses, views);
    SW_AUTO(film) *unmerged =
        shoot_once(wall, (sw_renderer_def){.device = SW_DEVICE_REFERENCE}, &camera, poses, views);
    SW_AUTO(film) *truth = shoot_once(
        wall, (sw_renderer_def){.device = SW_DEVICE_REFERENCE, .supersample = 4}, &camera, poses, views);
    assert_between(least_psnr(merged, truth), least_psnr(unmerged, truth) - 2, INFINITY);
    assert_between(flicker(merged, truth), 0, 1.1 * flicker(unmerged, truth));

    sw_render_profile work = {};
    sw_error error;
    assert_ok(
        sw_render_profiled(renderer, &camera, poses, 1, &(sw_frames){.rgb = merged->rgb}, &work, &error),
        error);
    assert_between(work.splats_projected, 1, wall->count / 4.0);
}

TEST(an_empty_scene_is_black_and_bad_calls_are_refused) {
    SW_AUTO(sw_renderer) *renderer =
        make_renderer(&(sw_splats){.sh_frame = SW_NO_ROTATION}, (sw_renderer_def){});
    sw_camera camera = sw_camera_pinhole(5, 3, 90);
    sw_pose pose = {.orientation = SW_NO_ROTATION};
    SW_AUTO(film) *frames = shoot(renderer, &camera, &pose, 1);
    assert_memory_equal(frames->rgb, (uint8_t[45]){}, 45);
    assert_memory_equal(frames->depth_mm, (uint16_t[15]){}, 30);

    sw_error error;
    const sw_frames to = {.rgb = frames->rgb};
    assert_ok(sw_render(renderer, &camera, nullptr, 0, &to, &error), error);
    assert_refused(sw_render(renderer, &camera, &(sw_pose){}, 1, &to, &error), error, "Pose 0");
    if (!rig_in_use.call_with_gpu_memory)
        assert_refused(sw_render(renderer, &camera, &pose, 1, &(sw_frames){.on_gpu = true}, &error), error,
                       "need the CUDA renderer");
    camera.distortion[0] = -2;
    assert_refused(sw_render(renderer, &camera, &pose, 1, &to, &error), error,
                   "takes 0 distortion coefficients");
    camera.lens = SW_LENS_RADIAL_TANGENTIAL;
    assert_refused(sw_render(renderer, &camera, &pose, 1, &to, &error), error, "folds over");
    camera.fx = NAN;
    assert_refused(sw_render(renderer, &camera, &pose, 1, &to, &error), error, "fx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_camera_sees_what_the_reference_sees),
        cmocka_unit_test(moving_objects_look_as_if_they_were_part_of_the_scene),
        cmocka_unit_test(a_frame_does_not_depend_on_its_batch_its_threads_or_earlier_calls),
        cmocka_unit_test(a_crop_equals_that_part_of_the_full_view),
        cmocka_unit_test(absurd_views_and_splats_leave_the_rest_untouched),
        cmocka_unit_test(merging_saves_most_work_within_2_db_and_adds_no_flicker),
        cmocka_unit_test(an_empty_scene_is_black_and_bad_calls_are_refused),
    };
    return run_on_backends(ON_ALL, tests, SW_COUNT(tests));
}
