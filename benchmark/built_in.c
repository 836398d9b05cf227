#include "benchmark/built_in.h"

#include "core/random.h"

constexpr float SPEED = 1;          // m/s
constexpr float APPROACH_GAIN = 1;  // 1/s
constexpr float TURN_GAIN = 1;      // 1/s
constexpr float NO_TURN_WITHIN = 1; // m of the goal, where its bearing is unsteady
constexpr float WANDER_TURN = 1.5f; // rad/s at most, drawn anew each second

const char *const sw_built_in_policies[] = {"expert", "straight", "wander", "hover", nullptr};

static sw_action make_for_goal(const sw_state *state) {
    const sw_vec3 to_goal =
        sw_unrotate(sw_heading(state->orientation), sw_rotate(state->orientation, state->to_goal));
    const bool is_far = sw_square(to_goal.x) + sw_square(to_goal.y) > sw_square(NO_TURN_WITHIN);
    return (sw_action){sw_shorten(sw_scale(to_goal, APPROACH_GAIN), SPEED),
                       is_far ? TURN_GAIN * sw_atan2(to_goal.y, to_goal.x) : 0};
}

static const char *fly_straight(void *, const sw_batch *batch) {
    const sw_state *states = (const sw_state *)batch->state;
    sw_action *actions = (sw_action *)batch->action;
    for (int row = 0; row < batch->count; row++)
        actions[row] = batch->goal_mask[2 * row] > 0 ? make_for_goal(&states[row]) : (sw_action){{SPEED}};
    return nullptr;
}

static const char *wander(void *, const sw_batch *batch) {
    sw_action *actions = (sw_action *)batch->action;
    for (int row = 0; row < batch->count; row++) {
        sw_random random =
            sw_random_branch((sw_random){batch->seed[row]}, batch->step[row] / SW_CONTROL_RATE);
        actions[row] = (sw_action){{SPEED}, sw_random_between(&random, -WANDER_TURN, WANDER_TURN)};
    }
    return nullptr;
}

static const char *hover(void *, const sw_batch *batch) {
    sw_action *actions = (sw_action *)batch->action;
    for (int row = 0; row < batch->count; row++) actions[row] = (sw_action){};
    return nullptr;
}

const sw_policy *sw_built_in_policy(sw_built_in which) {
    static const sw_policy POLICIES[] = {
        [SW_POLICY_EXPERT] = {SW_POLICY_VERSION, .act = hover},
        [SW_POLICY_STRAIGHT] = {SW_POLICY_VERSION, {SW_INPUT_STATE}, .act = fly_straight},
        [SW_POLICY_WANDER] = {SW_POLICY_VERSION, .act = wander},
        [SW_POLICY_HOVER] = {SW_POLICY_VERSION, .act = hover},
    };
    return &POLICIES[which];
}
