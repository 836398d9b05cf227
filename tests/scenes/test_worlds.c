#include "scenes/splats.h"
#include "scenes/worlds/light.h"
#include "scenes/worlds/worlds.h"
#include "splatwing/renderer.h"
#include "tests/support/check.h"

#include <xxhash.h>

static sw_error error;
static sw_splats *splats; // of builtin:indoor-0
static sw_model model;

static int build_world(void **) {
    splats = sw_splats_read("builtin:indoor-0", 0, &(sw_work){.threads = 3}, &error);
    return !splats || !sw_world_model("builtin:indoor-0", &model, &error);
}

static int release_world(void **) {
    sw_splats_destroy(splats);
    sw_model_release(&model);
    return 0;
}

// The hash was taken on one thread. If a change to the generator moves it, raise SW_WORLDS_VERSION too.
TEST(a_name_gives_the_same_bits_everywhere) {
    assert_int_equal(SW_WORLDS_VERSION, 3);
    assert_int_equal(XXH3_64bits(splats->splat, splats->count * sizeof(sw_splat)), 0xe808fdb26b543fb5);
}

TEST(the_splats_are_valid_and_the_floor_is_dense) {
    assert_between(splats->count, 3e5, 3e6);
    int on_floor[32][16] = {}; // in each square metre
    for (size_t i = 0; i < splats->count; i++) {
        const sw_splat splat = splats->splat[i];
        assert_true(sw_is_finite(splat.centre) && sw_is_finite(splat.sigma));
        assert_near(sw_quat_length(splat.rotation), 1, 1e-5);
        assert_between(splat.colour[0] + splat.colour[1] + splat.colour[2], 0, 3);
        const sw_box grown = sw_box_grow(model.bounds, splat.centre);
        const bool is_backdrop = i >= splats->count - splats->backdrop_count;
        assert_true(is_backdrop ==
                    (sw_distance(grown.min, grown.max) > sw_distance(model.bounds.min, model.bounds.max)));
        if (!is_backdrop && splat.centre.z < 0.15f) on_floor[(int)splat.centre.x][(int)splat.centre.y]++;
    }
    for (int x = 0; x < model.bounds.max.x - 1.3f; x++)
        for (int y = 0; y < model.bounds.max.y - 1.3f; y++) assert_between(on_floor[x][y], 200, INFINITY);
}

// How far along `ray` the first triangle lies (Möller and Trumbore, 1997).
static float trace(sw_vec3 from, sw_vec3 ray) {
    float nearest = INFINITY;
    for (size_t i = 0; i < 2 * model.patches; i++) {
        const sw_vec3 *corner = model.patch[i / 2].corner + i % 2;
        const sw_vec3 a = sw_sub(corner[1], corner[0]), b = sw_sub(corner[2], corner[0]),
                      start = sw_sub(from, corner[0]);
        const sw_vec3 p = sw_cross(ray, b), q = sw_cross(start, a);
        const float scale = 1 / sw_dot(a, p), u = sw_dot(start, p) * scale, v = sw_dot(ray, q) * scale,
                    along = sw_dot(b, q) * scale;
        if (u >= 0 && v >= 0 && u + v <= 1 && along > 0) nearest = sw_min(nearest, along);
    }
    return nearest;
}

TEST(rendered_depth_agrees_with_the_triangles) {
    constexpr int SIDE = 256;
    constexpr int RAYS = 150;
    static float depth[SIDE][SIDE];
    sw_renderer *renderer =
        sw_renderer_create(splats, &(sw_renderer_def){.device = SW_DEVICE_REFERENCE}, &error);
    const sw_camera camera = sw_camera_default();
    const sw_pose pose = {{1.5f, 6, 1.6f}, SW_NO_ROTATION};
    assert_ok(renderer && sw_render(renderer, &camera, &pose, 1, &(sw_frames){.depth = *depth}, &error),
              error);
    sw_renderer_destroy(renderer);
    sw_random random = {1};
    int agreed = 0;
    for (int i = 0; i < RAYS; i++) {
        const int pixel = (int)sw_random_below(&random, (uint64_t)SIDE * SIDE), x = pixel % SIDE,
                  y = pixel / SIDE;
        const float truth =
            trace(pose.position, (sw_vec3){1, 1 - (2 * x + 1.f) / SIDE, 1 - (2 * y + 1.f) / SIDE});
        agreed += fabsf(depth[y][x] - truth) < 0.1f + 0.03f * truth;
    }
    assert_between(agreed, 0.9 * RAYS, RAYS);
}

