// The two real captures, held against their camera poses and reference depth.
#include "imaging/image.h"
#include "prepare/scene.h"
#include "sdf/grid.h"
#include "splatwing/inputs.h"
#include "splatwing/renderer.h"
#include "tests/support/check.h"
#include "tests/support/room.h"

#include <string.h>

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
                assert_true(over_solid && !isnan(scene->ground.height[sw_grid_index(grid, x, y, 0)]));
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

constexpr int VIEWS = 48;
constexpr int SIDE = 256;  // px
constexpr int RAYS = 64;   // along a side
constexpr float RANGE = 8; // m

typedef struct tally {
    int rays, seen, missed, stopped;
} tally;

static int pixel_of(int ray) { return ray * SIDE / RAYS + 2; }

static sw_vec3 ray_at(int row, int column) {
    return (sw_vec3){1, (127.5f - pixel_of(column)) / 128, (127.5f - pixel_of(row)) / 128};
}

static float seen_along(const float *depth, int row, int column) {
    row = sw_clamp_int(row, 0, RAYS - 1), column = sw_clamp_int(column, 0, RAYS - 1);
    const float ahead = depth[pixel_of(row) * SIDE + pixel_of(column)];
    return ahead > 0 ? ahead * sw_length(ray_at(row, column)) : INFINITY;
}

// NaN outside the grid.
static float distance_at(const sw_scene *scene, sw_pose pose, sw_vec3 ray, float along) {
    size_t voxel;
    const sw_vec3 point = sw_add_scaled(pose.position, sw_rotate(pose.orientation, sw_unit(ray)), along);
    return sw_grid_find(&scene->sdf->grid, point, &voxel) ? scene->sdf->distance[voxel] : NAN;
}

static void follow_ray(const sw_scene *scene, sw_pose pose, const float *depth, int row, int column,
                       tally *sum) {
    const float seen = seen_along(depth, row, column);
    const float there = seen < RANGE ? distance_at(scene, pose, ray_at(row, column), seen) : NAN;
    sum->rays++;
    sum->seen += !isnan(there);
    sum->missed += there > 1.3f * scene->import.voxel; // root 3, less a half
    float surface = INFINITY;
    for (int i = 0; i < 25; i++)
        surface = sw_min(surface, seen_along(depth, row + i / 5 - 2, column + i % 5 - 2));
    bool stopped = false;
    for (int step = 4; 0.05f * step < sw_min(RANGE / 2, surface - 0.3f) && !stopped; step++)
        stopped = distance_at(scene, pose, ray_at(row, column), 0.05f * step) < 0;
    sum->stopped += stopped;
}

// Removing floaters has left the pictures as other tools draw them.
static void assert_pictures_hold(const capture *place, const uint8_t *rgb) {
    constexpr size_t bytes = 3 * SIDE * SIDE;
    for (int view = 0; view < 8; view++) {
        SW_AUTO(sw_image) *expected =
            sw_png_read(shared_path("scenes/%s-views/classic-%d.png", place->name, view), &error);
        assert_ok(expected, error);
        assert_between(sw_psnr(rgb + view * bytes, expected->rgb, bytes), 45, INFINITY);
    }
}

// What is seen within 8 m has a solid voxel at it or next to it, and within 4 m a ray meets no solid voxel
// more than 0.3 m before the nearest surface that it and its neighbours see.
static void assert_seen_is_solid(const sw_scene *scene, const capture *place) {
    SW_AUTO_FREE sw_pose *poses = read_poses(place);
    SW_AUTO_FREE float *depth = sw_allocate(VIEWS, sizeof(float[SIDE][SIDE]), &error);
    SW_AUTO_FREE uint8_t *rgb = sw_allocate(VIEWS, sizeof(uint8_t[SIDE][SIDE][3]), &error);
    sw_renderer *renderer = sw_renderer_create(
        scene->splats, &(sw_renderer_def){SW_DEVICE_CPU, SW_FILTER_CLASSIC, .full_detail = true}, &error);
    const sw_camera camera = sw_camera_default();
    assert_ok(depth && rgb && renderer &&
                  sw_render(renderer, &camera, poses, VIEWS, &(sw_frames){rgb, depth}, &error),
              error);
    sw_renderer_destroy(renderer);
    assert_pictures_hold(place, rgb);
    tally sum = {};
    for (int view = 0; view < VIEWS; view++)
        for (int ray = 0; ray < RAYS * RAYS; ray++)
            follow_ray(scene, poses[view], depth + view * SIDE * SIDE, ray / RAYS, ray % RAYS, &sum);
    print_message("%s: %d floaters removed, %.3f%% of seen points not solid, %.2f%% of rays stopped unseen\n",
                  place->name, scene->placement.floaters, 100. * sum.missed / sum.seen,
                  100. * sum.stopped / sum.rays);
    assert_true(sum.seen > sum.rays / 3);
    assert_between((double)sum.missed / sum.seen, 0, 0.001);
    assert_between((double)sum.stopped / sum.rays, 0, 0.01);
}

