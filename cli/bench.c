#include "cli/command.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/frame_stream.h"
#include "datagen/reader.h"
#include "prepare/scene.h"
#include "scenes/splats.h"
#include "sim/task.h"
#include "splatwing/image.h"

constexpr size_t FLIGHTS = 16;
constexpr size_t POSES_PER_FLIGHT = 16;
constexpr size_t DEFAULT_BATCH_PIXELS = 256 * 256 * 256;
constexpr int MAX_REPEATS = 1000;
constexpr double EXACT_PSNR = 100; // dB, what a picture that equals the reference counts as

static struct {
    const char *poses;
    int batch, repeats, compare;
    bool depth;
} options = {.repeats = 3, .compare = 4};

typedef struct bench {
    const sw_work *work;
    sw_rig rig;
    sw_splats *splats;
    sw_pose *poses;
    size_t count, batch;
    sw_renderer *renderer;
    sw_frames frames; // one batch of the largest camera
    size_t passes_done;
} bench;

static void end_bench(bench *self) {
    sw_renderer_destroy(self->renderer);
    sw_splats_destroy(self->splats);
    free(self->poses);
    free(self->frames.rgb);
    free(self->frames.depth_mm);
}

static bool load_with_pose_file(bench *self, const char *source, sw_error *error) {
    self->poses = sw_poses_read(options.poses, &self->count, error);
    if (self->poses) self->splats = sw_scene_open_splats(source, &sw_options.import, self->work, error);
    return self->splats;
}

static bool load_with_flights(bench *self, const char *source, sw_error *error) {
    SW_AUTO(sw_scene) *scene =
        sw_scene_open(source, &sw_options.import, sw_cache_folder(), self->work, error);
    const sw_task_def def = sw_task_def_default();
    SW_AUTO(sw_task) *task = scene ? sw_task_create(scene, &def, self->work, error) : nullptr;
    self->poses = task ? SW_NEW(sw_pose, FLIGHTS * POSES_PER_FLIGHT, error) : nullptr;
    if (!self->poses) return false;
    for (size_t number = 0; number < FLIGHTS; number++) {
        SW_AUTO(sw_flight) *flight = sw_flight_create(task, number, error);
        if (!flight) return false;
        for (size_t i = 0; i < POSES_PER_FLIGHT; i++)
            self->poses[self->count++] = flight->pose[i * flight->frames / POSES_PER_FLIGHT];
    }
    self->splats = SW_TAKE(scene->splats);
    return true;
}

static bool reserve_frames(bench *self, sw_error *error) {
    size_t pixels = 1;
    for (int camera = 0; camera < self->rig.count; camera++)
        if (sw_camera_pixels(&self->rig.camera[camera]) > pixels)
            pixels = sw_camera_pixels(&self->rig.camera[camera]);
    self->batch =
        sw_min_size(options.batch ? (size_t)options.batch : DEFAULT_BATCH_PIXELS / pixels, self->count);
    self->frames.rgb = SW_NEW(uint8_t, 3 * pixels * self->batch, error);
    if (options.depth) self->frames.depth_mm = SW_NEW(uint16_t, pixels * self->batch, error);
    return self->frames.rgb && (!options.depth || self->frames.depth_mm);
}

