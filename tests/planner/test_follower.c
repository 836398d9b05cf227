// The waypoint follower, in empty space.
#include "core/maths.h"
#include "core/memory.h"
#include "splatwing/planner.h"
#include "tests/support/check.h"

SW_DEFINE_AUTO(sw_follower, sw_follower_destroy)

typedef struct flier {
    sw_vehicle vehicle;
    sw_drone drone;
    sw_vec3 command; // m/s, world frame: the last
} flier;

// At the origin, facing along y.
static sw_follower *begin(flier *self) {
    sw_error error;
    const sw_pilot pilot = sw_pilot_default();
    *self = (flier){sw_vehicle_default()};
    self->drone =
        sw_drone_at_rest(&self->vehicle, (sw_pose){{}, sw_quat_about((sw_vec3){0, 0, 1}, SW_PI / 2)});
    sw_follower *follower = sw_follower_create(&self->vehicle, &pilot, &error);
    assert_ok(follower, error);
    return follower;
}

static void step(flier *self, sw_follower *follower) {
    const sw_action action = sw_follower_act(follower, &self->drone);
    const sw_vec3 command = sw_rotate(sw_heading(self->drone.pose.orientation), action.velocity);
    assert_between(sw_distance(command, self->command) * SW_CONTROL_RATE, 0, 2.002);
    self->command = command;
    sw_drone_fly(&self->vehicle, nullptr, &self->drone, action);
}

TEST(it_hovers_then_passes_each_waypoint_and_stops_at_the_last) {
    sw_error error;
    flier self;
    SW_AUTO(sw_follower) *follower = begin(&self);
    for (int i = 0; i < 50; i++) step(&self, follower);
    assert_near(sw_length(self.drone.pose.position), 0, 1e-3);
    const sw_vec3 told[] = {{3, 0, 0}, {3, 0, 0}, {3, 2, 0.3f}, {1, 3, 0.5f}, {1, -1, 0.5f}};
    assert_ok(sw_follower_set(follower, self.drone.pose, told, SW_COUNT(told), &error), error);
    size_t passed = 0;
    for (int i = 0; i < 1200; i++, step(&self, follower))
        if (passed < SW_COUNT(told) &&
            sw_distance(self.drone.pose.position,
                        (sw_vec3){-told[passed].y, told[passed].x, told[passed].z}) < 0.2f)
            passed++;
    assert_int_equal(passed, SW_COUNT(told));
    assert_near(sw_distance(self.drone.pose.position, (sw_vec3){1, 1, 0.5f}), 0, 0.01);
}

TEST(fresh_waypoints_at_any_rate_lead_it_round_a_circle) {
    constexpr float RADIUS = 3;
    const int intervals[] = {1, 7, 25};
    for (size_t k = 0; k < SW_COUNT(intervals); k++) {
        sw_error error;
        flier self;
        SW_AUTO(sw_follower) *follower = begin(&self);
        const sw_vec3 centre = {-RADIUS, 0, 0};
        for (int i = 0; i < 500; i++, step(&self, follower)) {
            const sw_pose pose = self.drone.pose;
            assert_near(sw_distance(pose.position, centre), RADIUS, 0.15);
            if (i % intervals[k]) continue;
            sw_vec3 told[8];
            for (int j = 0; j < 8; j++) {
                const float angle = atan2f(pose.position.y, pose.position.x + RADIUS) + 0.1f * (j + 1);
                told[j] =
                    sw_unrotate(sw_heading(pose.orientation),
                                sw_sub(sw_add_scaled(centre, (sw_vec3){cosf(angle), sinf(angle), 0}, RADIUS),
                                       pose.position));
            }
            assert_ok(sw_follower_set(follower, pose, told, SW_COUNT(told), &error), error);
        }
        assert_between(sw_length(self.drone.velocity), 1, 1.55);
    }
}

TEST(a_waypoint_where_it_is_holds_it_there_and_wild_ones_are_refused) {
    sw_error error;
    flier self;
    SW_AUTO(sw_follower) *follower = begin(&self);
    assert_ok(sw_follower_set(follower, self.drone.pose, &(sw_vec3){}, 1, &error), error);
    assert_refused(sw_follower_set(follower, self.drone.pose, &(sw_vec3){NAN, 0, 0}, 1, &error), error,
                   "not finite");
    assert_refused(sw_follower_set(follower, self.drone.pose, &(sw_vec3){1e30f, 0, 0}, 1, &error), error,
                   "too far");
    assert_refused(sw_follower_set(follower, self.drone.pose, nullptr, 0, &error), error, "0 waypoints");
    for (int i = 0; i < 100; i++) step(&self, follower);
    assert_near(sw_length(self.drone.pose.position), 0, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_hovers_then_passes_each_waypoint_and_stops_at_the_last),
        cmocka_unit_test(fresh_waypoints_at_any_rate_lead_it_round_a_circle),
        cmocka_unit_test(a_waypoint_where_it_is_holds_it_there_and_wild_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
