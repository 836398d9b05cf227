// The picture that shows what an import made of a capture.
#include "prepare/preview.h"

#include "core/work.h"
#include "imaging/image.h"
#include "sdf/grid.h"

// The layout, in px.
constexpr int COLUMNS = 2;
constexpr int ROWS = 3;
constexpr int VIEWS = COLUMNS * ROWS;
constexpr int VIEW_WIDTH = 448;
constexpr int VIEW_HEIGHT = 336;
constexpr int GAP = 8;
constexpr int MAP_SIDE = ROWS * (VIEW_HEIGHT + GAP) - GAP;

constexpr sw_rgb BACKGROUND = {24, 24, 24};
constexpr sw_rgb BLACK = {0, 0, 0};
constexpr sw_rgb WHITE = {255, 255, 255};
static const sw_rgb MARKERS[VIEWS] = {{230, 40, 40},  {255, 160, 0}, {250, 240, 60},
                                      {70, 200, 255}, {50, 70, 255}, {240, 80, 240}};

constexpr float EYE_HEIGHT = 1.3f; // m over the ground

// The flyable voxel of a column that is nearest to eye height. The column must have ground.
static sw_vec3 eye_over(const sw_scene *scene, int x, int y) {
    const sw_grid *grid = &scene->sdf->grid;
    const float wanted = scene->ground[sw_grid_index(grid, x, y, 0)] + EYE_HEIGHT;
    sw_vec3 eye = {0, 0, INFINITY};
    for (int z = 0; z < grid->size[2]; z++) {
        const sw_vec3 centre = sw_grid_centre(grid, x, y, z);
        if (scene->flyable[sw_grid_index(grid, x, y, z)] && fabsf(centre.z - wanted) < fabsf(eye.z - wanted))
            eye = centre;
    }
    return eye;
}

// How many steps of a voxel, up to `most`, a level flight could take before it left the flyable space.
static int steps_ahead(const sw_scene *scene, sw_vec3 from, float yaw, int most) {
    const sw_grid *grid = &scene->sdf->grid;
    const sw_vec3 step = sw_scale((sw_vec3){sw_cos(yaw), sw_sin(yaw), 0}, grid->voxel);
    int steps = 0;
    for (size_t voxel; steps < most && sw_grid_find(grid, sw_add_scaled(from, step, steps), &voxel) &&
                       scene->flyable[voxel];)
        steps++;
    return steps;
}

// The fewest such steps in any of eight directions.
static int elbow_room(const sw_scene *scene, sw_vec3 eye) {
    int steps = 50;
    for (int heading = 0; heading < 8; heading++) steps = steps_ahead(scene, eye, heading * SW_PI / 4, steps);
    return steps;
}

// The heading with the most open space in the middle of its view.
static sw_quat face_open_space(const sw_scene *scene, sw_vec3 eye) {
    constexpr int headings = 72;
    constexpr float apart = 2 * SW_PI / headings;
    int best = 0, most = 0;
    for (int heading = 0; heading < headings; heading++) {
        int open = 0;
        for (int side = -4; side <= 4; side++)
            open += steps_ahead(scene, eye, (heading + side) * apart, SW_MAX_GRID_SIDE);
        if (open > most) best = heading, most = open;
    }
    return sw_quat_about((sw_vec3){0, 0, 1}, best * apart);
}

