// The lanes form two wings, one for each slot of the bridge. While the policy thinks about one wing, the
// other is flown up to its next question, refilled with new episodes, and drawn.
#include "benchmark/fleet.h"

#include "benchmark/eyes.h"
#include "core/error.h"
#include "core/work.h"

#include <string.h>

constexpr int BATCH_WITH_PICTURES = 32;
constexpr int BATCH_WITHOUT = 256;
constexpr size_t WING_BYTES = 256 << 20;      // that the usual batch is cut down to
constexpr size_t MOST_LANE_BYTES = 2ul << 30; // of one episode
constexpr int BUILT_IN_BATCH = 16;
constexpr size_t BUILT_IN_SHARE = SW_SLOTS * BUILT_IN_BATCH; // jobs that a thread takes at once

typedef struct fleet {
    sw_mission *mission;
    sw_bridge *bridge;
    sw_manner manner;
    int capacity; // lanes in a wing
    size_t begun, ended;
    sw_sortie *sorties; // (lanes)
    sw_trial *trials;   // (lanes)
    sw_action *actions; // (lanes)
    int *rows;          // (lanes) for each wing, the lanes of its question
    int row_count[SW_SLOTS];
    sw_eyes *eyes;
    int faulted_wing; // whose question the policy fell at, or -1
} fleet;

static void end_fleet(fleet *self) {
    if (self->eyes) self->mission->views += sw_eyes_views(self->eyes);
    for (int lane = 0; self->sorties && lane < SW_SLOTS * self->capacity; lane++)
        sw_sortie_release(&self->sorties[lane]);
    sw_eyes_destroy(self->eyes);
    free(self->sorties);
    free(self->trials);
    free(self->actions);
    free(self->rows);
}

static bool begin_fleet(fleet *self, sw_error *error) {
    const int lanes = SW_SLOTS * self->capacity;
    const sw_mission *mission = self->mission;
    self->faulted_wing = -1;
    self->sorties = SW_NEW(sw_sortie, lanes, error);
    self->trials = SW_NEW(sw_trial, lanes, error);
    self->actions = SW_NEW(sw_action, lanes, error);
    self->rows = SW_NEW(int, lanes, error);
    if (!self->sorties || !self->trials || !self->actions || !self->rows) return false;
    for (int lane = 0; lane < lanes; lane++) {
        self->sorties[lane] = (sw_sortie){&self->manner, &self->trials[lane]};
        self->trials[lane].outcome = SW_TIMEOUT;
    }
    if (!sw_needs_pictures(&self->manner.needs)) return true;
    sw_renderer *renderer = sw_venue_renderer(mission->venue, mission->work, error);
    return renderer &&
           (self->eyes = sw_eyes_create(renderer, &mission->venue->settings->camera, &self->manner.needs,
                                        self->capacity, sw_threads(mission->work), error));
}

static bool is_due_a_step(const sw_sortie *sortie) {
    return sw_sortie_is_aloft(sortie) && sortie->trial->steps < sortie->next_ask;
}

// Steps the lanes from `*lane` on that can go to the physics together, and moves `*lane` past them.
static bool step_neighbours(fleet *self, int *lane, int end, sw_error *error) {
    const int first = *lane;
    const sw_task *task = self->sorties[first].job.task;
    for (; *lane < end; ++*lane) {
        sw_sortie *sortie = &self->sorties[*lane];
        if (sortie->trial->outcome != SW_FLYING) continue;
        if (!is_due_a_step(sortie) || sortie->job.task != task) break;
        if (!sw_sortie_command(sortie, &self->actions[*lane], error)) return false;
    }
    sw_trials_step(task, self->trials + first, self->actions + first, *lane - first);
    for (int stepped = first; stepped < *lane; stepped++)
        if (sw_sortie_is_aloft(&self->sorties[stepped])) sw_sortie_look_ahead(&self->sorties[stepped]);
    return true;
}

