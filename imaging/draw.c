#include "core/maths.h"
#include "splatwing/image.h"

#include <string.h>

static void blend(uint8_t pixel[3], sw_rgb colour, float cover) {
    const uint8_t paint[3] = {colour.r, colour.g, colour.b};
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)lrintf(sw_mix(pixel[channel], paint[channel], cover));
}

// The first pixel whose centre is at or past `position`, within 0..side.
static int pixel_from(float position, int side) { return (int)ceilf(sw_clamp(position - 0.5f, 0, side)); }

void sw_image_line(sw_image *image, float from_x, float from_y, float to_x, float to_y, float thickness,
                   sw_rgb colour) {
    if (!isfinite(from_x + from_y + to_x + to_y + thickness) || thickness <= 0) return;
    const sw_vec3 from = {from_x, from_y, 0}, along = {to_x - from_x, to_y - from_y, 0};
    const float reach = thickness / 2 + 0.5f, length_squared = sw_max(sw_dot(along, along), 1e-12f);
    const int bottom = pixel_from(sw_max(from_y, to_y) + reach, image->height);
    for (int y = pixel_from(sw_min(from_y, to_y) - reach, image->height); y < bottom; y++) {
        // Only the stretch of the line within reach of this row can touch it.
        const float centre_y = y + 0.5f;
        const float enter = along.y != 0 ? sw_clamp((centre_y - reach - from_y) / along.y, 0, 1) : 0;
        const float leave = along.y != 0 ? sw_clamp((centre_y + reach - from_y) / along.y, 0, 1) : 1;
        const float enter_x = from_x + enter * along.x, leave_x = from_x + leave * along.x;
        const int right = pixel_from(sw_max(enter_x, leave_x) + reach, image->width);
        for (int x = pixel_from(sw_min(enter_x, leave_x) - reach, image->width); x < right; x++) {
            const sw_vec3 offset = sw_sub((sw_vec3){x + 0.5f, centre_y, 0}, from);
            const float nearest = sw_clamp(sw_dot(offset, along) / length_squared, 0, 1);
            const float cover = reach - sw_distance(offset, sw_scale(along, nearest));
            blend(image->rgb + 3 * ((size_t)y * image->width + x), colour,
                  sw_clamp(cover, 0, sw_min(thickness, 1)));
        }
    }
}

void sw_image_dot(sw_image *image, float x, float y, float radius, sw_rgb colour) {
    sw_image_line(image, x, y, x, y, 2 * radius, colour);
}

void sw_image_paste(sw_image *image, const sw_image *picture, int left, int top) {
    if (left >= image->width || top >= image->height) return;
    const int first = sw_max_int(left, 0), end = sw_min_int(left + picture->width, image->width);
    const int bottom = sw_min_int(top + picture->height, image->height);
    for (int y = sw_max_int(top, 0); y < bottom && first < end; y++)
        memcpy(image->rgb + 3 * ((size_t)y * image->width + first),
               picture->rgb + 3 * ((size_t)(y - top) * picture->width + (first - left)),
               3 * (size_t)(end - first));
}
