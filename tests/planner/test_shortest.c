// Shortest lengths against geometry. In a box scene the airspace begins 0.2 m from any face.
#include "core/memory.h"
#include "core/random.h"
#include "splatwing/planner.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

constexpr sw_vec3 HALL = {12, 10, 3};
constexpr double KEEP_OFF = 0.2; // m

typedef struct place {
    sw_scene *scene;
    sw_airspace *airspace;
} place;

static place place_with(const sw_box *boxes, size_t count, float hull_radius) {
    sw_error error;
    sw_scene *scene = box_scene(HALL, boxes, count);
    sw_airspace *airspace =
        sw_airspace_create(scene->sdf, scene->flyable, scene->ground, hull_radius, nullptr, &error);
    assert_ok(airspace, error);
    return (place){scene, airspace};
}

static void leave(place *p) {
    sw_airspace_destroy(p->airspace);
    box_scene_destroy(p->scene);
}

static float shortest(const place *p, sw_vec3 start, sw_vec3 goal, float longest) {
    sw_error error;
    float length;
    assert_ok(sw_shortest_length(p->airspace, start, goal, longest, &length, &error), error);
    return length;
}

// In a plane, from a point `back` before a wall's face and `short_of` its end: a tangent, then an arc round
// the corner.
static double to_wall_end(double back, double short_of) {
    const double distance = hypot(back, short_of);
    return sqrt(distance * distance - KEEP_OFF * KEEP_OFF) +
           KEEP_OFF * (atan2(short_of, back) + asin(KEEP_OFF / distance));
}

TEST(in_the_open_it_is_the_straight_line) {
    [[gnu::cleanup(leave)]] place p = place_with(nullptr, 0, 0.2f);
    assert_near(shortest(&p, (sw_vec3){1, 1, 0.5f}, (sw_vec3){8, 5, 1.5f}, INFINITY), sqrt(66), 1e-5);
    assert_true(shortest(&p, (sw_vec3){1, 1, 0.5f}, (sw_vec3){8, 5, 1.5f}, 8) == INFINITY);
    assert_near(sw_airspace_depth(p.airspace, (sw_vec3){6, 5, 0.7f}), 0.5, 1e-4);
    assert_near(sw_airspace_depth(p.airspace, (sw_vec3){6, 5, 9}), -7, 1e-4);
}

TEST(round_a_wall_it_takes_the_nearer_end_and_climbs_evenly) {
    [[gnu::cleanup(leave)]] place p = place_with(&(sw_box){{6, 2, 0}, {6.2f, 8, 3}}, 1, 0.2f);
    sw_random random = {1};
    for (int i = 0; i < 60; i++) {
        sw_vec3 ends[2];
        for (int side = 0; side < 2; side++) {
            ends[side].x = 6.1f + (side ? 1 : -1) * sw_random_between(&random, 0.5f, 5);
            ends[side].y = sw_random_between(&random, 2.5f, 7.5f);
            ends[side].z = sw_random_between(&random, 0.3f, 1.9f);
        }
        const double before = 6 - ends[0].x, beyond = ends[1].x - 6.2;
        const double level =
            0.2 + fmin(to_wall_end(before, ends[0].y - 2) + to_wall_end(beyond, ends[1].y - 2),
                       to_wall_end(before, 8 - ends[0].y) + to_wall_end(beyond, 8 - ends[1].y));
        assert_near(shortest(&p, ends[0], ends[1], INFINITY) / hypot(level, ends[1].z - ends[0].z), 1, 0.02);
    }
}

TEST(over_a_low_wall_it_crosses_at_a_slant) {
    [[gnu::cleanup(leave)]] place p = place_with(&(sw_box){{6, 0, 0}, {6.4f, 10, 1.5f}}, 1, 0.2f);
    const double across = to_wall_end(1, 1) + 0.4 + to_wall_end(2, 1.2);
    assert_near(shortest(&p, (sw_vec3){5, 2, 0.5f}, (sw_vec3){8.4f, 7, 0.3f}, INFINITY) / hypot(across, 5), 1,
                0.01);
}

TEST(a_gap_is_used_only_by_a_hull_that_fits) {
    for (int offset = 0; offset < 2; offset++) {
        const float y = 4 + 0.1f * offset;
        const sw_box walls[] = {{{6, 0, 0}, {6.2f, y, 3}}, {{6, y + 0.5f, 0}, {6.2f, 10, 3}}};
        [[gnu::cleanup(leave)]] place small = place_with(walls, 2, 0.2f), large = place_with(walls, 2, 0.3f);
        const sw_vec3 start = {4, 1, 1}, goal = {8.2f, 1, 1};
        assert_near(shortest(&small, start, goal, INFINITY) / (2 * to_wall_end(2, y - 1) + 0.2), 1, 0.02);
        assert_true(shortest(&large, start, goal, INFINITY) == INFINITY);
    }
}

TEST(a_hull_that_fits_nowhere_is_refused) {
    sw_error error;
    sw_scene *scene = box_scene((sw_vec3){2, 2, 2}, nullptr, 0);
    assert_refused(sw_airspace_create(scene->sdf, scene->flyable, scene->ground, 1, nullptr, &error), error,
                   "no room for a hull of radius 1 m");
    box_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_open_it_is_the_straight_line),
        cmocka_unit_test(round_a_wall_it_takes_the_nearer_end_and_climbs_evenly),
        cmocka_unit_test(over_a_low_wall_it_crosses_at_a_slant),
        cmocka_unit_test(a_gap_is_used_only_by_a_hull_that_fits),
        cmocka_unit_test(a_hull_that_fits_nowhere_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
