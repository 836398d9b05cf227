// Wind, latency, noise, variation and pushes.
#include "sim/chance.h"
#include "sim/json.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

constexpr sw_vec3 MIDDLE = {6, 4, 1};
constexpr sw_vec3 CORNER = {11, 7, 1};

static sw_scene *hall, *clutter;

static int set_up([[maybe_unused]] void **state) {
    hall = box_scene((sw_vec3){12, 8, 3}, nullptr, 0), clutter = cluttered_hall();
    return 0;
}

static int tear_down([[maybe_unused]] void **state) {
    box_scene_destroy(hall);
    box_scene_destroy(clutter);
    return 0;
}

static sw_task_def with_everything(void) {
    sw_task_def def = sw_task_def_default();
    def.conditions = (sw_conditions){.wind = 2, .gusts = 0.5f, .latency = 0.1f, .obstacles = 3};
    def.noise = (sw_noise){0.05f, 0.02f, 0.1f, 0.01f};
    def.variation = (sw_variation){0.2f, 0.4f, 0.02f, 0.05f};
    def.disturbance = (sw_disturbance){1, 1.5f};
    return def;
}

static sw_trial from_the_middle(const sw_task *task) {
    const sw_episode episode = episode_between(task, MIDDLE, CORNER);
    return trial_in(task, &episode);
}

TEST(wind_carries_off_a_drone_whose_rotors_just_hover) {
    sw_task_def def = sw_task_def_default();
    def.vehicle.frame_drag = (sw_vec3){}, def.conditions.wind = 2, def.variation = (sw_variation){0.3f, 0.5f};
    SW_AUTO(sw_task) *task = task_in(hall, def);
    sw_trial trial = from_the_middle(task);
    const sw_upset upset = trial.episode.upset;
    const sw_setpoint hover = {SW_CONTROL_ROTORS, .rotors = trial.drone.rotors};
    for (int step = 0; step < 100; step++) sw_trials_steer(task, &trial, &hover, 1);

    const double mass = 0.5 * (1 + upset.mass_change), rotor_speed = sqrt(mass * 9.81 / 4 / 5.57e-6);
    const double rate = 4 * 1.19e-4 * (1 + upset.drag_change) * rotor_speed / mass;
    assert_near(sw_length(upset.wind), 2, 1e-5);
    assert_near(sw_distance(trial.drone.velocity, sw_scale(upset.wind, 1 - exp(-2 * rate))), 0, 1e-3);
}

TEST(the_controller_learns_a_wind_and_a_load_that_it_was_not_told_of) {
    SW_AUTO(sw_task) *task = task_in(hall, sw_task_def_default());
    sw_trial trial = from_the_middle(task);
    trial.episode.upset = (sw_upset){{3, -4, 0}, 0.3f, 0.2f};
    for (int step = 0; step < 200; step++) sw_trials_step(task, &trial, &(sw_action){}, 1);
    assert_near(sw_length(trial.drone.velocity), 0, 1e-3);
    assert_between(sw_distance(trial.drone.pose.position, MIDDLE), 0.05, 0.5);
    assert_between(
        sw_dot(sw_rotate(trial.drone.pose.orientation, (sw_vec3){0, 0, 1}), (sw_vec3){0.6f, -0.8f, 0}), -0.4,
        -0.2);
}

TEST(gusts_are_smooth_and_have_the_stated_deviation) {
    constexpr int COUNT = 200'000;
    double sum[3] = {}, squares[3] = {};
    for (int step = 0; step < COUNT; step++) {
        const sw_vec3 gust = sw_gust(7, step);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += sw_component(gust, axis), squares[axis] += sw_square(sw_component(gust, axis));
        if (step < 5000) assert_near(sw_distance(gust, sw_gust(7, step + 1)), 0, 0.35);
    }
    for (int axis = 0; axis < 3; axis++) {
        assert_near(sum[axis] / COUNT, 0, 0.07);
        assert_near(sqrt(squares[axis] / COUNT), axis < 2 ? 1 : 0.5, 0.04);
    }
}

