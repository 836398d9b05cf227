#include "scenes/formats/spz.h"

#include "scenes/formats/decoding.h"
#include "scenes/formats/transform.h"
#include "scenes/jobs.h"

#include <libdeflate.h>
#include <zlib.h>
#include <zstd.h>

static const char MAGIC[] = "NGSP", GZIP_MAGIC[] = "\x1f\x8b\x08";
constexpr uint32_t NEWEST_VERSION = 4;
constexpr size_t ZSTD_HEADER_SIZE = 32;
constexpr size_t MAX_EXTENSIONS_SIZE = 1 << 20; // bytes
constexpr uint32_t AXES_EXTENSION = 0xadbe0003;

enum : uint8_t { ANTIALIASED = 1, HAS_EXTENSIONS = 2 };

typedef struct header {
    char magic[4];
    uint32_t version, count;
    uint8_t sh_degree, fraction_bits, flags, streams;
} header;

typedef enum array : int { CENTRES, OPACITIES, COLOURS, SCALES, ROTATIONS, HARMONICS, ARRAYS } array;

typedef struct reading {
    const char *path;
    sw_mapped_file file, extensions, frame[ARRAYS];
    header header;
    size_t width[ARRAYS];     // bytes for each splat
    size_t start[ARRAYS + 1]; // of each array in `plain`, and the end of the last
    uint8_t *plain;
    float sigma_of_byte[256];
    _Float16 sh_of_byte[256];
    bool mirrored;
    sw_splats *splats;
    size_t first;
} reading;

// libdeflate is faster, but cannot stop after a header.
static bool inflate_header(sw_mapped_file file, header *head) {
    z_stream stream = {.next_in = (uint8_t *)file.bytes,
                       .avail_in = sw_min_size(file.size, 1 << 20),
                       .next_out = (uint8_t *)head,
                       .avail_out = sizeof *head};
    if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) return false;
    inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return stream.avail_out == 0;
}

static bool read_header(const char *path, sw_mapped_file file, header *head, sw_error *error) {
    const bool gzipped = !sw_starts_with(&file, MAGIC);
    if (gzipped ? !inflate_header(file, head) : file.size < ZSTD_HEADER_SIZE)
        return sw_fail_damaged(error, path, "its SPZ header cannot be read");
    if (!gzipped) *head = SW_LOAD(header, file.bytes);
    if (memcmp(head->magic, MAGIC, sizeof head->magic) != 0)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s is a gzip file that does not hold SPZ; unpack it and name the splat file inside.",
                       path);
    if (head->version > NEWEST_VERSION)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has SPZ version %u, but the newest known is %u; export it as that, or as PLY.",
                       path, head->version, NEWEST_VERSION);
    if (head->version == 0 || gzipped != (head->version < 4) || head->sh_degree > 4 ||
        head->fraction_bits > 31)
        return sw_fail_damaged(error, path, "its SPZ header is invalid");
    return sw_check_compressed_count(path, head->count, file.size, error);
}

bool sw_spz_measure(const char *path, sw_mapped_file file, size_t *count, int *sh_degree, sw_error *error) {
    header head = {};
    if (!read_header(path, file, &head, error)) return false;
    *count = head.count;
    *sh_degree = sw_min_int(head.sh_degree, 3);
    return true;
}

static void lay_out_arrays(reading *job) {
    const header *head = &job->header;
    const size_t width[ARRAYS] = {head->version == 1 ? 6 : 9,   1, 3, 3, head->version < 3 ? 3 : 4,
                                  sw_sh_values(head->sh_degree)};
    memcpy(job->width, width, sizeof width);
    job->start[0] = sizeof *head;
    for (array which = 0; which < ARRAYS; which++)
        job->start[which + 1] = job->start[which] + width[which] * head->count;
}

typedef struct libdeflate_decompressor inflater;
SW_DEFINE_AUTO(inflater, libdeflate_free_decompressor)

