#include "scenes/meshes/cloud.h"

#include "core/error.h"
#include "scenes/formats/ply_table.h"

constexpr size_t INTENSITY_SAMPLES = 4096;
constexpr size_t INTENSITY_TAIL = 50; // one in this many is left out at each end: reflectors, above all
constexpr float DARKEST = 0.08f;      // so that a dark surface is not taken for a hole

bool sw_cloud_reserve(sw_cloud *cloud, const char *path, size_t count, sw_error *error) {
    if (count > SW_MAX_SPLATS)
        return sw_fail(error, SW_BAD_INPUT, "%s has %zu points, more than the limit of %zu; thin or crop it.",
                       path, count, SW_MAX_SPLATS);
    cloud->point = sw_allocate_pages(count + 1, sizeof *cloud->point, error);
    if (cloud->point) cloud->count = count;
    return cloud->point;
}

void sw_cloud_release(sw_cloud *cloud) {
    free(cloud->point);
    *cloud = (sw_cloud){};
}

static void stretch_intensities(sw_cloud *cloud) {
    float sample[INTENSITY_SAMPLES];
    const size_t taken = sw_min_size(cloud->count, INTENSITY_SAMPLES);
    for (size_t i = 0; i < taken; i++) sample[i] = cloud->point[i * cloud->count / taken].colour.x;
    qsort(sample, taken, sizeof *sample, sw_compare_floats);
    const float low = sample[taken / INTENSITY_TAIL], high = sample[taken - 1 - taken / INTENSITY_TAIL];
    if (high == low) cloud->shade = SW_NO_SHADE;
    for (size_t i = 0; high > low && i < cloud->count; i++) {
        const float grey =
            sw_mix(DARKEST, 1, sw_clamp((cloud->point[i].colour.x - low) / (high - low), 0, 1));
        cloud->point[i].colour = (sw_vec3){grey, grey, grey};
    }
}

void sw_cloud_scale_colours(sw_cloud *cloud) {
    float brightest = 0;
    for (sw_point *point = cloud->point; point < cloud->point + cloud->count; point++) {
        if (!sw_is_finite(point->colour)) point->colour = (sw_vec3){};
        brightest = sw_max(sw_max(brightest, point->colour.x), sw_max(point->colour.y, point->colour.z));
    }
    if (cloud->count == 0 || (cloud->shade == SW_COLOUR && brightest == 0)) cloud->shade = SW_NO_SHADE;
    if (cloud->shade == SW_INTENSITY) stretch_intensities(cloud);
    if (cloud->shade != SW_COLOUR) return;
    // The type says little: many files keep 8-bit colours in 16-bit or float fields.
    const float full = brightest > UINT8_MAX ? UINT16_MAX : brightest > 2 ? UINT8_MAX : 1;
    for (size_t i = 0; i < cloud->count; i++)
        cloud->point[i].colour = sw_scale(cloud->point[i].colour, 1 / full);
}

static bool is_las(const sw_source *source) { return sw_starts_with(&source->file, "LASF"); }

static sw_splats *read_cloud(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(sw_cloud_release)]] sw_cloud cloud = {};
    if (!(is_las(source) ? sw_cloud_read_las : sw_cloud_read_ply)(source, &cloud, work, error))
        return nullptr;
    sw_splats *splats = sw_cloud_to_splats(&cloud, source->path, work, error);
    if (splats && is_las(source)) splats->up = (sw_vec3){0, 0, 1}, splats->up_is_stated = true;
    return splats;
}

const sw_splat_format sw_las_format = {.recognise = is_las, .read = read_cloud};
const sw_splat_format sw_ply_cloud_format = {.recognise = sw_is_ply, .read = read_cloud};
