#include "datagen/frame_stream.h"

#include "core/maths.h"
#include "core/memory.h"
#include "core/work.h"

#include <pthread.h>
#include <stdio.h>

constexpr size_t BATCH_BYTES = 128 << 20;
constexpr double BATCH_SECONDS = 0.5; // batches grow until they take this long, so Ctrl-C is heard soon

// One of the two buffers: drawn on the caller's thread, then consumed on its own.
typedef struct slot {
    const sw_frame_stream *stream;
    sw_batch batch;
    pthread_t thread;
    bool running, failed;
    sw_error error;
} slot;

static void *consume(void *argument) {
    slot *self = argument;
    self->failed = !self->stream->consume(self->stream->user, &self->batch, &self->error);
    return nullptr;
}

static void start_consuming(slot *self, int threads) {
    self->running = threads > 1 && pthread_create(&self->thread, nullptr, consume, self) == 0;
    if (!self->running) consume(self);
}

static bool finish_consuming(slot *self, sw_error *error) {
    if (self->running) pthread_join(self->thread, nullptr);
    self->running = false;
    if (self->failed) *error = self->error;
    return !self->failed;
}

static void release_slot(slot *self) {
    finish_consuming(self, &(sw_error){});
    for (int camera = 0; camera < SW_MAX_CAMERAS; camera++) {
        free(self->batch.frames[camera].rgb);
        free(self->batch.frames[camera].depth_mm);
    }
}

static bool reserve_slot(slot *self, size_t capacity, sw_error *error) {
    const sw_frame_stream *stream = self->stream;
    for (int camera = 0; camera < stream->rig->count; camera++) {
        const size_t pixels = capacity * sw_camera_pixels(&stream->rig->camera[camera]);
        sw_frames *frames = &self->batch.frames[camera];
        if (stream->colour) frames->rgb = SW_NEW(uint8_t, 3 * pixels, error);
        if (stream->depth) frames->depth_mm = SW_NEW(uint16_t, pixels, error);
        if ((stream->colour && !frames->rgb) || (stream->depth && !frames->depth_mm)) return false;
    }
    return true;
}

static size_t batch_capacity(const sw_frame_stream *stream) {
    size_t pose_bytes = 1;
    for (int camera = 0; camera < stream->rig->count; camera++)
        pose_bytes +=
            sw_camera_pixels(&stream->rig->camera[camera]) * (3 * stream->colour + 2 * stream->depth);
    return sw_min_size(stream->count, 1 + BATCH_BYTES / pose_bytes);
}

static bool draw(const sw_frame_stream *stream, const sw_batch *batch, sw_error *error) {
    for (int camera = 0; stream->renderer && camera < stream->rig->count; camera++)
        if (!sw_render(stream->renderer, &stream->rig->camera[camera], stream->poses + batch->first,
                       batch->count, &batch->frames[camera], error))
            return false;
    return true;
}

bool sw_frame_stream_run(const sw_frame_stream *stream, const sw_work *work, sw_error *error) {
    char stage[256] = "Flying";
    if (stream->renderer)
        snprintf(stage, sizeof stage, "Rendering on the %s (%s)",
                 sw_renderer_device(stream->renderer) == SW_DEVICE_CUDA ? "GPU" : "CPU",
                 sw_renderer_hardware(stream->renderer));
    [[gnu::cleanup(release_slot)]] slot one = {stream}, other = {stream};
    const size_t capacity = batch_capacity(stream);
    if (!reserve_slot(&one, capacity, error) || !reserve_slot(&other, capacity, error)) return false;

    const int threads = sw_threads(work);
    size_t size = sw_min_size(threads, capacity);
    slot *drawn = &one, *consumed = &other;
    for (size_t done = 0; done < stream->count; done += consumed->batch.count) {
        drawn->batch.first = done;
        drawn->batch.count = sw_min_size(size, stream->count - done);
        const double start = sw_seconds();
        if (!sw_report(work, stage, done, stream->count, error) || !draw(stream, &drawn->batch, error))
            return false;
        if (sw_seconds() - start < BATCH_SECONDS) size = sw_min_size(2 * size, capacity);
        if (!finish_consuming(consumed, error)) return false;
        start_consuming(drawn, threads);
        consumed = drawn;
        drawn = drawn == &one ? &other : &one;
    }
    return finish_consuming(consumed, error) && sw_report(work, stage, stream->count, stream->count, error);
}
