// The ground and the flyable space of synthetic places, whose answers are known.
#include "sdf/grid.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

static sw_error error;
static const sw_vec3 green = {0, 1, 0};

static bool is_flyable(const sw_scene *scene, float x, float y, float z) {
    size_t voxel;
    return sw_grid_find(&scene->sdf->grid, (sw_vec3){x, y, z}, &voxel) && scene->flyable[voxel];
}

static void assert_point(sw_vec3 point, sw_vec3 expected, float within) {
    assert_near(point.x, expected.x, within);
    assert_near(point.y, expected.y, within);
    assert_near(point.z, expected.z, within);
}

static void assert_fills_room(const sw_scene *scene, sw_vec3 size, float within) {
    assert_point(scene->bounds.min, (sw_vec3){0.3f, 0.3f, 0.3f}, within);
    assert_point(scene->bounds.max, (sw_vec3){size.x - 0.3f, size.y - 0.3f, 2}, within);
}

static void add_floor(sw_splats *splats, sw_vec3 corner, float width, float depth, float spacing) {
    add_panel(splats, corner, (sw_vec3){width, 0, 0}, (sw_vec3){0, depth, 0}, spacing, green);
}

TEST(an_empty_room_is_flyable_up_to_its_clearance_at_any_density) {
    static const float spacings[] = {0.02f, 0.1f, 0.25f, 0.5f};
    for (size_t i = 0; i < SW_COUNT(spacings); i++) {
        SW_AUTO(sw_scene) *scene = prepare_splats(room_splats((sw_vec3){6, 4, 3}, spacings[i]));
        assert_fills_room(scene, (sw_vec3){6, 4, 3}, 1e-4f);
        assert_near(scene->navigable_area, 55 * 35 * 0.01, 1e-3);
        assert_near(sw_sdf_distance(scene->sdf, (sw_vec3){3, 2, 1}), 0.95, 1e-4);
        for (size_t k = 0; k < sw_grid_layer(&scene->sdf->grid); k++)
            if (!isnan(scene->ground.height[k])) assert_near(scene->ground.height[k], 0, 1e-5);
    }
}

TEST(other_voxel_sizes_find_the_same_room) {
    SW_AUTO(sw_splats) *splats = room_splats((sw_vec3){6, 4, 3}, 0.1f);
    static const float voxels[] = {0.04f, 0.07f, 0.15f, 0.2f, 0.33f, 0.5f};
    for (size_t i = 0; i < SW_COUNT(voxels); i++) {
        const sw_import_def import = {SW_UP_PLUS_Z, .voxel = voxels[i]};
        SW_AUTO(sw_scene) *scene = sw_scene_prepare(splats, &import, nullptr, &error);
        assert_ok(scene, error);
        assert_true(scene->sdf->grid.voxel == voxels[i]);
        assert_fills_room(scene, (sw_vec3){6, 4, 3}, 1.5f * voxels[i]);
    }
}

TEST(furniture_is_flown_over_and_around_but_not_through) {
    SW_AUTO(sw_scene) *scene = furnished_room();
    assert_true(is_flyable(scene, 1, 1, 1) && is_flyable(scene, 4, 5, 1) && is_flyable(scene, 7, 1, 1));
    assert_true(is_flyable(scene, 6, 2, 1.5f) && !is_flyable(scene, 6, 2, 0.4f));
    assert_false(is_flyable(scene, 2, 3, 1) || is_flyable(scene, 4, 2, 1) || is_flyable(scene, 1, 1, 2.2f));
}

