#include "tests/support/check.h"

#include "core/files.h"
#include "core/h5.h"

#include <glob.h>
#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const float GRID[4][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {9, 10, 11}};
static const _Float16 HALVES[2] = {(_Float16)0.5f, (_Float16)-3.0f};
static const uint8_t BLOCK[20000] = {1, 2, 3};
static const uint64_t HASH = UINT64_MAX - 1;

static bool write_sample(const char *path, sw_error *error) {
    SW_AUTO(sw_h5) *file = sw_h5_create(path, error);
    const sw_h5_shape two_rows = SW_H5_SHAPE(SW_H5_F32, 2, 3), block = SW_H5_SHAPE(SW_H5_U8, sizeof BLOCK);
    return file && sw_h5_make_group(file, "group", error) &&
           sw_h5_declare(file, "group/grid", SW_H5_SHAPE(SW_H5_F32, 4, 3), error) &&
           sw_h5_write_rows(file, "group/grid", 2, two_rows, GRID[2], error) &&
           sw_h5_write_rows(file, "group/grid", 0, two_rows, GRID[0], error) &&
           sw_h5_link(file, "group/grid", "alias", error) &&
           sw_h5_write(file, "halves", SW_H5_SHAPE(SW_H5_F16, 2), HALVES, error) &&
           sw_h5_write(file, "empty", SW_H5_SHAPE(SW_H5_F32, 0, 3), nullptr, error) &&
           sw_h5_declare(file, "bytes", SW_H5_SHAPE(SW_H5_U8, 2 * sizeof BLOCK), error) &&
           sw_h5_write_rows(file, "bytes", 0, block, BLOCK, error) &&
           sw_h5_write_rows(file, "bytes", sizeof BLOCK, block, BLOCK, error) &&
           sw_h5_set(file, "/", "hash", SW_H5_SHAPE(SW_H5_U64), &HASH, error) &&
           sw_h5_set_text(file, "group/grid", "units", "m²", error) && sw_h5_commit(file, error);
}

static sw_h5 *open_sample(void) {
    sw_error error;
    assert_ok(write_sample(scratch_path("sample.h5"), &error), error);
    sw_h5 *file = sw_h5_open(scratch_path("sample.h5"), &error);
    assert_ok(file, error);
    return file;
}

TEST(reads_what_was_written) {
    sw_error error;
    SW_AUTO(sw_h5) *file = open_sample();
    float grid[4][3];
    assert_ok(sw_h5_read(file, "alias", SW_H5_SHAPE(SW_H5_F32, 4, 3), grid, &error), error);
    assert_memory_equal(grid, GRID, sizeof GRID);
    assert_ok(sw_h5_read(file, "empty", SW_H5_SHAPE(SW_H5_F32, 0, 3), nullptr, &error), error);
    _Float16 halves[2];
    assert_ok(sw_h5_read(file, "halves", SW_H5_SHAPE(SW_H5_F16, 2), halves, &error), error);
    assert_memory_equal(halves, HALVES, sizeof HALVES);
    uint8_t bytes[3];
    assert_ok(sw_h5_read_rows(file, "bytes", sizeof BLOCK, SW_H5_SHAPE(SW_H5_U8, 3), bytes, &error), error);
    assert_memory_equal(bytes, BLOCK, sizeof bytes);
    uint64_t hash;
    assert_ok(sw_h5_get(file, "/", "hash", SW_H5_SHAPE(SW_H5_U64), &hash, &error), error);
    assert_int_equal(hash, HASH);
    SW_AUTO_FREE char *units = sw_h5_get_text(file, "alias", "units", &error);
    assert_ok(units, error);
    assert_string_equal(units, "m²");
    assert_true(sw_h5_has(file, "group/grid") && !sw_h5_has(file, "other/grid"));
    assert_true(sw_h5_has_attribute(file, "/", "hash") && !sw_h5_has_attribute(file, "/", "units"));
}

static herr_t count_print(hid_t, void *count) {
    ++*(int *)count;
    return 0;
}

TEST(refuses_other_shapes_quietly_and_keeps_the_hosts_printer) {
    sw_error error;
    int prints = 0;
    H5Eset_auto2(H5E_DEFAULT, count_print, &prints);
    SW_AUTO(sw_h5) *file = open_sample();
    float grid[4][3];
    assert_refused(sw_h5_read(file, "alias", SW_H5_SHAPE(SW_H5_F32, 3, 3), grid, &error), error, "alias");
    assert_refused(sw_h5_read(file, "alias", SW_H5_SHAPE(SW_H5_I32, 4, 3), grid, &error), error, "alias");
    assert_refused(sw_h5_read(file, "none", SW_H5_SHAPE(SW_H5_F32, 4, 3), grid, &error), error, "none");
    assert_refused(sw_h5_read_rows(file, "alias", 3, SW_H5_SHAPE(SW_H5_F32, 2, 3), grid, &error), error,
                   "alias");
    assert_refused(sw_h5_get(file, "/", "hash", SW_H5_SHAPE(SW_H5_F32), grid, &error), error, "hash");
    assert_refused(sw_h5_get_text(file, "/", "hash", &error), error, "hash");
    assert_int_equal(prints, 0);
    H5Fclose(H5I_INVALID_HID);
    assert_int_equal(prints, 1);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

TEST(names_missing_cut_and_foreign_files) {
    sw_error error;
    const char *path = scratch_path("cut.h5");
    assert_refused(sw_h5_open(path, &error), error, "No such file");
    assert_ok(write_sample(path, &error), error);
    assert_int_equal(truncate(path, 5000), 0);
    assert_true(sw_is_h5(path));
    assert_refused(sw_h5_open(path, &error), error, "cut off");
    assert_ok(sw_file_write(path, BLOCK, sizeof BLOCK, &error), error);
    assert_false(sw_is_h5(path));
    assert_refused(sw_h5_open(path, &error), error, "not an HDF5 file");
}

TEST(a_later_run_writes_equal_bytes) {
    sw_error error;
    sw_mapped_file runs[2];
    for (int run = 0; run < 2; run++) {
        sleep(run); // HDF5's timestamps count seconds
        const char *path = scratch_path("run-%d.h5", run);
        assert_ok(write_sample(path, &error) && sw_file_map(path, &runs[run], &error), error);
    }
    assert_int_equal(runs[0].size, runs[1].size);
    assert_memory_equal(runs[0].bytes, runs[1].bytes, runs[0].size);
    for (int run = 0; run < 2; run++) sw_file_unmap(&runs[run]);
}

TEST(a_disk_that_fills_at_any_point_leaves_nothing) {
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const char *path = scratch_path("full.h5"), *pattern = scratch_path("full*");
    for (rlim_t room = 0; room < 2 * sizeof BLOCK; room += 499) {
        sw_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        const bool written = write_sample(path, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_refused(written, error, "full.h5: File too large; free some space");
        assert_int_equal(glob(pattern, 0, nullptr, &(glob_t){}), GLOB_NOMATCH);
        assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_was_written),
        cmocka_unit_test(refuses_other_shapes_quietly_and_keeps_the_hosts_printer),
        cmocka_unit_test(names_missing_cut_and_foreign_files),
        cmocka_unit_test(a_later_run_writes_equal_bytes),
        cmocka_unit_test(a_disk_that_fills_at_any_point_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
