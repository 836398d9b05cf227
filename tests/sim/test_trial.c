// The end rules and the state.
#include "core/maths.h"
#include "core/memory.h"
#include "sim/task.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

// A wall one voxel thick that is open at its far end, and a sealed cell in a corner.
static const sw_box WALLS[] = {
    {{5, 0, 0}, {5.1f, 6, 5}}, {{8, 0, 0}, {8.1f, 2, 5}}, {{8, 2, 0}, {10, 2.1f, 5}}};
constexpr sw_pose START = {{1, 1, 1}, {0, 0, 0, 1}};

static sw_scene *scene;
static sw_task *task;

static sw_task *task_with(sw_rules rules) {
    sw_error error;
    sw_task_def def = sw_task_def_default();
    def.rules = rules;
    sw_task *made = sw_task_create(scene, &def, nullptr, &error);
    assert_ok(made, error);
    return made;
}

static int set_up([[maybe_unused]] void **state) {
    scene = box_scene((sw_vec3){10, 8, 5}, WALLS, SW_COUNT(WALLS));
    task = task_with(sw_rules_default());
    return 0;
}

static int tear_down([[maybe_unused]] void **state) {
    sw_task_destroy(task);
    box_scene_destroy(scene);
    return 0;
}

static sw_trial begin(sw_pose start, sw_vec3 goal) {
    sw_error error;
    sw_episode episode;
    sw_trial trial;
    assert_ok(sw_episode_make(task, start, goal, &episode, &error) &&
                  sw_trial_begin(task, &episode, &trial, &error),
              error);
    return trial;
}

static sw_trial to_the_end(const sw_task *under, sw_trial trial, sw_action action) {
    while (trial.outcome == SW_FLYING) sw_trials_step(under, &trial, &action, 1);
    return trial;
}

TEST(hovering_succeeds_after_three_tenths_of_a_second_within_half_a_metre) {
    const sw_trial near = to_the_end(task, begin(START, (sw_vec3){1.49f, 1, 1}), (sw_action){});
    const sw_trial far = to_the_end(task, begin(START, (sw_vec3){1.51f, 1, 1}), (sw_action){});
    assert_true(near.outcome == SW_SUCCESS && near.steps == 15);
    assert_true(far.outcome == SW_TIMEOUT && far.steps == 3000);
}

TEST(flying_through_the_goal_succeeds_only_where_arriving_is_enough) {
    const sw_trial trial = begin(START, (sw_vec3){3, 1, 1});
    const sw_action onwards = {{0.2f, 0, 0}};
    const sw_trial crashed = to_the_end(task, trial, onwards);
    assert_int_equal(crashed.outcome, SW_COLLISION);
    assert_near(crashed.drone.pose.position.x, 4.8, 0.003);
    assert_near(crashed.flown_length, 3.8, 0.003);
    assert_near(crashed.nearest_approach, 0, 0.003);

    sw_rules rules = sw_rules_default();
    rules.must_stop = false;
    sw_task *lenient = task_with(rules);
    const sw_trial arrived = to_the_end(lenient, trial, onwards);
    assert_int_equal(arrived.outcome, SW_SUCCESS);
    assert_near(arrived.drone.pose.position.x, 2.5, 0.005);
    sw_task_destroy(lenient);
}

TEST(a_goal_behind_a_thin_wall_is_not_reached_from_the_wrong_side) {
    sw_trial trial = begin((sw_pose){{4.78f, 1, 1}, SW_NO_ROTATION}, (sw_vec3){5.35f, 1, 1});
    assert_between(trial.episode.shortest_length, 10.5, 11);
    trial.episode.goal.x = 5.15f;
    assert_int_equal(to_the_end(task, trial, (sw_action){}).outcome, SW_TIMEOUT);
}

TEST(nor_is_one_three_tenths_of_a_metre_from_a_small_drone) {
    sw_error error;
    sw_task_def def = sw_task_def_default();
    def.vehicle.hull_radius = 0.07f;
    SW_AUTO(sw_task) *small = sw_task_create(scene, &def, nullptr, &error);
    assert_ok(small, error);
    for (int side = 0; side < 2; side++) {
        sw_episode episode;
        sw_trial trial;
        assert_ok(sw_episode_make(small, (sw_pose){{4.9f, 1, 1}, SW_NO_ROTATION},
                                  (sw_vec3){side ? 5.2f : 4.6f, 1, 1}, &episode, &error) &&
                      sw_trial_begin(small, &episode, &trial, &error),
                  error);
        assert_int_equal(to_the_end(small, trial, (sw_action){}).outcome, side ? SW_TIMEOUT : SW_SUCCESS);
    }
}

TEST(an_episode_whose_goal_is_sealed_off_does_not_begin) {
    sw_error error;
    sw_task_def def = sw_task_def_default();
    def.vehicle.hull_radius = 0.3f;
    SW_AUTO(sw_task) *large = sw_task_create(scene, &def, nullptr, &error);
    sw_episode episode;
    assert_ok(large && sw_episode_make(large, START, (sw_vec3){7, 1, 1}, &episode, &error), error);
    episode.goal.x = 9;
    assert_refused(sw_trial_begin(large, &episode, &(sw_trial){}, &error), error, "out of reach");
}

