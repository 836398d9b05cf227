#include "core/random.h"
#include "scenes/splats.h"
#include "scenes/surface.h"
#include "tests/support/check.h"

static sw_error error;

constexpr float BORDER = 0.713f; // m along x: black before it, white after
constexpr float HIDDEN = 1.63f;  // m along x

static bool paint(const void *, const sw_surface_point *point, sw_vec3 *colour) {
    *colour = point->position.x < BORDER ? (sw_vec3){} : (sw_vec3){1, 1, 1};
    return point->position.x < HIDDEN;
}

static sw_splats *fit(sw_vec3 b, sw_vec3 c, sw_vec3 d) {
    const sw_patch patch = {{{}, b, c, d}, .widest = 0.13f, .finest = 0.01f, .overhang = 0.02f};
    sw_splats *splats = sw_surface_to_splats(&(sw_surface){&patch, 1, .paint = paint}, nullptr, &error);
    assert_ok(splats, error);
    return splats;
}

typedef struct sight {
    double cover, grey;
} sight;

static sight look_down(const sw_splats *splats, float x, float y) {
    double clear = 1, weight = 0, grey = 0;
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        const sw_vec3 local = sw_unrotate(splat->rotation, sw_sub((sw_vec3){x, y}, splat->centre));
        const double alpha =
            expf(-(sw_square(local.x / splat->sigma.x) + sw_square(local.y / splat->sigma.y)) / 2);
        clear *= 1 - alpha;
        weight += alpha;
        grey += alpha * splat->colour[0];
    }
    return (sight){1 - clear, grey / weight};
}

TEST(a_rectangle_is_covered_in_its_colours_by_few_splats) {
    SW_AUTO(sw_splats) *splats = fit((sw_vec3){2, 0}, (sw_vec3){0, 1}, (sw_vec3){2, 1});
    assert_between(splats->count, 100, 1600); // a grid at the finest spacing would take 16,300
    sw_random random = {1};
    for (int i = 0; i < 2000; i++) {
        const float x = sw_random_between(&random, 0.01f, HIDDEN - 0.02f),
                    y = sw_random_between(&random, 0.01f, 0.99f);
        const sight seen = look_down(splats, x, y);
        assert_between(seen.cover, 0.96, 1);
        if (fabsf(x - BORDER) > 0.05f) assert_near(seen.grey, x > BORDER, 0.1);
        assert_between(look_down(splats, x, -0.03f).cover, 0, 0.1);
        assert_between(look_down(splats, HIDDEN + 0.08f, y).cover, 0, 0.1);
    }
}

TEST(a_slanted_triangle_has_no_holes) {
    const sw_vec3 b = {0.5f, 0.1f}, c = {1.2f, 0.9f};
    SW_AUTO(sw_splats) *splats = fit(b, c, c);
    sw_random random = {2};
    for (int i = 0; i < 2000; i++) {
        const float u = sw_random_between(&random, 0.05f, 0.95f), v = sw_random_between(&random, 0.02f, 0.9f);
        const sw_vec3 point = sw_lerp(sw_scale(b, u), c, v);
        assert_between(look_down(splats, point.x, point.y).cover, 0.96, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_is_covered_in_its_colours_by_few_splats),
        cmocka_unit_test(a_slanted_triangle_has_no_holes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
