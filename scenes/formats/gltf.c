// Splats in glTF, by the extension KHR_gaussian_splatting. Meshes beside them are left out.
#include "scenes/formats/decoding.h"
#include "scenes/formats/gltf_file.h"
#include "scenes/formats/spz.h"
#include "scenes/jobs.h"

#include <stdio.h>

#define EXTENSION "KHR_gaussian_splatting"

constexpr size_t BLOCK_ROWS = 4096;

// One use of a primitive.
typedef struct part {
    sw_affine to_world;
    size_t first, count; // its splats in the whole cloud
    int sh_degree;
    bool linear_light;
    sw_mapped_file spz; // if it has bytes, there are no accessors
    sw_accessor centre, rotation, scale, opacity, dc, rgba, sh[SW_MAX_SH_VALUES / 3];
} part;

typedef struct block {
    const part *part;
    size_t first, end; // rows of the part
} block;

typedef struct reading {
    sw_gltf gltf;
    part *part; // (parts)
    size_t parts, part_capacity, count;
    block *block; // (blocks)
    size_t blocks, block_capacity;
    int sh_degree;
    bool logarithmic_scales;
    sw_splats *splats;
} reading;

// An attribute has the extension's prefix, the underscore of early drafts, or neither. One that is absent
// leaves the accessor empty.
static bool find_attribute(reading *job, const json_t *attributes, const char *name, int components,
                           sw_accessor *accessor, sw_error *error) {
    static const char *const PREFIXES[] = {EXTENSION ":", "_", ""};
    for (size_t i = 0; i < SW_COUNT(PREFIXES); i++) {
        char key[64];
        snprintf(key, sizeof key, "%s%s", PREFIXES[i], name);
        const json_t *number = json_object_get(attributes, key);
        if (!number) continue;
        if (!sw_gltf_accessor(&job->gltf, number, accessor, error)) return false;
        const sw_accessor *centre = &job->part[job->parts].centre;
        return (accessor->components == components && accessor->count == centre->count) ||
               sw_fail_damaged(error, job->gltf.bundle.path, "its %s has the wrong type or length", key);
    }
    return true;
}

static bool find_harmonics(reading *job, const json_t *attributes, part *next, sw_error *error) {
    for (int band = 1; band <= 3; band++) {
        int found = 0;
        for (int term = 0; term <= 2 * band; term++) {
            char name[40];
            snprintf(name, sizeof name, "SH_DEGREE_%d_COEF_%d", band, term);
            sw_accessor *accessor = &next->sh[sw_sh_terms(band - 1) + term];
            if (!find_attribute(job, attributes, name, 3, accessor, error)) return false;
            found += accessor->bytes != nullptr;
        }
        if (found == 0) continue;
        if (found < 2 * band + 1 || next->sh_degree < band - 1)
            return sw_fail_damaged(error, job->gltf.bundle.path,
                                   "its harmonics up to degree %d are not all there", band);
        next->sh_degree = band;
    }
    return true;
}

// Early drafts kept colour and opacity in COLOR_0, which is otherwise only for point viewers.
static bool find_accessors(reading *job, const json_t *attributes, part *next, sw_error *error) {
    if (!find_attribute(job, attributes, "POSITION", 3, &next->centre, error) ||
        !find_attribute(job, attributes, "ROTATION", 4, &next->rotation, error) ||
        !find_attribute(job, attributes, "SCALE", 3, &next->scale, error) ||
        !find_attribute(job, attributes, "OPACITY", 1, &next->opacity, error) ||
        !find_attribute(job, attributes, "SH_DEGREE_0_COEF_0", 3, &next->dc, error))
        return false;
    const bool coloured = next->opacity.bytes && next->dc.bytes;
    if (!coloured && !find_attribute(job, attributes, "COLOR_0", 4, &next->rgba, error)) return false;
    const char *missing = !next->centre.bytes              ? "POSITION"
                          : !next->rotation.bytes          ? "ROTATION"
                          : !next->scale.bytes             ? "SCALE"
                          : !coloured && !next->rgba.bytes ? "OPACITY and SH_DEGREE_0_COEF_0"
                                                           : nullptr;
    next->count = next->centre.count;
    return missing ? sw_fail_lacks(job->gltf.bundle.path, missing, error)
                   : find_harmonics(job, attributes, next, error);
}

