// Whole runs with policies in this process: the known answers, and what a policy is shown.
#include "benchmark/contender.h"
#include "benchmark/results.h"
#include "datagen/reader.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

#include <string.h>

static const char *const SOURCE = "room";
static sw_scene *scene;
static int runs;

static int begin(void **) { return !(scene = furnished_room()); }
static int end(void **) { return sw_scene_destroy(scene), 0; }

static sw_eval_settings settings_of(int episodes, int max_steps, bool has_all_modes) {
    sw_eval_settings settings = sw_eval_settings_for(nullptr);
    settings.episodes = episodes, settings.seeds = 1, settings.task.rules.max_steps = max_steps;
    settings.modes[SW_MODE_IMAGE] = settings.modes[SW_MODE_FREE] = has_all_modes;
    settings.camera = sw_camera_pinhole(16, 12, 90);
    settings.renderer.device = SW_DEVICE_CPU;
    return settings;
}

static const char *run(const char *name, const sw_policy *policy, sw_eval_settings settings, int batch,
                       sw_results *results) {
    const char *folder = scratch_path("run-%d", runs++);
    const sw_work work = {1};
    sw_error error;
    SW_AUTO(sw_contender) *contender =
        sw_contender_open(&(sw_contender_def){name, .policy = policy}, &work, &error);
    const sw_eval_def def = {folder,   &SOURCE,       1, .scenes = (const sw_scene *[]){scene},
                             settings, .batch = batch};
    sw_eval_result result;
    assert_ok(contender && sw_eval(contender, &def, &work, &result, &error) &&
                  sw_results_read(results, folder, &error),
              error);
    assert_true(result.is_complete);
    if (!sw_needs_pictures(&contender->needs)) assert_int_equal(result.views, 0);
    return folder;
}

#define RESULTS(name) [[gnu::cleanup(sw_results_end)]] sw_results name = {}

static void assert_all_end_in(const sw_rows *rows, size_t count, int outcome) {
    assert_int_equal(rows->count, count);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(sw_outcome_names[rows->row[i].outcome], sw_outcome_names[outcome]);
}

static sw_flight *flight_of(const char *folder, size_t number) {
    sw_error error;
    SW_AUTO_FREE char *path = sw_format(&error, "%s/flights", folder);
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(path, &error);
    sw_flight *flight = corpus ? sw_corpus_read_flight(corpus, 0, number, &error) : nullptr;
    assert_ok(flight, error);
    return flight;
}

TEST(the_expert_succeeds_and_straight_collides_where_the_line_is_blocked) {
    RESULTS(results);
    const char *folder = run("expert", nullptr, settings_of(30, 3000, true), 0, &results);
    assert_all_end_in(&results.rows, 90, SW_SUCCESS);
    int blocked = 0;
    for (int i = 0; i < 30; i++) {
        const sw_row *row = &results.baselines[0].row[i];
        assert_int_equal(row->outcome, row->is_blocked ? SW_COLLISION : SW_SUCCESS);
        blocked += row->is_blocked;
    }
    assert_between(blocked, 5, 28);

    // A corpus of the same seed flies other routes.
    sw_error error;
    const sw_task_def def = sw_task_def_default();
    SW_AUTO(sw_task) *task = sw_task_create(scene, &def, nullptr, &error);
    for (int i = 0; i < 4; i++) {
        SW_AUTO(sw_flight) *flight = flight_of(folder, i);
        sw_episode recorded;
        assert_ok(task && sw_episode_draw(task, i, &recorded, &error), error);
        assert_true(sw_distance(recorded.start.position, flight->episode.start.position) > 0.01f);
    }
}

TEST(hover_times_out) {
    RESULTS(results);
    run("hover", nullptr, settings_of(2, 3000, true), 0, &results);
    assert_all_end_in(&results.rows, 6, SW_TIMEOUT);
    assert_int_equal(results.rows.row->steps, 3000);
}

static const char *climb(void *, const sw_batch *batch) {
    for (int row = 0; row < batch->count; row++) ((sw_action *)batch->action)[row] = (sw_action){{0, 0, 1}};
    return nullptr;
}

TEST(climbing_over_everything_is_out_of_bounds) {
    RESULTS(results);
    run("climber", &(sw_policy){SW_POLICY_VERSION, .act = climb}, settings_of(10, 3000, false), 0, &results);
    assert_all_end_in(&results.rows, 10, SW_OUT_OF_BOUNDS);
}

