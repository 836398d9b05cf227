#include "tests/support/check.h"

#include "core/files.h"
#include "datagen/frame_stream.h"
#include "datagen/reader.h"
#include "datagen/settings.h"
#include "datagen/statistics.h"
#include "sim/task.h"
#include "splatwing/image.h"
#include "tests/support/room.h"

#include <math.h>
#include <string.h>

constexpr int SIDE = 12;
constexpr size_t PIXELS = SIDE * SIDE;

static sw_scene *room;
static const char *room_file;

static int make_room(void **) {
    sw_error error;
    room = prepare_splats(room_splats((sw_vec3){4, 3, 2.2f}, 0.08f));
    room_file = scratch_path("room.h5");
    assert_ok(sw_scene_save(room, room_file, &error), error);
    return 0;
}

static int end_room(void **) {
    sw_scene_destroy(room);
    return 0;
}

static sw_generate_def small_corpus(const char *name, sw_images images) {
    sw_generate_def def = {scratch_path("%s", name), &room_file, 1, .settings = sw_corpus_settings_default(),
                           .trajectories = 3};
    def.settings.task.min_length = 1.5f;
    def.settings.task.max_length = 3;
    def.settings.rig = sw_rig_of(sw_camera_pinhole(SIDE, SIDE, 90));
    def.settings.images = images;
    def.settings.shard_size = 2;
    return def;
}

static sw_corpus *generate(const sw_generate_def *def, const sw_work *work) {
    sw_error error;
    assert_ok(sw_corpus_generate(def, work, &(sw_generate_result){}, &error), error);
    sw_corpus *corpus = sw_corpus_open(def->folder, &error);
    assert_ok(corpus, error);
    return corpus;
}

static void check_flights(const sw_corpus *corpus, size_t count) {
    sw_error error;
    SW_AUTO(sw_task) *task = sw_task_create(room, &corpus->settings.task, nullptr, &error);
    assert_ok(task, error);
    assert_int_equal(corpus->scenes->trajectories, count);
    for (size_t number = 0; number < count; number++) {
        SW_AUTO(sw_flight) *flown = sw_flight_create(task, number, &error);
        SW_AUTO(sw_flight) *read = sw_corpus_read_flight(corpus, 0, number, &error);
        assert_ok(flown && read, error);
        assert_int_equal(read->frames, flown->frames);
        assert_int_equal(read->path.count, flown->path.count);
        assert_memory_equal(&read->episode, &flown->episode, sizeof(sw_episode));
        assert_memory_equal(read->time, flown->time, flown->frames * sizeof(float));
        assert_memory_equal(read->pose, flown->pose, flown->frames * sizeof(sw_pose));
        assert_memory_equal(read->state, flown->state, flown->frames * sizeof(sw_state));
        assert_memory_equal(read->action, flown->action, flown->frames * sizeof(sw_action));
        assert_memory_equal(read->path.points, flown->path.points, flown->path.count * sizeof(sw_vec3));
        assert_ptr_equal(read->action_flown, read->action);
        assert_near(read->path_length, flown->path_length, 0);
    }
    assert_refused(sw_corpus_read_flight(corpus, 0, count, &error), error, "has no scene 0, trajectory");
}

TEST(reads_the_flights_that_the_simulator_flies_over_several_waves) {
    sw_generate_def def = small_corpus("flights", SW_IMAGES_NONE);
    def.trajectories = 37;
    SW_AUTO(sw_corpus) *corpus = generate(&def, &(sw_work){.threads = 1});
    check_flights(corpus, def.trajectories);
    sw_error error;
    assert_refused(sw_corpus_read_rgb(corpus, (sw_clip){}, nullptr, &error), error, "no pictures");
    assert_refused(sw_corpus_read_depth(corpus, (sw_clip){}, nullptr, &error), error, "no depth");
}

static void check_pictures(sw_images images, double least_psnr) {
    sw_generate_def def = small_corpus(sw_images_names[images], images);
    def.settings.depth = true;
    SW_AUTO(sw_corpus) *corpus = generate(&def, nullptr);
    sw_error error;
    SW_AUTO(sw_renderer) *renderer = sw_renderer_create(room->splats, &corpus->settings.renderer, &error);
    SW_AUTO(sw_flight) *flight = sw_corpus_read_flight(corpus, 0, 1, &error);
    assert_ok(renderer && flight, error);
    constexpr size_t COUNT = 20;
    sw_clip clip = {.trajectory = 1, .first = flight->frames - COUNT, .count = COUNT};
    uint8_t rgb[2][COUNT * PIXELS * 3];
    uint16_t depth[2][COUNT * PIXELS];
    assert_ok(sw_render(renderer, corpus->settings.rig.camera, flight->pose + clip.first, COUNT,
                        &(sw_frames){rgb[0], .depth_mm = depth[0]}, &error) &&
                  sw_corpus_read_rgb(corpus, clip, rgb[1], &error) &&
                  sw_corpus_read_depth(corpus, clip, depth[1], &error),
              error);
    assert_between(sw_psnr(rgb[0], rgb[1], sizeof rgb[0]), least_psnr, INFINITY);
    assert_memory_equal(depth[0], depth[1], sizeof depth[0]);
    clip.first++;
    assert_refused(sw_corpus_read_rgb(corpus, clip, rgb[1], &error), error, "has only");
}

