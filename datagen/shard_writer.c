#include "datagen/shard_writer.h"

#include "core/files.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/fields.h"
#include "datagen/manifest.h"
#include "datagen/settings.h"
#include "splatwing/image.h"

#include <string.h>

typedef struct jpeg {
    uint8_t *bytes;
    size_t size;
} jpeg;

// One camera's JPEG frames. They wait for the trajectory's end, when their dataset's size is known.
typedef struct reel {
    uint8_t *bytes;
    uint64_t *offsets;
    size_t byte_capacity, offset_capacity;
} reel;

typedef struct writer {
    const sw_wave *wave;
    const sw_shelf *shelf;
    const sw_corpus_settings *settings;
    const char *renderer;
    int threads;
    sw_generate_result *result;

    // Where the next frame belongs.
    const sw_shard *shard;
    sw_flight *const *flight;
    size_t trajectory, frame;

    sw_h5 *file; // nullptr between shards
    sw_statistics statistics;
    size_t rejected;
    reel reels[SW_MAX_CAMERAS];

    const sw_batch *batch;
    jpeg *encoded; // (batch->count, cameras)
} writer;

static void end_writer(writer *self) {
    sw_h5_close(self->file);
    for (int camera = 0; camera < SW_MAX_CAMERAS; camera++) {
        free(self->reels[camera].bytes);
        free(self->reels[camera].offsets);
    }
}

static sw_dataset dataset_of(const writer *self, sw_field_id field, int camera, size_t rows) {
    return sw_dataset_of(field, self->trajectory, &self->settings->rig, camera, rows);
}

static bool label(writer *self, const char *name, const char *key, const char *text, sw_error *error) {
    return !text || sw_h5_set_text(self->file, name, key, text, error);
}

// Without `values`, the dataset is filled later.
static bool add_dataset(writer *self, sw_field_id id, int camera, size_t rows, const void *values,
                        sw_error *error) {
    const sw_dataset dataset = dataset_of(self, id, camera, rows);
    const char *name = dataset.name.text;
    const bool made = values ? sw_h5_write(self->file, name, dataset.shape, values, error)
                             : sw_h5_declare(self->file, name, dataset.shape, error);
    return made && label(self, name, "units", sw_fields[id].units, error) &&
           label(self, name, "frame", sw_fields[id].frame, error) &&
           label(self, name, "columns", sw_fields[id].column_names, error);
}

static bool add_flight_field(writer *self, sw_field_id field, sw_error *error) {
    const sw_flight *flight = *self->flight;
    if (field == SW_FIELD_ACTION_FLOWN && flight->action_flown == flight->action)
        return sw_h5_link(self->file, dataset_of(self, SW_FIELD_ACTION, 0, 0).name.text,
                          dataset_of(self, field, 0, 0).name.text, error);
    return add_dataset(self, field, 0, sw_flight_rows(flight, field), sw_flight_array(flight, field), error);
}

static bool begin_camera(writer *self, int camera, sw_error *error) {
    const size_t frames = (*self->flight)->frames;
    reel *film = &self->reels[camera];
    if (!SW_RESERVE(film->offsets, film->offset_capacity, frames + 1, error)) return false;
    film->offsets[0] = 0;
    return (self->settings->images != SW_IMAGES_LOSSLESS ||
            add_dataset(self, SW_FIELD_RGB, camera, frames, nullptr, error)) &&
           (!self->settings->depth || add_dataset(self, SW_FIELD_DEPTH, camera, frames, nullptr, error));
}

