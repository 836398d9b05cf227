#include "core/random.h"
#include "sdf/field.h"
#include "tests/support/check.h"

static sw_error error;

static sw_vec3 centre_of(const sw_grid *grid, size_t i) {
    return sw_grid_centre(grid, i % grid->size[0], i / grid->size[0] % grid->size[1],
                          i / sw_grid_layer(grid));
}

static double brute_force(const sw_grid *grid, const uint8_t *solid, size_t voxel) {
    double nearest = grid->voxel * sw_length((sw_vec3){grid->size[0], grid->size[1], grid->size[2]});
    for (size_t i = 0; i < sw_grid_count(grid); i++)
        if (!solid[i] != !solid[voxel])
            nearest = fmin(nearest, sw_distance(centre_of(grid, i), centre_of(grid, voxel)));
    return (solid[voxel] ? -1 : 1) * (nearest - grid->voxel / 2);
}

TEST(random_grids_agree_with_brute_force) {
    static const float shares[] = {0, 0.003f, 0.03f, 0.5f, 0.97f, 0.997f, 1};
    sw_random random = {1};
    for (int round = 0; round < 140; round++) {
        sw_grid grid = {{-1, 2, 0.5f}, 0.25f};
        for (int axis = 0; axis < 3; axis++)
            grid.size[axis] = 1 + sw_random_below(&random, axis == round % 3 ? 40 : 8);
        uint8_t solid[40 * 8 * 8];
        for (size_t i = 0; i < sw_grid_count(&grid); i++)
            solid[i] = sw_random_unit(&random) < shares[round % SW_COUNT(shares)] ? 1 + i % 255 : 0;
        SW_AUTO(sw_sdf) *sdf = sw_sdf_create(&grid, solid, &(sw_work){.threads = 1 + round % 4}, &error);
        assert_ok(sdf, error);
        for (size_t i = 0; i < sw_grid_count(&grid); i++) {
            const double truth = brute_force(&grid, solid, i);
            assert_near(sdf->distance[i], truth, 1e-5);
            assert_near(sw_sdf_distance(sdf, centre_of(&grid, i)), truth, 1e-5);
        }
    }
}

TEST(the_longest_grid_does_not_overflow) {
    const sw_grid grid = {{}, 1, {SW_MAX_GRID_SIDE, 2, 2}};
    static const uint8_t solid[SW_MAX_GRID_SIDE * 4] = {1};
    SW_AUTO(sw_sdf) *sdf = sw_sdf_create(&grid, solid, nullptr, &error);
    assert_ok(sdf, error);
    assert_near(sdf->distance[SW_COUNT(solid) - 1], SW_MAX_GRID_SIDE - 1.5, 0.01);
}

// A ball of radius 1 m around the world's origin.
static sw_sdf *ball(void) {
    const sw_grid grid = {{-2, -2.1f, -2.2f}, 0.05f, {81, 83, 87}};
    SW_AUTO_FREE uint8_t *solid = SW_NEW(uint8_t, sw_grid_count(&grid), &error);
    for (size_t i = 0; i < sw_grid_count(&grid); i++) solid[i] = sw_length(centre_of(&grid, i)) < 1;
    sw_sdf *sdf = sw_sdf_create(&grid, solid, nullptr, &error);
    assert_ok(sdf, error);
    return sdf;
}

TEST(a_ball_has_the_distance_and_gradient_of_its_formula) {
    SW_AUTO(sw_sdf) *sdf = ball();
    sw_random random = {2};
    for (int i = 0; i < 20'000; i++) {
        sw_vec3 point;
        point.x = sw_random_between(&random, -1.9f, 1.9f);
        point.y = sw_random_between(&random, -1.9f, 1.9f);
        point.z = sw_random_between(&random, -1.9f, 1.9f);
        assert_near(sw_sdf_distance(sdf, point), sw_length(point) - 1, 0.04);
        // From 0.3 m, steps of 0.04 m in the surface can turn the way to the nearest voxel by 0.45 rad.
        if (sw_length(point) > 1.3f) assert_near(sw_dot(sw_sdf_gradient(sdf, point), sw_unit(point)), 1, 0.1);
    }
}

TEST(the_gradient_is_the_slope_of_the_distance) {
    SW_AUTO(sw_sdf) *sdf = ball();
    for (size_t i = 0; i < sw_grid_count(&sdf->grid); i += 97) {
        const sw_vec3 point = sw_add(centre_of(&sdf->grid, i), (sw_vec3){0.01f, 0.02f, 0.035f});
        if (point.x > 2 || point.y > 2 || point.z > 2.1f) continue;
        const sw_vec3 along = {i % 3 == 0, i % 3 == 1, i % 3 == 2};
        const float rise = sw_sdf_distance(sdf, sw_add_scaled(point, along, 0.005f)) -
                           sw_sdf_distance(sdf, sw_add_scaled(point, along, -0.005f));
        assert_near(sw_dot(sw_sdf_gradient(sdf, point), along), rise / 0.01, 1e-3);
    }
}

TEST(points_outside_take_the_nearest_value_inside) {
    SW_AUTO(sw_sdf) *sdf = ball();
    assert_near(sw_sdf_distance(sdf, (sw_vec3){1e30f, 0, 0}), 1, 0.04);
    assert_near(sw_sdf_distance(sdf, (sw_vec3){0, -INFINITY, 0}), 1.1, 0.04);
    assert_near(sw_sdf_distance(sdf, (sw_vec3){0, 0, NAN}), 1.2, 0.04);
    assert_near(sw_sdf_gradient(sdf, (sw_vec3){INFINITY, 0, 0}).x, 1, 0.01);
    assert_true(sw_is_finite(sw_sdf_gradient(sdf, (sw_vec3){NAN, NAN, NAN})));
}

TEST(a_bad_grid_is_refused) {
    const uint8_t solid[1] = {};
    assert_refused(sw_sdf_create(&(sw_grid){{}, 0, {1, 1, 1}}, solid, nullptr, &error), error, "voxel");
    assert_refused(sw_sdf_create(&(sw_grid){{NAN}, 1, {1, 1, 1}}, solid, nullptr, &error), error, "origin");
    assert_refused(sw_sdf_create(&(sw_grid){{}, 1, {1, 0, 1}}, solid, nullptr, &error), error, "size[1]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_grids_agree_with_brute_force),
        cmocka_unit_test(the_longest_grid_does_not_overflow),
        cmocka_unit_test(a_ball_has_the_distance_and_gradient_of_its_formula),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_distance),
        cmocka_unit_test(points_outside_take_the_nearest_value_inside),
        cmocka_unit_test(a_bad_grid_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
