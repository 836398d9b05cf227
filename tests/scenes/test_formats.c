// One cloud through every format, in files that the tests write themselves.
#include "core/files.h"
#include "core/maths.h"
#include "splatwing/mesh.h"
#include "tests/support/check.h"
#include "tests/support/splat_checks.h"
#include "tests/support/splat_files.h"

#include <string.h>

static sw_error error;

typedef enum format : int {
    PLY,
    COMPRESSED_PLY,
    OLD_COMPRESSED_PLY,
    SOG_1,
    SOG_2,
    SPZ_1,
    SPZ_2,
    SPZ_3,
    SPZ_4,
    DOT_SPLAT,
    KSPLAT_0,
    KSPLAT_1,
    KSPLAT_2,
    GLB,
    GLB_QUANTISED,
    GLB_LOGARITHMS,
    GLB_EARLY_DRAFT,
    GLB_SPZ,
    GLTF,
    FORMATS
} format;

// What a format's steps allow. The shape's is the largest error in a covariance, as a share of its trace.
static const struct {
    const char *extension;
    float centre, shape, colour, sh;
    float decibels; // the least likeness of pictures
} STEPS[FORMATS] = {
    [PLY] = {"PLY", 0, 1e-5, 1e-6, 0, 70},
    [COMPRESSED_PLY] = {"ply", 1.3e-3, 0.005, 0.002, 0.016, 45},
    [OLD_COMPRESSED_PLY] = {"ply", 1.3e-3, 0.005, 0.002, 0.016, 45},
    [SOG_1] = {"sog", 6e-5, 0.02, 0.004, 0.003, 52},
    [SOG_2] = {"SOG", 6e-5, 0.02, 0.004, 0.003, 52},
    [SPZ_1] = {"spz", 5e-4, 0.2, 0.004, 0.004, 45},
    [SPZ_2] = {"spz", 2.2e-4, 0.2, 0.004, 0.004, 45},
    [SPZ_3] = {"spz", 2.2e-4, 0.07, 0.004, 0.004, 45},
    [SPZ_4] = {"SPZ", 2.2e-4, 0.07, 0.004, 0.004, 45},
    [DOT_SPLAT] = {"SPLAT", 0, 0.02, 0.002, 0, 52},
    [KSPLAT_0] = {"ksplat", 0, 1e-5, 0.002, 0, 52},
    [KSPLAT_1] = {"KSplat", 7e-5, 0.002, 0.002, 0, 52},
    [KSPLAT_2] = {"ksplat", 7e-5, 0.002, 0.002, 0.0042, 52},
    [GLB] = {"GLB", 0, 1e-5, 1e-6, 0, 70},
    [GLB_QUANTISED] = {"glb", 0, 0.002, 0.002, 0, 52},
    [GLB_LOGARITHMS] = {"glb", 0, 1e-5, 1e-6, 0, 70},
    [GLB_EARLY_DRAFT] = {"glb", 0, 0.02, 0.002, 0, 52},
    [GLB_SPZ] = {"glb", 2.2e-4, 0.07, 0.004, 0.004, 45},
    [GLTF] = {"gltf", 0, 1e-5, 1e-6, 0, 70},
};

static bytes file_of(const sw_splats *cloud, format which) {
    if (which == PLY) return ply_file(cloud);
    if (which <= OLD_COMPRESSED_PLY) return compressed_ply_file(cloud, which == COMPRESSED_PLY);
    if (which <= SOG_2) return sog_zip(cloud, 1 + which - SOG_1, false);
    if (which <= SPZ_4) return spz_file(cloud, (spz_form){1 + which - SPZ_1, 12});
    if (which == DOT_SPLAT) return dot_splat_file(cloud);
    if (which <= KSPLAT_2) return ksplat_file(cloud, which - KSPLAT_0, 256);
    if (which <= GLB_SPZ) return glb_file(gltf_files(&cloud, 1, nullptr, which - GLB));
    return embedded_gltf_file(gltf_files(&cloud, 1, nullptr, GLTF_FLOATS));
}

static sw_splats *through(const sw_splats *cloud, format which) {
    SW_AUTO_FREE char *name = sw_format(&error, "Größe 部屋.%s", STEPS[which].extension);
    sw_splats *read = read_as(name, file_of(cloud, which), &error);
    assert_ok(read, error);
    assert_false(sw_is_mesh_file(scratch_path("%s", name)));
    return read;
}

