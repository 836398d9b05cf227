// The .ksplat format of GaussianSplats3D: sections of records, at one of three levels of compression.
#include "scenes/formats/decoding.h"
#include "scenes/jobs.h"

constexpr size_t HEADER_SIZE = 4096;
constexpr size_t SECTION_HEADER_SIZE = 1024;
constexpr size_t RUN_ROWS = 4096;

typedef struct header {
    uint8_t major_version, minor_version;
    uint32_t sections, sections_in_use, capacity, count;
    uint16_t level;
    float centre[3], sh_low, sh_high;
} header;

typedef struct section {
    uint32_t count, capacity, full_bucket_rows, buckets;
    float bucket_width;
    uint16_t bucket_size; // bytes
    uint32_t half_steps;  // from a bucket's centre to its side
    uint32_t size, full_buckets, partial_buckets;
    uint16_t sh_degree;
} section;

// Records that are decoded alike: at levels 1 and 2, those of one bucket.
typedef struct run {
    const uint8_t *records;
    size_t first, count; // its splats in the whole cloud
    int sh_degree;
    double corner[3], step; // a stored centre counts steps from the corner
} run;

typedef struct reading {
    const sw_source *source;
    header header;
    run *run; // (runs)
    size_t runs, run_capacity, count;
    int sh_degree;
    int sh_place[SW_MAX_SH_VALUES]; // in a record, of each of a splat's harmonics
    _Float16 sh_of_byte[256];
    sw_splats *splats;
} reading;

static size_t record_size(int level, int sh_degree) {
    return (level ? 24 : 44) + (4 >> level) * sw_sh_values(sh_degree);
}

static bool read_header(reading *job, sw_error *error) {
    const sw_source *source = job->source;
    if (source->file.size < HEADER_SIZE)
        return sw_fail_damaged(error, source->path, "it is shorter than a .ksplat header");
    const header head = job->header = SW_LOAD(header, source->file.bytes);
    if (head.major_version != 0 || head.minor_version < 1 || head.level > 2)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s has .ksplat version %d.%d and compression level %d, but only version 0.1 and levels 0 to 2 "
            "are known; export it as that, or as PLY.",
            source->path, head.major_version, head.minor_version, head.level);
    return head.sections <= (source->file.size - HEADER_SIZE) / SECTION_HEADER_SIZE ||
           sw_fail_damaged(error, source->path, "it is too short for its %u sections", head.sections);
}

static bool add_run(reading *job, run next, sw_error *error) {
    if (next.count == 0) return true;
    if (!SW_RESERVE(job->run, job->run_capacity, job->runs + 1, error)) return false;
    next.first = job->count;
    job->run[job->runs++] = next;
    job->count += next.count;
    job->sh_degree = sw_max_int(job->sh_degree, next.sh_degree);
    return true;
}

// A section holds the lengths of its partial buckets, every bucket's centre, and then the records.
static bool add_runs(reading *job, const section *part, const uint8_t *lengths, const uint8_t *centres,
                     sw_error *error) {
    const int level = job->header.level;
    const double half_steps = part->half_steps ? part->half_steps : 32767;
    run next = {.records = centres + (size_t)part->buckets * part->bucket_size,
                .sh_degree = part->sh_degree,
                .step = part->bucket_width / (2 * half_steps)};
    for (size_t bucket = 0, left = part->count; left > 0; bucket++) {
        size_t rows = RUN_ROWS;
        if (level) {
            if (bucket >= sw_min_size(part->buckets, (size_t)part->full_buckets + part->partial_buckets) ||
                part->bucket_size < 12)
                return sw_fail_damaged(error, job->source->path, "its buckets do not hold all of its splats");
            rows = bucket < part->full_buckets
                       ? part->full_bucket_rows
                       : SW_LOAD(uint32_t, lengths + 4 * (bucket - part->full_buckets));
            for (int axis = 0; axis < 3; axis++)
                next.corner[axis] =
                    SW_LOAD(float, centres + bucket * part->bucket_size + 4 * axis) - half_steps * next.step;
        }
        next.count = sw_min_size(rows, left);
        if (!add_run(job, next, error)) return false;
        next.records += next.count * record_size(level, part->sh_degree);
        left -= next.count;
    }
    return true;
}

