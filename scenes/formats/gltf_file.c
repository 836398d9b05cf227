#include "scenes/formats/gltf_file.h"

#include "scenes/formats/decoding.h"

#include <b64/cdecode.h>
#include <ctype.h>

constexpr int MAX_DEPTH = 256;             // of nodes
constexpr size_t MAX_PRIMITIVES = 100'000; // counting each use of a mesh
constexpr size_t GLB_HEADER_SIZE = 12;
constexpr size_t CHUNK_HEADER_SIZE = 8;

enum : int { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT32 };

#define fail_on(gltf, what, error)                                                                           \
    sw_fail_damaged((error), (gltf)->bundle.path, "%s is missing or invalid", (what))

static bool is_glb(const sw_mapped_file *file) { return sw_starts_with(file, "glTF"); }

// As much as the file holds of the chunk that starts at `start`.
static sw_mapped_file chunk_at(const sw_mapped_file *file, size_t start) {
    const size_t data = start + CHUNK_HEADER_SIZE;
    if (data > file->size) return (sw_mapped_file){};
    return (sw_mapped_file){file->bytes + data,
                            sw_min_size(SW_LOAD(uint32_t, file->bytes + start), file->size - data)};
}

sw_mapped_file sw_gltf_text(const sw_mapped_file *file) {
    return is_glb(file) ? chunk_at(file, GLB_HEADER_SIZE) : *file;
}

bool sw_gltf_open(sw_gltf *gltf, const sw_source *source, sw_error *error) {
    *gltf = (sw_gltf){};
    sw_mapped_file text = sw_gltf_text(&source->file);
    if (is_glb(&source->file))
        gltf->chunk = chunk_at(&source->file, GLB_HEADER_SIZE + CHUNK_HEADER_SIZE + text.size);
    while (text.size && text.bytes[text.size - 1] == 0) text.size--; // some writers pad with zeros
    if (!sw_bundle_parse(&gltf->bundle, source->path, text, error)) return false;
    const char *version =
        json_string_value(json_object_get(json_object_get(gltf->bundle.index, "asset"), "version"));
    if (version && strncmp(version, "2.", 2) != 0)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has glTF version %.16s, but only 2 is known; export it as that, or as PLY.",
                       source->path, version);
    const size_t buffers = json_array_size(json_object_get(gltf->bundle.index, "buffers"));
    gltf->buffer = SW_NEW(sw_member, buffers, error);
    if (gltf->buffer) gltf->buffers = buffers;
    return gltf->buffer;
}

void sw_gltf_close(sw_gltf *gltf) {
    for (size_t i = 0; i < gltf->buffers; i++) sw_member_release(&gltf->buffer[i]);
    free(gltf->buffer);
    sw_bundle_close(&gltf->bundle);
}

// Larger than any file, yet safe to add, and to multiply by a stride.
constexpr size_t NO_SIZE = 1ull << 48;

static size_t to_size(const json_t *value) {
    const double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < NO_SIZE && number == floor(number) ? (size_t)number : NO_SIZE;
}

static size_t size_or(const json_t *object, const char *key, size_t absent) {
    const json_t *value = json_object_get(object, key);
    return value ? to_size(value) : absent;
}

static const json_t *item(const sw_gltf *gltf, const char *list, size_t number) {
    return json_array_get(json_object_get(gltf->bundle.index, list), number);
}

static bool decode_data_uri(const sw_gltf *gltf, const char *uri, sw_member *buffer, sw_error *error) {
    static const char MARK[] = ";base64,";
    const char *text = strstr(uri, MARK);
    if (!text) return fail_on(gltf, "an embedded buffer", error);
    text += strlen(MARK);
    const size_t length = strlen(text);
    char *plain = SW_NEW(char, length / 4 * 3 + 4, error);
    if (!plain) return false;
    base64_decodestate state;
    base64_init_decodestate(&state);
    *buffer = (sw_member){{(uint8_t *)plain, base64_decode_block(text, (int)length, plain, &state)},
                          .inflated = true};
    return true;
}

void sw_gltf_decode_uri(char *uri) {
    char *to = uri;
    for (const char *from = uri; *from; to++) {
        const bool escaped = from[0] == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2]);
        *to = escaped ? (char)strtol((char[]){from[1], from[2], '\0'}, nullptr, 16) : *from;
        from += escaped ? 3 : 1;
    }
    *to = '\0';
}

