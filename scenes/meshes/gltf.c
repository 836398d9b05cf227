#include "scenes/meshes/gltf.h"

#include "core/error.h"
#include "scenes/formats/bundle.h"

#include <string.h>

constexpr int MAX_NODE_DEPTH = 256;

static bool find_json(const sw_source *source, sw_mapped_file *text, sw_error *error) {
    *text = sw_without_byte_order_mark(source->file);
    if (!sw_starts_with(&source->file, "glTF")) return true;
    struct {
        uint32_t magic, version, size, json_size, json_type;
    } header = {.size = UINT32_MAX};
    if (source->file.size >= sizeof header) memcpy(&header, source->file.bytes, sizeof header);
    if (header.size > source->file.size || header.json_size > source->file.size - sizeof header)
        return sw_fail(error, SW_BAD_INPUT, "%s is cut off; export or copy it again.", source->path);
    *text = (sw_mapped_file){source->file.bytes + sizeof header, header.json_size};
    return true;
}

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

// Assimp follows a node as often, and as deep, as it is named. In a tree each is visited once.
static bool is_tree(const json_t *gltf, const json_t *node, int depth, size_t *visits_left) {
    if (depth > MAX_NODE_DEPTH || (*visits_left)-- == 0) return false;
    for (size_t i = 0; i < json_array_size(children_of(node)); i++)
        if (!is_tree(gltf, sw_gltf_child(gltf, node, i), depth + 1, visits_left)) return false;
    return true;
}

static bool check_geometry(const char *path, const json_t *gltf, sw_error *error) {
    static const char *const UNREAD[] = {"EXT_meshopt_compression", "KHR_meshopt_compression",
                                         "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"};
    const char *version = json_string_value(json_object_get(json_object_get(gltf, "asset"), "version"));
    if (!version || version[0] != '2')
        return sw_fail(error, SW_BAD_INPUT, "%s is not glTF 2; export it again in that version.", path);
    for (size_t i = 0; i < SW_COUNT(UNREAD); i++)
        if (requires_extension(gltf, UNREAD[i]))
            return sw_fail(error, SW_BAD_INPUT,
                           "%s needs %s, which cannot be read; open it in Blender and export it again.", path,
                           UNREAD[i]);
    size_t visits = json_array_size(json_object_get(gltf, "nodes")) + 1;
    return is_tree(gltf, sw_gltf_root(gltf), 0, &visits) ||
           sw_fail(error, SW_BAD_INPUT,
                   "The nodes of %s do not form a tree of at most %d levels; export it again.", path,
                   MAX_NODE_DEPTH);
}

json_t *sw_gltf_mesh_index(const sw_source *source, sw_error *error) {
    sw_mapped_file text;
    if (!find_json(source, &text, error)) return nullptr;
    SW_AUTO(json_t) *gltf = json_loadb((const char *)text.bytes, text.size,
                                       JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, nullptr);
    if (gltf) return check_geometry(source->path, gltf, error) ? SW_TAKE(gltf) : nullptr;
    sw_error_set(error, SW_BAD_INPUT,
                 "%s is damaged or cut off: its JSON is not valid; export or copy it again.", source->path);
    return nullptr;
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
