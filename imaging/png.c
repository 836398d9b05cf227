#include "core/error.h"
#include "core/files.h"
#include "imaging/image.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

typedef enum pixel_kind : int { RGB8, GREY16 } pixel_kind;

static size_t row_size(pixel_kind kind, int width) { return (size_t)width * (kind == RGB8 ? 3 : 2); }

// One file on its way in or out. libpng reports failure by a long jump, so all that must be released
// lives here, in a frame that the jump does not cross.
typedef struct transfer {
    const char *path;
    sw_error *error;
    png_structp png;
    png_infop info;
    uint8_t *output; // the encoded file, or the decoded pixels
    size_t capacity;
    size_t position; // bytes of the file done
    sw_mapped_file input;
} transfer;

static void ignore_warning(png_structp, const char *) {}

static void give_up_writing(png_structp png, const char *cause) {
    const transfer *file = png_get_error_ptr(png);
    sw_error_set(file->error, SW_NO_MEMORY, "Cannot write %s: %s.", file->path, cause);
    png_longjmp(png, 1);
}

static void append(png_structp png, uint8_t *bytes, size_t size) {
    transfer *file = png_get_io_ptr(png);
    if (!SW_RESERVE(file->output, file->capacity, file->position + size, file->error)) png_longjmp(png, 1);
    memcpy(file->output + file->position, bytes, size);
    file->position += size;
}

static void skip_flush(png_structp) {}

static bool encode(transfer *file, pixel_kind kind, const uint8_t *pixels, int width, int height) {
    file->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, file, give_up_writing, ignore_warning);
    file->info = png_create_info_struct(file->png);
    if (!file->info) return sw_fail(file->error, SW_NO_MEMORY, "Out of memory.");
    if (setjmp(png_jmpbuf(file->png))) return false;
    png_set_write_fn(file->png, file, append, skip_flush);
    // Photographs hold few long repeats, so one predictor and run lengths pack them as well as a search.
    png_set_filter(file->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_strategy(file->png, Z_RLE);
    png_set_IHDR(file->png, file->info, width, height, kind == RGB8 ? 8 : 16,
                 kind == RGB8 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(file->png, file->info);
    png_set_swap(file->png);
    for (int y = 0; y < height; y++) png_write_row(file->png, pixels + y * row_size(kind, width));
    png_write_end(file->png, nullptr);
    return true;
}

static bool write_png(const char *path, pixel_kind kind, const void *pixels, int width, int height,
                      sw_error *error) {
    transfer file = {.path = path, .error = error};
    const bool written = sw_image_check_size(width, height, error) &&
                         encode(&file, kind, pixels, width, height) &&
                         sw_file_write(path, file.output, file.position, error);
    png_destroy_write_struct(&file.png, &file.info);
    free(file.output);
    return written;
}

bool sw_png_write(const char *path, const uint8_t *rgb, int width, int height, sw_error *error) {
    return write_png(path, RGB8, rgb, width, height, error);
}

bool sw_png_write_grey16(const char *path, const uint16_t *grey, int width, int height, sw_error *error) {
    return write_png(path, GREY16, grey, width, height, error);
}

static void give_up_reading(png_structp png, const char *cause) {
    const transfer *file = png_get_error_ptr(png);
    sw_error_set(file->error, SW_BAD_INPUT, "Cannot read %s as a PNG picture: %s.", file->path, cause);
    png_longjmp(png, 1);
}

static void take(png_structp png, uint8_t *bytes, size_t size) {
    transfer *file = png_get_io_ptr(png);
    if (size > file->input.size - file->position) png_error(png, "it is cut off");
    memcpy(bytes, file->input.bytes + file->position, size);
    file->position += size;
}

static void ask_for(const transfer *file, pixel_kind kind) {
    if (kind == GREY16) {
        if (png_get_color_type(file->png, file->info) != PNG_COLOR_TYPE_GRAY ||
            png_get_bit_depth(file->png, file->info) != 16)
            png_error(file->png, "it is not 16-bit grey");
        png_set_swap(file->png);
        return;
    }
    png_set_expand(file->png);
    png_set_scale_16(file->png);
    png_set_gray_to_rgb(file->png);
    png_set_strip_alpha(file->png);
}

static bool decode(transfer *file, pixel_kind kind, int *width, int *height) {
    file->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, file, give_up_reading, ignore_warning);
    file->info = png_create_info_struct(file->png);
    if (!file->info) return sw_fail(file->error, SW_NO_MEMORY, "Out of memory.");
    if (setjmp(png_jmpbuf(file->png))) return false;
    png_set_read_fn(file->png, file, take);
    png_read_info(file->png, file->info);
    *width = (int)png_get_image_width(file->png, file->info);
    *height = (int)png_get_image_height(file->png, file->info);
    if (*width > SW_MAX_PICTURE_SIDE || *height > SW_MAX_PICTURE_SIDE)
        return sw_fail(file->error, SW_BAD_INPUT, "%s is %d x %d pixels; the longest side allowed is %d.",
                       file->path, *width, *height, SW_MAX_PICTURE_SIDE);
    ask_for(file, kind);
    file->output = sw_allocate(*height, row_size(kind, *width), file->error);
    if (!file->output) return false;
    const int passes = png_set_interlace_handling(file->png);
    png_read_update_info(file->png, file->info);
    for (int row = 0; row < passes * *height; row++)
        png_read_row(file->png, file->output + row % *height * row_size(kind, *width), nullptr);
    png_read_end(file->png, nullptr);
    return true;
}

static void *decode_png(const char *name, sw_mapped_file input, pixel_kind kind, int *width, int *height,
                        sw_error *error) {
    transfer file = {.path = name, .error = error, .input = input};
    if (!decode(&file, kind, width, height)) free(SW_TAKE(file.output));
    png_destroy_read_struct(&file.png, &file.info, nullptr);
    return file.output;
}

sw_image *sw_png_decode(const char *name, const uint8_t *png, size_t size, sw_error *error) {
    SW_AUTO(sw_image) *image = SW_NEW(sw_image, 1, error);
    if (!image) return nullptr;
    image->rgb = decode_png(name, (sw_mapped_file){png, size}, RGB8, &image->width, &image->height, error);
    return image->rgb ? SW_TAKE(image) : nullptr;
}

sw_image *sw_png_read(const char *path, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    return sw_file_map(path, &file, error) ? sw_png_decode(path, file.bytes, file.size, error) : nullptr;
}

sw_grey16_image *sw_png_read_grey16(const char *path, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    SW_AUTO(sw_grey16_image) *image = SW_NEW(sw_grey16_image, 1, error);
    if (!image || !sw_file_map(path, &file, error)) return nullptr;
    image->grey = decode_png(path, file, GREY16, &image->width, &image->height, error);
    return image->grey ? SW_TAKE(image) : nullptr;
}
