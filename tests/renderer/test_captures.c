// Every backend against another program's pictures of two real captures.
#include "splatwing/image.h"
#include "splatwing/inputs.h"
#include "tests/renderer/rig.h"

constexpr size_t views = 8;

typedef struct capture {
    const char *name;
    double least_psnr, least_supersampled_psnr; // dB, against the true views
} capture;

static const capture captures[] = {{"showroom", 36.5, 44}, {"garden", 32, 37.5}};

static film *shoot_capture(const capture *place, sw_renderer_def def) {
    static sw_splats *loaded[SW_COUNT(captures)];
    sw_splats **splats = &loaded[place - captures];
    sw_error error;
    if (!*splats) *splats = sw_splats_read(shared_path("scenes/%s", place->name), 0, nullptr, &error);
    assert_ok(*splats, error);
    size_t count;
    SW_AUTO_FREE sw_pose *poses =
        sw_poses_read(shared_path("scenes/%s-views/poses.tum", place->name), &count, &error);
    assert_ok(poses, error);
    const sw_camera camera = sw_camera_default();
    return shoot_once(*splats, def, &camera, poses, views);
}

static double psnr_of(const film *frames, const capture *place, const char *kind, size_t view) {
    sw_error error;
    sw_image *expected =
        sw_png_read(shared_path("scenes/%s-views/%s-%zu.png", place->name, kind, view), &error);
    assert_ok(expected, error);
    const double psnr = sw_psnr(frames->rgb + 3 * view * frames->pixels, expected->rgb, 3 * frames->pixels);
    sw_image_destroy(expected);
    return psnr;
}

static double mean_true_psnr(const capture *place, int supersample) {
    SW_AUTO(film) *frames = shoot_capture(place, (sw_renderer_def){.supersample = supersample});
    double mean = 0;
    for (size_t view = 0; view < views; view++) mean += psnr_of(frames, place, "true", view) / views;
    print_message("%s at %dx: %.2f dB\n", place->name, supersample, mean);
    return mean;
}

TEST(the_classic_filter_gives_the_classic_views_and_their_depth) {
    for (const capture *place = captures; place < captures + SW_COUNT(captures); place++) {
        SW_AUTO(film) *frames = shoot_capture(place, (sw_renderer_def){.filter = SW_FILTER_CLASSIC});
        for (size_t view = 0; view < views; view++) {
            assert_between(psnr_of(frames, place, "classic", view), 45, INFINITY);
            sw_error error;
            sw_grey16_image *depth = sw_png_read_grey16(
                shared_path("scenes/%s-views/classic-depth-%zu.png", place->name, view), &error);
            assert_ok(depth, error);
            size_t close = 0;
            for (size_t i = 0; i < frames->pixels; i++)
                close += abs(frames->depth_mm[view * frames->pixels + i] - depth->grey[i]) <= 20;
            sw_grey16_image_destroy(depth);
            assert_between((double)close / (double)frames->pixels, 0.98, 1);
        }
    }
}

TEST(the_default_filter_is_close_to_the_true_views) {
    for (const capture *place = captures; place < captures + SW_COUNT(captures); place++)
        assert_between(mean_true_psnr(place, 1), place->least_psnr, INFINITY);
}

TEST(supersampling_is_closer_still) {
    for (const capture *place = captures; place < captures + SW_COUNT(captures); place++)
        assert_between(mean_true_psnr(place, 2), place->least_supersampled_psnr, INFINITY);
}

int main(void) {
    const struct CMUnitTest classic =
        cmocka_unit_test(the_classic_filter_gives_the_classic_views_and_their_depth);
    const struct CMUnitTest faithful = cmocka_unit_test(the_default_filter_is_close_to_the_true_views);
    const struct CMUnitTest supersampled = cmocka_unit_test(supersampling_is_closer_still);
    int failures = run_on_backends(ON_ALL, &classic, 1);
    failures += run_on_backends(ON_BEST_SIMD | ON_EMULATOR | ON_GPU, &faithful, 1);
    return failures + run_on_backends(ON_BEST_SIMD | ON_GPU, &supersampled, 1);
}
