#include "viewer/paint.h"

#include "core/maths.h"

// Samples lie a hair off the pixels' centres, so that none is on the edge that two triangles share.
constexpr double SAMPLE_X = 0.5 + 1.3e-5;
constexpr double SAMPLE_Y = 0.5 + 0.7e-5;

// Twice the area of the triangle from an edge to a point, with a sign.
static double side_of(sw_point from, sw_point to, double x, double y) {
    return ((double)to.x - from.x) * (y - from.y) - ((double)to.y - from.y) * (x - from.x);
}

// Bilinear, for each of `channels`.
static void sample(const uint8_t *texels, int width, int height, int channels, sw_point at, float *values) {
    const float x = sw_clamp(at.x * width - 0.5f, 0, width - 1),
                y = sw_clamp(at.y * height - 0.5f, 0, height - 1);
    const int left = (int)x, top = (int)y;
    const uint8_t *upper = texels + ((size_t)top * width + left) * channels;
    const uint8_t *lower = upper + (top + 1 < height ? width * channels : 0);
    const int right = left + 1 < width ? channels : 0;
    for (int c = 0; c < channels; c++)
        values[c] = sw_mix(sw_mix(upper[c], upper[c + right], x - left),
                           sw_mix(lower[c], lower[c + right], x - left), y - top) /
                    255;
}

static void paint_pixel(uint8_t pixel[3], const sw_triangle *triangle, const float weight[3]) {
    sw_point texel = {};
    float ink[4] = {}, filter[4] = {1, 1, 1, 1};
    for (int i = 0; i < 3; i++) {
        const sw_corner *corner = &triangle->corner[i];
        texel.x += weight[i] * corner->texel.x, texel.y += weight[i] * corner->texel.y;
        ink[0] += weight[i] * corner->ink.r, ink[1] += weight[i] * corner->ink.g;
        ink[2] += weight[i] * corner->ink.b, ink[3] += weight[i] * corner->ink.a;
    }
    const sw_image *image = triangle->image;
    if (image)
        sample(image->rgb, image->width, image->height, 3, texel, filter);
    else
        sample(triangle->font, triangle->font_size[0], triangle->font_size[1], 1, texel, filter + 3);
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint8_t)(sw_mix(pixel[c], ink[c] * filter[c], ink[3] / 255 * filter[3]) + 0.5f);
}

static void paint(sw_image *target, const sw_triangle *triangle) {
    const sw_point a = triangle->corner[0].at, b = triangle->corner[1].at, c = triangle->corner[2].at;
    const double area = side_of(a, b, c.x, c.y);
    if (!isnormal(area)) return;
    const sw_rect clip = triangle->clip;
    const int left = (int)sw_clamp(sw_max(sw_min(a.x, sw_min(b.x, c.x)), clip.left), 0, target->width);
    const int top = (int)sw_clamp(sw_max(sw_min(a.y, sw_min(b.y, c.y)), clip.top), 0, target->height);
    const float right = sw_min(sw_max(a.x, sw_max(b.x, c.x)), sw_min(clip.left + clip.width, target->width));
    const float bottom =
        sw_min(sw_max(a.y, sw_max(b.y, c.y)), sw_min(clip.top + clip.height, target->height));
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const float weight[] = {side_of(b, c, x + SAMPLE_X, y + SAMPLE_Y) / area,
                                    side_of(c, a, x + SAMPLE_X, y + SAMPLE_Y) / area,
                                    side_of(a, b, x + SAMPLE_X, y + SAMPLE_Y) / area};
            if (weight[0] >= 0 && weight[1] >= 0 && weight[2] >= 0)
                paint_pixel(target->rgb + 3 * ((size_t)y * target->width + x), triangle, weight);
        }
}

void sw_paint_frame(sw_image *target) { sw_ui_each_triangle(paint, target); }
