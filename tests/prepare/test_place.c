// Up, level and metres, from the geometry and from camera files.
#include "core/files.h"
#include "core/random.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

#include <stdio.h>
#include <string.h>

static sw_error error;
constexpr int PHOTOS = 12;
constexpr float EYE = 1.5f; // m

// A floor and a ceiling 3 m apart with nothing to tell them by, or with tables.
static sw_splats *hall_splats(bool furnished) {
    sw_splats *splats = room_splats((sw_vec3){9, 7, 3}, 0.15f);
    for (int i = 0; furnished && i < 3; i++)
        add_box(splats, (sw_box){{1 + 2.5f * i, 1 + i, 0}, {2.5f + 2.5f * i, 3 + i, 0.8f}}, 0.1f);
    return splats;
}

static sw_placement place_with(sw_splats *splats, sw_import_def import, sw_photos photos) {
    [[gnu::cleanup(sw_capture_release)]] sw_capture capture = {"The capture", .photos = photos};
    sw_placement placement;
    assert_ok(sw_import_resolve(&import, &capture.import, &error) &&
                  sw_splats_place(splats, &capture, &placement, &(sw_ceiling){}, &error),
              error);
    return placement;
}

static sw_quat tilted(sw_up up, float degrees) {
    return sw_quat_mul(turn_to(up), sw_quat_about((sw_vec3){sw_cos(up), sw_sin(up)}, degrees * SW_PI / 180));
}

TEST(a_furnished_hall_comes_back_from_any_axis_tilt_and_size) {
    SW_AUTO(sw_splats) *truth = hall_splats(true);
    for (sw_up up = SW_UP_PLUS_X; up <= SW_UP_MINUS_Z; up++) {
        SW_AUTO(sw_splats) *splats = hall_splats(true);
        const float size = up % 2 ? 100 : 0.13f;
        move_splats(splats, tilted(up, 5 * up), size);
        const sw_vec3 in_file = splats->splat[77].centre;
        const sw_placement found = place_with(splats, (sw_import_def){.ceiling_height = 3}, (sw_photos){});
        assert_true(found.up == up && found.up_from == SW_BY_GEOMETRY);
        assert_near(found.tilt * 180 / SW_PI, 5 * up, 0.1);
        assert_near(found.scale * size, 1, 0.003);
        assert_between(degrees_of(splats->sh_frame), 0, 0.1);
        assert_between(sw_distance(splats->splat[77].centre, truth->splat[77].centre), 0, 0.04);
        assert_between(
            sw_distance(splats->splat[77].centre, sw_scale(sw_rotate(found.rotation, in_file), found.scale)),
            0, 1e-4);
    }
}

TEST(round_splats_do_as_well_as_flat_ones) {
    SW_AUTO(sw_splats) *splats = hall_splats(true);
    add_box(splats, (sw_box){{}, {9, 7, 3}}, 0.05f);
    for (size_t i = 0; i < splats->count; i++) splats->splat[i].sigma = (sw_vec3){0.02f, 0.02f, 0.02f};
    move_splats(splats, tilted(SW_UP_MINUS_Y, 10), 1);
    place_with(splats, (sw_import_def){SW_UP_MINUS_Y}, (sw_photos){});
    assert_between(degrees_of(splats->sh_frame), 0, 0.5);
}

TEST(a_level_scene_and_one_stated_as_plus_z_keep_their_coordinates) {
    static const struct {
        float degrees;
        sw_import_def import;
        bool kept;
    } cases[] = {{0, {}, true},
                 {1, {}, true},
                 {10, {SW_UP_PLUS_Z}, true},
                 {10, {.tilt = SW_TILT_KEEP}, true},
                 {10, {SW_UP_PLUS_Z, .tilt = SW_TILT_LEVEL}, false}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        SW_AUTO(sw_splats) *splats = hall_splats(true);
        move_splats(splats, tilted(SW_UP_PLUS_Z, cases[i].degrees), 1);
        const sw_splat before = splats->splat[999];
        assert_int_equal(place_with(splats, cases[i].import, (sw_photos){}).up, SW_UP_PLUS_Z);
        assert_int_equal(sw_distance(before.centre, splats->splat[999].centre) == 0, cases[i].kept);
    }
}

