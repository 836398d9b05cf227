// Files from other programs, against figures from a separate decoder.
#include "core/maths.h"
#include "scenes/splats.h"
#include "tests/support/check.h"
#include "tests/support/splat_checks.h"

constexpr int FIGURES = 11;

static const struct sample {
    const char *name;
    int level, count, sh_degree;
    double figure[FIGURES]; // the centres' box; mean opacity, colour and logarithm of sigma
} SAMPLES[] = {
    {"captures/yashica-t4-top8192.ply",
     0,
     8192,
     3,
     {-10.8210, -5.2123, 0.3278, 15.0338, 15.3417, 18.4438, 0.8640, 0.1820, 0.1987, 0.2270, -5.7611}},
    {"captures/yashica-t4-top8192.sog",
     0,
     8192,
     3,
     {-10.8210, -5.2123, 0.3278, 15.0338, 15.3406, 18.4438, 0.8620, 0.1820, 0.1987, 0.2269, -5.7610}},
    {"converted/yashica-sh0.ply",
     0,
     8192,
     0,
     {-10.8210, -5.2123, 0.3278, 15.0338, 15.3417, 18.4438, 0.8640, 0.1820, 0.1987, 0.2270, -5.7611}},
    {"converted/streamed/lod-meta.json",
     0,
     8192,
     0,
     {-10.8210, -5.2123, 0.3278, 15.0338, 15.3413, 18.4438, 0.8620, 0.1820, 0.1987, 0.2270, -5.7611}},
    {"converted/streamed/lod-meta.json",
     1,
     2048,
     0,
     {-10.7568, -4.5408, 0.6361, 13.4253, 12.3407, 17.3397, 0.8785, 0.1919, 0.2080, 0.2326, -4.2459}},
    {"converted/streamed/env",
     0,
     256,
     0,
     {-0.2215, -0.0772, -0.1307, 0.2162, 0.1949, 0.2311, 0.4193, 0.3754, 0.2985, 0.2041, -5.8439}},
    {"equivalent/equiv-degree3-exact-binary-le.ply",
     0,
     4,
     3,
     {-0.2410, -0.4851, -0.8782, 0.5090, 1.0149, 0.2468, 0.4510, -0.0679, 0.5369, 0.9868, -0.1042}},
    {"equivalent/equiv-degree3-exact.sog",
     0,
     4,
     3,
     {-0.2410, -0.4851, -0.8782, 0.5090, 1.0149, 0.2468, 0.4510, -0.0679, 0.5369, 0.9868, -0.1042}},
    {"equivalent/equiv-degree1-offgrid-binary-le.ply",
     0,
     3,
     1,
     {-12.3457, 0.0000, -1000.5000, 0.1235, 2.7183, -3.1416, 0.4816, 0.3896, 0.4899, 0.5981, -0.5420}},
    {"equivalent/equiv-degree1-offgrid.sog",
     0,
     3,
     1,
     {-12.3457, 0.0000, -1000.4999, 0.1235, 2.7183, -3.1416, 0.4810, 0.3896, 0.4899, 0.5981, -0.5420}},
    {"tiny/one-gaussian-ascii.ply",
     0,
     1,
     0,
     {1.0000, 2.0000, 3.0000, 1.0000, 2.0000, 3.0000, 0.5000, 0.5282, 0.5564, 0.5846, 0.0000}},
    {"tiny/one-gaussian-binary-le.ply",
     0,
     1,
     0,
     {1.0000, 2.0000, 3.0000, 1.0000, 2.0000, 3.0000, 0.5000, 0.5282, 0.5564, 0.5846, 0.0000}},
    {"tiny/degree-1-sh.ply",
     0,
     1,
     1,
     {1.0000, 2.0000, 3.0000, 1.0000, 2.0000, 3.0000, 0.5000, 0.5282, 0.5564, 0.5846, 0.0000}},
    {"tiny/reordered-properties.ply",
     0,
     1,
     1,
     {1.0000, 2.0000, 3.0000, 1.0000, 2.0000, 3.0000, 0.5000, 0.5282, 0.5564, 0.5846, 0.0000}},
    {"tiny/degree-2-sh.ply",
     0,
     1,
     2,
     {1.0000, 2.0000, 3.0000, 1.0000, 2.0000, 3.0000, 0.5000, 0.5282, 0.5564, 0.5846, 0.0000}},
    {"tiny/kit-one-degree0.sog",
     0,
     1,
     0,
     {0.5000, 1.2500, -2.0000, 0.5000, 1.2500, -2.0000, 0.7490, 0.5705, 0.3590, 0.7821, -3.9120}},
    {"tiny/kit-multi-degree3.sog",
     0,
     3,
     3,
     {0.5000, 0.2500, -3.0000, 2.5000, 2.2500, 1.0000, 0.5007, 0.5564, 0.3872, 0.6693, -3.2404}},
    {"tiny/kit-multi-degree3-deflated.sog",
     0,
     3,
     3,
     {0.5000, 0.2500, -3.0000, 2.5000, 2.2500, 1.0000, 0.5007, 0.5564, 0.3872, 0.6693, -3.2404}},
    {"tiny/unbundled-kit-multi-degree3",
     0,
     3,
     3,
     {0.5000, 0.2500, -3.0000, 2.5000, 2.2500, 1.0000, 0.5007, 0.5564, 0.3872, 0.6693, -3.2404}},
    {"tiny/decode-degree1.sog",
     0,
     2,
     1,
     {-3.0000, -2.0000, -4.0000, 1.0000, -0.2500, 0.5000, 0.7000, 0.6269, 0.4436, 0.4295, 0.0000}},
    {"tiny/test-splat.3-points-from-train.ply",
     0,
     3,
     3,
     {-2.7481, -1.0124, -1.3971, 2.0079, 0.0810, 1.3285, 0.2924, 0.5793, 0.6128, 0.4572, -4.6066}},
    {"captures/leica-sofort-top8192.spz",
     0,
     8192,
     3,
     {-0.2480, -0.2493, -0.2417, 0.2417, 0.0884, 0.1460, 0.9972, 0.3360, 0.2706, 0.1969, -8.5108}},
    {"converted/yashica.compressed.ply",
     0,
     8192,
     3,
     {-10.8210, -5.2123, 0.3278, 15.0338, 15.3417, 18.4438, 0.8640, 0.1820, 0.1987, 0.2270, -5.7611}},
    {"converted/yashica-v3.spz",
     0,
     8192,
     3,
     {-10.8210, -15.3418, -18.4438, 15.0337, 5.2124, -0.3279, 0.8640, 0.1816, 0.1982, 0.2260, -5.5451}},
    {"converted/yashica-v4.spz",
     0,
     8192,
     3,
     {-10.8210, -15.3418, -18.4438, 15.0337, 5.2124, -0.3279, 0.8640, 0.1816, 0.1982, 0.2260, -5.5451}},
    {"converted/yashica.glb",
     0,
     8192,
     3,
     {-15.0338, -15.3417, 0.3278, 10.8210, 5.2123, 18.4438, 0.8640, 0.1820, 0.1987, 0.2270, -5.7611}},
    {"equivalent/equiv-degree3-exact-v2.spz",
     0,
     4,
     3,
     {-0.2410, -1.0149, -0.2468, 0.5090, 0.4851, 0.8782, 0.4510, -0.0679, 0.5369, 0.9868, -0.1042}},
    {"equivalent/equiv-degree3-exact-v3.spz",
     0,
     4,
     3,
     {-0.2410, -1.0149, -0.2468, 0.5090, 0.4851, 0.8782, 0.4510, -0.0679, 0.5369, 0.9868, -0.1042}},
    {"equivalent/equiv-degree1-offgrid-v2.spz",
     0,
     3,
     1,
     {-12.3457, -2.7183, 3.1416, 0.1235, 0.0000, 1000.5000, 0.4810, 0.3906, 0.4914, 0.5971, -0.5417}},
    {"tiny/decode-degree1-v2.spz",
     0,
     2,
     1,
     {-3.0000, 0.2500, -0.5000, 1.0000, 2.0000, 4.0000, 0.7000, 0.6291, 0.4447, 0.4299, 0.0000}},
    {"tiny/minimal.splat",
     0,
     4,
     0,
     {-1.0000, 0.0000, -1.0000, 0.0000, 0.0000, 0.0000, 0.9020, 0.5000, 0.5000, 0.5020, -2.3026}},
    {"tiny/minimal.ksplat",
     0,
     4,
     0,
     {-1.0000, 0.0000, -1.0000, 0.0000, 0.0000, 0.0000, 0.9020, 0.5000, 0.5000, 0.5020, -2.3026}},
    {"tiny/test-splat.3-points-from-train.splat",
     0,
     3,
     0,
     {-2.7481, -1.0124, -1.3971, 2.0079, 0.0810, 1.3285, 0.2915, 0.5804, 0.6118, 0.4562, -4.6066}},
    // Its node turns (1, 2, 3) about x.
    {"tiny/spz-in-glb.glb",
     0,
     1,
     0,
     {1.0000, 3.0000, -2.0000, 1.0000, 3.0000, -2.0000, 0.5020, 0.5701, 0.6438, 0.7102, 2.0000}},
};