static void check_same(const sw_splats *read, const sw_splats *cloud, format which) {
    assert_int_equal(read->count, cloud->count);
    assert_int_equal(read->sh_degree, which == DOT_SPLAT ? 0 : cloud->sh_degree);
    for (size_t i = 0; i < cloud->count; i++) {
        const sw_splat *got = &read->splat[i], *wanted = &cloud->splat[i];
        assert_between(sw_distance(got->centre, wanted->centre), 0, STEPS[which].centre);
        assert_between(shape_error(got, wanted, nullptr), 0, STEPS[which].shape);
        assert_near(got->opacity, wanted->opacity, STEPS[which].colour);
        for (int k = 0; k < 3; k++) assert_near(got->colour[k], wanted->colour[k], STEPS[which].colour);
    }
    for (size_t i = 0; i < read->count * 3 * sw_sh_terms(read->sh_degree); i++)
        assert_near((double)read->sh[i], (double)cloud->sh[i], STEPS[which].sh);
}

TEST(every_format_gives_the_cloud_back_at_every_degree) {
    for (int degree = 0; degree <= 3; degree++) {
        SW_AUTO(sw_splats) *cloud = random_splats(degree == 1 ? 9001 : 601, degree, degree);
        for (format which = 0; which < FORMATS; which++) {
            SW_AUTO(sw_splats) *read = through(cloud, which);
            check_same(read, cloud, which);
            assert_true(read->origin[0] == 0 && read->origin[1] == 0 && read->origin[2] == 0);
            const bool y_up = (which >= SPZ_1 && which <= SPZ_4) || which >= GLB;
            assert_true(read->up.y == (y_up ? 1 : -1) && !read->up_is_stated && !read->antialiased);
        }
    }
}

TEST(every_format_gives_the_same_picture) {
    const sw_pose view = {{-2.5f, -1, 0.3f}, sw_quat_about((sw_vec3){0, 0, 1}, 0.4f)};
    SW_AUTO(sw_splats) *shiny = random_splats(1500, 3, 1);
    SW_AUTO(sw_splats) *matt = random_splats(1500, 0, 1);
    assert_between(picture_likeness(shiny, view, matt, view), 0, 30);
    for (format which = 0; which < FORMATS; which++) {
        SW_AUTO(sw_splats) *read = through(shiny, which);
        const double likeness = picture_likeness(read, view, which == DOT_SPLAT ? matt : shiny, view);
        assert_between(likeness, STEPS[which].decibels, INFINITY);
    }
}

TEST(threads_change_nothing) {
    SW_AUTO(sw_splats) *cloud = random_splats(20'000, 1, 2);
    static const format CASES[] = {COMPRESSED_PLY, SPZ_4, KSPLAT_2, GLB};
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        AUTO_BYTES file = file_of(cloud, CASES[i]);
        const char *path = scratch_path("threads.%s", STEPS[CASES[i]].extension);
        save_bytes(path, file.data, file.size);
        SW_AUTO(sw_splats) *one = sw_splats_read(path, 0, &(sw_work){.threads = 1}, &error);
        SW_AUTO(sw_splats) *three = sw_splats_read(path, 0, &(sw_work){.threads = 3}, &error);
        assert_ok(one && three, error);
        assert_memory_equal(one->splat, three->splat, cloud->count * sizeof(sw_splat));
        assert_memory_equal(one->sh, three->sh, cloud->count * 9 * sizeof(_Float16));
    }
}

TEST(a_file_cut_anywhere_is_refused) {
    SW_AUTO(sw_splats) *cloud = random_splats(9, 1, 3);
    for (format which = 0; which < FORMATS; which++) {
        AUTO_BYTES file = file_of(cloud, which);
        const char *path = scratch_path("cut.%s", STEPS[which].extension);
        for (size_t lost = 5; lost < file.size; lost += 2 * (1 + file.size / 60)) {
            save_bytes(path, file.data, file.size - lost);
            assert_refused(sw_splats_read(path, 0, nullptr, &error), error, path);
        }
    }
}

TEST(a_git_lfs_pointer_is_named_whatever_its_extension) {
    for (format which = 0; which < FORMATS; which++) {
        bytes pointer = {};
        add_text(&pointer, "version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 1234\n", 0);
        SW_AUTO_FREE char *name = sw_format(&error, "pointer.%s", STEPS[which].extension);
        assert_refused(read_as(name, pointer, &error), error, "git lfs pull");
    }
}

