// What is particular to splats in glTF.
#include "core/maths.h"
#include "tests/support/check.h"
#include "tests/support/splat_checks.h"
#include "tests/support/splat_files.h"

static sw_error error;

static sw_splats *under_nodes(const sw_splats *cloud, const char *parent, const char *child, gltf_form form) {
    sw_splats *read =
        read_as("scene.glb", glb_file(gltf_files(&cloud, 1, (const char *[]){parent, child}, form)), &error);
    assert_ok(read, error);
    return read;
}

TEST(a_scene_moved_by_its_nodes_looks_the_same_to_a_camera_that_moves_with_it) {
    const sw_pose view = {{-2.5f, -1, 0.3f}, sw_quat_about((sw_vec3){0, 0, 1}, 0.4f)};
    const sw_pose child = {{0, 5, 0}, {0.5f, 0.5f, 0.5f, 0.5f}},
                  parent = {{1, 2, 3}, {0.1f, -0.5f, 0.7f, 0.5f}};
    sw_pose moved = sw_pose_compose(child, view);
    moved.position = sw_scale(moved.position, 2);
    moved = sw_pose_compose(parent, moved);
    SW_AUTO(sw_splats) *cloud = random_splats(1500, 3, 1);
    static const gltf_form FORMS[] = {GLTF_FLOATS, GLTF_SPZ};
    for (size_t i = 0; i < SW_COUNT(FORMS); i++) {
        SW_AUTO(sw_splats) *plain = under_nodes(cloud, "", "", FORMS[i]);
        SW_AUTO(sw_splats) *read =
            under_nodes(cloud, "\"translation\":[1,2,3],\"rotation\":[0.1,-0.5,0.7,0.5],\"scale\":[2,2,2],",
                        "\"matrix\":[0,1,0,0, 0,0,1,0, 1,0,0,0, 0,5,0,1],", FORMS[i]);
        assert_between(picture_likeness(read, moved, plain, view), 50, INFINITY);
    }
}

TEST(stretched_sheared_and_mirrored_nodes_map_the_covariance) {
    static const sw_vec3 COLUMNS[] = {{-2, 0.5f, 0}, {1, 3, 0.25f}, {0, -1, 0.1f}};
    SW_AUTO(sw_splats) *cloud = random_splats(2000, 0, 2);
    cloud->splat[0].sigma.y = 0;
    cloud->splat[1].sigma = (sw_vec3){.z = 1};
    cloud->splat[2].sigma = (sw_vec3){1e-4f, 1e-4f, 1e-4f};
    SW_AUTO(sw_splats) *read =
        under_nodes(cloud, "\"matrix\":[-2,0.5,0,0, 1,3,0.25,0, 0,-1,0.1,0, 0,0,0,1],", "", GLTF_FLOATS);
    assert_int_equal(read->count, cloud->count);
    for (size_t i = 0; i < cloud->count; i++)
        assert_between(shape_error(&read->splat[i], &cloud->splat[i], COLUMNS), 0, 1e-5);
}

TEST(a_mirror_changes_the_signs_of_the_harmonics_that_are_odd_across_it) {
    static const int SIGN[] = {-1, 1, 1, -1, -1, 1, 1, 1, -1, -1, -1, 1, 1, 1, 1}; // for y
    SW_AUTO(sw_splats) *cloud = random_splats(10, 3, 3);
    SW_AUTO(sw_splats) *read = under_nodes(cloud, "", "\"scale\":[0.5,-2,7],", GLTF_FLOATS);
    for (int i = 0; i < 10 * 45; i++)
        assert_near((double)read->sh[i], SIGN[i / 3 % 15] * (double)cloud->sh[i], 1e-6);
}

TEST(invalid_rows_stay_invalid_under_a_node) {
    SW_AUTO(sw_splats) *cloud = random_splats(50, 0, 4);
    cloud->splat[0].rotation = (sw_quat){};
    cloud->splat[1].sigma.x = NAN;
    cloud->splat[2].sigma.y = INFINITY;
    cloud->splat[3].sigma.z = -1;
    cloud->splat[4].sigma = (sw_vec3){}; // valid
    SW_AUTO(sw_splats) *read = under_nodes(cloud, "\"scale\":[1,2,3],", "", GLTF_FLOATS);
    assert_true(read->dropped == 4 && sw_length(read->splat[0].sigma) < 1e-20f);
}

TEST(a_node_on_the_earths_surface_loses_no_precision) {
    SW_AUTO(sw_splats) *cloud = random_splats(100, 0, 5);
    for (gltf_form form = GLTF_FLOATS; form <= GLTF_SPZ; form += GLTF_SPZ) {
        SW_AUTO(sw_splats) *read = under_nodes(cloud, "\"translation\":[0,-4321098.765,0],", "", form);
        for (size_t i = 0; i < cloud->count; i++)
            assert_near(read->origin[1] + read->splat[i].centre.y, cloud->splat[i].centre.y - 4321098.765,
                        form == GLTF_SPZ ? 2e-4 : 1e-5);
    }
}

TEST(primitives_of_different_degrees_are_joined) {
    SW_AUTO(sw_splats) *first = random_splats(3, 1, 6);
    SW_AUTO(sw_splats) *second = random_splats(2, 2, 7);
    for (gltf_form form = GLTF_FLOATS; form <= GLTF_SPZ; form += GLTF_SPZ) {
        gltf_parts parts = gltf_files((const sw_splats *[]){first, second}, 2,
                                      (const char *[]){"", "", "\"translation\":[0,0,9],"}, form);
        SW_AUTO(sw_splats) *read = read_as("two.glb", glb_file(parts), &error);
        assert_ok(read, error);
        assert_true(read->count == 5 && read->sh_degree == 2);
        assert_near(read->splat[2].centre.z, first->splat[2].centre.z, 2e-4);
        assert_near(read->splat[4].centre.z, second->splat[1].centre.z + 9, 2e-4);
        for (int k = 0; k < 24; k++) {
            assert_near((double)read->sh[2 * 24 + k], k < 9 ? (double)first->sh[2 * 9 + k] : 0, 0.004);
            assert_near((double)read->sh[4 * 24 + k], (double)second->sh[24 + k], 0.004);
        }
    }
}

