// The expert in the two real captures, and in a built-in world.
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

static void audit(const char *source) {
    sw_error error;
    sw_scene *scene = sw_scene_open(source, &(sw_import_def){.up = SW_UP_PLUS_Z}, nullptr, nullptr, &error);
    assert_ok(scene, error);
    audit_flights(scene, 200);
    sw_scene_destroy(scene);
}

TEST(flights_in_the_showroom_keep_every_promise) { audit(shared_path("scenes/showroom")); }

TEST(flights_in_the_garden_keep_every_promise) { audit(shared_path("scenes/garden")); }

TEST(flights_through_a_built_in_house_keep_every_promise) { audit("builtin:indoor-1"); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flights_in_the_showroom_keep_every_promise),
        cmocka_unit_test(flights_in_the_garden_keep_every_promise),
        cmocka_unit_test(flights_through_a_built_in_house_keep_every_promise),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
