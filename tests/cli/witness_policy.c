// A policy that flies straight ahead, and appends each step, view and goal picture to the file that its
// argument names.
#include "splatwing/policy.h"

#include <stdio.h>

constexpr int WIDTH = 96;
constexpr int HEIGHT = 64;
constexpr int FRAME = 3 * WIDTH * HEIGHT;

static const char *act(void *file, const sw_batch *batch) {
    for (int row = 0; row < batch->count; row++) {
        fwrite(batch->step + row, sizeof *batch->step, 1, file);
        fwrite(batch->rgb + FRAME * row, FRAME, 1, file);
        fwrite(batch->goal_rgb + FRAME * row, FRAME, 1, file);
        float *action = batch->action + SW_COMMAND_FLOATS * row;
        action[0] = 1, action[1] = action[2] = action[3] = 0;
    }
    return fflush(file) == 0 ? nullptr : "cannot write its file";
}

const char *sw_policy_open(sw_policy *policy, const char *argument) {
    *policy = (sw_policy){SW_POLICY_VERSION,
                          {SW_INPUT_RGB | SW_INPUT_GOAL_RGB, WIDTH, HEIGHT, .rate = 7},
                          .self = fopen(argument, "wb"),
                          .act = act};
    return policy->self ? nullptr : "cannot open its file";
}
