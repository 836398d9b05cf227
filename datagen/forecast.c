#include "datagen/forecast.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/fields.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/statvfs.h>

constexpr size_t MOST_SAMPLED_SCENES = 6;
constexpr size_t SCENES_PER_SAMPLE = 16;
constexpr size_t MOST_SAMPLED_FLIGHTS = 32;
constexpr size_t FLIGHTS_PER_SAMPLE = 8;
constexpr size_t GPU_TAKE_ROWS = 128;

// What HDF5 adds, in bytes.
constexpr size_t DATASET_OVERHEAD = 600;
constexpr size_t SHARD_OVERHEAD = 8000;

// Totals over the sampled scenes, of what a trajectory takes in each.
typedef struct sample {
    size_t scenes;
    double frames, bytes;
    double set_up_seconds, host_seconds, drawing_seconds;
} sample;

typedef struct flying {
    const sw_turn *turn;
    size_t count;
    sw_flight *flights[MOST_SAMPLED_FLIGHTS];
} flying;

static void end_flying(flying *self) {
    for (size_t i = 0; i < self->count; i++) sw_flight_destroy(self->flights[i]);
}

static bool fly(void *user, size_t index, sw_error *error) {
    flying *self = user;
    const sw_shard *shard = self->turn->missing.shards;
    size_t place = index;
    for (; place >= shard->count; shard++) place -= shard->count;
    self->flights[index] = sw_turn_flight(self->turn, shard->first + place, error);
    return self->flights[index];
}

static size_t bytes_without_pictures(const sw_flight *flight, const sw_corpus_settings *settings) {
    const size_t camera_datasets =
        (settings->images == SW_IMAGES_JPEG) + (settings->images != SW_IMAGES_NONE) + settings->depth;
    size_t bytes = DATASET_OVERHEAD * (1 + camera_datasets * settings->rig.count);
    for (sw_field_id field = 0; field < SW_FLIGHT_FIELDS; field++) {
        const bool is_link = field == SW_FIELD_ACTION_FLOWN && flight->action_flown == flight->action;
        const sw_dataset dataset = sw_dataset_of(field, 0, &settings->rig, 0, sw_flight_rows(flight, field));
        if (!is_link) bytes += DATASET_OVERHEAD + dataset.shape.size[0] * sw_h5_row_bytes(dataset.shape);
    }
    return bytes + SHARD_OVERHEAD / settings->shard_size;
}

// Draws a short take from each flight, at a different point of each. The first take only warms up.
static bool sample_pictures(const flying *flown, double frames, const sw_work *work, sample *total,
                            sw_error *error) {
    const sw_turn *turn = flown->turn;
    const int threads = sw_threads(work);
    const bool on_gpu = sw_renderer_device(turn->renderers[0]) == SW_DEVICE_CUDA;
    [[gnu::cleanup(sw_take_release)]] sw_take take = {};
    if (!sw_take_reserve(&take, &turn->run->def.settings, on_gpu ? GPU_TAKE_ROWS : (size_t)threads,
                         turn->run->renderers, error))
        return false;
    double rows = 0, bytes = 0, drawing = 0, developing = 0;
    for (size_t i = 0; i <= flown->count; i++) {
        const sw_flight *flight = flown->flights[i < flown->count ? i : 0];
        const double start = sw_seconds();
        if (!sw_report(work, "Forecasting", 0, 0, error) ||
            !sw_take_draw(&take, turn->renderers[0], flight, flight->frames * i / (flown->count + 1),
                          SIZE_MAX, error))
            return false;
        const double drawn = sw_seconds();
        if (!sw_take_develop(&take, threads, error)) return false;
        if (i == 0) continue;
        drawing += drawn - start;
        developing += sw_seconds() - drawn;
        rows += (double)take.batch.count;
        bytes += (double)sw_take_bytes(&take);
    }
    total->bytes += bytes * frames / rows;
    total->host_seconds += developing * frames / rows;
    total->drawing_seconds += drawing * frames / rows / turn->run->renderer_count;
    return true;
}

