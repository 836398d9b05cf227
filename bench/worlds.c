// Surveys built-in worlds, a line for each: bench_worlds THREADS WORLD_OR_SET...
#include "splatwing/worlds.h"

#include "core/work.h"
#include "splatwing/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

constexpr int ROUTES = 100;

static bool count_blocked(const sw_scene *scene, const sw_work *work, int *blocked, sw_error *error) {
    const sw_task_def def = sw_task_def_default();
    sw_task *task = sw_task_create(scene, &def, work, error);
    int drawn = 0;
    for (sw_episode episode; task && drawn < ROUTES && sw_episode_draw(task, drawn, &episode, error); drawn++)
        *blocked +=
            !sw_sweep(scene->sdf, episode.start.position, episode.goal, episode.hull_radius, &(float){});
    sw_task_destroy(task);
    return drawn == ROUTES;
}

static bool survey(const char *name, const sw_work *work, sw_error *error) {
    const double start = sw_seconds();
    const clock_t cpu_start = clock();
    sw_splats *splats = sw_splats_read(name, 0, work, error);
    const double seconds = sw_seconds() - start, cpu_seconds = (double)(clock() - cpu_start) / CLOCKS_PER_SEC;
    sw_scene *scene =
        splats ? sw_scene_prepare(splats, &(sw_import_def){.up = SW_UP_PLUS_Z}, work, error) : nullptr;
    int blocked = 0;
    const bool surveyed = scene && count_blocked(scene, work, &blocked, error);
    if (surveyed)
        printf("%-20s %8zu %8.2f %9.2f %8.0f %9d\n", name, scene->splats->count, seconds, cpu_seconds,
               scene->navigable_area, 100 * blocked / ROUTES);
    sw_scene_destroy(scene);
    sw_splats_destroy(splats);
    return surveyed;
}

int main(int count, char **arguments) {
    if (count < 3) return fputs("Usage: bench_worlds THREADS WORLD_OR_SET...\n", stderr), 2;
    const sw_work work = {.threads = (int)strtol(arguments[1], nullptr, 10)};
    sw_error error;
    sw_sources *worlds = sw_sources_expand((const char *const *)arguments + 2, count - 2, &error);
    bool surveyed = worlds;
    setlinebuf(stdout);
    printf("%-20s %8s %8s %9s %8s %9s\n", "world", "splats", "build_s", "of_cpu_s", "area_m2", "blocked_%");
    for (size_t i = 0; surveyed && i < worlds->count; i++) surveyed = survey(worlds->name[i], &work, &error);
    free(worlds);
    if (!surveyed) fprintf(stderr, "%s\n", error.message);
    return !surveyed;
}