static bool fly_to_next_question(fleet *self, int wing, sw_error *error) {
    const int end = (wing + 1) * self->capacity;
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int lane = wing * self->capacity; lane < end;) {
            if (!is_due_a_step(&self->sorties[lane])) {
                lane++;
                continue;
            }
            if (!step_neighbours(self, &lane, end, error)) return false;
            has_moved = true;
        }
    }
    return true;
}

static bool land(fleet *self, sw_sortie *sortie, sw_error *error) {
    sortie->is_active = false, sortie->trial->outcome = SW_TIMEOUT;
    self->ended++;
    return self->mission->keep(self->mission->user, sortie->record, error);
}

// Replaces the flights that have ended, and lists the lanes that have a question.
static bool refill(fleet *self, int wing, sw_error *error) {
    const sw_mission *mission = self->mission;
    self->row_count[wing] = 0;
    for (int lane = wing * self->capacity; lane < (wing + 1) * self->capacity; lane++) {
        sw_sortie *sortie = &self->sorties[lane];
        if (sortie->is_active && !sw_sortie_is_aloft(sortie) && !land(self, sortie, error)) return false;
        // A short list is shared between the wings, so that drawing and thinking still overlap.
        const bool has_room = (size_t)SW_SLOTS * (lane - wing * self->capacity) < mission->count;
        if (!sortie->is_active && has_room && self->begun < mission->count) {
            const sw_job job = sw_venue_job(mission->venue, mission->jobs[self->begun++]);
            if (!sw_sortie_begin(sortie, job, error)) return false;
        }
        if (sortie->is_active) self->rows[wing * self->capacity + self->row_count[wing]++] = lane;
    }
    return true;
}

static void put(const fleet *self, int slot, int row, sw_column column, const void *value, size_t bytes) {
    void *place = sw_bridge_row(self->bridge, slot, column, row);
    if (place) memcpy(place, value, bytes);
}

static void write_row(const fleet *self, int slot, int row, int32_t lane) {
    const sw_sortie *sortie = &self->sorties[lane];
    const sw_needs *needs = &self->manner.needs;
    const sw_senses senses =
        sw_mode_senses(sortie->job.round->mode,
                       needs->inputs & SW_INPUT_STATE ? sw_trial_state(sortie->trial) : (sw_state){});
    put(self, slot, row, SW_COLUMN_LANE, &lane, sizeof lane);
    put(self, slot, row, SW_COLUMN_RESET, &(uint8_t){sortie->record->asks == 0}, 1);
    put(self, slot, row, SW_COLUMN_STEP, &sortie->trial->steps, sizeof(int32_t));
    put(self, slot, row, SW_COLUMN_SEED, &sortie->seed, sizeof sortie->seed);
    put(self, slot, row, SW_COLUMN_GOAL_MASK, senses.goal_mask, sizeof senses.goal_mask);
    put(self, slot, row, SW_COLUMN_STATE, &senses.state, sizeof senses.state);
    put(self, slot, row, SW_COLUMN_MEMORY, sortie->memory, needs->memory * sizeof(float));
    if (!needs->noise) return;
    float *noise = sw_bridge_row(self->bridge, slot, SW_COLUMN_NOISE, row);
    sw_random random = sw_random_branch((sw_random){sortie->seed}, sortie->trial->steps);
    for (int i = 0; i < needs->noise; i++) noise[i] = sw_random_normal(&random);
}

static bool ask(fleet *self, int wing, int slot, sw_error *error) {
    const int *lanes = self->rows + wing * self->capacity, count = self->row_count[wing];
    for (int row = 0; row < count; row++) write_row(self, slot, row, lanes[row]);
    if (self->eyes && !sw_eyes_look(self->eyes, self->bridge, slot, self->sorties, lanes, count, error))
        return false;
    sw_bridge_ask(self->bridge, count);
    return true;
}