// Command k of the chunk given at step s has a yaw rate of s / 100 + k / 1000.
static const char *stamp(void *self, const sw_batch *batch) {
    const int chunk = *(const int *)self;
    for (int row = 0; row < batch->count; row++)
        for (int k = 0; k < chunk; k++)
            ((sw_action *)batch->action)[row * chunk + k] =
                (sw_action){.yaw_rate = batch->step[row] / 100.f + k / 1000.f};
    return nullptr;
}

static void assert_flown(sw_needs needs, float rate, const int thousandths[16]) {
    RESULTS(results);
    sw_eval_settings settings = settings_of(3, 16, false);
    settings.policy_rate = rate;
    SW_AUTO(sw_flight) *flight =
        flight_of(run("stamp", &(sw_policy){SW_POLICY_VERSION, needs, nullptr, &needs.chunk, stamp}, settings,
                      1, &results),
                  2);
    for (int step = 0; step < 16; step++)
        assert_near(1000 * flight->action[step].yaw_rate, thousandths[step], 1e-3);
}

TEST(chunks_and_rates) {
    assert_flown((sw_needs){.chunk = 7}, 0,
                 (int[]){0, 1, 2, 3, 4, 5, 6, 70, 71, 72, 73, 74, 75, 76, 140, 141});
    assert_flown((sw_needs){.chunk = 7, .flown = 5}, 0,
                 (int[]){0, 1, 2, 3, 4, 50, 51, 52, 53, 54, 100, 101, 102, 103, 104, 150});
    assert_flown((sw_needs){.chunk = 3}, 7, (int[]){0, 1, 2, 2, 2, 2, 2, 2, 80, 81, 82, 82, 82, 82, 82, 150});
    assert_flown((sw_needs){.chunk = 2, .interval = 0.05f}, 0,
                 (int[]){0, 0, 0, 1, 1, 50, 50, 50, 51, 51, 100, 100, 100, 101, 101, 150});
}

static const char *point_at_goal(void *, const sw_batch *batch) {
    const sw_state *states = (const sw_state *)batch->state;
    for (int row = 0; row < batch->count; row++)
        ((sw_vec3 *)batch->action)[row] = sw_unrotate(
            sw_heading(states[row].orientation), sw_rotate(states[row].orientation, states[row].to_goal));
    return nullptr;
}

TEST(the_waypoint_follower_sees_no_map) {
    RESULTS(results);
    const sw_policy policy = {
        SW_POLICY_VERSION, {SW_INPUT_STATE, .answer = SW_ANSWER_WAYPOINTS}, .act = point_at_goal};
    run("waypoints", &policy, settings_of(30, 3000, false), 0, &results);
    int agreeing = 0; // a line that only grazes something may go either way
    for (size_t i = 0; i < results.rows.count; i++)
        agreeing +=
            results.rows.row[i].outcome == (results.rows.row[i].is_blocked ? SW_COLLISION : SW_SUCCESS);
    assert_between(agreeing, 28, 30);
}

// ---- What is shown

constexpr int FRAME = 3 * 16 * 12;
constexpr int HISTORY = 3;

typedef struct sight {
    uint64_t seed;
    int step, reset;
    float mask[2], memory, noise, depth[FRAME / 3];
    sw_state state;
    uint8_t rgb[FRAME], history[HISTORY][FRAME], goal[FRAME];
} sight;

static sight sights[64];
static int sight_count;

// It flies by what it sees, and counts its questions in its memory.
static const char *watch(void *, const sw_batch *batch) {
    for (int row = 0; row < batch->count; row++) {
        if (sight_count == SW_COUNT(sights)) return "too many questions";
        sight *seen = &sights[sight_count++];
        *seen = (sight){batch->seed[row],
                        batch->step[row],
                        batch->reset[row],
                        {batch->goal_mask[2 * row], batch->goal_mask[2 * row + 1]},
                        batch->memory[row]++,
                        batch->noise[row],
                        .state = ((const sw_state *)batch->state)[row]};
        memcpy(seen->rgb, batch->rgb + row * FRAME, FRAME);
        memcpy(seen->history, batch->rgb_history + row * HISTORY * FRAME, sizeof seen->history);
        memcpy(seen->goal, batch->goal_rgb + row * FRAME, FRAME);
        memcpy(seen->depth, batch->depth + row * FRAME / 3, sizeof seen->depth);
        const uint8_t level = seen->history[0][FRAME / 2];
        ((sw_action *)batch->action)[row] = (sw_action){{level / 255.f}, 1 + seen->noise / 4};
    }
    return nullptr;
}