TEST(weak_evidence_asks_unless_the_file_says) {
    SW_AUTO(sw_splats) *splats = hall_splats(false);
    move_splats(splats, tilted(SW_UP_PLUS_Y, 7), 1);
    splats->up = (sw_vec3){0, 1, 0};
    assert_refused(sw_scene_prepare(splats, nullptr, nullptr, &error), error, "with --up");
    splats->up_is_stated = true;
    assert_int_equal(place_with(splats, (sw_import_def){}, (sw_photos){}).up_from, SW_BY_FILE);
    assert_between(degrees_of(splats->sh_frame), 0, 0.1);
}

static void count_warning(void *count, const char *sentence) {
    *(int *)count += strstr(sentence, "--up +z") != nullptr;
}

TEST(an_up_that_the_geometry_contradicts_is_obeyed_with_a_warning) {
    SW_AUTO(sw_splats) *splats = hall_splats(true);
    for (sw_up up = SW_UP_PLUS_Z; up <= SW_UP_MINUS_Z; up++) {
        int warnings = 0;
        SW_AUTO(sw_scene) *scene = sw_scene_prepare(
            splats, &(sw_import_def){up}, &(sw_work){.user = &warnings, .warn = count_warning}, &error);
        assert_ok(scene, error);
        assert_int_equal(scene->placement.up, up);
        assert_int_equal(warnings, up == SW_UP_MINUS_Z);
    }
}

// A camera on a circle that looks down by 35 degrees and turns through a half circle only, so that the mean
// of its up sides is far from up. Its axes are COLMAP's: x right, y down, z ahead.
static sw_pose photo_pose(int number, sw_quat turn, float scale) {
    const float yaw = number * SW_PI / PHOTOS;
    const sw_quat body =
        sw_quat_mul(sw_quat_about((sw_vec3){0, 0, 1}, yaw), sw_quat_about((sw_vec3){0, 1}, 0.6f));
    const sw_quat optical = sw_quat_from_axes((sw_vec3){0, -1}, (sw_vec3){0, 0, -1}, (sw_vec3){1});
    return (sw_pose){sw_scale(sw_rotate(turn, (sw_vec3){4 + sw_cos(yaw), 3 + sw_sin(yaw), EYE}), scale),
                     sw_quat_mul(turn, sw_quat_mul(body, optical))};
}

static FILE *create(const char *name) {
    char *path = (char *)scratch_path("%s", name), *slash = strrchr(path, '/');
    *slash = 0;
    assert_ok(sw_make_folder(path, &error), error);
    *slash = '/';
    FILE *file = fopen(path, "wb");
    if (!file) fail_at(__FILE__, __LINE__, "Cannot write %s", path);
    return file;
}

static void write_colmap(const char *name, sw_quat turn, float scale) {
    FILE *file = create(name);
    const bool binary = strstr(name, ".bin");
    binary ? fwrite(&(uint64_t){PHOTOS}, 8, 1, file) : (size_t)fputs("\xef\xbb\xbf# Image list\r\n", file);
    for (int i = 0; i < PHOTOS; i++) {
        const sw_pose pose = photo_pose(i, turn, scale);
        const sw_quat q = sw_quat_inverse(pose.orientation);
        const sw_vec3 t = sw_scale(sw_rotate(q, pose.position), -1);
        const double v[] = {q.w, q.x, q.y, q.z, t.x, t.y, t.z};
        static const char *const points[] = {"\r\n", "1 2 -1\r\n", "1 2 3 4 5 6 7 8 9\r\n",
                                             "1 2 3 4 5 6 7 8 9 1 2 3\r\n", ""};
        if (binary) {
            fwrite(&i, 4, 1, file), fwrite(v, sizeof v, 1, file), fwrite("\1\0\0\0a.jpg", 10, 1, file);
            fwrite(&(uint64_t){i}, 8, 1, file), fwrite((char[24 *PHOTOS]){}, 24, i, file);
        } else {
            fprintf(file, "%d %.9g %.9g %.9g %.9g %.9g %.9g %.9g 1 %d my photo.jpg\r\n%s", i, v[0], v[1],
                    v[2], v[3], v[4], v[5], v[6], i, points[i % SW_COUNT(points)]);
        }
    }
    assert_int_equal(fclose(file), 0);
}

