#include "tests/fuzz/targets.h"

#include "core/maths.h"
#include "tests/support/check.h"
#include "tests/support/splat_files.h"

#include <stdio.h>
#include <string.h>

#define REQUIRE(promise) ((promise) ? (void)0 : (fprintf(stderr, "Broken: %s\n", #promise), abort()))

static bool read_splats(const char *path, sw_error *error) {
    uint64_t hash;
    const bool hashed = sw_splats_fingerprint(path, 0, &hash, error);
    SW_AUTO(sw_splats) *splats = sw_splats_read(path, 0, &(sw_work){.threads = 1}, error);
    if (!splats) return false;
    REQUIRE(hashed && splats->count > splats->backdrop_count);
    REQUIRE(isfinite(splats->origin[0] + splats->origin[1] + splats->origin[2]) && sw_is_finite(splats->up));
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        REQUIRE(sw_is_finite(splat->centre) && sw_is_finite(splat->sigma));
        REQUIRE(splat->sigma.x >= 0 && splat->sigma.y >= 0 && splat->sigma.z >= 0);
        REQUIRE(fabsf(sw_quat_length(splat->rotation) - 1) < 1e-4f);
        REQUIRE(splat->opacity >= 0 && splat->opacity <= 1);
        REQUIRE(isfinite(splat->colour[0] + splat->colour[1] + splat->colour[2]));
    }
    for (size_t i = 0; i < splats->count * 3 * sw_sh_terms(splats->sh_degree); i++)
        REQUIRE(isfinite((float)splats->sh[i]));
    return true;
}

static bytes sog_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number < 2) return sog_zip(splats, 1, number);
    bytes input = {}, file[SOG_FILES];
    if (number >= 6) return input;
    if (number >= 4)
        add_text(&input, "{\"version\":1,\"lodLevels\":2,\"filenames\":[\"meta.json\"],\"environment\":\"meta.json\","
                         "\"tree\":{\"children\":[{\"lods\":{\"0\":{\"file\":0}}}]}}");
    sog_files(splats, 1 + number % 2, file);
    for (int i = 0; i < SOG_FILES; i++) {
        add_text(&input, NEXT_FILE);
        add_and_release(&input, file[i]);
    }
    return input;
}

const fuzz_target FUZZ_TARGETS[] = {
    {"sog", {"scene", "meta.json", "low", "high", "quats", "scales", "sh0", "labels", "palette"}, sog_seed, read_splats},
    {},
};

bool fuzz_one(const fuzz_target *target, const uint8_t *data, size_t size, sw_error *error) {
    static const char *folder;
    if (!folder) folder = scratch_path("%s", "");
    char path[256], first[sizeof path] = "";
    for (const char *const *name = target->file; *name; name++) {
        const uint8_t *next = name[1] ? memmem(data, size, NEXT_FILE, strlen(NEXT_FILE)) : nullptr;
        const size_t length = next ? (size_t)(next - data) : size, used = next ? length + strlen(NEXT_FILE) : size;
        snprintf(path, sizeof path, "%s%s", folder, *name);
        if (length)
            save_bytes(path, data, length);
        else
            remove(path);
        if (length && !*first) memcpy(first, path, sizeof path);
        data += used;
        size -= used;
    }
    *error = (sw_error){};
    if (target->read(first, error)) return true;
    REQUIRE(error->status != SW_OK && error->status != SW_NO_MEMORY && *error->message);
    return false;
}