static void draw(sw_renderer *renderer, const sw_eval_settings *settings, const sw_flight *flight, int step,
                 uint8_t *rgb, float *depth) {
    uint16_t depth_mm[FRAME / 3];
    const sw_exposure exposure = {sw_perturbation_seed(flight->pose->position, 0), step, flight->pose[step],
                                  flight->pose[step ? step - 1 : 0], 0.02f};
    sw_frames frames = {.depth_mm = depth_mm};
    frames.rgb = rgb, frames.depth = depth;
    sw_error error;
    assert_ok(sw_render(renderer, &settings->camera, &flight->pose[step], 1, &frames, &error) &&
                  sw_perturb(&settings->perturbation, &settings->camera, &exposure, depth_mm, rgb, &error),
              error);
}

static void check_goal(sw_renderer *renderer, const sw_eval_settings *settings, const sw_task *task,
                       const sw_flight *flight, sw_mode mode, const sight *seen) {
    uint8_t expected[FRAME] = {};
    sw_error error;
    if (mode == SW_MODE_IMAGE) {
        SW_AUTO_FREE sw_subgoals *subgoals = sw_subgoals_create(task, &flight->episode, &error);
        assert_ok(subgoals, error);
        size_t shown = 0;
        for (int step = 0; step <= seen->step; step++)
            shown = sw_subgoal_next(task, subgoals, shown, flight->pose[step].position);
        assert_ok(sw_render(renderer, &settings->camera, &subgoals->moment[shown].pose, 1,
                            &(sw_frames){expected}, &error),
                  error);
    }
    assert_memory_equal(seen->goal, expected, FRAME);
    sw_state known = flight->state[seen->step];
    if (mode != SW_MODE_POINT) known.to_goal = (sw_vec3){};
    assert_memory_equal(&seen->state, &known, sizeof known);
}

// Three episodes in each mode pass through two lanes, and each sight is drawn again from the stored flight.
static void check_sights(int stride) {
    RESULTS(results);
    sw_eval_settings settings = settings_of(3, 20, true);
    settings.perturbation = (sw_perturbation){{[SW_PERTURB_BLUR] = 1, [SW_PERTURB_NOISE] = 0.5f}};
    const sw_needs needs = {15,         .history = HISTORY, .history_stride = stride,
                            .noise = 1, .memory = 1,        .rate = 10};
    sight_count = 0;
    const char *folder =
        run("watcher", &(sw_policy){SW_POLICY_VERSION, needs, .act = watch}, settings, 1, &results);
    sw_error error;
    sw_renderer *renderer =
        sw_renderer_create(scene->splats, &(sw_renderer_def){SW_DEVICE_CPU, .threads = 1}, &error);
    SW_AUTO(sw_task) *task = sw_task_create(scene, &settings.task, nullptr, &error);
    assert_ok(renderer && task, error);
    assert_int_equal(sight_count, 9 * 4);
    for (const sight *seen = sights; seen < sights + sight_count; seen++) {
        const sw_mode mode = seen->mask[0] > 0   ? SW_MODE_POINT
                             : seen->mask[1] > 0 ? SW_MODE_IMAGE
                                                 : SW_MODE_FREE;
        const int episode = seen->seed == sights[0].seed ? 0 : seen->seed == sights[1].seed ? 1 : 2;
        SW_AUTO(sw_flight) *flight = flight_of(folder, 3 * mode + episode);
        assert_int_equal(seen->reset, seen->step == 0);
        assert_near(seen->memory, seen->step / 5., 0);
        uint8_t rgb[FRAME];
        float depth[FRAME / 3];
        for (int back = HISTORY; back-- > 0;) {
            draw(renderer, &settings, flight, sw_max_int(seen->step - back * (stride ? stride : 5), 0), rgb,
                 depth);
            assert_memory_equal(seen->history[HISTORY - 1 - back], rgb, FRAME);
        }
        assert_memory_equal(seen->rgb, rgb, FRAME);
        assert_memory_equal(seen->depth, depth, sizeof depth);
        check_goal(renderer, &settings, task, flight, mode, seen);
    }
    sw_renderer_destroy(renderer);
}

TEST(every_input_can_be_drawn_again_from_the_stored_flight) {
    check_sights(0);
    check_sights(2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_expert_succeeds_and_straight_collides_where_the_line_is_blocked),
        cmocka_unit_test(hover_times_out),
        cmocka_unit_test(climbing_over_everything_is_out_of_bounds),
        cmocka_unit_test(chunks_and_rates),
        cmocka_unit_test(the_waypoint_follower_sees_no_map),
        cmocka_unit_test(every_input_can_be_drawn_again_from_the_stored_flight),
    };
    return cmocka_run_group_tests(tests, begin, end);
}
