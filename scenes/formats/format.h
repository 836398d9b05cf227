// What a file format must provide. Each is a file in this folder and a row of the table in scenes/read.c.
#pragma once

#include "core/files.h"
#include "core/maths.h"
#include "scenes/splats.h"

#include <xxhash.h>

constexpr char SW_READING_STAGE[] = "Reading splats";
constexpr float SW_SH_CONSTANT = 0.28209479177387814f;
constexpr sw_vec3 SW_COLMAP_UP = {0, -1, 0}; // which most trainers and converters keep

// The colour that the constant spherical harmonic gives.
static inline float sw_colour_from_dc(float dc) { return 0.5f + SW_SH_CONSTANT * dc; }

static inline float sw_opacity_from_logit(float logit) { return 1 / (1 + sw_exp(-logit)); }

// The file that a scene is read from, or that lists its other files.
typedef struct sw_source {
    char *path;
    sw_mapped_file file;
    int level;
} sw_source;

typedef struct sw_splat_format {
    bool (*recognise)(const sw_source *source);
    // Gives every row as it is stored. The caller drops the invalid ones and normalises rotations.
    sw_splats *(*read)(const sw_source *source, const sw_work *work, sw_error *error);
    // Adds the files that `read` would open besides the source itself. May be nullptr.
    bool (*hash_other_files)(const sw_source *source, XXH3_state_t *hash, sw_error *error);
    bool has_levels;
    bool stores_logarithms; // of scales
} sw_splat_format;

extern const sw_splat_format sw_ply_format, sw_compressed_ply_format, sw_sog_format, sw_streamed_sog_format,
    sw_spz_format, sw_gltf_format, sw_dot_splat_format, sw_ksplat_format;

bool sw_starts_with(const sw_mapped_file *file, const char *text);
bool sw_has_extension(const sw_source *source, const char *extension); // such as ".obj", in any case
sw_mapped_file sw_without_byte_order_mark(sw_mapped_file text);

// Fails for more than SW_MAX_SPLATS.
[[nodiscard]] bool sw_check_splat_count(const char *path, size_t count, sw_error *error);

// Fails also for far more splats than `size` compressed bytes of a real scene could hold.
[[nodiscard]] bool sw_check_compressed_count(const char *path, size_t count, size_t size, sw_error *error);

// Fails for the placeholder that Git leaves in place of a large file.
[[nodiscard]] bool sw_check_not_lfs_pointer(const char *path, const sw_mapped_file *file, sw_error *error);

// Points from all over a file, for the choice of sw_splats.origin.
constexpr size_t SW_ORIGIN_SAMPLES = 255;

typedef struct sw_origin_samples {
    double coordinate[3][SW_ORIGIN_SAMPLES];
    size_t count;
} sw_origin_samples;

// Sampling every this many rows gives no more than SW_ORIGIN_SAMPLES.
static inline size_t sw_origin_stride(size_t rows) { return rows / SW_ORIGIN_SAMPLES + 1; }

// Ignores a point that is not finite, or one too many.
void sw_origin_sample(sw_origin_samples *samples, const double point[3]);

// A round number near the median on each axis where floats would lose precision, and 0 on the others.
void sw_origin_choose(sw_origin_samples *samples, double origin[3]);

// Fails unless `level` is among the scene's `levels`.
[[nodiscard]] bool sw_check_level(const char *name, int level, int levels, sw_error *error);
