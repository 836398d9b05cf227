// A policy that steers by its picture, its noise and its memory. MOOD in the environment names a way to fail
// at step 10 of the episodes whose seed is a multiple of 4, once MOOD_AFTER episodes have begun.
#include "splatwing/policy.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr int FRAME = 3 * 16 * 12;

static const char *mood = "";
static long episodes_to_go;

static bool is(const char *name) { return strcmp(mood, name) == 0; }

static const char *act(void *, const sw_batch *batch) {
    for (int row = 0; row < batch->count; row++) {
        episodes_to_go -= batch->reset[row];
        const bool is_due = batch->step[row] == 10 && batch->seed[row] % 4 == 0 && episodes_to_go <= 0;
        float *action = batch->action + SW_COMMAND_FLOATS * row;
        if (is_due && is("abort")) abort();
        if (is_due && is("exit")) _exit(3);
        if (is_due && is("hang")) fprintf(stderr, "%d hangs\n", getpid()), pause();
        if (is_due && is("refuse")) return "out of ideas";
        if (is_due && is("short")) continue;
        if (is_due && is("long")) batch->action[SW_COMMAND_FLOATS * batch->count] = 0;
        const uint8_t level = batch->rgb_history[2 * FRAME * row + FRAME / 2];
        batch->memory[row] += level / 1000.f;
        action[0] = is_due && is("nan") ? NAN : 0.5f;
        action[1] = batch->noise[row] / 10, action[2] = 0, action[3] = batch->memory[row];
    }
    return nullptr;
}

const char *sw_policy_open(sw_policy *policy, const char *argument) {
    const char *given = getenv("MOOD"), *after = getenv("MOOD_AFTER");
    if (given) mood = given;
    if (after) episodes_to_go = strtol(after, nullptr, 10);
    *policy = (sw_policy){SW_POLICY_VERSION + is("newer"),
                          {.width = 16, .height = 12, .history = 2, .noise = 1, .memory = 1, .rate = 10},
                          .act = act};
    return *argument ? argument : nullptr;
}
