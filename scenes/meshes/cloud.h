// Coloured point clouds, and the splats that stand for their surfaces.
#pragma once

#include "scenes/formats/format.h"
#include "splatwing/image.h"

constexpr char SW_READING_POINTS_STAGE[] = "Reading points";

typedef struct sw_point {
    sw_vec3 position;
    sw_vec3 colour; // sRGB
} sw_point;

// What a file's points have in place of a colour.
typedef enum sw_shade : int { SW_NO_SHADE, SW_INTENSITY, SW_COLOUR } sw_shade;

typedef struct sw_cloud {
    sw_point *point; // (count)
    size_t count;
    sw_shade shade;
    double origin[3]; // as in sw_splats
} sw_cloud;

// Makes room for `count` points. Fails, naming `path`, for more than SW_MAX_SPLATS.
[[nodiscard]] bool sw_cloud_reserve(sw_cloud *cloud, const char *path, size_t count, sw_error *error);
void sw_cloud_release(sw_cloud *cloud);

// Brings colours, or intensities, from whatever range the file has to 0..1. If all are black they count as
// none.
void sw_cloud_scale_colours(sw_cloud *cloud);

// Each fills an all-zero cloud, which must be released even on failure. They read `source->file` alone.
[[nodiscard]] bool sw_cloud_read_ply(const sw_source *source, sw_cloud *cloud, const sw_work *work,
                                     sw_error *error);
[[nodiscard]] bool sw_cloud_read_las(const sw_source *source, sw_cloud *cloud, const sw_work *work,
                                     sw_error *error);

// Replaces the points in each 5 mm cell, which must be placed, with their mean.
[[nodiscard]] bool sw_cloud_thin(sw_cloud *cloud, sw_error *error);

// Thins and reorders the cloud. A point that is not placed gives a row of zeros, for the caller to drop.
[[nodiscard]] sw_splats *sw_cloud_to_splats(sw_cloud *cloud, const char *path, const sw_work *work,
                                            sw_error *error);

extern const sw_splat_format sw_las_format, sw_ply_cloud_format;

// Scanners leave NaN, or a huge number, where they measured nothing.
static inline bool sw_is_placed(sw_vec3 position) { return sw_dot(position, position) < 1e24f; }

static inline sw_rgb sw_to_rgb(sw_vec3 colour) {
    return (sw_rgb){(uint8_t)(255 * sw_clamp(colour.x, 0, 1) + 0.5f),
                    (uint8_t)(255 * sw_clamp(colour.y, 0, 1) + 0.5f),
                    (uint8_t)(255 * sw_clamp(colour.z, 0, 1) + 0.5f)};
}

static inline sw_vec3 sw_from_rgb(sw_rgb colour) {
    return sw_scale((sw_vec3){colour.r, colour.g, colour.b}, 1.f / 255);
}

// The brightness of a surface that has no colours. It differs with each axis, whichever of them is up.
static inline float sw_plain_shade(sw_vec3 normal) {
    return 0.42f * sw_square(normal.x) + 0.62f * sw_square(normal.y) + 0.86f * sw_square(normal.z) +
           0.1f * normal.x * normal.y;
}
