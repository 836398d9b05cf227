// Episodes and recorded flights.
#include "core/memory.h"
#include "tests/support/box_scene.h"
#include "tests/support/check.h"
#include "tests/support/flight_audit.h"

#include <pthread.h>
#include <xxhash.h>

static sw_episode episode_of(const sw_task *task, uint64_t number) {
    sw_error error;
    sw_episode episode;
    assert_ok(sw_episode_draw(task, number, &episode, &error), error);
    return episode;
}

TEST(flights_through_clutter_keep_every_promise) {
    sw_scene *scene = cluttered_hall();
    audit_flights(scene, 100);
    box_scene_destroy(scene);
}

// Not a truth but a promise: a corpus made on several machines, or resumed, must come out the same.
// A change that moves this digest changes every corpus.
TEST(flights_are_the_same_on_every_machine_and_in_every_build) {
    sw_error error;
    sw_scene *scene = cluttered_hall();
    sw_task *task = task_in(scene, sw_task_def_default());
    uint64_t digest = 0;
    for (int number = 0; number < 10; number++) {
        sw_flight *flight = sw_flight_create(task, number, &error);
        assert_ok(flight, error);
        digest = XXH64(flight->state, flight->frames * sizeof *flight->state, digest);
        sw_flight_destroy(flight);
    }
    assert_int_equal(digest, 0x70015b83a0e59e5b);
    sw_task_destroy(task);
    box_scene_destroy(scene);
}

typedef struct job {
    const sw_task *task;
    uint64_t number;
} job;

static void *fly_job(void *argument) {
    const job *work = argument;
    sw_error error;
    return sw_flight_create(work->task, work->number, &error);
}

TEST(threads_change_nothing) {
    sw_scene *scene = cluttered_hall();
    sw_error error;
    const sw_task_def def = sw_task_def_default();
    sw_task *alone = task_in(scene, def),
            *shared = sw_task_create(scene, &def, &(sw_work){.threads = 3}, &error);
    assert_ok(shared, error);
    job jobs[8];
    pthread_t threads[SW_COUNT(jobs)];
    for (size_t i = 0; i < SW_COUNT(jobs); i++) {
        jobs[i] = (job){shared, i};
        assert_int_equal(pthread_create(&threads[i], nullptr, fly_job, &jobs[i]), 0);
    }
    for (size_t i = SW_COUNT(jobs); i-- > 0;) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        sw_flight *a = result, *b = fly_job(&(job){alone, i});
        assert_true(a && b && a->frames == b->frames);
        assert_memory_equal(a->pose, b->pose, a->frames * sizeof *a->pose);
        assert_memory_equal(a->action, b->action, a->frames * sizeof *a->action);
        const sw_episode drawn = episode_of(alone, i);
        assert_memory_equal(&drawn.start, &a->pose[0], sizeof drawn.start);
        sw_flight_destroy(a);
        sw_flight_destroy(b);
    }
    sw_task_destroy(alone);
    sw_task_destroy(shared);
    box_scene_destroy(scene);
}

TEST(purpose_seed_scene_and_number_each_change_the_episode) {
    sw_scene *scene = box_scene((sw_vec3){8, 8, 3}, nullptr, 0);
    sw_vec3 starts[5];
    for (int change = 0; change < 5; change++) {
        sw_task_def def = sw_task_def_default();
        def.purpose = change == 1 ? SW_PURPOSE_BENCHMARK : SW_PURPOSE_CORPUS;
        def.seed = change == 2, scene->hash = change == 3;
        sw_task *task = task_in(scene, def);
        starts[change] = episode_of(task, change == 4).start.position;
        for (int other = 0; other < change; other++)
            assert_true(sw_distance(starts[change], starts[other]) > 0.01f);
        sw_task_destroy(task);
    }
    box_scene_destroy(scene);
}

TEST(starts_and_goals_cover_a_hall_evenly) {
    constexpr int COUNT = 1600;
    sw_scene *scene = box_scene((sw_vec3){8, 8, 3}, nullptr, 0);
    sw_task *task = task_in(scene, sw_task_def_default());
    int starts[16] = {}, goals[16] = {};
    for (int number = 0; number < COUNT; number++) {
        const sw_episode episode = episode_of(task, number);
        const sw_vec3 ends[] = {episode.start.position, episode.goal};
        for (int end = 0; end < 2; end++) // A resting place is at least 0.28 m from the walls.
            (end ? goals
                 : starts)[(int)((ends[end].x - 0.279) / 1.861) * 4 + (int)((ends[end].y - 0.279) / 1.861)]++;
    }
    // Goals are a little rarer in the middle, where more starts are too near.
    for (int i = 0; i < 16; i++) {
        assert_near(starts[i], 100, 35);
        assert_near(goals[i], 100, 50);
    }
    sw_task_destroy(task);
    box_scene_destroy(scene);
}

TEST(failed_flights_are_counted_and_never_returned) {
    sw_error error;
    sw_scene *scene = cluttered_hall();
    sw_task_def def = sw_task_def_default();
    def.vehicle.attitude_gain = 2.5f, def.vehicle.velocity_gain = 1; // too sluggish for the expert
    sw_task *task = task_in(scene, def);
    int rejected = 0;
    for (int number = 0; number < 10; number++) {
        sw_flight *flight = sw_flight_create(task, number, &error);
        assert_ok(flight, error);
        rejected += flight->rejected;
        assert_between(sw_distance(flight->pose[flight->frames - 1].position, flight->episode.goal), 0, 0.1);
        sw_flight_destroy(flight);
    }
    assert_true(rejected > 0);
    sw_task_destroy(task);
    box_scene_destroy(scene);
}

TEST(settings_that_cannot_be_met_are_refused) {
    sw_error error;
    sw_scene *scene = box_scene((sw_vec3){2, 2, 2}, nullptr, 0);
    sw_task_def def = sw_task_def_default();
    sw_task *task = task_in(scene, def);
    assert_refused(sw_flight_create(task, 0, &error), error, "No route of 3 to");
    def.max_length = 2;
    assert_refused(sw_task_create(scene, &def, nullptr, &error), error, "max_length is 2");
    def.pilot.cruise_speed = -1;
    assert_refused(sw_task_create(scene, &def, nullptr, &error), error, "cruise_speed is -1");
    sw_task_destroy(task);
    box_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flights_through_clutter_keep_every_promise),
        cmocka_unit_test(flights_are_the_same_on_every_machine_and_in_every_build),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(purpose_seed_scene_and_number_each_change_the_episode),
        cmocka_unit_test(starts_and_goals_cover_a_hall_evenly),
        cmocka_unit_test(failed_flights_are_counted_and_never_returned),
        cmocka_unit_test(settings_that_cannot_be_met_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
