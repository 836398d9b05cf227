// Pictures in memory, as PNG and JPEG, and drawing on them. Every call is safe from any thread.
#pragma once

#include "splatwing/base.h"

// Larger pictures are refused, before any memory is taken.
constexpr int SW_MAX_PICTURE_SIDE = 16'384; // px

typedef struct sw_rgb {
    uint8_t r, g, b;
} sw_rgb;

// A picture of the caller's own pixels is written `&(sw_image){width, height, rgb}`.
typedef struct sw_image {
    int width, height; // px
    uint8_t *rgb;      // (height, width, 3) sRGB, from the top left
} sw_image;

typedef struct sw_grey16_image {
    int width, height; // px
    uint16_t *grey;    // (height, width) from the top left
} sw_grey16_image;

[[nodiscard]] sw_image *sw_image_create(int width, int height, sw_rgb background, sw_error *error);
void sw_image_destroy(sw_image *image);
void sw_grey16_image_destroy(sw_grey16_image *image);

// A file gets its name only once it is whole.
[[nodiscard]] bool sw_png_write(const char *path, const uint8_t *rgb, int width, int height, sw_error *error);
[[nodiscard]] bool sw_png_write_grey16(const char *path, const uint16_t *grey, int width, int height,
                                       sw_error *error);

// Reads any PNG as 8-bit RGB. Alpha is left out.
[[nodiscard]] sw_image *sw_png_read(const char *path, sw_error *error);

// Reads a 16-bit grey PNG, such as depth in millimetres, and refuses any other kind.
[[nodiscard]] sw_grey16_image *sw_png_read_grey16(const char *path, sw_error *error);

// `size` bytes of JPEG, to be released with free(). `quality` is 1..100; from 90 up, colour keeps its
// full resolution.
[[nodiscard]] uint8_t *sw_jpeg_encode(const uint8_t *rgb, int width, int height, int quality, size_t *size,
                                      sw_error *error);

// Fills `rgb`. Refuses a damaged picture, and one of another size.
[[nodiscard]] bool sw_jpeg_decode(const uint8_t *jpeg, size_t size, uint8_t *rgb, int width, int height,
                                  sw_error *error);

// Peak signal-to-noise ratio in dB over `count` 8-bit values; infinity where they are all equal.
double sw_psnr(const uint8_t *a, const uint8_t *b, size_t count);

// Drawing is antialiased and clipped to the picture. Lengths are in pixels from the top left corner, so
// the first pixel's centre is (0.5, 0.5).
void sw_image_dot(sw_image *image, float x, float y, float radius, sw_rgb colour);
void sw_image_line(sw_image *image, float from_x, float from_y, float to_x, float to_y, float thickness,
                   sw_rgb colour);
void sw_image_paste(sw_image *image, const sw_image *picture, int left, int top);
