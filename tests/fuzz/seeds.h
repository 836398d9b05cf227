// Valid inputs for each fuzz target, numbered from 0. After the last comes an empty one.
#pragma once

#include "tests/support/bytes.h"

// An input is one or more files, with this between them. An empty one is not written.
#define NEXT_FILE "<next file>"

bytes sog_seed(int number);
bytes ply_seed(int number);
bytes spz_seed(int number);
bytes ksplat_seed(int number);
bytes gltf_seed(int number);
bytes scans_seed(int number);
bytes cameras_seed(int number);
