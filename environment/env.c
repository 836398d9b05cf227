#include "environment/env.h"

#include "core/ranges.h"
#include "core/work.h"

constexpr int GROUP = 32;              // lanes that a thread steps at once
constexpr int WORTH_THREADS = 1024;    // control steps in a call, when nothing is planned
constexpr size_t PLANS_PER_THREAD = 8; // between reports

SW_DEFINE_AUTO(sw_env, sw_env_destroy)

void sw_env_destroy(sw_env *env) {
    if (!env) return;
    for (int lane = 0; env->lanes && lane < env->def.drones; lane++) sw_lane_release(&env->lanes[lane]);
    for (int i = 0; env->pool && i < env->def.task_count * env->pool_size; i++) free(env->pool[i].subgoals);
    for (int i = 0; env->renderers && i < env->def.task_count; i++) sw_renderer_destroy(env->renderers[i]);
    free(env->tasks);
    free(env->renderers);
    free(env->pool);
    free(env->lanes);
    free(env->trials);
    free(env->held);
    free(env->moments);
    free(env);
}

static bool check_def(const sw_env_def *def, sw_error *error) {
    const sw_range ranges[] = {
        {"number of scenes", def->task_count, 1, 100'000},
        {"number of drones", def->drones, 1, SW_MAX_DRONES},
        SW_RANGE(def, mode, SW_MODE_POINT, SW_MODE_FREE),
        SW_RANGE(def, pool, 0, 1'000'000),
        SW_RANGE(def, repeat, 1, 10 * SW_CONTROL_RATE),
        SW_RANGE(def, rewards.progress, 0, 1e9),
        SW_RANGE(def, rewards.success, 0, 1e9),
        SW_RANGE(def, rewards.time, 0, 1e9),
        SW_RANGE(def, rewards.crash, 0, 1e9),
        SW_RANGE(def, renderer.threads, 0, 1024),
    };
    return sw_check_ranges("environment", ranges, SW_COUNT(ranges), error) &&
           sw_camera_check(&def->camera, error);
}

typedef struct wave {
    sw_env *env;
    size_t first;
} wave;

static bool plan_one(void *user, size_t index, sw_error *error) {
    const wave *self = user;
    const size_t place = self->first + index, size = self->env->pool_size;
    return sw_plan_make(self->env, &(sw_ticket){.number = place % size, .scene = (int32_t)(place / size)},
                        &self->env->pool[place], error);
}

static bool fill_pool(sw_env *env, const sw_work *work, sw_error *error) {
    env->pool_size = (env->def.pool + env->def.task_count - 1) / env->def.task_count;
    const size_t count = (size_t)env->def.task_count * env->pool_size,
                 length = PLANS_PER_THREAD * env->threads;
    env->pool = SW_NEW(sw_plan, count, error);
    if (!env->pool) return false;
    for (wave next = {env}; next.first < count; next.first += length)
        if (!sw_report(work, "Planning episodes", next.first, count, error) ||
            !sw_for_each(sw_min_size(length, count - next.first), env->threads, plan_one, &next, error))
            return false;
    return true;
}

sw_env *sw_env_create(const sw_env_def *def, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_env) *env = check_def(def, error) ? SW_NEW(sw_env, 1, error) : nullptr;
    if (!env) return nullptr;
    *env = (sw_env){*def,
                    sw_threads(&(sw_work){def->renderer.threads}),
                    .tasks = SW_NEW(sw_task, def->task_count, error),
                    .renderers = SW_NEW(sw_renderer *, def->task_count, error),
                    .lanes = SW_NEW(sw_lane, def->drones, error),
                    .trials = SW_NEW(sw_trial, def->drones, error),
                    .held = SW_NEW(sw_action, def->drones, error),
                    .moments = SW_NEW(sw_moment, def->drones, error)};
    if (!env->tasks || !env->renderers || !env->lanes || !env->trials || !env->held || !env->moments)
        return nullptr;
    for (int scene = 0; scene < def->task_count; scene++) {
        env->tasks[scene] = *def->tasks[scene];
        if (def->mode == SW_MODE_FREE) env->tasks[scene].def.rules.must_stop = false;
    }
    for (int lane = 0; lane < def->drones; lane++)
        env->lanes[lane].ticket.random = sw_random_branch((sw_random){SW_PURPOSE_TRAINING}, lane);
    return def->pool == 0 || fill_pool(env, work, error) ? SW_TAKE(env) : nullptr;
}