static bool hear(fleet *self, int wing, int slot, sw_error *error) {
    double seconds;
    if (!sw_bridge_wait(self->bridge, self->mission->work, &seconds, error)) {
        if (error->status == SW_BAD_INPUT) self->faulted_wing = wing;
        return false;
    }
    for (int row = 0; row < self->row_count[wing]; row++)
        if (!sw_sortie_accept(&self->sorties[self->rows[wing * self->capacity + row]],
                              sw_bridge_row(self->bridge, slot, SW_COLUMN_ACTION, row),
                              sw_bridge_row(self->bridge, slot, SW_COLUMN_MEMORY, row), seconds, error))
            return false;
    return true;
}

static bool fly(fleet *self, sw_error *error) {
    const sw_mission *mission = self->mission;
    int slot[SW_SLOTS] = {}; // a wing keeps its lanes, but not its slot once the other wing has landed
    if (!begin_fleet(self, error)) return false;
    for (int wing = 0; self->ended < mission->count; wing = (wing + 1) % SW_SLOTS) {
        if (self->row_count[wing] &&
            !(hear(self, wing, slot[wing], error) && fly_to_next_question(self, wing, error)))
            return false;
        if (self->row_count[wing] && mission->watch &&
            !mission->watch(mission->user, self->sorties->record, error))
            return false;
        if (!refill(self, wing, error) ||
            !sw_report(mission->work, mission->stage, self->ended, mission->count, error))
            return false;
        slot[wing] = sw_bridge_next_slot(self->bridge);
        if (self->row_count[wing] && !ask(self, wing, slot[wing], error)) return false;
    }
    return true;
}

// ---- Built-in policies: each thread flies a fleet of its own

typedef struct squadrons {
    sw_mission wave;
    sw_built_in policy;
    float policy_rate;
} squadrons;

static bool fly_squadron(void *user, size_t index, sw_error *error) {
    const squadrons *all = user;
    sw_mission share = all->wave;
    share.jobs += index * BUILT_IN_SHARE,
        share.count = sw_min_size(share.count - index * BUILT_IN_SHARE, BUILT_IN_SHARE);
    share.work = nullptr;
    SW_AUTO(sw_bridge) *bridge =
        sw_bridge_open(&(sw_bridge_def){sw_built_in_policy(all->policy)}, nullptr, error);
    if (!bridge || !sw_bridge_lay_out(bridge, 0, 0, BUILT_IN_BATCH, error)) return false;
    sw_needs needs = *sw_bridge_needs(bridge);
    needs.interval = 1.f / SW_CONTROL_RATE;
    [[gnu::cleanup(end_fleet)]] fleet self = {
        &share, bridge, sw_manner_of(&needs, all->policy == SW_POLICY_EXPERT, all->policy_rate),
        BUILT_IN_BATCH};
    return fly(&self, error);
}

bool sw_fly_built_in(sw_mission *mission, sw_built_in policy, float policy_rate, sw_error *error) {
    const int threads = sw_threads(mission->work);
    const size_t wave = 4 * BUILT_IN_SHARE * threads;
    for (size_t first = 0; first < mission->count; first += wave) {
        squadrons all = {*mission, policy, policy_rate};
        all.wave.jobs += first, all.wave.count = sw_min_size(wave, mission->count - first);
        if (!sw_report(mission->work, mission->stage, first, mission->count, error) ||
            !sw_for_each((all.wave.count + BUILT_IN_SHARE - 1) / BUILT_IN_SHARE, threads, fly_squadron, &all,
                         error))
            return false;
    }
    return true;
}

// ---- Other policies

static bool lay_out(sw_contender *contender, const sw_camera *camera, int batch, sw_error *error) {
    sw_needs needs = contender->needs;
    needs.width = camera->width, needs.height = camera->height;
    size_t lane_bytes = sw_eyes_lane_bytes(&needs);
    for (sw_column column = 0; column < SW_COLUMNS; column++) lane_bytes += sw_row_bytes(&needs, column);
    if (lane_bytes > MOST_LANE_BYTES)
        return sw_fail(
            error, SW_BAD_INPUT,
            "The policy's pictures and history take %zu MB an episode, and %zu MB is the most; ask for less.",
            lane_bytes >> 20, MOST_LANE_BYTES >> 20);
    if (batch == 0)
        batch = sw_clamp_int((int)(WING_BYTES / lane_bytes), 1,
                             sw_needs_pictures(&needs) ? BATCH_WITH_PICTURES : BATCH_WITHOUT);
    contender->capacity = needs.max_batch ? sw_min_int(batch, needs.max_batch) : batch;
    return sw_bridge_lay_out(contender->bridge, needs.width, needs.height, contender->capacity, error);
}

