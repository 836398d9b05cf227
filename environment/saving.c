// A saved state is a checksum, and then for each lane a bookmark and its commands. Since restoring flies them
// again, the expert and the subgoals come back too, and no saved byte is ever taken for a drone's insides.
#include "core/error.h"
#include "core/work.h"
#include "environment/env.h"

#include <string.h>
#include <xxhash.h>

typedef struct bookmark {
    sw_ticket ticket;
    uint64_t scene_hash;
    int32_t steps;
    sw_vec3 position; // that the commands must lead to
} bookmark;

static uint64_t checksum_of(const sw_env *env, const char *saved, size_t bytes) {
    return XXH3_64bits_withSeed(saved + sizeof(uint64_t), bytes - sizeof(uint64_t), env->def.drones);
}

void *sw_env_save(const sw_env *env, size_t *bytes, sw_error *error) {
    if (!sw_env_check_ready(env, error)) return nullptr;
    *bytes = sizeof(uint64_t);
    for (int lane = 0; lane < env->def.drones; lane++)
        *bytes += sizeof(bookmark) + env->trials[lane].steps * sizeof(sw_action);
    char *saved = sw_allocate(*bytes, 1, error);
    if (!saved) return nullptr;
    char *next = saved + sizeof(uint64_t);
    for (int lane = 0; lane < env->def.drones; lane++) {
        const sw_trial *trial = &env->trials[lane];
        const bookmark mark = {env->lanes[lane].ticket, trial->episode.scene_hash, trial->steps,
                               trial->drone.pose.position};
        next = mempcpy(next, &mark, sizeof mark);
        if (mark.steps) next = mempcpy(next, env->lanes[lane].commands, mark.steps * sizeof(sw_action));
    }
    return memcpy(saved, &(uint64_t){checksum_of(env, saved, *bytes)}, sizeof(uint64_t));
}

static bool fail_foreign(sw_error *error) {
    return sw_fail(
        error, SW_BAD_INPUT,
        "The saved state is damaged, or is of other scenes, settings or numbers of drones; restore "
        "it where it was saved.");
}

typedef struct restoring {
    sw_env *env;
    const char **places; // (drones) of the bookmarks
} restoring;

static bool find_bookmarks(const restoring *self, const char *saved, size_t bytes) {
    const sw_env *env = self->env;
    size_t at = sizeof(uint64_t);
    if (bytes < at || memcmp(saved, &(uint64_t){checksum_of(env, saved, bytes)}, at) != 0) return false;
    for (int lane = 0; lane < env->def.drones; lane++) {
        bookmark mark;
        if (at + sizeof mark > bytes) return false;
        memcpy(&mark, self->places[lane] = saved + at, sizeof mark);
        if (mark.steps < 0 || mark.ticket.scene < 0 || mark.ticket.scene >= env->def.task_count ||
            mark.scene_hash != env->tasks[mark.ticket.scene].scene->hash)
            return false;
        at += sizeof mark + mark.steps * sizeof(sw_action);
    }
    return at == bytes;
}

static bool fly_again(void *user, size_t index, sw_error *error) {
    const restoring *self = user;
    sw_env *env = self->env;
    const int lane = (int)index;
    bookmark mark;
    memcpy(&mark, self->places[lane], sizeof mark);
    env->lanes[lane].ticket = mark.ticket;
    if (!sw_lane_begin(env, lane, error)) return false;
    for (int step = 0; step < mark.steps; step++) {
        memcpy(&env->held[lane], self->places[lane] + sizeof mark + step * sizeof(sw_action),
               sizeof(sw_action));
        if (!sw_lanes_fly(env, lane, lane + 1, error)) return false;
    }
    sw_lane_report(env, lane, 0);
    const sw_trial *trial = &env->trials[lane];
    return (trial->steps == mark.steps && sw_distance(trial->drone.pose.position, mark.position) == 0) ||
           fail_foreign(error);
}

bool sw_env_restore(sw_env *env, const void *saved, size_t bytes, void *stream, sw_error *error) {
    SW_AUTO_FREE const char **places = SW_NEW(const char *, env->def.drones, error);
    if (!places) return false;
    restoring job = {env, places};
    if (!find_bookmarks(&job, saved, bytes)) return fail_foreign(error);
    const int threads = env->def.drones > 1 ? env->threads : 1;
    return env->is_ready = sw_for_each(env->def.drones, threads, fly_again, &job, error) &&
                           sw_env_refresh(env, stream, error);
}
