#include "scenes/formats/format.h"

#include "core/error.h"

#include <string.h>

bool sw_starts_with(const sw_mapped_file *file, const char *text) {
    return file->bytes && file->size >= strlen(text) && memcmp(file->bytes, text, strlen(text)) == 0;
}

bool sw_check_splat_count(const char *path, size_t count, sw_error *error) {
    return count <= SW_MAX_SPLATS ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s claims %zu splats, more than the limit of %zu; crop it or use a coarser level.", path,
                   count, SW_MAX_SPLATS);
}

bool sw_check_not_lfs_pointer(const char *path, const sw_mapped_file *file, sw_error *error) {
    return !sw_starts_with(file, "version https://git-lfs") ||
           sw_fail(error, SW_BAD_INPUT, "%s is only a Git LFS pointer; run `git lfs pull` to get the file.",
                   path);
}

#ifdef __x86_64__ // where the baseline has no instruction for it
[[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
static void convert_to_halves(_Float16 *halves, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) halves[i] = (_Float16)values[i];
}

void sw_to_halves(_Float16 *halves, const float *values, size_t count) {
    convert_to_halves(halves, values, count);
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
