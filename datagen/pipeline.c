// Scenes, shards and takes go round between the stages. Their fixed numbers keep memory flat, and make a
// stage wait when the next one is behind.
#include "datagen/pipeline.h"

#include "core/maths.h"
#include "core/work.h"
#include "datagen/crew.h"
#include "datagen/shard_writer.h"

constexpr int SCENES_AT_ONCE = 2;
constexpr int TAKES_PER_LANE = 4;
constexpr int STAGES_PER_LANE = 5;
constexpr size_t TAKE_ROWS = 1024;
constexpr size_t WAVE_FLIGHTS_PER_THREAD = 16;
constexpr size_t PROGRESS_STEPS = 1000; // to a trajectory, whose frames are unknown until it is flown

typedef struct scene_slot {
    sw_link link;
    sw_turn turn;
    atomic_size_t unfinished; // shards
    bool is_recorded;
} scene_slot;

typedef struct shard_slot {
    sw_link link;
    scene_slot *scene;
    sw_shard shard;
    sw_flight *flights[SW_MAX_SHARD_SIZE];
    sw_shard_writer *writer;
} shard_slot;

typedef struct take_slot {
    sw_link link;
    shard_slot *shard;
    sw_take take;
} take_slot;

typedef struct lane {
    struct pipeline *all;
    int number;
    take_slot takes[TAKES_PER_LANE];
    size_t take_rows;
    sw_queue spare, drawn, developed, written, sealed;
    sw_generate_result totals;
} lane;

typedef struct pipeline {
    sw_run *run;
    const sw_work *work;
    size_t next_source;
    scene_slot scenes[SCENES_AT_ONCE];
    shard_slot *shards; // (shard_count)
    shard_slot **wave;  // (wave_size) the shards that are flown together
    size_t shard_count, wave_size;
    lane *lanes; // (lane_count)
    int lane_count;
    sw_queue spare_scenes, prepared, spare_shards, flown;
    sw_stage_name stage;
    atomic_size_t steps_done;
} pipeline;

static void empty_scene(scene_slot *slot) {
    sw_turn_end(&slot->turn);
    slot->is_recorded = false;
}

static void empty_shard(shard_slot *slot) {
    sw_shard_writer_destroy(SW_TAKE(slot->writer));
    for (size_t i = 0; i < slot->shard.count; i++) sw_flight_destroy(SW_TAKE(slot->flights[i]));
}

static bool finish_scene(sw_crew *crew, pipeline *self, scene_slot *slot, sw_error *error) {
    if (!sw_turn_finish(&slot->turn, error)) return false;
    empty_scene(slot);
    sw_queue_put(crew, &self->spare_scenes, slot);
    return true;
}

// A scene that cannot be opened or flown must not cost the work on those before it. Always false.
static bool wait_for_the_rest(sw_crew *crew, sw_queue *spares, size_t count) {
    while (count > 0 && sw_queue_take(crew, spares)) count--;
    return false;
}

static bool prepare(sw_crew *crew, void *user, sw_error *error) {
    pipeline *self = user;
    for (scene_slot *slot;
         self->next_source < self->run->plan.count && (slot = sw_queue_take(crew, &self->spare_scenes));) {
        if (!sw_turn_begin(&slot->turn, self->run, self->next_source++, sw_crew_work(crew), error))
            return wait_for_the_rest(crew, &self->spare_scenes, SCENES_AT_ONCE - 1);
        if (slot->turn.missing.count > 0)
            sw_queue_put(crew, &self->prepared, slot);
        else if (!finish_scene(crew, self, slot, error))
            return false;
    }
    return true;
}

typedef struct flying {
    shard_slot *const *wave;
    size_t shard_size;
    const sw_work *work;
} flying;

static bool fly_one(void *user, size_t index, sw_error *error) {
    const flying *self = user;
    shard_slot *slot = self->wave[index / self->shard_size];
    index %= self->shard_size;
    if (index >= slot->shard.count) return true;
    if (!sw_report(self->work, "", 0, 0, error)) return false;
    slot->flights[index] = sw_turn_flight(&slot->scene->turn, slot->shard.first + index, error);
    return slot->flights[index];
}

static bool fly_wave(sw_crew *crew, pipeline *self, scene_slot *scene, const sw_shard *shards, size_t count,
                     sw_error *error) {
    flying job = {self->wave, self->run->def.settings.shard_size, sw_crew_work(crew)};
    for (size_t i = 0; i < count; i++) {
        self->wave[i] = sw_queue_take(crew, &self->spare_shards);
        if (!self->wave[i]) return false;
        self->wave[i]->scene = scene;
        self->wave[i]->shard = shards[i];
    }
    if (!sw_for_each(count * job.shard_size, job.work->threads, fly_one, &job, error))
        return wait_for_the_rest(crew, &self->spare_shards, self->shard_count - count);
    // Only now, so that settings which cannot be flown leave no trace.
    if (!scene->is_recorded && !sw_turn_record(&scene->turn, error)) return false;
    scene->is_recorded = true;
    for (size_t i = 0; i < count; i++) sw_queue_put(crew, &self->flown, self->wave[i]);
    return true;
}

