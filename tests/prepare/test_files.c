// The prepared scene's file, and the cache.
#include "core/files.h"
#include "core/h5.h"
#include "sdf/grid.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

#include <glob.h>
#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utime.h>

static sw_error error;
static const sw_import_def upright = {SW_UP_PLUS_Z};

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// HDF5 1.10 loses a few hundred bytes each time that it meets a header with a wrong checksum.
const char *__lsan_default_suppressions(void) { return "leak:libhdf5"; }
#endif

static void assert_same_scene(const sw_scene *a, const sw_scene *b) {
    const sw_splats *first = a->splats, *second = b->splats;
    const size_t voxels = sw_grid_count(&a->sdf->grid);
    assert_int_equal(a->hash, b->hash);
    assert_memory_equal(&a->import, &b->import, sizeof a->import);
    assert_true(first->count == second->count && first->backdrop_count == second->backdrop_count &&
                first->dropped == second->dropped && first->sh_degree == second->sh_degree &&
                first->antialiased == second->antialiased);
    assert_memory_equal(&first->sh_frame, &second->sh_frame, sizeof(sw_quat));
    assert_memory_equal(first->splat, second->splat, first->count * sizeof(sw_splat));
    assert_memory_equal(first->sh, second->sh, first->count * sw_sh_terms(first->sh_degree) * 6);
    assert_memory_equal(&a->sdf->grid, &b->sdf->grid, sizeof(sw_grid));
    assert_memory_equal(a->sdf->distance, b->sdf->distance, voxels * sizeof(float));
    assert_memory_equal(a->flyable, b->flyable, voxels);
    assert_int_equal(a->ground.layers, b->ground.layers);
    assert_memory_equal(a->ground.height, b->ground.height,
                        a->ground.layers * sw_grid_layer(&a->sdf->grid) * sizeof(float));
    assert_memory_equal(&a->placement, &b->placement, offsetof(sw_placement, floaters) + sizeof(int));
    assert_memory_equal(&a->bounds, &b->bounds, sizeof(sw_box));
    assert_true(a->navigable_area == b->navigable_area);
}

// A small scene in which nothing has its default value.
static sw_scene *saved_scene(const char *path) {
    SW_AUTO(sw_splats) *splats = room_splats((sw_vec3){2, 1.5f, 2}, 0.2f);
    splats->sh_degree = 2, splats->backdrop_count = 1, splats->dropped = 7, splats->antialiased = true;
    splats->origin[1] = 5e6 + 0.001;
    splats->sh = SW_NEW(_Float16, splats->count * 24, &error);
    for (size_t i = 0; i < splats->count * 24; i++) splats->sh[i] = (float)i / 1000;
    sw_scene *scene = sw_scene_prepare(splats, &(sw_import_def){SW_UP_MINUS_Y, 2, 1, 0.4f}, nullptr, &error);
    assert_ok(scene && sw_scene_save(scene, path, &error), error);
    assert_memory_equal(scene->splats->sh, splats->sh, splats->count * 48);
    return scene;
}