static bool find_runs(reading *job, sw_error *error) {
    const sw_mapped_file *file = &job->source->file;
    size_t start = HEADER_SIZE + job->header.sections * SECTION_HEADER_SIZE;
    for (size_t i = 0; i < job->header.sections; i++) {
        const section part = SW_LOAD(section, file->bytes + HEADER_SIZE + i * SECTION_HEADER_SIZE);
        if (part.sh_degree > 3 || part.count > part.capacity)
            return sw_fail_damaged(error, job->source->path, "section %zu has an invalid header", i + 1);
        const size_t lengths = 4 * (size_t)part.partial_buckets;
        const size_t size = lengths + (size_t)part.buckets * part.bucket_size +
                            part.capacity * record_size(job->header.level, part.sh_degree);
        if (size > file->size - start)
            return sw_fail_damaged(error, job->source->path,
                                   "it is too short for the %u splats of section %zu", part.capacity, i + 1);
        if (!add_runs(job, &part, file->bytes + start, file->bytes + start + lengths, error)) return false;
        start += size;
    }
    return sw_check_splat_count(job->source->path, job->count, error);
}

// Each band lists all of red's terms, then green's, then blue's.
static void prepare_harmonics(reading *job) {
    for (int band = 1; band <= 3; band++) {
        const int first = 3 * sw_sh_terms(band - 1), terms = 2 * band + 1;
        for (int i = 0; i < 3 * terms; i++) job->sh_place[first + i] = first + i % 3 * terms + i / 3;
    }
    const float low = job->header.sh_low != 0 ? job->header.sh_low : -1.5f;
    const float high = job->header.sh_high != 0 ? job->header.sh_high : 1.5f;
    for (int byte = 0; byte < 256; byte++) job->sh_of_byte[byte] = (_Float16)sw_mix(low, high, byte / 255.f);
}

static void decode_harmonics(const reading *job, const uint8_t *stored, size_t values, _Float16 *sh) {
    if (job->header.level == 0) {
        float wide[SW_MAX_SH_VALUES];
        for (size_t k = 0; k < values; k++) wide[k] = SW_LOAD(float, stored + 4 * job->sh_place[k]);
        sw_to_halves(sh, wide, values);
    } else if (job->header.level == 1)
        for (size_t k = 0; k < values; k++) sh[k] = SW_LOAD(_Float16, stored + 2 * job->sh_place[k]);
    else
        for (size_t k = 0; k < values; k++) sh[k] = job->sh_of_byte[stored[job->sh_place[k]]];
}

static bool decode_run(void *context, size_t number, sw_error *) {
    const reading *job = context;
    const run *rows = &job->run[number];
    const int level = job->header.level;
    const uint8_t *record = rows->records;
    for (size_t i = rows->first; i < rows->first + rows->count; i++) {
        float value[10]; // centre, sigma, and rotation with w first
        if (level == 0)
            memcpy(value, record, sizeof value);
        else {
            for (int axis = 0; axis < 3; axis++)
                value[axis] = rows->corner[axis] - job->splats->origin[axis] +
                              SW_LOAD(uint16_t, record + 2 * axis) * rows->step;
            sw_from_halves(value + 3, record + 6, 7);
        }
        sw_splat *splat = &job->splats->splat[i];
        *splat = (sw_splat){sw_vec3_from(value), sw_vec3_from(value + 3), sw_quat_from_wxyz(value + 6)};
        const uint8_t *harmonics = record + record_size(level, 0);
        sw_set_rgba(splat, harmonics - 4);
        if (rows->sh_degree)
            decode_harmonics(job, harmonics, sw_sh_values(rows->sh_degree),
                             job->splats->sh + i * sw_sh_values(job->sh_degree));
        record += record_size(level, rows->sh_degree);
    }
    return true;
}

static void release_runs(reading *job) { free(job->run); }

static sw_splats *read_ksplat(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release_runs)]] reading job = {.source = source};
    if (!read_header(&job, error) || !find_runs(&job, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = job.splats = sw_splats_create(job.count, job.sh_degree, error);
    if (!splats) return nullptr;
    splats->up = SW_COLMAP_UP;
    sw_origin_samples samples = {};
    for (size_t i = 0; i < job.runs; i += sw_origin_stride(job.runs))
        sw_origin_sample(&samples, job.run[i].corner);
    sw_origin_choose(&samples, splats->origin);
    prepare_harmonics(&job);
    return sw_run_jobs(decode_run, &job, job.runs, SW_READING_STAGE, work, error) ? SW_TAKE(splats) : nullptr;
}

static bool is_ksplat(const sw_source *source) { return sw_has_extension(source, ".ksplat"); }

const sw_splat_format sw_ksplat_format = {.recognise = is_ksplat, .read = read_ksplat};
