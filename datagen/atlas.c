#include "datagen/atlas.h"

#include "core/error.h"
#include "datagen/reader.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

// Any threads or processes may fill a page at once, since they all write the same.
typedef struct sw_atlas_page {
    atomic_bool has_episode;
    sw_episode episode;
    struct extent {
        atomic_size_t start; // bytes into the file; 0 until it is known
        atomic_size_t rows;
    } extent[]; // (cameras, SW_FIELDS)
} page;

struct sw_atlas {
    size_t **before;    // (scenes, shards) the scene's flights in earlier shards
    size_t *first_page; // (scenes)
    size_t scenes, page_bytes, bytes;
    char *pages; // only those that are touched take memory
};
SW_DEFINE_AUTO(sw_atlas, sw_atlas_destroy)

sw_atlas *sw_atlas_create(const sw_corpus *corpus, sw_error *error) {
    SW_AUTO(sw_atlas) *self = SW_NEW(sw_atlas, 1, error);
    if (!self) return nullptr;
    self->before = SW_NEW(size_t *, corpus->scene_count, error);
    self->first_page = SW_NEW(size_t, corpus->scene_count, error);
    if (!self->before || !self->first_page) return nullptr;
    size_t flights = 0;
    while (self->scenes < corpus->scene_count) {
        const sw_corpus_scene *scene = &corpus->scenes[self->scenes];
        self->first_page[self->scenes] = flights;
        size_t *before = self->before[self->scenes++] = SW_NEW(size_t, scene->shard_count, error);
        if (!before) return nullptr;
        for (size_t i = 1; i < scene->shard_count; i++)
            before[i] = before[i - 1] + scene->shards[i - 1].count;
        flights += scene->trajectories;
    }
    self->page_bytes = sizeof(page) + sizeof(struct extent) * SW_FIELDS * corpus->settings.rig.count;
    self->bytes = (flights + 1) * self->page_bytes;
    void *pages =
        mmap(nullptr, self->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        sw_error_set(error, SW_NO_MEMORY, "Out of memory.");
        return nullptr;
    }
    self->pages = pages;
    return SW_TAKE(self);
}

void sw_atlas_destroy(sw_atlas *atlas) {
    if (!atlas) return;
    if (atlas->pages) munmap(atlas->pages, atlas->bytes);
    for (size_t i = 0; i < atlas->scenes; i++) free(atlas->before[i]);
    free(atlas->before);
    free(atlas->first_page);
    free(atlas);
}

void sw_bookmark_end(sw_bookmark *mark) {
    if (mark->page) close(mark->descriptor);
    free(mark->path);
    *mark = (sw_bookmark){};
}

static bool open_flight(sw_bookmark *mark, const sw_corpus *corpus, sw_corpus_row row, sw_error *error) {
    const sw_shard *shard = sw_corpus_shard(corpus, row.scene, row.trajectory, error);
    if (!shard) return false;
    const sw_atlas *atlas = corpus->atlas;
    const sw_corpus_scene *scene = &corpus->scenes[row.scene];
    const size_t flight = atlas->before[row.scene][shard - scene->shards] + row.trajectory - shard->first;
    *mark = (sw_bookmark){corpus, row.scene, row.trajectory, (size_t)scene->summaries[flight].frames};
    mark->path = sw_shard_path(&(sw_shelf){corpus->folder, scene->name}, shard->first, error);
    if (!mark->path) return false;
    mark->descriptor = open(mark->path, O_RDONLY | O_CLOEXEC);
    if (mark->descriptor < 0) return sw_fail_system(error, "Cannot open %s", mark->path);
    mark->page = (page *)(atlas->pages + (atlas->first_page[row.scene] + flight) * atlas->page_bytes);
    return true;
}

bool sw_bookmark_move(sw_bookmark *mark, const sw_corpus *corpus, sw_corpus_row row, sw_error *error) {
    if (!mark->page || mark->scene != row.scene || mark->trajectory != row.trajectory) {
        sw_bookmark_end(mark);
        if (!open_flight(mark, corpus, row, error)) return false;
    }
    return row.frame < mark->frames ||
           sw_fail(error, SW_BAD_ARGUMENT, "Trajectory %zu in %s has only %zu frames.", row.trajectory,
                   corpus->folder, mark->frames);
}

static bool is_looked_up(const sw_corpus_settings *settings, sw_field_id field, int camera) {
    switch (field) {
    case SW_FIELD_POSE:
    case SW_FIELD_STATE:
    case SW_FIELD_ACTION: return camera == 0;
    case SW_FIELD_RGB: return settings->images == SW_IMAGES_LOSSLESS;
    case SW_FIELD_JPEG:
    case SW_FIELD_JPEG_OFFSETS: return settings->images == SW_IMAGES_JPEG;
    case SW_FIELD_DEPTH: return settings->depth;
    default: return false;
    }
}

static bool look_up(const sw_bookmark *mark, int camera, sw_error *error) {
    const sw_corpus_settings *settings = &mark->corpus->settings;
    SW_AUTO(sw_h5) *file = sw_h5_open(mark->path, error);
    for (sw_field_id field = 0; file && field < SW_FIELDS; field++) {
        if (!is_looked_up(settings, field, camera)) continue;
        sw_dataset dataset = sw_dataset_of(field, mark->trajectory, &settings->rig, camera, 0);
        size_t start;
        if (!sw_h5_locate(file, dataset.name.text, &dataset.shape, &start, error)) return false;
        struct extent *extent = &mark->page->extent[camera * SW_FIELDS + field];
        extent->rows = dataset.shape.size[0];
        extent->start = start;
    }
    return file;
}

bool sw_bookmark_read(const sw_bookmark *mark, sw_field_id field, int camera, size_t first, size_t count,
                      void *values, sw_error *error) {
    const struct extent *extent = &mark->page->extent[camera * SW_FIELDS + field];
    if (!extent->start && !look_up(mark, camera, error)) return false;
    const size_t row_bytes = sw_field_row_bytes(field, &mark->corpus->settings.rig.camera[camera]);
    bool is_whole = first <= extent->rows && count <= extent->rows - first;
    for (size_t done = 0, size = count * row_bytes; is_whole && done < size;) {
        const ssize_t got = pread(mark->descriptor, (char *)values + done, size - done,
                                  (off_t)(extent->start + first * row_bytes + done));
        if (got < 0) return sw_fail_system(error, "Cannot read %s", mark->path);
        is_whole = got > 0;
        done += got;
    }
    return is_whole ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s is cut off or damaged; copy it again, or remove it and make it anew.", mark->path);
}

bool sw_bookmark_episode(const sw_bookmark *mark, sw_episode *episode, sw_error *error) {
    page *known = mark->page;
    if (!known->has_episode) {
        SW_AUTO(sw_h5) *file = sw_h5_open(mark->path, error);
        sw_flight flight = {.episode.scene_hash = mark->corpus->scenes[mark->scene].hash};
        if (!file || !sw_read_traits(file, mark->trajectory, &flight, error) ||
            !sw_bookmark_read(mark, SW_FIELD_POSE, 0, 0, 1, &flight.episode.start, error))
            return false;
        known->episode = flight.episode;
        known->has_episode = true;
    }
    *episode = known->episode;
    return true;
}
