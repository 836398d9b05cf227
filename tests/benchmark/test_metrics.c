// Flights and samples whose figures can be worked out by hand.
#include "benchmark/estimate.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

// A hall of 12 x 6 x 3 m, with a wall at x = 9 that reaches from y = 0 to 4.
static const sw_box WALL = {{9, 0, 0}, {9.2f, 4, 3}};
static sw_scene *scene;
static sw_venue venue;
static sw_eval_settings settings;
static sw_rounds rounds;

static int begin(void **) {
    scene = box_scene((sw_vec3){12, 6, 3}, &WALL, 1);
    settings = sw_eval_settings_for(nullptr);
    settings.task.rules.max_steps = 1000;
    sw_rounds_list(&settings, &rounds);
    return !sw_venue_begin(&venue, scene, &settings, &rounds, nullptr, &(sw_error){});
}

static int end(void **) {
    sw_venue_end(&venue);
    box_scene_destroy(scene);
    return 0;
}

static sw_episode episode_to(sw_vec3 goal) {
    sw_episode episode;
    sw_error error;
    assert_ok(sw_episode_make(venue.task, (sw_pose){{2, 2, 1.2f}, SW_NO_ROTATION}, goal, &episode, &error),
              error);
    return episode;
}

typedef struct leg {
    int steps;
    sw_vec3 velocity;
} leg;

// From (2, 2, 1.2), along the legs and then hovering. The controller lags by 1/3 s, but flies each leg's full
// length.
static sw_row fly(sw_mode mode, sw_vec3 goal, const leg *legs) {
    const sw_course course = {.episode = episode_to(goal)};
    const sw_job job = {0, &course, &rounds.round[mode], mode == SW_MODE_FREE ? &venue.arriving : venue.task};
    sw_error error;
    SW_AUTO_FREE sw_record *record = sw_allocate(sw_record_bytes(1000), 1, &error);
    sw_trial trial;
    assert_ok(record && sw_trial_begin(job.task, &course.episode, &trial, &error), error);
    for (int step = 0; legs->steps; legs++)
        for (int i = 0; i < legs->steps; i++) record->actions[step++].velocity = legs->velocity;
    while (trial.outcome == SW_FLYING) sw_trials_step(job.task, &trial, &record->actions[record->steps++], 1);
    record->asks = 4, record->policy_seconds = 0.01f;
    sw_row row;
    assert_ok(sw_score(job, record, &row, nullptr, &error), error);
    record->steps--;
    assert_refused(sw_score(job, record, &(sw_row){}, nullptr, &error), error, "ends otherwise");
    return row;
}

