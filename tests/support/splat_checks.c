#include "tests/support/splat_checks.h"

#include "core/maths.h"
#include "splatwing/renderer.h"
#include "tests/support/check.h"

sw_splats *read_as(const char *name, bytes file, sw_error *error) {
    const char *path = scratch_path("%s", name);
    save_bytes(path, file.data, file.size);
    release_bytes(&file);
    return sw_splats_read(path, 0, nullptr, error);
}

static void find_covariance(const sw_splat *splat, const sw_vec3 *columns, double covariance[9]) {
    const sw_vec3 own[3] = {{.x = splat->sigma.x}, {.y = splat->sigma.y}, {.z = splat->sigma.z}};
    for (int i = 0; i < 3; i++) {
        sw_vec3 v = sw_rotate(splat->rotation, own[i]);
        if (columns)
            v = sw_add_scaled(sw_add_scaled(sw_scale(columns[0], v.x), columns[1], v.y), columns[2], v.z);
        const double axis[3] = {v.x, v.y, v.z};
        for (int k = 0; k < 9; k++) covariance[k] += axis[k / 3] * axis[k % 3];
    }
}

double shape_error(const sw_splat *got, const sw_splat *wanted, const sw_vec3 *columns) {
    double first[9] = {}, second[9] = {}, largest = 0;
    find_covariance(got, nullptr, first);
    find_covariance(wanted, columns, second);
    for (int k = 0; k < 9; k++) largest = fmax(largest, fabs(first[k] - second[k]));
    return largest / (second[0] + second[4] + second[8]);
}

constexpr int SIDE = 96; // px

static void draw(const sw_splats *splats, sw_pose view, sw_frames frames) {
    sw_error error;
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 60);
    sw_renderer *renderer = sw_renderer_create(
        splats, &(sw_renderer_def){SW_DEVICE_CPU, .full_detail = true, .threads = 1}, &error);
    assert_ok(renderer && sw_render(renderer, &camera, &view, 1, &frames, &error), error);
    sw_renderer_destroy(renderer);
}

double picture_likeness(const sw_splats *first, sw_pose first_view, const sw_splats *second,
                        sw_pose second_view) {
    uint8_t rgb[2][SIDE * SIDE * 3];
    draw(first, first_view, (sw_frames){rgb[0]});
    draw(second, second_view, (sw_frames){rgb[1]});
    double squares = 0, brightness = 0;
    for (size_t i = 0; i < sizeof *rgb; i++) {
        squares += sw_square(rgb[0][i] - rgb[1][i]);
        brightness += rgb[0][i];
    }
    assert_between(brightness / sizeof *rgb, 10, 250); // blank pictures are alike too
    return 10 * log10(255. * 255 * sizeof *rgb / squares);
}