// The rows of a rotation whose second and third columns are times `sign`, each with its `shift` if there is
// one.
static void write_rows(FILE *file, sw_quat turn, float sign, const sw_vec3 *shift) {
    for (int i = 0; i < 3; i++) {
        const sw_vec3 unit = {i == 0, i == 1, i == 2}, row = sw_unrotate(turn, unit);
        fprintf(file, "%s[%.9g, %.9g, %.9g", i ? ", " : "[", row.x, sign * row.y, sign * row.z);
        if (shift) fprintf(file, ", %.9g", sw_dot(*shift, unit));
        fputc(']', file);
    }
    fputc(']', file);
}

static void write_inria(const char *name, sw_quat turn, float scale) {
    FILE *file = create(name);
    for (int i = 0; i < PHOTOS; i++) {
        const sw_pose pose = photo_pose(i, turn, scale);
        fprintf(file, "%s{\"position\": [%.9g, %.9g, %.9g], \"rotation\": ", i ? "}, " : "[", pose.position.x,
                pose.position.y, pose.position.z);
        write_rows(file, pose.orientation, 1, nullptr);
    }
    assert_true(fputs("}]", file) >= 0 && fclose(file) == 0);
}

// The poses are listed after `applied`.
static void write_transforms(const char *name, sw_quat turn, float scale, sw_quat applied) {
    FILE *file = create(name);
    fputs("{\"applied_transform\": ", file), write_rows(file, applied, 1, &(sw_vec3){});
    for (int i = 0; i < PHOTOS; i++) {
        const sw_pose pose = photo_pose(i, sw_quat_mul(applied, turn), scale);
        fprintf(file, "%s{\"transform_matrix\": ", i ? "}, " : ", \"frames\": [");
        write_rows(file, pose.orientation, -1, &pose.position);
    }
    assert_true(fputs("}]}", file) >= 0 && fclose(file) == 0);
}

static sw_photos photos_near(const char *capture) {
    assert_int_equal(fclose(create(capture)), 0);
    sw_photos photos = {};
    assert_ok(sw_photos_find(scratch_path("%s", capture), &photos, &error), error);
    return photos;
}

TEST(each_camera_file_is_found_and_gives_up_and_the_size) {
    const sw_quat away = tilted(SW_UP_MINUS_Y, 33);
    write_colmap("a/sparse/0/images.bin", away, 0.3f);
    write_colmap("b/sparse/images.txt", away, 0.3f);
    write_inria("c/cameras.json", away, 0.3f);
    write_transforms("d/transforms.json", away, 0.3f, SW_NO_ROTATION);
    static const char *const captures[] = {"a/output/splat.ply", "b/splat.ply",
                                           "c/point_cloud/iteration_7000/point_cloud.ply", "d/splat.ply"};
    for (size_t i = 0; i < SW_COUNT(captures); i++) {
        const sw_photos photos = photos_near(captures[i]);
        assert_int_equal(photos.count, PHOTOS);
        assert_between(
            sw_distance(photos.photo[5].up, sw_rotate(photo_pose(5, away, 1).orientation, (sw_vec3){0, -1})),
            0, 1e-5);
        SW_AUTO(sw_splats) *splats = hall_splats(false);
        move_splats(splats, away, 0.3f);
        const sw_placement found = place_with(splats, (sw_import_def){.camera_height = EYE}, photos);
        assert_int_equal(found.up_from, SW_BY_CAMERAS);
        assert_between(degrees_of(splats->sh_frame), 0, 0.1);
        assert_near(found.scale * 0.3f, 1, 0.005);
    }
}

