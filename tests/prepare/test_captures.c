// The two real captures, held against their camera poses and reference depth.
#include "imaging/image.h"
#include "prepare/scene.h"
#include "sdf/grid.h"
#include "splatwing/inputs.h"
#include "tests/support/check.h"

static sw_error error;
constexpr int POSES = 256;

typedef struct capture {
    const char *name;
    float least_area, most_area; // m^2
    float highest;               // m over the nearest pose, which are all 1 to 1.8 m over the floor
} capture;

// The showroom's ceiling is 2.7 m over its floor. The garden has banks and clipped hedges beside its path.
static const capture showroom = {"showroom", 170, 230, 1.7f}, garden = {"garden", 800, 1250, 2.8f};

static sw_pose *read_poses(const capture *place) {
    size_t count;
    sw_pose *poses = sw_poses_read(shared_path("scenes/%s-views/poses.tum", place->name), &count, &error);
    assert_ok(poses, error);
    assert_int_equal(count, POSES);
    return poses;
}

static sw_scene *prepare(const capture *place, int level, float voxel, int threads) {
    sw_scene *scene =
        sw_scene_open(shared_path("scenes/%s", place->name), &(sw_import_def){SW_UP_PLUS_Z, 1, level, voxel},
                      nullptr, &(sw_work){.threads = threads}, &error);
    assert_ok(scene, error);
    return scene;
}

static float nearest_pose_height(const sw_pose poses[POSES], sw_vec3 point) {
    float nearest = INFINITY, height = 0;
    for (int i = 0; i < POSES; i++) {
        const float apart =
            sw_square(poses[i].position.x - point.x) + sw_square(poses[i].position.y - point.y);
        if (apart < nearest) nearest = apart, height = poses[i].position.z;
    }
    return height;
}

// No flyable voxel is under the floor, on the roof or on a tree.
static void assert_near_walking_height(const sw_scene *scene, const capture *place,
                                       const sw_pose poses[POSES]) {
    const sw_grid *grid = &scene->sdf->grid;
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++) {
            const float height = nearest_pose_height(poses, sw_grid_centre(grid, x, y, 0));
            bool over_solid = false;
            for (int z = 0; z < grid->size[2]; z++) {
                const size_t voxel = sw_grid_index(grid, x, y, z);
                over_solid |= scene->sdf->distance[voxel] < SW_FLYABLE_CLEARANCE;
                if (!scene->flyable[voxel]) continue;
                assert_between(sw_grid_centre(grid, x, y, z).z - height, -2, place->highest);
                assert_true(over_solid && !isnan(scene->ground[sw_grid_index(grid, x, y, 0)]));
            }
        }
}

static void assert_flyable_space(const sw_scene *scene, const capture *place) {
    SW_AUTO_FREE sw_pose *poses = read_poses(place);
    int held = 0;
    for (size_t i = 0, voxel; i < POSES; i++)
        held += sw_grid_find(&scene->sdf->grid, poses[i].position, &voxel) && scene->flyable[voxel];
    print_message("%s, level %d, %g m: %.0f m^2, %.1f%% of poses\n", place->name, scene->import.level,
                  scene->import.voxel, scene->navigable_area, 100. * held / POSES);
    assert_between(held, 0.9 * POSES, POSES);
    assert_between(scene->navigable_area, place->least_area, place->most_area);
    assert_near_walking_height(scene, place, poses);
}

// What the reference views show within 8 m, inside the grid, has a solid voxel at it or next to it.
static void assert_seen_is_solid(const sw_scene *scene, const capture *place) {
    SW_AUTO_FREE sw_pose *poses = read_poses(place);
    int seen = 0, missed = 0;
    for (int view = 0; view < 8; view++) {
        SW_AUTO(sw_grey16_image) *depth = sw_png_read_grey16(
            shared_path("scenes/%s-views/classic-depth-%d.png", place->name, view), &error);
        assert_ok(depth, error);
        for (int row = 0; row < 256; row++)
            for (int column = 0; column < 256; column++) {
                const sw_vec3 ray = {1, (127.5f - column) / 128, (127.5f - row) / 128};
                const sw_vec3 hit = sw_scale(ray, depth->grey[row * 256 + column] / 1000.f);
                const sw_vec3 point = sw_add(poses[view].position, sw_rotate(poses[view].orientation, hit));
                size_t voxel;
                if (hit.x == 0 || sw_length(hit) > 8 || !sw_grid_find(&scene->sdf->grid, point, &voxel))
                    continue;
                seen++;
                missed += scene->sdf->distance[voxel] > 1.3f * scene->import.voxel; // root 3, less a half
            }
    }
    print_message("%s: %.3f%% of %d seen points are not solid\n", place->name, 100. * missed / seen, seen);
    assert_true(seen > 200'000);
    assert_between((double)missed / seen, 0, 0.001);
}

static void check_capture(const capture *place) {
    SW_AUTO(sw_scene) *finest = prepare(place, 0, 0.1f, 2);
    assert_flyable_space(finest, place);
    assert_seen_is_solid(finest, place);
    SW_AUTO(sw_scene) *coarse = prepare(place, 1, 0.1f, 2);
    assert_flyable_space(coarse, place);
    SW_AUTO(sw_scene) *alone = prepare(place, 1, 0.1f, 1);
    assert_int_equal(alone->hash, coarse->hash);
}

TEST(the_showroom_is_flyable_where_it_was_walked) { check_capture(&showroom); }

TEST(the_garden_is_flyable_where_it_was_walked) { check_capture(&garden); }

TEST(the_showroom_is_the_same_in_finer_voxels) {
    SW_AUTO(sw_scene) *scene = prepare(&showroom, 1, 0.06f, 2);
    assert_flyable_space(scene, &showroom);
}

TEST(a_showroom_scaled_far_too_small_is_refused) {
    static const float scales[] = {0.1f, 0.01f};
    for (size_t i = 0; i < SW_COUNT(scales); i++)
        assert_refused(sw_scene_open(shared_path("scenes/showroom"),
                                     &(sw_import_def){SW_UP_PLUS_Z, scales[i], 1}, nullptr, nullptr, &error),
                       error, "no room to fly");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_showroom_is_flyable_where_it_was_walked),
        cmocka_unit_test(the_garden_is_flyable_where_it_was_walked),
        cmocka_unit_test(the_showroom_is_the_same_in_finer_voxels),
        cmocka_unit_test(a_showroom_scaled_far_too_small_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