TEST(invalid_rows_are_dropped_from_every_format_that_can_hold_them) {
    SW_AUTO(sw_splats) *cloud = random_splats(50, 1, 4);
    SW_AUTO(sw_splats) *good = random_splats(50, 1, 4);
    cloud->splat[46].centre.y = NAN;
    cloud->splat[47].sigma.x = INFINITY;
    cloud->splat[48].sigma.z = 1e30f;
    cloud->splat[49].rotation = (sw_quat){};
    good->count = 46;
    static const format CASES[] = {PLY, DOT_SPLAT, KSPLAT_0, GLB, GLB_LOGARITHMS};
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        SW_AUTO(sw_splats) *read = through(cloud, CASES[i]);
        assert_int_equal(read->dropped, 4);
        check_same(read, good, CASES[i]);
    }
}

TEST(flat_clear_and_opaque_splats_are_kept) {
    SW_AUTO(sw_splats) *cloud = random_splats(300, 0, 5);
    for (size_t i = 0; i < cloud->count; i++) {
        cloud->splat[i].sigma.z = 0;
        cloud->splat[i].opacity = i % 2;
    }
    static const format CASES[] = {PLY, COMPRESSED_PLY, SPZ_3, DOT_SPLAT, KSPLAT_1, GLB, GLB_LOGARITHMS};
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        SW_AUTO(sw_splats) *read = through(cloud, CASES[i]);
        check_same(read, cloud, CASES[i]);
    }
}

// A cloud whose PLY file holds `scale` and opacities from `low` to `high` where logarithms and logits belong.
static bool is_read_storing(size_t count, float scale, float low, float high, format which) {
    SW_AUTO(sw_splats) *cloud = random_splats(count, 0, 6);
    for (size_t i = 0; i < count; i++) {
        cloud->splat[i].sigma = sw_scale((sw_vec3){1, 1, 1}, expf(scale));
        cloud->splat[i].opacity = 1 / (1 + expf(-sw_mix(low, high, (float)i / count)));
    }
    SW_AUTO(sw_splats) *read = read_as("stored", file_of(cloud, which), &error);
    return read;
}

TEST(values_stored_already_activated_are_named) {
    assert_refused(is_read_storing(1, 0.01f, 0.9f, 0.9f, PLY), error,
                   "scales and opacities already activated");
    assert_refused(is_read_storing(500, 0.01f, 0, 1, COMPRESSED_PLY), error,
                   "scales and opacities already activated");
    assert_refused(is_read_storing(500, 0.05f, 0, 1, SPZ_3), error, "scales and opacities already activated");
    assert_refused(is_read_storing(500, 0.01f, -4, 4, PLY), error, "its scales already activated");
    assert_refused(is_read_storing(500, -4, 0, 1, PLY), error, "its opacities already activated");
    assert_ok(is_read_storing(500, -4, 1, 1, PLY), error);    // one opacity for all
    assert_ok(is_read_storing(500, 2.5f, -4, 4, PLY), error); // millimetres
    assert_ok(is_read_storing(500, 0, 0, 0, PLY), error);
    assert_ok(is_read_storing(500, 0.01f, 0, 1, GLB), error); // which stores what it means
}

static double true_x(const sw_splats *splats, size_t row) {
    return splats->origin[0] + splats->splat[row].centre.x;
}

static void add_to_float(uint8_t *address, float more) {
    float value;
    memcpy(&value, address, sizeof value);
    value += more;
    memcpy(address, &value, sizeof value);
}

constexpr double EASTING = 4'321'024; // m; floats here are 0.5 m apart