static sw_error error;

static sw_splats *read_sample(const char *name, int level) {
    sw_splats *splats = sw_splats_read(shared_path("samples/%s", name), level, nullptr, &error);
    assert_ok(splats, error);
    return splats;
}

TEST(samples_give_their_expected_figures) {
    for (const struct sample *sample = SAMPLES; sample < SAMPLES + SW_COUNT(SAMPLES); sample++) {
        SW_AUTO(sw_splats) *splats = read_sample(sample->name, sample->level);
        assert_int_equal(splats->count - splats->backdrop_count, sample->count);
        assert_int_equal(splats->sh_degree, sample->sh_degree);
        sw_box box = SW_EMPTY_BOX;
        double mean[5] = {};
        for (const sw_splat *splat = splats->splat; splat < splats->splat + sample->count; splat++) {
            box = sw_box_grow(box, splat->centre);
            mean[0] += splat->opacity / (double)sample->count;
            for (int i = 0; i < 3; i++) mean[1 + i] += splat->colour[i] / (double)sample->count;
            mean[4] += log((double)splat->sigma.x * splat->sigma.y * splat->sigma.z) / 3 / sample->count;
        }
        const double figure[FIGURES] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z,
                                        mean[0],   mean[1],   mean[2],   mean[3],   mean[4]};
        for (int i = 0; i < FIGURES; i++)
            assert_near(figure[i], sample->figure[i], 2e-4 + 2e-7 * fabs(sample->figure[i]));
    }
}

