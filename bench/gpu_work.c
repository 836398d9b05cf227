// Counts the CUDA renderer's work for a batch of views, on the emulator. It needs no GPU, and times nothing.
//     bench_gpu_work CAPTURE POSES.tum VIEWS
#include "core/maths.h"
#include "splatwing/inputs.h"
#include "tests/renderer/emulator/emulator.h"
#include "tests/renderer/rig.h"

#include <stdio.h>

static bool count_work(const char *capture, const char *pose_file, size_t views, sw_error *error) {
    size_t count;
    SW_AUTO_FREE sw_pose *poses = sw_poses_read(pose_file, &count, error);
    SW_AUTO(sw_splats) *splats = poses ? sw_splats_read(capture, 0, nullptr, error) : nullptr;
    if (!splats) return false;
    views = sw_min_size(views, count);
    SW_AUTO(sw_renderer) *renderer =
        sw_renderer_create_on(emulated_backend(0, error), splats, &(sw_renderer_def){}, error);
    const size_t scene_bytes = emulated_gpu.used;
    const sw_camera camera = sw_camera_default();
    SW_AUTO_FREE uint8_t *rgb =
        renderer ? SW_NEW(uint8_t, views * 3 * camera.width * camera.height, error) : nullptr;
    sw_render_profile work = {};
    if (!rgb || !sw_render_profiled(renderer, &camera, poses, views, &(sw_frames){.rgb = rgb}, &work, error))
        return false;

    const double thousands = 1e3 * (double)views;
    printf("For each view: %.0fk splats projected, %.0fk depth keys, %.0fk tile pairs, %.1f MB through the "
           "sorts, "
           "%.0fk pixel tests.\n",
           (double)work.splats_projected / thousands, (double)work.keys_sorted / thousands,
           (double)(emulated_gpu.keys_sorted - work.keys_sorted) / thousands,
           (double)emulated_gpu.sort_traffic / thousands / 1e3, (double)work.pixel_tests / thousands);
    printf("In all: %zu launches beside CUB's, %.0f MB of scene, %.0f MB of working memory.\n",
           emulated_gpu.launches, (double)scene_bytes / 1e6, (double)(emulated_gpu.peak - scene_bytes) / 1e6);
    return true;
}

int main(int count, char **arguments) {
    const size_t views = count == 4 ? strtoul(arguments[3], nullptr, 10) : 0;
    if (views == 0) return fputs("Usage: bench_gpu_work CAPTURE POSES.tum VIEWS\n", stderr), 2;
    sw_error error;
    if (count_work(arguments[1], arguments[2], views, &error)) return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