TEST(steps_far_from_the_origin_keep_their_precision) {
    SW_AUTO(sw_splats) *cloud = random_splats(8, 0, 7);
    cloud->splat[0].centre.x = -1;
    cloud->splat[4].centre.x = 1;
    bytes ply = compressed_ply_file(cloud, true), ksplat = ksplat_file(cloud, 1, 4), sog[SOG_FILES];
    uint8_t *chunk = ply.data + ply.size - 8 * 16 - 18 * 4;
    add_to_float(chunk, EASTING);
    add_to_float(chunk + 12, EASTING);
    for (int section = 0; section < 2; section++)
        add_to_float(ksplat.data + 6144 + section * (12 + 5 * 24), EASTING);
    SW_AUTO(sw_splats) *from_ply = read_as("far.ply", ply, &error);
    SW_AUTO(sw_splats) *from_ksplat = read_as("far.ksplat", ksplat, &error);
    sog_files(cloud, 2, sog);
    replace_text(sog, "\"mins\":[-1,", "\"mins\":[15.279999,");
    replace_text(sog, "\"maxs\":[1,", "\"maxs\":[15.280001,");
    for (int i = 1; i < SOG_FILES; i++) {
        AUTO_BYTES picture = sog[i];
        save_bytes(scratch_path("%s", SOG_NAMES[i]), picture.data, picture.size);
    }
    SW_AUTO(sw_splats) *from_sog = read_as("meta.json", sog[0], &error);
    assert_ok(from_ply && from_ksplat && from_sog, error);
    for (size_t i = 0; i < cloud->count; i++) {
        const float x = cloud->splat[i].centre.x;
        assert_near(true_x(from_ply, i), EASTING + x, 6e-4);
        assert_near(true_x(from_ksplat, i), EASTING + x, 1e-4);
        assert_near(true_x(from_sog, i), expm1(15.28 + 1e-6 * copysignf(log1pf(fabsf(x)), x)), 1e-4);
    }
}

TEST(floats_far_from_the_origin_are_brought_near_it_exactly) {
    SW_AUTO(sw_splats) *cloud = random_splats(300, 0, 8);
    for (size_t i = 1; i < cloud->count; i++) cloud->splat[i].centre.x -= 20'000;
    static const format CASES[] = {PLY, DOT_SPLAT, KSPLAT_0, GLB};
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        SW_AUTO(sw_splats) *read = through(cloud, CASES[i]);
        assert_true(read->origin[0] == -20'000 && read->origin[1] == 0);
        for (size_t row = 1; row < cloud->count; row++)
            assert_true(true_x(read, row) == cloud->splat[row].centre.x);
    }
}

static bool is_read_with(const char *name, bytes file, size_t place, uint32_t value) {
    memcpy(file.data + place, &value, sizeof value);
    SW_AUTO(sw_splats) *read = read_as(name, file, &error);
    return read;
}

TEST(bad_ksplat_headers_are_refused) {
    static const struct {
        size_t place;
        uint32_t value;
        const char *words;
    } CASES[] = {
        {0, 1, "version 1.0"},
        {20, 3, "compression level 3"},
        {4, 1 << 30, "too short for its 1073741824 sections"},
        {4096, 99, "invalid header"},
        {4096 + 4, 90'000'000, "too short for the 90000000 splats"},
        {4096 + 8, 0, "buckets do not hold"},
        {4096 + 40, 4, "invalid header"},
    };
    SW_AUTO(sw_splats) *cloud = random_splats(10, 0, 9);
    for (size_t i = 0; i < SW_COUNT(CASES); i++)
        assert_refused(is_read_with("bad.ksplat", ksplat_file(cloud, 1, 2), CASES[i].place, CASES[i].value),
                       error, CASES[i].words);
}

TEST(bad_compressed_ply_headers_are_refused) {
    static const char *const CASES[][3] = {
        {"vertex 300", "vertex 90000000", "too short for the 90000000 rows"},
        {"chunk 2", "chunk 1", "\"chunk\""},
        {"sh 300", "sh 299", "\"sh\""},
        {"uint packed_scale", "float packed_scale", "lacks packed_scale"},
        {"min_scale_y", "other", "lacks min_scale_y"},
        {"f_rest_8", "other", "whole degree"},
    };
    SW_AUTO(sw_splats) *cloud = random_splats(300, 1, 10);
    for (size_t i = 0; i < SW_COUNT(CASES); i++) {
        bytes file = compressed_ply_file(cloud, true);
        replace_text(&file, CASES[i][0], CASES[i][1]);
        assert_refused(read_as("bad.ply", file, &error), error, CASES[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_cloud_back_at_every_degree),
        cmocka_unit_test(every_format_gives_the_same_picture),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_git_lfs_pointer_is_named_whatever_its_extension),
        cmocka_unit_test(invalid_rows_are_dropped_from_every_format_that_can_hold_them),
        cmocka_unit_test(flat_clear_and_opaque_splats_are_kept),
        cmocka_unit_test(values_stored_already_activated_are_named),
        cmocka_unit_test(steps_far_from_the_origin_keep_their_precision),
        cmocka_unit_test(floats_far_from_the_origin_are_brought_near_it_exactly),
        cmocka_unit_test(bad_ksplat_headers_are_refused),
        cmocka_unit_test(bad_compressed_ply_headers_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
