#include "tests/fuzz/targets.h"

#include "core/files.h"
#include "core/maths.h"
#include "prepare/photos.h"
#include "scenes/formats/ply_table.h"
#include "scenes/meshes/gltf.h"
#include "scenes/meshes/mesh.h"
#include "scenes/meshes/text.h"
#include "splatwing/inputs.h"
#include "tests/support/check.h"
#include "tests/support/splat_files.h"

#include <stdio.h>
#include <string.h>

#define REQUIRE(promise) ((promise) ? (void)0 : (fprintf(stderr, "Broken: %s\n", #promise), abort()))

static bool is_unit(sw_quat rotation) { return fabsf(sw_quat_length(rotation) - 1) < 1e-4f; }

static bool read_triangles(const char *path, sw_error *error) {
    SW_AUTO(sw_mesh) *mesh = sw_mesh_read(path, &(sw_work){.threads = 1}, error);
    if (!mesh) return false;
    for (size_t i = 0; i < mesh->vertex_count; i++) REQUIRE(sw_is_finite(mesh->vertex[i]));
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        REQUIRE(mesh->triangle[i / 3][i % 3] < mesh->vertex_count);
    return true;
}

static void follow_nodes(const json_t *gltf, const json_t *node) {
    sw_gltf_precise_translation(node, (double[3]){});
    for (size_t i = 0; sw_gltf_child(gltf, node, i); i++) follow_nodes(gltf, sw_gltf_child(gltf, node, i));
}

// Assimp reads these formats, and is not fuzzed here. This is what we do with the file first.
static bool prepare_for_assimp(const sw_source *source, const char *extension, sw_error *error) {
    const bool is_obj = strcmp(extension, ".obj") == 0;
    if (!is_obj && strcmp(extension, ".stl") != 0) {
        json_auto_t *gltf = sw_gltf_mesh_index(source, error);
        if (gltf) follow_nodes(gltf, sw_gltf_root(gltf));
        return gltf && sw_gltf_check_textures(source, gltf, error);
    }
    size_t size;
    SW_AUTO_FREE char *stub = sw_obj_material_stub(source, &size, error);
    SW_AUTO_FREE char *moved = nullptr;
    return (is_obj ? sw_obj_check_whole : sw_stl_check_whole)(source, error) &&
           sw_text_move_to_origin(source, is_obj ? "v" : "vertex", (double[3]){}, &moved, &size, error);
}

static bool read_mesh(const char *path, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    if (!sw_file_map(path, &file, error)) return false;
    const sw_source source = {(char *)path, file};
    return sw_is_ply(&source) ? read_triangles(path, error)
                              : prepare_for_assimp(&source, sw_mesh_import_extension(&source), error);
}

// A mesh is not painted with splats, as a few bytes can ask for millions of them.
static bool read_splats(const char *path, sw_error *error) {
    if (sw_is_mesh_file(path)) return read_mesh(path, error);
    uint64_t hash;
    const bool hashed = sw_splats_fingerprint(path, 0, &hash, error);
    SW_AUTO(sw_splats) *splats = sw_splats_read(path, 0, &(sw_work){.threads = 1}, error);
    if (!splats) return false;
    REQUIRE(hashed && splats->count > splats->backdrop_count);
    REQUIRE(isfinite(splats->origin[0] + splats->origin[1] + splats->origin[2]) && sw_is_finite(splats->up));
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        REQUIRE(sw_is_finite(splat->centre) && sw_is_finite(splat->sigma));
        REQUIRE(splat->sigma.x >= 0 && splat->sigma.y >= 0 && splat->sigma.z >= 0);
        REQUIRE(is_unit(splat->rotation));
        REQUIRE(splat->opacity >= 0 && splat->opacity <= 1);
        REQUIRE(isfinite(splat->colour[0] + splat->colour[1] + splat->colour[2]));
    }
    for (size_t i = 0; i < splats->count * 3 * sw_sh_terms(splats->sh_degree); i++)
        REQUIRE(isfinite((float)splats->sh[i]));
    return true;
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

static bool read_cameras(const char *path, sw_error *error) {
    const char *name = strrchr(path, '/');
    if (name && strcmp(name, "/rig.json") == 0) {
        sw_rig rig;
        if (!sw_rig_read(path, &rig, error)) return false;
        REQUIRE(sw_rig_check(&rig, error));
    } else if (name && strcmp(name, "/poses.txt") == 0) {
        size_t count;
        SW_AUTO_FREE sw_pose *pose = sw_poses_read(path, &count, error);
        if (!pose) return false;
        REQUIRE(count > 0);
        for (size_t i = 0; i < count; i++)
            REQUIRE(sw_is_finite(pose[i].position) && is_unit(pose[i].orientation));
    } else {
        [[gnu::cleanup(sw_photos_release)]] sw_photos photos = {};
        if (!sw_photos_read(path, &photos, error)) return false;
        for (const sw_photo *photo = photos.photo; photo != photos.photo + photos.count; photo++) {
            REQUIRE(isfinite(photo->position[0] + photo->position[1] + photo->position[2]));
            REQUIRE(fabsf(sw_length(photo->right) - 1) < 1e-4f && fabsf(sw_length(photo->up) - 1) < 1e-4f);
        }
    }
    return true;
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
    {"scans", {"scan", "mesh.obj", "mesh.stl", "mesh.gltf"}, scans_seed, read_splats},
    {"cameras",
     {"images.bin", "images.txt", "cameras.json", "transforms.json", "dataparser_transforms.json",
      "poses.txt", "rig.json"},
     cameras_seed,
     read_cameras},
    {},
};

bool fuzz_one(const fuzz_target *target, const uint8_t *data, size_t size, sw_error *error) {
    static const char *folder;
    static const fuzz_target *owner; // of the folder, so that no target finds another's files
    if (!folder || owner != target) {
        owner = target;
        folder = scratch_path("%s/", target->name);
        assert_ok(sw_make_folder(folder, error), *error);
    }
    char path[256], first[sizeof path] = "";
    for (int i = 0; target->file[i]; i++) {
        const uint8_t *next =
            target->file[i + 1] ? memmem(data, size, NEXT_FILE, strlen(NEXT_FILE)) : nullptr;
        const size_t length = next ? (size_t)(next - data) : size,
                     used = next ? length + strlen(NEXT_FILE) : size;
        snprintf(path, sizeof path, "%s%s", folder, target->file[i]);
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
