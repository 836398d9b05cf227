// What is seen is hit: floaters go, thin and large things stay, and a sky is only drawn.
#include "core/random.h"
#include "sdf/grid.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

static sw_error error;
static const sw_vec3 corridor = {22, 1.2f, 2.4f};

static sw_splat ball(sw_vec3 centre, float sigma, float opacity) {
    return (sw_splat){centre, {sigma, sigma, sigma}, SW_NO_ROTATION, opacity};
}

static void add_ball(sw_splats *splats, sw_vec3 centre, float sigma, float opacity) {
    *add_splats(splats, 1) = ball(centre, sigma, opacity);
}

static sw_vec3 scatter(sw_random *random, sw_vec3 centre, float reach) {
    centre.x += sw_random_between(random, -reach, reach);
    centre.y += sw_random_between(random, -reach, reach);
    centre.z += sw_random_between(random, -reach, reach);
    return centre;
}

TEST(twenty_floaters_leave_a_corridor_as_it_was) {
    SW_AUTO(sw_scene) *clean = prepare_splats(room_splats(corridor, 0.05f));
    sw_splats *splats = room_splats(corridor, 0.05f);
    sw_random random = {1};
    for (int i = 0; i < 20; i++) {
        const sw_vec3 centre = scatter(&random, (sw_vec3){1.5f + i, 0.6f, 0.7f + 0.25f * (i % 5)}, 0.08f);
        const int members = i % 4 ? 1 : 12;
        for (int k = 0; k < members; k++)
            add_ball(splats, scatter(&random, centre, 0.04f), members > 1 ? 0.02f : 0.01f + 0.0045f * i,
                     0.95f);
    }
    add_ball(splats, (sw_vec3){0, 0, 500}, 20, 1);
    splats->backdrop_count = 1;
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_int_equal(scene->placement.floaters, 20);
    assert_int_equal(scene->splats->count, clean->splats->count + 1);
    assert_near(scene->splats->splat[clean->splats->count].centre.z, 500, 0);
    assert_memory_equal(&scene->sdf->grid, &clean->sdf->grid, sizeof(sw_grid));
    assert_memory_equal(scene->flyable, clean->flyable, sw_grid_count(&clean->sdf->grid));
}

TEST(view_dependent_colour_stays_with_its_splat) {
    sw_splats *splats = sw_splats_create(0, 0, &error);
    add_ball(splats, (sw_vec3){2, 2, 1}, 0.04f, 1);
    add_box(splats, (sw_box){{}, {4, 4, 3}}, 0.1f);
    splats->sh_degree = 1, splats->sh = SW_NEW(_Float16, 9 * splats->count, &error);
    for (size_t i = 0; i < splats->count; i++) splats->sh[9 * i + 8] = splats->splat[i].centre.x;
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_int_equal(scene->placement.floaters, 1);
    for (size_t i = 0; i < scene->splats->count; i++)
        assert_near(scene->splats->sh[9 * i + 8], scene->splats->splat[i].centre.x, 0.002);
}

TEST(large_or_finely_captured_things_in_the_air_stay_solid) {
    sw_splats *splats = room_splats((sw_vec3){12, 4, 3}, 0.1f);
    add_box(splats, (sw_box){{2, 1.7f, 1}, {2.6f, 2.3f, 1.6f}}, 0.3f);
    add_box(splats, (sw_box){{3.9f, 1.9f, 1.2f}, {4.1f, 2.1f, 1.4f}}, 0.02f);
    add_ball(splats, (sw_vec3){6, 2, 1.3f}, 0.3f, 0.99f);
    add_ball(splats, (sw_vec3){8, 2, 1.3f}, 0.2f, 0.99f);
    add_panel(splats, (sw_vec3){10, 1.8f, 1.1f}, (sw_vec3){0, 0.4f, 0}, (sw_vec3){0, 0, 0.4f}, 1,
              (sw_vec3){});
    const size_t count = splats->count;
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_int_equal(scene->splats->count, count);
    for (int x = 2; x <= 10; x += 2)
        assert_between(sw_sdf_distance(scene->sdf, (sw_vec3){x, 2, 1.3f}), -1, 0.06);
}

