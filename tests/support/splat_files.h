// Writers for the splat formats, which share no code with the readers.
#pragma once

#include "scenes/splats.h"
#include "tests/support/bytes.h"

// Splats of a few centimetres in a cube from -1 to 1, with values that every format can hold.
sw_splats *random_splats(size_t count, int sh_degree, uint64_t seed);

bytes ply_file(const sw_splats *splats);
bytes compressed_ply_file(const sw_splats *splats, bool with_colour_ranges);
bytes dot_splat_file(const sw_splats *splats);

// Two sections. At levels 1 and 2 each has full buckets of `bucket_rows` and then partial ones.
bytes ksplat_file(const sw_splats *splats, int level, uint32_t bucket_rows);

typedef struct spz_form {
    uint32_t version;
    uint8_t fraction_bits;
    uint32_t axes; // the code of the axes extension, which follows an unknown one; 0 for no extensions
    bool degree_4; // adds a band to a cloud of degree 3
    bool without_gzip;
} spz_form;

bytes spz_file(const sw_splats *splats, spz_form form);
bytes gzip_file(bytes plain);

typedef enum gltf_form : int {
    GLTF_FLOATS,
    GLTF_QUANTISED,
    GLTF_LOGARITHMS,
    GLTF_EARLY_DRAFT,
    GLTF_SPZ,
    GLTF_FORMS
} gltf_form;

// One mesh for each cloud, used by node i + 1. Node 0 is their parent. `node` has more JSON members for
// each node, such as "\"scale\":[1,2,3],", or is nullptr. The buffer has no URI yet.
typedef struct gltf_parts {
    bytes json, buffer;
} gltf_parts;

gltf_parts gltf_files(const sw_splats *const *clouds, size_t count, const char *const *node, gltf_form form);

// These release the parts.
bytes glb_file(gltf_parts parts);
bytes embedded_gltf_file(gltf_parts parts);

constexpr int SOG_FILES = 8;
extern const char *const SOG_NAMES[SOG_FILES]; // meta.json is the first

// Only the first 65,536 splats keep their own harmonics.
void sog_files(const sw_splats *splats, int version, bytes file[SOG_FILES]);
bytes sog_zip(const sw_splats *splats, int version, bool deflated);
