// A whole sitting: in a window, or straight to files.
#include "core/error.h"
#include "core/work.h"
#include "imaging/image.h"
#include "splatwing/video.h"
#include "viewer/paint.h"
#include "viewer/viewer.h"

#include <dlfcn.h>
#include <string.h>

const char *const sw_follow_names[] = {"orbit", "chase", "top", "onboard", nullptr};
const char *const sw_shows_names[] = {"colour", "depth", "solid", nullptr};

constexpr double PATIENCE = 0.3;           // s of long work before the window says what it is
constexpr double BUSY_INTERVAL = 0.05;     // s between its frames then
constexpr int FILM_RATE = 25;              // Hz
constexpr int HELD_FRAMES = FILM_RATE;     // at a flight's end
constexpr int TURN_FRAMES = 6 * FILM_RATE; // once round a capture in which nothing can fly

SW_DEFINE_AUTO(sw_video, sw_video_destroy)

#define WITHOUT_A_WINDOW "write the view to a file with --screenshot FILE.png or --video FILE.mp4."

static void end_viewer(sw_viewer *viewer) {
    sw_insets_end(&viewer->insets);
    sw_picture_end(&viewer->picture);
    sw_take_end(&viewer->take);
    sw_stage_end(&viewer->stage);
    sw_archive_end(&viewer->archive);
    if (viewer->window) viewer->window->close();
    sw_ui_destroy();
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool sw_view_check_display(sw_error *error) {
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ||
           sw_fail(error, SW_SYSTEM,
                   "There is no display for a window; connect with ssh -X, or " WITHOUT_A_WINDOW);
}

// The module stays loaded, as OpenGL's drivers do not all survive being unloaded.
static bool open_window(sw_viewer *viewer, sw_error *error) {
    Dl_info self;
    dladdr((const void *)sw_follow_names, &self);
    const int folder = (int)(basename(self.dli_fname) - self.dli_fname);
    SW_AUTO_FREE char *path = sw_format(error, "%.*s%s", folder, self.dli_fname, SW_WINDOW_MODULE);
    if (!path) return false;
    void *module = dlopen(path, RTLD_NOW);
    const sw_window_calls *calls = module ? dlsym(module, "sw_window_module") : nullptr;
    if (!calls)
        return sw_fail(
            error, SW_SYSTEM,
            "Cannot load the window (%s); build with GLFW and OpenGL installed, or " WITHOUT_A_WINDOW,
            dlerror());
    const char *reason = calls->open(viewer->def->size[0], viewer->def->size[1]);
    if (reason) return sw_fail(error, SW_SYSTEM, "Cannot open a window (%s); " WITHOUT_A_WINDOW, reason);
    viewer->window = calls;
    return true;
}

static bool keep_alive(void *user, const char *stage, size_t done, size_t total) {
    sw_viewer *viewer = user;
    const double now = sw_seconds();
    if (viewer->window && now > viewer->shown_at + BUSY_INTERVAL) {
        if (viewer->is_live)
            viewer->has_failed |= !sw_viewer_frame(viewer, &viewer->failure);
        else if (now > viewer->wished_at + PATIENCE)
            sw_viewer_show_busy(viewer, total ? SW_SAY("%s: %.0f%%", stage, 100. * done / total) : stage);
    }
    return sw_report(viewer->caller, stage, done, total, &(sw_error){}) && !viewer->is_closed &&
           !viewer->has_failed;
}

static void warn(void *user, const char *sentence) {
    sw_viewer *viewer = user;
    sw_viewer_tell(viewer, sentence);
    if (viewer->caller && viewer->caller->warn) viewer->caller->warn(viewer->caller->user, sentence);
}

static bool check_layers(const sw_viewer *viewer, sw_error *error) {
    const sw_view_def *def = viewer->def;
    const bool needs_field = def->shows == SW_SHOWS_SOLID || !isnan(def->slice) || def->shows_flyable;
    return !needs_field || viewer->stage.task ||
           sw_fail(error, SW_BAD_INPUT, "%s has no voxels or flyable space to show. %s", def->path,
                   viewer->notice);
}

// What the options ask for must work, or the command fails. Later wishes only leave a notice.
static bool begin(sw_viewer *viewer, sw_error *error) {
    const sw_view_def *def = viewer->def;
    if (!sw_viewer_open(viewer, error) || !check_layers(viewer, error)) return false;
    const bool is_watched = viewer->window && def->contender;
    if (!is_watched && !sw_viewer_grant(viewer, error)) return false;
    if (sw_is_finite(def->eye[0])) sw_eye_place(&viewer->eye, def->eye[0], def->eye[1]);
    const float end = sw_take_duration(&viewer->take);
    if (!isnan(def->time)) viewer->time = sw_min(def->time, end), viewer->is_playing = false;
    return true;
}

static bool run_window(sw_viewer *viewer, sw_error *error) {
    while (!viewer->is_closed && sw_report(viewer->caller, "Viewing", 0, 0, error)) {
        sw_error refusal;
        if (!sw_viewer_grant(viewer, &refusal)) sw_viewer_tell(viewer, refusal.message);
        if (viewer->has_failed) return *error = viewer->failure, false;
        if (!viewer->wish && !sw_viewer_frame(viewer, error)) return false;
    }
    return true;
}

static bool paint(sw_viewer *viewer, sw_image *image, sw_error *error) {
    if (!sw_viewer_frame(viewer, error)) return false;
    sw_paint_frame(image);
    return true;
}

static bool film(sw_viewer *viewer, sw_image *image, json_t *report, sw_error *error) {
    const sw_video_def def = {image->width, image->height, FILM_RATE, .threads = viewer->work.threads};
    SW_AUTO(sw_video) *video = sw_video_create(viewer->def->video, &def, error);
    if (!video) return false;
    const float first = viewer->time, end = sw_take_duration(&viewer->take), yaw = viewer->eye.yaw;
    const int drawn = viewer->take.count ? (int)ceilf((end - first) * FILM_RATE - 0.01f) + 1 : TURN_FRAMES;
    const int frames = drawn + (viewer->take.count ? HELD_FRAMES : 0);
    for (int frame = 0; frame < frames; frame++) {
        viewer->time = sw_min(first + (float)frame / FILM_RATE, end);
        if (viewer->take.count == 0) viewer->eye.yaw = yaw + 2 * SW_PI * frame / TURN_FRAMES;
        if (!sw_report(viewer->caller, "Filming", frame, frames, error) ||
            (frame < drawn && !paint(viewer, image, error)) || !sw_video_write(video, image->rgb, 1, error))
            return false;
    }
    json_object_update_new(report,
                           json_pack("{so si}", "video", sw_json_text(viewer->def->video), "frames", frames));
    return sw_video_finish(video, error);
}

static bool write_files(sw_viewer *viewer, json_t *report, sw_error *error) {
    const sw_view_def *def = viewer->def;
    SW_AUTO(sw_image) *image = sw_image_create(def->size[0], def->size[1], (sw_rgb){}, error);
    if (!image) return false;
    const float first = viewer->time;
    if (def->screenshot) {
        if (isnan(def->time)) viewer->time = sw_take_duration(&viewer->take); // the end says how it went
        if (!paint(viewer, image, error) ||
            !sw_png_write(def->screenshot, image->rgb, image->width, image->height, error))
            return false;
        json_object_set_new(report, "screenshot", sw_json_text(def->screenshot));
    }
    if (def->video) viewer->time = first;
    return !def->video || film(viewer, image, report, error);
}

static json_t *floats_of(sw_vec3 v) { return sw_json_floats((float[]){v.x, v.y, v.z}, 3); }

static void report_on(const sw_viewer *viewer, json_t *report) {
    const sw_take *take = &viewer->take;
    const sw_episode *episode = &take->course.episode;
    if (take->count)
        json_object_update_new(
            report,
            json_pack("{so ss so so so so so}", "flight", sw_json_text(take->name), "outcome",
                      sw_outcome_names[take->outcome], "duration_s", sw_json_float(sw_take_duration(take)),
                      "time_s", sw_json_float((float)sw_viewer_row(viewer) / SW_CONTROL_RATE), "start",
                      floats_of(episode->start.position), "goal", floats_of(episode->goal), "position",
                      floats_of(take->row[sw_viewer_row(viewer)].pose.position)));
    if (take->outcome == SW_COLLISION) json_object_set_new(report, "impact", floats_of(sw_take_impact(take)));
    if (viewer->moving_frames)
        json_object_update_new(
            report, json_pack("{si so si}", "frames_while_moving", viewer->moving_frames, "frames_per_s",
                              sw_json_float(roundf(10 * viewer->moving_frames / viewer->moving_seconds) / 10),
                              "pixels_while_moving", (int)(viewer->moving_pixels / viewer->moving_frames)));
}

json_t *sw_view_run(const sw_view_def *def, const sw_work *work, sw_error *error) {
    sw_ui_create();
    [[gnu::cleanup(end_viewer)]] sw_viewer viewer = {
        def,
        work,
        {sw_threads(work), keep_alive, &viewer, warn},
        .pace = 1,
        .eye = {def->follow, .yaw = 0.35f * SW_PI, .pitch = 0.3f * SW_PI, .chase_distance = 7},
        .shows = def->shows,
        .shows_flyable = def->shows_flyable,
        .shows_slice = !isnan(def->slice),
        .fix.handle = SW_ANY,
        .is_open = {true, true, true}};
    const bool writes_files = def->screenshot || def->video;
    if (writes_files)
        sw_ui_set_size(def->size[0], def->size[1]), sw_ui_dress(sw_max(def->size[1] / 900.f, 1));
    if (!writes_files && !open_window(&viewer, error)) return nullptr;
    json_auto_t *report = json_object();
    if (!begin(&viewer, error) ||
        !(writes_files ? write_files(&viewer, report, error) : run_window(&viewer, error)))
        return nullptr;
    report_on(&viewer, report);
    return json_incref(report);
}
