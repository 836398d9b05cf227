#include "tests/support/check.h"

#include "core/files.h"
#include "core/memory.h"
#include "core/random.h"
#include "renderer/camera_file.h"

#include <string.h>

static const char *file_of(const char *text) {
    sw_error error;
    const char *path = scratch_path("input");
    assert_ok(sw_file_write(path, text, strlen(text), &error), error);
    return path;
}

TEST(pose_files_as_people_save_them) {
    static const char *const FORMS[] = {
        "0 1.5 -2 3 0 0.6 0 0.8\n1 4 5 6 1 0 0 0\n",
        "\xef\xbb\xbf# t x y z qx qy qz qw\r\n\r\n0 1.5 -2 3 0 .6 0 8e-1 # start\r\n  1\t4 5  6 +1 0 0 0",
        "0 1.5 -2 3 0 0.6 0 0.8\r1 4 5 6 1 0 0 0\r",
        "Flight 3\n\nTime,X,Y,Z,QX,QY,QZ,QW\n0,1.5,-2,3,0,0.6,0,0.8,\n,,,,,,,\n1, 4, 5, 6, 1, 0, 0, 0\n",
        "sep=;\n0;1,5;-2;3;0;0,6;0;0,8\n1;4;5;6;1;0;0;0\n",
        "0\t1,5\t-2\t3\t0\t0,6\t0\t0,8\n1\t4\t5\t6\t1\t0\t0\t0\n",
        "\"0\",\"1.5\",\"-2\",3,0,0.6,0,\"0.8\"\n1,4,5,6,1,0,0,0\n",
        "a.png 1.5 -2 3 0 0.6 0 0.8\nt x y z qx qy qz qw\nb.png 4 5 6 1 0 0 0\n",
        "# trajectory t x y z qw qx qy qz in metres\n0 1.5 -2 3 0.8 0 0.6 0\n1 4 5 6 0 1 0 0\n",
        ",t,x [m],y,z,qw [],qx,qy,qz,note\n0,0,1.5,-2,3,0.8,0,0.6,0,\n1,1,4,5,6,0,1,0,0,ok\n",
        "# Poses, as time, (x y z), (qw qx qy qz).\n0 1.5 -2 3 0.8 0 0.6 0\n1 4 5 6 0 1 0 0\n",
        "x y z qx qy qz qw\n1.5 -2 3 0 0.6 0 0.8\n4 5 6 1 0 0 0\n",
        "#t [ns],p_x [m],p_y,p_z,q_w [],q_x,q_y,q_z,v_x [m s^-1]\n7,1.5,-2,3,.8,0,.6,0,9\n8,4,5,6,0,1,0,0,9",
    };
    const sw_pose expected[] = {{{1.5f, -2, 3}, {0, 0.6f, 0, 0.8f}}, {{4, 5, 6}, {1, 0, 0, 0}}};
    for (size_t form = 0; form < SW_COUNT(FORMS); form++) {
        sw_error error;
        size_t count;
        SW_AUTO_FREE sw_pose *poses = sw_poses_read(file_of(FORMS[form]), &count, &error);
        assert_ok(poses, error);
        assert_int_equal(count, 2);
        assert_memory_equal(poses, expected, sizeof expected);
    }
}

TEST(faulty_pose_files_name_the_line) {
    static const char *const FAULTS[][2] = {
        {"", "holds no poses"},
        {"# a comment\nand a title\n", "holds no poses"},
        {"0 1 2 3 0 0 0 1\r\n1 2 3 4 0 0\r\n", "line 2 has 6 values"},
        {"1 2 3 0 0 0 1\n", "line 1 has 7 values"},
        {"1 0 0 0 0 1 0 0 0 0 1 0\n", "line 1 has 12 values"},
        {"0,1,,3,0,0,0,1\n", "line 1: \"\""},
        {"0,1,#N/A,3,0,0,0,1\n", "line 1: \"#N/A\""},
        {"0,1,(2),3,0,0,0,1\n", "line 1: \"(2)\""},
        {"0 1 2O 3 0 0 0 1\n1 1 2 3 0 0 0 1\n", "line 1: \"2O\""},
        {"0 1 2 3 0 0 0 1\nlost tracking\n", "line 2 has 2 values"},
        {"0 nan 2 3 0 0 0 1\n", "not a finite number"},
        {"0 1e39 2 3 0 0 0 1\n", "not a finite number"},
        {"0 1 2 3 0 0 0 0\n", "length 0"},
        {"0 0 0 0 1 4 5 6\n", "line 1: the quaternion"},
    };
    for (size_t i = 0; i < SW_COUNT(FAULTS); i++) {
        sw_error error;
        assert_refused(sw_poses_read(file_of(FAULTS[i][0]), &(size_t){}, &error), error, FAULTS[i][1]);
    }
}

TEST(a_rounded_quaternion_gets_length_one) {
    sw_error error;
    SW_AUTO_FREE sw_pose *pose = sw_poses_read(file_of("0 0 0 0 0 0 0.7 0.7"), &(size_t){}, &error);
    assert_ok(pose, error);
    assert_near(pose->orientation.w, sqrt(0.5), 1e-7);
}

