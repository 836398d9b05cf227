#include "core/random.h"
#include "scenes/splats.h"
#include "sdf/grid.h"
#include "tests/support/check.h"

static sw_error error;
static const sw_grid grid = {{-2, -2, -2}, 0.1f, {41, 41, 41}};

static uint8_t *solid_of(sw_splat *splat, size_t count, int threads) {
    const sw_splats splats = {.count = count, .splat = splat};
    uint8_t *solid = sw_solid_from_splats(&grid, &splats, &(sw_work){.threads = threads}, &error);
    assert_ok(solid, error);
    return solid;
}

static int count_solid(sw_splat *splat, size_t count) {
    SW_AUTO_FREE uint8_t *solid = solid_of(splat, count, 1);
    int sum = 0;
    for (size_t i = 0; i < sw_grid_count(&grid); i++) sum += solid[i];
    return sum;
}

TEST(small_splats_add_up_to_a_fifth_of_a_face) {
    // Each covers 0.5 x 2 pi x 0.08 x 0.05 = 0.01257 of a face, so it takes 16.
    sw_splat splat[16];
    for (int i = 0; i < 16; i++)
        splat[i] = (sw_splat){{1, 1, 1}, {0.005f, 0.001f, 0.008f}, SW_NO_ROTATION, 0.5f};
    assert_int_equal(count_solid(splat, 15), 0);
    assert_int_equal(count_solid(splat, 16), 1);
}

TEST(a_flat_splat_is_solid_where_its_opacity_passes_a_fifth) {
    // The second is cut by the grid's edge, through its centre.
    for (int cut = 0; cut <= 1; cut++) {
        sw_splat layers[10]; // of 0.6 in all; the rim of one alone is ragged by a sample either way
        for (int i = 0; i < 10; i++)
            layers[i] = (sw_splat){{cut ? 2.05f : 0, 0, 0}, {0.8f, 0.5f, 0.001f}, SW_NO_ROTATION, 0.06f};
        const double voxels = 2 * M_PI * 8 * 5 * log(0.6 / 0.2) / (1 + cut);
        assert_near(count_solid(layers, 10), voxels, 0.05 * voxels);
    }
}

TEST(a_huge_tilted_splat_has_no_holes) {
    const sw_quat tilt = sw_quat_about(sw_unit((sw_vec3){1, 2, 0}), 0.4f);
    const sw_vec3 normal = sw_rotate(tilt, (sw_vec3){0, 0, 1});
    SW_AUTO_FREE uint8_t *solid = solid_of(&(sw_splat){{}, {200, 200, 0.001f}, tilt, 1}, 1, 1);
    for (int y = 0; y < 41; y++)
        for (int x = 0; x < 41; x++) {
            int thickness = 0;
            for (int z = 0; z < 41; z++) {
                if (!solid[sw_grid_index(&grid, x, y, z)]) continue;
                thickness++;
                assert_near(sw_dot(sw_grid_centre(&grid, x, y, z), normal), 0, 0.087);
            }
            assert_between(thickness, 1, 2);
        }
}

TEST(haze_backdrops_and_absurd_splats_are_not_solid) {
    sw_splat splat[] = {{{}, {1, 1, 1}, SW_NO_ROTATION, 1},
                        {{}, {200, 200, 200}, SW_NO_ROTATION, 1},
                        {{}, {3e38f, 3e38f, 3e38f}, SW_NO_ROTATION, 1},
                        {{3e38f, -3e38f, 0}, {1, 1, 0}, SW_NO_ROTATION, 1},
                        {{}, {}, SW_NO_ROTATION, 1},
                        {{}, {1, 1, 0}, SW_NO_ROTATION, 1}};
    assert_int_equal(count_solid(splat, 5), 0);
    assert_true(count_solid(splat, 6) > 500);
    const sw_splats with_backdrop = {.count = 6, .backdrop_count = 1, .splat = splat};
    SW_AUTO_FREE uint8_t *solid = sw_solid_from_splats(&grid, &with_backdrop, nullptr, &error);
    SW_AUTO_FREE uint8_t *without = solid_of(splat, 5, 1);
    assert_memory_equal(solid, without, sw_grid_count(&grid));
}

// Unlimited, these would take 3 x 10^9 samples.
TEST(a_great_many_huge_splats_share_a_budget) {
    SW_AUTO(sw_splats) *splats = sw_splats_create(200'000, 0, &error);
    for (size_t i = 0; i < splats->count; i++)
        splats->splat[i] = (sw_splat){{}, {50, 50, 0}, SW_NO_ROTATION, 1};
    assert_int_equal(count_solid(splats->splat, splats->count), 41 * 41);
}

TEST(threads_change_nothing) {
    SW_AUTO(sw_splats) *splats = sw_splats_create(60'000, 0, &error);
    sw_random random = {3};
    for (size_t i = 0; i < splats->count; i++) {
        float v[7];
        for (int k = 0; k < 7; k++) v[k] = sw_random_normal(&random);
        splats->splat[i] = (sw_splat){{v[0], v[1], v[2]},
                                      {0.02f * sw_exp(v[3]), 0.02f * sw_exp(v[4]), 0.002f},
                                      sw_quat_unit((sw_quat){v[5], v[6], 0, 1}),
                                      0.5f};
    }
    assert_between(count_solid(splats->splat, splats->count), 5'000, 50'000);
    SW_AUTO_FREE uint8_t *one = solid_of(splats->splat, splats->count, 1);
    SW_AUTO_FREE uint8_t *five = solid_of(splats->splat, splats->count, 5);
    assert_memory_equal(one, five, sw_grid_count(&grid));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_splats_add_up_to_a_fifth_of_a_face),
        cmocka_unit_test(a_flat_splat_is_solid_where_its_opacity_passes_a_fifth),
        cmocka_unit_test(a_huge_tilted_splat_has_no_holes),
        cmocka_unit_test(haze_backdrops_and_absurd_splats_are_not_solid),
        cmocka_unit_test(a_great_many_huge_splats_share_a_budget),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