// Each is as opaque as a pole of 2 cm and no more, and they cross the voxels at every offset.
TEST(thin_poles_are_solid_wherever_they_stand) {
    sw_splats *splats = room_splats((sw_vec3){12, 4, 3}, 0.1f);
    sw_vec3 foot[10], lean[10];
    for (int i = 0; i < 10; i++) {
        foot[i] = (sw_vec3){1 + 1.01f * i, 2 + 0.01f * i, 0}, lean[i] = (sw_vec3){0, i % 3 ? 0 : 0.3f, 1};
        const float sigma = i % 2 ? 0.01f : 0.005f, spacing = 2 * SW_PI * sigma * sigma / 0.02f;
        for (int k = 0; k * spacing < 3; k++)
            add_ball(splats, sw_add_scaled(foot[i], lean[i], k * spacing), sigma, 0.9f);
    }
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_int_equal(scene->placement.floaters, 0);
    for (int i = 0; i < 10; i++)
        for (int k = 10; k < 50; k++)
            assert_between(sw_sdf_distance(scene->sdf, sw_add_scaled(foot[i], lean[i], 0.05f * k)), -1, 0.08);
}

static void add_sphere(sw_splats *splats, sw_vec3 centre, float radius, int count, float lowest) {
    sw_splat *added = add_splats(splats, count);
    for (int i = 0; i < count; i++) {
        const float z = sw_mix(lowest, 1, (i + 0.5f) / count), ring = sqrtf(1 - z * z), angle = 2.39996f * i;
        added[i] =
            ball(sw_add_scaled(centre, (sw_vec3){ring * sw_cos(angle), ring * sw_sin(angle), z}, radius),
                 radius / 50, 0.98f);
    }
}

TEST(a_sky_shell_becomes_the_backdrop) {
    SW_AUTO(sw_scene) *clean = furnished_room();
    static const struct {
        float radius, lowest;
        int count;
    } shells[] = {{240, -1, 10'242}, {25, -1, 60'000}, {100, 0, 3000}};
    for (size_t i = 0; i < SW_COUNT(shells); i++) {
        sw_splats *splats = furnished_room_splats();
        add_sphere(splats, (sw_vec3){}, shells[i].radius, shells[i].count, shells[i].lowest);
        SW_AUTO(sw_scene) *scene = prepare_splats(splats);
        assert_int_equal(scene->splats->backdrop_count, shells[i].count);
        assert_int_equal(scene->splats->count, clean->splats->count + shells[i].count);
        assert_near(scene->placement.size.x, 8, 0.1);
        assert_memory_equal(&scene->sdf->grid, &clean->sdf->grid, sizeof(sw_grid));
    }
}

TEST(a_dome_over_a_floor_is_no_sky) {
    sw_splats *splats = sw_splats_create(0, 0, &error);
    add_panel(splats, (sw_vec3){-5, -5, 0}, (sw_vec3){10}, (sw_vec3){0, 10}, 0.1f, (sw_vec3){});
    add_sphere(splats, (sw_vec3){}, 5, 30'000, 0);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_int_equal(scene->splats->backdrop_count, 0);
}

TEST(strays_a_kilometre_away_and_a_vast_splat_leave_the_grid_fitting_the_room) {
    SW_AUTO(sw_scene) *clean = prepare_splats(room_splats((sw_vec3){4, 4, 3}, 0.1f));
    sw_splats *splats = room_splats((sw_vec3){4, 4, 3}, 0.1f);
    for (int axis = 0; axis < 3; axis++)
        add_ball(splats, sw_scale((sw_vec3){axis == 0, axis == 1, axis == 2}, 1000), 0.1f, 1);
    add_ball(splats, (sw_vec3){2, 2, 1}, 200, 1);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    assert_memory_equal(&scene->sdf->grid, &clean->sdf->grid, sizeof(sw_grid));
    assert_between(scene->sdf->grid.size[0], 40, 92);
    assert_near(scene->navigable_area, clean->navigable_area, 0);
    assert_near(scene->placement.size.y, 4, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_floaters_leave_a_corridor_as_it_was),
        cmocka_unit_test(view_dependent_colour_stays_with_its_splat),
        cmocka_unit_test(large_or_finely_captured_things_in_the_air_stay_solid),
        cmocka_unit_test(thin_poles_are_solid_wherever_they_stand),
        cmocka_unit_test(a_sky_shell_becomes_the_backdrop),
        cmocka_unit_test(a_dome_over_a_floor_is_no_sky),
        cmocka_unit_test(strays_a_kilometre_away_and_a_vast_splat_leave_the_grid_fitting_the_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