TEST(latency_is_the_same_commands_sent_later) {
    const int delays[] = {1, 7, SW_MAX_LATENCY_STEPS};
    sw_task_def def = sw_task_def_default();
    def.conditions.gusts = 1;
    SW_AUTO(sw_task) *prompt = task_in(hall, def);
    for (size_t i = 0; i < SW_COUNT(delays); i++) {
        def.conditions.latency = delays[i] * 0.02f - 0.004f;
        SW_AUTO(sw_task) *slow = task_in(hall, def);
        sw_trial late = from_the_middle(slow), told_late = from_the_middle(prompt);
        sw_drone foreseen = {};
        for (int step = 0; step < 30 + delays[i]; step++) {
            if (step == 30) foreseen = sw_trial_foresee(slow, &late);
            const int sent = step - delays[i];
            sw_trials_step(slow, &late, &(sw_action){{1, 0.02f * step, 0}, 1}, 1);
            sw_trials_step(prompt, &told_late,
                           sent < 0 ? &(sw_action){} : &(sw_action){{1, 0.02f * sent, 0}, 1}, 1);
        }
        assert_true(sw_length(late.drone.velocity) > 0.5f);
        assert_memory_equal(&late.drone, &told_late.drone, sizeof(sw_drone));
        assert_memory_equal(&late.drone, &foreseen, sizeof(sw_drone));
    }
}

TEST(noise_has_its_deviations_and_leaves_the_drone_alone) {
    constexpr int COUNT = 2000;
    sw_task_def def = sw_task_def_default();
    def.noise = (sw_noise){0.1f, 0.2f, 0.3f, 0.04f};
    SW_AUTO(sw_task) *task = task_in(hall, def);
    sw_trial trial = from_the_middle(task);
    double squares[4] = {};
    for (int step = 0; step < COUNT; step++, sw_trials_step(task, &trial, &(sw_action){}, 1)) {
        const sw_state seen = sw_trial_state(&trial);
        const sw_vec3 errors[] = {seen.velocity,
                                  seen.angular_velocity,
                                  sw_sub(seen.to_goal, sw_sub(CORNER, MIDDLE)),
                                  {2 * seen.orientation.x, 2 * seen.orientation.y, 2 * seen.orientation.z}};
        for (int i = 0; i < 4; i++) squares[i] += sw_dot(errors[i], errors[i]) / 3 / COUNT;
    }
    const double stated[] = {0.1, 0.2, 0.3, 0.04};
    for (int i = 0; i < 4; i++) assert_near(sqrt(squares[i]) / stated[i], 1, 0.04);
    assert_near(sw_distance(trial.drone.pose.position, MIDDLE), 0, 0.005);
}

TEST(variation_fills_its_range_and_moves_no_route) {
    sw_error error;
    sw_task_def def = with_everything();
    def.conditions.obstacles = 0;
    SW_AUTO(sw_task) *varied = task_in(hall, def), *ideal = task_in(hall, sw_task_def_default());
    sw_box changes = SW_EMPTY_BOX, others = SW_EMPTY_BOX;
    for (int number = 0; number < 100; number++) {
        sw_episode episode, plain;
        assert_ok(sw_episode_draw(varied, number, &episode, &error) &&
                      sw_episode_draw(ideal, number, &plain, &error),
                  error);
        assert_memory_equal(&episode.goal, &plain.goal, sizeof plain.goal);
        const sw_vec3 nose =
            sw_unrotate(plain.start.orientation, sw_rotate(episode.start.orientation, (sw_vec3){1, 0, 0}));
        changes = sw_box_grow(changes, (sw_vec3){episode.upset.mass_change / 0.2f,
                                                 episode.upset.drag_change / 0.4f, episode.upset.wind.y / 2});
        others = sw_box_grow(others, (sw_vec3){episode.camera_shift.x / 0.02f, episode.camera_turn.y / 0.05f,
                                               atan2f(nose.y, nose.x) / 1.5f});
    }
    const sw_vec3 extremes[] = {changes.max, others.max, sw_scale(changes.min, -1), sw_scale(others.min, -1)};
    for (int i = 0; i < 12; i++) assert_between(sw_component(extremes[i / 3], i % 3), 0.9, 1.00001);
}

static float off_path(const sw_flight *flight, size_t row) {
    float least = INFINITY;
    for (size_t i = 0; i < flight->path.count; i++)
        least = sw_min(least, sw_distance(flight->path.points[i], flight->pose[row].position));
    return least;
}

TEST(pushes_take_the_drone_off_its_path_and_the_labels_stay_clean) {
    sw_error error;
    sw_task_def def = sw_task_def_default();
    def.disturbance = with_everything().disturbance;
    SW_AUTO(sw_task) *task = task_in(hall, def);
    constexpr int COUNT = 20;
    float furthest = 0;
    for (int number = 0; number < COUNT; number++) {
        sw_flight *flight = flight_in(task, number);
        SW_AUTO(sw_expert) *witness = sw_episode_expert(task, &flight->episode, &error);
        assert_ok(witness, error);
        sw_trial trial = trial_in(task, &flight->episode);
        float off = 0;
        for (size_t row = 0; trial.outcome == SW_FLYING && row < flight->frames; row++) {
            sw_action label;
            assert_ok(sw_trial_label(task, &trial, witness, &label, &error), error);
            assert_memory_equal(&label, &flight->action[row], sizeof label);
            assert_between(sw_distance(label.velocity, flight->action_flown[row].velocity), 0, 1.0001);
            sw_trials_step(task, &trial, &flight->action_flown[row], 1);
            off = sw_max(off, off_path(flight, row));
        }
        furthest += off / COUNT;
        sw_flight_destroy(flight);
    }
    assert_between(furthest, 0.25, 0.8);
}

