#include "core/random.h"
#include "imaging/image.h"
#include "scenes/meshes/mesh.h"
#include "tests/meshes/looking.h"

constexpr int TEXELS = 250;     // along a square metre
constexpr float STRIPE = 0.04f; // m

// Black stripes on the left, and white on the right.
static bool is_dark(float x) { return x < 0.5f && (int)(x / STRIPE) % 2; }

static void save_stripes(void) {
    sw_error error;
    SW_AUTO(sw_image) *image = sw_image_create(TEXELS, TEXELS, (sw_rgb){255, 255, 255}, &error);
    assert_ok(image, error);
    for (int i = 0; i < TEXELS * TEXELS; i++)
        if (is_dark((i % TEXELS + 0.5f) / TEXELS)) memset(image->rgb + 3 * i, 0, 3);
    size_t size;
    SW_AUTO_FREE uint8_t *jpeg = sw_jpeg_encode(image->rgb, TEXELS, TEXELS, 98, &size, &error);
    assert_ok(jpeg, error);
    save_data("stripes.jpg", jpeg, size);
    save_text("floor.mtl", "newmtl floor\nmap_Kd stripes.jpg\n");
}

// A square metre of uneven triangles, listed so that neighbours do not pair up.
static const char *save_floor(int across, int along) {
    save_stripes();
    AUTO_BYTES file = {};
    add_text(&file, "mtllib floor.mtl\nusemtl floor\n");
    sw_random random = {9};
    for (int y = 0; y <= along; y++)
        for (int x = 0; x <= across; x++) {
            const float u = (x + (x % across ? sw_random_between(&random, -0.24f, 0.24f) : 0)) / across;
            const float v = (y + (y % along ? sw_random_between(&random, -0.24f, 0.24f) : 0)) / along;
            add_text(&file, "v %f %f 0\nvt %f %f\n", u, v, u, v);
        }
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < across * along; i++) {
            const int a = 1 + i + i / across, c = a + across + 2, b = half ? a + 1 : c - 1;
            add_text(&file, "f %d/%d %d/%d %d/%d\n", a, a, b, b, c, c);
        }
    return save_data("floor.obj", file.data, file.size);
}

static sw_splats *paint(const char *path, size_t budget) {
    sw_error error;
    sw_source source = {(char *)path};
    [[gnu::cleanup(sw_coloured_mesh_release)]] sw_coloured_mesh coloured = {};
    assert_ok(sw_file_map(path, &source.file, &error) && sw_mesh_import(&source, true, &coloured, &error),
              error);
    sw_file_unmap(&source.file);
    sw_splats *splats = sw_mesh_to_splats(&coloured, path, budget, nullptr, &error);
    assert_ok(splats, error);
    return splats;
}

TEST(triangles_of_any_size_and_shape_leave_no_holes) {
    static const int GRIDS[][2] = {{1, 1}, {7, 7}, {30, 30}, {100, 100}, {2, 90}};
    for (size_t i = 0; i < 2 * SW_COUNT(GRIDS); i++) {
        SW_AUTO(sw_splats) *splats =
            paint(save_floor(GRIDS[i / 2][0], GRIDS[i / 2][1]), i % 2 ? 3000 : 60'000);
        assert_between(least_cover(splats, 0.5f, 0.5f), 0.85, 1);
    }
}

TEST(a_texture_is_sharp_from_flying_distance) {
    SW_AUTO(sw_splats) *splats = read_splats(save_floor(12, 12), 0);
    const picture seen = look_down(splats, 0.5f, 0.5f);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const float x = 0.2f + 0.6f * (i % SIDE + 0.5f) / SIDE, blur = 0.011f; // m, under two pixels
        const int green = seen.rgb[i / SIDE][i % SIDE][1];
        if (is_dark(x - blur) == is_dark(x + blur)) assert_near(green, is_dark(x) ? 0 : 255, 25);
    }
}

TEST(the_budget_is_kept_and_spent_on_detail) {
    const char *path = save_floor(10, 10);
    for (size_t budget = 10'000; budget <= 40'000; budget *= 2) {
        SW_AUTO(sw_splats) *splats = paint(path, budget);
        assert_between(splats->count, 0.55 * budget, 1.05 * budget);
        size_t striped = 0;
        for (size_t i = 0; i < splats->count; i++) striped += splats->splat[i].centre.x < 0.5f;
        assert_between(striped, 0.58 * splats->count, splats->count);
    }
    assert_threads_change_nothing(path);
}

TEST(vertex_colours_are_blended_across_a_quad) {
    SW_AUTO(sw_splats) *splats = read_splats(
        save_text("quad.ply",
                  "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                  "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                  "0 0 0 0 0 51\n1 0 0 255 0 51\n1 1 0 255 255 51\n0 1 0 0 255 51\n4 0 1 2 3\n"),
        0);
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++) {
        assert_near(splat->colour[0], splat->centre.x, 1e-3);
        assert_near(splat->colour[1], splat->centre.y, 1e-3);
        assert_near(splat->colour[2], 0.2, 1e-3);
    }
    assert_between(least_cover(splats, 0.5f, 0.5f), 0.9, 1);
}

TEST(a_mesh_without_colours_shows_its_corners) {
    SW_AUTO(sw_splats) *splats = read_splats(
        save_text("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\n"), 0);
    float shade[3] = {};
    for (const sw_splat *splat = splats->splat; splat < splats->splat + splats->count; splat++)
        for (int axis = 0; axis < 3; axis++)
            if (sw_component(splat->centre, axis) == 0) shade[axis] = splat->colour[1];
    for (int axis = 0; axis < 3; axis++) {
        assert_between(shade[axis], 0.3, 0.9);
        assert_between(fabsf(shade[axis] - shade[(axis + 1) % 3]), 0.15, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_of_any_size_and_shape_leave_no_holes),
        cmocka_unit_test(a_texture_is_sharp_from_flying_distance),
        cmocka_unit_test(the_budget_is_kept_and_spent_on_detail),
        cmocka_unit_test(vertex_colours_are_blended_across_a_quad),
        cmocka_unit_test(a_mesh_without_colours_shows_its_corners),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