static bool load_buffer(sw_gltf *gltf, size_t number, sw_mapped_file *bytes, sw_error *error) {
    if (number >= gltf->buffers) return fail_on(gltf, "a buffer", error);
    const char *uri = json_string_value(json_object_get(item(gltf, "buffers", number), "uri"));
    sw_member *buffer = &gltf->buffer[number];
    if (uri && !buffer->file.bytes && strncmp(uri, "data:", 5) == 0) {
        if (!decode_data_uri(gltf, uri, buffer, error)) return false;
    } else if (uri && !buffer->file.bytes) {
        SW_AUTO_FREE char *name = sw_format(error, "%s", uri);
        if (!name) return false;
        sw_gltf_decode_uri(name);
        if (!sw_bundle_read(&gltf->bundle, name, 0, buffer, error)) return false;
    }
    *bytes = !uri && number == 0 ? gltf->chunk : buffer->file;
    return true;
}

static bool refuse_feature(const sw_gltf *gltf, const char *feature, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "%s uses %s, which cannot be read; export it without, or as PLY.",
                   gltf->bundle.path, feature);
}

bool sw_gltf_view(sw_gltf *gltf, const json_t *number, sw_mapped_file *view, sw_error *error) {
    const json_t *stored = item(gltf, "bufferViews", to_size(number)),
                 *extensions = json_object_get(stored, "extensions");
    if (!stored) return fail_on(gltf, "a buffer view", error);
    sw_mapped_file buffer = {};
    if (!load_buffer(gltf, size_or(stored, "buffer", NO_SIZE), &buffer, error)) return false;
    if (!buffer.bytes && (json_object_get(extensions, "EXT_meshopt_compression") ||
                          json_object_get(extensions, "KHR_meshopt_compression")))
        return refuse_feature(gltf, "meshopt compression", error);
    const size_t start = size_or(stored, "byteOffset", 0), size = size_or(stored, "byteLength", NO_SIZE);
    if (!buffer.bytes || start + size > buffer.size)
        return sw_fail_damaged(error, gltf->bundle.path, "buffer view %zu reaches past the end of its data",
                               to_size(number));
    *view = (sw_mapped_file){buffer.bytes + start, size};
    return true;
}

// These two give 0 for what cannot describe a splat.
static int count_components(const char *type) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (int i = 0; type && i < 4; i++)
        if (strcmp(type, TYPES[i]) == 0) return i + 1;
    return 0;
}

static size_t component_size(size_t type) {
    return type == INT8 || type == UINT8       ? 1
           : type == INT16 || type == UINT16   ? 2
           : type == UINT32 || type == FLOAT32 ? 4
                                               : 0;
}

bool sw_gltf_accessor(sw_gltf *gltf, const json_t *number, sw_accessor *accessor, sw_error *error) {
    constexpr size_t MAX_STRIDE = 4096;
    const json_t *stored = item(gltf, "accessors", to_size(number)),
                 *view_number = json_object_get(stored, "bufferView");
    if (json_object_get(stored, "sparse")) return refuse_feature(gltf, "sparse accessors", error);
    if (stored && !view_number) return refuse_feature(gltf, "an unknown compression, such as Draco", error);
    const size_t type = size_or(stored, "componentType", 0), start = size_or(stored, "byteOffset", 0),
                 count = size_or(stored, "count", NO_SIZE);
    const int components = count_components(json_string_value(json_object_get(stored, "type")));
    const size_t size = components * component_size(type);
    const size_t stride = size_or(item(gltf, "bufferViews", to_size(view_number)), "byteStride", size);
    if (size == 0 || stride < size || stride > MAX_STRIDE || count == 0)
        return fail_on(gltf, "an accessor", error);
    sw_mapped_file view = {};
    if (!sw_gltf_view(gltf, view_number, &view, error)) return false;
    if (start + (count - 1) * stride + size > view.size)
        return sw_fail_damaged(error, gltf->bundle.path, "accessor %zu claims more rows than its data holds",
                               to_size(number));
    *accessor =
        (sw_accessor){view.bytes + start, count,     stride,
                      components,         (int)type, json_is_true(json_object_get(stored, "normalized"))};
    return true;
}

static float read_whole_number(const sw_accessor *accessor, const uint8_t *row, int component) {
    float value, top;
    switch (accessor->type) {
    case INT8: value = SW_LOAD(int8_t, row + component), top = INT8_MAX; break;
    case UINT8: value = row[component], top = UINT8_MAX; break;
    case INT16: value = SW_LOAD(int16_t, row + 2 * component), top = INT16_MAX; break;
    case UINT16: value = SW_LOAD(uint16_t, row + 2 * component), top = UINT16_MAX; break;
    default: value = SW_LOAD(uint32_t, row + 4 * component), top = 0x1p32f;
    }
    return accessor->normalised ? sw_max(value / top, -1) : value;
}

