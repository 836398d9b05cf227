#include "benchmark/score.h"

#include "core/error.h"
#include "imaging/perturb_settings.h"

#include <inttypes.h>
#include <string.h>

constexpr float ORACLE_RADIUS = 1; // m

const char *const sw_outcome_names[] = {"flying",  "success", "collision", "out_of_bounds",
                                        "timeout", "fault",   nullptr};

const char *const sw_metric_names[SW_METRICS] = {
    "sr",  "os",  "collision_rate", "oob_rate",        "timeout_rate", "fault_rate", "ne",
    "spl", "tts", "jerk",           "least_clearance", "policy_ms"};

float sw_row_metric(const sw_row *row, sw_metric metric) {
    const bool succeeded = row->outcome == SW_SUCCESS;
    switch (metric) {
    case SW_METRIC_SR: return succeeded;
    case SW_METRIC_OS: return row->nearest_approach <= ORACLE_RADIUS;
    case SW_METRIC_NE: return row->final_distance;
    case SW_METRIC_SPL:
        return succeeded ? row->shortest_length / sw_max(row->shortest_length, row->flown_length) : 0;
    case SW_METRIC_COLLISION_RATE: return row->outcome == SW_COLLISION;
    case SW_METRIC_OOB_RATE: return row->outcome == SW_OUT_OF_BOUNDS;
    case SW_METRIC_TIMEOUT_RATE: return row->outcome == SW_TIMEOUT;
    case SW_METRIC_FAULT_RATE: return row->outcome == SW_FAULT;
    case SW_METRIC_TTS: return succeeded ? (float)row->steps : NAN;
    case SW_METRIC_JERK: return row->jerk;
    case SW_METRIC_CLEARANCE: return row->least_clearance;
    case SW_METRIC_LATENCY: return row->policy_ms;
    case SW_METRICS: break;
    }
    unreachable();
}

void sw_jerk_meter_add(sw_jerk_meter *meter, sw_vec3 velocity) {
    const sw_vec3 bend = sw_sub(sw_sub(velocity, meter->last[1]), sw_sub(meter->last[1], meter->last[0]));
    if (++meter->samples > 2) meter->sum += sw_dot(bend, bend);
    meter->last[0] = meter->last[1], meter->last[1] = velocity;
}

float sw_jerk_meter_read(const sw_jerk_meter *meter) {
    return meter->samples > 2
               ? (float)sqrt(meter->sum / (meter->samples - 2)) * SW_CONTROL_RATE * SW_CONTROL_RATE
               : NAN;
}

static sw_flight *begin_flight(const sw_course *course, const sw_record *record, sw_error *error) {
    SW_AUTO(sw_flight) *flight = SW_NEW(sw_flight, 1, error);
    if (!flight) return nullptr;
    const size_t frames = (size_t)record->steps + 1;
    *flight = (sw_flight){.episode = course->episode,
                          .frames = frames,
                          .time = SW_NEW(float, frames, error),
                          .pose = SW_NEW(sw_pose, frames, error),
                          .state = SW_NEW(sw_state, frames, error),
                          .action = SW_NEW(sw_action, frames, error),
                          .path = {course->path.count, SW_NEW(sw_vec3, course->path.count, error)},
                          .path_length = sw_path_length(&course->path)};
    flight->action_flown = flight->action;
    if (!flight->time || !flight->pose || !flight->state || !flight->action || !flight->path.points)
        return nullptr;
    memcpy(flight->action, record->actions, record->steps * sizeof *record->actions);
    memcpy(flight->path.points, course->path.points, course->path.count * sizeof *course->path.points);
    return SW_TAKE(flight);
}

