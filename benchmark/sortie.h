// One episode in the air: when its policy is asked, and how an answer becomes a command at each step.
#pragma once

#include "benchmark/venue.h"

// How a policy is flown.
typedef struct sw_manner {
    sw_needs needs;
    bool is_expert;
    int64_t period, interval; // in ten-thousandths of a control step: between questions, and between commands
} sw_manner;

sw_manner sw_manner_of(const sw_needs *needs, bool is_expert, float policy_rate);

// The step of the question that follows so many, of which the last was at step `asked_at`.
int sw_manner_next_ask(const sw_manner *manner, int asks, int asked_at);

// All zero is an empty lane. Its memory serves one episode after another.
typedef struct sw_sortie {
    const sw_manner *manner;
    sw_trial *trial;
    sw_job job;
    bool is_active;
    uint64_t seed;          // for the policy
    int asked_at, next_ask; // steps
    size_t subgoal;         // that is shown

    float *answer, *memory; // as in one row of an sw_batch
    sw_expert *expert;
    sw_follower *follower;

    sw_record *record;
    size_t record_capacity; // bytes
    sw_pose *trail;         // (steps) earlier poses, kept only for pictures
    size_t trail_capacity;
} sw_sortie;

// `manner` and `trial` must be set.
[[nodiscard]] bool sw_sortie_begin(sw_sortie *sortie, sw_job job, sw_error *error);
void sw_sortie_release(sw_sortie *sortie);

static inline bool sw_sortie_is_aloft(const sw_sortie *sortie) {
    return sortie->is_active && sortie->trial->outcome == SW_FLYING && !sortie->record->is_fault;
}

// At this step or an earlier one.
static inline sw_pose sw_sortie_pose(const sw_sortie *sortie, int step) {
    return step == sortie->trial->steps ? sortie->trial->drone.pose : sortie->trail[step];
}

// An answer that cannot be flown, such as NaN, makes the record a fault. Only a lack of memory fails.
[[nodiscard]] bool sw_sortie_accept(sw_sortie *sortie, const float *answer, const float *memory,
                                    double seconds, sw_error *error);

// Gives and records this step's command. The caller steps the trial, and then calls sw_sortie_look_ahead.
[[nodiscard]] bool sw_sortie_command(sw_sortie *sortie, sw_action *action, sw_error *error);
void sw_sortie_look_ahead(sw_sortie *sortie);
