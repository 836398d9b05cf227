#include "datagen/shard_writer.h"

#include "core/files.h"
#include "datagen/fields.h"
#include "datagen/manifest.h"

#include <string.h>

// One camera's JPEG frames. They wait for the trajectory's end, when their dataset's size is known.
typedef struct reel {
    uint8_t *bytes;
    uint64_t *offsets;
    size_t byte_capacity, offset_capacity;
} reel;

struct sw_shard_writer {
    const sw_shelf *shelf;
    const sw_scene *scene;
    const sw_corpus_settings *settings;
    char *path;
    sw_h5 *file;
    sw_shard_header header;
    size_t trajectory;       // the one being written...
    const sw_flight *flight; // ...and its flight
    reel reels[SW_MAX_CAMERAS];
};

sw_shard_writer *sw_shard_writer_create(const sw_shelf *shelf, sw_shard shard, const sw_scene *scene,
                                        const sw_corpus_settings *settings, const sw_renderer *renderer,
                                        sw_error *error) {
    SW_AUTO(sw_shard_writer) *self = SW_NEW(sw_shard_writer, 1, error);
    if (!self) return nullptr;
    *self = (sw_shard_writer){shelf,
                              scene,
                              settings,
                              sw_shard_path(shelf, shard.first, error),
                              .header = {shard, .renderer = sw_renderer_name_of(renderer)},
                              .trajectory = shard.first};
    SW_LOCK_FOLDER(shelf->corpus); // until the draft is marked as alive, others would take it for stale
    self->file = self->path ? sw_h5_create(self->path, error) : nullptr;
    return self->file ? SW_TAKE(self) : nullptr;
}

void sw_shard_writer_destroy(sw_shard_writer *self) {
    if (!self) return;
    sw_h5_close(self->file);
    for (int camera = 0; camera < SW_MAX_CAMERAS; camera++) {
        free(self->reels[camera].bytes);
        free(self->reels[camera].offsets);
    }
    free(self->path);
    free(self);
}

static sw_dataset dataset_of(const sw_shard_writer *self, sw_field_id field, int camera, size_t rows) {
    return sw_dataset_of(field, self->trajectory, &self->settings->rig, camera, rows);
}

static bool label(sw_shard_writer *self, const char *name, const char *key, const char *text,
                  sw_error *error) {
    return !text || sw_h5_set_text(self->file, name, key, text, error);
}

// Without `values`, the dataset is filled later.
static bool add_dataset(sw_shard_writer *self, sw_field_id id, int camera, size_t rows, const void *values,
                        sw_error *error) {
    const sw_dataset dataset = dataset_of(self, id, camera, rows);
    const char *name = dataset.name.text;
    const bool made = values ? sw_h5_write(self->file, name, dataset.shape, values, error)
                             : sw_h5_declare(self->file, name, dataset.shape, error);
    return made && label(self, name, "units", sw_fields[id].units, error) &&
           label(self, name, "frame", sw_fields[id].frame, error) &&
           label(self, name, "columns", sw_fields[id].column_names, error);
}

static bool add_flight_field(sw_shard_writer *self, sw_field_id field, sw_error *error) {
    const sw_flight *flight = self->flight;
    if (field == SW_FIELD_ACTION_FLOWN && flight->action_flown == flight->action)
        return sw_h5_link(self->file, dataset_of(self, SW_FIELD_ACTION, 0, 0).name.text,
                          dataset_of(self, field, 0, 0).name.text, error);
    return add_dataset(self, field, 0, sw_flight_rows(flight, field), sw_flight_array(flight, field), error);
}

static bool begin_camera(sw_shard_writer *self, int camera, sw_error *error) {
    const size_t frames = self->flight->frames;
    reel *film = &self->reels[camera];
    if (!SW_RESERVE(film->offsets, film->offset_capacity, frames + 1, error)) return false;
    film->offsets[0] = 0;
    return (self->settings->images != SW_IMAGES_LOSSLESS ||
            add_dataset(self, SW_FIELD_RGB, camera, frames, nullptr, error)) &&
           (!self->settings->depth || add_dataset(self, SW_FIELD_DEPTH, camera, frames, nullptr, error));
}

