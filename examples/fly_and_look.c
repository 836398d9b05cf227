// Flies the expert through one episode, and saves what the drone saw halfway.
//
//     cc -std=c23 fly_and_look.c $(pkg-config --cflags --libs splatwing) -o fly_and_look
//     ./fly_and_look builtin:indoor-0 halfway.png
#include <splatwing/image.h>
#include <splatwing/renderer.h>
#include <splatwing/sim.h>

#include <stdio.h>
#include <stdlib.h>

static bool save_view(const sw_scene *scene, sw_pose pose, const char *path, sw_error *error) {
    const sw_camera camera = sw_camera_default();
    sw_image *image = sw_image_create(camera.width, camera.height, (sw_rgb){}, error);
    sw_renderer *renderer = image ? sw_renderer_create(scene->splats, &(sw_renderer_def){}, error) : nullptr;
    const bool saved = renderer &&
                       sw_render(renderer, &camera, &pose, 1, &(sw_frames){.rgb = image->rgb}, error) &&
                       sw_png_write(path, image->rgb, image->width, image->height, error);
    sw_renderer_destroy(renderer);
    sw_image_destroy(image);
    return saved;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: fly_and_look SCENE PICTURE.png\n", stderr);
        return 2;
    }
    sw_error error;
    const sw_task_def def = sw_task_def_default();
    sw_scene *scene = sw_scene_open(argv[1], nullptr, nullptr, nullptr, &error);
    sw_task *task = scene ? sw_task_create(scene, &def, nullptr, &error) : nullptr;
    sw_flight *flight = task ? sw_flight_create(task, 0, &error) : nullptr;
    const bool done = flight && save_view(scene, flight->pose[flight->frames / 2], argv[2], &error);
    if (done)
        printf("Flew %.1f m in %.1f s.\n", flight->path_length, flight->time[flight->frames - 1]);
    else
        fprintf(stderr, "%s\n", error.message);
    sw_flight_destroy(flight);
    sw_task_destroy(task);
    sw_scene_destroy(scene);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