TEST(reads_the_pictures_that_the_renderer_draws) {
    check_pictures(SW_IMAGES_LOSSLESS, INFINITY);
    check_pictures(SW_IMAGES_JPEG, 35);
}

// Runs when the first run has chosen its shards and has yet to write one.
static void run_rival(void *def, const sw_forecast *) { sw_corpus_destroy(generate(def, nullptr)); }

TEST(scattered_rows_are_drawn_as_they_were_stored) {
    sw_generate_def def = small_corpus("scattered", SW_IMAGES_LOSSLESS);
    def.settings.perturbation.strength[SW_PERTURB_BLUR] = 1;
    def.trajectories = 2, def.settings.shard_size = 1;
    SW_AUTO(sw_corpus) *corpus = generate(&def, nullptr);
    sw_error error;
    SW_AUTO(sw_renderer) *renderer = sw_corpus_renderer(corpus, room, &(sw_renderer_def){}, &error);
    SW_AUTO(sw_flight) *flight = sw_corpus_read_flight(corpus, 0, 1, &error);
    assert_ok(renderer && flight, error);
    sw_corpus_row rows[] = {
        {0, 1, 50}, {0, 1, 51}, {0, 0, 52}, {0, 1, 0}, {0, 1, flight->frames - 1}, {0, 1, flight->frames}};
    constexpr size_t COUNT = SW_COUNT(rows) - 1;
    uint8_t rgb[2][(COUNT + 1) * PIXELS * 3];
    sw_state states[COUNT + 1];
    const sw_columns columns = {.state = states, .rgb = rgb[0]};
    const sw_redraw_def redraw = {renderer, corpus->settings.rig.camera[0]};
    assert_ok(sw_corpus_read_rows(corpus, rows, COUNT, &columns, &error) &&
                  sw_corpus_draw_rows(corpus, rows, COUNT, &redraw, &(sw_frames){rgb[1]}, &error),
              error);
    assert_memory_equal(rgb[0], rgb[1], COUNT * PIXELS * 3);
    assert_memory_equal(states, flight->state + 50, 2 * sizeof *states);
    assert_memory_equal(&states[COUNT - 1], &flight->state[flight->frames - 1], sizeof *states);
    assert_refused(sw_corpus_read_rows(corpus, rows, COUNT + 1, &columns, &error), error, "has only");
    rows[1].scene = 1;
    assert_refused(sw_corpus_draw_rows(corpus, rows, 2, &redraw, &(sw_frames){rgb[1]}, &error), error,
                   "of one scene");
}

TEST(a_shorter_shard_of_the_same_name_from_another_run_is_kept_and_continued) {
    sw_generate_def def = small_corpus("race", SW_IMAGES_NONE), other = def;
    other.trajectories = 1;
    def.on_forecast = run_rival;
    SW_AUTO(sw_corpus) *corpus = generate(&def, &(sw_work){.user = &other});
    assert_int_equal(corpus->scenes->shard_count, 3);
    check_flights(corpus, def.trajectories);
}

