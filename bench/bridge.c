// Times a round trip to a policy in another process, and a benchmark of a trivial policy against the
// renderer alone at the same poses: bench_bridge SCENE EMPTY_FOLDER
#include "splatwing/bridge.h"

#include "benchmark/contender.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/reader.h"
#include "prepare/scene.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

constexpr int TRIPS = 100'000;
constexpr int EPISODES = 64;
constexpr int STEPS = 40;
constexpr int BATCH = 32;

static const char *creep(void *, const sw_batch *batch) {
    for (int row = 0; row < batch->count; row++) ((sw_action *)batch->action)[row] = (sw_action){{0.3f}, 1};
    return nullptr;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool time_trips(const char *const *host, sw_error *error) {
    SW_AUTO(sw_bridge) *bridge =
        sw_bridge_open(&(sw_bridge_def){.host = host, .timeout = 60}, nullptr, error);
    static double seconds[TRIPS];
    if (!bridge || !sw_bridge_lay_out(bridge, 256, 256, 1, error)) return false;
    for (int trip = 0; trip < TRIPS; trip++) {
        const double start = sw_seconds();
        sw_bridge_ask(bridge, 1);
        if (!sw_bridge_wait(bridge, nullptr, &(double){}, error)) return false;
        seconds[trip] = sw_seconds() - start;
    }
    qsort(seconds, TRIPS, sizeof *seconds, compare);
    printf("round trip: median %.2f us, 99th percentile %.2f us\n", 1e6 * seconds[TRIPS / 2],
           1e6 * seconds[TRIPS - TRIPS / 100]);
    return true;
}

// Processor time too, since it means more than the wall's on a busy machine.
typedef struct span {
    double wall, processor; // s
} span;

static span now(void) { return (span){sw_seconds(), (double)clock() / CLOCKS_PER_SEC}; }
static span since(span start) { return (span){now().wall - start.wall, now().processor - start.processor}; }

typedef struct stopwatch {
    span start, flying;
} stopwatch;

static bool watch_flying(void *user, const char *stage, size_t, size_t) {
    stopwatch *self = user;
    if (strcmp(stage, "Flying") != 0) return true;
    if (self->start.wall == 0) self->start = now();
    self->flying = since(self->start);
    return true;
}

static bool time_renderer(const sw_scene *scene, const char *folder, span *spent, sw_error *error) {
    static sw_pose poses[STEPS][EPISODES];
    SW_AUTO_FREE char *path = sw_format(error, "%s/flights", folder);
    SW_AUTO(sw_corpus) *corpus = path ? sw_corpus_open(path, error) : nullptr;
    for (int episode = 0; episode < EPISODES; episode++) {
        SW_AUTO(sw_flight) *flight = corpus ? sw_corpus_read_flight(corpus, 0, episode, error) : nullptr;
        if (!flight) return false;
        for (int step = 0; step < STEPS; step++)
            poses[step][episode] = flight->pose[sw_min_size(step, flight->frames - 1)];
    }
    const sw_camera camera = sw_camera_default();
    SW_AUTO_FREE uint8_t *rgb = sw_allocate(BATCH, (size_t)3 * camera.width * camera.height, error);
    sw_renderer *renderer = rgb ? sw_renderer_create(scene->splats, &(sw_renderer_def){}, error) : nullptr;
    bool is_drawn = renderer;
    const span start = now();
    for (int step = 0; step < STEPS; step++)
        for (int first = 0; is_drawn && first < EPISODES; first += BATCH)
            is_drawn = sw_render(renderer, &camera, &poses[step][first], BATCH, &(sw_frames){rgb}, error);
    *spent = since(start);
    sw_renderer_destroy(renderer);
    return is_drawn;
}

static bool time_benchmark(const char *const *host, const char *source, const char *folder, sw_error *error) {
    SW_AUTO(sw_scene) *scene = sw_scene_open(source, nullptr, nullptr, nullptr, error);
    SW_AUTO(sw_contender) *contender =
        scene ? sw_contender_open(&(sw_contender_def){host[0], host}, nullptr, error) : nullptr;
    if (!contender) return false;
    sw_eval_def def = {folder, &source, 1, .scenes = (const sw_scene *[]){scene},
                       .settings = sw_eval_settings_for(contender)};
    def.settings.modes[SW_MODE_IMAGE] = def.settings.modes[SW_MODE_FREE] = false;
    def.settings.episodes = EPISODES, def.settings.seeds = 1, def.settings.task.rules.max_steps = STEPS;
    stopwatch watch = {};
    sw_eval_result result;
    span alone;
    if (!sw_eval(contender, &def, &(sw_work){0, watch_flying, &watch}, &result, error) ||
        !time_renderer(scene, folder, &alone, error))
        return false;
    const double share = (double)result.views / (EPISODES * STEPS);
    printf("on %s, benchmark: %.0f views/s; renderer alone: %.0f; %.1f%% by the clock, %.1f%% by processor\n",
           result.hardware, (double)result.views / watch.flying.wall, EPISODES * STEPS / alone.wall,
           100 * share * alone.wall / watch.flying.wall,
           100 * share * alone.processor / watch.flying.processor);
    return true;
}

int main(int count, char **arguments) {
    if (count != 3) return fputs("Usage: bench_bridge SCENE EMPTY_FOLDER\n", stderr), 2;
    const char *const host[] = {arguments[0], "--serve", nullptr};
    const sw_policy policy = {SW_POLICY_VERSION, {SW_INPUT_RGB | SW_INPUT_STATE}, .act = creep};
    sw_error error;
    const bool is_well =
        strcmp(arguments[1], host[1]) == 0
            ? sw_policy_serve(&policy, arguments[2], 0, &error)
            : time_trips(host, &error) && time_benchmark(host, arguments[1], arguments[2], &error);
    if (!is_well) fprintf(stderr, "%s\n", error.message);
    return !is_well;
}
