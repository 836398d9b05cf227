// What the rooms share about pictures beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/image.h"

SW_DEFINE_AUTO(sw_image, sw_image_destroy)
SW_DEFINE_AUTO(sw_grey16_image, sw_grey16_image_destroy)

[[nodiscard]] bool sw_image_check_size(int width, int height, sw_error *error);

// Each decodes a picture of any size from memory. `name` is for messages.
[[nodiscard]] sw_image *sw_png_decode(const char *name, const uint8_t *png, size_t size, sw_error *error);
[[nodiscard]] sw_image *sw_jpeg_decode_any(const char *name, const uint8_t *jpeg, size_t size,
                                           sw_error *error);