static size_t count_files(const char *folder, char *first, size_t size) {
    glob_t found = {};
    SW_AUTO_FREE char *pattern = sw_format(&error, "%s/*", folder);
    const size_t count = glob(pattern, 0, nullptr, &found) == 0 ? found.gl_pathc : 0;
    if (count && first) snprintf(first, size, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static void overwrite(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

// The limit on a file's size stands in for a full disk.
static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

TEST(a_saved_scene_comes_back_bit_for_bit) {
    const char *path = scratch_path("a scene with no extension");
    SW_AUTO(sw_scene) *scene = saved_scene(path);
    assert_true(sw_is_scene_file(path));
    SW_AUTO(sw_scene) *loaded = sw_scene_open(path, nullptr, nullptr, nullptr, &error);
    assert_ok(loaded, error);
    assert_same_scene(scene, loaded);
    SW_AUTO(sw_splats) *splats = sw_scene_open_splats(path, &scene->import, nullptr, &error);
    assert_ok(splats, error);
    assert_memory_equal(splats->splat, scene->splats->splat, splats->count * sizeof(sw_splat));
}

TEST(options_that_contradict_a_prepared_scene_are_refused) {
    const char *path = scratch_path("options.h5");
    sw_scene_destroy(saved_scene(path));
    static const sw_import_def imports[] = {{SW_UP_PLUS_Z}, {.scale = 1}, {.level = 2}, {.voxel = 0.1f}};
    static const char *const words[] = {"out --up", "out --scale", "out --lod", "out --voxel"};
    for (size_t i = 0; i < SW_COUNT(imports); i++) {
        assert_refused(sw_scene_open(path, &imports[i], nullptr, nullptr, &error), error, words[i]);
        assert_refused(sw_scene_open_splats(path, &imports[i], nullptr, &error), error, words[i]);
    }
}

TEST(a_cut_or_damaged_file_is_refused_or_unharmed) {
    const char *whole = scratch_path("whole.h5"), *path = scratch_path("broken.h5");
    SW_AUTO(sw_scene) *scene = saved_scene(whole);
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    assert_ok(sw_file_map(whole, &file, &error), error);
    for (size_t size = 0; size < file.size; size += 1 + size / 4) {
        overwrite(path, file.bytes, size);
        assert_refused(sw_scene_open(path, nullptr, nullptr, nullptr, &error), error, path);
    }
    SW_AUTO_FREE uint8_t *bytes = SW_NEW(uint8_t, file.size, &error);
    for (size_t at = 0; at < file.size; at += at < 4096 ? 7 : 211) {
        memcpy(bytes, file.bytes, file.size);
        bytes[at] ^= 1 << at % 8;
        overwrite(path, bytes, file.size);
        SW_AUTO(sw_scene) *loaded = sw_scene_open(path, nullptr, nullptr, nullptr, &error);
        if (loaded)
            assert_same_scene(scene, loaded);
        else
            assert_refused(loaded, error, path);
    }
}

static void edit_attribute(const char *path, const char *key, int32_t value) {
    const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), attribute = H5Aopen(file, key, H5P_DEFAULT);
    assert_true(H5Awrite(attribute, H5T_NATIVE_INT32, &value) >= 0);
    assert_true(H5Aclose(attribute) >= 0 && H5Fclose(file) >= 0);
}

TEST(edited_newer_and_foreign_files_are_refused) {
    const char *path = scratch_path("edited.h5");
    static const char *const keys[] = {"hash",      "splat_count", "backdrop_count", "dropped",
                                       "sh_degree", "antialiased", "up_code",        "scale",
                                       "level",     "voxel",       "ground_layers",  "up_from"};
    for (size_t i = 0; i < 2 * SW_COUNT(keys); i++) {
        sw_scene_destroy(saved_scene(path));
        edit_attribute(path, keys[i / 2], i % 2 ? INT32_MAX : 0);
        assert_refused(sw_scene_open(path, nullptr, nullptr, nullptr, &error), error, "changed after");
    }
    edit_attribute(path, "splatwing_scene", 2);
    assert_refused(sw_scene_open(path, nullptr, nullptr, nullptr, &error), error, "scene format 2");
    assert_true(sw_is_scene_file(path));

    SW_AUTO(sw_h5) *foreign = sw_h5_create(path, &error);
    assert_ok(foreign && sw_h5_commit(foreign, &error), error);
    assert_refused(sw_scene_open(path, nullptr, nullptr, nullptr, &error), error, "not a prepared scene");
    assert_false(sw_is_scene_file(path) || sw_is_scene_file(scratch_path("none.h5")));
    assert_refused(sw_scene_open(scratch_path("none.h5"), nullptr, nullptr, nullptr, &error), error,
                   "No such file");
}

// Writes a room as a splat PLY.
static const char *write_capture(const char *name, float width) {
    static const char *const properties[] = {"x",       "y",      "z",      "scale_0", "scale_1",
                                             "scale_2", "rot_0",  "rot_1",  "rot_2",   "rot_3",
                                             "opacity", "f_dc_0", "f_dc_1", "f_dc_2"};
    SW_AUTO(sw_splats) *splats = room_splats((sw_vec3){width, 4, 3}, 0.2f);
    const char *path = scratch_path("%s", name);
    FILE *file = fopen(path, "wb");
    if (!file) fail_at(__FILE__, __LINE__, "Cannot write %s", path);
    fprintf(file, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n", splats->count);
    for (size_t i = 0; i < SW_COUNT(properties); i++) fprintf(file, "property float %s\n", properties[i]);
    fputs("end_header\n", file);
    for (const sw_splat *s = splats->splat; s < splats->splat + splats->count; s++) {
        const float row[SW_COUNT(properties)] = {s->centre.x,
                                                 s->centre.y,
                                                 s->centre.z,
                                                 logf(s->sigma.x),
                                                 logf(s->sigma.y),
                                                 logf(s->sigma.z),
                                                 s->rotation.w,
                                                 s->rotation.x,
                                                 s->rotation.y,
                                                 s->rotation.z,
                                                 3};
        fwrite(row, sizeof row, 1, file);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

TEST(a_capture_needs_up_for_flying_but_not_for_drawing) {
    const char *capture = write_capture("unstated.ply", 5), *cache = scratch_path("unused cache");
    assert_refused(sw_scene_open(capture, nullptr, cache, nullptr, &error), error, "--up");
    SW_AUTO(sw_splats) *kept = sw_scene_open_splats(capture, nullptr, nullptr, &error);
    SW_AUTO(sw_splats) *tiny =
        sw_scene_open_splats(capture, &(sw_import_def){SW_UP_MINUS_Z, 0.125f}, nullptr, &error);
    assert_ok(kept && tiny, error);
    assert_near(kept->splat[0].centre.y, 0.1, 1e-6);
    assert_true(tiny->splat[0].centre.y == -kept->splat[0].centre.y / 8);
}

static bool note_preparing(void *prepared, const char *stage, size_t, size_t) {
    *(bool *)prepared |= strcmp(stage, "Finding the ground") == 0;
    return true;
}

// Opens through the cache, holds the scene against one made without it, and tells whether it was prepared
// anew.
static bool was_prepared(const char *source, sw_import_def import, const char *cache) {
    bool prepared = false;
    SW_AUTO(sw_scene) *scene =
        sw_scene_open(source, &import, cache, &(sw_work){1, note_preparing, &prepared}, &error);
    assert_ok(scene, error);
    SW_AUTO(sw_scene) *fresh = sw_scene_open(source, &import, nullptr, nullptr, &error);
    assert_ok(fresh, error);
    assert_same_scene(scene, fresh);
    return prepared;
}

TEST(the_cache_goes_by_contents_and_options) {
    const char *capture = write_capture("room.ply", 5), *cache = scratch_path("new/cache");
    assert_true(was_prepared(capture, upright, cache));
    assert_false(was_prepared(capture, upright, cache));
    assert_false(
        was_prepared(write_capture("copy.ply", 5), (sw_import_def){SW_UP_PLUS_Z, 1, 0, 0.1f}, cache));
    assert_true(was_prepared(capture, (sw_import_def){SW_UP_PLUS_Z, .voxel = 0.2f}, cache));
    assert_true(was_prepared(capture, (sw_import_def){SW_UP_PLUS_Z, .scale = 1.1f}, cache));
    assert_true(was_prepared(capture, (sw_import_def){SW_UP_MINUS_Z}, cache));
    assert_true(was_prepared(write_capture("room.ply", 5.01f), upright, cache));
    assert_int_equal(count_files(cache, nullptr, 0), 5);
}

TEST(the_cache_drops_the_least_recently_used_entries_and_nothing_else) {
    const char *capture = write_capture("room.ply", 5), *cache = scratch_path("bounded cache");
    char used[1024];
    assert_true(was_prepared(capture, upright, cache));
    assert_int_equal(count_files(cache, used, sizeof used), 1);
    assert_int_equal(utime(used, &(struct utimbuf){1, 1}), 0);
    static const char *const names[] = {"scene-of-my-own-making.h5", "scene-000000000000000a.h5",
                                        "scene-000000000000000b.h5"};
    const char *paths[SW_COUNT(names)];
    for (size_t i = 0; i < SW_COUNT(names); i++) { // sparse, so they fill no disk
        overwrite(paths[i] = scratch_path("bounded cache/%s", names[i]), "", 0);
        assert_int_equal(truncate(paths[i], SW_CACHE_BYTES * 2 / 3), 0);
        assert_int_equal(utime(paths[i], &(struct utimbuf){100 + i, 100 + i}), 0);
    }
    assert_false(was_prepared(capture, upright, cache));
    assert_true(was_prepared(write_capture("other.ply", 6), upright, cache));
    assert_true(sw_is_file(used) && sw_is_file(paths[0]) && !sw_is_file(paths[1]) && sw_is_file(paths[2]));
}

TEST(a_built_in_world_is_upright_and_not_cached) {
    const char *cache = scratch_path("world cache");
    SW_AUTO(sw_scene) *scene = sw_scene_open("builtin:indoor-1", nullptr, cache, nullptr, &error);
    assert_ok(scene, error);
    assert_int_equal(scene->import.up, SW_UP_PLUS_Z);
    assert_between(scene->bounds.min.z, 0.2, 0.5);
    assert_between(scene->bounds.max.z, 1.9, 2.7);
    assert_false(sw_is_folder(cache));
}

TEST(a_damaged_entry_is_rebuilt) {
    const char *capture = write_capture("room.ply", 5), *cache = scratch_path("damaged cache");
    char entry[1024];
    assert_true(was_prepared(capture, upright, cache));
    assert_int_equal(count_files(cache, entry, sizeof entry), 1);
    edit_attribute(entry, "hash", 1);
    assert_true(was_prepared(capture, upright, cache));
    overwrite(entry, "", 0);
    assert_true(was_prepared(capture, upright, cache));
    assert_false(was_prepared(capture, upright, cache));
}

TEST(a_full_or_unusable_cache_does_not_stop_the_run) {
    const char *capture = write_capture("room.ply", 5), *cache = scratch_path("full cache");
    assert_true(was_prepared(capture, upright, scratch_path("room.ply/cache")));
    SW_AUTO(sw_scene) *scene = furnished_room();
    limit_file_size(100'000);
    const bool prepared = was_prepared(capture, upright, cache);
    const bool saved = sw_scene_save(scene, scratch_path("full cache/scene.h5"), &error);
    limit_file_size(RLIM_INFINITY);
    assert_true(prepared);
    assert_refused(saved, error, "free some space");
    assert_int_equal(count_files(cache, nullptr, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_scene_comes_back_bit_for_bit),
        cmocka_unit_test(options_that_contradict_a_prepared_scene_are_refused),
        cmocka_unit_test(a_cut_or_damaged_file_is_refused_or_unharmed),
        cmocka_unit_test(edited_newer_and_foreign_files_are_refused),
        cmocka_unit_test(a_capture_needs_up_for_flying_but_not_for_drawing),
        cmocka_unit_test(the_cache_goes_by_contents_and_options),
        cmocka_unit_test(the_cache_drops_the_least_recently_used_entries_and_nothing_else),
        cmocka_unit_test(a_built_in_world_is_upright_and_not_cached),
        cmocka_unit_test(a_damaged_entry_is_rebuilt),
        cmocka_unit_test(a_full_or_unusable_cache_does_not_stop_the_run),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
