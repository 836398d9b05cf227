#include "core/random.h"
#include "scenes/meshes/mesh.h"
#include "sdf/grid.h"
#include "tests/support/check.h"

#include <string.h>

static const sw_grid GRID = {{-0.4f, 0.3f, 1}, 0.1f, {13, 11, 9}};

// By separating axes: the widest gap between a triangle and a voxel, in m. Negative where they overlap.
static double gap_between(const sw_vec3 *corner, sw_vec3 centre) {
    static const sw_vec3 UNIT[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sw_vec3 axis[13] = {UNIT[0], UNIT[1], UNIT[2],
                        sw_cross(sw_sub(corner[1], corner[0]), sw_sub(corner[2], corner[0]))};
    for (int i = 0; i < 9; i++)
        axis[4 + i] = sw_cross(UNIT[i / 3], sw_sub(corner[(i + 1) % 3], corner[i % 3]));
    double widest = -INFINITY;
    for (int i = 0; i < 13; i++) {
        const sw_vec3 along = sw_unit(axis[i]);
        if (sw_length(along) == 0) continue;
        const double reach = GRID.voxel / 2 * (fabsf(along.x) + fabsf(along.y) + fabsf(along.z));
        double low = INFINITY, high = -INFINITY;
        for (int j = 0; j < 3; j++) {
            const double at = sw_dot(sw_sub(corner[j], centre), along);
            low = fmin(low, at), high = fmax(high, at);
        }
        widest = fmax(widest, fmax(low - reach, -reach - high));
    }
    return widest;
}

static sw_vec3 near(sw_random *random, sw_vec3 point, float reach) {
    point.x += sw_random_between(random, -reach, reach);
    point.y += sw_random_between(random, -reach, reach);
    point.z += sw_random_between(random, -reach, reach);
    return point;
}

TEST(the_solid_voxels_are_those_that_a_triangle_touches) {
    sw_random random = {1};
    sw_error error;
    size_t touched = 0;
    for (int trial = 0; trial < 1200; trial++) {
        const sw_vec3 middle = near(&random, (sw_vec3){0.2f, 0.8f, 1.4f}, 0.7f);
        sw_vec3 corner[3];
        for (int i = 0; i < 3; i++) corner[i] = near(&random, middle, (float[]){0.03f, 0.3f, 3}[trial % 3]);
        if (trial % 10 == 0) corner[2] = corner[1];
        const sw_mesh mesh = {3, 1, corner, (uint32_t[][3]){{0, 1, 2}}};
        SW_AUTO_FREE uint8_t *solid = sw_solid_from_mesh(&GRID, &mesh, &(sw_work){1}, &error);
        assert_ok(solid, error);
        for (size_t i = 0; i < sw_grid_count(&GRID); i++) {
            const double gap = gap_between(corner, sw_grid_centre(&GRID, i % 13, i / 13 % 11, i / 13 / 11));
            if (fabs(gap) > 1e-5) assert_int_equal(solid[i], gap < 0);
            touched += solid[i];
        }
    }
    assert_true(touched > 5000);
}

TEST(a_triangle_the_size_of_a_continent_fills_one_layer) {
    const sw_mesh mesh = {3, 1, (sw_vec3[]){{-1e7f, -1e7f, 1.3f}, {1e7f, -1e7f, 1.3f}, {0, 1e7f, 1.3f}},
                          (uint32_t[][3]){{0, 1, 2}}};
    sw_error error;
    SW_AUTO_FREE uint8_t *solid = sw_solid_from_mesh(&GRID, &mesh, &(sw_work){3}, &error);
    assert_ok(solid, error);
    for (size_t i = 0; i < sw_grid_count(&GRID); i++)
        assert_int_equal(solid[i], i / sw_grid_layer(&GRID) == 3);
}

TEST(a_triangle_with_no_such_vertex_is_refused) {
    const sw_mesh mesh = {3, 1, (sw_vec3[3]){}, (uint32_t[][3]){{0, 1, 3}}};
    sw_error error;
    assert_refused(sw_solid_from_mesh(&GRID, &mesh, nullptr, &error), error, "Triangle 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solid_voxels_are_those_that_a_triangle_touches),
        cmocka_unit_test(a_triangle_the_size_of_a_continent_fills_one_layer),
        cmocka_unit_test(a_triangle_with_no_such_vertex_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
