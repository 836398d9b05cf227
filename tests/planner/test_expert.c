// The expert's manners, in halls where the right thing to do is plain.
#include "core/memory.h"
#include "core/random.h"
#include "splatwing/planner.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

constexpr sw_vec3 HALL = {14, 6, 3};
constexpr int MOST_STEPS = 1500;

typedef struct outing {
    const sw_box *boxes;
    size_t box_count;
    sw_vec3 start, goal;
    float turn;    // rad added to the start's heading
    int jump_step; // if not 0, the drone is put down at `jump_to` then
    sw_vec3 jump_to;
} outing;

typedef struct track {
    int steps;
    sw_drone drones[MOST_STEPS];
} track;

// Flies until the drone rests at the goal, and fails on contact with the true boxes.
static track *fly(const outing *plan) {
    sw_error error;
    const sw_vehicle vehicle = sw_vehicle_default();
    const sw_pilot pilot = sw_pilot_default();
    sw_scene *scene = box_scene(HALL, plan->boxes, plan->box_count);
    sw_airspace *airspace =
        sw_airspace_create(scene->sdf, scene->flyable, scene->ground, 0.2f, nullptr, &error);
    assert_ok(airspace, error);
    sw_expert *expert = sw_expert_create(airspace, &vehicle, &pilot, plan->start, plan->goal, &error);
    track *flown = SW_NEW(track, 1, &error);
    assert_ok(expert && flown, error);
    const sw_quat facing =
        sw_quat_mul(sw_quat_about((sw_vec3){0, 0, 1}, plan->turn), sw_expert_start_heading(expert));
    sw_drone drone = sw_drone_at_rest(&vehicle, (sw_pose){plan->start, facing});
    while (sw_distance(drone.pose.position, plan->goal) > 0.03f || sw_length(drone.velocity) > 0.02f) {
        if (flown->steps >= MOST_STEPS)
            fail_at(__FILE__, __LINE__, "The drone never came to rest at the goal.");
        flown->drones[flown->steps++] = drone;
        if (flown->steps == plan->jump_step) drone.pose.position = plan->jump_to;
        sw_action action;
        assert_ok(sw_expert_act(expert, &drone, flown->steps / 50.f, &action, &error), error);
        assert_true(sw_drone_fly(&vehicle, scene->sdf, &drone, action));
        assert_between(box_scene_distance(HALL, plan->boxes, plan->box_count, drone.pose.position), 0.2, 3);
    }
    sw_expert_destroy(expert);
    sw_airspace_destroy(airspace);
    box_scene_destroy(scene);
    return flown;
}

static const sw_drone *passing(const track *flown, float x) {
    for (int i = 0; i < flown->steps; i++)
        if (flown->drones[i].pose.position.x >= x) return &flown->drones[i];
    fail_at(__FILE__, __LINE__, "The drone never came to x = %g.", x);
}

TEST(in_the_open_it_cruises_straight_at_its_height_and_stops_without_overshoot) {
    SW_AUTO_FREE track *flown = fly(&(outing){.start = {1, 3, 0.5f}, .goal = {13, 3, 0.6f}});
    const sw_drone *midway = passing(flown, 7);
    assert_near(midway->velocity.x, sw_pilot_default().cruise_speed, 0.02);
    assert_near(midway->pose.position.z, 1.2, 0.05);
    for (int i = 0; i < flown->steps; i++) {
        assert_near(flown->drones[i].pose.position.y, 3, 0.01);
        assert_between(flown->drones[i].pose.position.x, 0.999, 13.02);
    }
}

TEST(it_keeps_its_distance_from_a_pillar) {
    const sw_box pillar = {{6.8f, 2.8f, 0}, {7.2f, 3.2f, 3}};
    SW_AUTO_FREE track *flown = fly(&(outing){&pillar, 1, {2, 3, 1.2f}, {12, 3, 1.2f}});
    assert_between(fabsf(passing(flown, 7)->pose.position.y - 3) - 0.2 - 0.2, 0.4, 0.7);
}

TEST(it_slows_for_a_narrow_door_and_takes_its_middle) {
    const sw_box walls[] = {{{7, 0, 0}, {7.2f, 4, 3}}, {{7, 4.6f, 0}, {7.2f, 6, 3}}};
    SW_AUTO_FREE track *flown = fly(&(outing){walls, 2, {2, 2, 1.2f}, {12, 2, 1.2f}});
    assert_near(passing(flown, 7.1f)->pose.position.y, 4.3, 0.04);
    assert_between(sw_length(passing(flown, 7.1f)->velocity), 0.3, 0.8);
}

TEST(it_goes_round_a_cupboard_that_it_could_hop_over) {
    const sw_box cupboard = {{6.5f, 2.2f, 0}, {7.5f, 3.8f, 1.5f}};
    SW_AUTO_FREE track *flown = fly(&(outing){&cupboard, 1, {3, 3, 1.2f}, {11, 3, 1.2f}});
    assert_near(passing(flown, 7)->pose.position.z, 1.2, 0.1);
}

TEST(facing_away_it_turns_before_it_flies) {
    SW_AUTO_FREE track *flown = fly(&(outing){.start = {3, 3, 1.2f}, .goal = {8, 3, 1.2f}, .turn = 3});
    for (int i = 0; i < flown->steps; i++) {
        const sw_vec3 velocity = sw_unrotate(flown->drones[i].pose.orientation, flown->drones[i].velocity);
        if (sw_length(velocity) > 0.2f) assert_near(atan2f(velocity.y, velocity.x), 0, SW_PI / 4);
    }
}

TEST(put_down_anywhere_it_finds_the_goal) {
    const sw_box walls[] = {{{5, 0, 0}, {5.1f, 4.5f, 3}}, {{9, 1.5f, 0}, {9.1f, 6, 3}}};
    const sw_vec3 places[] = {{5.6f, 1, 1}, {2, 5, 2.4f}, {13, 5, 0.4f}, {8.4f, 5, 1.5f}, {1.3f, 1, 1.2f}};
    for (size_t i = 0; i < SW_COUNT(places); i++) {
        SW_AUTO_FREE track *flown =
            fly(&(outing){walls, 2, {1, 1, 1}, {11, 4, 1}, .jump_step = 20, places[i]});
        assert_near(sw_distance(flown->drones[20].pose.position, places[i]), 0, 0.02);
    }
}

TEST(a_goal_at_the_start_or_straight_above_it_is_reached) {
    SW_AUTO_FREE track *still = fly(&(outing){.start = {3, 3, 1}, .goal = {3, 3, 1}});
    SW_AUTO_FREE track *climb = fly(&(outing){.start = {3, 3, 0.5f}, .goal = {3, 3, 1.8f}});
    assert_int_equal(still->steps, 0);
    assert_between(climb->steps / 50., 1.3 / 0.3, 6.5); // it cannot see up there, so it creeps
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_the_open_it_cruises_straight_at_its_height_and_stops_without_overshoot),
        cmocka_unit_test(it_keeps_its_distance_from_a_pillar),
        cmocka_unit_test(it_slows_for_a_narrow_door_and_takes_its_middle),
        cmocka_unit_test(it_goes_round_a_cupboard_that_it_could_hop_over),
        cmocka_unit_test(facing_away_it_turns_before_it_flies),
        cmocka_unit_test(put_down_anywhere_it_finds_the_goal),
        cmocka_unit_test(a_goal_at_the_start_or_straight_above_it_is_reached),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
