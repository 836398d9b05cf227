#include "scenes/meshes/gltf.h"

#include "scenes/formats/decoding.h"
#include "scenes/formats/gltf_file.h"

static bool requires_extension(const json_t *gltf, const char *extension) {
    const json_t *names = json_object_get(gltf, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, extension) == 0) return true;
    }
    return false;
}

static size_t to_index(const json_t *number) {
    const double value = json_number_value(number);
    return value >= 0 && value <= UINT32_MAX ? (size_t)value : SIZE_MAX;
}

static const json_t *children_of(const json_t *node) {
    const json_t *children = json_object_get(node, "children");
    return children ? children : json_object_get(node, "nodes");
}

const json_t *sw_gltf_child(const json_t *gltf, const json_t *node, size_t child) {
    const json_t *number = json_array_get(children_of(node), child);
    return number ? json_array_get(json_object_get(gltf, "nodes"), to_index(number)) : nullptr;
}

const json_t *sw_gltf_root(const json_t *gltf) {
    const json_t *scene =
        json_array_get(json_object_get(gltf, "scenes"), to_index(json_object_get(gltf, "scene")));
    return json_array_size(children_of(scene)) == 1 ? sw_gltf_child(gltf, scene, 0) : scene;
}

static bool pass_over(void *, const json_t *, const sw_affine *, sw_error *) { return true; }

json_t *sw_gltf_mesh_index(const sw_source *source, sw_error *error) {
    static const char *const UNREAD[] = {"EXT_meshopt_compression", "KHR_meshopt_compression",
                                         "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"};
    const sw_mapped_file *file = &source->file;
    if (sw_starts_with(file, "glTF") &&
        (file->size < 12 || SW_LOAD(uint32_t, file->bytes + 8) > file->size)) {
        sw_set_damaged(error, source->path, "it is shorter than its header says");
        return nullptr;
    }
    // Assimp follows a node as often, and as deep, as it is named. The walk makes sure that they form a tree.
    [[gnu::cleanup(sw_gltf_close)]] sw_gltf gltf = {};
    if (!sw_gltf_open(&gltf, source, error) || !sw_gltf_walk(&gltf, pass_over, nullptr, error))
        return nullptr;
    for (size_t i = 0; i < SW_COUNT(UNREAD); i++) {
        if (!requires_extension(gltf.bundle.index, UNREAD[i])) continue;
        sw_error_set(error, SW_BAD_INPUT, "%s needs %s, which cannot be read; export it without.",
                     source->path, UNREAD[i]);
        return nullptr;
    }
    return SW_TAKE(gltf.bundle.index);
}

bool sw_gltf_check_textures(const sw_source *source, const json_t *gltf, sw_error *error) {
    const json_t *textures = json_object_get(gltf, "textures");
    for (size_t i = 0; i < json_array_size(textures); i++) {
        const json_t *texture = json_array_get(textures, i);
        const char *extension =
            json_object_iter_key(json_object_iter(json_object_get(texture, "extensions")));
        if (!extension || json_object_get(texture, "source")) continue;
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s has %stextures (%.64s) that cannot be read; give a copy with JPEG or PNG textures.",
            source->path, strstr(extension, "basis") ? "Basis-compressed " : "", extension);
    }
    return true;
}

void sw_gltf_precise_translation(const json_t *node, double translation[3]) {
    const json_t *matrix = json_object_get(node, "matrix");
    const json_t *given = matrix ? matrix : json_object_get(node, "translation");
    if (json_array_size(given) != (matrix ? 16 : 3)) return;
    for (size_t axis = 0; axis < 3; axis++)
        translation[axis] = json_number_value(json_array_get(given, (matrix ? 12 : 0) + axis));
}
