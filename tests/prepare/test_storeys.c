// Stairs, storeys, and the user's own limits.
#include "imaging/image.h"
#include "prepare/preview.h"
#include "sdf/grid.h"
#include "sim/task.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"
#include "tests/support/room.h"

static sw_error error;
constexpr float STOREY = 3; // m

static bool is_flyable(const sw_scene *scene, float x, float y, float z) {
    size_t voxel;
    return sw_grid_find(&scene->sdf->grid, (sw_vec3){x, y, z}, &voxel) && scene->flyable[voxel];
}

// A house of 10 x 6 m. From each storey, stairs 1.1 m wide climb along x from x = 2, by turns along the near
// and the far wall, behind a partition that ends as a railing.
static sw_splats *house_splats(int storeys, int steps, float tread, float spacing) {
    const sw_vec3 wood = {0.6f, 0.4f, 0.2f};
    const float rise = STOREY / steps, top = 2 + steps * tread;
    sw_splats *splats = room_splats((sw_vec3){10, 6, storeys * STOREY}, spacing);
    for (int storey = 1; storey < storeys; storey++) {
        const float y = storey % 2 ? 0 : 4.9f, rest = storey % 2 ? 1.1f : 0, z = storey * STOREY;
        for (int step = 0; step < steps; step++) {
            const sw_vec3 nose = {2 + step * tread, y, z - STOREY + (step + 1) * rise};
            add_panel(splats, nose, (sw_vec3){tread}, (sw_vec3){0, 1.1f}, spacing, wood);
            add_panel(splats, nose, (sw_vec3){0, 0, -rise}, (sw_vec3){0, 1.1f}, spacing, wood);
        }
        add_panel(splats, (sw_vec3){2, storey % 2 ? 1.1f : 4.9f, z - STOREY}, (sw_vec3){top - 2},
                  (sw_vec3){0, 0, STOREY + 1}, spacing, wood);
        add_box(splats, (sw_box){{0, rest, z - 0.3f}, {10, rest + 4.9f, z}}, spacing);
        add_box(splats, (sw_box){{0, y, z - 0.3f}, {2, y + 1.1f, z}}, spacing);
        add_box(splats, (sw_box){{top, y, z - 0.3f}, {10, y + 1.1f, z}}, spacing);
    }
    return splats;
}

TEST(every_storey_is_reached_by_shallow_and_steep_stairs_at_any_density) {
    static const struct {
        int steps;
        float tread, spacing;
    } stairs[] = {{20, 0.3f, 0.1f}, {17, 0.27f, 0.04f}, {15, 0.25f, 0.15f}, {15, 0.22f, 0.07f}};
    for (size_t i = 0; i < SW_COUNT(stairs); i++) {
        SW_AUTO(sw_scene) *scene =
            prepare_splats(house_splats(3, stairs[i].steps, stairs[i].tread, stairs[i].spacing));
        assert_between(scene->ground.layers, 3, 5); // stairs have a layer of their own
        assert_between(scene->navigable_area, 3 * 45, 3 * 54);
        for (int storey = 0; storey < 3; storey++) {
            const float z = storey * STOREY;
            assert_true(is_flyable(scene, 5, 3, z + 0.4f) && is_flyable(scene, 5, 3, z + 1.9f));
            assert_false(is_flyable(scene, 5, 3, z + 2.3f));
            const sw_vec3 at = sw_grid_coordinates(&scene->sdf->grid, (sw_vec3){5, 3});
            assert_near(sw_ground_under(&scene->ground, &scene->sdf->grid, at.x, at.y, z + 1), z, 0.01);
        }
        assert_true(is_flyable(scene, 2 + stairs[i].steps * stairs[i].tread / 2, 0.5f, STOREY / 2 + 1.2f));
        assert_between(scene->bounds.max.z, 7.9, 8.4);
    }
}

TEST(the_expert_flies_up_and_down_the_stairs) {
    SW_AUTO(sw_scene) *scene = prepare_splats(house_splats(2, 17, 0.27f, 0.1f));
    sw_task_def def = sw_task_def_default();
    def.min_length = 10, def.max_length = 25;
    SW_AUTO(sw_task) *task = sw_task_create(scene, &def, nullptr, &error);
    assert_ok(task, error);
    int up = 0, down = 0;
    for (int number = 0; number < 24; number++) {
        sw_flight *flight = sw_flight_create(task, number, &error);
        assert_ok(flight, error);
        assert_int_equal(flight->rejected, 0);
        const sw_vec3 first = flight->pose[0].position, last = flight->pose[flight->frames - 1].position;
        assert_between(sw_distance(last, flight->episode.goal), 0, 0.1);
        for (size_t i = 0; i < flight->frames; i++)
            assert_between(sw_sdf_distance(scene->sdf, flight->pose[i].position), def.vehicle.hull_radius, 3);
        up += first.z < STOREY && last.z > STOREY, down += first.z > STOREY && last.z < STOREY;
        sw_flight_destroy(flight);
    }
    assert_true(up >= 4 && down >= 4);
    audit_flights(scene, 16);
}

