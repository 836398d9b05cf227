#include "viewer/insets.h"

#include "benchmark/eyes.h"
#include "core/work.h"
#include "viewer/layers.h"

#include <stdio.h>

constexpr float DEPTH_RANGE = 10; // m
constexpr double REST_RATIO = 3;  // so that they take at most a quarter of the time

static bool stores_rgb(const sw_sight *sight) {
    return sight->corpus && sight->corpus->settings.images != SW_IMAGES_NONE;
}
static bool stores_depth(const sw_sight *sight) { return sight->corpus && sight->corpus->settings.depth; }

static bool read_depth(const sw_sight *sight, sw_clip clip, const sw_canvas *canvas, sw_error *error) {
    const size_t pixels = (size_t)canvas->image.width * canvas->image.height;
    SW_AUTO_FREE uint16_t *millimetres = SW_NEW(uint16_t, pixels, error);
    if (!millimetres || !sw_corpus_read_depth(sight->corpus, clip, millimetres, error)) return false;
    for (size_t i = 0; i < pixels; i++) canvas->depth[i] = millimetres[i] / 1000.f;
    return true;
}

static bool draw_present(sw_insets *insets, sw_renderer *renderer, const sw_take *take, sw_error *error) {
    const sw_sight *sight = &take->sight;
    const size_t row = insets->row;
    const sw_canvas *rgb = &insets->canvas[SW_INSET_RGB], *depth = &insets->canvas[SW_INSET_DEPTH];
    sw_clip clip = sight->clip;
    clip.camera = insets->camera, clip.first = row;
    const sw_view view = {{&take->course.episode, take->row[row].pose, (float)row / SW_CONTROL_RATE},
                          (int)row,
                          take->row[row - (row > 0)].pose,
                          &sight->perturbation};
    if (stores_rgb(sight) ? !sw_corpus_read_rgb(sight->corpus, clip, rgb->image.rgb, error)
                          : !sw_views_draw(renderer, &sight->rig.camera[insets->camera], &view, 1,
                                           rgb->image.rgb, depth->depth, 1, error))
        return false;
    if (stores_depth(sight) && !read_depth(sight, clip, depth, error)) return false;
    for (int i = 0; *insets->title[SW_INSET_DEPTH] && i < depth->image.width * depth->image.height; i++)
        ((sw_rgb *)depth->image.rgb)[i] = sw_depth_colour(depth->depth[i], DEPTH_RANGE);
    return true;
}

// A picture that the policy did not get says so.
static void name(sw_insets *insets, const sw_take *take) {
    const sw_sight *sight = &take->sight;
    const float time = (float)insets->row / SW_CONTROL_RATE;
    constexpr size_t SIZE = sizeof *insets->title;
    const char *unseen = sight->is_policy ? " (not its input)" : "";
    if (sight->inputs & SW_INPUT_RGB)
        snprintf(insets->title[SW_INSET_RGB], SIZE, "Policy's view, %.2f s", time);
    else if (stores_rgb(sight))
        snprintf(insets->title[SW_INSET_RGB], SIZE, "Stored frame %zu", insets->row);
    else
        snprintf(insets->title[SW_INSET_RGB], SIZE, "Camera%s", unseen);
    snprintf(insets->title[SW_INSET_DEPTH], SIZE, "%s",
             sight->inputs & SW_INPUT_DEPTH ? "Policy's depth"
             : stores_depth(sight)          ? "Stored depth"
                                            : "");
    if (sight->mode == SW_MODE_IMAGE && sight->inputs & SW_INPUT_GOAL_RGB)
        snprintf(insets->title[SW_INSET_GOAL], SIZE, "Policy's goal, %zu of %zu", insets->subgoal + 1,
                 take->course.subgoals->count);
    else
        snprintf(insets->title[SW_INSET_GOAL], SIZE, "Goal%s", unseen);
}

bool sw_insets_update(sw_insets *insets, sw_stage *stage, const sw_take *take, size_t row, bool is_hurried,
                      sw_error *error) {
    row = sw_take_seen_row(take, row);
    const double began = sw_seconds();
    insets->is_behind = !insets->is_drawn || insets->row != row;
    if (!insets->is_behind || (insets->is_drawn && is_hurried && began < insets->rested_at)) return true;

    const sw_camera *camera = &take->sight.rig.camera[insets->camera];
    for (sw_inset inset = 0; inset < SW_INSETS; inset++)
        if (!sw_canvas_resize(&insets->canvas[inset], camera->width, camera->height, error)) return false;
    const sw_subgoals *subgoals = take->course.subgoals;
    const size_t subgoal = take->sight.mode == SW_MODE_IMAGE ? take->row[row].subgoal : subgoals->count - 1;
    sw_renderer *renderer = sw_stage_renderer(stage, INFINITY, error);
    if (!renderer || ((!insets->is_drawn || subgoal != insets->subgoal) &&
                      !sw_observe(renderer, camera, &subgoals->moment[subgoal], 1,
                                  &(sw_frames){insets->canvas[SW_INSET_GOAL].image.rgb}, error)))
        return false;
    insets->row = row, insets->subgoal = subgoal;
    name(insets, take);
    if (!draw_present(insets, renderer, take, error)) return false;
    insets->is_drawn = true, insets->is_behind = false;
    insets->rested_at = began + (1 + REST_RATIO) * (sw_seconds() - began);
    return true;
}

void sw_insets_end(sw_insets *insets) {
    for (sw_inset inset = 0; inset < SW_INSETS; inset++) sw_canvas_end(&insets->canvas[inset]);
}
