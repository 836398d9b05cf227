#include "scenes/meshes/texture.h"

#include "core/error.h"
#include "imaging/image.h"
#include "scenes/meshes/cloud.h"

static sw_image *decode(const sw_mapped_file *file, const char *name, sw_error *error) {
    static const char *const UNREAD[][2] = {{"\xabKTX", "Basis-compressed or other KTX"},
                                            {"sB", "Basis-compressed"},
                                            {"RIFF", "WebP"},
                                            {"DDS ", "DDS"},
                                            {"BM", "BMP"},
                                            {"II*", "TIFF"},
                                            {"MM", "TIFF"},
                                            {"v/1", "OpenEXR"},
                                            {"", "empty, damaged or unknown"}};
    if (sw_starts_with(file, "\x89PNG")) return sw_png_decode(name, file->bytes, file->size, error);
    if (sw_starts_with(file, "\xff\xd8")) return sw_jpeg_decode_any(name, file->bytes, file->size, error);
    size_t kind = 0;
    while (kind + 1 < SW_COUNT(UNREAD) && !sw_starts_with(file, UNREAD[kind][0])) kind++;
    sw_error_set(error, SW_BAD_INPUT, "Cannot read %s (%s); give a copy with JPEG or PNG textures.", name,
                 UNREAD[kind][1]);
    return nullptr;
}

static const uint8_t *texel_at(const sw_image *texture, int x, int y) {
    return texture->rgb + 3 * ((size_t)y * texture->width + x);
}

static sw_image *halved(const sw_image *whole, sw_error *error) {
    sw_image *half = sw_image_create(whole->width / 2, whole->height / 2, (sw_rgb){}, error);
    if (!half) return nullptr;
    uint8_t *value = half->rgb;
    for (int y = 0; y < half->height; y++)
        for (int x = 0; x < half->width; x++) {
            const uint8_t *top = texel_at(whole, 2 * x, 2 * y), *bottom = texel_at(whole, 2 * x, 2 * y + 1);
            for (int i = 0; i < 3; i++) *value++ = (top[i] + top[i + 3] + bottom[i] + bottom[i + 3] + 2) / 4;
        }
    return half;
}

sw_image *sw_texture_decode(const sw_texture_file *file, const char *path, double most_texels,
                            sw_error *error) {
    SW_AUTO_FREE char *name = file->name[0] == '*'
                                  ? sw_format(error, "an embedded texture of %s", path)
                                  : sw_format(error, "the texture %s of %s", file->name, path);
    sw_image *texture = name ? decode(&(sw_mapped_file){file->bytes, file->size}, name, error) : nullptr;
    while (texture && texture->width > 1 && texture->height > 1 &&
           (double)texture->width * texture->height > most_texels) {
        SW_AUTO(sw_image) *whole = texture;
        texture = halved(whole, error);
    }
    return texture;
}

// The two texels around a coordinate, and the share of the way from one to the other.
static float find_texels(float coordinate, sw_wrap wrap, int size, int texel[2]) {
    if (!(coordinate >= 0 && coordinate <= 1)) {
        if (wrap == SW_REPEAT) coordinate -= floorf(coordinate);
        if (wrap == SW_MIRROR) coordinate = fabsf(coordinate - 2 * floorf(coordinate / 2 + 0.5f));
    }
    const float at = sw_clamp(coordinate * size - 0.5f, 0, size - 1);
    texel[0] = (int)at;
    texel[1] = sw_min_int(texel[0] + 1, size - 1);
    return at - texel[0];
}

static sw_vec3 colour_at(const sw_image *texture, int x, int y) {
    const uint8_t *texel = texel_at(texture, x, y);
    return sw_from_rgb((sw_rgb){texel[0], texel[1], texel[2]});
}

sw_vec3 sw_texture_colour(const sw_image *texture, const sw_wrap wrap[2], const float uv[2]) {
    int x[2], y[2];
    const float across = find_texels(uv[0], wrap[0], texture->width, x);
    const float down = find_texels(uv[1], wrap[1], texture->height, y);
    return sw_lerp(sw_lerp(colour_at(texture, x[0], y[0]), colour_at(texture, x[1], y[0]), across),
                   sw_lerp(colour_at(texture, x[0], y[1]), colour_at(texture, x[1], y[1]), across), down);
}