static void check_capture(const capture *place) {
    SW_AUTO(sw_scene) *finest = prepare(place, 0, 0.1f, 2);
    assert_seen_is_solid(finest, place);
    assert_flyable_space(finest, place);
    SW_AUTO(sw_scene) *coarse = prepare(place, 1, 0.1f, 2);
    assert_flyable_space(coarse, place);
    if (place != &showroom) return;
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
    static const float scales[] = {0.4f, 0.1f, 0.01f};
    for (size_t i = 0; i < SW_COUNT(scales); i++)
        assert_refused(sw_scene_open(shared_path("scenes/showroom"),
                                     &(sw_import_def){SW_UP_PLUS_Z, scales[i], 1}, nullptr, nullptr, &error),
                       error, "no room to fly");
}

static sw_splats *read_coarse(const capture *place) {
    sw_splats *splats = sw_splats_read(shared_path("scenes/%s", place->name), 1, nullptr, &error);
    assert_ok(splats, error);
    return splats;
}

static sw_placement place_splats(sw_splats *splats, sw_import_def import) {
    sw_capture given = {"The capture"};
    sw_placement placement;
    assert_ok(sw_import_resolve(&import, &given.import, &error) &&
                  sw_splats_place(splats, &given, &placement, &(sw_ceiling){}, &error),
              error);
    return placement;
}

static void assert_comes_back(const capture *place) {
    SW_AUTO(sw_splats) *truth = read_coarse(place);
    SW_AUTO(sw_splats) *splats = sw_splats_create(truth->count, 0, &error);
    assert_ok(splats, error);
    float worst = 0;
    for (sw_up up = SW_UP_PLUS_X; up <= SW_UP_MINUS_Z; up++) {
        const sw_quat away =
            sw_quat_mul(turn_to(up), sw_quat_about((sw_vec3){sw_cos(up), sw_sin(up)}, SW_PI / 18));
        memcpy(splats->splat, truth->splat, truth->count * sizeof *truth->splat);
        splats->backdrop_count = truth->backdrop_count, splats->sh_frame = SW_NO_ROTATION;
        move_splats(splats, away, up % 2 ? 1 : 0.07f);
        assert_int_equal(place_splats(splats, (sw_import_def){}).up, up);
        worst = sw_max(worst, degrees_of(splats->sh_frame));
    }
    print_message("%s comes back within %.2f degrees\n", place->name, worst);
    assert_between(worst, 0, 2);
    const sw_placement level = place_splats(truth, (sw_import_def){});
    assert_true(level.up == SW_UP_PLUS_Z && level.tilt == 0 && level.scale == 1 && level.rotation.w == 1);
}

TEST(both_come_back_from_each_axis_and_a_tilt) {
    assert_comes_back(&showroom);
    assert_comes_back(&garden);
}

TEST(the_showroom_gets_its_size_from_its_ceiling_and_is_doubted_upside_down) {
    SW_AUTO(sw_splats) *splats = read_coarse(&showroom);
    move_splats(splats, SW_NO_ROTATION, 0.1f);
    assert_near(place_splats(splats, (sw_import_def){.ceiling_height = 2.75f}).scale, 10, 0.4);
    assert_int_equal(place_splats(splats, (sw_import_def){SW_UP_MINUS_Z}).likelier_up, SW_UP_PLUS_Z);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_showroom_is_flyable_where_it_was_walked),
        cmocka_unit_test(the_garden_is_flyable_where_it_was_walked),
        cmocka_unit_test(the_showroom_is_the_same_in_finer_voxels),
        cmocka_unit_test(a_showroom_scaled_far_too_small_is_refused),
        cmocka_unit_test(both_come_back_from_each_axis_and_a_tilt),
        cmocka_unit_test(the_showroom_gets_its_size_from_its_ceiling_and_is_doubted_upside_down),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
