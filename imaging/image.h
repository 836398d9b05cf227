// What the rooms share about pictures beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/image.h"

SW_DEFINE_AUTO(sw_image, sw_image_destroy)
SW_DEFINE_AUTO(sw_grey16_image, sw_grey16_image_destroy)

[[nodiscard]] bool sw_image_check_size(int width, int height, sw_error *error);
