// Moving obstacles: their paths, contact, the expert's answer, and their pictures.
#include "sim/looks.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"
#include "tests/support/room.h"

// It stands at (6, 1) at time 0, passes (6, 4) after 2 s, and turns at (6, 7) after 4 s.
constexpr sw_script WALKER = {{6, 1, 1}, {6, 4, 1}, {6, 7, 1}, .period = 8, .radius = 0.3f, .height = 2};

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

static sw_episode episode_with(const sw_task *task, sw_vec3 start, sw_vec3 goal, sw_script script) {
    sw_episode episode = episode_between(task, start, goal);
    episode.obstacles = (sw_obstacles){1, {0}, {script}};
    return episode;
}

TEST(a_script_passes_its_three_points_and_faces_where_it_goes) {
    sw_script curved = WALKER;
    curved.via.x = 7, curved.phase = 0.25f;
    const sw_vec3 points[] = {curved.via, curved.to, curved.via, curved.from};
    for (int quarter = 0; quarter < 8; quarter++)
        assert_near(sw_distance(sw_script_pose(&curved, 2 * quarter).position, points[quarter % 4]), 0, 1e-5);
    for (int step = 0; step < 800; step++) {
        const sw_pose now = sw_script_pose(&curved, 0.02f * step),
                      next = sw_script_pose(&curved, 0.02f * step + 0.02f);
        const sw_vec3 nose = sw_rotate(now.orientation, (sw_vec3){1, 0, 0}),
                      move = sw_sub(next.position, now.position);
        assert_near(sw_distance(nose, sw_rotate(next.orientation, (sw_vec3){1, 0, 0})), 0, 0.1);
        if (sw_length(move) > 0.03f) assert_near(sw_dot(nose, sw_unit(move)), 1, 0.001);
    }
    assert_near(sw_script_distance(&WALKER, 2, (sw_vec3){6.3f, 4, 2.1f}), 0.2, 1e-5);
}

TEST(it_hits_a_drone_that_hovers_in_its_way) {
    SW_AUTO(sw_task) *task = task_in(hall, sw_task_def_default());
    const sw_episode episode = episode_with(task, (sw_vec3){6, 4.51f, 1}, (sw_vec3){1, 1, 1}, WALKER);
    sw_trial trial = trial_in(task, &episode);
    assert_near(sw_trial_clearance(task, &trial), 0.8, 1e-4);
    while (trial.outcome == SW_FLYING) sw_trials_step(task, &trial, &(sw_action){}, 1);
    assert_true(trial.outcome == SW_COLLISION && trial.steps == 101);
}

TEST(no_speed_carries_a_drone_through_a_thin_one) {
    sw_task_def def = sw_task_def_default();
    def.vehicle.hull_radius = 0.02f, def.rules.max_speed = 20;
    SW_AUTO(sw_task) *task = task_in(hall, def);
    const sw_script pole = {{6, 4, 1}, {6, 4, 1}, {6, 4, 1}, .period = 1, .radius = 0.02f, .height = 2};
    for (int i = 0; i < 20; i++) {
        const sw_episode episode =
            episode_with(task, (sw_vec3){5 + 0.02f * i, 4, 1}, (sw_vec3){1, 1, 1}, pole);
        sw_trial trial = trial_in(task, &episode);
        trial.drone.velocity.x = 20;
        while (trial.outcome == SW_FLYING) sw_trials_step(task, &trial, &(sw_action){{20, 0, 0}}, 1);
        assert_near(trial.drone.pose.position.x, 5.96, 0.003);
    }
}

typedef struct passage {
    sw_outcome outcome;
    float least_gap, waited, swerve; // m, s, m
} passage;

// Along the hall's middle. An expert that is blind has not been told of the obstacle.
static passage pass(const sw_task *task, sw_script script, bool is_blind) {
    sw_error error;
    const sw_episode episode = episode_with(task, (sw_vec3){2, 4, 1.2f}, (sw_vec3){10, 4, 1.2f}, script);
    sw_episode told = episode;
    told.obstacles.count = !is_blind;
    SW_AUTO(sw_expert) *expert = sw_episode_expert(task, &told, &error);
    assert_ok(expert, error);
    sw_trial trial = trial_in(task, &episode);
    passage flown = {.least_gap = INFINITY};
    while (trial.outcome == SW_FLYING) {
        sw_action action;
        assert_ok(sw_trial_label(task, &trial, expert, &action, &error), error);
        sw_trials_step(task, &trial, &action, 1);
        const sw_vec3 at = trial.drone.pose.position;
        flown.least_gap =
            sw_min(flown.least_gap, sw_script_distance(&script, sw_trial_time(&trial), at) - 0.2f);
        flown.waited += at.x > 3 && at.x < 6 && sw_length(trial.drone.velocity) < 0.3f ? 0.02f : 0;
        flown.swerve = sw_max(flown.swerve, fabsf(at.y - 4));
    }
    flown.outcome = trial.outcome;
    return flown;
}

TEST(the_expert_waits_for_one_that_crosses_from_wall_to_wall) {
    SW_AUTO(sw_task) *task = task_in(hall, sw_task_def_default());
    int waits = 0, blind_hits = 0;
    for (int i = 0; i < 40; i++) {
        sw_script script = WALKER;
        script.from.y = 0.4f, script.to.y = 7.6f, script.period = 24, script.phase = i / 40.f;
        const passage flown = pass(task, script, false);
        assert_int_equal(flown.outcome, SW_SUCCESS);
        assert_between(flown.least_gap, 0.15, INFINITY);
        assert_between(flown.swerve, 0, 0.01);
        waits += flown.waited > 0.3f, blind_hits += pass(task, script, true).outcome == SW_COLLISION;
    }
    assert_between(waits, 3, 16);
    assert_between(blind_hits, 3, 16);
}

