// PlayCanvas's compressed PLY: a splat is four 32-bit words, as steps in the ranges of its chunk.
#include "scenes/formats/ply.h"
#include "scenes/jobs.h"

constexpr size_t CHUNK_ROWS = 256;

typedef enum word : int { CENTRE, SCALE, COLOUR, ROTATION, WORDS } word;
static const char *const WORD_NAMES[WORDS] = {"packed_position", "packed_scale", "packed_color",
                                              "packed_rotation"};

typedef struct chunk {
    float end[ROTATION][3][2]; // the low and high end for each word but the rotation, on each axis
} chunk;

// Rows of one size, in the mapped file.
typedef struct table {
    const sw_ply_element *element;
    const uint8_t *rows;
} table;

typedef struct reading {
    table vertices, harmonics;
    int word_offset[WORDS], sh_offset[SW_MAX_SH_VALUES]; // bytes into a row
    _Float16 sh_of_byte[256];
    const chunk *chunk;
    sw_splats *splats;
} reading;

// Finds the element's rows, of which there must be at least `needed`.
static bool find_table(const sw_ply *ply, const char *name, size_t needed, table *found, sw_error *error) {
    const sw_ply_element *element = found->element = sw_ply_find_element(ply, name);
    if (!element || element->rows < needed || element->has_lists || ply->encoding != SW_PLY_LITTLE_ENDIAN)
        return sw_fail_damaged(error, ply->source->path,
                               "its element \"%s\" is not as a compressed PLY has it", name);
    SW_AUTO_FREE const uint8_t **block_start = sw_ply_find_blocks(ply, element, error);
    if (block_start) found->rows = block_start[0];
    return block_start;
}

// -1 unless there is such a column, of this type.
static int find_offset(const table *in, int column, sw_ply_type type) {
    return column >= 0 && in->element->property[column].type == type ? in->element->property[column].offset
                                                                     : -1;
}

// Older files have no ranges for colour.
static bool read_chunks(const sw_ply *ply, const table *chunks, chunk *ranges, sw_error *error) {
    static const char *const NAMES[ROTATION][3][2] = {
        {{"min_x", "max_x"}, {"min_y", "max_y"}, {"min_z", "max_z"}},
        {{"min_scale_x", "max_scale_x"}, {"min_scale_y", "max_scale_y"}, {"min_scale_z", "max_scale_z"}},
        {{"min_r", "max_r"}, {"min_g", "max_g"}, {"min_b", "max_b"}}};
    for (word which = CENTRE; which < ROTATION; which++)
        for (int i = 0; i < 6; i++) {
            const char *name = NAMES[which][i / 2][i % 2];
            const int column = sw_ply_find_column(chunks->element, name),
                      offset = find_offset(chunks, column, SW_PLY_FLOAT32);
            if (offset < 0 && (which != COLOUR || column >= 0))
                return sw_fail_lacks(ply->source->path, name, error);
            for (size_t row = 0; row < chunks->element->rows; row++)
                ranges[row].end[which][i / 2][i % 2] =
                    offset < 0 ? i % 2
                               : SW_LOAD(float, chunks->rows + row * chunks->element->row_size + offset);
        }
    return true;
}

static void move_to_origin(chunk *ranges, size_t count, double origin[3]) {
    sw_origin_samples samples = {};
    for (size_t i = 0; i < count; i += sw_origin_stride(count)) {
        auto end = ranges[i].end[CENTRE];
        sw_origin_sample(&samples, (double[]){end[0][0], end[1][0], end[2][0]});
    }
    sw_origin_choose(&samples, origin);
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 6; k++) ranges[i].end[CENTRE][k / 2][k % 2] -= origin[k / 2];
}

static bool find_harmonics(const sw_ply *ply, reading *job, int *degree, sw_error *error) {
    if (!sw_ply_find_element(ply, "sh")) return true;
    if (!find_table(ply, "sh", job->vertices.element->rows, &job->harmonics, error)) return false;
    sw_ply_harmonics found;
    bool whole = sw_ply_find_harmonics(job->harmonics.element, &found);
    for (size_t i = 0; whole && i < sw_sh_values(found.degree); i++) {
        job->sh_offset[i] = find_offset(&job->harmonics, found.column[i], SW_PLY_UINT8);
        whole = job->sh_offset[i] >= 0;
    }
    for (int byte = 0; byte < 256; byte++)
        job->sh_of_byte[byte] = (_Float16)(byte == 0 ? -4 : byte == 255 ? 4 : (byte + 0.5f) / 32 - 4);
    *degree = found.degree;
    return whole || sw_fail_lacks(ply->source->path, "f_rest bytes for a whole degree", error);
}

// The field of `bits` bits that starts at bit `lowest`, as a step in a range.
static float unpack(uint32_t packed, int lowest, int bits, const float end[2]) {
    const uint32_t top = (1u << bits) - 1;
    // Equal ends may be infinite, as the scale of a flat splat is.
    return end[0] == end[1] ? end[0] : sw_mix(end[0], end[1], (float)(packed >> lowest & top) / top);
}