// White splats on black show how much of the background comes through.
TEST(surfaces_have_no_holes_from_close_by) {
    constexpr int SIDE = 8;
    SW_AUTO(sw_splats) *white = sw_splats_create(splats->count - splats->backdrop_count, 0, &error);
    assert_ok(white, error);
    for (size_t i = 0; i < white->count; i++) {
        white->splat[i] = splats->splat[i];
        for (int channel = 0; channel < 3; channel++) white->splat[i].colour[channel] = 1;
    }
    sw_renderer *renderer = sw_renderer_create(white, &(sw_renderer_def){.device = SW_DEVICE_CPU}, &error);
    assert_ok(renderer, error);
    [[gnu::cleanup(sw_solids_release)]] sw_solids solids = {};
    assert_ok(sw_solids_index(&solids, &model, &error), error);
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 15);
    sw_random random = {2};
    for (int views = 0; views < 200;) {
        const size_t number = sw_random_below(&random, model.patches - model.backdrop_patches);
        const sw_finish *finish = &model.finish[number];
        const sw_patch *patch = &model.patch[number];
        const sw_vec3 centre = sw_lerp(patch->corner[0], patch->corner[3], 0.5f),
                      ahead = sw_scale(patch->normal[0], -1);
        if (sw_min(finish->size[0], finish->size[1]) < 0.15f || finish->block == SIZE_MAX ||
            sw_solids_openness(&solids, centre, patch->normal[0], finish->block) < 0.99f)
            continue;
        const sw_vec3 left = sw_unit(sw_cross((sw_vec3){0.1f, 0.2f, 1}, ahead));
        const sw_pose pose = {sw_add_scaled(centre, ahead, -0.3f),
                              sw_quat_from_axes(ahead, left, sw_cross(ahead, left))};
        uint8_t rgb[SIDE * SIDE * 3];
        assert_ok(sw_render(renderer, &camera, &pose, 1, &(sw_frames){.rgb = rgb}, &error), error);
        for (size_t i = 0; i < sizeof rgb; i++) assert_between(rgb[i], 0.95 * 255, 255);
        views++;
    }
    sw_renderer_destroy(renderer);
}

// Marks the cells, 1.5 m up, that are too near to a solid for a drone with a margin.
static bool *block_out(const sw_model *house, const sw_lattice *lattice) {
    constexpr float CLEARANCE = 0.4f; // m
    bool *blocked = SW_NEW(bool, lattice->cells, &error);
    assert_ok(blocked, error);
    for (const sw_block *block = house->block; block < house->block + house->blocks; block++)
        for (sw_walk walk = sw_walk_near_block(lattice, block, CLEARANCE); walk.at[2] <= walk.last[2];
             sw_walk_on(&walk))
            blocked[sw_lattice_index(lattice, walk.at)] |=
                sw_block_distance(block, sw_lattice_centre(lattice, walk.at)) < CLEARANCE;
    return blocked;
}

// Blocks the open region that holds `start`, and gives its size. It must not reach the outside.
static size_t flood(const sw_lattice *lattice, bool *blocked, size_t start) {
    SW_AUTO_FREE size_t *queue = SW_NEW(size_t, lattice->cells, &error);
    assert_ok(queue, error);
    const size_t row = lattice->size[0];
    size_t queued = 1;
    blocked[queue[0] = start] = true;
    for (size_t done = 0; done < queued; done++) {
        const size_t cell = queue[done], next[] = {cell - 1, cell + 1, cell - row, cell + row};
        assert_true(cell % row > 0 && cell % row < row - 1 && cell >= row && cell + row < lattice->cells);
        for (int i = 0; i < 4; i++)
            if (!blocked[next[i]]) blocked[queue[queued++] = next[i]] = true;
    }
    return queued;
}

