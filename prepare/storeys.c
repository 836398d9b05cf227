// What a single map from above cannot show: storeys, and the view from the side.
#include "imaging/image.h"
#include "prepare/preview.h"
#include "prepare/sample.h"
#include "prepare/scene.h"
#include "sdf/grid.h"

constexpr float LEAST_AREA = 4;      // m^2 of a storey, and of ground over ground for there to be several
constexpr float STOREY_HEIGHT = 2;   // m, at least
constexpr float OPAQUE_SHARE = 0.1f; // of a line of sight that is solid, for the side view to be half white

bool sw_storeys_find(const sw_scene *scene, sw_storeys *storeys, sw_error *error) {
    const sw_grid *grid = &scene->sdf->grid;
    *storeys = (sw_storeys){1, {scene->bounds.min.z}};
    if (scene->ground.layers < 2 || sw_ground_area(scene, 1) < LEAST_AREA) return true;
    SW_AUTO_FREE float *area = SW_NEW(float, grid->size[2], error);
    if (!area) return false;
    for (size_t i = 0; i < scene->ground.layers * sw_grid_layer(grid); i++) {
        const float z = (scene->ground.height[i] - grid->origin.z) / grid->voxel + 0.5f;
        if (z >= 0 && z < grid->size[2]) area[(int)z] += grid->voxel * grid->voxel;
    }
    for (int found = 0; found < SW_MAX_STOREYS; found++) {
        int best = 0;
        for (int z = 1; z < grid->size[2]; z++) best = area[z] > area[best] ? z : best;
        if (area[best] < LEAST_AREA) break;
        storeys->level[found] = sw_grid_centre(grid, 0, 0, best).z, storeys->count = found + 1;
        for (int z = 0; z < grid->size[2]; z++)
            if (abs(z - best) * grid->voxel < STOREY_HEIGHT) area[z] = 0;
    }
    sw_sort_floats(storeys->level, storeys->count);
    return true;
}

int sw_storey_at(const sw_storeys *storeys, float ground) {
    int storey = 0;
    while (storey + 1 < storeys->count && 2 * ground > storeys->level[storey] + storeys->level[storey + 1])
        storey++;
    return storey;
}

float *sw_storey_ground(const sw_scene *scene, const sw_storeys *storeys, int storey, sw_error *error) {
    const size_t columns = sw_grid_layer(&scene->sdf->grid);
    float *ground = SW_NEW(float, columns, error);
    for (size_t i = 0; ground && i < columns; i++) {
        ground[i] = NAN;
        for (int layer = 0; layer < scene->ground.layers && isnan(ground[i]); layer++) {
            const float height = scene->ground.height[layer * columns + i];
            if (sw_storey_at(storeys, height) == storey) ground[i] = height;
        }
    }
    return ground;
}

static sw_rgb look_through(const sw_scene *scene, int along, int place, int z) {
    const sw_grid *grid = &scene->sdf->grid;
    const int depth = grid->size[1 - along];
    int solid = 0;
    bool is_flyable = false;
    for (int i = 0; i < depth; i++) {
        const size_t voxel = sw_grid_index(grid, along ? i : place, along ? place : i, z);
        solid += scene->sdf->distance[voxel] < 0;
        is_flyable |= scene->flyable[voxel];
    }
    const float grey = 255 * solid / (solid + OPAQUE_SHARE * depth), tint = is_flyable ? 0.45f : 0;
    return (sw_rgb){sw_mix(grey, SW_FLYABLE_TINT.r, tint), sw_mix(grey, SW_FLYABLE_TINT.g, tint),
                    sw_mix(grey, SW_FLYABLE_TINT.b, tint)};
}

sw_image *sw_side_view(const sw_scene *scene, int widest, int highest, sw_error *error) {
    const int *size = scene->sdf->grid.size, along = size[1] > size[0];
    const float zoom = sw_min((float)widest / size[along], (float)highest / size[2]);
    sw_image *image =
        sw_image_create(sw_max_int(1, zoom * size[along]), sw_max_int(1, zoom * size[2]), (sw_rgb){}, error);
    for (int y = 0; image && y < image->height; y++) {
        sw_rgb *row = (sw_rgb *)image->rgb + (size_t)y * image->width;
        const int z = size[2] - 1 - y * size[2] / image->height;
        for (int x = 0, last = -1; x < image->width; x++) {
            const int place = x * size[along] / image->width;
            row[x] = place == last ? row[x - 1] : look_through(scene, along, place, z);
            last = place;
        }
    }
    return image;
}
