#include "splatwing/environment.h"

#include "core/maths.h"

constexpr float FARTHEST = 2; // route lengths from the goal; unbounded, straying would cost more than a crash
constexpr float SHORTEST_ROUTE = 0.5f; // m, for a caller's episode that starts at its goal

sw_rewards sw_rewards_default(void) {
    return (sw_rewards){.progress = 5, .success = 10, .time = 1, .crash = 1};
}

double sw_earnings(const sw_rewards *rewards, const sw_rules *rules, const sw_trial *trial) {
    if (trial->outcome == SW_COLLISION || trial->outcome == SW_OUT_OF_BOUNDS)
        return -(double)rewards->progress * FARTHEST - rewards->time - rewards->crash;
    const float away = sw_distance(trial->drone.pose.position, trial->episode.goal) /
                       sw_max(trial->episode.shortest_length, SHORTEST_ROUTE);
    return (trial->outcome == SW_SUCCESS ? rewards->success : 0) -
           (double)rewards->progress * sw_min(away, FARTHEST) -
           (double)rewards->time * trial->steps / rules->max_steps;
}
