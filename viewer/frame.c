// One frame: input, time, pictures, and the panels round them.
#include "core/work.h"
#include "viewer/layers.h"
#include "viewer/viewer.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>

constexpr float SIDEBAR_WIDTH = 21;        // ems
constexpr float PLOTS_HEIGHT = 7;          // ems, and two more with the transport
constexpr float INSET_SHARE = 0.26f;       // of the picture's width, at most
constexpr double IDLE_WAIT = 0.25;         // s
constexpr double QUICKEST_FRAME = 1. / 60; // s, where the screen does not set a pace
constexpr double LONGEST_STEP = 0.25;      // s of flight in one frame, however long that took

const char *sw_say(char text[static 512], const char *format, ...) {
    va_list values;
    va_start(values);
    vsnprintf(text, 512, format, values);
    va_end(values);
    return text;
}

static float write_on_shade(sw_point corner, const char *text, sw_ink ink, float wrap) {
    const sw_point size = sw_ui_label_size(text, wrap);
    const float pad = floorf(sw_ui_em() / 4);
    sw_ui_box((sw_rect){corner.x, corner.y, size.x + 2 * pad, size.y + 2 * pad}, SW_SHADE);
    sw_ui_label((sw_point){corner.x + pad, corner.y + pad}, text, ink, wrap);
    return corner.y + size.y + 2 * pad;
}

static void listen_for(sw_viewer *viewer, double seconds) {
    viewer->is_closed |= !viewer->window->listen(seconds, &viewer->sticks);
}

void sw_viewer_show_busy(sw_viewer *viewer, const char *message) {
    if (!viewer->window) return;
    listen_for(viewer, 0);
    sw_ui_begin_frame();
    const sw_point size = sw_ui_size();
    sw_ui_begin_panel("busy", (sw_rect){0, 0, size.x, size.y}, false);
    if (viewer->picture.shown.image.rgb && viewer->picture.shot.gaze.focal > 0)
        sw_ui_image(viewer->picture.shot.gaze.frame, &viewer->picture.shown.image);
    write_on_shade((sw_point){floorf((size.x - sw_ui_label_size(message, 0).x) / 2), floorf(size.y / 2)},
                   message, SW_TEXT, 0);
    sw_ui_end_panel();
    sw_ui_end_frame();
    viewer->window->show(SW_SAY("%s - Splatwing", message));
    viewer->shown_at = sw_seconds();
}

// ---- The picture

static bool shows_insets(const sw_viewer *viewer) { return viewer->take.count && !viewer->def->is_bare; }

// A camera under the cut is indoors, and sees the ceiling.
static sw_shot shot_of(const sw_viewer *viewer, sw_rect frame) {
    const sw_take *take = &viewer->take;
    const sw_stage *stage = &viewer->stage;
    const size_t row = take->count ? sw_viewer_row(viewer) : 0;
    const sw_gaze gaze =
        sw_eye_gaze(&viewer->eye, take, row, frame, shows_insets(viewer) ? INSET_SHARE * frame.width : 0);
    const bool follows = sw_eye_follows(&viewer->eye, take), has_field = stage->scene->sdf;
    const sw_obstacles *obstacles = &take->course.episode.obstacles;
    return (sw_shot){
        gaze,
        viewer->shows == SW_SHOWS_SOLID && !has_field ? SW_SHOWS_COLOUR : viewer->shows,
        viewer->shows_flyable && stage->task,
        viewer->is_cut && !follows && gaze.pose.position.z > viewer->cut ? viewer->cut : INFINITY,
        viewer->shows_slice && has_field ? viewer->slice : NAN,
        follows ? 10 : sw_distance(gaze.pose.position, viewer->eye.target) + viewer->eye.distance,
        obstacles->count ? (float)row / SW_CONTROL_RATE : 0,
        *obstacles};
}

// A renderer takes seconds to make, so the window says so first.
static bool make_renderers(sw_viewer *viewer, sw_error *error) {
    const sw_shot shot = shot_of(viewer, (sw_rect){0, 0, 1, 1});
    const float cuts[] = {shot.cut, INFINITY};
    const bool is_needed[] = {shot.shows != SW_SHOWS_SOLID, shows_insets(viewer)};
    for (size_t i = 0; i < SW_COUNT(cuts); i++) {
        if (!is_needed[i] || sw_stage_has_renderer(&viewer->stage, cuts[i])) continue;
        sw_viewer_show_busy(viewer, "Preparing the picture");
        if (!sw_stage_renderer(&viewer->stage, cuts[i], error)) return false;
        viewer->shown_at = sw_seconds();
    }
    return true;
}