bool sw_score(sw_job job, const sw_record *record, sw_row *row, sw_flight **kept, sw_error *error) {
    const sw_course *course = job.course;
    const sw_round *round = job.round;
    SW_AUTO(sw_flight) *flight = kept ? begin_flight(course, record, error) : nullptr;
    sw_trial trial;
    if ((kept && !flight) || !sw_trial_begin(job.task, &course->episode, &trial, error)) return false;
    sw_jerk_meter jerk = {};
    float least_clearance = INFINITY;
    for (int step = 0;; sw_trials_step(job.task, &trial, &record->actions[step++], 1)) {
        // The impact itself says nothing of how smoothly the policy flew.
        if (trial.outcome != SW_COLLISION) sw_jerk_meter_add(&jerk, trial.drone.velocity);
        least_clearance = sw_min(least_clearance, sw_trial_clearance(job.task, &trial));
        if (flight)
            flight->time[step] = sw_trial_time(&trial), flight->pose[step] = trial.drone.pose,
            flight->state[step] = sw_trial_state(&trial);
        if (step == record->steps) break;
    }
    if (trial.steps != record->steps || (trial.outcome == SW_FLYING) != record->is_fault)
        return sw_fail(
            error, SW_BAD_INPUT,
            "Flight %zu ends otherwise when it is flown again, so another release began this run; write to "
            "another folder.",
            job.number);
    *row = (sw_row){
        .scene_hash = course->episode.scene_hash,
        .seed = course->seed,
        .episode = course->number,
        .trajectory = (int)job.number,
        .mode = round->mode,
        .swept = round->swept,
        .strength = round->swept < 0 ? 0 : round->perturbation.strength[round->swept],
        .is_blocked = course->is_blocked,
        .outcome = record->is_fault ? SW_FAULT : (int)trial.outcome,
        .steps = trial.steps,
        .shortest_length = course->episode.shortest_length,
        .flown_length = trial.flown_length,
        .final_distance = sw_distance(trial.drone.pose.position, course->episode.goal),
        .nearest_approach = trial.nearest_approach,
        .least_clearance = trial.outcome == SW_COLLISION ? 0 : sw_max(least_clearance, 0),
        .jerk = sw_jerk_meter_read(&jerk),
        .policy_ms = record->asks ? 1000 * record->policy_seconds / record->asks : NAN,
    };
    if (kept) *kept = SW_TAKE(flight);
    return true;
}

#define REAL(name) {#name, offsetof(sw_row, name)}
static const struct {
    const char *key;
    size_t offset;
} REALS[] = {REAL(strength),         REAL(shortest_length), REAL(flown_length), REAL(final_distance),
             REAL(nearest_approach), REAL(least_clearance), REAL(jerk),         REAL(policy_ms)};

json_t *sw_row_to_json(const sw_row *row) {
    json_t *object =
        json_pack("{so si si ss ss? sb ss si}", "seed", json_sprintf("%" PRIu64, row->seed), "episode",
                  row->episode, "trajectory", row->trajectory, "mode", sw_mode_names[row->mode], "swept",
                  row->swept < 0 ? nullptr : sw_perturbation_names[row->swept], "blocked", row->is_blocked,
                  "outcome", sw_outcome_names[row->outcome], "steps", row->steps);
    for (size_t i = 0; i < SW_COUNT(REALS); i++)
        json_object_set_new(object, REALS[i].key,
                            sw_json_float(*(const float *)((const char *)row + REALS[i].offset)));
    return object;
}

bool sw_row_from_json(json_t *stored, uint64_t scene_hash, sw_row *row) {
    *row = (sw_row){scene_hash, .swept = -1};
    json_t *seed, *mode, *swept, *outcome;
    int is_blocked;
    if (json_unpack(stored, "{so si si so so sb so si}", "seed", &seed, "episode", &row->episode,
                    "trajectory", &row->trajectory, "mode", &mode, "swept", &swept, "blocked", &is_blocked,
                    "outcome", &outcome, "steps", &row->steps) != 0)
        return false;
    row->is_blocked = is_blocked;
    for (size_t i = 0; i < SW_COUNT(REALS); i++) {
        const json_t *value = json_object_get(stored, REALS[i].key);
        float *number = (float *)((char *)row + REALS[i].offset);
        *number = NAN;
        if (!json_is_null(value) && !sw_json_to_float(value, number)) return false;
    }
    return sw_json_to_u64(seed, 10, &row->seed) &&
           sw_json_to_choice(mode, sw_mode_names, (int *)&row->mode) &&
           (json_is_null(swept) || sw_json_to_choice(swept, sw_perturbation_names, &row->swept)) &&
           sw_json_to_choice(outcome, sw_outcome_names, &row->outcome);
}
