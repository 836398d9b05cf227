// PLY files that the tests write themselves.
#include "core/files.h"
#include "core/random.h"
#include "scenes/splats.h"
#include "tests/support/bytes.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

static sw_error error;

static const char PROPERTIES[] =
    "property float x\nproperty float y\nproperty float z\nproperty float opacity\n"
    "property float rot_0\nproperty float rot_1\nproperty float rot_2\nproperty float rot_3\n"
    "property float scale_0\nproperty float scale_1\n";
static const char PLAIN_COLOUR[] = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

static sw_splats *read_bytes(const void *contents, size_t size) {
    const char *path = scratch_path("A Scène.PLY");
    assert_ok(sw_file_write(path, contents, size, &error), error);
    return sw_splats_read(path, 0, nullptr, &error);
}

static bool is_read(const char *text) {
    SW_AUTO(sw_splats) *splats = read_bytes(text, strlen(text));
    return splats;
}

// Rows of x y z, opacity, rotation, two scales and RGB.
static sw_splats *read_discs(const char *comment, const char *count, const char *rows) {
    SW_AUTO_FREE char *text = sw_format(
        &error, "\xef\xbb\xbfply\nformat ascii 1.0\ncomment %s\nelement vertex %s\n%s%send_header\n%s",
        comment, count, PROPERTIES, PLAIN_COLOUR, rows);
    assert_ok(text, error);
    return read_bytes(text, strlen(text));
}

static const char DISC[] = "1 2 3 0 2 0 0 0 0 -1 255 51 0";

typedef enum encoding : int { ASCII, LITTLE, BIG } encoding;

typedef struct dialect {
    encoding encoding;
    int terms; // of each colour
    size_t rows;
    bool doubles, with_list;
} dialect;

constexpr int FIXED_COLUMNS = 14;

static float value_at(size_t row, int column) {
    sw_random random = sw_random_branch((sw_random){row}, column);
    return sw_random_between(&random, -2, 2);
}

static void put(FILE *file, encoding how, const void *value, size_t size, double as_number) {
    if (how == ASCII) fprintf(file, "%.9g ", as_number);
    for (size_t i = 0; how != ASCII && i < size; i++)
        fputc(((const uint8_t *)value)[how == BIG ? size - 1 - i : i], file);
}

static void put_list(FILE *file, encoding how, int16_t length) {
    put(file, how, &length, 2, length);
    for (int32_t item = 0; item < length; item++) put(file, how, &item, 4, item);
}

