// Niantic's SPZ: an array of bytes for each attribute, under gzip (versions 1 to 3) or zstd (version 4).
#pragma once

#include "scenes/formats/format.h"

// Reads only the header. `path` is for messages.
[[nodiscard]] bool sw_spz_measure(const char *path, sw_mapped_file file, size_t *count, int *sh_degree,
                                  sw_error *error);

// Fills as many splats as the file holds, from `first` on, and says what it knows of antialiasing and up.
// The cloud's degree must be at least the file's.
[[nodiscard]] bool sw_spz_decode(const char *path, sw_mapped_file file, sw_splats *splats, size_t first,
                                 const sw_work *work, sw_error *error);
