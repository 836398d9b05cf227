// The map from above.
#include "core/error.h"
#include "core/random.h"
#include "core/work.h"
#include "prepare/preview.h"
#include "scenes/splats.h"
#include "sdf/grid.h"
#include "splatwing/renderer.h"

#include <string.h>

// The slice that is drawn, in m over the ground. It ends under lintels, so that doors show as gaps.
constexpr float LOWEST_DRAWN = -1;
constexpr float HIGHEST_DRAWN = 1.6f;

constexpr float WIDEST_DRAWN = 1;  // m of sigma: wider splats are blur that would veil the map
constexpr float CAMERA_HEIGHT = 8; // times the grid's diagonal

constexpr float TINT_INSIDE = 0.16f;
constexpr float TINT_ON_EDGE = 0.9f;

bool sw_draw_once(const sw_splats *splats, const sw_camera *camera, const sw_pose *poses, size_t views,
                  uint8_t *rgb, const sw_work *work, sw_error *error) {
    const sw_renderer_def def = {.device = SW_DEVICE_CPU, .full_detail = true, .threads = sw_threads(work)};
    sw_renderer *renderer = sw_renderer_create(splats, &def, error);
    const bool drawn = renderer && sw_render(renderer, camera, poses, views, &(sw_frames){rgb}, error);
    sw_renderer_destroy(renderer);
    return drawn;
}

bool sw_thin_splat(sw_splat *splat, size_t number, size_t thinning) {
    splat->sigma = sw_scale(splat->sigma, sqrtf(thinning));
    return sw_random_below(&(sw_random){number}, thinning) == 0;
}

// The ground's height for every column: outside the flyable space, that of the nearest column inside.
static float *ground_everywhere(const sw_scene *scene, const float *ground, sw_error *error) {
    const size_t width = scene->sdf->grid.size[0], count = sw_grid_layer(&scene->sdf->grid);
    SW_AUTO_FREE float *height = SW_NEW(float, count, error);
    SW_AUTO_FREE size_t *queue = SW_NEW(size_t, count, error);
    if (!height || !queue) return nullptr;
    memcpy(height, ground, count * sizeof *height);
    size_t queued = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(height[i])) queue[queued++] = i;
    for (size_t done = 0; done < queued; done++) {
        const size_t i = queue[done], x = i % width;
        const size_t beside[] = {i - (x > 0), i + (x + 1 < width), i - width, i + width};
        for (size_t k = 0; k < SW_COUNT(beside); k++) {
            if (beside[k] >= count || !isnan(height[beside[k]])) continue;
            height[beside[k]] = height[i];
            queue[queued++] = beside[k];
        }
    }
    return SW_TAKE(height);
}

// The splats of the slice, each moved so that from `eye` it appears straight over its place at `level`.
static sw_splats *cut_slice(const sw_scene *scene, const float *flown, sw_vec3 eye, float level,
                            sw_error *error) {
    const sw_splats *all = scene->splats;
    SW_AUTO_FREE float *ground = ground_everywhere(scene, flown, error);
    sw_splats *slice = ground ? sw_splats_create(all->count, 0, error) : nullptr;
    if (!slice) return nullptr;
    slice->count = 0;
    slice->antialiased = all->antialiased;
    for (size_t i = 0, column; i < all->count - all->backdrop_count; i++) {
        sw_splat splat = all->splat[i];
        if (!sw_grid_find_column(&scene->sdf->grid, splat.centre, &column)) continue;
        const float above = splat.centre.z - ground[column];
        const float width = sw_max(sw_max(splat.sigma.x, splat.sigma.y), splat.sigma.z);
        if (!(above >= LOWEST_DRAWN && above <= HIGHEST_DRAWN && width <= WIDEST_DRAWN)) continue;
        if (!sw_thin_splat(&splat, i, sw_preview_thinning(all))) continue;
        const sw_vec3 place = {splat.centre.x, splat.centre.y, level};
        splat.centre = sw_lerp(eye, place, (eye.z - splat.centre.z) / (eye.z - level));
        slice->splat[slice->count++] = splat;
    }
    return slice;
}