TEST(with_everything_at_once_flights_succeed_and_replay_from_json) {
    sw_error error;
    const sw_task_def def = with_everything();
    json_auto_t *stored = sw_task_def_to_json(&def);
    sw_task_def read;
    assert_ok(sw_task_def_from_json(stored, "task.json", &read, &error), error);
    SW_AUTO(sw_task) *task = task_in(clutter, def), *again = task_in(clutter, read);
    int rejected = 0;
    for (int number = 0; number < 30; number++) {
        sw_flight *flight = flight_in(task, number);
        json_auto_t *episode = sw_episode_to_json(&flight->episode);
        SW_AUTO_FREE char *text = sw_json_format(episode, &error);
        json_auto_t *parsed = json_loads(text, 0, nullptr);
        assert_ok(sw_episode_from_json(parsed, "episode.json", &flight->episode, &error), error);
        audit_replay(flight, again);
        rejected += flight->rejected;
        sw_flight_destroy(flight);
    }
    assert_between(rejected, 0, 1);
}

TEST(the_expert_takes_over_from_a_policy_that_has_wandered_off) {
    sw_error error;
    SW_AUTO(sw_task) *task = task_in(clutter, sw_task_def_default());
    sw_random random = {3};
    int lost = 0;
    for (int number = 0; number < 40; number++) {
        sw_episode episode;
        assert_ok(sw_episode_draw(task, number, &episode, &error), error);
        SW_AUTO(sw_expert) *expert = sw_episode_expert(task, &episode, &error);
        assert_ok(expert, error);
        sw_trial trial = trial_in(task, &episode);
        sw_action label, wander = {.yaw_rate = sw_random_between(&random, -1, 1)};
        wander.velocity.y = sw_random_between(&random, -0.6f, 0.6f), wander.velocity.x = -0.4f;
        for (bool is_wandering = true; trial.outcome == SW_FLYING;) {
            assert_ok(sw_trial_label(task, &trial, expert, &label, &error), error);
            is_wandering &= trial.steps < 200 && sw_trial_clearance(task, &trial) > 0.3f;
            lost += is_wandering && trial.steps == 100;
            sw_trials_step(task, &trial, is_wandering ? &wander : &label, 1);
        }
        assert_int_equal(trial.outcome, SW_SUCCESS);
    }
    assert_between(lost, 8, 40);
}

TEST(damaged_episodes_and_settings_are_refused_by_name) {
    sw_error error;
    sw_task_def def = with_everything();
    SW_AUTO(sw_task) *task = task_in(hall, def);
    sw_episode episode = episode_between(task, MIDDLE, CORNER);
    json_auto_t *stored = sw_episode_to_json(&episode);
    episode.upset.wind.x = NAN;
    assert_refused(sw_trial_begin(task, &episode, &(sw_trial){}, &error), error, "wind");
    json_object_set_new(stored, "goal", json_real(1));
    assert_refused(sw_episode_from_json(stored, "a.json", &episode, &error), error,
                   "\"goal\" is missing or wrong");
    def.conditions.latency = 1.1f;
    assert_refused(sw_task_def_check(&def, &error), error, "latency is 1.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wind_carries_off_a_drone_whose_rotors_just_hover),
        cmocka_unit_test(the_controller_learns_a_wind_and_a_load_that_it_was_not_told_of),
        cmocka_unit_test(gusts_are_smooth_and_have_the_stated_deviation),
        cmocka_unit_test(latency_is_the_same_commands_sent_later),
        cmocka_unit_test(noise_has_its_deviations_and_leaves_the_drone_alone),
        cmocka_unit_test(variation_fills_its_range_and_moves_no_route),
        cmocka_unit_test(pushes_take_the_drone_off_its_path_and_the_labels_stay_clean),
        cmocka_unit_test(with_everything_at_once_flights_succeed_and_replay_from_json),
        cmocka_unit_test(the_expert_takes_over_from_a_policy_that_has_wandered_off),
        cmocka_unit_test(damaged_episodes_and_settings_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