static bool begin_trajectory(sw_shard_writer *self, const sw_flight *flight, sw_error *error) {
    self->flight = flight;
    const sw_object_name group = sw_trajectory_name(self->trajectory);
    if (!sw_h5_make_group(self->file, group.text, error)) return false;
    for (const sw_trait *trait = sw_traits; trait < sw_traits + SW_COUNT(sw_traits); trait++)
        if (sw_trait_is_set(trait, flight) && !sw_h5_set(self->file, group.text, trait->key, trait->shape,
                                                         (const char *)flight + trait->offset, error))
            return false;
    for (sw_field_id field = 0; field < SW_FLIGHT_FIELDS; field++)
        if (!add_flight_field(self, field, error)) return false;
    for (int camera = 0; camera < self->settings->rig.count; camera++)
        if (!begin_camera(self, camera, error)) return false;
    sw_shard_header *header = &self->header;
    sw_statistics_add_flight(&header->statistics, flight);
    header->summaries[self->trajectory - header->shard.first] = sw_flight_summarise(flight, self->scene);
    return true;
}

static bool end_trajectory(sw_shard_writer *self, sw_error *error) {
    const size_t frames = self->flight->frames;
    for (int camera = 0; self->settings->images == SW_IMAGES_JPEG && camera < self->settings->rig.count;
         camera++) {
        const reel *film = &self->reels[camera];
        const sw_dataset jpeg = dataset_of(self, SW_FIELD_JPEG, camera, film->offsets[frames]);
        if (!add_dataset(self, SW_FIELD_JPEG, camera, film->offsets[frames], nullptr, error) ||
            !sw_h5_write_rows(self->file, jpeg.name.text, 0, jpeg.shape, film->bytes, error) ||
            !add_dataset(self, SW_FIELD_JPEG_OFFSETS, camera, frames + 1, film->offsets, error))
            return false;
    }
    self->trajectory++;
    self->header.shard.frames += frames;
    return true;
}

static bool write_pictures(sw_shard_writer *self, sw_field_id field, int camera, const sw_batch *batch,
                           const void *pictures, sw_error *error) {
    const sw_dataset dataset = dataset_of(self, field, camera, batch->count);
    return !pictures ||
           sw_h5_write_rows(self->file, dataset.name.text, batch->first, dataset.shape, pictures, error);
}

static bool wind_on(reel *film, const sw_take *take, int camera, sw_error *error) {
    for (size_t i = 0; i < take->batch.count; i++) {
        const sw_jpeg picture = take->jpeg[i * take->settings->rig.count + camera];
        uint64_t *offset = &film->offsets[take->batch.first + i];
        offset[1] = offset[0] + picture.size;
        if (!SW_RESERVE(film->bytes, film->byte_capacity, offset[1], error)) return false;
        memcpy(film->bytes + offset[0], picture.bytes, picture.size);
    }
    return true;
}

static bool write_camera(sw_shard_writer *self, const sw_take *take, int camera, sw_error *error) {
    const sw_frames *frames = &take->batch.frames[camera];
    return (!self->settings->depth ||
            write_pictures(self, SW_FIELD_DEPTH, camera, &take->batch, frames->depth_mm, error)) &&
           (take->jpeg ? wind_on(&self->reels[camera], take, camera, error)
                       : write_pictures(self, SW_FIELD_RGB, camera, &take->batch, frames->rgb, error));
}

bool sw_shard_writer_add(sw_shard_writer *self, const sw_take *take, sw_error *error) {
    if (take->batch.first == 0 && !begin_trajectory(self, take->flight, error)) return false;
    for (int camera = 0; camera < self->settings->rig.count; camera++)
        if (!write_camera(self, take, camera, error)) return false;
    return take->batch.first + take->batch.count < take->flight->frames || end_trajectory(self, error);
}

bool sw_shard_writer_is_full(const sw_shard_writer *self) {
    return self->trajectory == self->header.shard.first + self->header.shard.count;
}

bool sw_shard_writer_seal(sw_shard_writer *self, sw_error *error) {
    for (int camera = 0; camera < SW_MAX_CAMERAS; camera++) free(SW_TAKE(self->reels[camera].bytes));
    return sw_shard_write_header(self->file, self->shelf, &self->header, error) &&
           sw_h5_seal(self->file, error);
}

bool sw_shard_writer_commit(sw_shard_writer *self, sw_shard *written, sw_error *error) {
    *written = (sw_shard){};
    if (!sw_h5_finish(self->file, error)) return false;
    SW_LOCK_FOLDER(self->shelf->corpus);
    if (sw_is_file(self->path)) return true;
    if (!sw_h5_commit(self->file, error)) return false;
    *written = self->header.shard;
    written->bytes = sw_shard_bytes(self->path);
    return true;
}