static bool draw_from_above(const sw_scene *scene, const float *ground, const sw_map *map,
                            const sw_work *work, sw_error *error) {
    const sw_grid *grid = &scene->sdf->grid;
    const sw_image *image = map->image;
    const float level = (scene->bounds.min.z + scene->bounds.max.z) / 2;
    const float height =
        CAMERA_HEIGHT * grid->voxel * sw_length((sw_vec3){grid->size[0], grid->size[1], grid->size[2]});
    const sw_pose pose = {{map->left + map->pixel * image->width / 2,
                           map->top - map->pixel * image->height / 2, level + height},
                          sw_quat_from_axes((sw_vec3){0, 0, -1}, (sw_vec3){-1, 0, 0}, (sw_vec3){0, 1, 0})};
    sw_camera camera = sw_camera_pinhole(image->width, image->height, 90);
    camera.fx = camera.fy = height / map->pixel;
    SW_AUTO(sw_splats) *slice = cut_slice(scene, ground, pose.position, level, error);
    return slice && sw_draw_once(slice, &camera, &pose, 1, image->rgb, work, error);
}

static bool is_over_flyable(const sw_grid *grid, const float *ground, const sw_map *map, int x, int y) {
    const sw_vec3 point = {map->left + (x + 0.5f) * map->pixel, map->top - (y + 0.5f) * map->pixel};
    size_t column;
    return sw_grid_find_column(grid, point, &column) && !isnan(ground[column]);
}

static void tint_flyable(const sw_grid *grid, const float *ground, const sw_map *map) {
    const uint8_t tint[3] = {SW_FLYABLE_TINT.r, SW_FLYABLE_TINT.g, SW_FLYABLE_TINT.b};
    for (int y = 0; y < map->image->height; y++)
        for (int x = 0; x < map->image->width; x++) {
            if (!is_over_flyable(grid, ground, map, x, y)) continue;
            const bool inside = is_over_flyable(grid, ground, map, x - 1, y) &&
                                is_over_flyable(grid, ground, map, x + 1, y) &&
                                is_over_flyable(grid, ground, map, x, y - 1) &&
                                is_over_flyable(grid, ground, map, x, y + 1);
            uint8_t *pixel = map->image->rgb + 3 * ((size_t)y * map->image->width + x);
            for (int c = 0; c < 3; c++)
                pixel[c] = (uint8_t)sw_mix(pixel[c], tint[c], inside ? TINT_INSIDE : TINT_ON_EDGE);
        }
}

sw_map *sw_map_of_ground(const sw_scene *scene, const float *ground, int longest_side, const sw_work *work,
                         sw_error *error) {
    if (longest_side < 16 || longest_side > SW_MAX_IMAGE_SIDE) {
        sw_error_set(error, SW_BAD_ARGUMENT, "The map's longest_side is %d; it must be 16 to %d px.",
                     longest_side, SW_MAX_IMAGE_SIDE);
        return nullptr;
    }
    SW_AUTO(sw_map) *map = SW_NEW(sw_map, 1, error);
    if (!map || !sw_report(work, "Drawing the map", 0, 0, error)) return nullptr;
    const sw_grid *grid = &scene->sdf->grid;
    const int longest = sw_max_int(grid->size[0], grid->size[1]);
    map->left = grid->origin.x - grid->voxel / 2;
    map->top = grid->origin.y + (grid->size[1] - 0.5f) * grid->voxel;
    map->pixel = longest * grid->voxel / longest_side;
    map->image = sw_image_create(sw_max_int(1, grid->size[0] * longest_side / longest),
                                 sw_max_int(1, grid->size[1] * longest_side / longest), (sw_rgb){}, error);
    if (!map->image || !draw_from_above(scene, ground, map, work, error)) return nullptr;
    tint_flyable(grid, ground, map);
    return SW_TAKE(map);
}

sw_map *sw_map_create(const sw_scene *scene, int longest_side, const sw_work *work, sw_error *error) {
    sw_storeys storeys;
    SW_AUTO_FREE float *ground =
        sw_storeys_find(scene, &storeys, error) ? sw_storey_ground(scene, &storeys, 0, error) : nullptr;
    return ground ? sw_map_of_ground(scene, ground, longest_side, work, error) : nullptr;
}

void sw_map_destroy(sw_map *map) {
    if (!map) return;
    sw_image_destroy(map->image);
    free(map);
}

sw_map_point sw_map_locate(const sw_map *map, sw_vec3 world) {
    return (sw_map_point){(world.x - map->left) / map->pixel, (map->top - world.y) / map->pixel};
}
