// Both sides in one process. tests/cli/test_policies.py has those that die.
#include "policy_bridge/block.h"
#include "policy_bridge/bridge.h"
#include "splatwing/bridge.h"
#include "tests/support/check.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char name[32], path[64];

static const char *echo(void *, const sw_batch *batch) {
    if (batch->step[0] < 0) return "asked to give up.\n";
    if (batch->rgb || batch->depth || batch->memory) return "shown what it did not ask for";
    for (int row = 0; row < batch->count; row++)
        for (int i = 0; i < 4; i++)
            batch->action[4 * row + i] = batch->state[13 * row + i] + batch->step[row];
    return nullptr;
}

typedef struct server {
    sw_policy policy;
    bool has_served;
    sw_error error;
    double cpu_seconds;
    pthread_t thread;
} server;

static void *serve(void *user) {
    server *self = user;
    self->has_served = sw_policy_serve(&self->policy, name, 60, &self->error);
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    self->cpu_seconds = (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
    return nullptr;
}

static sw_bridge *meet(server *other, sw_needs needs, sw_error *error) {
    *other = (server){{SW_POLICY_VERSION, needs, "{}", .act = echo}};
    assert_int_equal(pthread_create(&other->thread, nullptr, serve, other), 0);
    return sw_bridge_open(&(sw_bridge_def){.name = name, .timeout = 60}, nullptr, error);
}

static void ask(sw_bridge *bridge, int question) {
    const int slot = sw_bridge_next_slot(bridge), count = 1 + abs(question) % 5;
    for (int row = 0; row < count; row++) {
        *(int32_t *)sw_bridge_row(bridge, slot, SW_COLUMN_STEP, row) = question;
        float *values = sw_bridge_row(bridge, slot, SW_COLUMN_STATE, row);
        for (int i = 0; i < 13; i++) values[i] = (float)(10 * row + i);
    }
    sw_bridge_ask(bridge, count);
}

TEST(answers_come_back_in_order_with_two_in_flight) {
    server other;
    sw_error error;
    sw_bridge *bridge = meet(&other, (sw_needs){SW_INPUT_STATE}, &error);
    assert_ok(bridge && sw_bridge_lay_out(bridge, 8, 8, 5, &error), error);
    assert_string_equal(sw_bridge_corpus(bridge), "{}");
    assert_int_equal(access(path, F_OK), -1);
    ask(bridge, 0);
    for (int question = 0; question < 5000; question++) {
        ask(bridge, question + 1);
        assert_ok(sw_bridge_wait(bridge, nullptr, &(double){}, &error), error);
        const int row = question % 5;
        assert_near(((float *)sw_bridge_row(bridge, question % 2, SW_COLUMN_ACTION, row))[3],
                    10 * row + 3 + question, 0);
    }
    sw_bridge_destroy(bridge);
    pthread_join(other.thread, nullptr);
    assert_ok(other.has_served, other.error);
}

TEST(a_waiting_side_sleeps) {
    server other;
    sw_error error;
    sw_bridge *bridge = meet(&other, (sw_needs){}, &error);
    assert_ok(bridge, error);
    usleep(300'000);
    sw_bridge_destroy(bridge);
    pthread_join(other.thread, nullptr);
    assert_between(other.cpu_seconds, 0, 0.05);
}

TEST(a_policy_that_gives_up_is_heard_at_its_own_question) {
    server other;
    sw_error error;
    sw_bridge *bridge = meet(&other, (sw_needs){SW_INPUT_STATE}, &error);
    assert_ok(bridge && sw_bridge_lay_out(bridge, 8, 8, 5, &error), error);
    ask(bridge, 1), ask(bridge, -1);
    pthread_join(other.thread, nullptr);
    assert_ok(sw_bridge_wait(bridge, nullptr, &(double){}, &error), error);
    assert_refused(sw_bridge_wait(bridge, nullptr, &(double){}, &error), error,
                   "The policy failed: asked to give up.");
    sw_bridge_destroy(bridge);
}

TEST(needs_out_of_range_are_named) {
    const struct {
        sw_needs needs;
        const char *words;
    } cases[] = {{{.width = 64}, "height is 0"},
                 {{.chunk = 2, .flown = 3}, "flown is 3"},
                 {{.history = -1}, "history is -1"}};
    for (size_t i = 0; i < SW_COUNT(cases); i++) {
        server other;
        sw_error error;
        assert_refused(meet(&other, cases[i].needs, &error), error, cases[i].words);
        pthread_join(other.thread, nullptr);
    }
}

TEST(a_name_has_one_owner_one_benchmark_and_one_policy) {
    sw_block block, second, policy;
    sw_error error;
    close(open(path, O_CREAT | O_WRONLY, 0644)); // as if left by a machine-wide kill
    assert_refused(sw_block_attach(&policy, name, 0, &error), error, "No benchmark");
    assert_ok(sw_block_create(&block, name, &error), error);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_refused(sw_block_create(&second, name, &error), error, "Another benchmark");

    block.header->version = SW_BRIDGE_VERSION + 1;
    assert_refused(sw_block_attach(&policy, name, 0, &error), error, "layout version 2");
    block.header->version = SW_BRIDGE_VERSION;
    assert_ok(sw_block_attach(&policy, name, 0, &error), error);
    assert_refused(sw_block_attach(&second, name, 0, &error), error, "already has a policy");
    assert_true(sw_block_is_held_by(&block, SW_SIDE_POLICY));
    sw_block_end(&policy);
    assert_false(sw_block_is_held_by(&block, SW_SIDE_POLICY));
    sw_block_end(&block);
    assert_int_equal(access(path, F_OK), -1);
    assert_refused(sw_block_create(&block, "a/b", &error), error, "cannot name");
}

int main(void) {
    snprintf(name, sizeof name, "test-%d", getpid());
    snprintf(path, sizeof path, "/dev/shm/splatwing-%s", name);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_come_back_in_order_with_two_in_flight),
        cmocka_unit_test(a_waiting_side_sleeps),
        cmocka_unit_test(a_policy_that_gives_up_is_heard_at_its_own_question),
        cmocka_unit_test(needs_out_of_range_are_named),
        cmocka_unit_test(a_name_has_one_owner_one_benchmark_and_one_policy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