TEST(sog_and_ply_agree_on_rotations_and_harmonics) {
    SW_AUTO(sw_splats) *ply = read_sample("equivalent/equiv-degree3-exact-binary-le.ply", 0);
    SW_AUTO(sw_splats) *sog = read_sample("equivalent/equiv-degree3-exact.sog", 0);
    for (size_t i = 0; i < ply->count; i++) {
        const sw_quat apart = sw_quat_mul(ply->splat[i].rotation, sw_quat_inverse(sog->splat[i].rotation));
        assert_between(fabsf(apart.w), cos(0.4 * M_PI / 180), 1.000001);
    }
    for (size_t i = 0; i < 45 * ply->count; i++) assert_near((double)sog->sh[i], (double)ply->sh[i], 1e-3);
}

TEST(a_streamed_scene_ends_with_its_backdrop) {
    SW_AUTO(sw_splats) *scene = read_sample("converted/streamed", 1);
    SW_AUTO(sw_splats) *backdrop = read_sample("converted/streamed/env", 0);
    assert_int_equal(scene->backdrop_count, 256);
    assert_memory_equal(scene->splat + 2048, backdrop->splat, 256 * sizeof(sw_splat));
}

// Each file holds the PLY's cloud after a half turn, or none.
TEST(a_capture_gives_the_same_picture_from_each_format) {
    static const struct {
        const char *name;
        sw_quat turn;
        double decibels;
    } CASES[] = {
        {"captures/yashica-t4-top8192.sog", {.w = 1}, 38}, {"converted/yashica.compressed.ply", {.w = 1}, 38},
        {"converted/yashica-v3.spz", {.x = 1}, 33},        {"converted/yashica-v4.spz", {.x = 1}, 33},
        {"converted/yashica.glb", {.z = 1}, 60},
    };
    const sw_pose view = {{0, 0, -3}, sw_quat_about((sw_vec3){0, 1, 0}, -SW_PI / 2)};
    SW_AUTO(sw_splats) *ply = read_sample("captures/yashica-t4-top8192.ply", 0);
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        SW_AUTO(sw_splats) *other = read_sample(CASES[i].name, 0);
        const sw_pose turned = sw_pose_compose((sw_pose){.orientation = CASES[i].turn}, view);
        assert_between(picture_likeness(ply, view, other, turned), CASES[i].decibels, INFINITY);
    }
}

