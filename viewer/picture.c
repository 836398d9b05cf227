#include "viewer/picture.h"

#include "core/work.h"
#include "viewer/layers.h"

#include <string.h>

constexpr double FRAME_TIME = 1. / 25; // s that it aims at
constexpr double REST = 0.15;          // s without a change, after which it refines
constexpr float FIRST_PIXELS = 320 * 200;
constexpr float FEWEST_PIXELS = 128 * 80;
constexpr int THINNEST_BAND = 32; // rows

bool sw_canvas_resize(sw_canvas *canvas, int width, int height, sw_error *error) {
    const size_t pixels = (size_t)width * height;
    size_t bytes = 3 * canvas->capacity;
    if (!SW_RESERVE(canvas->depth, canvas->capacity, pixels, error) ||
        !SW_RESERVE(canvas->image.rgb, bytes, 3 * canvas->capacity, error))
        return false;
    canvas->image.width = width, canvas->image.height = height;
    return true;
}

void sw_canvas_end(sw_canvas *canvas) {
    free(canvas->image.rgb);
    free(canvas->depth);
}

static bool resize(sw_canvas *canvas, sw_rect frame, float scale, sw_error *error) {
    scale = sw_min(scale, SW_MAX_IMAGE_SIDE / sw_max(frame.width, frame.height));
    return sw_canvas_resize(canvas, sw_max_int((int)lrintf(frame.width * scale), 1),
                            sw_max_int((int)lrintf(frame.height * scale), 1), error);
}

// A shifted principal point gives the same pixels as the whole view would.
static bool draw_band(sw_canvas *canvas, int first, int rows, sw_stage *stage, const sw_shot *shot,
                      sw_error *error) {
    const sw_image *image = &canvas->image;
    const sw_gaze *gaze = &shot->gaze;
    sw_camera camera = sw_camera_pinhole(image->width, rows, 90);
    const float across = image->width / gaze->frame.width, down = image->height / gaze->frame.height;
    camera.fx = across * gaze->focal, camera.cx = across * (gaze->centre.x - gaze->frame.left);
    camera.fy = down * gaze->focal, camera.cy = down * (gaze->centre.y - gaze->frame.top) - first;
    camera.near = gaze->near;
    const size_t skipped = (size_t)first * image->width;
    const sw_frames frames = {image->rgb + 3 * skipped, canvas->depth + skipped};
    if (shot->shows != SW_SHOWS_SOLID) {
        sw_renderer *renderer = sw_stage_renderer(stage, shot->cut, error);
        const sw_moment moment = {&(sw_episode){.obstacles = shot->obstacles}, gaze->pose, shot->time};
        if (!renderer || !sw_observe(renderer, &camera, &moment, 1, &frames, error)) return false;
    }
    sw_layers_draw(canvas, first, rows, stage, shot);
    return true;
}

static bool refine(sw_picture *picture, sw_stage *stage, float pixels, sw_error *error) {
    if (!resize(&picture->next, picture->shot.gaze.frame, 1, error)) return false;
    const sw_image *image = &picture->next.image;
    const int rows =
        (int)sw_min(sw_max(pixels / image->width, THINNEST_BAND), image->height - picture->rows_refined);
    if (!draw_band(&picture->next, picture->rows_refined, rows, stage, &picture->shot, error)) return false;
    picture->rows_refined += rows;
    if (picture->rows_refined < image->height) return true;
    const sw_canvas coarse = picture->shown;
    picture->shown = picture->next, picture->next = coarse, picture->is_sharp = true;
    return true;
}

bool sw_picture_update(sw_picture *picture, sw_stage *stage, const sw_shot *shot, bool is_hurried,
                       sw_error *error) {
    if (picture->pixels == 0) picture->pixels = FIRST_PIXELS;
    picture->is_new = memcmp((const void *)shot, (const void *)&picture->shot, sizeof *shot) != 0;
    if (picture->is_new) picture->shot = *shot, picture->rows_refined = 0, picture->is_sharp = false;
    if (picture->is_sharp) return true;
    const sw_rect frame = shot->gaze.frame;
    const float scale = sqrtf(picture->pixels / (frame.width * frame.height));
    if (!is_hurried || scale >= 1) return refine(picture, stage, INFINITY, error);
    if (!picture->is_new)
        return sw_seconds() - picture->changed_at < REST ||
               refine(picture, stage, 2 * picture->pixels, error);
    const bool is_drawn = resize(&picture->shown, frame, scale, error) &&
                          draw_band(&picture->shown, 0, picture->shown.image.height, stage, shot, error);
    picture->changed_at = sw_seconds();
    return is_drawn;
}

// Small steps, or the picture would shimmer.
void sw_picture_pace(sw_picture *picture, double seconds) {
    const sw_rect frame = picture->shot.gaze.frame;
    const float room = (float)(FRAME_TIME / seconds);
    if (picture->is_new && (room < 0.9f || room > 1.1f))
        picture->pixels = sw_clamp(picture->pixels * sw_clamp(room, 0.7f, 1.15f), FEWEST_PIXELS,
                                   1.5f * frame.width * frame.height);
}

void sw_picture_end(sw_picture *picture) {
    sw_canvas_end(&picture->shown);
    sw_canvas_end(&picture->next);
}

float sw_picture_depth(const sw_picture *picture, sw_point point) {
    const sw_image *image = &picture->shown.image;
    const sw_rect frame = picture->shot.gaze.frame;
    const float x = (point.x - frame.left) / frame.width * image->width,
                y = (point.y - frame.top) / frame.height * image->height;
    return x >= 0 && x < image->width && y >= 0 && y < image->height
               ? picture->shown.depth[(size_t)y * image->width + (size_t)x]
               : 0;
}
