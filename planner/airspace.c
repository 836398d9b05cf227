#include "planner/airspace.h"

#include "core/error.h"
#include "core/work.h"

#include <string.h>

constexpr float COARSE_CELL = 0.2f; // m
constexpr int LONGEST_STRIDE = 6;   // a post's number must fit a byte

// m between the hull and anything solid, at the centre of each voxel of the airspace. It absorbs tracking
// error.
constexpr float LEAST_GAP = 0.04f;

// 1 for each voxel that is not in the airspace. The grid's outer layer never is, so the airspace is closed.
static uint8_t *mark_closed(const sw_sdf *sdf, const uint8_t *flyable, float hull_radius, sw_error *error) {
    const int *size = sdf->grid.size;
    uint8_t *closed = SW_NEW(uint8_t, sw_grid_count(&sdf->grid), error);
    if (!closed) return nullptr;
    size_t i = 0;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++, i++)
                closed[i] = !flyable[i] || sdf->distance[i] < hull_radius + LEAST_GAP || x == 0 || y == 0 ||
                            z == 0 || x == size[0] - 1 || y == size[1] - 1 || z == size[2] - 1;
    return closed;
}

static uint8_t deepest_in_cell(const sw_sdf *depth, int stride, const int cell[3]) {
    int post = 0, number = 1;
    float deepest = 0;
    for (int z = cell[2] * stride; z < (cell[2] + 1) * stride; z++)
        for (int y = cell[1] * stride; y < (cell[1] + 1) * stride; y++)
            for (int x = cell[0] * stride; x < (cell[0] + 1) * stride; x++, number++) {
                if (!sw_grid_holds(&depth->grid, x, y, z)) continue;
                const float here = depth->distance[sw_grid_index(&depth->grid, x, y, z)];
                if (here > deepest) deepest = here, post = number;
            }
    return (uint8_t)post;
}

static bool build_lattice(sw_lattice *lattice, const sw_sdf *depth, int stride, const sw_work *work,
                          sw_error *error) {
    int *size = lattice->size;
    lattice->stride = stride;
    for (int axis = 0; axis < 3; axis++) size[axis] = (depth->grid.size[axis] + stride - 1) / stride;
    lattice->posts = SW_NEW(uint8_t, (size_t)size[0] * size[1] * size[2], error);
    if (!lattice->posts) return false;
#pragma omp parallel for num_threads(sw_threads(work))
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++) {
                const int cell[] = {x, y, z};
                lattice->posts[sw_index_in(size, cell)] = deepest_in_cell(depth, stride, cell);
            }
    return true;
}

static sw_airspace *flatten(const sw_grid *grid, const uint8_t *closed, const sw_work *work,
                            sw_error *error) {
    const sw_grid flat = {{grid->origin.x, grid->origin.y}, grid->voxel, {grid->size[0], grid->size[1], 1}};
    const size_t columns = sw_grid_layer(grid);
    SW_AUTO(sw_airspace) *shadow = SW_NEW(sw_airspace, 1, error);
    SW_AUTO_FREE uint8_t *all_closed = SW_NEW(uint8_t, columns, error);
    if (!shadow || !all_closed) return nullptr;
    memset(all_closed, 1, columns);
    for (int z = 0; z < grid->size[2]; z++)
        for (size_t i = 0; i < columns; i++) all_closed[i] &= closed[z * columns + i];
    shadow->depth = sw_sdf_create(&flat, all_closed, work, error);
    return shadow->depth && build_lattice(&shadow->fine, shadow->depth, 1, work, error) ? SW_TAKE(shadow)
                                                                                        : nullptr;
}