TEST(several_renderers_write_what_one_does) {
    sw_generate_def one = small_corpus("one", SW_IMAGES_JPEG),
                    several = small_corpus("several", SW_IMAGES_JPEG);
    one.settings.renderer.device = SW_DEVICE_CPU;
    one.settings.shard_size = 1;
    several.settings = one.settings;
    several.renderers = 3;
    sw_error error;
    sw_generate_result result;
    assert_ok(sw_corpus_generate(&several, &(sw_work){2}, &result, &error), error);
    assert_true(result.renderers == 3 && result.shards == 3);
    sw_corpus_destroy(generate(&one, nullptr));
    for (size_t number = 0; number < one.trajectories; number++) {
        [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file a = {}, b = {};
        assert_ok(sw_file_map(scratch_path("one/room/shard-%05zu.h5", number), &a, &error) &&
                      sw_file_map(scratch_path("several/room/shard-%05zu.h5", number), &b, &error),
                  error);
        assert_int_equal(a.size, b.size);
        assert_memory_equal(a.bytes, b.bytes, a.size);
    }
}

TEST(keeps_given_flights_of_one_row_and_no_path) {
    sw_pose pose[] = {{{2, 1.5f, 1}, {0, 0, 0, 1}}, {{2.03f, 1.54f, 1}, {0, 0, 0, 1}}};
    sw_action action[2] = {{{1, 2, 3}}}, flown[2] = {{{4, 5, 6}}};
    sw_flight brief = {.episode = {.hull_radius = 0.2f, .upset.wind = {1, 2, 0}},
                       .frames = 1,
                       .time = (float[]){0, 0.02f},
                       .pose = pose,
                       .state = (sw_state[2]){},
                       .action = action,
                       .action_flown = flown},
              longer = brief;
    longer.frames = 2;
    const sw_generate_def def = small_corpus("given", SW_IMAGES_NONE);
    sw_given_flights given = {def.folder, room_file, room, &def.settings, 5, (sw_flight *[]){&brief, &longer},
                              2};
    sw_error error;
    assert_ok(sw_corpus_add_flights(&given, &error) && sw_corpus_add_flights(&given, &error), error);
    given.first++;
    assert_refused(sw_corpus_add_flights(&given, &error), error, "some of the flights 6 to 7 already");
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(def.folder, &error);
    SW_AUTO(sw_flight) *read = corpus ? sw_corpus_read_flight(corpus, 0, 5, &error) : nullptr;
    assert_ok(read, error);
    assert_true(read->frames == 1 && read->path.count == 0 && corpus->scenes->trajectories == 2);
    assert_near(read->action_flown->velocity.y, 5, 0);
    assert_near(read->episode.upset.wind.y, 2, 0);
    const sw_flight_summary summary = corpus->scenes->summaries[1];
    assert_near(summary.route_length, 0.05, 1e-6);
    assert_near(summary.top_speed, 2.5, 1e-4);
    assert_near(summary.least_clearance, 1 - 0.2, 0.1); // the floor, to within a voxel
}

static bool accept_all(const char *, const void *) { return true; }

TEST(a_draft_that_is_being_written_is_not_stale) {
    sw_error error;
    [[gnu::cleanup(sw_draft_end)]] sw_draft draft = {};
    const char *stale = scratch_path("old.0123abcd.partial");
    assert_ok(sw_draft_begin(&draft, scratch_path("new"), &error) && sw_file_write(stale, "", 0, &error),
              error);
    sw_drafts_remove_stale(scratch_path("."), accept_all, nullptr);
    assert_true(sw_is_file(draft.temporary));
    assert_false(sw_is_file(stale));
}

static void nudge_floats(void *structure, size_t size) {
    for (float *value = structure; size > 0; size -= sizeof(float)) *value++ *= 1.001f;
}

// A field that is added to the vehicle or the pilot, but not to the stored settings, fails here.
TEST(every_setting_is_stored) {
    sw_corpus_settings settings = sw_corpus_settings_default(), read;
    nudge_floats(&settings.task.vehicle, sizeof(sw_vehicle));
    nudge_floats(&settings.task.pilot, sizeof(sw_pilot));
    json_auto_t *stored = sw_settings_to_json(&settings);
    sw_error error;
    assert_ok(sw_settings_from_json(stored, "test", &read, &error), error);
    assert_memory_equal(&read.task.vehicle, &settings.task.vehicle, sizeof(sw_vehicle));
    assert_memory_equal(&read.task.pilot, &settings.task.pilot, sizeof(sw_pilot));
    json_auto_t *again = sw_settings_to_json(&read);
    assert_ok(sw_settings_match(stored, again, "test", &error), error);
}

TEST(a_constant_channel_has_no_deviation_and_a_scale_of_one) {
    sw_action actions[] = {{{1e6f, 1, 0}}, {{1e6f, 2, 0}}, {{1e6f, 6, 0}}};
    sw_state states[3] = {};
    sw_statistics statistics = {};
    sw_statistics_add_flight(&statistics, &(sw_flight){.frames = 3, .action = actions, .state = states});
    json_auto_t *stored = sw_statistics_to_json(&statistics);
    float deviation[4], scale[4];
    assert_true(sw_json_to_floats(json_object_get(json_object_get(stored, "action"), "std"), deviation, 4));
    assert_true(sw_json_to_floats(json_object_get(json_object_get(stored, "action"), "scale"), scale, 4));
    assert_near(deviation[0], 0, 0);
    assert_near(scale[0], 1, 0);
    assert_near(deviation[1], sqrt(14.0 / 3), 1e-6);
    assert_near(scale[1], deviation[1], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_flights_that_the_simulator_flies_over_several_waves),
        cmocka_unit_test(reads_the_pictures_that_the_renderer_draws),
        cmocka_unit_test(scattered_rows_are_drawn_as_they_were_stored),
        cmocka_unit_test(a_shorter_shard_of_the_same_name_from_another_run_is_kept_and_continued),
        cmocka_unit_test(several_renderers_write_what_one_does),
        cmocka_unit_test(keeps_given_flights_of_one_row_and_no_path),
        cmocka_unit_test(a_draft_that_is_being_written_is_not_stale),
        cmocka_unit_test(every_setting_is_stored),
        cmocka_unit_test(a_constant_channel_has_no_deviation_and_a_scale_of_one),
    };
    return cmocka_run_group_tests(tests, make_room, end_room);
}