static bool find_data(reading *job, const json_t *primitive, const json_t *extension, part *next,
                      sw_error *error) {
    const json_t *spz =
        json_object_get(json_object_get(extension, "extensions"), EXTENSION "_compression_spz_2");
    if (!spz) return find_accessors(job, json_object_get(primitive, "attributes"), next, error);
    return sw_gltf_view(&job->gltf, json_object_get(spz, "bufferView"), &next->spz, error) &&
           sw_spz_measure(job->gltf.bundle.path, next->spz, &next->count, &next->sh_degree, error);
}

static bool add_part(void *context, const json_t *primitive, const sw_affine *to_world, sw_error *error) {
    reading *job = context;
    const json_t *extension = json_object_get(json_object_get(primitive, "extensions"), EXTENSION);
    if (!extension) return true;
    if (!SW_RESERVE(job->part, job->part_capacity, job->parts + 1, error)) return false;
    const char *space = json_string_value(json_object_get(extension, "colorSpace"));
    part *next = &job->part[job->parts];
    *next = (part){.to_world = *to_world,
                   .first = job->count,
                   .linear_light = space && strcmp(space, "lin_rec709_display") == 0};
    if (!find_data(job, primitive, extension, next, error)) return false;
    job->parts++;
    job->count += next->count;
    job->sh_degree = sw_max_int(job->sh_degree, next->sh_degree);
    return sw_check_splat_count(job->gltf.bundle.path, job->count, error);
}

static bool find_parts(reading *job, const sw_source *source, sw_error *error) {
    if (!sw_gltf_open(&job->gltf, source, error) || !sw_gltf_walk(&job->gltf, add_part, job, error))
        return false;
    return job->parts > 0 ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s names " EXTENSION " but its scene has no splats; export it again.", source->path);
}

static void close_reading(reading *job) {
    sw_gltf_close(&job->gltf);
    free(job->part);
    free(job->block);
}

// For some months the extension held logarithms, and nothing but their sign tells such a file. A stray
// negative number does not count.
static bool has_logarithmic_scales(const reading *job) {
    size_t seen = 0, negative = 0;
    for (const part *each = job->part; each < job->part + job->parts; each++)
        for (size_t row = 0; row < each->scale.count; row += sw_origin_stride(each->count), seen++) {
            float scale[3];
            sw_accessor_read(&each->scale, row, row + 1, scale, 0);
            negative += scale[0] < 0 || scale[1] < 0 || scale[2] < 0;
        }
    return 10 * negative > seen;
}

static bool unpack_spz_parts(reading *job, const sw_work *work, sw_error *error) {
    for (const part *each = job->part; each < job->part + job->parts; each++)
        if (each->spz.bytes &&
            !sw_spz_decode(job->gltf.bundle.path, each->spz, job->splats, each->first, work, error))
            return false;
    return true;
}

// A node may place its splats on the Earth's surface, millions of metres from the origin.
static void move_to_origin(reading *job) {
    sw_origin_samples samples = {};
    const part *each = job->part;
    for (size_t i = 0; i < job->count; i += sw_origin_stride(job->count)) {
        while (i >= each->first + each->count) each++;
        float stored[3];
        double centre[3];
        if (each->centre.bytes)
            sw_accessor_read(&each->centre, i - each->first, i - each->first + 1, stored, 0);
        sw_affine_apply(&each->to_world,
                        each->centre.bytes ? sw_vec3_from(stored) : job->splats->splat[i].centre, centre);
        sw_origin_sample(&samples, centre);
    }
    sw_origin_choose(&samples, job->splats->origin);
    for (size_t i = 0; i < job->parts; i++)
        for (int axis = 0; axis < 3; axis++)
            job->part[i].to_world.matrix[axis][3] -= job->splats->origin[axis];
}

// Few enough to stay in the cache while one attribute after another is read.
constexpr size_t BATCH_ROWS = 64;

