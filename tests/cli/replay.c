// replay CORPUS SCENE: reads a start pose and actions as float32 from stdin, flies them in the
// scene with the corpus's settings, and writes the poses to stdout.
#include "datagen/reader.h"
#include "prepare/scene.h"
#include "sim/task.h"

#include <stdio.h>

constexpr size_t MOST_FRAMES = 10'000;

static bool replay(const char *folder, const char *source, sw_error *error) {
    static sw_action actions[MOST_FRAMES];
    static sw_pose poses[MOST_FRAMES];
    sw_pose start;
    if (fread(&start, sizeof start, 1, stdin) != 1) return false;
    const size_t frames = fread(actions, sizeof *actions, MOST_FRAMES, stdin);
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(folder, error);
    if (!corpus) return false;
    SW_AUTO(sw_scene) *scene = sw_scene_open(source, &corpus->scenes->import, nullptr, nullptr, error);
    SW_AUTO(sw_task) *task = scene ? sw_task_create(scene, &corpus->settings.task, nullptr, error) : nullptr;
    sw_episode episode;
    return task && sw_episode_make(task, start, start.position, &episode, error) &&
           sw_flight_replay(task, &episode, actions, frames, poses, nullptr, error) &&
           fwrite(poses, sizeof *poses, frames, stdout) == frames;
}

int main(int argc, char **argv) {
    sw_error error = {.message = "Usage: replay CORPUS SCENE < START_AND_ACTIONS > POSES"};
    if (argc == 3 && replay(argv[1], argv[2], &error)) return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
