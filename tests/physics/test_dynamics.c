// The rigid body against closed forms.
#include "core/maths.h"
#include "splatwing/physics.h"
#include "tests/support/check.h"

constexpr float STEP = 1.f / SW_PHYSICS_RATE;
constexpr sw_pose ORIGIN = {.orientation = {0, 0, 0, 1}};

static sw_vehicle in_vacuum(void) {
    sw_vehicle vehicle = sw_vehicle_default();
    vehicle.rotor_drag = vehicle.frame_drag = (sw_vec3){};
    return vehicle;
}

static sw_drone after(const sw_vehicle *vehicle, sw_drone drone, sw_rotors command, float seconds,
                      float step) {
    for (long i = lroundf(seconds / step); i > 0; i--) sw_drone_advance(vehicle, &drone, command, step);
    return drone;
}

static sw_vec3 momentum(const sw_vehicle *vehicle, const sw_drone *drone) {
    const sw_vec3 inertia = vehicle->inertia, spin = drone->angular_velocity;
    return sw_rotate(drone->pose.orientation,
                     (sw_vec3){inertia.x * spin.x, inertia.y * spin.y, inertia.z * spin.z});
}

TEST(a_thrown_drone_follows_a_parabola) {
    const sw_vehicle vehicle = in_vacuum();
    const sw_drone end = after(&vehicle, (sw_drone){ORIGIN, {3, -1, 4}, {1, 2, 3}}, (sw_rotors){}, 2, STEP);
    assert_near(sw_distance(end.pose.position, (sw_vec3){6, -2, 8 - 2 * 9.81f}), 0, 1e-4);
    assert_near(end.velocity.z, 4 - 2 * 9.81, 1e-4);
}

TEST(rotors_at_rest_speed_carry_the_weight) {
    const sw_vehicle vehicle = sw_vehicle_default();
    const sw_drone start = sw_drone_at_rest(&vehicle, ORIGIN);
    assert_near(start.rotors.speed[0], 469.2, 0.1);
    assert_near(sw_length(after(&vehicle, start, start.rotors, 10, STEP).pose.position), 0, 1e-4);
}

TEST(a_fall_tends_to_the_terminal_speed) {
    const sw_vehicle vehicle = sw_vehicle_default();
    const double terminal = sqrt(0.5 * 9.81 / 0.01);
    for (int seconds = 1; seconds <= 16; seconds *= 2)
        assert_near(-after(&vehicle, (sw_drone){ORIGIN}, (sw_rotors){}, seconds, STEP).velocity.z,
                    terminal * tanh(9.81 * seconds / terminal), 1e-3);
}

TEST(turning_rotors_brake_a_glide_and_a_spin_exponentially) {
    sw_vehicle vehicle = sw_vehicle_default();
    vehicle.frame_drag = (sw_vec3){};
    sw_drone start = sw_drone_at_rest(&vehicle, ORIGIN);
    start.velocity.x = 2, start.angular_velocity.z = 1;
    const sw_drone end = after(&vehicle, start, start.rotors, 2, STEP);
    const double drag = 4 * 1.19e-4 * start.rotors.speed[0];
    assert_near(end.velocity.x, 2 * exp(-2 * drag / 0.5), 1e-4);
    assert_near(end.angular_velocity.z, exp(-2 * drag * 0.17 * 0.17 / 7.03e-3), 1e-4);
}

TEST(a_torque_free_top_precesses_and_keeps_its_momentum) {
    sw_vehicle vehicle = in_vacuum();
    vehicle.inertia = (sw_vec3){4e-3f, 4e-3f, 7e-3f};
    const sw_drone start = {ORIGIN, .angular_velocity = {2, 0, 5}};
    const sw_drone end = after(&vehicle, start, (sw_rotors){}, 3, STEP);
    const double angle = 3 * 5 * (7. - 4) / 4;
    assert_near(sw_distance(end.angular_velocity, (sw_vec3){2 * cos(angle), 2 * sin(angle), 5}), 0, 1e-4);
    assert_near(sw_distance(momentum(&vehicle, &end), momentum(&vehicle, &start)), 0, 1e-6);
}

TEST(rotors_lag_and_stop_at_their_limits) {
    sw_vehicle vehicle = sw_vehicle_default();
    vehicle.rotor_lag = 0.05f;
    const sw_drone start = {ORIGIN, .rotors = {{100, 100, 100, 100}}};
    const sw_rotors end = after(&vehicle, start, (sw_rotors){{600, 1e30f, -5, NAN}}, 0.1f, STEP).rotors;
    const double wanted[] = {600, vehicle.max_rotor_speed, 0, 0};
    for (int i = 0; i < SW_ROTORS; i++)
        assert_near(end.speed[i], wanted[i] + (100 - wanted[i]) * exp(-2), 1e-2);
}

