// What Assimp does not tell about a glTF file, or does not check. Where `gltf` or `node` is nullptr, as for
// the other formats, there is nothing to tell.
#pragma once

#include "scenes/formats/gltf_file.h"

#include <jansson.h>

// The file's JSON. Fails, naming the cause, if Assimp cannot read its triangles.
[[nodiscard]] json_t *sw_gltf_mesh_index(const sw_source *source, sw_error *error);

// Fails, naming the kind, for textures that Assimp would pass over.
[[nodiscard]] bool sw_gltf_check_textures(const sw_source *source, const json_t *gltf, sw_error *error);

// These follow Assimp's tree of nodes.
const json_t *sw_gltf_root(const json_t *gltf);
const json_t *sw_gltf_child(const json_t *gltf, const json_t *node, size_t child);

// Replaces Assimp's floats, which cannot hold survey coordinates.
void sw_gltf_precise_translation(const json_t *node, double translation[3]);
