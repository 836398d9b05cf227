// A whole world of each kind, held against its exact geometry and flown.
#include "prepare/scene.h"
#include "scenes/splats.h"
#include "scenes/worlds/solids.h"
#include "scenes/worlds/worlds.h"
#include "sdf/field.h"
#include "splatwing/renderer.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

#include <xxhash.h>

// The hashes were taken on one thread. If a change to the generator moves one, raise SW_WORLDS_VERSION too.
static const struct {
    const char *name;
    uint64_t hash;
    double agreement; // the tip of a leaf can touch a voxel and cover too little of it to be solid
} WORLDS[] = {{"builtin:indoor-0", 0x50547ed73477ffdb, 0.999},
              {"builtin:urban-0", 0xe9bf3d54e19ea7bc, 0.99},
              {"builtin:forest-0", 0x7bc59af73af130fd, 0.98}};

static sw_error error;
static size_t world;
static sw_scene *scene;
static sw_model model;

static int build_world(void **) {
    scene = sw_scene_open(WORLDS[world].name, nullptr, nullptr, &(sw_work){.threads = 3}, &error);
    return !scene || !sw_world_model(WORLDS[world].name, &model, &error);
}

static int release_world(void **) {
    sw_scene_destroy(scene);
    sw_model_release(&model);
    return 0;
}

TEST(a_name_gives_the_same_bits_everywhere) {
    assert_between(scene->splats->count, 3e5, 3e6);
    assert_int_equal(SW_WORLDS_VERSION, 1);
    assert_int_equal(XXH3_64bits(scene->splats->splat, scene->splats->count * sizeof(sw_splat)),
                     WORLDS[world].hash);
}

TEST(the_flyable_space_lies_within_the_site) {
    assert_true(sw_box_holds(model.site, (sw_vec3){scene->bounds.min.x, scene->bounds.min.y, 1}));
    assert_true(sw_box_holds(model.site, (sw_vec3){scene->bounds.max.x, scene->bounds.max.y, 1}));
    const sw_vec3 size = sw_sub(model.site.max, model.site.min);
    assert_between(scene->navigable_area / (size.x * size.y), 0.55, 1);
    assert_between(scene->bounds.max.z, 1.9, model.site.max.z + SW_FLYABLE_HEIGHT); // not on roofs or crowns
}

TEST(distances_from_the_splats_agree_with_those_from_the_triangles) {
    const sw_grid *grid = &scene->sdf->grid;
    sw_mesh *mesh = sw_world_mesh(WORLDS[world].name, &error);
    SW_AUTO_FREE uint8_t *solid = mesh ? sw_solid_from_mesh(grid, mesh, nullptr, &error) : nullptr;
    sw_mesh_destroy(mesh);
    SW_AUTO(sw_sdf) *truth = solid ? sw_sdf_create(grid, solid, nullptr, &error) : nullptr;
    assert_ok(truth, error);
    double flyable = 0, within_edge = 0, within_diagonal = 0;
    float too_far = 0, too_near = 0;
    for (size_t i = 0; i < sw_grid_count(grid); i++) {
        if (!scene->flyable[i]) continue;
        const float excess = scene->sdf->distance[i] - truth->distance[i];
        flyable++;
        within_edge += fabsf(excess) <= 1.001f * grid->voxel;
        within_diagonal += fabsf(excess) <= 1.733f * grid->voxel;
        too_far = sw_max(too_far, excess), too_near = sw_max(too_near, -excess);
    }
    print_message("%s: %.2f%% of flyable voxels within a voxel's edge, %.3f%% its diagonal; at worst %.2f m "
                  "too far and %.2f m too near\n",
                  WORLDS[world].name, 100 * within_edge / flyable, 100 * within_diagonal / flyable, too_far,
                  too_near);
    assert_between(within_edge / flyable, WORLDS[world].agreement, 1);
    assert_between(within_diagonal / flyable, 0.999, 1);
    assert_between(sw_max(too_far, too_near), 0, 3 * grid->voxel);
}

