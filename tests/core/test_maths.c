#include "core/random.h"
#include "tests/support/check.h"

static void assert_within_last_place(float value, double truth) {
    assert_near(value, truth, fabs(truth) * 0x1p-23 + 1e-12);
}

TEST(elementary_functions_agree_with_libm) {
    sw_random random = {1};
    for (int i = 0; i < 200'000; i++) {
        const double x = sw_random_between(&random, -80, 80), y = sw_random_between(&random, -80, 80);
        assert_within_last_place(sw_sin(x), sin(x));
        assert_within_last_place(sw_cos(x), cos(x));
        assert_within_last_place(sw_atan2(y, x), atan2(y, x));
        assert_within_last_place(sw_exp(x), exp(x));
        assert_within_last_place(sw_log(sw_exp(y)), log((double)sw_exp(y)));
    }
}

TEST(elementary_functions_handle_the_ends_of_their_ranges) {
    assert_true(sw_exp(-INFINITY) == 0 && sw_exp(100) == INFINITY && isnan(sw_exp(NAN)));
    assert_true(sw_log(0) == -INFINITY && sw_log(1) == 0 && isnan(sw_log(-1)));
    assert_true(sw_atan2(0, 0) == 0 && isnan(sw_sin(INFINITY)));
    assert_between(sw_sin(1e30f), -1, 1);
}

TEST(a_quaternion_is_recovered_from_its_axes) {
    sw_random random = {2};
    for (int i = 0; i < 1000; i++) {
        const sw_quat q = sw_quat_unit((sw_quat){sw_random_normal(&random), sw_random_normal(&random),
                                                 sw_random_normal(&random), sw_random_normal(&random)});
        const sw_quat back =
            sw_quat_from_axes(sw_rotate(q, (sw_vec3){1, 0, 0}), sw_rotate(q, (sw_vec3){0, 1, 0}),
                              sw_rotate(q, (sw_vec3){0, 0, 1}));
        assert_near(fabsf(sw_quat_mul(back, sw_quat_inverse(q)).w), 1, 1e-6);
    }
    assert_near(sw_rotate(sw_quat_about((sw_vec3){0, 0, 1}, SW_PI / 2), (sw_vec3){1, 0, 0}).y, 1, 1e-6);
}

TEST(random_bits_are_splitmix64) {
    sw_random random = {1234567};
    assert_int_equal(sw_random_bits(&random), 6457827717110365317u);
    assert_int_equal(sw_random_bits(&random), 3203168211198807973u);
}

TEST(neighbouring_streams_are_normal_and_uncorrelated) {
    constexpr int count = 100'000;
    double sum = 0, squares = 0, products = 0;
    for (int episode = 0; episode < count; episode++) {
        sw_random corpus = sw_random_stream(SW_PURPOSE_CORPUS, 0, 0, episode);
        sw_random benchmark = sw_random_stream(SW_PURPOSE_BENCHMARK, 0, 0, episode);
        const double value = sw_random_normal(&corpus);
        sum += value, squares += value * value, products += value * sw_random_normal(&benchmark);
    }
    assert_near(sum / count, 0, 0.015);
    assert_near(squares / count, 1, 0.02);
    assert_near(products / count, 0, 0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_agree_with_libm),
        cmocka_unit_test(elementary_functions_handle_the_ends_of_their_ranges),
        cmocka_unit_test(a_quaternion_is_recovered_from_its_axes),
        cmocka_unit_test(random_bits_are_splitmix64),
        cmocka_unit_test(neighbouring_streams_are_normal_and_uncorrelated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
