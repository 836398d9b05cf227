// The expert in the two real captures.
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

static void audit_capture(const char *name) {
    sw_error error;
    sw_scene *scene = sw_scene_open(shared_path("scenes/%s", name), &(sw_import_def){.up = SW_UP_PLUS_Z},
                                    nullptr, nullptr, &error);
    assert_ok(scene, error);
    audit_flights(scene, 200);
    sw_scene_destroy(scene);
}

TEST(flights_in_the_showroom_keep_every_promise) { audit_capture("showroom"); }

TEST(flights_in_the_garden_keep_every_promise) { audit_capture("garden"); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flights_in_the_showroom_keep_every_promise),
        cmocka_unit_test(flights_in_the_garden_keep_every_promise),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