static bool fly(sw_crew *crew, void *user, sw_error *error) {
    pipeline *self = user;
    for (scene_slot *scene; (scene = sw_queue_take(crew, &self->prepared));) {
        const sw_shard_list missing = scene->turn.missing;
        scene->unfinished = missing.count;
        // Waves start small, so that the renderers get their first shards soon.
        for (size_t next = 0, size = sw_min_size(self->lane_count, self->wave_size); next < missing.count;
             next += size, size = sw_min_size(2 * size, self->wave_size))
            if (!fly_wave(crew, self, scene, missing.shards + next, sw_min_size(size, missing.count - next),
                          error))
                return false;
    }
    return true;
}

// The shard is no longer this stage's once its last take has been handed on.
static bool draw_flight(sw_crew *crew, lane *self, shard_slot *shard, const sw_flight *flight,
                        sw_error *error) {
    const sw_turn *turn = &shard->scene->turn;
    for (size_t row = 0, rows = flight->frames; row < rows;) {
        take_slot *slot = sw_queue_take(crew, &self->spare);
        const double start = sw_seconds();
        if (!slot ||
            !sw_take_draw(&slot->take, turn->renderers[self->number], flight, row, self->take_rows, error))
            return false;
        self->take_rows = sw_batch_pace(&slot->take.batch, self->take_rows, sw_seconds() - start);
        row += slot->take.batch.count;
        slot->shard = shard;
        sw_queue_put(crew, &self->drawn, slot);
    }
    return true;
}

static bool draw(sw_crew *crew, void *user, sw_error *error) {
    lane *self = user;
    for (shard_slot *shard; (shard = sw_queue_take(crew, &self->all->flown));)
        for (size_t i = 0, count = shard->shard.count; i < count; i++)
            if (!draw_flight(crew, self, shard, shard->flights[i], error)) return false;
    return true;
}

static bool develop(sw_crew *crew, void *user, sw_error *error) {
    lane *self = user;
    const int lanes = self->all->lane_count, threads = (sw_crew_work(crew)->threads + lanes - 1) / lanes;
    for (take_slot *slot; (slot = sw_queue_take(crew, &self->drawn));) {
        if (!sw_take_develop(&slot->take, threads, error)) return false;
        sw_queue_put(crew, &self->developed, slot);
    }
    return true;
}

static bool write_out(sw_crew *crew, void *user, sw_error *error) {
    lane *self = user;
    for (take_slot *slot; (slot = sw_queue_take(crew, &self->developed));) {
        shard_slot *shard = slot->shard;
        const sw_take *take = &slot->take;
        const sw_turn *turn = &shard->scene->turn;
        if (!shard->writer)
            shard->writer = sw_shard_writer_create(&turn->shelf, shard->shard, turn->scene, take->settings,
                                                   turn->renderers[self->number], error);
        if (!shard->writer || !sw_shard_writer_add(shard->writer, take, error)) return false;
        const size_t first = take->batch.first, end = first + take->batch.count, rows = take->flight->frames;
        self->all->steps_done += PROGRESS_STEPS * end / rows - PROGRESS_STEPS * first / rows;
        sw_queue_put(crew, &self->spare, slot);
        if (sw_shard_writer_is_full(shard->writer)) sw_queue_put(crew, &self->written, shard);
    }
    return true;
}

// Apart from the commit, so that it reads the file while that is still in memory, however slow the disk.
static bool seal(sw_crew *crew, void *user, sw_error *error) {
    lane *self = user;
    for (shard_slot *slot; (slot = sw_queue_take(crew, &self->written));) {
        if (!sw_shard_writer_seal(slot->writer, error)) return false;
        sw_queue_put(crew, &self->sealed, slot);
    }
    return true;
}

static bool commit(sw_crew *crew, void *user, sw_error *error) {
    lane *self = user;
    for (shard_slot *slot; (slot = sw_queue_take(crew, &self->sealed));) {
        sw_shard written;
        if (!sw_shard_writer_commit(slot->writer, &written, error)) return false;
        self->totals.shards += written.count > 0;
        self->totals.trajectories += written.count;
        self->totals.frames += written.frames;
        self->totals.bytes += written.bytes;
        for (size_t i = 0; i < written.count; i++) self->totals.rejected += slot->flights[i]->rejected;
        scene_slot *scene = slot->scene;
        empty_shard(slot);
        sw_queue_put(crew, &self->all->spare_shards, slot);
        if (--scene->unfinished == 0 && !finish_scene(crew, self->all, scene, error)) return false;
    }
    return true;
}

