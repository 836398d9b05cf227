#include "benchmark/sortie.h"

#include "benchmark/contender.h"

#include <string.h>

constexpr int64_t STEP = 10'000;

// Rounded down, so that the seventh question at 7 Hz falls on the second and not after it.
static int64_t to_ticks(double seconds) { return (int64_t)(seconds * SW_CONTROL_RATE * STEP * (1 + 1e-7)); }

sw_manner sw_manner_of(const sw_needs *needs, bool is_expert, float policy_rate) {
    return (sw_manner){*needs, is_expert, to_ticks(1 / sw_asking_rate(needs, policy_rate)),
                       to_ticks(needs->interval)};
}

int sw_manner_next_ask(const sw_manner *manner, int asks, int asked_at) {
    return sw_max_int((int)((asks * manner->period + STEP - 1) / STEP), asked_at + 1);
}

static size_t answer_bytes(const sw_sortie *sortie) {
    return sw_row_bytes(&sortie->manner->needs, SW_COLUMN_ACTION);
}
static size_t memory_bytes(const sw_sortie *sortie) {
    return sw_row_bytes(&sortie->manner->needs, SW_COLUMN_MEMORY);
}

static bool reserve_record(sw_sortie *sortie, size_t steps, sw_error *error) {
    return sw_reserve(&sortie->record, &sortie->record_capacity, sw_record_bytes(steps), 1, error);
}

static void forget_episode(sw_sortie *sortie) {
    sw_expert_destroy(SW_TAKE(sortie->expert));
    sw_follower_destroy(SW_TAKE(sortie->follower));
    free(SW_TAKE(sortie->answer));
    free(SW_TAKE(sortie->memory));
}

bool sw_sortie_begin(sw_sortie *sortie, sw_job job, sw_error *error) {
    constexpr uint64_t FOR_THE_POLICY = 0x706f'6c69'6379; // apart from the streams that drew the episode
    const sw_course *course = job.course;
    const sw_task_def *def = &job.task->def;
    forget_episode(sortie);
    sortie->job = job, sortie->asked_at = sortie->next_ask = 0, sortie->subgoal = 0;
    sortie->seed = sw_random_branch(sw_random_stream(def->purpose, course->seed, course->episode.scene_hash,
                                                     course->number),
                                    FOR_THE_POLICY)
                       .state;
    sortie->answer = sw_allocate(answer_bytes(sortie), 1, error);
    sortie->memory = sw_allocate(memory_bytes(sortie), 1, error);
    if (!sortie->answer || !sortie->memory || !reserve_record(sortie, 0, error) ||
        !sw_trial_begin(job.task, &course->episode, sortie->trial, error))
        return false;
    *sortie->record = (sw_record){job.number};
    sortie->is_active = true;
    sw_sortie_look_ahead(sortie);
    if (sortie->manner->is_expert)
        return (sortie->expert = sw_episode_expert(job.task, &course->episode, error));
    return sortie->manner->needs.answer == SW_ANSWER_COMMANDS ||
           (sortie->follower = sw_follower_create(&def->vehicle, &def->pilot, error));
}

void sw_sortie_release(sw_sortie *sortie) {
    forget_episode(sortie);
    free(sortie->record);
    free(sortie->trail);
}

bool sw_sortie_accept(sw_sortie *sortie, const float *answer, const float *memory, double seconds,
                      sw_error *error) {
    sw_record *record = sortie->record;
    const size_t bytes = answer_bytes(sortie);
    memcpy(sortie->answer, answer, bytes);
    if (memory) memcpy(sortie->memory, memory, memory_bytes(sortie));
    record->policy_seconds += (float)seconds;
    sortie->asked_at = sortie->trial->steps;
    sortie->next_ask = sw_manner_next_ask(sortie->manner, ++record->asks, sortie->asked_at);

    for (size_t i = 0; i < bytes / sizeof(float); i++) record->is_fault |= !isfinite(sortie->answer[i]);
    if (!sortie->follower || record->is_fault) return true;
    record->is_fault = !sw_follower_set(sortie->follower, sortie->trial->drone.pose,
                                        (const sw_vec3 *)sortie->answer, sortie->manner->needs.chunk, error);
    return !record->is_fault || error->status != SW_NO_MEMORY;
}

// The expert must be called at every step, but is heard only when it is asked. Where it is lost, it hovers.
static bool hear_expert(sw_sortie *sortie, sw_error *error) {
    sw_action label;
    if (!sw_trial_label(sortie->job.task, sortie->trial, sortie->expert, &label, error))
        return error->status == SW_BAD_INPUT;
    if (sortie->trial->steps == sortie->asked_at) memcpy(sortie->answer, &label, sizeof label);
    return true;
}

static sw_action choose(const sw_sortie *sortie) {
    const sw_manner *manner = sortie->manner;
    if (sortie->follower) {
        const sw_drone soon = sw_trial_foresee(sortie->job.task, sortie->trial);
        return sw_follower_act(sortie->follower, &soon);
    }
    const int64_t row = (sortie->trial->steps - sortie->asked_at) * STEP / manner->interval;
    return ((const sw_action *)sortie->answer)[sw_min_size(row, manner->needs.chunk - 1)];
}

bool sw_sortie_command(sw_sortie *sortie, sw_action *action, sw_error *error) {
    const sw_rules *rules = &sortie->job.task->def.rules;
    const size_t step = sortie->trial->steps;
    if (!reserve_record(sortie, step + 1, error) || (sortie->expert && !hear_expert(sortie, error)))
        return false;
    if (sw_needs_pictures(&sortie->manner->needs)) {
        if (!SW_RESERVE(sortie->trail, sortie->trail_capacity, step + 1, error)) return false;
        sortie->trail[step] = sortie->trial->drone.pose;
    }
    *action = sw_action_clip(choose(sortie), rules->max_speed, rules->max_yaw_rate);
    sortie->record->actions[sortie->record->steps++] = *action;
    return true;
}

void sw_sortie_look_ahead(sw_sortie *sortie) {
    const sw_subgoals *subgoals = sortie->job.course->subgoals;
    if (subgoals && sortie->job.round->mode == SW_MODE_IMAGE)
        sortie->subgoal =
            sw_subgoal_next(sortie->job.task, subgoals, sortie->subgoal, sortie->trial->drone.pose.position);
}