static bool sample_scene(const sw_turn *turn, const sw_work *work, sample *total, sw_error *error) {
    const sw_run *run = turn->run;
    const size_t affordable = sw_min_size(1 + run->wanted / FLIGHTS_PER_SAMPLE, MOST_SAMPLED_FLIGHTS);
    [[gnu::cleanup(end_flying)]] flying flown = {
        turn, sw_min_size(affordable, run->sources[turn->source].expected)};
    const double start = sw_seconds(), count = (double)flown.count;
    if (!sw_for_each(flown.count, sw_threads(work), fly, &flown, error)) return false;
    total->host_seconds += (sw_seconds() - start) / fmax(count, sw_threads(work));
    double frames = 0;
    for (size_t i = 0; i < flown.count; i++) {
        frames += (double)flown.flights[i]->frames / count;
        total->bytes += (double)bytes_without_pictures(flown.flights[i], &run->def.settings) / count;
    }
    total->frames += frames;
    total->scenes++;
    return run->renderer_count == 0 || sample_pictures(&flown, frames, work, total, error);
}

static bool sample_later_scenes(const sw_turn *first, size_t scenes, const sw_work *work, sample *total,
                                sw_error *error) {
    sw_run *run = first->run;
    const size_t samples = sw_min_size(1 + scenes / SCENES_PER_SAMPLE, MOST_SAMPLED_SCENES);
    for (size_t source = first->source + 1, rank = 0, taken = 1; source < run->plan.count && taken < samples;
         source++) {
        if (run->sources[source].expected == 0 || ++rank < taken * (scenes - 1) / (samples - 1)) continue;
        [[gnu::cleanup(sw_turn_end)]] sw_turn turn = {};
        const double start = sw_seconds();
        if (!sw_turn_begin(&turn, run, source, work, error)) return false;
        if (turn.missing.count == 0) continue;
        total->set_up_seconds += sw_seconds() - start;
        if (!sample_scene(&turn, work, total, error)) return false;
        taken++;
    }
    return true;
}

// The folder may not be there yet.
static bool find_free_bytes(const char *folder, size_t *bytes, sw_error *error) {
    SW_AUTO_FREE char *copy = sw_format(error, "%s", folder);
    struct statvfs disk;
    if (!copy) return false;
    for (char *path = copy; statvfs(path, &disk) != 0; path = dirname(path))
        if (errno != ENOENT || strcmp(path, ".") == 0)
            return sw_fail_system(error, "Cannot write to %s", folder);
    *bytes = disk.f_blocks ? disk.f_bavail * disk.f_frsize : SIZE_MAX >> 1; // some mounts tell no size
    return true;
}

bool sw_forecast_run(const sw_turn *first, double set_up_seconds, const sw_work *work, sw_forecast *forecast,
                     sw_error *error) {
    const sw_run *run = first->run;
    size_t scenes = 0;
    for (size_t source = first->source; source < run->plan.count; source++)
        scenes += run->sources[source].expected > 0;
    sample total = {.set_up_seconds = set_up_seconds};
    if (!sample_scene(first, work, &total, error) || !sample_later_scenes(first, scenes, work, &total, error))
        return false;
    const double scale = (double)run->wanted / (double)total.scenes;
    const double host = total.host_seconds * scale +
                        total.set_up_seconds * (double)(scenes - 1) / (double)total.scenes,
                 drawing = total.drawing_seconds * scale;
    const bool on_gpu = run->renderer_count && run->renderers->device == SW_DEVICE_CUDA;
    *forecast =
        (sw_forecast){run->wanted, (size_t)(total.frames * scale), (size_t)fmin(total.bytes * scale, 0x1p62),
                      .seconds = on_gpu ? fmax(host, drawing) : host + drawing};
    return find_free_bytes(run->def.folder, &forecast->free_bytes, error);
}

sw_size_text sw_size_in_words(size_t bytes) {
    static const char *const UNITS[] = {"kB", "MB", "GB", "TB", "PB", "EB"};
    double size = (double)bytes / 1000;
    size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < SW_COUNT(UNITS); unit++) size /= 1000;
    sw_size_text words;
    snprintf(words.text, sizeof words.text, "%.3g %s", size, UNITS[unit]);
    return words;
}
