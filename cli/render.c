#include "cli/command.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/frame_stream.h"
#include "prepare/place.h"
#include "scenes/splats.h"
#include "splatwing/image.h"

enum { FRAME_AUTO, FRAME_SCENE, FRAME_CAPTURE };
static const char *const FRAME_NAMES[] = {"auto", "scene", "capture", nullptr};

static struct {
    const char *poses, *output;
    bool depth;
    int frame;
} options;

typedef struct album {
    sw_rig rig;
    int threads;
    const sw_batch *batch;
} album;

static char *camera_folder(const sw_rig *rig, int camera, sw_error *error) {
    return rig->count > 1 ? sw_format(error, "%s/%s", options.output, rig->name[camera])
                          : sw_format(error, "%s", options.output);
}

static bool make_folders(const sw_rig *rig, sw_error *error) {
    for (int camera = 0; camera < rig->count; camera++) {
        SW_AUTO_FREE char *folder = camera_folder(rig, camera, error);
        if (!folder || !sw_make_folder(folder, error)) return false;
    }
    return true;
}

static bool save_view(void *user, size_t index, sw_error *error) {
    const album *self = user;
    const int number = (int)(index % self->rig.count);
    const sw_camera *camera = &self->rig.camera[number];
    const sw_frames *frames = &self->batch->frames[number];
    const size_t row = index / self->rig.count, pose = self->batch->first + row,
                 start = row * sw_camera_pixels(camera);
    SW_AUTO_FREE char *folder = camera_folder(&self->rig, number, error);
    if (!folder) return false;
    SW_AUTO_FREE char *colour = sw_format(error, "%s/%06zu.png", folder, pose);
    SW_AUTO_FREE char *depth = sw_format(error, "%s/%06zu-depth.png", folder, pose);
    return colour && depth &&
           sw_png_write(colour, frames->rgb + 3 * start, camera->width, camera->height, error) &&
           (!options.depth ||
            sw_png_write_grey16(depth, frames->depth_mm + start, camera->width, camera->height, error));
}

static bool save_batch(void *user, const sw_batch *batch, sw_error *error) {
    album *self = user;
    self->batch = batch;
    return sw_for_each(batch->count * self->rig.count, self->threads, save_view, self, error);
}

// A survey's coordinates are far from the scene's, so there is no mistaking a pose in them.
static bool is_in_capture_frame(sw_pose pose, const sw_placement *placement) {
    const sw_vec3 origin = {placement->origin[0], placement->origin[1], placement->origin[2]};
    return options.frame == FRAME_CAPTURE ||
           (options.frame == FRAME_AUTO && sw_distance(pose.position, origin) < sw_length(pose.position) / 2);
}

static sw_pose *read_capture_poses(const sw_placement *placement, size_t *count, sw_error *error) {
    sw_pose *poses = sw_poses_read_about(options.poses, placement->origin, count, error);
    for (size_t i = 0; poses && i < *count; i++)
        poses[i] = (sw_pose){sw_place_point(placement, poses[i].position),
                             sw_quat_mul(placement->rotation, poses[i].orientation)};
    return poses;
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    album pictures = {.threads = sw_threads(work)};
    if (!sw_options_rig(&pictures.rig, error)) return nullptr;
    size_t count;
    SW_AUTO_FREE sw_pose *poses = sw_poses_read(options.poses, &count, error);
    if (!poses) return nullptr;
    sw_placement placement;
    SW_AUTO(sw_splats) *splats =
        sw_scene_open_placed_splats(arguments->operands[0], &sw_options.import, &placement, work, error);
    if (!splats) return nullptr;
    const int frame = is_in_capture_frame(poses[0], &placement) ? FRAME_CAPTURE : FRAME_SCENE;
    if (frame == FRAME_CAPTURE) {
        free(poses);
        poses = read_capture_poses(&placement, &count, error);
    }
    const sw_renderer_def def = sw_options_renderer();
    SW_AUTO(sw_renderer) *renderer = poses ? sw_renderer_create(splats, &def, error) : nullptr;
    sw_splats_destroy(SW_TAKE(splats));
    if (!renderer || !make_folders(&pictures.rig, error)) return nullptr;

    const double start = sw_seconds();
    const sw_frame_stream stream = {renderer, &pictures.rig, true,       options.depth,
                                    poses,    count,         save_batch, &pictures};
    if (!sw_frame_stream_run(&stream, work, error)) return nullptr;
    const size_t views = count * pictures.rig.count;
    json_t *report =
        json_pack("{so sI so}", "folder", sw_json_text(options.output), "views", (json_int_t)views,
                  "views_per_s", sw_report_figure((double)views / (sw_seconds() - start)));
    sw_report_device(report, sw_renderer_device(renderer), sw_renderer_hardware(renderer));
    json_object_set_new(report, "pose_frame", json_string(FRAME_NAMES[frame]));
    sw_report_placement(report, &placement);
    return report;
}

static const sw_option_group OPTIONS = {
    "Render:",
    (const sw_option[]){
        {"poses", "FILE", "lines of t x y z qx qy qz qw", SW_OPTION_TEXT, &options.poses, .required = true},
        {"pose-frame", "auto|scene|capture", "whose coordinates the poses are in", SW_OPTION_CHOICE,
         &options.frame, .choices = FRAME_NAMES},
        {"output", "DIR", "folder for 000000.png and so on", SW_OPTION_TEXT, &options.output, .letter = 'o',
         .required = true},
        {"depth", nullptr, "also 000000-depth.png, in 16-bit mm", SW_OPTION_FLAG, &options.depth},
        {},
    }};

const sw_command sw_render_command = {
    {.name = "render",
     .usage = "SCENE --poses FILE -o DIR",
     .summary = "Draws a scene from the poses in a file, as PNG pictures.",
     .example = "garden.ply --up +z --poses walk.tum -o frames --size 640x480 --depth",
     .least_operands = 1,
     .most_operands = 1,
     .groups = {&OPTIONS, &sw_scene_options, &sw_camera_options, &sw_renderer_options, &sw_general_options}},
    run};
