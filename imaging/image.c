#include "imaging/image.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

bool sw_image_check_size(int width, int height, sw_error *error) {
    if (width >= 1 && height >= 1 && width <= SW_MAX_PICTURE_SIDE && height <= SW_MAX_PICTURE_SIDE)
        return true;
    return sw_fail(error, SW_BAD_ARGUMENT, "A picture cannot be %d x %d pixels; each side must be 1 to %d.",
                   width, height, SW_MAX_PICTURE_SIDE);
}

sw_image *sw_image_create(int width, int height, sw_rgb background, sw_error *error) {
    if (!sw_image_check_size(width, height, error)) return nullptr;
    SW_AUTO(sw_image) *image = SW_NEW(sw_image, 1, error);
    if (!image) return nullptr;
    const size_t pixels = (size_t)width * height;
    *image = (sw_image){width, height, SW_NEW(uint8_t, 3 * pixels, error)};
    if (!image->rgb) return nullptr;
    for (size_t pixel = 0; pixel < pixels; pixel++) memcpy(image->rgb + 3 * pixel, &background, 3);
    return SW_TAKE(image);
}

void sw_image_destroy(sw_image *image) {
    if (image) free(image->rgb);
    free(image);
}

void sw_grey16_image_destroy(sw_grey16_image *image) {
    if (image) free(image->grey);
    free(image);
}

double sw_psnr(const uint8_t *a, const uint8_t *b, size_t count) {
    uint64_t squares = 0;
    for (size_t i = 0; i < count; i++) squares += (unsigned)((a[i] - b[i]) * (a[i] - b[i]));
    return squares ? 10 * log10(255.0 * 255.0 * (double)count / (double)squares) : INFINITY;
}