static char *write_dialect(dialect form, size_t *size) {
    static const char *const NAMES[FIXED_COLUMNS] = {"x",       "y",      "z",      "scale_0", "scale_1",
                                                     "scale_2", "rot_0",  "rot_1",  "rot_2",   "rot_3",
                                                     "opacity", "f_dc_0", "f_dc_1", "f_dc_2"};
    static const char *const ENCODINGS[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    constexpr int SHUFFLE = 61; // a prime, so that its multiples visit every column
    const int columns = FIXED_COLUMNS + 3 * form.terms;
    const char *line_end = form.encoding == ASCII ? "\r\n" : "";
    char *contents;
    FILE *file = open_memstream(&contents, size);
    assert_non_null(file);
    fprintf(file,
            "ply\r\nformat %s 1.0\r\nobj_info test\r\nelement camera 1\r\nproperty list short int "
            "ids\r\nelement vertex %zu\r\n",
            ENCODINGS[form.encoding], form.rows);
    if (form.with_list) fprintf(file, "property list int16 int32 views\r\n");
    for (int i = 0; i < columns; i++) {
        const int column = i * SHUFFLE % columns;
        fprintf(file, "property %s ", form.doubles ? "double" : "float");
        if (column < FIXED_COLUMNS)
            fprintf(file, "%s\r\n", NAMES[column]);
        else
            fprintf(file, "f_rest_%d\r\n", column - FIXED_COLUMNS);
    }
    fprintf(file, "element face 0\r\nproperty list uchar int vertex_indices\r\nend_header\r\n");
    put_list(file, form.encoding, 3);
    for (size_t row = 0; row < form.rows; row++) {
        fputs(line_end, file);
        if (form.with_list) put_list(file, form.encoding, (int16_t)(row % 3));
        for (int i = 0; i < columns; i++) {
            const float narrow = value_at(row, i * SHUFFLE % columns);
            const double wide = narrow;
            put(file, form.encoding, form.doubles ? (const void *)&wide : &narrow, form.doubles ? 8 : 4,
                wide);
        }
    }
    fclose(file);
    return contents;
}

static void check_row(const sw_splats *splats, size_t row, int stored_terms) {
    const sw_splat splat = splats->splat[row];
    float stored[FIXED_COLUMNS];
    for (int i = 0; i < FIXED_COLUMNS; i++) stored[i] = value_at(row, i);
    assert_true(splat.centre.x == stored[0] && splat.centre.y == stored[1] && splat.centre.z == stored[2]);
    assert_near(sw_distance(splat.sigma, (sw_vec3){expf(stored[3]), expf(stored[4]), expf(stored[5])}), 0,
                1e-5);
    const sw_quat written = sw_quat_unit((sw_quat){stored[7], stored[8], stored[9], stored[6]});
    assert_near(sw_quat_mul(splat.rotation, sw_quat_inverse(written)).w, 1, 1e-6);
    assert_near(splat.opacity, 1 / (1 + expf(-stored[10])), 1e-6);
    const int terms = sw_sh_terms(splats->sh_degree);
    for (int colour = 0; colour < 3; colour++) {
        assert_near(splat.colour[colour], 0.5 + stored[11 + colour] / (2 * sqrt(M_PI)), 1e-6);
        for (int term = 0; term < terms; term++)
            assert_near((double)splats->sh[(row * terms + term) * 3 + colour],
                        value_at(row, FIXED_COLUMNS + colour * stored_terms + term), 1e-3);
    }
}

TEST(every_dialect_gives_the_values_that_were_written) {
    for (encoding how = ASCII; how <= BIG; how++)
        for (int degree = 0; degree <= 4; degree++) {
            const dialect form = {how, sw_sh_terms(degree), degree < 2 ? 9000 : 50, degree == 2, degree == 1};
            size_t size;
            SW_AUTO_FREE char *contents = write_dialect(form, &size);
            SW_AUTO(sw_splats) *splats = read_bytes(contents, size);
            assert_ok(splats, error);
            assert_int_equal(splats->count, form.rows);
            assert_int_equal(splats->sh_degree, sw_min_int(degree, 3));
            for (size_t row = 0; row < form.rows; row++) check_row(splats, row, form.terms);
        }
}

TEST(a_file_cut_anywhere_is_refused) {
    for (encoding how = ASCII; how <= BIG; how++) {
        size_t size;
        SW_AUTO_FREE char *contents = write_dialect((dialect){how, 0, 3, .with_list = how == BIG}, &size);
        const size_t last_value = how == ASCII ? 16 : 0; // a number that lost digits is still a number
        for (size_t kept = 3; kept < size - last_value; kept += 7)
            assert_refused(read_bytes(contents, kept), error, "cut off");
    }
}

TEST(discs_with_plain_colours_are_read) {
    SW_AUTO(sw_splats) *splats = read_discs("SplatRenderMode: default", "1", DISC);
    assert_ok(splats, error);
    assert_between(splats->splat->sigma.z, 1e-5, 1e-3);
    assert_near(splats->splat->colour[1], 0.2, 1e-6);
    assert_true(splats->splat->rotation.w == 1 && !splats->antialiased);
}

TEST(comments_tell_of_antialiased_training) {
    static const char *const COMMENTS[] = {"SplatRenderMode: MIP", "postshot.anti_aliasing=1",
                                           "antialiased 1"};
    for (size_t i = 0; i < SW_COUNT(COMMENTS); i++) {
        SW_AUTO(sw_splats) *splats = read_discs(COMMENTS[i], "1", DISC);
        assert_true(splats && splats->antialiased);
    }
}

TEST(comments_tell_of_up) {
    static const struct {
        const char *comment;
        sw_vec3 up;
        bool stated;
    } CASES[] = {
        {"Vertical Axis: z", {0, 0, 1}, true},
        {"Vertical axis: y", {0, -1, 0}},
        {"none", {0, -1, 0}},
        {"Vertical axis: 0 3 -4", {0, 0.6f, -0.8f}},
        {"Vertical axis: [0.6, 0, 0.8]", {0.6f, 0, 0.8f}},
        {"Vertical axis: 0 0 0", {0, -1, 0}},
        {"Vertical axis: 1 2", {0, -1, 0}},
    };
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        SW_AUTO(sw_splats) *splats = read_discs(CASES[i].comment, "1", DISC);
        assert_ok(splats, error);
        assert_near(sw_distance(splats->up, CASES[i].up), 0, 1e-6);
        assert_true(splats->up_is_stated == CASES[i].stated);
    }
}

TEST(survey_coordinates_lose_no_precision_even_after_stray_rows) {
    SW_AUTO(sw_splats) *splats = read_discs("", "5",
                                            "nan 0 0 0 1 0 0 0 -3 -3 0 0 0\n"
                                            "0 0 0 0 1 0 0 0 -3 -3 0 0 0\n"
                                            "512345.6789 -5412345.6789 1234.5 0 1 0 0 0 -3 -3 0 0 0\n"
                                            "512345.6799 -5412345.6799 1234.5 0 1 0 0 0 -3 -3 0 0 0\n"
                                            "512345.6809 -5412345.6809 1234.5 0 1 0 0 0 -3 -3 0 0 0\n");
    assert_ok(splats, error);
    assert_true(splats->origin[0] == 512300 && splats->origin[1] == -5412300 && splats->origin[2] == 0);
    for (int i = 0; i < 3; i++) {
        assert_near(splats->origin[0] + splats->splat[1 + i].centre.x, 512345.6789 + 0.001 * i, 1e-5);
        assert_near(splats->origin[1] + splats->splat[1 + i].centre.y, -5412345.6789 - 0.001 * i, 1e-5);
    }
}

