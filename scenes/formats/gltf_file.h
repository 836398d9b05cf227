// The glTF container, as JSON or GLB: buffers, accessors and the tree of nodes. It knows nothing of splats.
#pragma once

#include "scenes/formats/bundle.h"
#include "scenes/formats/transform.h"

typedef struct sw_gltf {
    sw_bundle bundle;
    sw_mapped_file chunk; // a GLB file's own buffer
    sw_member *buffer;    // (buffers) loaded on first use
    size_t buffers;
} sw_gltf;

// An array of numbers, all of which lie inside their buffer.
typedef struct sw_accessor {
    const uint8_t *bytes; // nullptr where there is none
    size_t count, stride;
    int components, type;
    bool normalised;
} sw_accessor;

// The file's JSON, if it is GLB; else all of it.
sw_mapped_file sw_gltf_text(const sw_mapped_file *file);

// Close the file even if this fails.
[[nodiscard]] bool sw_gltf_open(sw_gltf *gltf, const sw_source *source, sw_error *error);
void sw_gltf_close(sw_gltf *gltf);

// `number` is the JSON value that refers to the view or accessor.
[[nodiscard]] bool sw_gltf_view(sw_gltf *gltf, const json_t *number, sw_mapped_file *view, sw_error *error);
[[nodiscard]] bool sw_gltf_accessor(sw_gltf *gltf, const json_t *number, sw_accessor *accessor,
                                    sw_error *error);

// Writes the components of rows `first` to `end` - 1, with `spacing` bytes from one row's to the next's.
void sw_accessor_read(const sw_accessor *accessor, size_t first, size_t end, void *values, size_t spacing);

typedef bool sw_primitive_visitor(void *context, const json_t *primitive, const sw_affine *to_world,
                                  sw_error *error);

// Visits each primitive of each node in the default scene.
[[nodiscard]] bool sw_gltf_walk(const sw_gltf *gltf, sw_primitive_visitor *visit, void *context,
                                sw_error *error);

// Turns "%20" into a space, and so on.
void sw_gltf_decode_uri(char *uri);
