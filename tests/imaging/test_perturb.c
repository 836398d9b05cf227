#include "core/random.h"
#include "imaging/perturb_settings.h"
#include "tests/support/check.h"

#include <string.h>

constexpr int SIDE = 128;
constexpr int VALUES = 3 * SIDE * SIDE;
constexpr sw_pose ORIGIN = {{}, SW_NO_ROTATION};
constexpr sw_exposure STILL = {.seed = 7, .pose = ORIGIN, .before = ORIGIN, .interval = 0.02f};

static uint8_t rgb[VALUES];

static void apply(sw_perturbation_kind kind, float strength, sw_exposure exposure, uint16_t depth) {
    static uint16_t depth_mm[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) depth_mm[i] = depth;
    sw_perturbation perturbation = {};
    perturbation.strength[kind] = strength;
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 90);
    sw_error error;
    assert_ok(sw_perturb(&perturbation, &camera, &exposure, depth_mm, rgb, &error), error);
}

static void paint_halves(uint8_t left, uint8_t right) {
    for (int i = 0; i < VALUES; i++) rgb[i] = i / 3 % SIDE < SIDE / 2 ? left : right;
}

static double mean(void) {
    double sum = 0;
    for (int i = 0; i < VALUES; i++) sum += rgb[i];
    return sum / VALUES;
}

static double deviation(void) {
    double sum = 0;
    for (int i = 0; i < VALUES; i++) sum += rgb[i] * rgb[i];
    return sqrt(sum / VALUES - mean() * mean());
}

// How many pixels wide an upright edge becomes.
static int smear_of(sw_pose before, uint16_t depth) {
    sw_exposure exposure = STILL;
    exposure.before = before;
    paint_halves(0, 255);
    apply(SW_PERTURB_BLUR, 1, exposure, depth);
    int grey = 0;
    for (int x = 0; x < SIDE; x++) grey += rgb[3 * (SIDE / 2 * SIDE + x)] % 255 != 0;
    return grey;
}

// The focal length is 64 px and the shutter 50 ms.
TEST(blur_follows_the_motion) {
    assert_int_equal(smear_of(ORIGIN, 1000), 0);
    const sw_pose sideways = {{0, 0.075f, 0}, SW_NO_ROTATION}; // 3.75 m/s
    assert_near(smear_of(sideways, 1000), 12, 1);
    assert_near(smear_of(sideways, 2000), 6, 1);
    assert_int_equal(smear_of(sideways, 0), 0);
    assert_int_equal(smear_of((sw_pose){{0, 0, 0.075f}, SW_NO_ROTATION}, 1000), 0);
    const sw_pose turned = {{}, sw_quat_about((sw_vec3){0, 0, 1}, 0.05f)}; // 2.5 rad/s
    assert_near(smear_of(turned, 1000), 8, 1);
    assert_near(smear_of(turned, 0), 8, 1);
}

TEST(strengths_are_as_documented) {
    memset(rgb, 128, VALUES);
    apply(SW_PERTURB_NOISE, 0.5f, STILL, 0);
    assert_near(mean(), 128, 0.2);
    assert_near(deviation(), 0.5 * sqrt(100 + 1500 * 128 / 255.), 0.2);

    paint_halves(20, 220);
    apply(SW_PERTURB_CONTRAST, 1, STILL, 0);
    assert_near(mean(), 120, 0.01);
    assert_near(deviation(), 15, 0.01);

    memset(rgb, 100, VALUES);
    apply(SW_PERTURB_OCCLUSION, 1, STILL, 0);
    assert_near(mean(), 60, 1);

    int brighter = 0, dropped = 0;
    for (int seed = 0; seed < 200; seed++) {
        sw_exposure exposure = STILL;
        exposure.seed = seed;
        memset(rgb, 80, VALUES);
        apply(SW_PERTURB_ILLUMINATION, 1, exposure, 0);
        assert_between(fabs(2.2 * log2(rgb[0] / 80.)), 2.4, 3.6);
        brighter += rgb[0] > 80;
        apply(SW_PERTURB_DROPOUT, 0.25f, exposure, 0);
        dropped += rgb[0] == 0;
    }
    assert_between(brighter, 75, 125);
    assert_between(dropped, 30, 70);
}

static bool differs(sw_perturbation_kind kind, uint64_t seed, int step) {
    static uint8_t first[VALUES];
    paint_halves(60, 150);
    apply(kind, 0.7f, STILL, 0);
    memcpy(first, rgb, VALUES);
    sw_exposure exposure = STILL;
    exposure.seed = seed, exposure.step = step;
    paint_halves(60, 150);
    apply(kind, 0.7f, exposure, 0);
    return memcmp(first, rgb, VALUES) != 0;
}

TEST(only_noise_changes_within_an_episode) {
    const sw_perturbation_kind kinds[] = {SW_PERTURB_ILLUMINATION, SW_PERTURB_OCCLUSION, SW_PERTURB_NOISE};
    for (int i = 0; i < 3; i++) {
        assert_false(differs(kinds[i], STILL.seed, 0));
        assert_true(differs(kinds[i], STILL.seed + 1, 0));
        assert_int_equal(differs(kinds[i], STILL.seed, 1), kinds[i] == SW_PERTURB_NOISE);
    }
}

TEST(text_and_json_come_back) {
    sw_perturbation read, again;
    sw_error error;
    assert_ok(sw_perturbation_parse("Noise=0.5, blur=1", &read, &error), error);
    assert_string_equal(sw_perturbation_format(&read).text, "blur=1,noise=0.5");
    json_auto_t *stored = sw_perturbation_to_json(&read);
    assert_true(sw_perturbation_from_json(stored, &again));
    assert_memory_equal(&read, &again, sizeof read);
    assert_ok(sw_perturbation_parse("none", &read, &error), error);
    assert_false(sw_perturbs(&read));
    assert_refused(sw_perturbation_parse("fog=1", &read, &error), error, "not a perturbation");
    assert_refused(sw_perturbation_parse("noise=", &read, &error), error, "not a perturbation");
    assert_refused(sw_perturbation_parse("noise=2", &read, &error), error, "from 0 to 1");
    assert_refused(sw_perturbation_parse("noise=nan", &read, &error), error, "from 0 to 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blur_follows_the_motion),
        cmocka_unit_test(strengths_are_as_documented),
        cmocka_unit_test(only_noise_changes_within_an_episode),
        cmocka_unit_test(text_and_json_come_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