static bool unpack_gzip(reading *job, sw_error *error) {
    SW_AUTO(inflater) *gzip = libdeflate_alloc_decompressor();
    if (!gzip) return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    const size_t end = job->start[ARRAYS];
    size_t size = 0;
    const enum libdeflate_result result = libdeflate_gzip_decompress(
        gzip, job->file.bytes, job->file.size, job->plain, end + MAX_EXTENSIONS_SIZE, &size);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return sw_fail_damaged(error, job->path, "it inflates to far more than its %u splats need",
                               job->header.count);
    if (result != LIBDEFLATE_SUCCESS || size < end)
        return sw_fail_damaged(error, job->path, "it does not inflate to the %u splats that it claims",
                               job->header.count);
    job->extensions = (sw_mapped_file){job->plain + end, size - end};
    return true;
}

// A table gives the packed and plain size of each array that is not empty, and their frames follow it.
static bool find_frames(reading *job) {
    const sw_mapped_file *file = &job->file;
    size_t table = SW_LOAD(uint32_t, file->bytes + sizeof(header)), start = table + 16 * job->header.streams;
    if (table < ZSTD_HEADER_SIZE || start > file->size) return false;
    job->extensions = (sw_mapped_file){file->bytes + ZSTD_HEADER_SIZE, table - ZSTD_HEADER_SIZE};
    for (array which = 0; which < ARRAYS && job->width[which] * job->header.count > 0; which++, table += 16) {
        if (which >= job->header.streams) return false;
        const size_t size = SW_LOAD(uint64_t, file->bytes + table);
        if (size > file->size - start) return false;
        job->frame[which] = (sw_mapped_file){file->bytes + start, size};
        start += size;
    }
    return true;
}

// The largest array goes first.
static bool unpack_frame(void *context, size_t number, sw_error *error) {
    const reading *job = context;
    const array which = (number + HARMONICS) % ARRAYS;
    const size_t size = job->start[which + 1] - job->start[which];
    return size == 0 ||
           ZSTD_decompress(job->plain + job->start[which], size, job->frame[which].bytes,
                           job->frame[which].size) == size ||
           sw_fail_damaged(error, job->path, "it does not inflate to the %u splats that it claims",
                           job->header.count);
}

static bool unpack(reading *job, const sw_work *work, sw_error *error) {
    job->plain = sw_allocate_pages(job->start[ARRAYS] + MAX_EXTENSIONS_SIZE, 1, error);
    if (!job->plain) return false;
    if (job->header.version < 4) return unpack_gzip(job, error);
    if (!find_frames(job))
        return sw_fail_damaged(error, job->path, "it is too short for its table of streams");
    return sw_run_jobs(unpack_frame, job, ARRAYS, "Unpacking splats", work, error);
}

// 0 where the file names no axes.
static uint32_t find_axes(sw_mapped_file rest) {
    while (rest.size >= 12) {
        const size_t length = SW_LOAD(uint32_t, rest.bytes + 4);
        if (length > rest.size - 8) break;
        if (SW_LOAD(uint32_t, rest.bytes) == AXES_EXTENSION && length >= 4)
            return SW_LOAD(uint32_t, rest.bytes + 8);
        rest = (sw_mapped_file){rest.bytes + 8 + length, rest.size - 8 - length};
    }
    return 0;
}

// Codes 1 to 8 have y vertical, and 9 to 16 z. In the code less one, bit 0 says that x points right, bit 1
// that the vertical axis points up, and bit 2 that z points to the front, or y to the back.
static void apply_axes(reading *job) {
    const uint32_t bits = (job->header.flags & HAS_EXTENSIONS ? find_axes(job->extensions) : 0) - 1;
    job->splats->up_is_stated = bits < 16;
    const float sign = bits & 2 ? 1 : -1;
    job->splats->up = bits >= 8 && bits < 16 ? (sw_vec3){.z = sign} : (sw_vec3){.y = bits < 8 ? sign : 1};
    job->mirrored = bits < 16 && __builtin_parity(bits & 7); // left-handed axes
}