TEST(spz_and_ply_agree_on_rotations_and_harmonics) {
    static const int SIGN[] = {-1, -1, 1, -1, 1, 1, -1, 1, -1, 1, -1, -1, 1, -1, 1}; // for -y and -z
    SW_AUTO(sw_splats) *ply = read_sample("equivalent/equiv-degree3-exact-binary-le.ply", 0);
    for (int version = 2; version <= 3; version++) {
        SW_AUTO(sw_splats) *spz = read_sample(version == 2 ? "equivalent/equiv-degree3-exact-v2.spz"
                                                           : "equivalent/equiv-degree3-exact-v3.spz",
                                              0);
        for (size_t i = 0; i < ply->count; i++)
            assert_between(
                shape_error(&spz->splat[i], &ply->splat[i], (sw_vec3[]){{.x = 1}, {.y = -1}, {.z = -1}}), 0,
                0.014);
        for (size_t i = 0; i < 45 * ply->count; i++)
            assert_near((double)spz->sh[i], SIGN[i / 3 % 15] * (double)ply->sh[i], 1e-3);
    }
}

TEST(splat_and_ksplat_agree_with_their_sources) {
    SW_AUTO(sw_splats) *ply = read_sample("tiny/test-splat.3-points-from-train.ply", 0);
    SW_AUTO(sw_splats) *converted = read_sample("tiny/test-splat.3-points-from-train.splat", 0);
    for (size_t i = 0; i < ply->count; i++)
        assert_between(shape_error(&converted->splat[i], &ply->splat[i], nullptr), 0, 0.03);
    SW_AUTO(sw_splats) *splat = read_sample("tiny/minimal.splat", 0);
    SW_AUTO(sw_splats) *ksplat = read_sample("tiny/minimal.ksplat", 0);
    assert_memory_equal(splat->splat, ksplat->splat, splat->count * sizeof(sw_splat));
}

TEST(scaniverse_is_antialiased) {
    SW_AUTO(sw_splats) *splats = read_sample("captures/leica-sofort-top8192.spz", 0);
    assert_true(splats->antialiased);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_give_their_expected_figures),
        cmocka_unit_test(sog_and_ply_agree_on_rotations_and_harmonics),
        cmocka_unit_test(a_streamed_scene_ends_with_its_backdrop),
        cmocka_unit_test(a_capture_gives_the_same_picture_from_each_format),
        cmocka_unit_test(spz_and_ply_agree_on_rotations_and_harmonics),
        cmocka_unit_test(splat_and_ksplat_agree_with_their_sources),
        cmocka_unit_test(scaniverse_is_antialiased),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