TEST(every_house_is_one_closed_and_connected_space) {
    for (int number = 0; number < 40; number++) {
        SW_AUTO_FREE char *name = sw_format(&error, "builtin:indoor-%d", number);
        [[gnu::cleanup(sw_model_release)]] sw_model house = {};
        assert_ok(name && sw_world_model(name, &house, &error), error);
        const sw_vec3 low = house.bounds.min, high = house.bounds.max;
        const sw_lattice lattice =
            sw_lattice_over((sw_box){{low.x, low.y, 1.45f}, {high.x, high.y, 1.55f}}, 0.1f);
        SW_AUTO_FREE bool *blocked = block_out(&house, &lattice);
        size_t open = 0, largest = 0;
        for (size_t cell = 0; cell < lattice.cells; cell++) {
            const size_t region = blocked[cell] ? 0 : flood(&lattice, blocked, cell);
            open += region;
            if (region > largest) largest = region;
        }
        assert_between(largest * 0.01, 100, 400); // m2
        assert_between(largest, 0.98 * open, open);
    }
}

// Under an even sky, light from any side is that of the sky. A floor tints the lower half.
TEST(light_under_an_even_sky_follows_the_closed_form) {
    [[gnu::cleanup(sw_model_release)]] sw_model plain = {.frame.orientation = SW_NO_ROTATION,
                                                         .error = &error,
                                                         .bounds = {{-3, -3, -0.1f}, {3, 3, 0.5f}},
                                                         .to_sun = {0.6f, 0, 0.8f},
                                                         .skylight = {2, 2, 2}};
    sw_add_box(&plain, (sw_box){{-3, -3, -0.1f}, {3, 3, 0}}, (sw_material){.colour = {0, 0.5f, 1}});
    sw_add_sheet(&plain, (sw_vec3[]){{1, 0, 0.4f}, {2, 0, 0.4f}, {1, 1, 0.4f}, {2, 1, 0.4f}},
                 (sw_material){});
    [[gnu::cleanup(sw_sun_release)]] sw_sun sun = {};
    [[gnu::cleanup(sw_light_release)]] sw_light light = {};
    assert_ok(sw_sun_cast(&sun, &plain, &error) && sw_light_solve(&light, &plain, &sun, nullptr, &error),
              error);
    const sw_vec3 up = {0, 0, 1}, point = {0, 0, 0.2f};
    assert_near(sw_distance(sw_light_at(&light, point, up), (sw_vec3){2, 2, 2}), 0, 0.05);
    assert_near(sw_distance(sw_light_at(&light, point, (sw_vec3){0, 0, -1}), (sw_vec3){0, 1, 2}), 0, 0.05);
    assert_near(sw_distance(sw_light_at(&light, point, (sw_vec3){1, 0, 0}), (sw_vec3){1, 1.5f, 2}), 0, 0.05);
    assert_near(sw_sun_share(&sun, (sw_vec3){0.62f, 0.5f, 0}, up), 0.8, 1e-6);
    assert_near(sw_sun_share(&sun, (sw_vec3){0.78f, 0.5f, 0}, up), 0, 1e-6);
}

TEST(names_are_checked_and_fingerprinted) {
    uint64_t first, again, second;
    assert_ok(sw_splats_fingerprint("builtin:indoor-7", 0, &first, &error) &&
                  sw_splats_fingerprint("Builtin:Indoor-07", 0, &again, &error) &&
                  sw_splats_fingerprint("builtin:indoor-8", 0, &second, &error),
              error);
    assert_true(first == again && first != second);
    static const char *const WRONG[] = {"builtin:",          "builtin:indoor-",
                                        "builtin:indoor--1", "builtin:indoor-1x",
                                        "builtin:moon-1",    "builtin:indoor-99999999999999999999"};
    for (size_t i = 0; i < SW_COUNT(WRONG); i++)
        assert_refused(sw_splats_read(WRONG[i], 0, nullptr, &error), error, "use builtin:indoor-N");
    assert_refused(sw_splats_read("builtin:indoor-0", 1, nullptr, &error), error, "no level 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_gives_the_same_bits_everywhere),
        cmocka_unit_test(the_splats_are_valid_and_the_floor_is_dense),
        cmocka_unit_test(rendered_depth_agrees_with_the_triangles),
        cmocka_unit_test(surfaces_have_no_holes_from_close_by),
        cmocka_unit_test(every_house_is_one_closed_and_connected_space),
        cmocka_unit_test(light_under_an_even_sky_follows_the_closed_form),
        cmocka_unit_test(names_are_checked_and_fingerprinted),
    };
    return cmocka_run_group_tests(tests, build_world, release_world);
}
