// Files from other programs, against figures from a separate decoder.
#include "core/maths.h"
#include "scenes/splats.h"
#include "tests/support/check.h"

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

TEST(other_formats_are_refused_by_name) {
    static const char *const CASES[][2] = {{"converted/yashica.compressed.ply", "no splat scales"},
                                           {"converted/yashica-v3.spz", "SPZ"},
                                           {"converted/yashica-v4.spz", "SPZ"},
                                           {"converted/yashica.glb", "glTF"},
                                           {"tiny/minimal.splat", "a .splat file"},
                                           {"tiny/minimal.ksplat", "a .ksplat file"}};
    for (size_t i = 0; i < SW_COUNT(CASES); i++)
        assert_refused(sw_splats_read(shared_path("samples/%s", CASES[i][0]), 0, nullptr, &error), error,
                       CASES[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_give_their_expected_figures),
        cmocka_unit_test(sog_and_ply_agree_on_rotations_and_harmonics),
        cmocka_unit_test(a_streamed_scene_ends_with_its_backdrop),
        cmocka_unit_test(other_formats_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
