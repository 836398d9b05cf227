// The picture that shows what an import made of a capture.
#include "prepare/preview.h"

#include "core/work.h"
#include "imaging/image.h"
#include "scenes/splats.h"
#include "sdf/grid.h"

// The layout, in px.
constexpr int COLUMNS = 2;
constexpr int ROWS = 3;
constexpr int VIEWS = COLUMNS * ROWS;
constexpr int VIEW_WIDTH = 448;
constexpr int VIEW_HEIGHT = 336;
constexpr int GAP = 8;
constexpr int MAP_SIDE = ROWS * (VIEW_HEIGHT + GAP) - GAP;
constexpr int SIDE_VIEW_HEIGHT = 280;

constexpr sw_rgb BACKGROUND = {24, 24, 24};
constexpr sw_rgb BLACK = {0, 0, 0};
constexpr sw_rgb WHITE = {255, 255, 255};
static const sw_rgb MARKERS[VIEWS] = {{230, 40, 40},  {255, 160, 0}, {250, 240, 60},
                                      {70, 200, 255}, {50, 70, 255}, {240, 80, 240}};

constexpr float EYE_HEIGHT = 1.3f; // m over the ground
constexpr float NEARBY = 12;       // m from a view, within which no splat is left out

// The flyable voxel of a column that is nearest to eye height. The column must have ground.
static sw_vec3 eye_over(const sw_scene *scene, const float *ground, int x, int y) {
    const sw_grid *grid = &scene->sdf->grid;
    const float wanted = ground[sw_grid_index(grid, x, y, 0)] + EYE_HEIGHT;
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

// Cuts a storey across its longer side into strips of equal area, and takes the roomiest place in
// the middle third of each.
static void choose_poses(const sw_scene *scene, const float *ground, sw_pose *poses, int views) {
    const sw_grid *grid = &scene->sdf->grid;
    const int along = grid->size[0] > grid->size[1] ? 0 : 1;
    size_t columns = 0, passed = 0;
    for (size_t i = 0; i < sw_grid_layer(grid); i++) columns += !isnan(ground[i]);
    int roomiest[VIEWS] = {};
    for (int view = 0; view < views; view++) poses[view].position = scene->bounds.min;
    for (int strip = 0; columns > 0 && strip < grid->size[along]; strip++)
        for (int across = 0; across < grid->size[1 - along]; across++) {
            const int x = along ? across : strip, y = along ? strip : across;
            if (isnan(ground[sw_grid_index(grid, x, y, 0)])) continue;
            const size_t third = passed++ * 3 * views / columns, view = third / 3;
            if (third % 3 != 1) continue;
            const sw_vec3 eye = eye_over(scene, ground, x, y);
            const int room = elbow_room(scene, eye);
            if (room > roomiest[view]) roomiest[view] = room, poses[view].position = eye;
        }
    for (int view = 0; view < views; view++)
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

// The storeys' maps, in one column for two and in two columns for more.
typedef struct atlas {
    int count, columns;
    int width, height; // px of each, with a gap
    sw_map *map[SW_MAX_STOREYS];
} atlas;

static void release_atlas(atlas *maps) {
    for (int i = 0; i < maps->count; i++) sw_map_destroy(maps->map[i]);
}

// Each storey gets its share of the views.
static bool draw_maps(const sw_scene *scene, atlas *maps, sw_pose poses[VIEWS], const sw_work *work,
                      sw_error *error) {
    sw_storeys storeys;
    if (!sw_storeys_find(scene, &storeys, error)) return false;
    *maps = (atlas){storeys.count, storeys.count > 2 ? 2 : 1};
    for (int i = 0; i < storeys.count; i++) {
        SW_AUTO_FREE float *ground = sw_storey_ground(scene, &storeys, i, error);
        const int side = storeys.count > 1 ? (MAP_SIDE - GAP) / 2 : MAP_SIDE;
        maps->map[i] = ground ? sw_map_of_ground(scene, ground, side, work, error) : nullptr;
        if (!maps->map[i]) return false;
        maps->width = maps->map[i]->image->width + GAP, maps->height = maps->map[i]->image->height + GAP;
        const int first = i * VIEWS / storeys.count, end = (i + 1) * VIEWS / storeys.count;
        choose_poses(scene, ground, poses + first, end - first);
        for (int view = first; view < end; view++) mark_pose(maps->map[i], poses[view], MARKERS[view]);
        draw_scale_bar(maps->map[i]);
    }
    return true;
}

static bool draw_views(const sw_splats *all, const sw_pose poses[VIEWS], uint8_t *rgb, const sw_work *work,
                       sw_error *error) {
    const sw_camera camera = sw_camera_pinhole(VIEW_WIDTH, VIEW_HEIGHT, 90);
    const size_t thinning = sw_preview_thinning(all);
    if (thinning == 1) return sw_draw_once(all, &camera, poses, VIEWS, rgb, work, error);
    SW_AUTO(sw_splats) *some = sw_splats_create(all->count, 0, error);
    if (!some) return false;
    some->count = 0, some->antialiased = all->antialiased;
    for (size_t i = 0; i < all->count; i++) {
        sw_splat splat = all->splat[i];
        bool is_kept = i >= all->count - all->backdrop_count;
        for (int view = 0; view < VIEWS; view++)
            is_kept |= sw_distance(splat.centre, poses[view].position) < NEARBY;
        if (is_kept || sw_thin_splat(&splat, i, thinning)) some->splat[some->count++] = splat;
    }
    return sw_draw_once(some, &camera, poses, VIEWS, rgb, work, error);
}

sw_image *sw_scene_preview(const sw_scene *scene, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(release_atlas)]] atlas maps = {};
    sw_pose poses[VIEWS];
    if (!draw_maps(scene, &maps, poses, work, error) || !sw_report(work, "Drawing the preview", 0, 0, error))
        return nullptr;
    constexpr size_t view_bytes = 3 * VIEW_WIDTH * VIEW_HEIGHT;
    SW_AUTO_FREE uint8_t *rgb = sw_allocate(VIEWS, view_bytes, error);
    if (!rgb || !draw_views(scene->splats, poses, rgb, work, error)) return nullptr;

    const int views_left = GAP + maps.columns * maps.width, width = views_left + COLUMNS * (VIEW_WIDTH + GAP);
    SW_AUTO(sw_image) *side = sw_side_view(scene, width - 2 * GAP, SIDE_VIEW_HEIGHT, error);
    sw_image *sheet =
        side ? sw_image_create(width, MAP_SIDE + side->height + 3 * GAP, BACKGROUND, error) : nullptr;
    if (!sheet) return nullptr;
    for (int i = 0; i < VIEWS; i++) {
        sw_image view = {VIEW_WIDTH, VIEW_HEIGHT, rgb + i * view_bytes};
        draw_marker(&view, (sw_map_point){2 * GAP, 2 * GAP}, MARKERS[i]);
        sw_image_paste(sheet, &view, views_left + i % COLUMNS * (VIEW_WIDTH + GAP),
                       GAP + i / COLUMNS * (VIEW_HEIGHT + GAP));
    }
    const int rows = sw_min_int(maps.count, 2), maps_top = GAP + (MAP_SIDE + GAP - rows * maps.height) / 2;
    for (int i = 0; i < maps.count; i++)
        sw_image_paste(sheet, maps.map[i]->image, GAP + i / rows * maps.width,
                       maps_top + (rows - 1 - i % rows) * maps.height);
    sw_image_paste(sheet, side, (width - side->width) / 2, MAP_SIDE + 2 * GAP);
    return sheet;
}