// What is left to fly after a fault: first the jobs of the question that the policy fell at.
typedef struct leftover {
    size_t *jobs;
    size_t count, suspects;
} leftover;

static void list_leftover(const fleet *self, leftover *left) {
    const sw_mission *mission = self->mission;
    for (int turn = 0; turn < SW_SLOTS; turn++) {
        const int wing = (self->faulted_wing + turn) % SW_SLOTS;
        for (int row = 0; row < self->row_count[wing]; row++)
            left->jobs[left->count++] = self->sorties[self->rows[wing * self->capacity + row]].job.number;
        if (turn == 0) left->suspects = left->count;
    }
    for (size_t next = self->begun; next < mission->count; next++)
        left->jobs[left->count++] = mission->jobs[next];
}

// Flies until all is flown or, given `left`, until the policy falls. A job that it falls in alone is its
// fault.
static bool attempt(sw_mission *mission, sw_contender *contender, int batch, leftover *left,
                    sw_error *error) {
    const sw_eval_settings *settings = mission->venue->settings;
    if (!contender->capacity && !lay_out(contender, &settings->camera, batch, error)) return false;
    [[gnu::cleanup(end_fleet)]] fleet self = {mission, contender->bridge,
                                              sw_manner_of(&contender->needs, false, settings->policy_rate),
                                              contender->capacity};
    if (fly(&self, error)) return true;
    if (self.faulted_wing < 0 || mission->watch) return false;
    if (!left) {
        const sw_error cause = *error;
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s Finished episodes are kept, and the same command%s resumes; with --count-faults, such an "
            "episode counts as failed.",
            cause.message, is_known_again(contender) ? "" : " with --resume");
    }
    if (mission->count > 1) {
        list_leftover(&self, left);
    } else {
        if (mission->work && mission->work->warn) mission->work->warn(mission->work->user, error->message);
        self.sorties->record->is_fault = true;
        if (!land(&self, self.sorties, error)) return false;
    }
    return sw_contender_restart(contender, mission->work, error);
}

static bool attempt_jobs(sw_mission *mission, const size_t *jobs, size_t count, sw_contender *contender,
                         int batch, leftover *left, sw_error *error) {
    sw_mission part = *mission;
    part.jobs = jobs, part.count = count;
    const bool has_flown = attempt(&part, contender, batch, left, error);
    mission->views = part.views;
    return has_flown;
}

bool sw_fly_contender(sw_mission *mission, sw_contender *contender, int batch, bool count_faults,
                      sw_error *error) {
    if (contender->built_in != SW_NOT_BUILT_IN)
        return sw_fly_built_in(mission, contender->built_in, mission->venue->settings->policy_rate, error);
    if (!count_faults) return attempt(mission, contender, batch, nullptr, error);
    SW_AUTO_FREE size_t *lists = SW_NEW(size_t, 2 * mission->count, error);
    if (!lists) return false;
    const size_t *jobs = mission->jobs;
    for (size_t count = mission->count, turn = 0; count > 0; turn++) {
        leftover left = {lists + turn % 2 * mission->count};
        if (!attempt_jobs(mission, jobs, count, contender, batch, &left, error)) return false;
        // One by one, so that the fault falls on the episode that causes it, whatever the batch.
        for (size_t i = 0; i < left.suspects; i++)
            if (!attempt_jobs(mission, &left.jobs[i], 1, contender, batch, &(leftover){}, error))
                return false;
        jobs = left.jobs + left.suspects, count = left.count - left.suspects;
    }
    return true;
}