static bool begin_trajectory(writer *self, sw_error *error) {
    const sw_flight *flight = *self->flight;
    const sw_object_name group = sw_trajectory_name(self->trajectory);
    if (!sw_h5_make_group(self->file, group.text, error)) return false;
    for (const sw_trait *trait = sw_traits; trait < sw_traits + SW_COUNT(sw_traits); trait++)
        if (!sw_h5_set(self->file, group.text, trait->key, trait->shape, (const char *)flight + trait->offset,
                       error))
            return false;
    for (sw_field_id field = 0; field < SW_FLIGHT_FIELDS; field++)
        if (!add_flight_field(self, field, error)) return false;
    for (int camera = 0; camera < self->settings->rig.count; camera++)
        if (!begin_camera(self, camera, error)) return false;
    sw_statistics_add_flight(&self->statistics, flight);
    self->rejected += flight->rejected;
    return true;
}

static bool end_trajectory(writer *self, sw_error *error) {
    const size_t frames = (*self->flight)->frames;
    for (int camera = 0; self->encoded && camera < self->settings->rig.count; camera++) {
        const reel *film = &self->reels[camera];
        if (!add_dataset(self, SW_FIELD_JPEG, camera, film->offsets[frames], film->bytes, error) ||
            !add_dataset(self, SW_FIELD_JPEG_OFFSETS, camera, frames + 1, film->offsets, error))
            return false;
    }
    self->flight++;
    self->trajectory++;
    self->frame = 0;
    return true;
}

static bool begin_shard(writer *self, sw_error *error) {
    SW_AUTO_FREE char *path = sw_shard_path(self->shelf, self->shard->first, error);
    SW_LOCK_FOLDER(self->shelf->corpus); // until the draft is marked as alive, others would take it for stale
    self->file = path ? sw_h5_create(path, error) : nullptr;
    self->trajectory = self->shard->first;
    self->statistics = (sw_statistics){};
    self->rejected = 0;
    return self->file;
}

static bool end_shard(writer *self, sw_error *error) {
    SW_AUTO(sw_h5) *file = SW_TAKE(self->file);
    const sw_shard shard = *self->shard++;
    SW_AUTO_FREE char *path = sw_shard_path(self->shelf, shard.first, error);
    if (!path || !sw_shard_write_header(file, self->shelf, shard, &self->statistics, self->renderer, error) ||
        !sw_h5_finish(file, error))
        return false;
    SW_LOCK_FOLDER(self->shelf->corpus);
    if (sw_is_file(path)) return true;
    if (!sw_h5_commit(file, error)) return false;
    self->result->shards++;
    self->result->trajectories += shard.count;
    self->result->frames += self->statistics.frames;
    self->result->rejected += self->rejected;
    return true;
}

// `pictures` holds a batch, of which `count` from `from` on continue the trajectory.
static bool write_pictures(writer *self, sw_field_id field, int camera, const void *pictures, size_t from,
                           size_t count, sw_error *error) {
    const sw_dataset dataset = dataset_of(self, field, camera, count);
    return sw_h5_write_rows(self->file, dataset.name.text, self->frame, dataset.shape,
                            (const char *)pictures + from * sw_h5_row_bytes(dataset.shape), error);
}

static bool wind_on(writer *self, int camera, size_t from, size_t count, sw_error *error) {
    reel *film = &self->reels[camera];
    for (size_t i = 0; i < count; i++) {
        const jpeg picture = self->encoded[(from + i) * self->settings->rig.count + camera];
        uint64_t *offset = &film->offsets[self->frame + i];
        offset[1] = offset[0] + picture.size;
        if (!SW_RESERVE(film->bytes, film->byte_capacity, offset[1], error)) return false;
        memcpy(film->bytes + offset[0], picture.bytes, picture.size);
    }
    return true;
}

static bool write_camera(writer *self, int camera, size_t from, size_t count, sw_error *error) {
    const sw_frames *frames = &self->batch->frames[camera];
    if (frames->depth_mm &&
        !write_pictures(self, SW_FIELD_DEPTH, camera, frames->depth_mm, from, count, error))
        return false;
    if (self->encoded) return wind_on(self, camera, from, count, error);
    return !frames->rgb || write_pictures(self, SW_FIELD_RGB, camera, frames->rgb, from, count, error);
}

