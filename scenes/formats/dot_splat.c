// The .splat format of the first web viewer: records of 32 bytes, with no header.
#include "scenes/formats/decoding.h"

typedef struct record {
    sw_vec3 centre, sigma;
    uint8_t rgba[4], wxyz[4];
} record;

typedef struct reading {
    const uint8_t *records;
    sw_splats *splats;
} reading;

static void decode_rows(void *context, size_t first, size_t end) {
    const reading *job = context;
    for (size_t i = first; i < end; i++) {
        const record stored = SW_LOAD(record, job->records + i * sizeof(record));
        float wxyz[4];
        for (int k = 0; k < 4; k++) wxyz[k] = (stored.wxyz[k] - 128) / 128.f;
        sw_splat *splat = &job->splats->splat[i];
        *splat =
            (sw_splat){.centre = stored.centre, .sigma = stored.sigma, .rotation = sw_quat_from_wxyz(wxyz)};
        sw_set_rgba(splat, stored.rgba);
    }
    sw_release_pages(job->records + first * sizeof(record), job->records + end * sizeof(record));
}

static bool check_size(const sw_source *source, sw_error *error) {
    if (source->file.size % sizeof(record))
        return sw_fail_damaged(error, source->path, "it is not a whole number of %zu-byte splats",
                               sizeof(record));
    return sw_check_splat_count(source->path, source->file.size / sizeof(record), error);
}

static sw_splats *read_dot_splat(const sw_source *source, const sw_work *work, sw_error *error) {
    if (!check_size(source, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = sw_splats_create(source->file.size / sizeof(record), 0, error);
    if (!splats) return nullptr;
    splats->up = SW_COLMAP_UP;
    return sw_decode_rows(decode_rows, &(reading){source->file.bytes, splats}, splats->count, work, error)
               ? SW_TAKE(splats)
               : nullptr;
}

static bool is_dot_splat(const sw_source *source) { return sw_has_extension(source, ".splat"); }

const sw_splat_format sw_dot_splat_format = {.recognise = is_dot_splat, .read = read_dot_splat};