static sw_vec3 unpack_vector(uint32_t packed, const float end[3][2]) {
    return (sw_vec3){unpack(packed, 21, 11, end[0]), unpack(packed, 11, 10, end[1]),
                     unpack(packed, 0, 11, end[2])};
}

static sw_splat decode_splat(const uint32_t packed[WORDS], const chunk *range) {
    float stored[3], wxyz[4];
    for (int i = 0; i < 3; i++)
        stored[i] = unpack(packed[ROTATION], 20 - 10 * i, 10, (float[]){-M_SQRT1_2, M_SQRT1_2});
    sw_from_smallest_three(stored, packed[ROTATION] >> 30, wxyz);
    const sw_vec3 scale = unpack_vector(packed[SCALE], range->end[SCALE]);
    sw_splat splat = {.centre = unpack_vector(packed[CENTRE], range->end[CENTRE]),
                      .sigma = {sw_exp(scale.x), sw_exp(scale.y), sw_exp(scale.z)},
                      .rotation = sw_quat_from_wxyz(wxyz),
                      .opacity = (packed[COLOUR] & 255) / 255.f};
    for (int i = 0; i < 3; i++)
        splat.colour[i] = unpack(packed[COLOUR], 24 - 8 * i, 8, range->end[COLOUR][i]);
    return splat;
}

static const uint8_t *row_of(const table *in, size_t row) { return in->rows + row * in->element->row_size; }

static void decode_rows(void *context, size_t first, size_t end) {
    const reading *job = context;
    for (size_t i = first; i < end; i++) {
        uint32_t packed[WORDS];
        for (word which = 0; which < WORDS; which++)
            packed[which] = SW_LOAD(uint32_t, row_of(&job->vertices, i) + job->word_offset[which]);
        job->splats->splat[i] = decode_splat(packed, &job->chunk[i / CHUNK_ROWS]);
    }
    sw_release_pages(row_of(&job->vertices, first), row_of(&job->vertices, end));
    const size_t values = sw_sh_values(job->splats->sh_degree);
    if (!values) return;
    for (size_t i = first; i < end; i++) {
        const uint8_t *row = row_of(&job->harmonics, i);
        _Float16 *sh = job->splats->sh + i * values;
        for (size_t k = 0; k < values; k++) sh[k] = job->sh_of_byte[row[job->sh_offset[k]]];
    }
    sw_release_pages(row_of(&job->harmonics, first), row_of(&job->harmonics, end));
}

static bool find_words(const sw_ply *ply, reading *job, sw_error *error) {
    if (!find_table(ply, "vertex", 0, &job->vertices, error)) return false;
    for (word which = 0; which < WORDS; which++) {
        job->word_offset[which] = find_offset(
            &job->vertices, sw_ply_find_column(job->vertices.element, WORD_NAMES[which]), SW_PLY_UINT32);
        if (job->word_offset[which] < 0) return sw_fail_lacks(ply->source->path, WORD_NAMES[which], error);
    }
    return sw_check_splat_count(ply->source->path, job->vertices.element->rows, error);
}

static sw_splats *read_compressed_ply(const sw_source *source, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_ply) *ply = sw_ply_open(source, error);
    reading job = {};
    table chunks = {};
    int sh_degree = 0;
    if (!ply || !find_words(ply, &job, error) || !find_harmonics(ply, &job, &sh_degree, error))
        return nullptr;
    const size_t count = job.vertices.element->rows;
    if (!find_table(ply, "chunk", sw_count_blocks(count, CHUNK_ROWS), &chunks, error)) return nullptr;
    SW_AUTO_FREE chunk *ranges = SW_NEW(chunk, chunks.element->rows, error);
    if (!ranges || !read_chunks(ply, &chunks, ranges, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = sw_splats_create(count, sh_degree, error);
    if (!splats) return nullptr;
    sw_ply_apply_comments(ply, splats);
    move_to_origin(ranges, chunks.element->rows, splats->origin);
    job.chunk = ranges;
    job.splats = splats;
    return sw_decode_rows(decode_rows, &job, count, work, error) ? SW_TAKE(splats) : nullptr;
}

static bool is_compressed_ply(const sw_source *source) {
    sw_error ignored;
    SW_AUTO(sw_ply) *ply = sw_is_ply(source) ? sw_ply_open(source, &ignored) : nullptr;
    const sw_ply_element *vertices = ply ? sw_ply_find_element(ply, "vertex") : nullptr;
    return vertices && sw_ply_find_column(vertices, WORD_NAMES[CENTRE]) >= 0;
}

const sw_splat_format sw_compressed_ply_format = {
    .recognise = is_compressed_ply, .read = read_compressed_ply, .stores_logarithms = true};