// A batch begins and ends anywhere in a trajectory or a shard.
static bool write_batch(writer *self, sw_error *error) {
    for (size_t done = 0; done < self->batch->count;) {
        if (!self->file && !begin_shard(self, error)) return false;
        if (self->frame == 0 && !begin_trajectory(self, error)) return false;
        const size_t frames = (*self->flight)->frames;
        const size_t count = sw_min_size(self->batch->count - done, frames - self->frame);
        for (int camera = 0; camera < self->settings->rig.count; camera++)
            if (!write_camera(self, camera, done, count, error)) return false;
        done += count;
        self->frame += count;
        if (self->frame == frames && !end_trajectory(self, error)) return false;
        if (self->trajectory == self->shard->first + self->shard->count && !end_shard(self, error))
            return false;
    }
    return true;
}

static bool encode(void *user, size_t index, sw_error *error) {
    const writer *self = user;
    const sw_rig *rig = &self->settings->rig;
    const sw_camera *camera = &rig->camera[index % rig->count];
    const uint8_t *rgb =
        self->batch->frames[index % rig->count].rgb + index / rig->count * 3 * sw_camera_pixels(camera);
    jpeg *picture = &self->encoded[index];
    picture->bytes = sw_jpeg_encode(rgb, camera->width, camera->height, self->settings->jpeg_quality,
                                    &picture->size, error);
    return picture->bytes;
}

static bool consume(void *user, const sw_batch *batch, sw_error *error) {
    writer *self = user;
    self->batch = batch;
    if (self->settings->images != SW_IMAGES_JPEG) return write_batch(self, error);
    const size_t pictures = batch->count * self->settings->rig.count;
    self->encoded = SW_NEW(jpeg, pictures, error);
    if (!self->encoded) return false;
    const bool written =
        sw_for_each(pictures, self->threads, encode, self, error) && write_batch(self, error);
    for (size_t i = 0; i < pictures; i++) free(self->encoded[i].bytes);
    free(SW_TAKE(self->encoded));
    return written;
}

static sw_pose *gather_poses(const sw_wave *wave, size_t *count, sw_error *error) {
    size_t flights = 0, capacity = 0;
    for (size_t i = 0; i < wave->shard_count; i++) flights += wave->shards[i].count;
    SW_AUTO_FREE sw_pose *poses = nullptr;
    *count = 0;
    for (size_t i = 0; i < flights; i++) {
        const sw_flight *flight = wave->flights[i];
        if (!SW_RESERVE(poses, capacity, *count + flight->frames, error)) return nullptr;
        memcpy(poses + *count, flight->pose, flight->frames * sizeof *poses);
        *count += flight->frames;
    }
    return SW_TAKE(poses);
}

bool sw_wave_write(const sw_wave *wave, const sw_shelf *shelf, const sw_corpus_settings *settings,
                   sw_renderer *renderer, const sw_work *work, sw_generate_result *result, sw_error *error) {
    size_t count;
    SW_AUTO_FREE sw_pose *poses = gather_poses(wave, &count, error);
    SW_AUTO_FREE char *device =
        renderer ? sw_format(error, "%s (%s)", sw_device_names[sw_renderer_device(renderer)],
                             sw_renderer_hardware(renderer))
                 : sw_format(error, "none");
    if (!poses || !device) return false;
    [[gnu::cleanup(end_writer)]] writer self = {wave,
                                                shelf,
                                                settings,
                                                device,
                                                sw_threads(work),
                                                result,
                                                .shard = wave->shards,
                                                .flight = wave->flights};
    const sw_frame_stream stream = {.renderer = renderer,
                                    .rig = &settings->rig,
                                    .colour = settings->images != SW_IMAGES_NONE,
                                    .depth = settings->depth,
                                    .poses = poses,
                                    .count = count,
                                    .consume = consume,
                                    .user = &self};
    return sw_frame_stream_run(&stream, work, error);
}
