// Reading any rows of a corpus, in any order.
#include "core/error.h"
#include "datagen/atlas.h"
#include "datagen/batch.h"
#include "splatwing/image.h"

#include <string.h>

static bool read_jpeg(const sw_bookmark *mark, int camera, size_t frame, uint8_t *rgb, sw_error *error) {
    constexpr size_t MOST_BYTES_PER_PIXEL = 8;
    constexpr size_t MOST_HEADER_BYTES = 1 << 16;
    const sw_camera *lens = &mark->corpus->settings.rig.camera[camera];
    uint64_t edges[2];
    if (!sw_bookmark_read(mark, SW_FIELD_JPEG_OFFSETS, camera, frame, 2, edges, error)) return false;
    const size_t size = edges[1] - edges[0];
    if (edges[1] <= edges[0] || size > MOST_BYTES_PER_PIXEL * sw_camera_pixels(lens) + MOST_HEADER_BYTES)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has damaged JPEG offsets; copy it again, or remove it and make it anew.",
                       mark->path);
    SW_AUTO_FREE uint8_t *jpeg = SW_NEW(uint8_t, size, error);
    if (!jpeg || !sw_bookmark_read(mark, SW_FIELD_JPEG, camera, edges[0], size, jpeg, error)) return false;
    sw_error cause;
    return sw_jpeg_decode(jpeg, size, rgb, lens->width, lens->height, &cause) ||
           sw_fail(error, cause.status, "Cannot read frame %zu of trajectory %zu in %s. %s", frame,
                   mark->trajectory, mark->path, cause.message);
}

// Reads `count` frames in a row into an array, from its row `place` on.
static bool read_run(const sw_bookmark *mark, sw_field_id field, int camera, size_t frame, size_t count,
                     void *array, size_t place, sw_error *error) {
    if (!array) return true;
    const sw_corpus_settings *settings = &mark->corpus->settings;
    const size_t row_bytes = sw_field_row_bytes(field, &settings->rig.camera[camera]);
    uint8_t *values = (uint8_t *)array + place * row_bytes;
    if (field != SW_FIELD_RGB || settings->images != SW_IMAGES_JPEG)
        return sw_bookmark_read(mark, field, camera, frame, count, values, error);
    for (size_t i = 0; i < count; i++)
        if (!read_jpeg(mark, camera, frame + i, values + i * row_bytes, error)) return false;
    return true;
}

static bool check_has(const sw_corpus *corpus, bool depth, sw_error *error) {
    return (depth ? corpus->settings.depth : corpus->settings.images != SW_IMAGES_NONE) ||
           sw_fail(error, SW_BAD_ARGUMENT, "%s has no %s with splatwing rerender.", corpus->folder,
                   depth ? "depth; draw it" : "pictures; draw them");
}

static bool check_columns(const sw_corpus *corpus, const sw_columns *columns, sw_error *error) {
    if (columns->camera < 0 || columns->camera >= corpus->settings.rig.count)
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has no camera %d.", corpus->folder, columns->camera);
    return (!columns->rgb || check_has(corpus, false, error)) &&
           (!columns->depth_mm || check_has(corpus, true, error));
}

bool sw_corpus_read_rows(const sw_corpus *corpus, const sw_corpus_row *rows, size_t count,
                         const sw_columns *columns, sw_error *error) {
    [[gnu::cleanup(sw_bookmark_end)]] sw_bookmark mark = {};
    if (!check_columns(corpus, columns, error)) return false;
    for (size_t place = 0, run; place < count; place += run) {
        const sw_corpus_row row = rows[place];
        if (!sw_bookmark_move(&mark, corpus, row, error)) return false;
        for (run = 1; place + run < count && row.frame + run < mark.frames; run++)
            if (memcmp(&rows[place + run], &(sw_corpus_row){row.scene, row.trajectory, row.frame + run},
                       sizeof row) != 0)
                break;
        if (!read_run(&mark, SW_FIELD_POSE, 0, row.frame, run, columns->pose, place, error) ||
            !read_run(&mark, SW_FIELD_STATE, 0, row.frame, run, columns->state, place, error) ||
            !read_run(&mark, SW_FIELD_ACTION, 0, row.frame, run, columns->action, place, error) ||
            !read_run(&mark, SW_FIELD_RGB, columns->camera, row.frame, run, columns->rgb, place, error) ||
            !read_run(&mark, SW_FIELD_DEPTH, columns->camera, row.frame, run, columns->depth_mm, place,
                      error))
            return false;
    }
    return true;
}

static bool read_clip(const sw_corpus *corpus, sw_clip clip, const sw_columns *columns, sw_error *error) {
    [[gnu::cleanup(sw_bookmark_end)]] sw_bookmark mark = {};
    const size_t last = clip.count > SIZE_MAX - clip.first ? SIZE_MAX : clip.first + clip.count - 1;
    return check_columns(corpus, columns, error) &&
           (clip.count == 0 ||
            (sw_bookmark_move(&mark, corpus, (sw_corpus_row){clip.scene, clip.trajectory, last}, error) &&
             read_run(&mark, SW_FIELD_RGB, clip.camera, clip.first, clip.count, columns->rgb, 0, error) &&
             read_run(&mark, SW_FIELD_DEPTH, clip.camera, clip.first, clip.count, columns->depth_mm, 0,
                      error)));
}

bool sw_corpus_read_rgb(const sw_corpus *corpus, sw_clip clip, uint8_t *rgb, sw_error *error) {
    return check_has(corpus, false, error) &&
           read_clip(corpus, clip, &(sw_columns){.camera = clip.camera, .rgb = rgb}, error);
}

bool sw_corpus_read_depth(const sw_corpus *corpus, sw_clip clip, uint16_t *depth_mm, sw_error *error) {
    return check_has(corpus, true, error) &&
           read_clip(corpus, clip, &(sw_columns){.camera = clip.camera, .depth_mm = depth_mm}, error);
}
