// Floaters: the few splats that training leaves in mid-air. A real thing is large, or finely captured, or
// touches something that is.
#include "core/memory.h"
#include "prepare/sample.h"
#include "prepare/space.h"
#include "sdf/solid.h"

// Lengths are in voxels of SW_GROUND_VOXEL.
constexpr int LONGEST_SOLID = 4;
constexpr int LONGEST_TRACE = 8;
constexpr int GAP = 2; // that is free of anything large, all round

constexpr uint64_t MOST_WEIGHT = 100 * SW_OPAQUE_WEIGHT;
constexpr float WIDEST_SPLAT = 0.25f; // m of sigma: a wider one only has its centre in the floater

// Flags beside a voxel's sw_matter.
enum : uint8_t { MATTER = 3, SMALL = 4, LARGE = 8, TRIED = 16 };

typedef struct search {
    const sw_grid *grid;
    uint8_t *matter;
    sw_cells clump; // the voxels that are being looked at
} search;

static void release_search(search *job) { sw_cells_release(&job->clump); }

static uint8_t *at(const search *job, sw_cell cell) {
    return &job->matter[sw_grid_index(job->grid, cell.x, cell.y, cell.z)];
}

static float longest_side(sw_box box) {
    const sw_vec3 size = sw_sub(box.max, box.min);
    return 1 + sw_max(size.x, sw_max(size.y, size.z));
}

// Gathers what touches `seed`, and gives up as soon as that is large or meets something large. So each voxel
// is visited once, in bounded memory. What the grid's edge cuts off counts as large.
static bool grow_clump(search *job, sw_cell seed, bool *is_small, sw_error *error) {
    sw_box all = SW_EMPTY_BOX, solid = SW_EMPTY_BOX;
    *is_small = false;
    job->clump.count = 0;
    *at(job, seed) |= TRIED;
    if (!sw_cells_append(&job->clump, seed, error)) return false;
    for (size_t i = 0; i < job->clump.count; i++) {
        const sw_cell cell = job->clump.cell[i];
        const sw_vec3 place = {cell.x, cell.y, cell.z};
        all = sw_box_grow(all, place);
        if ((*at(job, cell) & MATTER) == SW_SOLID) solid = sw_box_grow(solid, place);
        if (longest_side(all) > LONGEST_TRACE || longest_side(solid) > LONGEST_SOLID) return true;
        for (int side = 0; side < 27; side++) {
            const sw_cell next = {cell.x + side % 3 - 1, cell.y + side / 3 % 3 - 1, cell.z + side / 9 - 1};
            if (!sw_grid_holds(job->grid, next.x, next.y, next.z) || *at(job, next) & LARGE) return true;
            if (!*at(job, next) || *at(job, next) & TRIED) continue;
            *at(job, next) |= TRIED;
            if (!sw_cells_append(&job->clump, next, error)) return false;
        }
    }
    return *is_small = true;
}

static bool find_small_clumps(search *job, sw_floaters *floaters, sw_error *error) {
    const int *size = job->grid->size;
    for (sw_cell seed = {}; seed.z < size[2]; seed.z++)
        for (seed.y = 0; seed.y < size[1]; seed.y++)
            for (seed.x = 0; seed.x < size[0]; seed.x++) {
                if (!*at(job, seed) || *at(job, seed) & TRIED) continue;
                bool is_small;
                if (!grow_clump(job, seed, &is_small, error)) return false;
                for (size_t i = 0; i < job->clump.count; i++) {
                    sw_cell cell = job->clump.cell[i];
                    *at(job, cell) |= is_small ? SMALL : LARGE;
                    cell.weight = floaters->count;
                    if (is_small && !sw_cells_append(&floaters->voxels, cell, error)) return false;
                }
                floaters->count += is_small;
            }
    sw_cells_sort(&floaters->voxels);
    return true;
}

// The listed voxel that holds a splat's centre, if there is one.
static const sw_cell *voxel_of(const sw_cells *voxels, const sw_grid *grid, size_t index) {
    const size_t row = index / grid->size[0];
    const sw_cell place = {index % grid->size[0], row % grid->size[1], row / grid->size[1]};
    for (size_t i = sw_cells_seek(voxels, place.x, place.y);
         i < voxels->count && sw_same_column(voxels->cell[i], place); i++)
        if (voxels->cell[i].z == place.z) return &voxels->cell[i];
    return nullptr;
}

