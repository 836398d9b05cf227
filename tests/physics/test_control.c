// The flight controller, and contact.
#include "core/memory.h"
#include "core/random.h"
#include "splatwing/physics.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

constexpr sw_vec3 UP = {0, 0, 1};

static sw_drone after(const sw_vehicle *vehicle, sw_drone drone, sw_action action, int steps) {
    for (int i = 0; i < steps; i++)
        sw_drone_advance(vehicle, &drone, sw_drone_control(vehicle, &drone, action), 1.f / SW_PHYSICS_RATE);
    return drone;
}

static sw_vec3 random_vector(sw_random *random, float size) {
    float values[3];
    for (int i = 0; i < 3; i++) values[i] = sw_random_between(random, -size, size);
    return (sw_vec3){values[0], values[1], values[2]};
}

TEST(a_steady_command_is_flown_in_the_levelled_frame) {
    const sw_vehicle vehicle = sw_vehicle_default();
    sw_random random = {1};
    for (int i = 0; i < 50; i++) {
        const sw_quat yaw = sw_quat_about(UP, sw_random_between(&random, -SW_PI, SW_PI));
        const sw_action action = {random_vector(&random, 1.7f)};
        const sw_drone end = after(&vehicle, sw_drone_at_rest(&vehicle, (sw_pose){{}, yaw}), action, 300);
        const sw_quat heading = sw_heading(end.pose.orientation);
        assert_near(sw_distance(sw_unrotate(heading, end.velocity), action.velocity), 0, 2e-3);
        assert_near(sw_quat_mul(heading, sw_quat_inverse(yaw)).z, 0, 0.02);
    }
}

TEST(a_step_in_speed_settles_without_overshoot_or_loss_of_height) {
    const sw_vehicle vehicle = sw_vehicle_default();
    sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){{}, SW_NO_ROTATION});
    for (int step = 0; step < 200; step++) {
        drone = after(&vehicle, drone, (sw_action){{3, 0, 0}}, 1);
        assert_between(drone.velocity.x, step < 100 ? -0.01 : 2.85, 3.03);
        assert_near(drone.pose.position.z, 0, 0.01);
        assert_between(sw_rotate(drone.pose.orientation, UP).z, cos(atan(0.7)) - 0.01, 1);
    }
}

TEST(a_positive_yaw_rate_turns_left_on_the_spot) {
    const sw_vehicle vehicle = sw_vehicle_default();
    const sw_drone end = after(&vehicle, sw_drone_at_rest(&vehicle, (sw_pose){{}, SW_NO_ROTATION}),
                               (sw_action){.yaw_rate = 1.5f}, 100);
    assert_near(end.angular_velocity.z, 1.5, 0.005);
    assert_between(2 * asin((double)end.pose.orientation.z), 1.35, 1.5);
    assert_near(sw_length(end.pose.position), 0, 0.01); // lagging rotors lose a little lift as they part
}

TEST(the_heading_is_the_yaw_whatever_the_tilt) {
    for (int degrees = -180; degrees <= 180; degrees += 15) {
        const sw_quat yaw = sw_quat_about(UP, degrees * SW_PI / 180);
        const sw_quat tilt =
            sw_quat_mul(sw_quat_about((sw_vec3){0, 1, 0}, 0.6f), sw_quat_about((sw_vec3){1, 0, 0}, -0.9f));
        assert_near(fabsf(sw_quat_mul(sw_heading(sw_quat_mul(yaw, tilt)), sw_quat_inverse(yaw)).w), 1, 1e-6);
    }
}

TEST(a_tumbling_drone_rights_itself) {
    const sw_vehicle vehicle = sw_vehicle_default();
    sw_random random = {2};
    for (int i = 0; i < 100; i++) {
        const sw_vec3 axis = sw_unit(random_vector(&random, 1));
        sw_drone drone = sw_drone_at_rest(
            &vehicle, (sw_pose){{}, sw_quat_about(axis, sw_random_between(&random, 0, SW_PI))});
        drone.angular_velocity = random_vector(&random, 10);
        drone = after(&vehicle, drone, (sw_action){}, 500);
        assert_near(sw_length(drone.velocity) + sw_length(drone.angular_velocity), 0, 1e-3);
    }
}