TEST(climbing_half_a_metre_over_the_band_is_out_of_bounds) {
    const sw_trial trial = to_the_end(task, begin(START, (sw_vec3){9, 7, 1}), (sw_action){{0, 0, 0.5f}});
    assert_int_equal(trial.outcome, SW_OUT_OF_BOUNDS);
    assert_near(trial.drone.pose.position.z, 2.505, 0.006);
}

TEST(commands_are_clipped) {
    const sw_trial trial = begin((sw_pose){{0.5f, 7, 1}, SW_NO_ROTATION}, START.position);
    assert_near(to_the_end(task, trial, (sw_action){{INFINITY, NAN, 0}}).drone.velocity.x, 3, 0.01);
    assert_near(to_the_end(task, trial, (sw_action){.yaw_rate = -9}).drone.angular_velocity.z, -1.5, 0.01);
}

TEST(a_batch_steps_each_drone_as_if_alone) {
    sw_trial batch[71];
    sw_action actions[SW_COUNT(batch)];
    const sw_trial first = begin(START, (sw_vec3){9, 7, 1});
    for (size_t i = 0; i < SW_COUNT(batch); i++)
        batch[i] = first,
        actions[i] = (sw_action){{0.3f * (i % 7), 0.1f * (i % 5), 0.1f * (i % 3)}, 0.02f * i};
    for (int step = 0; step < 3000; step++) sw_trials_step(task, batch, actions, SW_COUNT(batch));
    for (size_t i = 0; i < SW_COUNT(batch); i++) {
        const sw_trial alone = to_the_end(task, first, actions[i]);
        assert_memory_equal(&batch[i].drone, &alone.drone, sizeof alone.drone);
        assert_true(batch[i].outcome == alone.outcome && batch[i].steps == alone.steps);
    }
}

TEST(the_state_is_in_the_tilted_body_frame_with_yaw_from_the_start) {
    constexpr float H = 0.70710678f;
    sw_trial trial = begin((sw_pose){{1, 1, 1}, {0, 0, H, H}}, (sw_vec3){2, 4, 1.5f});
    assert_near(sw_trial_state(&trial).orientation.w, 1, 1e-6);

    // Still heading along +y, but with the nose straight down; written with a negative w.
    trial.drone.pose.orientation = (sw_quat){0.5f, -0.5f, -0.5f, -0.5f};
    trial.drone.velocity = (sw_vec3){1, 2, 3}, trial.drone.angular_velocity = (sw_vec3){4, 5, 6};
    const union {
        sw_state state;
        float values[13];
    } seen = {sw_trial_state(&trial)};
    const float expected[] = {-3, -1, 2, 4, 5, 6, -0.5f, -1, 3, 0, H, 0, H};
    for (int i = 0; i < 13; i++) assert_near(seen.values[i], expected[i], 1e-5);
}

TEST(impossible_episodes_are_refused_by_name) {
    sw_error error;
    sw_episode episode;
    const sw_vec3 goal = {3, 3, 1};
    assert_refused(sw_episode_make(task, (sw_pose){{4.9f, 1, 1}, SW_NO_ROTATION}, goal, &episode, &error),
                   error, "inside an obstacle");
    assert_refused(sw_episode_make(task, (sw_pose){{1, 1, 4}, SW_NO_ROTATION}, goal, &episode, &error), error,
                   "out of bounds");
    assert_refused(sw_episode_make(task, (sw_pose){{1, 1, 1}}, goal, &episode, &error), error,
                   "unit quaternion");
    const sw_vec3 unreachable[] = {{9, 1, 1}, {5.05f, 1, 1}, {1, 1, 4}, {NAN, 1, 1}, {1e30f, 1, 1}};
    for (size_t i = 0; i < SW_COUNT(unreachable); i++)
        assert_refused(sw_episode_make(task, START, unreachable[i], &episode, &error), error, "out of reach");

    sw_trial trial;
    episode = begin(START, goal).episode, episode.hull_radius = 0.1f;
    assert_refused(sw_trial_begin(task, &episode, &trial, &error), error, "hull radius of 0.1 m");
    episode.scene_hash++;
    assert_refused(sw_trial_begin(task, &episode, &trial, &error), error, "belongs to scene");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hovering_succeeds_after_three_tenths_of_a_second_within_half_a_metre),
        cmocka_unit_test(flying_through_the_goal_succeeds_only_where_arriving_is_enough),
        cmocka_unit_test(a_goal_behind_a_thin_wall_is_not_reached_from_the_wrong_side),
        cmocka_unit_test(nor_is_one_three_tenths_of_a_metre_from_a_small_drone),
        cmocka_unit_test(an_episode_whose_goal_is_sealed_off_does_not_begin),
        cmocka_unit_test(climbing_half_a_metre_over_the_band_is_out_of_bounds),
        cmocka_unit_test(commands_are_clipped),
        cmocka_unit_test(a_batch_steps_each_drone_as_if_alone),
        cmocka_unit_test(the_state_is_in_the_tilted_body_frame_with_yaw_from_the_start),
        cmocka_unit_test(impossible_episodes_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