TEST(the_dataparser_s_transform_restores_metres) {
    const sw_quat original = tilted(SW_UP_PLUS_X, 20), training = tilted(SW_UP_PLUS_Z, 12);
    const sw_vec3 shift = {-4, -3, -1};
    write_transforms("run/transforms.json", original, 1, turn_to(SW_UP_PLUS_Y));
    FILE *file = create("run/dataparser_transforms.json");
    fputs("{\"scale\": 0.25, \"transform\": ", file);
    write_rows(file, sw_quat_mul(training, sw_quat_inverse(original)), 1, &shift);
    assert_true(fputs("}", file) >= 0 && fclose(file) == 0);
    for (int by_height = 0; by_height < 2; by_height++) {
        SW_AUTO(sw_splats) *splats = hall_splats(false);
        move_splats(splats, training, 0.25f);
        for (size_t i = 0; i < splats->count; i++)
            splats->splat[i].centre = sw_add_scaled(splats->splat[i].centre, shift, 0.25f);
        const sw_placement found = place_with(splats, (sw_import_def){.camera_height = by_height * EYE},
                                              photos_near("run/splat.ply"));
        assert_near(found.scale, 4, 0.02 * by_height);
        assert_between(sw_distance(found.size, (sw_vec3){9, 7, 3}), 0, 0.06);
    }
}

TEST(another_capture_s_files_are_passed_over) {
    write_colmap("wrong/images.bin", turn_to(SW_UP_MINUS_Y), 1);
    write_colmap("far/images.bin", SW_NO_ROTATION, 100);
    FILE *file = create("foreign/cameras.json");
    assert_true(fputs("[{\"width\": 640}]", file) >= 0 && fclose(file) == 0);
    static const char *const captures[] = {"wrong/splat.ply", "far/splat.ply", "foreign/splat.ply"};
    for (size_t i = 0; i < SW_COUNT(captures); i++) {
        SW_AUTO(sw_splats) *splats = hall_splats(true);
        const sw_placement found = place_with(splats, (sw_import_def){}, photos_near(captures[i]));
        assert_true(found.up == SW_UP_PLUS_Z && found.up_from == SW_BY_GEOMETRY);
    }
    [[gnu::cleanup(sw_photos_release)]] sw_photos photos = {};
    assert_refused(sw_photos_read(scratch_path("foreign"), &photos, &error), error, "cameras.json");
    assert_refused(sw_photos_read(scratch_path("a/output"), &photos, &error), error, "no camera poses");
}

TEST(cut_and_damaged_camera_files_are_refused_or_give_finite_poses) {
    write_colmap("damaged/images.bin", SW_NO_ROTATION, 1);
    write_colmap("damaged/images.txt", SW_NO_ROTATION, 1);
    write_transforms("damaged/transforms.json", SW_NO_ROTATION, 1, SW_NO_ROTATION);
    static const char *const names[] = {"images.bin", "images.txt", "transforms.json"};
    sw_random random = {7};
    for (sw_photos_format format = 0; format < (int)SW_COUNT(names); format++) {
        [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
        assert_ok(sw_file_map(scratch_path("damaged/%s", names[format]), &file, &error), error);
        for (int trial = 0; trial < 300; trial++) {
            const bool cut = trial % 2;
            const size_t size = cut ? 1 + sw_random_below(&random, file.size - 1) : file.size;
            SW_AUTO_FREE uint8_t *bytes = SW_NEW(uint8_t, size, &error);
            memcpy(bytes, file.bytes, size);
            const size_t damaged = sw_random_below(&random, size);
            if (!cut) bytes[damaged] = sw_random_bits(&random);
            [[gnu::cleanup(sw_photos_release)]] sw_photos photos = {};
            const bool parsed = sw_photos_parse(bytes, size, format, names[format], &photos, &error);
            if (!parsed || (cut && format != SW_PHOTOS_COLMAP_TEXT))
                assert_refused(parsed, error, names[format]);
            for (size_t i = 0; i < photos.count; i++)
                assert_true(isfinite(photos.photo[i].position[0]) && sw_is_finite(photos.photo[i].up));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_furnished_hall_comes_back_from_any_axis_tilt_and_size),
        cmocka_unit_test(round_splats_do_as_well_as_flat_ones),
        cmocka_unit_test(a_level_scene_and_one_stated_as_plus_z_keep_their_coordinates),
        cmocka_unit_test(weak_evidence_asks_unless_the_file_says),
        cmocka_unit_test(an_up_that_the_geometry_contradicts_is_obeyed_with_a_warning),
        cmocka_unit_test(each_camera_file_is_found_and_gives_up_and_the_size),
        cmocka_unit_test(the_dataparser_s_transform_restores_metres),
        cmocka_unit_test(another_capture_s_files_are_passed_over),
        cmocka_unit_test(cut_and_damaged_camera_files_are_refused_or_give_finite_poses),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