static bool report(void *user, sw_error *error) {
    const pipeline *self = user;
    return sw_report(self->work, self->stage.text, self->steps_done, PROGRESS_STEPS * self->run->wanted,
                     error);
}

static bool equip_lane(lane *self, sw_error *error) {
    const sw_run *run = self->all->run;
    for (take_slot *slot = self->takes; slot < self->takes + TAKES_PER_LANE; slot++) {
        if (!sw_take_reserve(&slot->take, &run->def.settings, TAKE_ROWS,
                             run->renderer_count ? &run->renderers[self->number] : nullptr, error))
            return false;
        sw_queue_put(nullptr, &self->spare, slot);
    }
    self->take_rows = run->renderer_count ? (size_t)sw_threads(self->all->work) : TAKE_ROWS;
    self->written.outlasts_stop = self->sealed.outlasts_stop = true;
    return true;
}

static bool equip(pipeline *self, sw_error *error) {
    const size_t size = self->run->def.settings.shard_size;
    const int lanes = sw_max_int(self->run->renderer_count, 1);
    self->wave_size = (WAVE_FLIGHTS_PER_THREAD * sw_threads(self->work) + size - 1) / size;
    const size_t shards = 2 * (self->wave_size + lanes);
    self->wave = SW_NEW(shard_slot *, self->wave_size, error);
    self->shards = SW_NEW(shard_slot, shards, error);
    self->lanes = SW_NEW(lane, lanes, error);
    if (!self->wave || !self->shards || !self->lanes) return false;
    while (self->shard_count < shards)
        sw_queue_put(nullptr, &self->spare_shards, &self->shards[self->shard_count++]);
    while (self->lane_count < lanes) {
        lane *next = &self->lanes[self->lane_count];
        next->all = self;
        next->number = self->lane_count++;
        if (!equip_lane(next, error)) return false;
    }
    sw_queue_put(nullptr, &self->prepared, self->scenes);
    for (int i = 1; i < SCENES_AT_ONCE; i++) sw_queue_put(nullptr, &self->spare_scenes, &self->scenes[i]);
    return true;
}

static void end_pipeline(pipeline *self) {
    for (size_t i = 0; i < self->shard_count; i++) empty_shard(&self->shards[i]);
    for (scene_slot *slot = self->scenes; slot < self->scenes + SCENES_AT_ONCE; slot++) {
        // After a stop, the manifest still counts what was finished, if the disk allows.
        if (slot->is_recorded) (void)sw_turn_record(&slot->turn, &(sw_error){});
        empty_scene(slot);
    }
    for (int i = 0; i < self->lane_count; i++)
        for (int take = 0; take < TAKES_PER_LANE; take++) sw_take_release(&self->lanes[i].takes[take].take);
    free(self->lanes);
    free(self->shards);
    free(self->wave);
}

bool sw_pipeline_run(sw_turn *first, const sw_work *work, sw_generate_result *result, sw_error *error) {
    [[gnu::cleanup(end_pipeline)]] pipeline self = {first->run, work, first->source + 1,
                                                    .scenes[0].turn = *first,
                                                    .stage = sw_rendering_stage(first->renderers[0])};
    *first = (sw_turn){};
    if (!equip(&self, error)) return false;
    // The one thread that feeds a GPU must not queue for a core behind the stages that fill them all.
    const bool on_gpu = self.run->renderer_count && self.run->renderers->device == SW_DEVICE_CUDA;
    sw_duty duties[2 + STAGES_PER_LANE * SW_MAX_RENDERERS] = {
        {prepare, &self, &self.prepared, .gives_way = on_gpu},
        {fly, &self, &self.flown, .gives_way = on_gpu}};
    size_t count = 2;
    for (lane *each = self.lanes; each < self.lanes + self.lane_count; each++) {
        duties[count++] = (sw_duty){draw, each, &each->drawn};
        duties[count++] = (sw_duty){develop, each, &each->developed, .gives_way = on_gpu};
        duties[count++] = (sw_duty){write_out, each, &each->written};
        duties[count++] = (sw_duty){seal, each, &each->sealed};
        duties[count++] = (sw_duty){commit, each};
    }
    const bool finished = sw_crew_run(duties, count, work, report, &self, error);
    for (const lane *each = self.lanes; each < self.lanes + self.lane_count; each++) {
        result->shards += each->totals.shards;
        result->trajectories += each->totals.trajectories;
        result->frames += each->totals.frames;
        result->bytes += each->totals.bytes;
        result->rejected += each->totals.rejected;
    }
    return finished;
}