TEST(storeys_are_saved_and_each_has_its_map) {
    SW_AUTO(sw_scene) *scene = prepare_splats(house_splats(2, 17, 0.27f, 0.15f));
    assert_ok(sw_scene_save(scene, scratch_path("house.h5"), &error), error);
    SW_AUTO(sw_scene) *loaded = sw_scene_load(scratch_path("house.h5"), &error);
    assert_ok(loaded, error);
    sw_storeys storeys;
    assert_ok(sw_storeys_find(loaded, &storeys, &error), error);
    assert_int_equal(storeys.count, 2);
    assert_near(storeys.level[1], STOREY, 0.01);
    SW_AUTO(sw_image) *side = sw_side_view(loaded, 1000, loaded->sdf->grid.size[2], &error);
    SW_AUTO(sw_image) *preview = sw_scene_preview(loaded, nullptr, &error);
    assert_ok(side && preview, error);
    static const float heights[] = {1, 2.4f, 4, 5.5f};
    for (size_t i = 0; i < SW_COUNT(heights); i++) {
        const sw_vec3 at = sw_grid_coordinates(&loaded->sdf->grid, (sw_vec3){0.6f, 0, heights[i]});
        const sw_rgb pixel = ((sw_rgb *)side->rgb)[(side->height - 1 - (int)at.z) * side->width + (int)at.x];
        assert_int_equal(pixel.g > pixel.r, i % 2 == 0);
    }
}

TEST(the_band_and_the_bounds_limit_the_space) {
    SW_AUTO(sw_splats) *hall = room_splats((sw_vec3){30, 8, 7}, 0.2f);
    SW_AUTO(sw_scene) *scene = sw_scene_prepare(
        hall,
        &(sw_import_def){SW_UP_PLUS_Z, .band = {1.5f, 5}, .bounds = {{9.95f, -5, 0}, {15.05f, 4.05f, 9}}},
        nullptr, &error);
    assert_ok(scene, error);
    assert_near(sw_distance(scene->bounds.min, (sw_vec3){10, 0.3f, 1.5f}), 0, 1e-3);
    assert_near(sw_distance(scene->bounds.max, (sw_vec3){15, 4, 5}), 0, 1e-3);
    assert_between(scene->sdf->grid.size[0], 50, 150);
}

TEST(bounds_choose_a_storey) {
    SW_AUTO(sw_splats) *house = house_splats(2, 17, 0.27f, 0.15f);
    for (int storey = 0; storey < 2; storey++) {
        const sw_box bounds = {{0, 1.5f, storey * STOREY}, {10, 6, (storey + 1) * STOREY}};
        SW_AUTO(sw_scene) *scene =
            sw_scene_prepare(house, &(sw_import_def){SW_UP_PLUS_Z, .bounds = bounds}, nullptr, &error);
        assert_ok(scene, error);
        assert_true(is_flyable(scene, 5, 3, storey * STOREY + 1));
        assert_false(is_flyable(scene, 5, 3, (1 - storey) * STOREY + 1));
    }
}

TEST(rolling_ground_is_followed_and_the_tops_of_things_are_left_out) {
    sw_splats *splats = sw_splats_create(0, 0, &error);
    for (int x = 0; x < 30; x++) {
        const float z = 1.5f * sw_sin(x / 3.f), next = 1.5f * sw_sin((x + 1) / 3.f);
        add_panel(splats, (sw_vec3){x, 0, z}, (sw_vec3){1, 0, next - z}, (sw_vec3){0, 12}, 0.07f,
                  (sw_vec3){0, 1});
    }
    add_box(splats, (sw_box){{12, 6, -1.6f}, {17, 12, 1.5f}}, 0.07f);
    SW_AUTO(sw_scene) *scene = prepare_splats(splats);
    for (int x = 1; x < 30; x++) {
        const float z = 1.5f * sw_sin(x / 3.f);
        assert_true(is_flyable(scene, x, 3, z + 0.6f) && is_flyable(scene, x, 3, z + 1.8f));
        assert_false(is_flyable(scene, x, 3, z - 0.6f) || is_flyable(scene, x, 3, z + 2.4f));
    }
    assert_false(is_flyable(scene, 14.5f, 9, 2.5f));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_storey_is_reached_by_shallow_and_steep_stairs_at_any_density),
        cmocka_unit_test(the_expert_flies_up_and_down_the_stairs),
        cmocka_unit_test(storeys_are_saved_and_each_has_its_map),
        cmocka_unit_test(the_band_and_the_bounds_limit_the_space),
        cmocka_unit_test(bounds_choose_a_storey),
        cmocka_unit_test(rolling_ground_is_followed_and_the_tops_of_things_are_left_out),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