static sw_rig rig_of(const char *text) {
    sw_error error;
    sw_rig rig;
    assert_ok(sw_rig_read(file_of(text), &rig, &error), error);
    return rig;
}

TEST(an_empty_camera_is_the_default) {
    const sw_rig rig = rig_of("\xef\xbb\xbf{}"), expected = sw_rig_of(sw_camera_default());
    assert_memory_equal(&rig, &expected, sizeof rig);
}

TEST(fields_of_view_and_angles_mean_what_they_say) {
    const sw_rig rig =
        rig_of("{\"cameras\": [{\"width\": 640, \"height\": 480.0, \"fov\": 60, \"tilt\": 30, \"yaw\": 90},"
               "{\"name\": \"eye\", \"lens\": \"Fisheye\", \"fov\": 200, \"roll\": 90}]}");
    const sw_camera *first = &rig.camera[0], *second = &rig.camera[1];
    assert_near(first->fy, 320 * sqrt(3), 1e-3);
    assert_near(first->cy, 240, 0);
    const sw_vec3 gaze = sw_rotate(first->mount.orientation, (sw_vec3){1, 0, 0});
    assert_near(sw_distance(gaze, (sw_vec3){0, sqrtf(3) / 2, 0.5f}), 0, 1e-6); // to the left, and up
    assert_string_equal(rig.name[1], "eye");
    assert_near(second->fx * 100 * M_PI / 180, 128, 1e-3);
    assert_near(sw_rotate(second->mount.orientation, (sw_vec3){0, 1, 0}).z, 1, 1e-6); // its left side rises
}

TEST(a_written_rig_reads_back_bit_for_bit) {
    sw_random random = {5};
    for (int trial = 0; trial < 20; trial++) {
        sw_rig rig = sw_rig_of(sw_camera_pinhole(64, 48, sw_random_between(&random, 30, 80))), read;
        rig.camera->lens = trial % 2 ? SW_LENS_FISHEYE : SW_LENS_RADIAL_TANGENTIAL;
        rig.camera->cx += sw_random_normal(&random);
        for (int i = 0; i < 4; i++) rig.camera->distortion[i] = 1e-3f * sw_random_normal(&random);
        rig.camera->mount.position.y = sw_random_normal(&random);
        rig.camera->mount.orientation = sw_quat_about((sw_vec3){0.6f, 0, 0.8f}, sw_random_normal(&random));
        sw_error error;
        json_auto_t *written = sw_rig_to_json(&rig);
        const char *path = scratch_path("rig.json");
        assert_ok(sw_json_write(path, written, &error) && sw_rig_read(path, &read, &error), error);
        assert_memory_equal(&read, &rig, sizeof rig);
    }
}

TEST(faulty_camera_files_name_the_key) {
    static const char *const FAULTS[][2] = {
        {"{\"fov\": 60,}", "line 1"},
        {"{\"fov\": 60, \"fov\": 70}", "duplicate"},
        {"{\"focal\": 60}", "has no \"focal\""},
        {"{\"fov\": \"60\"}", "\"fov\" must be a number"},
        {"{\"fov\": 180}", "\"fov\" must be between"},
        {"{\"fx\": 500}", "\"width\" and \"height\""},
        {"{\"width\": 64.5, \"height\": 8}", "\"width\" must be a whole"},
        {"{\"width\": 0, \"height\": 8}", "width is 0"},
        {"{\"width\": 8, \"height\": 8, \"fx\": 5, \"fov\": 60}", "not both"},
        {"{\"distortion\": [0.1, 0, 0, 0]}", "\"distortion\" must be"},
        {"{\"tilt\": 5, \"orientation\": [0, 0, 0, 1]}", "not both"},
        {"{\"orientation\": [0, 0, 0, 2]}", "length 1"},
        {"{\"position\": [0, 0]}", "\"position\" must be"},
        {"{\"name\": \"../up\"}", "needs a name"},
        {"{\"name\": \"jpeg\"}", "needs a name"},
        {"{\"name\": \"a_name_that_is_longer_than_31_letters\"}", "needs a name"},
        {"[{}, {}]", "camera 2 needs a name"},
        {"[{}, {\"name\": \"FRONT\"}]", "two cameras are named"},
        {"[{}, 3]", "camera 2: a camera must be an object"},
        {"[{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}]", "1 to 16 cameras"},
        {"{\"cameras\": []}", "1 to 16 cameras"},
    };
    for (size_t i = 0; i < SW_COUNT(FAULTS); i++) {
        sw_error error;
        assert_refused(sw_rig_read(file_of(FAULTS[i][0]), &(sw_rig){}, &error), error, FAULTS[i][1]);
        assert_int_equal(error.status, SW_BAD_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pose_files_as_people_save_them),
        cmocka_unit_test(faulty_pose_files_name_the_line),
        cmocka_unit_test(a_rounded_quaternion_gets_length_one),
        cmocka_unit_test(an_empty_camera_is_the_default),
        cmocka_unit_test(fields_of_view_and_angles_mean_what_they_say),
        cmocka_unit_test(a_written_rig_reads_back_bit_for_bit),
        cmocka_unit_test(faulty_camera_files_name_the_key),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
