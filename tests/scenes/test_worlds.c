#include "scenes/splats.h"
#include "scenes/worlds/bake.h"
#include "scenes/worlds/light.h"
#include "scenes/worlds/worlds.h"
#include "tests/support/check.h"

#include <string.h>

static sw_error error;

// The whole world, but with a few large splats and coarse light.
static sw_splats *bake_sketch(const char *name, int threads, sw_box *bounds) {
    [[gnu::cleanup(sw_model_release)]] sw_model model = {};
    assert_ok(sw_world_model(name, &model, &error), error);
    for (sw_patch *patch = model.patch; patch < model.patch + model.patches; patch++) {
        patch->widest = patch->widest_along_v = patch->finest = 15 * patch->widest;
        patch->overhang = INFINITY;
    }
    model.leaves = sw_min_size(model.leaves, 40'000);
    model.grain *= 3;
    *bounds = model.bounds;
    sw_splats *splats = sw_model_bake(&model, &(sw_work){.threads = threads}, &error);
    assert_ok(splats, error);
    return splats;
}

TEST(each_kind_gives_valid_splats_whatever_the_threads) {
    static const char *const NAMES[] = {"builtin:indoor-1", "builtin:urban-2", "builtin:forest-4"};
    for (size_t kind = 0; kind < SW_COUNT(NAMES); kind++) {
        sw_box bounds;
        SW_AUTO(sw_splats) *splats = bake_sketch(NAMES[kind], 1, &bounds);
        SW_AUTO(sw_splats) *again = bake_sketch(NAMES[kind], 3, &bounds);
        assert_int_equal(splats->count, again->count);
        assert_true(memcmp((const void *)splats->splat, (const void *)again->splat,
                           splats->count * sizeof(sw_splat)) == 0);
        assert_between(splats->backdrop_count, 100, splats->count - 10'000);
        for (size_t i = 0; i < splats->count; i++) {
            const sw_splat splat = splats->splat[i];
            assert_true(sw_is_finite(splat.centre) && sw_is_finite(splat.sigma));
            assert_near(sw_quat_length(splat.rotation), 1, 1e-4);
            assert_between(splat.colour[0] + splat.colour[1] + splat.colour[2], 0, 3.001);
            assert_true(sw_box_holds(bounds, splat.centre) == (i < splats->count - splats->backdrop_count));
        }
    }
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
    [[gnu::cleanup(sw_model_release)]] sw_model plain = {
        .frame.orientation = SW_NO_ROTATION,
        .error = &error,
        .bounds = {{-3, -3, -0.1f}, {3, 3, 0.5f}},
        .site = {{-3, -3, -0.1f}, {3, 3, 0.5f}},
        .grain = 1,
        .bounces = 4,
        .weather = {.to_sun = {0.6f, 0, 0.8f}, .skylight = {2, 2, 2}},
        .surroundings = {2, 2, 2}};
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

TEST(the_sets_have_the_published_proportions_and_share_no_world) {
    const char *const given[] = {"a.ply", "builtin:train", "Builtin:VAL", "builtin:test",
                                 "builtin:urban-999"};
    SW_AUTO_FREE sw_sources *all = sw_sources_expand(given, SW_COUNT(given), &error);
    assert_ok(all, error);
    assert_int_equal(all->count, 1 + 94 + 5 + 5 + 1);
    assert_string_equal(all->name[0], "a.ply");
    assert_string_equal(all->name[105], "builtin:urban-999");
    static const char *const KINDS[] = {":indoor-", ":urban-", ":forest-"};
    int count[3][3] = {};
    uint64_t hash[105];
    for (int i = 1; i < 105; i++) {
        assert_ok(sw_splats_fingerprint(all->name[i], 0, &hash[i], &error), error);
        for (int earlier = 1; earlier < i; earlier++) assert_true(hash[earlier] != hash[i]);
        for (int kind = 0; kind < 3; kind++)
            count[(i > 94) + (i > 99)][kind] += strstr(all->name[i], KINDS[kind]) != nullptr;
    }
    assert_memory_equal(count, ((int[]){18, 48, 28, 1, 2, 2, 1, 2, 2}), sizeof count);
    assert_refused(sw_splats_read("builtin:val", 0, nullptr, &error), error, "such as builtin:indoor-100");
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
        cmocka_unit_test(each_kind_gives_valid_splats_whatever_the_threads),
        cmocka_unit_test(every_house_is_one_closed_and_connected_space),
        cmocka_unit_test(light_under_an_even_sky_follows_the_closed_form),
        cmocka_unit_test(the_sets_have_the_published_proportions_and_share_no_world),
        cmocka_unit_test(names_are_checked_and_fingerprinted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