TEST(binary_survey_coordinates_lose_no_precision) {
    constexpr int ROWS = 20'000;
    AUTO_BYTES file = {};
    add_text(&file, "ply\nformat binary_little_endian 1.0\nelement vertex %d\n%s%send_header\n", ROWS,
             PROPERTIES, PLAIN_COLOUR);
    replace_text(&file, "float x", "double x");
    for (int row = 0; row < ROWS; row++) {
        ADD(&file, double, 4321098.7654 + 0.001 * row);
        ADD(&file, float, 1, 2, 0, 1, 0, 0, 0, -3, -3);
        ADD(&file, uint8_t, 255, 0, 51);
    }
    SW_AUTO(sw_splats) *splats = read_bytes(file.data, file.size);
    assert_ok(splats, error);
    assert_true(splats->count == ROWS && splats->splat[ROWS - 1].colour[2] == 0.2f);
    for (int row = 0; row < ROWS; row++)
        assert_near(splats->origin[0] + splats->splat[row].centre.x, 4321098.7654 + 0.001 * row, 1e-5);
}

TEST(invalid_rows_are_dropped_and_counted) {
    SW_AUTO(sw_splats) *splats = read_discs("", "8",
                                            "nan 0 0 0 1 0 0 0 0 0 0 0 0\n"
                                            "1 0 0 inf 1 0 0 0 -inf 0 0 0 0\n\n"
                                            "0 0 0 0 0 0 0 0 0 0 0 0 0\n"
                                            "0 0 0 0 1 0 0 0 100 0 0 0 0\n"
                                            "0 0 0 nan 1 0 0 0 0 0 0 0 0\n"
                                            "0 0 0 0 1 inf 0 0 0 0 0 0 0\n"
                                            "0 1e300 0 0 1 0 0 0 0 0 0 0 0\n"
                                            "2\t0 0 -inf 1 0 0 0 0 0 0 0 0\n");
    assert_ok(splats, error);
    assert_true(splats->count == 2 && splats->dropped == 6);
    assert_true(splats->splat[0].opacity == 1 && splats->splat[0].sigma.x == 0);
    assert_true(splats->splat[1].opacity == 0 && splats->splat[1].centre.x == 2);
}

TEST(what_is_not_a_splat_file_is_named) {
    assert_refused(sw_splats_read(scratch_path("none.ply"), 0, nullptr, &error), error, "No such file");
    assert_refused(sw_splats_read(scratch_path("."), 0, nullptr, &error), error, "no meta.json");
    assert_refused(is_read(""), error, "is empty");
    assert_refused(is_read("\x89PNG\r\n"), error, "a PNG picture");
    assert_refused(is_read("v 1 2 3\n"), error, "not a known kind");
    assert_refused(is_read("version https://git-lfs.github.com/spec/v1\n"), error, "git lfs pull");
    assert_refused(is_read("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1"), error,
                   "no vertices with x, y and z");
    assert_refused(is_read("ply\nformat ascii 1.0\nelement vertex 1\nelement face 1\nend_header\n"), error,
                   "no vertices with x, y and z");
    assert_refused(is_read("ply\nformat ascii 1.0\nelement vertex 1\nproperty float rot_0\nend_header\n1"),
                   error, "lacks x, y and z");
    assert_refused(read_discs("", "-1", DISC), error, "Line 4");
    assert_refused(read_discs("", "0", ""), error, "no valid splat");
    assert_refused(read_discs("", "99999999999999999999999", DISC), error, "cut off");
    assert_refused(read_discs("", "1", "1,5 2 3 0 2 0 0 0 0 -1 255 51 0"), error, "line of 13 numbers");
    assert_refused(read_discs("", "1", "1 1 2 3 0 2 0 0 0 0 -1 255 51 0"), error, "line of 13 numbers");
    assert_refused(sw_splats_read(scratch_path("A Scène.PLY"), 1, nullptr, &error), error, "no level 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_values_that_were_written),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(discs_with_plain_colours_are_read),
        cmocka_unit_test(comments_tell_of_antialiased_training),
        cmocka_unit_test(comments_tell_of_up),
        cmocka_unit_test(survey_coordinates_lose_no_precision_even_after_stray_rows),
        cmocka_unit_test(binary_survey_coordinates_lose_no_precision),
        cmocka_unit_test(invalid_rows_are_dropped_and_counted),
        cmocka_unit_test(what_is_not_a_splat_file_is_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
