// LAS 1.0 to 1.4, the format of laser scans: a header, records that describe the file, and rows of points.
#include "core/error.h"
#include "scenes/jobs.h"
#include "scenes/meshes/cloud.h"

#include <string.h>

constexpr size_t BLOCK_POINTS = 1 << 16;
constexpr uint8_t COMPRESSED = 0xc0; // bits of the point format that LAZ sets
constexpr double FOOT = 0.3048;      // m
constexpr double US_SURVEY_FOOT = 1200.0 / 3937;

typedef struct [[gnu::packed]] las_header {
    char signature[4], identity[20];
    uint8_t major, minor;
    char makers[64], date[4];
    uint16_t header_size;
    uint32_t points_start, records;
    uint8_t point_format;
    uint16_t point_size;
    uint32_t old_count, old_counts_by_return[5];
    double scale[3], offset[3], bounds[6];
    uint64_t waveforms_start;    // since 1.3
    uint64_t late_records_start; // since 1.4, as is the rest
    uint32_t late_records;
    uint64_t count;
} las_header;

// In bytes, for each point format. Position and intensity come first in all of them.
static const struct {
    uint8_t size, colour_start;
} LAYOUTS[] = {{20}, {28}, {26, 20}, {34, 28}, {57}, {63, 28}, {30}, {36, 30}, {38, 30}, {59}, {67, 30}};

constexpr int INTENSITY_START = 12;
constexpr int FLAGS_START = 15;
constexpr int FIRST_WIDE_FORMAT = 6; // from which the class has a byte of its own

typedef struct units {
    double across, up; // m; 0 where the file does not say
    bool are_degrees;
} units;

typedef struct reading {
    las_header header;
    const uint8_t *points;
    double metres[3]; // in a unit of each axis
    sw_cloud *cloud;
} reading;

static uint64_t number_at(const uint8_t *bytes, size_t size) {
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

static bool read_header(const sw_source *source, las_header *header, sw_error *error) {
    const char *path = source->path;
    const size_t size = source->file.size;
    if (size < offsetof(las_header, waveforms_start))
        return sw_fail(error, SW_BAD_INPUT, "%s is cut off inside its LAS header; export or copy it again.",
                       path);
    memcpy(header, source->file.bytes, sw_min_size(size, sizeof *header));
    if (header->point_format & COMPRESSED)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s is LAZ, a compressed LAS file; unpack it first with `laszip -i IN.laz -o OUT.las` or "
            "`pdal translate IN.laz OUT.las`.",
            path);
    if (header->major != 1 || header->minor > 4 || header->point_format >= SW_COUNT(LAYOUTS))
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s is LAS %d.%d with point format %d; export it as LAS 1.2 to 1.4, in format 0 to 10.", path,
            header->major, header->minor, header->point_format);
    if (header->minor < 4) header->count = header->late_records = 0;
    if (header->count == 0) header->count = header->old_count;
    bool is_sound = header->point_size >= LAYOUTS[header->point_format].size &&
                    header->points_start >= header->header_size;
    for (int axis = 0; axis < 3; axis++)
        is_sound &= isnormal(header->scale[axis]) && isfinite(header->offset[axis]);
    if (!is_sound) return sw_fail(error, SW_BAD_INPUT, "%s has a damaged LAS header; export it again.", path);
    return (header->points_start <= size &&
            header->count <= (size - header->points_start) / header->point_size) ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s is cut off: it is too short for the %zu points that its header promises; export or "
                   "copy it "
                   "again.",
                   path, (size_t)header->count);
}

// GeoTIFF's keys are four 16-bit numbers each: a name, a place, a count and a value.
static void read_geo_keys(sw_mapped_file keys, units *found) {
    enum { MODEL_TYPE = 1024, LINEAR_UNITS = 3076, VERTICAL_UNITS = 4099 };
    enum { GEOGRAPHIC = 2, FEET = 9002, US_SURVEY_FEET = 9003 };
    for (size_t at = 8; at + 8 <= keys.size; at += 8) {
        const uint64_t name = number_at(keys.bytes + at, 2), value = number_at(keys.bytes + at + 6, 2);
        const double metres = value == FEET ? FOOT : value == US_SURVEY_FEET ? US_SURVEY_FOOT : 1;
        if (name == LINEAR_UNITS) found->across = metres;
        if (name == VERTICAL_UNITS) found->up = metres;
        if (name == MODEL_TYPE) found->are_degrees = value == GEOGRAPHIC;
    }
}

static const uint8_t *find_text(sw_mapped_file text, const char *words) {
    return memmem(text.bytes, text.size, words, strlen(words));
}

static double unit_named_in(sw_mapped_file text) {
    return find_text(text, ",0.3048006") ? US_SURVEY_FOOT : find_text(text, ",0.3048") ? FOOT : 1;
}

// A coordinate system in well-known text. Its vertical part, if it has one, comes last.
static void read_well_known_text(sw_mapped_file text, units *found) {
    const uint8_t *vertical = find_text(text, "VERT");
    const sw_mapped_file level = {text.bytes, vertical ? (size_t)(vertical - text.bytes) : text.size};
    found->across = unit_named_in(level);
    if (vertical) found->up = unit_named_in((sw_mapped_file){vertical, text.size - level.size});
    found->are_degrees = find_text(level, "GEOGC") && !find_text(level, "PROJ");
}

