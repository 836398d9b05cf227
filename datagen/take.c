#include "datagen/take.h"

#include "core/maths.h"
#include "core/work.h"
#include "splatwing/image.h"

bool sw_take_reserve(sw_take *take, const sw_corpus_settings *settings, size_t rows,
                     const sw_renderer_def *renderer, sw_error *error) {
    *take = (sw_take){settings};
    const bool colour = settings->images != SW_IMAGES_NONE;
    const bool depth = settings->depth || (colour && sw_perturbation_needs_depth(&settings->perturbation));
    if (!sw_batch_reserve(&take->batch, &settings->rig, colour, depth, rows, renderer, error)) return false;
    if (settings->images != SW_IMAGES_JPEG) return true;
    take->jpeg = SW_NEW(sw_jpeg, take->batch.capacity * settings->rig.count, error);
    return take->jpeg;
}

void sw_take_release(sw_take *take) {
    for (size_t i = 0; take->jpeg && i < take->batch.capacity * take->settings->rig.count; i++)
        free(take->jpeg[i].bytes);
    free(SW_TAKE(take->jpeg));
    sw_batch_release(&take->batch);
}

bool sw_take_draw(sw_take *take, sw_renderer *renderer, const sw_flight *flight, size_t first, size_t most,
                  sw_error *error) {
    sw_batch *batch = &take->batch;
    const sw_rig *rig = &take->settings->rig;
    take->flight = flight;
    batch->first = first;
    batch->count = sw_min_size(sw_min_size(most, batch->capacity), flight->frames - first);
    if (!renderer) return true;
    SW_AUTO_FREE sw_moment *moments = SW_NEW(sw_moment, batch->count, error);
    if (!moments) return false;
    for (size_t i = 0; i < batch->count; i++)
        moments[i] = (sw_moment){&flight->episode, flight->pose[first + i], flight->time[first + i]};
    for (int camera = 0; camera < rig->count; camera++)
        if (!sw_observe(renderer, &rig->camera[camera], moments, batch->count, &batch->frames[camera], error))
            return false;
    return true;
}

static sw_exposure exposure_of(const sw_flight *flight, size_t row, int camera) {
    return (sw_exposure){sw_perturbation_seed(flight->pose->position, camera), (int)row, flight->pose[row],
                         flight->pose[row ? row - 1 : 0], 1.f / SW_CONTROL_RATE};
}

static bool develop_picture(void *user, size_t index, sw_error *error) {
    const sw_take *take = user;
    const sw_corpus_settings *settings = take->settings;
    const int number = (int)(index % settings->rig.count);
    const sw_camera *camera = &settings->rig.camera[number];
    const sw_frames *frames = &take->batch.frames[number];
    const size_t row = index / settings->rig.count, start = row * sw_camera_pixels(camera);
    uint8_t *rgb = frames->rgb + 3 * start;
    const sw_exposure exposure = exposure_of(take->flight, take->batch.first + row, number);
    if (sw_perturbs(&settings->perturbation) &&
        !sw_perturb(&settings->perturbation, camera, &exposure,
                    frames->depth_mm ? frames->depth_mm + start : nullptr, rgb, error))
        return false;
    if (!take->jpeg) return true;
    sw_jpeg *picture = &take->jpeg[index];
    free(picture->bytes);
    picture->bytes =
        sw_jpeg_encode(rgb, camera->width, camera->height, settings->jpeg_quality, &picture->size, error);
    return picture->bytes;
}

bool sw_take_develop(sw_take *take, int threads, sw_error *error) {
    const sw_corpus_settings *settings = take->settings;
    const bool is_needed = take->jpeg || (take->batch.frames->rgb && sw_perturbs(&settings->perturbation));
    return !is_needed ||
           sw_for_each(take->batch.count * settings->rig.count, threads, develop_picture, take, error);
}

size_t sw_take_bytes(const sw_take *take) {
    const sw_corpus_settings *settings = take->settings;
    size_t bytes = take->batch.count *
                   sw_pose_bytes(&settings->rig, settings->images == SW_IMAGES_LOSSLESS, settings->depth);
    for (size_t i = 0; take->jpeg && i < take->batch.count * settings->rig.count; i++)
        bytes += take->jpeg[i].size + sizeof(uint64_t);
    return bytes;
}