#define assert_metric(row, name, expected, within)                                                           \
    assert_near(sw_row_metric(&(row), SW_METRIC_##name), expected, within)

TEST(a_straight_flight_that_stops_at_the_goal) {
    const sw_row row = fly(SW_MODE_POINT, (sw_vec3){6, 2, 1.2f}, (leg[]){{200, {1}}, {}});
    assert_metric(row, SR, 1, 0);
    assert_metric(row, OS, 1, 0);
    assert_metric(row, NE, 0, 0.03);
    assert_metric(row, SPL, 1, 0.005);
    assert_metric(row, TTS, 200 + 50 * log(1 / 0.15) / 3 + 15,
                  5); // 4 s, slowing to 0.15 m/s, and 0.3 s at rest
    assert_metric(row, CLEARANCE, 1.2 - 0.2, 0.02);
    assert_metric(row, LATENCY, 2.5, 1e-6);
    assert_metric(row, COLLISION_RATE, 0, 0);
}

TEST(a_detour_lowers_spl) {
    // Two sides of a right triangle, with a pause at the corner, against its third: 5 m of 7.
    const sw_row row =
        fly(SW_MODE_POINT, (sw_vec3){6, 5, 1.2f}, (leg[]){{200, {1}}, {100}, {150, {0, 1}}, {}});
    assert_metric(row, SR, 1, 0);
    assert_metric(row, SPL, 5. / 7, 0.015);
}

TEST(passing_through_the_goal_is_enough_only_without_one) {
    const leg legs[] = {{300, {1}}, {}};
    const sw_row told = fly(SW_MODE_POINT, (sw_vec3){6, 2, 1.2f}, legs);
    assert_metric(told, SR, 0, 0);
    assert_metric(told, OS, 1, 0);
    assert_metric(told, NE, 2, 0.02);
    assert_metric(told, SPL, 0, 0);
    assert_metric(told, TIMEOUT_RATE, 1, 0);
    assert_true(isnan(sw_row_metric(&told, SW_METRIC_TTS)));
    const sw_row untold = fly(SW_MODE_FREE, (sw_vec3){6, 2, 1.2f}, legs);
    assert_metric(untold, SR, 1, 0);
    assert_metric(untold, NE, 0.49, 0.011);
    assert_metric(untold, TTS, 50 * (3.5 + 1 / 3.), 4);
}

TEST(oracle_success_reaches_one_metre) {
    const leg legs[] = {{300, {1}}, {}};
    const sw_row near = fly(SW_MODE_POINT, (sw_vec3){6, 2.95f, 1.2f}, legs),
                 far = fly(SW_MODE_POINT, (sw_vec3){6, 3.05f, 1.2f}, legs);
    assert_metric(near, OS, 1, 0);
    assert_metric(far, OS, 0, 0);
}

TEST(a_wall_and_the_top_of_the_band) {
    const sw_row hit = fly(SW_MODE_POINT, (sw_vec3){11, 2, 1.2f}, (leg[]){{900, {1}}, {}});
    assert_metric(hit, COLLISION_RATE, 1, 0);
    assert_metric(hit, NE, 11 - 9 + 0.2, 0.02);
    assert_metric(hit, CLEARANCE, 0, 0);
    const sw_row high = fly(SW_MODE_POINT, (sw_vec3){6, 2, 1.2f}, (leg[]){{900, {0, 0, 1}}, {}});
    assert_metric(high, OOB_RATE, 1, 0);
    assert_metric(high, NE, hypot(4, 2.5 - 1.2), 0.03);
}

TEST(jerk_of_a_circle_and_of_steady_acceleration) {
    sw_jerk_meter circle = {}, ramp = {};
    assert_true(isnan(sw_jerk_meter_read(&ramp)));
    for (int step = 0; step < 200; step++) {
        const float time = step / 50.f;
        sw_jerk_meter_add(&circle, (sw_vec3){1.5f * cosf(2 * time), 1.5f * sinf(2 * time)});
        sw_jerk_meter_add(&ramp, (sw_vec3){1, 0.5f * time});
    }
    assert_near(sw_jerk_meter_read(&circle), 1.5 * 2 * 2, 0.005);
    assert_near(sw_jerk_meter_read(&ramp), 0, 0.001);
}

TEST(subgoals_are_two_seconds_apart_and_move_on_in_sight) {
    const sw_episode episode = episode_to((sw_vec3){9.6f, 2, 1.2f});
    sw_error error;
    SW_AUTO_FREE sw_subgoals *subgoals = sw_subgoals_create(venue.task, &episode, &error);
    assert_ok(subgoals, error);
    const size_t last = subgoals->count - 1;
    assert_true(last >= 3);
    for (size_t i = 0; i < last; i++) assert_near(subgoals->moment[i].time, 2. * (i + 1), 0);
    assert_near(sw_distance(subgoals->moment[last].pose.position, episode.goal), 0, 0);
    assert_near(subgoals->moment[last].pose.orientation.x, 0, 0);

    const sw_vec3 first = subgoals->moment[0].pose.position, second = subgoals->moment[1].pose.position;
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 0, sw_add(first, (sw_vec3){0, 0, 1.02f})), 0);
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 0, sw_add(first, (sw_vec3){0, 0, 0.98f})), 1);
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 0, second), 2);
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 2, first), 2);
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 0, (sw_vec3){8.7f, 2, 1.2f}),
                     0); // behind the wall
    assert_int_equal(sw_subgoal_next(venue.task, subgoals, 0, episode.goal), last);
}

TEST(episodes_are_dealt_evenly) {
    for (size_t scenes = 1; scenes < 300; scenes += 31) {
        int under_seed[3] = {};
        for (size_t scene_index = 0; scene_index < scenes; scene_index++) {
            int in_scene = 0;
            for (int seed = 0; seed < 3; seed++) {
                const int dealt = sw_courses_dealt(&settings, scenes, scene_index, seed);
                assert_near(dealt, 200. / scenes, 0.999);
                under_seed[seed] += dealt, in_scene += dealt;
            }
            assert_near(in_scene, 600. / scenes, 0.999);
        }
        for (int seed = 0; seed < 3; seed++) assert_int_equal(under_seed[seed], 200);
    }
}