TEST(wild_commands_leave_the_state_finite) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e20f, 1e-40f, 0, -7};
    const sw_vehicle vehicle = sw_vehicle_default();
    sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){{}, SW_NO_ROTATION});
    sw_random random = {3};
    for (int i = 0; i < 5000; i++) {
        float values[4];
        for (int j = 0; j < 4; j++) values[j] = wild[sw_random_below(&random, SW_COUNT(wild))];
        const sw_action action = {{values[0], values[1], values[2]}, values[3]};
        drone = after(&vehicle, drone, action, 1 + (int)sw_random_below(&random, 30));
        assert_true(sw_is_finite(drone.pose.position) && sw_is_finite(drone.angular_velocity));
        assert_between(sw_length(drone.velocity), 0, 50);
        assert_near(sw_quat_length(drone.pose.orientation), 1, 1e-6);

        const sw_action once = sw_action_clip(action, 3, 1.5f), twice = sw_action_clip(once, 3, 1.5f);
        assert_between(sw_length(once.velocity), 0, 3);
        assert_between(once.yaw_rate, -1.5, 1.5);
        assert_memory_equal(&once, &twice, sizeof once);
    }
}

TEST(no_speed_or_hull_passes_through_a_wall_one_voxel_thick) {
    sw_scene *scene = box_scene((sw_vec3){8, 4, 4}, &(sw_box){{4, 0, 0}, {4.1f, 4, 4}}, 1);
    sw_random random = {4};
    for (int i = 0; i < 300; i++) {
        sw_vehicle vehicle = sw_vehicle_default();
        vehicle.hull_radius = i % 2 ? 0.2f : 0.01f;
        const sw_quat facing = sw_quat_about(UP, (i % 4 < 2 ? 0 : SW_PI / 2));
        sw_drone drone =
            sw_drone_at_rest(&vehicle, (sw_pose){{sw_random_between(&random, 1, 2), 2, 2}, facing});
        drone.velocity.x = i % 3 ? 20 : 100;
        const sw_action onwards = {sw_unrotate(facing, drone.velocity)};
        int steps = 0;
        while (steps < 50 && sw_drone_fly(&vehicle, scene->sdf, &drone, onwards)) steps++;
        assert_near(drone.pose.position.x, 4 - vehicle.hull_radius, 0.003);
    }
    box_scene_destroy(scene);
}

TEST(a_sweep_agrees_with_dense_samples) {
    const sw_box boxes[] = {{{1, 1, 0}, {1.1f, 1.1f, 3}}, {{1.8f, 0, 1}, {2.2f, 2, 1.1f}}};
    sw_scene *scene = box_scene((sw_vec3){3, 3, 3}, boxes, SW_COUNT(boxes));
    sw_random random = {5};
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        const sw_vec3 from = sw_add((sw_vec3){1.5f, 1.5f, 1.5f}, random_vector(&random, 1));
        const sw_vec3 to = sw_add(from, random_vector(&random, 0.6f));
        float least = INFINITY, share;
        for (int j = 0; j <= 500; j++)
            least = sw_min(least, sw_sdf_distance(scene->sdf, sw_lerp(from, to, j / 500.f)));
        const bool clear = sw_sweep(scene->sdf, from, to, 0.2f, &share);
        assert_between(least - 0.2, clear ? -0.002 : -1, clear ? 2 : 0.002);
        hits += !clear;
    }
    assert_between(hits, 100, 900);
    box_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_command_is_flown_in_the_levelled_frame),
        cmocka_unit_test(a_step_in_speed_settles_without_overshoot_or_loss_of_height),
        cmocka_unit_test(a_positive_yaw_rate_turns_left_on_the_spot),
        cmocka_unit_test(the_heading_is_the_yaw_whatever_the_tilt),
        cmocka_unit_test(a_tumbling_drone_rights_itself),
        cmocka_unit_test(wild_commands_leave_the_state_finite),
        cmocka_unit_test(no_speed_or_hull_passes_through_a_wall_one_voxel_thick),
        cmocka_unit_test(a_sweep_agrees_with_dense_samples),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