bool sw_env_check_ready(const sw_env *env, sw_error *error) {
    return env->is_ready ||
           sw_fail(error, SW_BAD_ARGUMENT, "The drones have no episodes; reset them all first.");
}

// ---- Resetting

typedef struct resetting {
    sw_env *env;
    const sw_env_reset_def *def;
} resetting;

static bool reset_lane(void *user, size_t index, sw_error *error) {
    const resetting *self = user;
    const sw_env_reset_def *def = self->def;
    const int lane = (int)index;
    sw_ticket *ticket = &self->env->lanes[lane].ticket;
    if (def->mask && !def->mask[lane]) return true;
    if (def->seeds) ticket->random = sw_random_branch((sw_random){SW_PURPOSE_TRAINING}, def->seeds[lane]);
    sw_lane_draw(self->env, lane);
    if (def->starts)
        ticket->is_chosen = true, ticket->start = def->starts[lane], ticket->goal = def->goals[lane];
    if (!sw_lane_begin(self->env, lane, error)) return false;
    sw_lane_report(self->env, lane, 0);
    return true;
}

// Waking threads costs more than a few hundred control steps do.
static int threads_for(const sw_env *env, int jobs) {
    const bool is_heavy =
        !env->pool || env->def.arrays.label || env->def.drones * env->def.repeat >= WORTH_THREADS;
    return is_heavy && jobs > 1 ? env->threads : 1;
}

bool sw_env_reset(sw_env *env, const sw_env_reset_def *def, void *stream, sw_error *error) {
    if (!def->starts != !def->goals)
        return sw_fail(error, SW_BAD_ARGUMENT, "Give both a start and a goal, or neither.");
    if (def->mask && !sw_env_check_ready(env, error)) return false;
    const int drones = env->def.drones;
    return env->is_ready =
               sw_for_each(drones, threads_for(env, drones), reset_lane, &(resetting){env, def}, error) &&
               sw_env_refresh(env, stream, error);
}

// ---- Stepping

static double earnings_of(const sw_env *env, int lane) {
    return sw_earnings(&env->def.rewards, &sw_lane_task(env, lane)->def.rules, &env->trials[lane]);
}

static bool step_group(void *user, size_t group, sw_error *error) {
    sw_env *env = user;
    const int first = (int)group * GROUP, count = sw_min_int(GROUP, env->def.drones - first);
    double before[GROUP];
    bool had_ended[GROUP];
    for (int i = 0; i < count; i++)
        before[i] = earnings_of(env, first + i), had_ended[i] = env->trials[first + i].outcome != SW_FLYING;
    for (int step = 0; step < env->def.repeat; step++)
        if (!sw_lanes_fly(env, first, first + count, error)) return false;
    for (int i = 0; i < count; i++)
        if (!had_ended[i])
            sw_lane_report(env, first + i, (float)(earnings_of(env, first + i) - before[i]));
        else if (!reset_lane(&(resetting){env, &(sw_env_reset_def){}}, first + i, error))
            return false;
    return true;
}

static bool take_actions(sw_env *env, sw_error *error) {
    for (int lane = 0; lane < env->def.drones; lane++) {
        const sw_action action = env->held[lane] = env->def.arrays.action[lane];
        const bool has_ended = env->trials[lane].outcome != SW_FLYING;
        if (has_ended && !env->def.autoreset)
            return sw_fail(error, SW_BAD_ARGUMENT, "The episode of drone %d has ended; reset it first.",
                           lane);
        if (!has_ended && !(sw_is_finite(action.velocity) && isfinite(action.yaw_rate)))
            return sw_fail(error, SW_BAD_ARGUMENT,
                           "The action of drone %d holds NaN or infinity; check the policy.", lane);
    }
    return true;
}

bool sw_env_step(sw_env *env, void *stream, sw_error *error) {
    if (!sw_env_check_ready(env, error) || !take_actions(env, error)) return false;
    const int groups = (env->def.drones + GROUP - 1) / GROUP;
    return env->is_ready = sw_for_each(groups, threads_for(env, groups), step_group, env, error) &&
                           sw_env_refresh(env, stream, error);
}
