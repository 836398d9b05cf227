#include "core/error.h"
#include "imaging/image.h"

#include <turbojpeg.h>

constexpr int FULL_COLOUR_QUALITY = 90;

typedef void jpeg_codec;
SW_DEFINE_AUTO(jpeg_codec, tjDestroy)

uint8_t *sw_jpeg_encode(const uint8_t *rgb, int width, int height, int quality, size_t *size,
                        sw_error *error) {
    if (!sw_image_check_size(width, height, error)) return nullptr;
    if (quality < 1 || quality > 100) {
        sw_error_set(error, SW_BAD_ARGUMENT, "The JPEG quality is %d; it must be 1 to 100.", quality);
        return nullptr;
    }
    const int sampling = quality >= FULL_COLOUR_QUALITY ? TJSAMP_444 : TJSAMP_420;
    unsigned long length = tjBufSize(width, height, sampling);
    SW_AUTO_FREE uint8_t *jpeg = SW_NEW(uint8_t, length, error);
    if (!jpeg) return nullptr;
    SW_AUTO(jpeg_codec) *codec = tjInitCompress();
    if (!codec || tjCompress2(codec, rgb, width, 0, height, TJPF_RGB, &jpeg, &length, sampling, quality,
                              TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0) {
        sw_error_set(error, SW_NO_MEMORY, "Cannot encode a JPEG picture: %s.", tjGetErrorStr2(codec));
        return nullptr;
    }
    *size = length;
    uint8_t *whole = SW_TAKE(jpeg), *trimmed = realloc(whole, length);
    return trimmed ? trimmed : whole;
}

static bool damaged(jpeg_codec *codec, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "A JPEG picture is damaged: %s.", tjGetErrorStr2(codec));
}

bool sw_jpeg_decode(const uint8_t *jpeg, size_t size, uint8_t *rgb, int width, int height, sw_error *error) {
    SW_AUTO(jpeg_codec) *codec = tjInitDecompress();
    if (!codec) return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    int found_width = 0, found_height = 0, sampling, colour_space;
    if (tjDecompressHeader3(codec, jpeg, size, &found_width, &found_height, &sampling, &colour_space) != 0)
        return damaged(codec, error);
    if (found_width != width || found_height != height)
        return sw_fail(error, SW_BAD_INPUT, "A JPEG picture is %d x %d pixels, where %d x %d were expected.",
                       found_width, found_height, width, height);
    return tjDecompress2(codec, jpeg, size, rgb, width, 0, height, TJPF_RGB,
                         TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) == 0 ||
           damaged(codec, error);
}

sw_image *sw_jpeg_decode_any(const char *name, const uint8_t *jpeg, size_t size, sw_error *error) {
    SW_AUTO(jpeg_codec) *codec = tjInitDecompress();
    int width = 0, height = 0, sampling, colour_space;
    // A header that cannot be read leaves a size that is refused.
    if (codec) tjDecompressHeader3(codec, jpeg, size, &width, &height, &sampling, &colour_space);
    SW_AUTO(sw_image) *image = sw_image_create(width, height, (sw_rgb){}, error);
    if (image && sw_jpeg_decode(jpeg, size, image->rgb, width, height, error)) return SW_TAKE(image);
    if (error->status != SW_NO_MEMORY)
        sw_error_set(error, SW_BAD_INPUT,
                     "Cannot read %s: this JPEG picture is damaged, cut off, or longer than %d pixels; "
                     "export or copy it again.",
                     name, SW_MAX_PICTURE_SIDE);
    return nullptr;
}