// Draws every view once.
static bool pass(bench *self, sw_render_profile *profile, sw_error *error) {
    const size_t before = self->passes_done++ * self->count, total = (options.repeats + 1) * self->count;
    for (size_t first = 0; first < self->count; first += self->batch) {
        if (!sw_report(self->work, "Timing", before + first, total, error)) return false;
        const size_t views = sw_min_size(self->batch, self->count - first);
        for (const sw_camera *camera = self->rig.camera; camera < self->rig.camera + self->rig.count;
             camera++)
            if (!(profile
                      ? sw_render_profiled(self->renderer, camera, self->poses + first, views, &self->frames,
                                           profile, error)
                      : sw_render(self->renderer, camera, self->poses + first, views, &self->frames, error)))
                return false;
    }
    return true;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool report_speed(bench *self, json_t *report, sw_error *error) {
    double rates[MAX_REPEATS];
    for (int repeat = 0; repeat < options.repeats; repeat++) {
        const double start = sw_seconds();
        if (!pass(self, nullptr, error)) return false;
        rates[repeat] = (double)(self->count * self->rig.count) / (sw_seconds() - start);
    }
    qsort(rates, options.repeats, sizeof *rates, ascending);
    json_object_set_new(report, "views_per_s", sw_report_figure(rates[(options.repeats - 1) / 2]));
    json_object_set_new(
        report, "views_per_s_range",
        json_pack("[oo]", sw_report_figure(rates[0]), sw_report_figure(rates[options.repeats - 1])));
    return true;
}

static void report_profile(const bench *self, const sw_render_profile *profile, json_t *report) {
    const size_t views = self->count * self->rig.count;
    json_t *stages = json_object();
    for (int stage = 0; stage < SW_RENDER_STAGES; stage++)
        json_object_set_new(stages, sw_render_stage_name(stage),
                            sw_report_figure(1e3 * profile->seconds[stage] / (double)views));
    json_object_set_new(report, "stage_ms_per_view", stages);
    json_object_set_new(report, "work_per_view",
                        json_pack("{sI sI sI}", "splats_projected",
                                  (json_int_t)(profile->splats_projected / views), "keys_sorted",
                                  (json_int_t)(profile->keys_sorted / views), "pixel_tests",
                                  (json_int_t)(profile->pixel_tests / views)));
}

// The mean over evenly spread views of the first camera.
static bool report_psnr(bench *self, json_t *report, sw_error *error) {
    const size_t views = sw_min_size(options.compare, self->count),
                 values = 3 * sw_camera_pixels(self->rig.camera);
    if (views == 0) return true;
    sw_renderer_def def = sw_options_renderer();
    def.device = SW_DEVICE_REFERENCE;
    SW_AUTO(sw_renderer) *reference = sw_renderer_create(self->splats, &def, error);
    SW_AUTO_FREE uint8_t *expected = reference ? SW_NEW(uint8_t, values, error) : nullptr;
    if (!expected) return false;
    double sum = 0;
    for (size_t view = 0; view < views; view++) {
        const sw_pose *pose = &self->poses[view * self->count / views];
        if (!sw_report(self->work, "Comparing with the reference", view, views, error) ||
            !sw_render(reference, self->rig.camera, pose, 1, &(sw_frames){expected}, error) ||
            !sw_render(self->renderer, self->rig.camera, pose, 1, &self->frames, error))
            return false;
        sum += fmin(sw_psnr(self->frames.rgb, expected, values), EXACT_PSNR);
    }
    json_object_set_new(report, "psnr_db", sw_report_figure(sum / (double)views));
    return true;
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(end_bench)]] bench self = {work};
    if (!sw_options_rig(&self.rig, error) ||
        !(options.poses ? load_with_pose_file : load_with_flights)(&self, arguments->operands[0], error) ||
        !reserve_frames(&self, error))
        return nullptr;
    const sw_renderer_def def = sw_options_renderer();
    const double start = sw_seconds();
    self.renderer = sw_renderer_create(self.splats, &def, error);
    if (!self.renderer) return nullptr;
    json_auto_t *report =
        json_pack("{sI sI si si sI si so}", "splats", (json_int_t)self.splats->count, "views",
                  (json_int_t)self.count * self.rig.count, "width", self.rig.camera->width, "height",
                  self.rig.camera->height, "batch", (json_int_t)self.batch, "threads", sw_threads(work),
                  "setup_s", sw_report_figure(sw_seconds() - start));
    sw_report_device(report, sw_renderer_device(self.renderer), sw_renderer_hardware(self.renderer));
    sw_render_profile profile = {}; // its pass comes first, and warms up the timed ones
    if (!pass(&self, &profile, error) || !report_speed(&self, report, error) ||
        !report_psnr(&self, report, error))
        return nullptr;
    report_profile(&self, &profile, report);
    return json_incref(report);
}

static const sw_option_group OPTIONS = {
    "Bench:",
    (const sw_option[]){
        {"poses", "FILE", "TUM poses (default: from expert flights)", SW_OPTION_TEXT, &options.poses},
        {"batch", "N", "views in a call (default 256 at 256x256)", SW_OPTION_WHOLE, &options.batch, 1, 1e6},
        {"repeats", "N", "timed passes over the poses (default 3)", SW_OPTION_WHOLE, &options.repeats, 1,
         MAX_REPEATS},
        {"compare", "N", "views for the PSNR (default 4; 0: none)", SW_OPTION_WHOLE, &options.compare, 0,
         1e6},
        {"depth", nullptr, "draw depth too", SW_OPTION_FLAG, &options.depth},
        {},
    }};

const sw_command sw_bench_command = {
    {.name = "bench",
     .usage = "SCENE",
     .summary = "Times the renderer, and compares its pictures with the reference's.",
     .example = "builtin:indoor-0 --device cpu --threads 1 --json",
     .least_operands = 1,
     .most_operands = 1,
     .groups = {&OPTIONS, &sw_scene_options, &sw_camera_options, &sw_renderer_options, &sw_general_options}},
    run};