static sw_splats *read_changed(const sw_splats *cloud, const char *old, const char *new) {
    gltf_parts parts = gltf_files(&cloud, 1, nullptr, GLTF_FLOATS);
    replace_text(&parts.json, old, new);
    return read_as("changed.glb", glb_file(parts), &error);
}

static double srgb(double light) { return 1.055 * pow(light, 1 / 2.4) - 0.055; }

TEST(linear_light_becomes_srgb) {
    SW_AUTO(sw_splats) *cloud = random_splats(10, 1, 8);
    SW_AUTO(sw_splats) *read = read_changed(cloud, "srgb_rec709", "lin_rec709");
    assert_ok(read, error);
    for (int i = 0; i < 10 * 9; i++) {
        const double light = cloud->splat[i / 9].colour[i % 3],
                     slope = (srgb(light + 1e-6) - srgb(light)) / 1e-6;
        assert_near(read->splat[i / 9].colour[i % 3], srgb(light), 1e-5);
        assert_near((double)read->sh[i], slope * (double)cloud->sh[i], 1e-3);
    }
}

static uint64_t fingerprint_beside(const sw_splats *cloud) {
    gltf_parts parts = gltf_files(&cloud, 1, nullptr, GLTF_FLOATS);
    AUTO_BYTES buffer = parts.buffer;
    save_bytes(scratch_path("my café.bin"), buffer.data, buffer.size);
    replace_text(&parts.json, "\"buffers\":[{", "\"buffers\":[{\"uri\":\"my%20caf%C3%A9.bin\",");
    SW_AUTO(sw_splats) *read = read_as("apart.gltf", parts.json, &error);
    uint64_t hash = 0;
    assert_ok(read && sw_splats_fingerprint(scratch_path("apart.gltf"), 0, &hash, &error), error);
    assert_true(read->splat[1].opacity == cloud->splat[1].opacity);
    return hash;
}

TEST(a_buffer_in_another_file_is_read_and_fingerprinted) {
    SW_AUTO(sw_splats) *cloud = random_splats(2, 0, 9);
    const uint64_t before = fingerprint_beside(cloud);
    cloud->splat[1].opacity = 1;
    assert_true(fingerprint_beside(cloud) != before);
}

TEST(bad_files_are_refused) {
    static const char *const CASES[][3] = {
        {"\"2.0\"", "\"3.0\"", "glTF version 3.0"},
        {"\"count\":4", "\"count\":90000000", "more rows than its data holds"},
        {"\"count\":4", "\"count\":1e300", "more rows than its data holds"},
        {"\"count\":4", "\"count\":3", "wrong type or length"},
        {"\"count\":4", "\"count\":4,\"sparse\":{}", "sparse accessors"},
        {"\"bufferView\":0,", "", "unknown compression"},
        {"\"byteLength\":48", "\"byteLength\":4800", "past the end"},
        {"\"byteLength\":48", "\"byteLength\":48,\"byteStride\":0", "an accessor"},
        {"\"VEC4\"", "\"VEC3\"", "ROTATION has the wrong type"},
        {":SCALE", ":OTHER", "lacks SCALE"},
        {"1_COEF_2", "1_COEF_9", "up to degree 1"},
        {"\"mesh\":0", "\"mesh\":0,\"children\":[0]", "not a tree"},
        {"\"children\":[1]", "\"children\":[1,1]", "not a tree"},
        {"\"children\":[1]", "\"children\":[]", "has no splats"},
        {"\"mesh\":0", "\"mesh\":0,\"rotation\":[0,0,0,0]", "a node"},
        {"\"buffers\":[{", "\"buffers\":[{\"uri\":\"../a.bin\",", "outside its folder"},
        {"\"buffers\":[{", "\"buffers\":[{\"uri\":\"%2e%2E%2fa.bin\",", "outside its folder"},
        {"\"buffers\":[{", "\"buffers\":[{\"uri\":\"/a.bin\",", "outside its folder"},
        {"\"buffers\":[{", "\"buffers\":[{\"uri\":\"gone.bin\",", "No such file"},
    };
    SW_AUTO(sw_splats) *cloud = random_splats(4, 1, 10);
    for (size_t i = 0; i < SW_COUNT(CASES); i++)
        assert_refused(read_changed(cloud, CASES[i][0], CASES[i][1]), error, CASES[i][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_moved_by_its_nodes_looks_the_same_to_a_camera_that_moves_with_it),
        cmocka_unit_test(stretched_sheared_and_mirrored_nodes_map_the_covariance),
        cmocka_unit_test(a_mirror_changes_the_signs_of_the_harmonics_that_are_odd_across_it),
        cmocka_unit_test(invalid_rows_stay_invalid_under_a_node),
        cmocka_unit_test(a_node_on_the_earths_surface_loses_no_precision),
        cmocka_unit_test(primitives_of_different_degrees_are_joined),
        cmocka_unit_test(linear_light_becomes_srgb),
        cmocka_unit_test(a_buffer_in_another_file_is_read_and_fingerprinted),
        cmocka_unit_test(bad_files_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
