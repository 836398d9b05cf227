// Files and pictures for the tests of meshes and point clouds. A failure ends the test.
#pragma once

#include "core/files.h"
#include "core/maths.h"
#include "scenes/splats.h"
#include "splatwing/renderer.h"
#include "tests/support/bytes.h"
#include "tests/support/check.h"

#include <stdio.h>
#include <string.h>

static inline const char *save_data(const char *name, const void *data, size_t size) {
    const char *path = scratch_path("%s", name);
    save_bytes(path, data, size);
    return path;
}

static inline const char *save_text(const char *name, const char *text) {
    return save_data(name, text, strlen(text));
}

static inline sw_splats *read_splats(const char *path, int threads) {
    sw_error error;
    sw_splats *splats = sw_splats_read(path, 0, &(sw_work){threads}, &error);
    assert_ok(splats, error);
    return splats;
}

constexpr int SIDE = 96; // px

typedef struct picture {
    uint8_t rgb[SIDE][SIDE][3];
} picture;

// From 0.3 m above the plane z = 0, of which it shows 0.6 x 0.6 m, with x to the right and y up.
static inline picture look_down(const sw_splats *splats, float x, float y) {
    sw_error error;
    picture seen;
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 90);
    const sw_pose pose = {{x, y, 0.3f},
                          sw_quat_from_axes((sw_vec3){0, 0, -1}, (sw_vec3){-1, 0, 0}, (sw_vec3){0, 1, 0})};
    sw_renderer *renderer =
        sw_renderer_create(splats, &(sw_renderer_def){SW_DEVICE_CPU, .full_detail = true}, &error);
    assert_ok(renderer && sw_render(renderer, &camera, &pose, 1, &(sw_frames){seen.rgb[0][0]}, &error),
              error);
    sw_renderer_destroy(renderer);
    return seen;
}

// The least opacity in that picture. It paints the splats white.
static inline float least_cover(sw_splats *splats, float x, float y) {
    for (size_t i = 0; i < splats->count; i++)
        memcpy(splats->splat[i].colour, (float[]){1, 1, 1}, sizeof(float[3]));
    const picture seen = look_down(splats, x, y);
    int least = UINT8_MAX;
    for (int i = 0; i < SIDE * SIDE; i++) least = sw_min_int(least, seen.rgb[i / SIDE][i % SIDE][0]);
    return least / 255.f;
}

static inline void assert_threads_change_nothing(const char *path) {
    SW_AUTO(sw_splats) *one = read_splats(path, 1);
    SW_AUTO(sw_splats) *three = read_splats(path, 3);
    assert_int_equal(one->count, three->count);
    assert_memory_equal(one->splat, three->splat, one->count * sizeof *one->splat);
}
