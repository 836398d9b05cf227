#include "tests/fuzz/targets.h"

#include "core/files.h"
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
        add_text(&input,
                 "{\"version\":1,\"lodLevels\":2,\"filenames\":[\"meta.json\"],\"environment\":\"meta.json\","
                 "\"tree\":{\"children\":[{\"lods\":{\"0\":{\"file\":0}}}]}}");
    sog_files(splats, 1 + number % 2, file);
    for (int i = 0; i < SOG_FILES; i++) {
        add_text(&input, NEXT_FILE);
        add_and_release(&input, file[i]);
    }
    return input;
}

static bytes ply_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number < 2) return ply_file(splats);
    if (number < 5) return compressed_ply_file(splats, number % 2);
    bytes file = {};
    if (number == 5) {
        add_text(&file, "ply\r\nformat ascii 1.0\r\ncomment Vertical axis: 0 -1 0.1\r\nelement camera 1\r\n"
                        "property list uchar int ids\r\nelement vertex 2\r\n");
        static const char *const NAMES[] = {"x",       "y",     "z",     "opacity", "scale_0",
                                            "scale_1", "rot_0", "rot_1", "rot_2",   "rot_3",
                                            "red",     "green", "blue"};
        for (int i = 0; i < 13; i++)
            add_text(&file, "property %s %s\r\n", i < 10 ? "double" : "uchar", NAMES[i]);
        add_text(
            &file,
            "end_header\r\n2 7 8\r\n5e6 2 3 0 -3 -4 1 0 0 0 9 8 7\r\n5e6 1 1 inf -inf -2 0 1 1 0 0 0 0\r\n");
    }
    if (number == 6) {
        add_text(&file, "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty list uchar short "
                        "views\nproperty char x\n"
                        "property short y\nproperty int z\nproperty ushort red\nproperty ushort "
                        "green\nproperty ushort blue\nproperty double opacity\n");
        for (int i = 0; i < 7; i++)
            add_text(&file, "property char %s_%d\n", i < 3 ? "scale" : "rot", i < 3 ? i : i - 3);
        add_text(&file, "end_header\n\1");
        for (int i = 0; i < 30; i++) ADD(&file, int8_t, i < 23 ? i % 2 * i : -2);
    }
    return file;
}

static bytes spz_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(3, number % 4, number);
    if (number >= 8) return (bytes){};
    const uint32_t version = number < 6 ? 1 + number % 3 : 4;
    return spz_file(splats, (spz_form){version, 12, .axes = 2 * number, .degree_4 = number == 7,
                                       .without_gzip = number < 3});
}

// A change inside gzip would only fail its checksum, so the input is also tried as the plain text.
static bool read_spz(const char *path, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    const bool accepted = read_splats(path, error);
    if (accepted || !sw_file_map(path, &file, error)) return accepted;
    AUTO_BYTES packed = gzip_file((bytes){(uint8_t *)file.bytes, file.size});
    save_bytes(path, packed.data, packed.size);
    return read_splats(path, error);
}

static bytes ksplat_seed(int number) {
    SW_AUTO(sw_splats) *splats = random_splats(7, number % 4, number);
    if (number < 5) return ksplat_file(splats, number % 3, 2);
    bytes input = {};
    if (number > 5) return input;
    add_text(&input, NEXT_FILE);
    add_and_release(&input, dot_splat_file(splats));
    return input;
}

static bytes gltf_seed(int number) {
    static const char *const NODES[] = {"\"translation\":[4e6,0,1],\"rotation\":[0,0.6,0,0.8],",
                                        "\"scale\":[1,-2,3],",
                                        "\"matrix\":[1,0,0,0,0,0,-1,0,0,1,1,0,0,0,0,1],"};
    if (number > GLTF_FORMS + 1) return (bytes){};
    SW_AUTO(sw_splats) *first = random_splats(2, number % 4, number);
    SW_AUTO(sw_splats) *second = random_splats(1, 0, number);
    gltf_parts parts = gltf_files((const sw_splats *[]){first, second}, 2, NODES, number % GLTF_FORMS);
    if (number == 1) replace_text(&parts.json, "srgb_", "lin_");
    if (number == GLTF_FORMS) return embedded_gltf_file(parts);
    if (number % 3 == 1) return glb_file(parts);
    replace_text(&parts.json, "\"buffers\":[{", "\"buffers\":[{\"uri\":\"a%20b.bin\",");
    add_text(&parts.json, NEXT_FILE);
    add_and_release(&parts.json, parts.buffer);
    return parts.json;
}

const fuzz_target FUZZ_TARGETS[] = {
    {"ply", {"scene.ply"}, ply_seed, read_splats},
    {"spz", {"scene.spz"}, spz_seed, read_spz},
    {"ksplat", {"scene.ksplat", "scene.splat"}, ksplat_seed, read_splats},
    {"gltf", {"scene.gltf", "a b.bin"}, gltf_seed, read_splats},
    {"sog",
     {"scene", "meta.json", "low", "high", "quats", "scales", "sh0", "labels", "palette"},
     sog_seed,
     read_splats},
    {},
};

bool fuzz_one(const fuzz_target *target, const uint8_t *data, size_t size, sw_error *error) {
    static const char *folder;
    if (!folder) folder = scratch_path("%s", "");
    char path[256], first[sizeof path] = "";
    for (const char *const *name = target->file; *name; name++) {
        const uint8_t *next = name[1] ? memmem(data, size, NEXT_FILE, strlen(NEXT_FILE)) : nullptr;
        const size_t length = next ? (size_t)(next - data) : size,
                     used = next ? length + strlen(NEXT_FILE) : size;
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
