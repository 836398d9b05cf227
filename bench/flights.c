// Measures the expert and the physics on one core. It takes the flight options of `splatwing generate`.
#include "cli/command.h"
#include "cli/task_options.h"
#include "core/maths.h"
#include "core/memory.h"
#include "splatwing/worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

constexpr float AT_REST = 0.05f; // m/s
constexpr int BATCH = 256;

static int flight_count = 1000;

typedef struct figures {
    int flights, rejected, obstacles;
    double frames, spl, seconds;
    float least_gap, longest_rest;
} figures;

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void add_flight(figures *sum, const sw_scene *scene, const sw_flight *flight) {
    float flown = 0, rest = 0;
    for (size_t row = 0; row < flight->frames; row++) {
        const sw_vec3 position = flight->pose[row].position;
        if (row > 0) flown += sw_distance(flight->pose[row - 1].position, position);
        if (sw_length(flight->state[row].velocity) < AT_REST) rest += 1.f / SW_CONTROL_RATE;
        const sw_obstacles *obstacles = &flight->episode.obstacles;
        float distance = sw_sdf_distance(scene->sdf, position);
        for (int i = 0; i < obstacles->count; i++)
            distance =
                sw_min(distance, sw_script_distance(&obstacles->script[i], flight->time[row], position));
        sum->least_gap = sw_min(sum->least_gap, distance - flight->episode.hull_radius);
    }
    sum->obstacles += flight->episode.obstacles.count;
    sum->flights++, sum->rejected += flight->rejected, sum->frames += (double)flight->frames;
    sum->spl += sw_min(flight->episode.shortest_length / flown, 1);
    sum->longest_rest = sw_max(sum->longest_rest, rest);
}

static bool fly_expert(const sw_task *task, const sw_scene *scene, int count, figures *sum, sw_error *error) {
    *sum = (figures){.least_gap = INFINITY};
    for (int number = 0; number < count; number++) {
        const double began = cpu_seconds();
        sw_flight *flight = sw_flight_create(task, number, error);
        if (!flight) return false;
        sum->seconds += cpu_seconds() - began;
        add_flight(sum, scene, flight);
        sw_flight_destroy(flight);
    }
    return true;
}

// A batch circles through the whole flight loop, and each drone starts again when its episode ends.
static bool time_physics(const sw_task *task, double *steps_per_second, sw_error *error) {
    constexpr int STEPS = 2000;
    constexpr int PLACES = 16;
    static sw_trial first[BATCH], trials[BATCH];
    static sw_action actions[BATCH];
    for (int i = 0; i < BATCH; i++) {
        sw_episode episode;
        if (i >= PLACES)
            first[i] = first[i % PLACES];
        else if (!sw_episode_draw(task, i, &episode, error) ||
                 !sw_trial_begin(task, &episode, &first[i], error))
            return false;
        trials[i] = first[i], actions[i] = (sw_action){{1, 0, 0}, 0.25f + (float)i / BATCH};
    }
    const double began = cpu_seconds();
    for (int step = 0; step < STEPS; step++) {
        sw_trials_step(task, trials, actions, BATCH);
        for (int i = 0; i < BATCH; i++)
            if (trials[i].outcome != SW_FLYING) trials[i] = first[i];
    }
    *steps_per_second = (double)STEPS * BATCH * SW_PHYSICS_RATE / SW_CONTROL_RATE / (cpu_seconds() - began);
    return true;
}

static bool measure(const char *source, const sw_task_def *def, sw_error *error) {
    sw_scene *scene = sw_scene_open(source, &sw_options.import, sw_cache_folder(), nullptr, error);
    sw_task *task = scene ? sw_task_create(scene, def, nullptr, error) : nullptr;
    const int count = flight_count;
    figures sum;
    double steps_per_second;
    const bool measured =
        task && fly_expert(task, scene, count, &sum, error) && time_physics(task, &steps_per_second, error);
    if (measured)
        printf("%s: %.0f m2, %d flights, %d rejected, SPL %.3f, %.0f frames each, least gap %.3f m, longest "
               "rest %.2f s, %.0f flights/s, %.1fM physics steps/s\n",
               source, scene->navigable_area, sum.flights, sum.rejected, sum.spl / count, sum.frames / count,
               sum.least_gap, sum.longest_rest, count / sum.seconds, steps_per_second / 1e6);
    if (measured && sum.obstacles) printf("  %.1f moving obstacles each\n", (double)sum.obstacles / count);
    sw_task_destroy(task);
    sw_scene_destroy(scene);
    return measured;
}

static const sw_option_group OPTIONS = {
    "Benchmark:",
    (const sw_option[]){
        {"flights", "N", "in each scene (default 1000)", SW_OPTION_WHOLE, &flight_count, 1, 1e7}, {}}};
static const sw_syntax SYNTAX = {.name = "bench_flights",
                                 .usage = "SCENE...",
                                 .summary = "Measures the expert and the physics on one core.",
                                 .example = "builtin:urban-1 --wind 3",
                                 .least_operands = 1,
                                 .most_operands = SIZE_MAX,
                                 .groups = {&OPTIONS, &sw_recording_options, &sw_scene_options}};

static bool run(const sw_arguments *arguments, sw_error *error) {
    sw_task_def def = sw_task_def_default();
    sw_rig rig = sw_rig_of(sw_camera_default());
    SW_AUTO_FREE sw_sources *sources = sw_sources_expand(arguments->operands, arguments->count, error);
    if (!sources || !sw_options_task(&def, &rig, error)) return false;
    for (size_t i = 0; i < sources->count; i++)
        if (!measure(sources->name[i], &def, error)) return false;
    return true;
}

int main(int argc, const char **argv) {
    [[gnu::cleanup(sw_arguments_end)]] sw_arguments arguments = {};
    sw_error error;
    if (sw_arguments_parse(&SYNTAX, argc, argv, &arguments, &error) &&
        (arguments.helped || run(&arguments, &error)))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
