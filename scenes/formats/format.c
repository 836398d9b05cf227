#include "scenes/formats/format.h"

#include "core/error.h"

#include <string.h>

bool sw_starts_with(const sw_mapped_file *file, const char *text) {
    return file->bytes && file->size >= strlen(text) && memcmp(file->bytes, text, strlen(text)) == 0;
}

bool sw_has_extension(const sw_source *source, const char *extension) {
    const char *own = strrchr(source->path, '.');
    return own && strcasecmp(own, extension) == 0;
}

void sw_origin_sample(sw_origin_samples *samples, const double point[3]) {
    if (samples->count == SW_ORIGIN_SAMPLES || !isfinite(point[0] + point[1] + point[2])) return;
    for (int axis = 0; axis < 3; axis++) samples->coordinate[axis][samples->count] = point[axis];
    samples->count++;
}

static int compare_doubles(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void sw_origin_choose(sw_origin_samples *samples, double origin[3]) {
    constexpr double FAR = 2048; // from here on, floats are a quarter of a millimetre apart or more
    constexpr double FARTHEST = 1e12;
    constexpr double ROUND = 100;
    for (int axis = 0; axis < 3; axis++) {
        qsort(samples->coordinate[axis], samples->count, sizeof(double), compare_doubles);
        const double median = samples->count ? samples->coordinate[axis][samples->count / 2] : 0;
        origin[axis] = fabs(median) >= FAR && fabs(median) < FARTHEST ? ROUND * round(median / ROUND) : 0;
    }
}

bool sw_check_splat_count(const char *path, size_t count, sw_error *error) {
    return count <= SW_MAX_SPLATS ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s claims %zu splats, more than the limit of %zu; crop it or use a coarser level.", path,
                   count, SW_MAX_SPLATS);
}

bool sw_check_compressed_count(const char *path, size_t count, size_t size, sw_error *error) {
    constexpr size_t MAX_SPLATS_PER_BYTE = 16; // captures take several bytes for each
    return sw_check_splat_count(path, count, error) &&
           (count <= MAX_SPLATS_PER_BYTE * size ||
            sw_fail(error, SW_BAD_INPUT,
                    "%s is cut off or damaged: it is far too small for the %zu splats that it claims; export "
                    "or copy it again.",
                    path, count));
}

bool sw_check_not_lfs_pointer(const char *path, const sw_mapped_file *file, sw_error *error) {
    return !sw_starts_with(file, "version https://git-lfs") ||
           sw_fail(error, SW_BAD_INPUT, "%s is only a Git LFS pointer; run `git lfs pull` to get the file.",
                   path);
}

bool sw_check_level(const char *name, int level, int levels, sw_error *error) {
    if (level >= 0 && level < levels) return true;
    if (levels == 1)
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has no level %d; its only level of detail is 0.", name,
                       level);
    return sw_fail(error, SW_BAD_ARGUMENT, "%s has no level %d; choose a level of detail from 0 to %d.", name,
                   level, levels - 1);
}

sw_mapped_file sw_without_byte_order_mark(sw_mapped_file text) {
    return sw_starts_with(&text, "\xef\xbb\xbf") ? (sw_mapped_file){text.bytes + 3, text.size - 3} : text;
}