// Cuts the flyable space across its longer side into strips of equal area, and takes the roomiest place in
// the middle third of each.
static void choose_poses(const sw_scene *scene, sw_pose poses[VIEWS]) {
    const sw_grid *grid = &scene->sdf->grid;
    const int along = grid->size[0] > grid->size[1] ? 0 : 1;
    size_t columns = 0, passed = 0;
    for (size_t i = 0; i < sw_grid_layer(grid); i++) columns += !isnan(scene->ground[i]);
    int roomiest[VIEWS] = {};
    for (int view = 0; view < VIEWS; view++) poses[view].position = scene->bounds.min;
    for (int strip = 0; strip < grid->size[along]; strip++)
        for (int across = 0; across < grid->size[1 - along]; across++) {
            const int x = along ? across : strip, y = along ? strip : across;
            if (isnan(scene->ground[sw_grid_index(grid, x, y, 0)])) continue;
            const size_t third = passed++ * 3 * VIEWS / columns, view = third / 3;
            if (third % 3 != 1) continue;
            const sw_vec3 eye = eye_over(scene, x, y);
            const int room = elbow_room(scene, eye);
            if (room > roomiest[view]) roomiest[view] = room, poses[view].position = eye;
        }
    for (int view = 0; view < VIEWS; view++)
        poses[view].orientation = face_open_space(scene, poses[view].position);
}

static void draw_marker(sw_image *image, sw_map_point at, sw_rgb colour) {
    sw_image_dot(image, at.x, at.y, 9, BLACK);
    sw_image_dot(image, at.x, at.y, 7, colour);
}

static void mark_pose(const sw_map *map, sw_pose pose, sw_rgb colour) {
    const sw_vec3 ahead = sw_rotate(pose.orientation, (sw_vec3){26 * map->pixel, 0, 0});
    const sw_map_point at = sw_map_locate(map, pose.position),
                       tip = sw_map_locate(map, sw_add(pose.position, ahead));
    sw_image_line(map->image, at.x, at.y, tip.x, tip.y, 6, BLACK);
    sw_image_line(map->image, at.x, at.y, tip.x, tip.y, 3, colour);
    draw_marker(map->image, at, colour);
}

static void draw_scale_bar(const sw_map *map) {
    const float metre = 1 / map->pixel, left = 2 * GAP, y = map->image->height - 2 * GAP;
    const int metres = sw_clamp_int((int)(map->image->width / metre / 2), 1, 10);
    sw_image_line(map->image, left, y, left + metres * metre, y, 7, BLACK);
    for (int i = 0; i < metres; i++)
        sw_image_line(map->image, left + i * metre, y, left + (i + 1) * metre, y, 3,
                      i % 2 ? MARKERS[0] : WHITE);
}

sw_image *sw_scene_preview(const sw_scene *scene, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_map) *map = sw_map_create(scene, MAP_SIDE, work, error);
    if (!map || !sw_report(work, "Drawing the preview", 0, 0, error)) return nullptr;
    sw_pose poses[VIEWS];
    choose_poses(scene, poses);
    const sw_camera camera = sw_camera_pinhole(VIEW_WIDTH, VIEW_HEIGHT, 90);
    constexpr size_t view_bytes = 3 * VIEW_WIDTH * VIEW_HEIGHT;
    SW_AUTO_FREE uint8_t *rgb = SW_NEW(uint8_t, VIEWS *view_bytes, error);
    if (!rgb || !sw_draw_once(scene->splats, &camera, poses, VIEWS, rgb, work, error)) return nullptr;

    const int views_left = map->image->width + 2 * GAP;
    sw_image *sheet =
        sw_image_create(views_left + COLUMNS * (VIEW_WIDTH + GAP), MAP_SIDE + 2 * GAP, BACKGROUND, error);
    if (!sheet) return nullptr;
    for (int i = 0; i < VIEWS; i++) {
        sw_image view = {VIEW_WIDTH, VIEW_HEIGHT, rgb + i * view_bytes};
        draw_marker(&view, (sw_map_point){2 * GAP, 2 * GAP}, MARKERS[i]);
        sw_image_paste(sheet, &view, views_left + i % COLUMNS * (VIEW_WIDTH + GAP),
                       GAP + i / COLUMNS * (VIEW_HEIGHT + GAP));
        mark_pose(map, poses[i], MARKERS[i]);
    }
    draw_scale_bar(map);
    sw_image_paste(sheet, map->image, GAP, GAP + (MAP_SIDE - map->image->height) / 2);
    return sheet;
}
