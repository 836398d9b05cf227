#include "tests/support/flight_audit.h"

#include "core/maths.h"
#include "core/memory.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"

constexpr float RATE = SW_CONTROL_RATE;

static sw_vec3 world_command(const sw_flight *flight, size_t row) {
    return sw_rotate(sw_heading(flight->pose[row].orientation), flight->action[row].velocity);
}

static void audit_commands(const sw_flight *flight, const sw_pilot *pilot) {
    sw_vec3 velocity = {}, acceleration = {};
    float yaw_rate = 0;
    for (size_t row = 0; row < flight->frames; row++) {
        const sw_vec3 change = sw_scale(sw_sub(world_command(flight, row), velocity), RATE);
        assert_between(sw_length(change), 0, pilot->max_acceleration * 1.001);
        assert_between(sw_distance(change, acceleration) * RATE, 0, pilot->max_jerk * 1.001);
        assert_near(flight->action[row].yaw_rate, 0, pilot->max_yaw_rate);
        assert_near((flight->action[row].yaw_rate - yaw_rate) * RATE, 0, pilot->max_yaw_acceleration * 1.001);
        velocity = world_command(flight, row), acceleration = change, yaw_rate = flight->action[row].yaw_rate;
    }
}

static void audit_motion(const sw_flight *flight, const sw_scene *scene) {
    int resting = 0;
    for (size_t row = 0; row < flight->frames; row++) {
        const sw_vec3 velocity = flight->state[row].velocity;
        assert_near(flight->time[row], row / 50., 1e-5);
        assert_between(sw_sdf_distance(scene->sdf, flight->pose[row].position), 0.2, INFINITY);
        if (hypotf(velocity.x, velocity.y) > 0.3f) assert_near(atan2f(velocity.y, velocity.x), 0, SW_PI / 4);
        resting += sw_length(velocity) < 0.05f;
    }
    assert_between(resting / RATE, 0, 0.5);
    const size_t last = flight->frames - 1;
    assert_between(sw_distance(flight->pose[last].position, flight->episode.goal), 0, 0.1);
    assert_between(sw_length(flight->state[last].velocity), 0, 0.1);
    assert_between(sw_length(flight->action[last].velocity), 0, 0.1);
}

void audit_replay(const sw_flight *flight, const sw_task *task) {
    sw_error error;
    SW_AUTO_FREE sw_pose *poses = SW_NEW(sw_pose, flight->frames, &error);
    SW_AUTO_FREE sw_state *states = SW_NEW(sw_state, flight->frames, &error);
    assert_ok(poses && states &&
                  sw_flight_replay(task, &flight->episode, flight->action_flown, flight->frames, poses,
                                   states, &error),
              error);
    assert_memory_equal(poses, flight->pose, flight->frames * sizeof *poses);
    assert_memory_equal(states, flight->state, flight->frames * sizeof *states);
}

sw_scene *cluttered_hall(void) {
    sw_box boxes[40];
    sw_random random = {7};
    for (size_t i = 0; i < SW_COUNT(boxes); i++) {
        sw_box *box = &boxes[i];
        box->min.x = sw_random_between(&random, 0, 13);
        box->min.y = sw_random_between(&random, 0, 11);
        box->min.z = i % 3 ? 0 : sw_random_between(&random, 0.6f, 1.8f);
        box->max.x = box->min.x + sw_random_between(&random, 0.1f, i % 2 ? 2.5f : 0.5f);
        box->max.y = box->min.y + sw_random_between(&random, 0.1f, i % 2 ? 0.5f : 2.5f);
        box->max.z = box->min.z + sw_random_between(&random, 0.2f, 3);
    }
    return box_scene((sw_vec3){14, 12, 3}, boxes, SW_COUNT(boxes));
}

sw_task *task_in(const sw_scene *scene, sw_task_def def) {
    sw_error error;
    sw_task *task = sw_task_create(scene, &def, &(sw_work){.threads = 1}, &error);
    assert_ok(task, error);
    return task;
}

sw_flight *flight_in(const sw_task *task, uint64_t number) {
    sw_error error;
    sw_flight *flight = sw_flight_create(task, number, &error);
    assert_ok(flight, error);
    return flight;
}

sw_trial trial_in(const sw_task *task, const sw_episode *episode) {
    sw_error error;
    sw_trial trial;
    assert_ok(sw_trial_begin(task, episode, &trial, &error), error);
    return trial;
}

sw_episode episode_between(const sw_task *task, sw_vec3 start, sw_vec3 goal) {
    sw_error error;
    sw_episode episode;
    assert_ok(sw_episode_make(task, (sw_pose){start, SW_NO_ROTATION}, goal, &episode, &error), error);
    return episode;
}

void audit_flights(const sw_scene *scene, int count) {
    const sw_task_def def = sw_task_def_default();
    sw_task *task = task_in(scene, def);
    double spl = 0;
    for (int number = 0; number < count; number++) {
        sw_flight *flight = flight_in(task, number);
        assert_int_equal(flight->rejected, 0);
        assert_between(flight->episode.shortest_length, def.min_length, def.max_length);
        assert_between(flight->episode.shortest_length, 0, 1.02 * flight->path_length);
        audit_commands(flight, &def.pilot);
        audit_motion(flight, scene);
        audit_replay(flight, task);
        double flown = 0;
        for (size_t row = 1; row < flight->frames; row++)
            flown += sw_distance(flight->pose[row - 1].position, flight->pose[row].position);
        spl += fmin(flight->episode.shortest_length / flown, 1) / count;
        sw_flight_destroy(flight);
    }
    assert_between(spl, 0.9, 1);
    sw_task_destroy(task);
}
