// Presets, vehicle files, and the controller's lower levels.
#include "core/files.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

#include <string.h>

static sw_vehicle vehicle_named(const char *name, sw_rig *rig) {
    sw_error error;
    sw_vehicle vehicle;
    assert_ok(sw_vehicle_open(name, &vehicle, rig, &error), error);
    return vehicle;
}

static const char *saved(const char *text) {
    sw_error error;
    const char *path = scratch_path("drone.json");
    assert_ok(sw_file_write(path, text, strlen(text), &error), error);
    return path;
}

static void fly(const sw_vehicle *vehicle, sw_drone *drone, sw_setpoint setpoint, int steps) {
    for (int step = 0; step < steps; step++) sw_drones_fly(vehicle, nullptr, &(sw_flier){drone, setpoint}, 1);
}

TEST(presets_have_their_published_thrust_and_field_of_view) {
    const double thrust_to_weight[] = {2.5, 1.95, 1.8, 2.46}, degrees[] = {90, 87, 55, 69.3};
    for (int i = 0; i < 4; i++) {
        sw_rig rig;
        const sw_vehicle v = vehicle_named(sw_vehicle_names[i], &rig);
        const sw_camera *camera = rig.camera;
        assert_near(4 * v.thrust_coefficient * sw_square(v.max_rotor_speed) / (v.mass * 9.81),
                    thrust_to_weight[i], 0.005);
        assert_near(2 * atan(camera->width / 2. / camera->fx) * 180 / M_PI, degrees[i], 0.06);
        assert_between(sw_length(camera->mount.position) + camera->near, 0, v.hull_radius);
    }
}

TEST(the_expert_flies_every_preset_through_clutter) {
    sw_scene *scene = cluttered_hall();
    for (const char *const *name = sw_vehicle_names + 1; *name; name++) {
        sw_task_def def = sw_task_def_default();
        def.vehicle = vehicle_named(*name, &(sw_rig){});
        SW_AUTO(sw_task) *task = task_in(scene, def);
        for (int number = 0; number < 20; number++) {
            sw_flight *flight = flight_in(task, number);
            assert_true(flight->rejected == 0 && flight->episode.hull_radius == def.vehicle.hull_radius);
            sw_flight_destroy(flight);
        }
    }
    box_scene_destroy(scene);
}

TEST(a_file_changes_its_base) {
    sw_rig rig;
    sw_vehicle vehicle = vehicle_named(saved("\xef\xbb\xbf{\"mass\": 0.09,\r\n\"base\": \"Tello\"}"), &rig);
    assert_true(vehicle.mass == 0.09f && vehicle.arm == 0.06f && rig.camera[0].width == 960);
    vehicle =
        vehicle_named(saved("{\"cameras\": [{\"fov\": 60}, {\"name\": \"down\", \"tilt\": -90}]}"), &rig);
    assert_true(vehicle.mass == 0.5f && rig.count == 2);
}

TEST(a_faulty_file_is_refused_with_its_name_and_the_key) {
    static const char *const cases[][2] = {
        {"{\"mas\": 1}", "drone.json: a vehicle has no \"mas\"; its keys are base, mass,"},
        {"{\"mass\": \"1\"}", "drone.json: \"mass\" must be a number"},
        {"{\"inertia\": [1, 2]}", "\"inertia\" must be three numbers"},
        {"{\"mass\": 1.2}", "drone.json cannot fly. The vehicle's max_rotor_speed is 742"},
        {"{\"inertia\": [0.003, 0.003, 0.1]}", "inertia.z is 0.1"},
        {"{\"base\": \"mavic\"}", "\"base\" must be default, crazyflie, tello or figs"},
        {"{\"cameras\": {\"fov\": 200}}", "drone.json, camera 1"},
        {"[]", "must be an object"},
        {"{", "not valid"},
    };
    sw_error error;
    for (size_t i = 0; i < SW_COUNT(cases); i++)
        assert_refused(sw_vehicle_open(saved(cases[i][0]), &(sw_vehicle){}, &(sw_rig){}, &error), error,
                       cases[i][1]);
    assert_refused(sw_vehicle_open("mavic", &(sw_vehicle){}, &(sw_rig){}, &error), error,
                   "no vehicle \"mavic\"");
}

TEST(thrust_and_body_rates_are_flown_as_told) {
    for (const char *const *name = sw_vehicle_names; *name; name++) {
        sw_vehicle vehicle = vehicle_named(*name, &(sw_rig){});
        vehicle.rotor_drag = vehicle.frame_drag = (sw_vec3){};
        const float full = 4 * vehicle.thrust_coefficient * sw_square(vehicle.max_rotor_speed) / vehicle.mass;
        sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){.orientation = SW_NO_ROTATION});
        assert_near(sw_drone_rates(&vehicle, &drone, (sw_action){}).thrust, 9.81 / full, 1e-5);
        const sw_setpoint climb = {SW_CONTROL_RATES, .rates = {0.8f}};
        fly(&vehicle, &drone, climb, 25);
        const float before = drone.velocity.z;
        fly(&vehicle, &drone, climb, 50);
        assert_near(drone.velocity.z - before, 0.8 * full - 9.81, 1e-3);
        const sw_setpoint tumble = {SW_CONTROL_RATES, .rates = {0.5f, {2, -1, 0.5f}}};
        fly(&vehicle, &drone, tumble, 50);
        assert_near(sw_distance(drone.angular_velocity, tumble.rates.angular_velocity), 0, 0.04);
    }
}

TEST(wild_commands_at_any_level_leave_every_preset_finite) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e20f, 1e-40f, 0, -7, 0.5f};
    sw_random random = {1};
    for (const char *const *name = sw_vehicle_names; *name; name++) {
        const sw_vehicle vehicle = vehicle_named(*name, &(sw_rig){});
        for (int i = 0; i < 60; i++) {
            sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){.orientation = SW_NO_ROTATION});
            sw_setpoint setpoint = {i % 3};
            for (int change = 0; change < 5; change++) {
                for (int j = 0; j < SW_ROTORS; j++)
                    setpoint.rotors.speed[j] = wild[sw_random_below(&random, SW_COUNT(wild))];
                fly(&vehicle, &drone, setpoint, change == 0 && i < 30 ? 1000 : 20);
            }
            assert_true(sw_is_finite(drone.pose.position) && sw_is_finite(drone.angular_velocity) &&
                        sw_is_finite(drone.trim));
            assert_near(sw_quat_length(drone.pose.orientation), 1, 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_have_their_published_thrust_and_field_of_view),
        cmocka_unit_test(the_expert_flies_every_preset_through_clutter),
        cmocka_unit_test(a_file_changes_its_base),
        cmocka_unit_test(a_faulty_file_is_refused_with_its_name_and_the_key),
        cmocka_unit_test(thrust_and_body_rates_are_flown_as_told),
        cmocka_unit_test(wild_commands_at_any_level_leave_every_preset_finite),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