static sw_vec3 decode_centre(const uint8_t *stored, uint32_t version, float step) {
    float centre[3];
    if (version == 1)
        sw_from_halves(centre, stored, 3);
    else
        for (int axis = 0; axis < 3; axis++, stored += 3)
            centre[axis] = (stored[0] + 256 * stored[1] + 65536 * (int8_t)stored[2]) * step;
    return sw_vec3_from(centre);
}

static sw_quat decode_rotation(const uint8_t *stored, uint32_t version) {
    float kept[3], xyzw[4];
    const uint32_t packed = version < 3 ? 0 : SW_LOAD(uint32_t, stored);
    for (int i = 0; i < 3; i++) {
        const int field = packed >> (20 - 10 * i) & 1023; // a sign and a magnitude
        kept[i] = version < 3 ? stored[i] / 127.5f - 1
                              : (field & 512 ? -(field & 511) : field) * (float)(M_SQRT1_2 / 511);
    }
    sw_from_smallest_three(kept, version < 3 ? 3 : packed >> 30, xyzw);
    return sw_quat_from_xyzw(xyzw);
}

static void decode_rows(void *context, size_t first, size_t end) {
    constexpr float DC_GAIN = 0.15f;
    const reading *job = context;
    const float step = ldexpf(1, -job->header.fraction_bits);
    const size_t stride = sw_sh_values(job->splats->sh_degree),
                 values = sw_min_size(stride, job->width[HARMONICS]);
    for (size_t row = first; row < end; row++) {
        const uint8_t *stored[ARRAYS];
        for (array which = 0; which < ARRAYS; which++)
            stored[which] = job->plain + job->start[which] + row * job->width[which];
        float sigma[3];
        sw_splat *splat = &job->splats->splat[job->first + row];
        for (int i = 0; i < 3; i++) {
            sigma[i] = job->sigma_of_byte[stored[SCALES][i]];
            splat->colour[i] = sw_colour_from_dc((stored[COLOURS][i] - 127.5f) * (1 / (255 * DC_GAIN)));
        }
        splat->centre = decode_centre(stored[CENTRES], job->header.version, step);
        splat->sigma = sw_vec3_from(sigma);
        splat->rotation = decode_rotation(stored[ROTATIONS], job->header.version);
        splat->opacity = *stored[OPACITIES] / 255.f;
        for (size_t k = 0; k < values; k++)
            job->splats->sh[(job->first + row) * stride + k] = job->sh_of_byte[stored[HARMONICS][k]];
    }
    if (job->mirrored)
        sw_splats_transform(job->splats, job->first + first, job->first + end,
                            &(sw_affine){{{-1}, {0, 1}, {0, 0, 1}}});
}

static void release_plain(reading *job) { free(job->plain); }

bool sw_spz_decode(const char *path, sw_mapped_file file, sw_splats *splats, size_t first,
                   const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release_plain)]] reading job = {
        .path = path, .file = file, .splats = splats, .first = first};
    if (!read_header(path, file, &job.header, error)) return false;
    lay_out_arrays(&job);
    if (!unpack(&job, work, error)) return false;
    splats->antialiased |= job.header.flags & ANTIALIASED;
    apply_axes(&job);
    for (int byte = 0; byte < 256; byte++) {
        job.sigma_of_byte[byte] = sw_exp(byte / 16.f - 10);
        job.sh_of_byte[byte] = (_Float16)((byte - 128) / 128.f);
    }
    return sw_decode_rows(decode_rows, &job, job.header.count, work, error);
}

static sw_splats *read_spz(const sw_source *source, const sw_work *work, sw_error *error) {
    size_t count;
    int sh_degree;
    if (!sw_spz_measure(source->path, source->file, &count, &sh_degree, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = sw_splats_create(count, sh_degree, error);
    return splats && sw_spz_decode(source->path, source->file, splats, 0, work, error) ? SW_TAKE(splats)
                                                                                       : nullptr;
}

static bool is_spz(const sw_source *source) {
    return sw_starts_with(&source->file, MAGIC) || sw_starts_with(&source->file, GZIP_MAGIC);
}

const sw_splat_format sw_spz_format = {.recognise = is_spz, .read = read_spz, .stores_logarithms = true};
