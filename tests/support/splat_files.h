// Writers for the splat formats, which share no code with the readers.
#pragma once

#include "scenes/splats.h"
#include "tests/support/bytes.h"

// Splats of a few centimetres in a cube from -1 to 1, with values that every format can hold.
sw_splats *random_splats(size_t count, int sh_degree, uint64_t seed);

bytes ply_file(const sw_splats *splats);

constexpr int SOG_FILES = 8;
extern const char *const SOG_NAMES[SOG_FILES]; // meta.json is the first

// Only the first 65,536 splats keep their own harmonics.
void sog_files(const sw_splats *splats, int version, bytes file[SOG_FILES]);
bytes sog_zip(const sw_splats *splats, int version, bool deflated);