// ---- Estimates

constexpr int SAMPLE = 600;

typedef struct sample {
    sw_row row[SAMPLE];
    const sw_row *sorted[SAMPLE];
} sample;

static void fill(sample *self, int scenes, bool (*succeeds)(int index)) {
    for (int i = 0; i < SAMPLE; i++) {
        self->row[i] = (sw_row){1 + i % scenes,
                                i / 200,
                                i,
                                .outcome = succeeds(i) ? SW_SUCCESS : SW_TIMEOUT,
                                .steps = 100 + i / 200,
                                .shortest_length = 1};
        self->sorted[i] = &self->row[i];
    }
    sw_rows_sort(self->sorted, SAMPLE);
}

static sw_estimate estimate(int scenes, bool (*succeeds)(int), bool (*base_succeeds)(int), sw_metric metric) {
    static sample own, base;
    sw_estimate all[SW_METRICS];
    sw_error error;
    fill(&own, scenes, succeeds);
    if (base_succeeds) fill(&base, scenes, base_succeeds);
    assert_ok(sw_estimate_all(own.sorted, base_succeeds ? base.sorted : nullptr, SAMPLE, all, &error), error);
    return all[metric];
}

static bool by_seed(int index) { return index % 200 < 80 + 20 * (index / 200); } // 40, 50 and 60%
static bool by_seed_and_more(int index) { return by_seed(index) || index % 200 >= 190; }
static bool is_even(int index) { return index % 2 == 0; }
static bool first_half(int index) { return index < SAMPLE / 2; }
static bool never(int) { return false; }

TEST(rates_against_the_binomial) {
    const double half_width = 1.96 * sqrt(0.25 / SAMPLE);
    const sw_estimate rate = estimate(1, by_seed, nullptr, SW_METRIC_SR);
    assert_near(rate.value, 0.5, 1e-12);
    assert_near(rate.deviation, 0.1, 1e-12);
    assert_near(rate.low, 0.5 - half_width, 0.004);
    assert_near(rate.high, 0.5 + half_width, 0.004);
    assert_near(estimate(1, by_seed, nullptr, SW_METRIC_TTS).value, (80 * 100 + 100 * 101 + 120 * 102) / 300.,
                1e-9);

    assert_near(estimate(2, is_even, nullptr, SW_METRIC_SR).high, 0.5,
                1e-9); // all the spread is between the scenes
    assert_near(estimate(SAMPLE, is_even, nullptr, SW_METRIC_SR).high, 0.5 + half_width, 0.004);
    // Each scene has one success and one failure, so its sample variance is 1/2.
    assert_near(estimate(SAMPLE / 2, first_half, nullptr, SW_METRIC_SR).high, 0.5 + sqrt(2) * half_width,
                0.005);

    assert_near(estimate(1, never, nullptr, SW_METRIC_SR).high, 0.00613, 1e-5);
    assert_near(estimate(1, never, nullptr, SW_METRIC_TIMEOUT_RATE).low, 1 - 0.00613, 1e-5);
    assert_true(isnan(estimate(1, never, nullptr, SW_METRIC_TTS).value));
}

TEST(differences_are_paired) {
    const sw_estimate gain = estimate(1, by_seed_and_more, by_seed, SW_METRIC_SR);
    const double half_width = 1.96 * sqrt(0.05 * 0.95 / SAMPLE);
    assert_near(gain.value, 0.05, 1e-12);
    assert_near(gain.low, 0.05 - half_width, 0.003);
    assert_near(gain.high, 0.05 + half_width, 0.003);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_flight_that_stops_at_the_goal),
        cmocka_unit_test(a_detour_lowers_spl),
        cmocka_unit_test(passing_through_the_goal_is_enough_only_without_one),
        cmocka_unit_test(oracle_success_reaches_one_metre),
        cmocka_unit_test(a_wall_and_the_top_of_the_band),
        cmocka_unit_test(jerk_of_a_circle_and_of_steady_acceleration),
        cmocka_unit_test(subgoals_are_two_seconds_apart_and_move_on_in_sight),
        cmocka_unit_test(episodes_are_dealt_evenly),
        cmocka_unit_test(rates_against_the_binomial),
        cmocka_unit_test(differences_are_paired),
    };
    return cmocka_run_group_tests(tests, begin, end);
}