TEST(neither_a_wide_roof_nor_a_reflection_under_the_floor_is_ground) {
    sw_splats *splats = room_splats((sw_vec3){6, 4, 3}, 0.1f);
    add_floor(splats, (sw_vec3){-3, -3, 3.2f}, 12, 10, 0.05f);
    add_floor(splats, (sw_vec3){1, 1, -2.5f}, 3, 2, 0.1f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_fills_room(scene, (sw_vec3){6, 4, 3}, 1e-4f);
}

TEST(a_small_room_beats_the_strip_just_outside_it) {
    sw_splats *splats = room_splats((sw_vec3){2.5f, 2.5f, 2.5f}, 0.1f);
    add_floor(splats, (sw_vec3){-2, -2, 0}, 6.5f, 6.5f, 0.5f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_fills_room(scene, (sw_vec3){2.5f, 2.5f, 2.5f}, 1e-4f);
}

TEST(rooms_behind_narrow_doors_are_reached) {
    sw_splats *splats = room_splats((sw_vec3){24, 4, 2.6f}, 0.1f);
    for (int wall = 1; wall < 6; wall++) {
        const float x = 4 * wall, door = 1 + 0.1f * wall;
        add_box(splats, (sw_box){{x, 0, 0}, {x + 0.3f, door, 2.6f}}, 0.1f);
        add_box(splats, (sw_box){{x, door + 0.8f, 0}, {x + 0.3f, 4, 2.6f}}, 0.1f);
        add_box(splats, (sw_box){{x, door, 2}, {x + 0.3f, door + 0.8f, 2.6f}}, 0.1f);
    }
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_fills_room(scene, (sw_vec3){24, 4, 2.6f}, 1e-4f);
}

TEST(the_band_follows_a_slope_and_stops_short_of_the_blur_and_a_tree_crown) {
    sw_splats *splats = sw_splats_create(0, 0, &error);
    add_panel(splats, (sw_vec3){}, (sw_vec3){20, 0, 4}, (sw_vec3){0, 8, 0}, 0.05f, green);
    add_floor(splats, (sw_vec3){-40, -16, 0}, 40, 40, 0.4f);
    add_box(splats, (sw_box){{8, 2, 5}, {12, 6, 7}}, 0.05f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    for (int x = 1; x < 20; x++) {
        assert_true(is_flyable(scene, x, 4, 0.2f * x + 0.5f) && is_flyable(scene, x, 4, 0.2f * x + 1.8f));
        assert_false(is_flyable(scene, x, 4, 0.2f * x - 0.5f) || is_flyable(scene, x, 4, 0.2f * x + 2.3f));
    }
    assert_between(scene->bounds.min.x, -1.3, 0);
    assert_false(is_flyable(scene, 10, -0.5f, 3)); // nothing is under it
    assert_between(scene->bounds.max.z, 5.8, 6.1);
}

TEST(a_plain_floor_is_found_around_an_object_that_holds_most_splats) {
    sw_splats *splats = room_splats((sw_vec3){8, 6, 3}, 0.2f);
    add_box(splats, (sw_box){{3, 2, 0}, {5, 4, 0.8f}}, 0.01f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_true(is_flyable(scene, 0.5f, 0.5f, 1) && is_flyable(scene, 7.5f, 5.5f, 1));
}

TEST(strays_and_a_backdrop_do_not_widen_the_grid) {
    sw_splats *splats = room_splats((sw_vec3){4, 4, 3}, 0.1f);
    const size_t first = splats->count;
    add_floor(splats, (sw_vec3){-20, -20, 1}, 40, 40, 0.2f);
    splats->backdrop_count = splats->count - first - 5;
    splats->splat[first].centre = (sw_vec3){1000, 0, 0};
    splats->splat[first + 1].centre = (sw_vec3){0, -1000, 0};
    splats->splat[first + 2].centre = (sw_vec3){2, 2, -1000};
    splats->splat[first + 3].centre = (sw_vec3){3e38f, 0, 1e12f};
    splats->splat[first + 4] = (sw_splat){{2, 2, 1}, {200, 200, 200}, SW_NO_ROTATION, 1};
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_fills_room(scene, (sw_vec3){4, 4, 3}, 1e-4f);
    assert_between(sw_grid_count(&scene->sdf->grid), 40 * 40 * 20, 100 * 100 * 60);
}

TEST(each_up_axis_and_a_scale_bring_the_room_back) {
    static const char *const names[] = {"+x", "-X", "y", "-y", "Z", "-z"};
    SW_AUTO(sw_splats) *truth = room_splats((sw_vec3){6, 4, 3}, 0.2f);
    for (int i = 0; i < 6; i++) {
        sw_import_def import = {.scale = 4};
        assert_ok(sw_up_parse(names[i], &import.up, &error), error);
        const sw_vec3 named = sw_scale((sw_vec3){i / 2 == 0, i / 2 == 1, i / 2 == 2}, i % 2 ? -1 : 1);
        assert_point(sw_rotate(turn_to(import.up), (sw_vec3){0, 0, 1}), named, 1e-6f);
        SW_AUTO(sw_splats) *capture = room_splats((sw_vec3){6, 4, 3}, 0.2f);
        move_splats(capture, turn_to(import.up), 0.25f);
        SW_AUTO(sw_scene) *scene = sw_scene_prepare(capture, &import, nullptr, &error);
        assert_ok(scene, error);
        assert_fills_room(scene, (sw_vec3){6, 4, 3}, 1e-4f);
        assert_near(fabsf(scene->splats->sh_frame.w), 1, 1e-6);
        for (size_t k = 0; k < truth->count; k += 7) {
            const sw_splat got = scene->splats->splat[k], expected = truth->splat[k];
            assert_point(got.centre, expected.centre, 1e-5f);
            assert_point(got.sigma, expected.sigma, 0);
            assert_near(fabsf(sw_quat_mul(got.rotation, sw_quat_inverse(expected.rotation)).w), 1, 1e-6);
        }
    }
    assert_refused(sw_up_parse("up", &(sw_up){}, &error), error, "+x, -x");
    assert_string_equal(sw_up_name(SW_UP_MINUS_Y), "-y");
}

TEST(a_scene_with_no_room_to_fly_says_its_size_and_the_options) {
    SW_AUTO(sw_splats) *splats = room_splats((sw_vec3){6, 4, 3}, 0.1f);
    assert_refused(sw_scene_prepare(splats, &(sw_import_def){SW_UP_PLUS_Z, 0.1f}, nullptr, &error), error,
                   "no room to fly: with --up +z and --scale 0.1 it is 0.6 x 0.4 m and 0.3 m high");
    assert_int_equal(error.status, SW_BAD_INPUT);
    assert_refused(sw_scene_prepare(splats, &(sw_import_def){SW_UP_PLUS_Z, 100}, nullptr, &error), error,
                   "600.0 x 400.0 m");
    splats->count = 0;
    assert_refused(sw_scene_prepare(splats, &(sw_import_def){SW_UP_PLUS_Z}, nullptr, &error), error,
                   "no room");
}

TEST(bad_options_are_refused_by_name) {
    SW_AUTO(sw_splats) *splats = room_splats((sw_vec3){20, 20, 3}, 0.4f);
    static const struct {
        sw_import_def import;
        const char *words;
    } cases[] = {{{}, "which way is up"},
                 {{SW_UP_PLUS_Z, -1}, "--scale"},
                 {{SW_UP_PLUS_Z, NAN}, "--scale"},
                 {{SW_UP_PLUS_Z, 1e38f}, "overflows"},
                 {{SW_UP_PLUS_Z, .level = -1}, "--lod"},
                 {{SW_UP_PLUS_Z, .voxel = 10}, "--voxel"},
                 {{.scale = 2, .ceiling_height = 2}, "only one"},
                 {{.ceiling_height = NAN}, "--ceiling-height"},
                 {{SW_UP_PLUS_Z, .camera_height = 1.5f}, "--capture-poses"},
                 {{.band = {2, 1}}, "--band"},
                 {{.bounds = {{0, 0, 0}, {1, -1, 1}}}, "--bounds"},
                 {{SW_UP_PLUS_Z, .bounds = {{50, 0, 0}, {60, 5, 5}}}, "wider --bounds"},
                 {{.mesh = "no such mesh.obj"}, "No such file"},
                 {{SW_UP_PLUS_Z, .voxel = 0.01f}, "larger --voxel"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++)
        assert_refused(sw_scene_prepare(splats, &cases[i].import, nullptr, &error), error, cases[i].words);
}

static bool stop_at_zero(void *user, const char *, size_t, size_t) { return --*(int *)user > 0; }

TEST(every_stage_can_be_cancelled_and_threads_change_nothing) {
    SW_AUTO(sw_splats) *splats = furnished_room_splats();
    SW_AUTO(sw_scene) *expected = furnished_room();
    SW_AUTO(sw_scene) *scene = nullptr;
    int stages = 0;
    while (!scene) {
        int left = ++stages;
        scene = sw_scene_prepare(splats, &(sw_import_def){SW_UP_PLUS_Z}, &(sw_work){5, stop_at_zero, &left},
                                 &error);
        if (!scene) assert_int_equal(error.status, SW_CANCELLED);
    }
    assert_true(stages > 4);
    assert_int_equal(scene->hash, expected->hash);
}

// The same on every CPU. A change that moves this hash must raise the version, or caches would go stale.
TEST(the_preparation_is_that_of_its_version) {
    SW_AUTO(sw_scene) *scene = furnished_room();
    assert_int_equal(SW_PREPARATION_VERSION, 2);
    assert_int_equal(scene->hash, 0x81bd7ab578ec953c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_room_is_flyable_up_to_its_clearance_at_any_density),
        cmocka_unit_test(other_voxel_sizes_find_the_same_room),
        cmocka_unit_test(furniture_is_flown_over_and_around_but_not_through),
        cmocka_unit_test(neither_a_wide_roof_nor_a_reflection_under_the_floor_is_ground),
        cmocka_unit_test(a_small_room_beats_the_strip_just_outside_it),
        cmocka_unit_test(rooms_behind_narrow_doors_are_reached),
        cmocka_unit_test(the_band_follows_a_slope_and_stops_short_of_the_blur_and_a_tree_crown),
        cmocka_unit_test(a_plain_floor_is_found_around_an_object_that_holds_most_splats),
        cmocka_unit_test(strays_and_a_backdrop_do_not_widen_the_grid),
        cmocka_unit_test(each_up_axis_and_a_scale_bring_the_room_back),
        cmocka_unit_test(a_scene_with_no_room_to_fly_says_its_size_and_the_options),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(every_stage_can_be_cancelled_and_threads_change_nothing),
        cmocka_unit_test(the_preparation_is_that_of_its_version),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
