// A checksum of a whole file, as its last 32 bytes: "splatwing-xxh3:", the XXH3 of all before it in sixteen
// hexadecimal digits, and a line feed. HDF5 takes no notice of what follows its own data.
#pragma once

#include "splatwing/base.h"

// Appends it to a file that is open for reading and writing. Returns errno's value, or 0.
[[nodiscard]] int sw_seal_append(int descriptor);

// Reads the whole file.
[[nodiscard]] bool sw_seal_check(const char *path, sw_error *error);