sw_airspace *sw_airspace_create(const sw_sdf *sdf, const uint8_t *flyable, sw_ground ground,
                                float hull_radius, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_airspace) *airspace = SW_NEW(sw_airspace, 1, error);
    SW_AUTO_FREE uint8_t *closed = mark_closed(sdf, flyable, hull_radius, error);
    if (!airspace || !closed) return nullptr;
    if (!memchr(closed, 0, sw_grid_count(&sdf->grid))) {
        sw_error_set(
            error, SW_BAD_INPUT,
            "The scene has no room for a hull of radius %g m; check its scale, or fly a smaller drone.",
            hull_radius);
        return nullptr;
    }
    *airspace = (sw_airspace){sdf, ground, hull_radius, sw_sdf_create(&sdf->grid, closed, work, error)};
    const int stride = (int)sw_clamp(COARSE_CELL / sdf->grid.voxel + 0.25f, 1, LONGEST_STRIDE);
    if (!airspace->depth || !build_lattice(&airspace->coarse, airspace->depth, stride, work, error) ||
        !build_lattice(&airspace->fine, airspace->depth, 1, work, error))
        return nullptr;
    airspace->is_all_flyable = true;
    for (size_t i = 0; i < sw_grid_count(&sdf->grid); i++)
        airspace->is_all_flyable &= !(flyable[i] && closed[i]);
    airspace->from_above = flatten(&sdf->grid, closed, work, error);
    return airspace->from_above ? SW_TAKE(airspace) : nullptr;
}

void sw_airspace_destroy(sw_airspace *airspace) {
    if (!airspace) return;
    sw_airspace_destroy(airspace->from_above);
    sw_sdf_destroy(airspace->depth);
    free(airspace->coarse.posts);
    free(airspace->fine.posts);
    free(airspace);
}

static sw_vec3 nearest_in_grid(const sw_grid *grid, sw_vec3 point) {
    const sw_vec3 low = grid->origin,
                  high = sw_grid_centre(grid, grid->size[0] - 1, grid->size[1] - 1, grid->size[2] - 1);
    return (sw_vec3){sw_clamp(point.x, low.x, high.x), sw_clamp(point.y, low.y, high.y),
                     sw_clamp(point.z, low.z, high.z)};
}

void sw_voxel_near(const sw_grid *grid, sw_vec3 point, int voxel[3]) {
    const sw_vec3 at = sw_grid_coordinates(grid, point);
    const float along[] = {at.x, at.y, at.z};
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = (int)sw_clamp(along[axis] + 0.5f, 0, grid->size[axis] - 1);
}

float sw_airspace_depth(const sw_airspace *airspace, sw_vec3 point) {
    const float depth = sw_sdf_distance_inline(airspace->depth, point);
    return depth >= 0 ? depth : depth - sw_distance(point, nearest_in_grid(&airspace->depth->grid, point));
}

float sw_airspace_height(const sw_airspace *airspace, sw_vec3 point) {
    const sw_grid *grid = &airspace->sdf->grid;
    int voxel[3];
    sw_voxel_near(grid, point, voxel);
    return point.z - sw_ground_under(&airspace->ground, grid, voxel[0], voxel[1], point.z);
}

bool sw_airspace_joins(const sw_airspace *airspace, sw_vec3 from, sw_vec3 to) {
    const float length = sw_distance(from, to), shortest_stride = 0.4f * airspace->depth->grid.voxel;
    const sw_vec3 direction = sw_unit(sw_sub(to, from));
    for (float done = 0; done < length;) {
        const float depth = sw_sdf_distance_inline(airspace->depth, sw_add_scaled(from, direction, done));
        if (depth < 0) return false;
        done += sw_max(depth, shortest_stride);
    }
    return true;
}

sw_vec3 sw_airspace_enter(const sw_airspace *airspace, sw_vec3 point) {
    constexpr float JUST_INSIDE = 0.002f; // m
    for (int step = 0; step < 16 && sw_sdf_distance(airspace->depth, point) < 0; step++) {
        point = nearest_in_grid(&airspace->depth->grid, point);
        const sw_vec3 inwards = sw_unit(sw_sdf_gradient(airspace->depth, point));
        point = sw_add_scaled(point, inwards, JUST_INSIDE - sw_sdf_distance(airspace->depth, point));
    }
    return point;
}
