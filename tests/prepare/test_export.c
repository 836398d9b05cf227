#include "core/random.h"
#include "scenes/meshes/mesh.h"
#include "sdf/field.h"
#include "splatwing/renderer.h"
#include "tests/support/check.h"

static sw_vec3 random_vector(sw_random *random) {
    sw_vec3 v;
    v.x = sw_random_normal(random), v.y = sw_random_normal(random), v.z = sw_random_normal(random);
    return v;
}

static sw_quat random_turn(sw_random *random) {
    const sw_vec3 axis = sw_unit(random_vector(random));
    return sw_quat_about(axis, sw_random_between(random, 0.5f, 3));
}

static sw_splats *shimmering_cloud(int sh_degree) {
    sw_error error;
    sw_random random = {7};
    sw_splats *splats = sw_splats_create(400, sh_degree, &error);
    assert_ok(splats, error);
    splats->sh_frame = random_turn(&random);
    splats->antialiased = sh_degree == 1;
    for (size_t i = 0; i < splats->count; i++) {
        sw_splat *splat = &splats->splat[i];
        *splat = (sw_splat){.sigma = {0.3f, 0.1f, i % 2 * 0.05f}, .opacity = i % 5 / 4.f, {0.3f, 0.5f, 0.6f}};
        splat->centre = sw_scale(random_vector(&random), 2);
        splat->rotation = random_turn(&random);
    }
    for (size_t i = 0; i < splats->count * 3 * sw_sh_terms(sh_degree); i++)
        splats->sh[i] = (_Float16)sw_random_between(&random, -0.2f, 0.2f);
    return splats;
}

constexpr int SIDE = 48;
constexpr int VIEWS = 6;
constexpr size_t FILM = VIEWS * SIDE * SIDE * 3;

static void look_around(const sw_splats *splats, uint8_t *rgb) {
    sw_error error;
    sw_random random = {3};
    sw_pose poses[VIEWS] = {};
    for (int i = 0; i < VIEWS; i++) poses[i].orientation = random_turn(&random);
    const sw_camera camera = sw_camera_pinhole(SIDE, SIDE, 90);
    sw_renderer *renderer = sw_renderer_create(splats, &(sw_renderer_def){SW_DEVICE_REFERENCE}, &error);
    assert_ok(renderer && sw_render(renderer, &camera, poses, VIEWS, &(sw_frames){rgb}, &error), error);
    sw_renderer_destroy(renderer);
}

TEST(exported_splats_give_the_same_pictures) {
    for (int degree = 0; degree <= 3; degree++) {
        sw_error error;
        SW_AUTO(sw_splats) *placed = shimmering_cloud(degree);
        assert_ok(sw_export_splats(placed, scratch_path("placed.PLY"), nullptr, &error), error);
        SW_AUTO(sw_splats) *read = sw_splats_read(scratch_path("placed.PLY"), 0, nullptr, &error);
        assert_ok(read, error);
        assert_int_equal(read->count, placed->count);
        assert_int_equal(read->antialiased, placed->antialiased);
        assert_true(read->up_is_stated && read->up.z == 1);
        static uint8_t before[FILM], after[FILM];
        look_around(placed, before);
        look_around(read, after);
        assert_between(sw_psnr(before, after, FILM), 55, INFINITY);
        placed->sh_frame = SW_NO_ROTATION;
        look_around(placed, before);
        if (degree > 0) assert_between(sw_psnr(before, after, FILM), 0, 35); // so the turn mattered
    }
}

// By the divergence theorem, which holds only if the mesh is closed and faces outwards.
static double enclosed_volume(const sw_mesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corner = mesh->triangle[i];
        volume += sw_dot(mesh->vertex[corner[0]], sw_cross(mesh->vertex[corner[1]], mesh->vertex[corner[2]]));
    }
    return volume / 6;
}

TEST(the_exported_surface_encloses_the_solid_voxels) {
    const sw_grid grid = {{1, -2, 0.5f}, 0.1f, {7, 6, 5}};
    uint8_t solid[7 * 6 * 5];
    sw_random random = {5};
    int count = 0;
    for (size_t i = 0; i < sizeof solid; i++) count += solid[i] = sw_random_below(&random, 3) == 0;
    sw_error error;
    SW_AUTO(sw_sdf) *sdf = sw_sdf_create(&grid, solid, nullptr, &error);
    assert_ok(sdf, error);
    static const char *const NAMES[] = {"surface.ply", "surface.OBJ", "surface.stl", "surface.glb"};
    for (size_t format = 0; format < SW_COUNT(NAMES); format++) {
        const char *path = scratch_path("%s", NAMES[format]);
        assert_ok(sw_export_surface(sdf, path, nullptr, &error), error);
        SW_AUTO(sw_mesh) *mesh = sw_mesh_read(path, nullptr, &error);
        assert_ok(mesh, error);
        assert_near(enclosed_volume(mesh), count * 1e-3, 1e-5);
        sw_box box = SW_EMPTY_BOX;
        for (size_t i = 0; i < mesh->vertex_count; i++) box = sw_box_grow(box, mesh->vertex[i]);
        const bool has_y_up = format == 3;
        assert_near(box.min.x, 0.95, 1e-5);
        assert_near(has_y_up ? -box.max.z : box.min.y, -2.05, 1e-5);
        assert_near(has_y_up ? box.max.y : box.max.z, 0.95, 1e-5);
    }
}

TEST(a_name_of_no_known_format_is_refused) {
    sw_error error;
    assert_refused(sw_export_surface_check("walls.fbx", &error), error, ".ply, .obj, .stl or .glb");
    assert_refused(sw_export_splats_check("placed.spz", &error), error, "must end in .ply");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exported_splats_give_the_same_pictures),
        cmocka_unit_test(the_exported_surface_encloses_the_solid_voxels),
        cmocka_unit_test(a_name_of_no_known_format_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
