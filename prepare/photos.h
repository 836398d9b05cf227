// Where the photographs behind a capture were taken, from the camera files of COLMAP, Nerfstudio and Inria's
// trainer.
#pragma once

#include "scenes/formats/transform.h"

constexpr size_t SW_MAX_PHOTOS_JSON = 256 << 20; // bytes

// In the coordinates of the capture's file.
typedef struct sw_photo {
    double position[3];
    sw_vec3 right, up; // of the picture, each 1 long
} sw_photo;

typedef struct sw_photos {
    size_t count, capacity;
    sw_photo *photo;
    sw_affine applied;    // transforms.json: from the original frame to that of its poses; else all zero
    double applied_scale; // likewise
    sw_affine training;   // dataparser_transforms.json: from the original frame to the capture's, unscaled
    double units;         // likewise: the capture's units in one original unit; 0 without that file
} sw_photos;

typedef enum sw_photos_format : int {
    SW_PHOTOS_COLMAP_BINARY, // images.bin
    SW_PHOTOS_COLMAP_TEXT,   // images.txt
    SW_PHOTOS_JSON,          // transforms.json, dataparser_transforms.json or cameras.json
} sw_photos_format;

// Adds what one file says to `photos`, which starts all zero and must be released even after a failure.
[[nodiscard]] bool sw_photos_parse(const uint8_t *bytes, size_t size, sw_photos_format format,
                                   const char *name, sw_photos *photos, sw_error *error);

// Reads a camera file, or those of a folder, and fails if there are none.
[[nodiscard]] bool sw_photos_read(const char *path, sw_photos *photos, sw_error *error);

// Reads the camera files that lie where trainers leave them around a capture. There may be none.
[[nodiscard]] bool sw_photos_find(const char *capture, sw_photos *photos, sw_error *error);

void sw_photos_release(sw_photos *photos);
