#include "datagen/frame_stream.h"

#include "core/maths.h"
#include "core/work.h"
#include "datagen/crew.h"

#include <stdatomic.h>

typedef struct slot {
    sw_link link;
    sw_batch batch;
} slot;

typedef struct relay {
    const sw_frame_stream *stream;
    const sw_work *work;
    slot slots[2];
    sw_queue spare, drawn;
    atomic_size_t done;
} relay;

static void end_relay(relay *self) {
    for (size_t i = 0; i < SW_COUNT(self->slots); i++) sw_batch_release(&self->slots[i].batch);
}

static bool draw(sw_crew *crew, void *user, sw_error *error) {
    relay *self = user;
    const sw_frame_stream *stream = self->stream;
    size_t size = sw_min_size(sw_threads(self->work), self->slots->batch.capacity), first = 0;
    for (slot *next; first < stream->count && (next = sw_queue_take(crew, &self->spare));) {
        sw_batch *batch = &next->batch;
        batch->first = first;
        batch->count = sw_min_size(size, stream->count - first);
        const double start = sw_seconds();
        for (int camera = 0; camera < stream->rig->count; camera++)
            if (!sw_render(stream->renderer, &stream->rig->camera[camera], stream->poses + first,
                           batch->count, &batch->frames[camera], error))
                return false;
        size = sw_batch_pace(batch, size, sw_seconds() - start);
        first += batch->count;
        sw_queue_put(crew, &self->drawn, next);
    }
    return true;
}

static bool consume(sw_crew *crew, void *user, sw_error *error) {
    relay *self = user;
    for (slot *next; (next = sw_queue_take(crew, &self->drawn));) {
        if (!self->stream->consume(self->stream->user, &next->batch, error)) return false;
        self->done += next->batch.count;
        sw_queue_put(crew, &self->spare, next);
    }
    return true;
}

static bool report(void *user, sw_error *error) {
    const relay *self = user;
    const sw_stage_name stage = sw_rendering_stage(self->stream->renderer);
    return sw_report(self->work, stage.text, self->done, self->stream->count, error);
}

bool sw_frame_stream_run(const sw_frame_stream *stream, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(end_relay)]] relay self = {stream, work};
    for (slot *each = self.slots; each < self.slots + SW_COUNT(self.slots); each++) {
        if (!sw_batch_reserve(&each->batch, stream->rig, stream->colour, stream->depth, stream->count,
                              nullptr, error))
            return false;
        sw_queue_put(nullptr, &self.spare, each);
    }
    const sw_duty duties[] = {{draw, &self, &self.drawn}, {consume, &self}};
    return sw_crew_run(duties, SW_COUNT(duties), work, report, &self, error);
}
