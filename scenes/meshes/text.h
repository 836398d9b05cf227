// What must be done to an OBJ or STL file before Assimp reads it.
#pragma once

#include "scenes/formats/format.h"

// Fails for a file that ends before its last face does. Assimp would read the rest without a word.
[[nodiscard]] bool sw_obj_check_whole(const sw_source *source, sw_error *error);
[[nodiscard]] bool sw_stl_check_whole(const sw_source *source, sw_error *error);

bool sw_is_text_stl(const sw_source *source);

// The bytes that a binary STL file's header promises. Assimp refuses any padding after them.
size_t sw_binary_stl_size(const sw_mapped_file *file);

// Assimp reads floats, which cannot hold survey coordinates. So this chooses an origin for the lines that
// start with `keyword`, and unless it is zero gives the text relative to it, to be released with free().
[[nodiscard]] bool sw_text_move_to_origin(const sw_source *source, const char *keyword, double origin[3],
                                          char **moved, size_t *size, sw_error *error);

// An OBJ file of one triangle that names the same material files, to be released with free().
[[nodiscard]] char *sw_obj_material_stub(const sw_source *source, size_t *size, sw_error *error);