static void decode_batch(const reading *job, const part *from, size_t first, size_t end) {
    struct {
        float centre[3], scale[3], xyzw[4], rgba[4], sh[SW_MAX_SH_VALUES];
    } batch[BATCH_ROWS], *row = batch;
    sw_accessor_read(&from->centre, first, end, row->centre, sizeof *row);
    sw_accessor_read(&from->scale, first, end, row->scale, sizeof *row);
    sw_accessor_read(&from->rotation, first, end, row->xyzw, sizeof *row);
    if (from->rgba.bytes) sw_accessor_read(&from->rgba, first, end, row->rgba, sizeof *row);
    if (from->dc.bytes) sw_accessor_read(&from->dc, first, end, row->rgba, sizeof *row);
    if (from->opacity.bytes) sw_accessor_read(&from->opacity, first, end, &row->rgba[3], sizeof *row);
    for (int term = 0; term < sw_sh_terms(from->sh_degree); term++)
        sw_accessor_read(&from->sh[term], first, end, &row->sh[3 * term], sizeof *row);
    for (size_t i = from->first + first; i < from->first + end; i++, row++) {
        sw_splat *splat = &job->splats->splat[i];
        for (int k = 0; k < 3; k++) {
            if (job->logarithmic_scales) row->scale[k] = sw_exp(row->scale[k]);
            splat->colour[k] = from->dc.bytes ? sw_colour_from_dc(row->rgba[k]) : row->rgba[k];
        }
        splat->centre = sw_vec3_from(row->centre);
        splat->sigma = sw_vec3_from(row->scale);
        splat->rotation = sw_quat_from_xyzw(row->xyzw);
        splat->opacity = row->rgba[3];
        if (from->sh_degree)
            sw_to_halves(job->splats->sh + i * sw_sh_values(job->sh_degree), row->sh,
                         sw_sh_values(from->sh_degree));
    }
}

// The harmonics are scaled by the curve's slope, which is right for small changes of colour.
static void encode_as_srgb(sw_splats *splats, size_t row) {
    constexpr float KNEE = 0.0031308f;
    const size_t values = sw_sh_values(splats->sh_degree);
    for (int i = 0; i < 3; i++) {
        const float light = splats->splat[row].colour[i], power = 1.055f * sw_exp(sw_log(light) / 2.4f);
        const float slope = light > KNEE ? power / (2.4f * light) : 12.92f;
        splats->splat[row].colour[i] = light > KNEE ? power - 0.055f : slope * light;
        for (size_t k = row * values + i; k < (row + 1) * values; k += 3)
            splats->sh[k] = (_Float16)(splats->sh[k] * slope);
    }
}

static bool decode_block(void *context, size_t number, sw_error *) {
    const reading *job = context;
    const block rows = job->block[number];
    for (size_t row = rows.first; !rows.part->spz.bytes && row < rows.end; row += BATCH_ROWS)
        decode_batch(job, rows.part, row, sw_min_size(row + BATCH_ROWS, rows.end));
    for (size_t row = rows.first; rows.part->linear_light && row < rows.end; row++)
        encode_as_srgb(job->splats, rows.part->first + row);
    sw_splats_transform(job->splats, rows.part->first + rows.first, rows.part->first + rows.end,
                        &rows.part->to_world);
    return true;
}

static bool list_blocks(reading *job, sw_error *error) {
    for (const part *each = job->part; each < job->part + job->parts; each++)
        for (size_t row = 0; row < each->count; row += BLOCK_ROWS) {
            if (!SW_RESERVE(job->block, job->block_capacity, job->blocks + 1, error)) return false;
            job->block[job->blocks++] = (block){each, row, sw_min_size(row + BLOCK_ROWS, each->count)};
        }
    return true;
}

static sw_splats *read_gltf(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(close_reading)]] reading job = {};
    if (!find_parts(&job, source, error) || !list_blocks(&job, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = job.splats = sw_splats_create(job.count, job.sh_degree, error);
    if (!splats || !unpack_spz_parts(&job, work, error)) return nullptr;
    // The format prescribes +y, but converters turn a capture without knowing how it stood.
    splats->up = (sw_vec3){0, 1, 0};
    splats->up_is_stated = false;
    job.logarithmic_scales = has_logarithmic_scales(&job);
    move_to_origin(&job);
    return sw_run_jobs(decode_block, &job, job.blocks, SW_READING_STAGE, work, error) ? SW_TAKE(splats)
                                                                                      : nullptr;
}

static bool hash_buffers(const sw_source *source, XXH3_state_t *hash, sw_error *error) {
    [[gnu::cleanup(close_reading)]] reading job = {};
    if (!find_parts(&job, source, error)) return false;
    for (const sw_member *buffer = job.gltf.buffer; buffer < job.gltf.buffer + job.gltf.buffers; buffer++)
        if (!buffer->inflated) XXH3_64bits_update(hash, buffer->file.bytes, buffer->file.size);
    return true;
}

static bool is_splat_gltf(const sw_source *source) {
    const sw_mapped_file text = sw_gltf_text(&source->file);
    return sw_is_json_with(&text, "\"" EXTENSION "\"");
}

const sw_splat_format sw_gltf_format = {
    .recognise = is_splat_gltf, .read = read_gltf, .hash_other_files = hash_buffers};
