#include "tests/support/box_scene.h"

#include "core/maths.h"
#include "core/memory.h"
#include "tests/support/check.h"

constexpr float VOXEL = 0.1f;

float box_scene_distance(sw_vec3 size, const sw_box *boxes, size_t count, sw_vec3 point) {
    const sw_vec3 far = sw_sub(size, point);
    float nearest = sw_min(sw_min(sw_min(point.x, far.x), sw_min(point.y, far.y)), sw_min(point.z, far.z));
    for (const sw_box *box = boxes; box < boxes + count; box++) {
        const sw_vec3 inside = {sw_clamp(point.x, box->min.x, box->max.x),
                                sw_clamp(point.y, box->min.y, box->max.y),
                                sw_clamp(point.z, box->min.z, box->max.z)};
        nearest = sw_min(nearest, sw_distance(point, inside));
    }
    return nearest;
}

static sw_vec3 centre_of(const sw_grid *grid, size_t index) {
    const size_t row = index / grid->size[0], layer = row / grid->size[1];
    return sw_add_scaled(grid->origin, (sw_vec3){index % grid->size[0], row % grid->size[1], layer}, VOXEL);
}

sw_scene *box_scene(sw_vec3 size, const sw_box *boxes, size_t count) {
    const sw_grid grid = {{-VOXEL / 2, -VOXEL / 2, -VOXEL / 2},
                          VOXEL,
                          {(int)lroundf(size.x / VOXEL) + 2, (int)lroundf(size.y / VOXEL) + 2,
                           (int)lroundf(size.z / VOXEL) + 2}};
    const size_t voxels = sw_grid_count(&grid);
    sw_error error;
    SW_AUTO_FREE uint8_t *solid = SW_NEW(uint8_t, voxels, &error);
    sw_scene *scene = SW_NEW(sw_scene, 1, &error);
    assert_ok(solid && scene, error);
    for (size_t i = 0; i < voxels; i++)
        solid[i] = box_scene_distance(size, boxes, count, centre_of(&grid, i)) <= 0;
    *scene = (sw_scene){.hash = voxels + count,
                        .sdf = sw_sdf_create(&grid, solid, &(sw_work){.threads = 1}, &error),
                        .flyable = SW_NEW(uint8_t, voxels, &error),
                        .ground = {1, SW_NEW(float, (size_t)grid.size[0] * grid.size[1], &error)},
                        .bounds = SW_EMPTY_BOX};
    assert_ok(scene->sdf && scene->flyable && scene->ground.height, error);
    for (size_t i = 0; i < voxels; i++) {
        const sw_vec3 centre = centre_of(&grid, i);
        scene->flyable[i] = scene->sdf->distance[i] > 0.249f && centre.z < 2;
        if (scene->flyable[i]) scene->bounds = sw_box_grow(scene->bounds, centre);
    }
    return scene;
}

void box_scene_destroy(sw_scene *scene) {
    sw_sdf_destroy(scene->sdf);
    free(scene->flyable);
    free(scene->ground.height);
    free(scene);
}
