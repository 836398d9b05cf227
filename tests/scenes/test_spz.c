// What is particular to SPZ.
#include "core/maths.h"
#include "tests/support/check.h"
#include "tests/support/splat_checks.h"
#include "tests/support/splat_files.h"

#include <string.h>

static sw_error error;

static sw_splats *through(const sw_splats *cloud, spz_form form) {
    sw_splats *read = read_as("scene.spz", spz_file(cloud, form), &error);
    assert_ok(read, error);
    return read;
}

TEST(any_fraction_bits_give_the_stored_numbers_exactly) {
    static const int32_t STEPS[] = {-8'388'608, -1, 0, 1, 8'388'607};
    SW_AUTO(sw_splats) *cloud = random_splats(SW_COUNT(STEPS), 0, 1);
    for (uint8_t bits = 0; bits <= 24; bits += 3) {
        for (size_t i = 0; i < cloud->count; i++)
            cloud->splat[i].centre = (sw_vec3){.y = ldexpf(STEPS[i], -bits)};
        SW_AUTO(sw_splats) *read = through(cloud, (spz_form){2 + bits % 2 * 2, bits});
        for (size_t i = 0; i < cloud->count; i++)
            assert_true(read->splat[i].centre.y == cloud->splat[i].centre.y);
    }
}

TEST(the_antialias_flag_is_read_and_a_fourth_band_left_out) {
    SW_AUTO(sw_splats) *cloud = random_splats(5, 3, 2);
    cloud->antialiased = true;
    for (uint32_t version = 2; version <= 4; version++) {
        SW_AUTO(sw_splats) *read = through(cloud, (spz_form){version, 12, .degree_4 = true});
        assert_true(read->antialiased && read->sh_degree == 3);
        for (int i = 0; i < 5 * 45; i++) assert_near((double)read->sh[i], (double)cloud->sh[i], 0.004);
    }
}

// In axes with x to the right, y up and z to the back.
static sw_vec3 direction(char letter) {
    return (sw_vec3){(letter == 'R') - (letter == 'L'), (letter == 'U') - (letter == 'D'),
                     (letter == 'B') - (letter == 'F')};
}

TEST(named_axes_give_up_and_left_handed_ones_are_mirrored) {
    static const char NAMES[][4] = {"LDB", "RDB", "LUB", "RUB", "LDF", "RDF", "LUF", "RUF",
                                    "LFD", "RFD", "LFU", "RFU", "LBD", "RBD", "LBU", "RBU"};
    SW_AUTO(sw_splats) *cloud = random_splats(20, 1, 3);
    for (uint32_t code = 1; code <= 16; code++) {
        const sw_vec3 x = direction(NAMES[code - 1][0]), y = direction(NAMES[code - 1][1]),
                      z = direction(NAMES[code - 1][2]);
        const float hand = sw_dot(sw_cross(x, y), z);
        SW_AUTO(sw_splats) *read = through(cloud, (spz_form){3 + code % 3 / 2, 12, code});
        assert_true(read->up_is_stated && sw_distance(read->up, (sw_vec3){x.y, y.y, z.y}) == 0);
        for (size_t i = 0; i < cloud->count; i++) {
            assert_near(read->splat[i].centre.x, hand * cloud->splat[i].centre.x, 2e-4);
            assert_between(
                shape_error(&read->splat[i], &cloud->splat[i], (sw_vec3[]){{.x = hand}, {.y = 1}, {.z = 1}}),
                0, 0.07);
            for (size_t k = 0; k < 9; k++) // the third term goes with x
                assert_near((double)read->sh[9 * i + k], (k >= 6 ? hand : 1) * (double)cloud->sh[9 * i + k],
                            0.004);
        }
    }
    SW_AUTO(sw_splats) *unknown = through(cloud, (spz_form){4, 12, 17});
    assert_true(!unknown->up_is_stated && unknown->up.y == 1);
}

// Changes a number in the header, and adds `surplus` zeros after the arrays.
static bool is_read_with(uint32_t version, size_t place, uint32_t value, size_t surplus) {
    SW_AUTO(sw_splats) *cloud = random_splats(100, 0, 4);
    bytes file = spz_file(cloud, (spz_form){version, 12, .without_gzip = true});
    memcpy(file.data + place, &value, sizeof value);
    add_bytes(&file, nullptr, surplus);
    if (version < 4) {
        AUTO_BYTES plain = file;
        file = gzip_file(plain);
    }
    SW_AUTO(sw_splats) *read = read_as("bad.spz", file, &error);
    return read;
}

TEST(bad_headers_and_endless_streams_are_refused) {
    for (uint32_t version = 3; version <= 4; version++) {
        assert_ok(is_read_with(version, 8, 100, 0), error);
        assert_refused(is_read_with(version, 4, 5, 0), error, "SPZ version 5");
        assert_refused(is_read_with(version, 8, 101, 0), error, "does not inflate to the 101 splats");
        assert_refused(is_read_with(version, 8, 90'000'000, 0), error,
                       "far too small for the 90000000 splats");
        assert_refused(is_read_with(version, 8, UINT32_MAX, 0), error, "more than the limit");
        assert_refused(is_read_with(version, 12, 5, 0), error, "header is invalid");
    }
    assert_refused(is_read_with(3, 8, 100, 20'000'000), error, "inflates to far more");
    assert_refused(is_read_with(3, 0, 0, 20'000'000), error, "does not hold SPZ");
    assert_refused(is_read_with(4, 8, 99, 0), error, "does not inflate to the 99 splats");
    assert_refused(is_read_with(4, 16, 1 << 30, 0), error, "table of streams");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_fraction_bits_give_the_stored_numbers_exactly),
        cmocka_unit_test(the_antialias_flag_is_read_and_a_fourth_band_left_out),
        cmocka_unit_test(named_axes_give_up_and_left_handed_ones_are_mirrored),
        cmocka_unit_test(bad_headers_and_endless_streams_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
