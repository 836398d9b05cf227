// A mesh's pictures, decoded.
#pragma once

#include "scenes/meshes/mesh.h"

// Decodes a JPEG or PNG texture of the mesh at `path`, halving it until it has `most_texels` at most.
[[nodiscard]] sw_image *sw_texture_decode(const sw_texture_file *file, const char *path, double most_texels,
                                          sw_error *error);

// sRGB, interpolated.
sw_vec3 sw_texture_colour(const sw_image *texture, const sw_wrap wrap[2], const float uv[2]);