void sw_accessor_read(const sw_accessor *accessor, size_t first, size_t end, void *values, size_t spacing) {
    const sw_accessor from = *accessor; // a copy, which the writes cannot be taken to change
    for (size_t row = first; row < end; row++) {
        const uint8_t *stored = from.bytes + row * from.stride;
        float *value = (float *)((uint8_t *)values + (row - first) * spacing);
        if (from.type == FLOAT32 && from.components == 3) // nearly all of a file
            memcpy(value, stored, 3 * sizeof *value);
        else
            for (int i = 0; i < from.components; i++)
                value[i] = from.type == FLOAT32 ? SW_LOAD(float, stored + 4 * i)
                                                : read_whole_number(&from, stored, i);
    }
}

// Leaves `numbers` as they are if the key is absent.
static bool read_numbers(const json_t *node, const char *key, double *numbers, size_t count) {
    const json_t *array = json_object_get(node, key);
    if (!array) return true;
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(array, i))) return false;
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return json_array_size(array) == count;
}

static bool read_transform(const json_t *node, sw_affine *map) {
    double by_columns[16] = {}, shift[3] = {}, q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (!read_numbers(node, "matrix", by_columns, 16) || !read_numbers(node, "translation", shift, 3) ||
        !read_numbers(node, "rotation", q, 4) || !read_numbers(node, "scale", scale, 3))
        return false;
    if (json_object_get(node, "matrix")) {
        for (int i = 0; i < 12; i++) map->matrix[i % 3][i / 3] = by_columns[i / 3 * 4 + i % 3];
        return true;
    }
    const double twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        map->matrix[i][i] = scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
        map->matrix[j][i] = scale[i] * twice * (q[i] * q[j] + q[k] * q[3]);
        map->matrix[k][i] = scale[i] * twice * (q[i] * q[k] - q[j] * q[3]);
        map->matrix[i][3] = shift[i];
    }
    return isfinite(twice);
}

typedef struct walk {
    const sw_gltf *gltf;
    sw_primitive_visitor *visit;
    void *context;
    bool *seen; // for each node
    size_t primitives;
} walk;

static bool visit_mesh(walk *job, const json_t *mesh, const sw_affine *to_world, sw_error *error) {
    if (!mesh) return fail_on(job->gltf, "a mesh", error);
    const json_t *primitives = json_object_get(mesh, "primitives");
    job->primitives += json_array_size(primitives);
    if (job->primitives > MAX_PRIMITIVES)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s has more than the limit of %zu primitives; merge them, or export it as PLY.",
                       job->gltf->bundle.path, MAX_PRIMITIVES);
    for (size_t i = 0; i < json_array_size(primitives); i++)
        if (!job->visit(job->context, json_array_get(primitives, i), to_world, error)) return false;
    return true;
}

static bool visit_nodes(walk *job, const json_t *numbers, const sw_affine *parent, int depth,
                        sw_error *error) {
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        const size_t number = to_size(json_array_get(numbers, i));
        const json_t *node = item(job->gltf, "nodes", number), *mesh = json_object_get(node, "mesh");
        sw_affine own;
        if (!node || !read_transform(node, &own)) return fail_on(job->gltf, "a node", error);
        if (job->seen[number] || depth == MAX_DEPTH)
            return sw_fail_damaged(error, job->gltf->bundle.path,
                                   "its nodes are not a tree of at most %d levels", MAX_DEPTH);
        job->seen[number] = true;
        const sw_affine to_world = sw_affine_product(parent, &own);
        if (mesh && !visit_mesh(job, item(job->gltf, "meshes", to_size(mesh)), &to_world, error))
            return false;
        if (!visit_nodes(job, json_object_get(node, "children"), &to_world, depth + 1, error)) return false;
    }
    return true;
}

bool sw_gltf_walk(const sw_gltf *gltf, sw_primitive_visitor *visit, void *context, sw_error *error) {
    const json_t *scene = item(gltf, "scenes", size_or(gltf->bundle.index, "scene", 0));
    if (!scene) return fail_on(gltf, "its scene", error);
    SW_AUTO_FREE bool *seen =
        SW_NEW(bool, json_array_size(json_object_get(gltf->bundle.index, "nodes")), error);
    return seen && visit_nodes(&(walk){gltf, visit, context, seen}, json_object_get(scene, "nodes"),
                               &SW_IDENTITY, 0, error);
}