// One that about fits is shown pixel for pixel.
static void draw_insets(const sw_viewer *viewer, sw_rect frame) {
    const sw_insets *insets = &viewer->insets;
    const sw_image *first = &insets->canvas->image;
    const int count = *insets->title[SW_INSET_DEPTH] ? 3 : 2;
    const float em = sw_ui_em(), gap = floorf(em / 2), caption = em + 2 * floorf(em / 4);
    float scale = sw_min(INSET_SHARE * frame.width / first->width,
                         ((frame.height - gap) / count - gap - caption) / first->height);
    if (scale >= 1 && scale < 1.5f) scale = 1;
    const float width = floorf(scale * first->width), height = floorf(scale * first->height);
    sw_point corner = {frame.left + frame.width - gap - width, frame.top + gap};
    for (sw_inset inset = 0; inset < SW_INSETS && scale > 0; inset++) {
        if (!*insets->title[inset]) continue;
        sw_ui_box((sw_rect){corner.x - 1, corner.y, width + 2, caption + height + 1}, SW_SHADE);
        sw_ui_label((sw_point){corner.x + floorf(em / 4), corner.y + floorf(em / 4)}, insets->title[inset],
                    SW_TEXT, 0);
        sw_ui_image((sw_rect){corner.x, corner.y + caption, width, height}, &insets->canvas[inset].image);
        corner.y += caption + height + gap;
    }
}

static void draw_scale(sw_point corner, const char *name, float range) {
    constexpr int STEPS = 32;
    const float em = sw_ui_em(), width = floorf(em / 3);
    const float top = write_on_shade(corner, SW_SAY("%s, 0 to %.3g m", name, range), SW_TEXT, 0);
    for (int i = 0; i < STEPS; i++) {
        const sw_rgb colour = sw_ramp((i + 0.5f) / STEPS);
        sw_ui_box((sw_rect){corner.x + i * width, top, width, em / 2},
                  (sw_ink){colour.r, colour.g, colour.b, 255});
    }
}

static const char *status_of(const sw_viewer *viewer, char text[static 512]) {
    const sw_take *take = &viewer->take;
    if (take->count == 0) return viewer->def->path;
    const float time = (float)sw_viewer_row(viewer) / SW_CONTROL_RATE;
    return take->outcome == SW_FLYING ? sw_say(text, "%s: %.2f s", take->name, time)
                                      : sw_say(text, "%s: %s, %.2f of %.2f s", take->name,
                                               sw_outcome_names[take->outcome], time, sw_take_duration(take));
}

static const char *prompt_of(const sw_viewer *viewer) {
    if (viewer->tool == SW_TOOL_ROUTE) return viewer->picked_count ? "Click the goal." : "Click the start.";
    if (viewer->tool == SW_TOOL_RULER && viewer->picked_count < 2)
        return viewer->picked_count ? "Click the second point." : "Click the first point.";
    return "";
}

static void draw_captions(const sw_viewer *viewer, sw_rect frame) {
    const float em = sw_ui_em(), wrap = 0.65f * frame.width;
    sw_point corner = {frame.left + floorf(em / 2), frame.top + floorf(em / 2)};
    corner.y =
        write_on_shade(corner, status_of(viewer, (char[512]){}), sw_outcome_ink(viewer->take.outcome), wrap);
    if (viewer->take.count) {
        write_on_shade(corner, "expert's path", SW_REFERENCE, 0);
        const float beside = corner.x + sw_ui_label_size("expert's path", 0).x + 2 * floorf(em / 4);
        corner.y = write_on_shade((sw_point){beside, corner.y}, " flown", SW_FLOWN, 0);
    }
    if (*viewer->notice) corner.y = write_on_shade(corner, viewer->notice, SW_FLOWN, wrap);
    if (*prompt_of(viewer)) write_on_shade(corner, prompt_of(viewer), SW_TEXT, wrap);

    const sw_shot *shot = &viewer->picture.shot;
    corner.y = frame.top + frame.height - 2.5f * em;
    if (shot->shows == SW_SHOWS_DEPTH) draw_scale(corner, "Depth", shot->range), corner.y -= 2.5f * em;
    if (!isnan(shot->slice)) draw_scale(corner, "Distance", SW_SLICE_RANGE);
}