TEST(the_front_left_rotor_rolls_right_lifts_the_nose_and_turns_left) {
    const sw_vehicle vehicle = in_vacuum();
    const sw_rotors one = {{400}};
    const sw_vec3 spin =
        after(&vehicle, (sw_drone){ORIGIN, .rotors = one}, one, 1e-3f, 1e-3f).angular_velocity;
    const double lever = 5.57e-6 * 400 * 400 * 0.17 / sqrt(2);
    assert_near(spin.x, 1e-3 * lever / 3.65e-3, 1e-5);
    assert_near(spin.y, -1e-3 * lever / 3.68e-3, 1e-5);
    assert_near(spin.z, 1e-3 * 1.36e-7 * 400 * 400 / 7.03e-3, 1e-5);
}

TEST(drag_is_the_sum_of_each_rotors_own) {
    sw_vehicle vehicle = sw_vehicle_default();
    vehicle.rotor_drag = (sw_vec3){1e-4f, 2e-4f, 4e-4f}, vehicle.frame_drag = (sw_vec3){};
    const sw_drone start = {ORIGIN, {0.3f, -0.2f, 0.1f}, {1, -2, 1.5f}, {{300, 450, 700, 200}}};
    const float offset = 0.17f / sqrtf(2);
    const sw_vec3 places[] = {{offset, offset}, {-offset, offset}, {-offset, -offset}, {offset, -offset}};
    sw_vec3 force = {}, torque = {};
    for (int i = 0; i < SW_ROTORS; i++) {
        const sw_vec3 air = sw_add(start.velocity, sw_cross(start.angular_velocity, places[i]));
        const sw_vec3 own =
            sw_scale((sw_vec3){1e-4f * air.x, 2e-4f * air.y, 4e-4f * air.z}, -start.rotors.speed[i]);
        force = sw_add(force, own), torque = sw_add(torque, sw_cross(places[i], own));
    }
    constexpr float INSTANT = 2e-4f;
    const sw_vehicle dragless = in_vacuum();
    const sw_drone with = after(&vehicle, start, start.rotors, INSTANT, INSTANT);
    const sw_drone without = after(&dragless, start, start.rotors, INSTANT, INSTANT);
    const sw_vec3 push = sw_scale(sw_sub(with.velocity, without.velocity), vehicle.mass / INSTANT);
    const sw_vec3 twist =
        sw_scale(sw_sub(momentum(&vehicle, &with), momentum(&vehicle, &without)), 1 / INSTANT);
    assert_near(sw_distance(push, force) / sw_length(force), 0, 0.01);
    assert_near(sw_distance(twist, torque) / sw_length(torque), 0, 0.01);
}

// Steady thrust on a body that rolls at a steady rate: a cycloid.
static float cycloid_error(float step) {
    const sw_vehicle vehicle = in_vacuum();
    constexpr double RATE = 4;
    sw_drone start = sw_drone_at_rest(&vehicle, ORIGIN);
    start.angular_velocity.x = RATE;
    const sw_vec3 exact = {0, 9.81 * (sin(2 * RATE) / RATE - 2) / RATE,
                           9.81 * ((1 - cos(2 * RATE)) / (RATE * RATE) - 2)};
    return sw_distance(after(&vehicle, start, start.rotors, 2, step).pose.position, exact);
}

TEST(the_integrator_is_of_fourth_order) {
    assert_near(log2f(cycloid_error(0.1f) / cycloid_error(0.05f)), 4, 0.4);
    assert_near(cycloid_error(STEP), 0, 5e-5);
}

TEST(a_vehicle_that_cannot_fly_is_refused_by_its_field) {
    sw_error error;
    sw_vehicle vehicle = sw_vehicle_default();
    assert_ok(sw_vehicle_check(&vehicle, &error), error);
    vehicle.max_rotor_speed = 400;
    assert_refused(sw_vehicle_check(&vehicle, &error), error, "max_rotor_speed is 400");
    vehicle.mass = NAN;
    assert_refused(sw_vehicle_check(&vehicle, &error), error, "mass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_drone_follows_a_parabola),
        cmocka_unit_test(rotors_at_rest_speed_carry_the_weight),
        cmocka_unit_test(a_fall_tends_to_the_terminal_speed),
        cmocka_unit_test(turning_rotors_brake_a_glide_and_a_spin_exponentially),
        cmocka_unit_test(a_torque_free_top_precesses_and_keeps_its_momentum),
        cmocka_unit_test(rotors_lag_and_stop_at_their_limits),
        cmocka_unit_test(the_front_left_rotor_rolls_right_lifts_the_nose_and_turns_left),
        cmocka_unit_test(drag_is_the_sum_of_each_rotors_own),
        cmocka_unit_test(the_integrator_is_of_fourth_order),
        cmocka_unit_test(a_vehicle_that_cannot_fly_is_refused_by_its_field),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