TEST(most_routes_have_their_straight_line_blocked) {
    constexpr int ROUTES = 200;
    const sw_task_def def = sw_task_def_default();
    sw_task *task = sw_task_create(scene, &def, nullptr, &error);
    assert_ok(task, error);
    int blocked = 0;
    for (int number = 0; number < ROUTES; number++) {
        sw_episode episode;
        assert_ok(sw_episode_draw(task, number, &episode, &error), error);
        blocked +=
            !sw_sweep(scene->sdf, episode.start.position, episode.goal, episode.hull_radius, &(float){});
    }
    sw_task_destroy(task);
    print_message("%s: %d of %d straight lines blocked\n", WORLDS[world].name, blocked, ROUTES);
    assert_between(blocked, ROUTES / 2., ROUTES);
}

TEST(the_expert_keeps_every_promise) { audit_flights(scene, 30); }

// Far enough from a patch's edges that the view stays on it.
static float pick_along(sw_random *random, float length) {
    return 0.5f + sw_random_between(random, -1, 1) * sw_max(0, 0.5f - 0.1f / length);
}

static bool is_in_the_open(sw_vec3 eye) {
    size_t column;
    return sw_grid_find_column(&scene->sdf->grid, eye, &column) && eye.z > scene->ground.height[column] &&
           sw_sdf_distance(scene->sdf, eye) > 0.1f;
}

// White splats on black show how much of the background comes through.
TEST(surfaces_have_no_holes_from_close_by) {
    constexpr int SIDE = 8;
    SW_AUTO(sw_splats) *white =
        sw_splats_create(scene->splats->count - scene->splats->backdrop_count, 0, &error);
    assert_ok(white, error);
    for (size_t i = 0; i < white->count; i++) {
        white->splat[i] = scene->splats->splat[i];
        for (int channel = 0; channel < 3; channel++) white->splat[i].colour[channel] = 1;
    }
    sw_renderer *renderer =
        sw_renderer_create(white, &(sw_renderer_def){.device = SW_DEVICE_CPU, .full_detail = true}, &error);
    assert_ok(renderer, error);
    [[gnu::cleanup(sw_solids_release)]] sw_solids solids = {};
    assert_ok(sw_solids_index(&solids, &model, &error), error);
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 15);
    sw_random random = {2};
    int darkest = 255;
    for (int views = 0; views < 1000;) {
        const size_t number = sw_random_below(&random, model.patches - model.sky_patches);
        const sw_finish *finish = &model.finish[number];
        const sw_patch *patch = &model.patch[number];
        const float u = pick_along(&random, finish->size[0]), v = pick_along(&random, finish->size[1]);
        const sw_vec3 centre = sw_lerp(sw_lerp(patch->corner[0], patch->corner[1], u),
                                       sw_lerp(patch->corner[2], patch->corner[3], u), v);
        const sw_vec3 ahead = sw_scale(patch->normal[0], -1), eye = sw_add_scaled(centre, ahead, -0.3f);
        if (sw_min(finish->size[0], finish->size[1]) < 0.15f || !is_in_the_open(eye) ||
            sw_solids_openness(&solids, centre, patch->normal[0], finish->block) < 0.99f)
            continue;
        const sw_vec3 left = sw_unit(sw_cross((sw_vec3){0.1f, 0.2f, 1}, ahead));
        const sw_pose pose = {eye, sw_quat_from_axes(ahead, left, sw_cross(ahead, left))};
        uint8_t rgb[SIDE * SIDE * 3];
        assert_ok(sw_render(renderer, &camera, &pose, 1, &(sw_frames){.rgb = rgb}, &error), error);
        for (size_t i = 0; i < sizeof rgb; i++) darkest = sw_min_int(darkest, rgb[i]);
        views++;
    }
    sw_renderer_destroy(renderer);
    print_message("%s: at most %.1f%% shows through\n", WORLDS[world].name, 100 - darkest / 2.55);
    assert_between(darkest, 0.95 * 255, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_gives_the_same_bits_everywhere),
        cmocka_unit_test(the_flyable_space_lies_within_the_site),
        cmocka_unit_test(distances_from_the_splats_agree_with_those_from_the_triangles),
        cmocka_unit_test(most_routes_have_their_straight_line_blocked),
        cmocka_unit_test(the_expert_keeps_every_promise),
        cmocka_unit_test(surfaces_have_no_holes_from_close_by),
    };
    int failures = 0;
    for (world = 0; world < SW_COUNT(WORLDS); world++)
        failures += cmocka_run_group_tests_name(WORLDS[world].name, tests, build_world, release_world);
    return failures;
}