// `length_size` is the bytes in which a record gives its length.
static void read_records(const sw_mapped_file *file, uint64_t at, uint32_t count, size_t length_size,
                         units *found) {
    enum { GEO_KEYS = 34735, WELL_KNOWN_TEXT = 2112 };
    static const char OWNER[] = "LASF_Projection";
    const size_t heading_size = 52 + length_size;
    for (; count > 0 && at <= file->size && heading_size <= file->size - at; count--) {
        const uint8_t *heading = file->bytes + at;
        const sw_mapped_file body = {heading + heading_size, number_at(heading + 20, length_size)};
        if (body.size > file->size - at - heading_size) return;
        const uint64_t kind = memcmp(heading + 2, OWNER, sizeof OWNER) == 0 ? number_at(heading + 18, 2) : 0;
        if (kind == GEO_KEYS) read_geo_keys(body, found);
        if (kind == WELL_KNOWN_TEXT) read_well_known_text(body, found);
        at += heading_size + body.size;
    }
}

static bool find_units(const sw_source *source, reading *job, sw_error *error) {
    units found = {.across = 1};
    read_records(&source->file, job->header.header_size, job->header.records, 2, &found);
    read_records(&source->file, job->header.late_records_start, job->header.late_records, 8, &found);
    job->metres[0] = job->metres[1] = found.across;
    job->metres[2] = found.up > 0 ? found.up : found.across;
    return !found.are_degrees ||
           sw_fail(
               error, SW_BAD_INPUT,
               "%s is in degrees of longitude and latitude; project it onto a grid in metres, such as UTM.",
               source->path);
}

static const uint8_t *row_of(const reading *job, size_t point) {
    return job->points + point * job->header.point_size;
}

static void read_position(const reading *job, const uint8_t *row, double position[3]) {
    int32_t steps[3];
    memcpy(steps, row, sizeof steps);
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            (steps[axis] * job->header.scale[axis] + job->header.offset[axis]) * job->metres[axis];
}

// Whether the surveyor has marked the point as withheld, or classed it as noise.
static bool is_rejected(const reading *job, const uint8_t *row) {
    enum { LOW_NOISE = 7, HIGH_NOISE = 18 };
    const bool is_wide = job->header.point_format >= FIRST_WIDE_FORMAT;
    const int class = is_wide ? row[FLAGS_START + 1] : row[FLAGS_START] & 0x1f;
    return row[FLAGS_START] & (is_wide ? 0x04 : 0x80) || class == LOW_NOISE || class == HIGH_NOISE;
}

// A scanner without a camera may leave the colour fields at zero.
static bool has_colours(const reading *job) {
    const int start = LAYOUTS[job->header.point_format].colour_start;
    for (size_t i = 0; start && i < job->cloud->count; i++)
        if (number_at(row_of(job, i) + start, 6)) return true;
    return false;
}

static bool read_block(void *context, size_t block, sw_error *) {
    const reading *job = context;
    const sw_cloud *cloud = job->cloud;
    const bool is_coloured = cloud->shade == SW_COLOUR;
    const int start = is_coloured ? LAYOUTS[job->header.point_format].colour_start : INTENSITY_START;
    const int step = is_coloured ? 2 : 0;
    for (size_t i = block * BLOCK_POINTS; i < sw_min_size((block + 1) * BLOCK_POINTS, cloud->count); i++) {
        const uint8_t *row = row_of(job, i), *colour = row + start;
        double at[3];
        read_position(job, row, at);
        if (is_rejected(job, row)) at[0] = NAN;
        cloud->point[i] =
            (sw_point){{at[0] - cloud->origin[0], at[1] - cloud->origin[1], at[2] - cloud->origin[2]},
                       {number_at(colour, 2), number_at(colour + step, 2), number_at(colour + 2 * step, 2)}};
    }
    return true;
}

bool sw_cloud_read_las(const sw_source *source, sw_cloud *cloud, const sw_work *work, sw_error *error) {
    reading job = {.cloud = cloud};
    if (!read_header(source, &job.header, error) || !find_units(source, &job, error) ||
        !sw_cloud_reserve(cloud, source->path, job.header.count, error))
        return false;
    job.points = source->file.bytes + job.header.points_start;
    cloud->shade = has_colours(&job) ? SW_COLOUR : SW_INTENSITY;
    sw_origin_samples samples = {};
    for (size_t i = 0; i < cloud->count; i += sw_origin_stride(cloud->count)) {
        double position[3];
        read_position(&job, row_of(&job, i), position);
        sw_origin_sample(&samples, position);
    }
    sw_origin_choose(&samples, cloud->origin);
    if (!sw_run_jobs(read_block, &job, sw_count_blocks(cloud->count, BLOCK_POINTS), SW_READING_POINTS_STAGE,
                     work, error))
        return false;
    sw_cloud_scale_colours(cloud);
    return true;
}