static bool picture_panel(sw_viewer *viewer, sw_rect frame, sw_error *error) {
    sw_ui_begin_panel("picture", frame, true);
    sw_controls_mouse(viewer, sw_ui_area("scene", frame));
    const sw_shot shot = shot_of(viewer, frame);
    const bool is_hurried = viewer->window;
    // A renderer that this frame's input calls for is left to the next, which can say so.
    const bool is_ready = shot.shows == SW_SHOWS_SOLID || sw_stage_has_renderer(&viewer->stage, shot.cut);
    const bool is_drawn =
        (!is_ready || sw_picture_update(&viewer->picture, &viewer->stage, &shot, is_hurried, error)) &&
        (!shows_insets(viewer) || sw_insets_update(&viewer->insets, &viewer->stage, &viewer->take,
                                                   sw_viewer_row(viewer), is_hurried, error));
    if (is_drawn && viewer->picture.shot.gaze.focal > 0) {
        sw_ui_image(frame, &viewer->picture.shown.image);
        sw_marks_draw(viewer);
        if (shows_insets(viewer)) draw_insets(viewer, frame);
        if (!viewer->def->is_bare) draw_captions(viewer, frame);
    }
    sw_ui_end_panel();
    return is_drawn;
}

// ---- The whole

static bool lay_out(sw_viewer *viewer, sw_error *error) {
    const sw_point size = sw_ui_size();
    const float em = sw_ui_em();
    sw_rect rest = {0, 0, size.x, size.y};
    if (viewer->window && !viewer->def->is_bare) {
        rest.left = floorf(sw_min(SIDEBAR_WIDTH * em, size.x / 2)), rest.width -= rest.left;
        sw_sidebar_panel(viewer, (sw_rect){0, 0, rest.left, size.y});
    }
    if (shows_insets(viewer)) {
        const float height = floorf(sw_min((PLOTS_HEIGHT + (viewer->window ? 2 : 0)) * em, size.y / 3));
        rest.height -= height;
        sw_plots_panel(viewer, (sw_rect){rest.left, rest.height, rest.width, height});
    }
    return rest.width < 1 || rest.height < 1 || picture_panel(viewer, rest, error);
}

static bool is_at_rest(const sw_viewer *viewer) {
    return viewer->picture.is_sharp && !viewer->picture.is_new &&
           !(shows_insets(viewer) && viewer->insets.is_behind) && !(viewer->take.count && viewer->is_playing);
}

static void count_frame(sw_viewer *viewer, double seconds) {
    const sw_image *image = &viewer->picture.shown.image;
    sw_picture_pace(&viewer->picture, seconds);
    if (!viewer->picture.is_new) return;
    viewer->moving_frames++, viewer->moving_seconds += seconds;
    viewer->moving_pixels += (double)image->width * image->height;
}

bool sw_viewer_frame(sw_viewer *viewer, sw_error *error) {
    if (!make_renderers(viewer, error)) return false;
    const double last = viewer->shown_at, waiting = sw_seconds();
    // ImGui takes a few frames to answer an event, so it rests only after some frames without one.
    const bool rests = is_at_rest(viewer) && waiting > viewer->stirred_at + IDLE_WAIT;
    if (viewer->window) listen_for(viewer, rests ? IDLE_WAIT : last + QUICKEST_FRAME - waiting);
    viewer->shown_at = sw_seconds();
    if (rests && viewer->shown_at < waiting + 0.9 * IDLE_WAIT) viewer->stirred_at = viewer->shown_at;

    sw_ui_begin_frame();
    if (viewer->window) sw_controls_keys(viewer);
    const float step = rests ? 0 : (float)fmin(viewer->shown_at - last, LONGEST_STEP);
    const bool is_laid_out =
        (!viewer->window || sw_controls_play(viewer, step, error)) && lay_out(viewer, error);
    sw_ui_end_frame();
    if (!viewer->window || !is_laid_out) return is_laid_out;
    omp_pause_resource_all(
        omp_pause_soft); // idle threads would spin, on the cores that a software OpenGL needs
    const char *aside = *viewer->notice ? viewer->notice : prompt_of(viewer);
    viewer->window->show(
        SW_SAY("%s%s%.200s - Splatwing", status_of(viewer, (char[512]){}), *aside ? " - " : "", aside));
    count_frame(viewer, sw_seconds() - viewer->shown_at);
    return true;
}