static bool is_narrow(const sw_splat *splat) {
    return sw_max(splat->sigma.x, sw_max(splat->sigma.y, splat->sigma.z)) <= WIDEST_SPLAT;
}

static bool is_near_large(const search *job, sw_cell cell) {
    for (int z = cell.z - GAP; z <= cell.z + GAP; z++)
        for (int y = cell.y - GAP; y <= cell.y + GAP; y++)
            for (int x = cell.x - GAP; x <= cell.x + GAP; x++)
                if (sw_grid_holds(job->grid, x, y, z) &&
                    *at(job, (sw_cell){x, y, z}) == (SW_SOLID | LARGE | TRIED))
                    return true;
    return false;
}

bool sw_floaters_find(const sw_splats *splats, const sw_grid *grid, uint8_t *matter, sw_floaters *floaters,
                      sw_error *error) {
    [[gnu::cleanup(release_search)]] search job = {grid, matter};
    *floaters = (sw_floaters){};
    if (!find_small_clumps(&job, floaters, error)) return false;
    sw_cells *voxels = &floaters->voxels;
    SW_AUTO_FREE uint64_t *weight = SW_NEW(uint64_t, floaters->count, error);
    if (!weight) return false;
    for (size_t i = 0, index; i < splats->count - splats->backdrop_count; i++) {
        const sw_splat *splat = &splats->splat[i];
        if (sw_grid_find(grid, splat->centre, &index) && matter[index] & SMALL && is_narrow(splat))
            weight[voxel_of(voxels, grid, index)->weight] += sw_splat_weight(splat);
    }
    for (size_t i = 0; i < voxels->count; i++)
        if (is_near_large(&job, voxels->cell[i])) weight[voxels->cell[i].weight] = UINT64_MAX;

    size_t kept = 0;
    for (size_t i = 0; i < voxels->count; i++) {
        const sw_cell cell = voxels->cell[i];
        if (weight[cell.weight] == 0 || weight[cell.weight] > MOST_WEIGHT) continue;
        *at(&job, cell) = SW_NOTHING;
        voxels->cell[kept++] = cell;
    }
    voxels->count = kept;
    for (size_t i = 0, count = sw_grid_count(grid); i < count; i++) matter[i] &= MATTER;
    return true;
}

static bool is_in_the_way(const sw_terrain *terrain, sw_vec3 point, float height) {
    const sw_cells column = sw_terrain_column(terrain, point);
    for (size_t i = 0; i < column.count; i++) {
        const float above = point.z - sw_terrain_height(terrain, column.cell[i]);
        if (above > 0 && above <= height) return true;
    }
    return false;
}

bool sw_floaters_remove(const sw_floaters *floaters, const sw_terrain *terrain, float height,
                        sw_splats *splats, int *removed, sw_error *error) {
    const sw_grid *grid = &terrain->grid;
    SW_AUTO_FREE bool *goes = SW_NEW(bool, floaters->count, error);
    SW_AUTO_FREE bool *column_has_one = SW_NEW(bool, sw_grid_layer(grid), error);
    if (!goes || !column_has_one) return false;
    for (size_t i = 0; i < floaters->voxels.count; i++) {
        const sw_cell cell = floaters->voxels.cell[i];
        column_has_one[sw_grid_index(grid, cell.x, cell.y, 0)] = true;
        if (goes[cell.weight] ||
            !is_in_the_way(terrain, sw_grid_centre(grid, cell.x, cell.y, cell.z), height))
            continue;
        goes[cell.weight] = true;
        ++*removed;
    }
    size_t kept = 0;
    for (size_t i = 0, index; i < splats->count; i++) {
        const sw_splat *splat = &splats->splat[i];
        const bool is_suspect = i < splats->count - splats->backdrop_count && is_narrow(splat) &&
                                sw_grid_find(grid, splat->centre, &index) &&
                                column_has_one[index % sw_grid_layer(grid)];
        const sw_cell *voxel = is_suspect ? voxel_of(&floaters->voxels, grid, index) : nullptr;
        if (voxel && goes[voxel->weight]) continue;
        if (kept < i) sw_splats_swap(splats, i, kept);
        kept++;
    }
    splats->count = kept;
    return true;
}
