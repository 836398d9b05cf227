#include "core/files.h"
#include "core/random.h"
#include "imaging/image.h"
#include "tests/support/check.h"

#include <png.h>

constexpr int WIDTH = 61;
constexpr int HEIGHT = 37;
constexpr int PIXELS = WIDTH * HEIGHT;
constexpr sw_rgb BLACK = {};
constexpr sw_rgb WHITE = {255, 255, 255};

static sw_error error;

static sw_image *gradient(void) {
    sw_image *image = sw_image_create(WIDTH, HEIGHT, BLACK, &error);
    assert_ok(image, error);
    for (int i = 0; i < 3 * PIXELS; i++) image->rgb[i] = i / 3 % WIDTH * (i % 3 + 1) + i / (3 * WIDTH);
    return image;
}

TEST(png_keeps_every_value) {
    SW_AUTO(sw_image) *image = gradient();
    const char *path = scratch_path("colour.png");
    assert_ok(sw_png_write(path, image->rgb, WIDTH, HEIGHT, &error), error);
    SW_AUTO(sw_image) *read = sw_png_read(path, &error);
    assert_ok(read, error);
    assert_true(read->width == WIDTH && read->height == HEIGHT);
    assert_memory_equal(read->rgb, image->rgb, 3 * (size_t)PIXELS);
    assert_refused(sw_png_read_grey16(path, &error), error, "not 16-bit grey");
}

TEST(depth_png_has_the_standard_byte_order) {
    uint16_t grey[PIXELS], seen[PIXELS];
    sw_random random = {1};
    for (int i = 0; i < PIXELS; i++) grey[i] = (uint16_t)sw_random_bits(&random);
    const char *path = scratch_path("depth.png");
    assert_ok(sw_png_write_grey16(path, grey, WIDTH, HEIGHT, &error), error);
    png_image plain = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&plain, path));
    assert_true(png_image_finish_read(&plain, nullptr, seen, 0, nullptr));
    assert_memory_equal(seen, grey, sizeof grey);
    SW_AUTO(sw_grey16_image) *read = sw_png_read_grey16(path, &error);
    assert_ok(read, error);
    assert_memory_equal(read->grey, grey, sizeof grey);
}

TEST(grey_png_with_alpha_is_read_as_rgb) {
    png_image plain = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_GA};
    const char *path = scratch_path("alpha.png");
    assert_true(png_image_write_to_file(&plain, path, 0, (uint8_t[]){10, 255, 200, 9}, 0, nullptr));
    SW_AUTO(sw_image) *read = sw_png_read(path, &error);
    assert_ok(read, error);
    assert_memory_equal(read->rgb, ((uint8_t[]){10, 10, 10, 200, 200, 200}), 6);
}

TEST(bad_png_files_are_refused) {
    SW_AUTO(sw_image) *image = gradient();
    const char *path = scratch_path("whole.png"), *cut = scratch_path("cut.png");
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    assert_ok(sw_png_write(path, image->rgb, WIDTH, HEIGHT, &error) && sw_file_map(path, &file, &error),
              error);
    for (size_t size = 0; size < file.size; size += file.size / 7) {
        assert_ok(sw_file_write(cut, file.bytes, size, &error), error);
        assert_refused(sw_png_read(cut, &error), error, "cut off");
    }
    assert_ok(sw_file_write(cut, image->rgb, 100, &error), error);
    assert_refused(sw_png_read(cut, &error), error, "Not a PNG");
    assert_refused(sw_png_write(scratch_path("none/a.png"), image->rgb, 1, 1, &error), error, "Cannot write");
    assert_refused(sw_png_write(path, image->rgb, 0, 1, &error), error, "each side");
}

TEST(jpeg_gets_truer_and_larger_with_quality) {
    SW_AUTO(sw_image) *image = gradient();
    uint8_t decoded[3 * PIXELS];
    size_t last_size = 0;
    double last_psnr = 30;
    for (int quality = 35; quality <= 95; quality += 30) {
        size_t size;
        SW_AUTO_FREE uint8_t *jpeg = sw_jpeg_encode(image->rgb, WIDTH, HEIGHT, quality, &size, &error);
        assert_ok(jpeg && sw_jpeg_decode(jpeg, size, decoded, WIDTH, HEIGHT, &error), error);
        const double psnr = sw_psnr(decoded, image->rgb, sizeof decoded);
        assert_true(size > last_size && psnr > last_psnr);
        last_size = size;
        last_psnr = psnr;
        assert_refused(sw_jpeg_decode(jpeg, size - 30, decoded, WIDTH, HEIGHT, &error), error, "damaged");
        assert_refused(sw_jpeg_decode(jpeg, size, decoded, 8, 8, &error), error, "61 x 37");
    }
    assert_refused(sw_jpeg_encode(image->rgb, WIDTH, HEIGHT, 0, &last_size, &error), error, "1 to 100");
}

TEST(psnr_follows_its_definition) {
    const uint8_t a[] = {0, 100, 255, 7}, b[] = {1, 99, 254, 8};
    assert_near(sw_psnr(a, b, 4), 48.1308, 1e-4);
    assert_true(sw_psnr(a, a, 4) == INFINITY);
}

// Pixels' worth of white in the picture, which is then wiped.
static double take_ink(sw_image *image) {
    double ink = 0;
    for (int i = 0; i < 3 * PIXELS; i++) {
        ink += image->rgb[i] / (3 * 255.0);
        image->rgb[i] = 0;
    }
    return ink;
}

TEST(shapes_cover_their_area_and_are_clipped) {
    SW_AUTO(sw_image) *image = sw_image_create(WIDTH, HEIGHT, BLACK, &error);
    SW_AUTO(sw_image) *patch = sw_image_create(5, 4, WHITE, &error);
    assert_ok(image && patch, error);
    sw_image_dot(image, 20.3f, 18.6f, 8, WHITE);
    assert_near(take_ink(image), M_PI * 64, 1);
    sw_image_dot(image, 0, 0, 8, WHITE);
    assert_near(take_ink(image), M_PI * 16, 0.5);
    sw_image_line(image, 50, 5, 10, 30, 2, WHITE);
    assert_near(take_ink(image), 2 * hypot(40, 25) + M_PI, 1);
    sw_image_line(image, -1e4f, 9, 1e4f, 9, 3, WHITE);
    assert_near(take_ink(image), 3 * WIDTH, 0.5);
    sw_image_line(image, NAN, 9, 5, 9, 3, WHITE);
    sw_image_paste(image, patch, -2, HEIGHT - 1);
    sw_image_paste(image, patch, -9, 3);
    assert_int_equal(image->rgb[3 * (HEIGHT - 1) * WIDTH], 255);
    assert_near(take_ink(image), 3, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_value),
        cmocka_unit_test(depth_png_has_the_standard_byte_order),
        cmocka_unit_test(grey_png_with_alpha_is_read_as_rgb),
        cmocka_unit_test(bad_png_files_are_refused),
        cmocka_unit_test(jpeg_gets_truer_and_larger_with_quality),
        cmocka_unit_test(psnr_follows_its_definition),
        cmocka_unit_test(shapes_cover_their_area_and_are_clipped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