TEST(the_expert_goes_round_one_that_paces_along_its_route) {
    SW_AUTO(sw_task) *task = task_in(hall, sw_task_def_default());
    sw_script script = WALKER;
    script.from = (sw_vec3){7.5f, 4, 1}, script.to = (sw_vec3){4.5f, 4, 1};
    const passage flown = pass(task, script, false);
    assert_int_equal(flown.outcome, SW_SUCCESS);
    assert_between(flown.swerve, 0.75, 1.3);
    assert_true(flown.waited == 0 && pass(task, script, true).outcome == SW_COLLISION);
}

TEST(drawn_obstacles_keep_out_of_walls_and_get_in_the_way) {
    sw_task_def def = sw_task_def_default();
    SW_AUTO(sw_task) *still = task_in(clutter, def);
    def.conditions.obstacles = 4;
    SW_AUTO(sw_task) *busy = task_in(clutter, def);
    int placed = 0, delayed = 0;
    for (int number = 0; number < 40; number++) {
        sw_flight *flight = flight_in(busy, number), *unhindered = flight_in(still, number);
        assert_int_equal(flight->rejected, 0);
        const sw_obstacles *obstacles = &flight->episode.obstacles;
        for (int i = 0; i < obstacles->count; i++)
            for (size_t row = 0; row < flight->frames; row += 5) {
                const sw_script *script = &obstacles->script[i];
                const sw_vec3 centre = sw_script_pose(script, flight->time[row]).position;
                assert_between(sw_sdf_distance(clutter->sdf, centre), script->radius - 0.03, INFINITY);
                assert_between(sw_script_distance(script, flight->time[row], flight->pose[row].position), 0.3,
                               INFINITY);
                if (!sw_look_of(obstacles->look[i]).flies) assert_near(centre.z, script->height / 2, 0.01);
            }
        placed += obstacles->count, delayed += flight->frames > unhindered->frames + 10;
        sw_flight_destroy(flight);
        sw_flight_destroy(unhindered);
    }
    assert_between(placed, 140, 160);
    assert_between(delayed, 15, 40);
}

TEST(each_look_fills_its_capsule) {
    sw_error error;
    for (int i = 0; i < SW_LOOKS; i++) {
        SW_AUTO(sw_splats) *splats = sw_look_splats(i, &error);
        assert_ok(splats, error);
        const sw_script capsule = {
            .period = 1, .radius = sw_look_of(i).radius, .height = sw_look_of(i).height};
        float furthest = -INFINITY;
        for (size_t j = 0; j < splats->count; j++)
            furthest = sw_max(furthest, sw_script_distance(&capsule, 0, splats->splat[j].centre));
        assert_between(furthest, -0.03, 0.1); // feet stand out of its round end
    }
}

TEST(pictures_show_obstacles_in_their_places_through_a_varied_mount) {
    constexpr int SIDE = 33;
    sw_error error;
    SW_AUTO(sw_splats) *wall = room_splats((sw_vec3){6.9f, 8, 3}, 0.2f);
    sw_task_def def = sw_task_def_default();
    def.conditions.obstacles = 1;
    sw_renderer *renderer = sw_task_renderer(&(sw_scene){.splats = wall}, &def,
                                             &(sw_renderer_def){SW_DEVICE_CPU, .threads = 1}, &error);
    assert_ok(renderer, error);
    const sw_episode balloon = {.obstacles = {1, {14}, {WALKER}}},
                     mounted = {.camera_shift = {0, 0.5f, 0}, .camera_turn = {0, 0, SW_PI / 2}};
    sw_episode hidden = balloon;
    hidden.obstacles.script->via.x = 7.5f;
    const sw_pose pose = {{4, 4, 1.08f}, SW_NO_ROTATION};
    const sw_moment moments[] = {{&balloon, pose, 2},
                                 {&balloon, pose, 0},
                                 {&hidden, pose, 2},
                                 {&(sw_episode){}, pose, 2},
                                 {&mounted, {{4, 4, 1}, sw_quat_about((sw_vec3){0, 0, 1}, SW_PI / 2)}},
                                 {&mounted, {{4, 3, 1}, {0, 0, 1, 0}}}};
    const float expected[] = {1.8f, 2.9f, 2.9f, 2.9f, 3.5f, 2.5f};
    float depth[SW_COUNT(moments)][SIDE][SIDE];
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 30);
    assert_ok(
        sw_observe(renderer, &camera, moments, SW_COUNT(moments), &(sw_frames){.depth = depth[0][0]}, &error),
        error);
    for (size_t i = 0; i < SW_COUNT(moments); i++)
        assert_near(depth[i][SIDE / 2][SIDE / 2], expected[i], 0.04);
    hidden.obstacles.look[0] = SW_LOOKS;
    assert_refused(sw_observe(renderer, &camera, moments + 2, 1, &(sw_frames){}, &error), error, "look 16");
    sw_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_passes_its_three_points_and_faces_where_it_goes),
        cmocka_unit_test(it_hits_a_drone_that_hovers_in_its_way),
        cmocka_unit_test(no_speed_carries_a_drone_through_a_thin_one),
        cmocka_unit_test(the_expert_waits_for_one_that_crosses_from_wall_to_wall),
        cmocka_unit_test(the_expert_goes_round_one_that_paces_along_its_route),
        cmocka_unit_test(drawn_obstacles_keep_out_of_walls_and_get_in_the_way),
        cmocka_unit_test(each_look_fills_its_capsule),
        cmocka_unit_test(pictures_show_obstacles_in_their_places_through_a_varied_mount),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
