// The ground: the one walkable sheet that the capture was made from, with its slopes, stairs and storeys.
#include "core/memory.h"
#include "prepare/sheets.h"
#include "prepare/space.h"
#include "sdf/solid.h"

#include <string.h>

// Lengths are in voxels of SW_GROUND_VOXEL.
constexpr int HEADROOM = 10; // that must be free above ground
constexpr int PATCH = 2;     // density and evenness are judged this far to each side
constexpr int PATCH_CELLS = (2 * PATCH + 1) * (2 * PATCH + 1);
constexpr sw_stride WALK = {.reach = 1, .step = 2};
constexpr int EVEN_CELLS = PATCH_CELLS * 3 / 5; // of a patch must be level, or the ground climbs bushes
constexpr int RAMP_CELLS = PATCH_CELLS * 4 / 5; // or this many must lie in a plane, as stairs do...
constexpr float RAMP_ROUGHNESS = 0.7f;          // ...to within this, root mean square
constexpr int STOREY = 15;                      // the least from one ground to another over it
constexpr int LEAST_AREA = 500;                 // smaller islands of even ground are the tops of things
constexpr int BRIDGE = 10;                      // how far the ground is carried under furniture and plants...
constexpr int BRIDGE_DEPTH = 3;                 // ...if from this far under it, up to the headroom...
constexpr float BRIDGE_DENSITY =
    0.2f; // ...it has this share of the density. Past a balcony's edge it has not.

static uint32_t *count_splats(const sw_splats *splats, const sw_grid *grid, sw_error *error) {
    uint32_t *weight = SW_NEW(uint32_t, sw_grid_count(grid), error);
    if (!weight) return nullptr;
    for (size_t i = 0, voxel; i < splats->count - splats->backdrop_count; i++) {
        // What is higher than the grid counts in its top layer: a ceiling tells the floor from the roof.
        sw_vec3 at = sw_grid_coordinates(grid, splats->splat[i].centre);
        at.z = sw_min(at.z, grid->size[2] - 1);
        if (sw_grid_find_coordinates(grid, at, &voxel)) weight[voxel] += sw_splat_weight(&splats->splat[i]);
    }
    return weight;
}

// Opaque splats for each m^2 of a patch, from `below` a cell to `above` it.
static float density_around(const sw_grid *grid, const uint32_t *weight, sw_cell cell, int below, int above) {
    uint64_t sum = 0;
    for (int z = cell.z - below; z <= cell.z + above; z++)
        for (int y = cell.y - PATCH; y <= cell.y + PATCH; y++)
            for (int x = cell.x - PATCH; x <= cell.x + PATCH; x++)
                if (sw_grid_holds(grid, x, y, z)) sum += weight[sw_grid_index(grid, x, y, z)];
    return (float)sum / SW_OPAQUE_WEIGHT / (PATCH_CELLS * SW_GROUND_VOXEL * SW_GROUND_VOXEL);
}

static uint64_t weigh_as_ground(const sw_grid *grid, const uint32_t *weight, sw_cell cell) {
    uint64_t own = 0, over = 0;
    for (int z = sw_max_int(cell.z - 1, 0); z < grid->size[2]; z++)
        *(z <= cell.z + 1 ? &own : &over) += weight[sw_grid_index(grid, cell.x, cell.y, z)];
    return sw_ground_weight(own, over, SW_GROUND_VOXEL * SW_GROUND_VOXEL);
}

// The densely captured solid voxels that have headroom.
static bool find_tops(const uint32_t *weight, const sw_grid *grid, const uint8_t *matter, float density,
                      sw_cells *tops, sw_error *error) {
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++)
            for (int z = 0, last_solid = -1; z < grid->size[2]; z++) {
                if (matter[sw_grid_index(grid, x, y, z)] == SW_SOLID) last_solid = z;
                if (last_solid < 0 || z != last_solid + HEADROOM) continue;
                sw_cell top = {x, y, last_solid};
                if (density_around(grid, weight, top, 1, 1) < density) continue;
                top.weight = weigh_as_ground(grid, weight, top);
                if (!sw_cells_append(tops, top, error)) return false;
            }
    return true;
}

// Sums over the cells of a patch, of their offsets from its middle.
typedef struct patch {
    int cells, level;
    int x, y, z, xx, yy, zz, xy, xz, yz;
} patch;

static patch patch_around(const sw_cells *sheet, sw_cell cell) {
    patch sum = {};
    for (int row = cell.y - PATCH; row <= cell.y + PATCH; row++)
        for (size_t i = sw_cells_seek(sheet, cell.x - PATCH, row); i < sheet->count; i++) {
            const sw_cell other = sheet->cell[i];
            const int x = other.x - cell.x, y = other.y - cell.y, z = other.z - cell.z;
            if (other.y != row || x > PATCH) break;
            if (2 * abs(z) >= HEADROOM) continue;
            sum.cells++, sum.level += abs(z) <= 1;
            sum.x += x, sum.y += y, sum.z += z;
            sum.xx += x * x, sum.yy += y * y, sum.zz += z * z;
            sum.xy += x * y, sum.xz += x * z, sum.yz += y * z;
        }
    return sum;
}

static bool is_ramp(patch sum) {
    if (sum.cells < RAMP_CELLS) return false;
    const float n = sum.cells, xx = sum.xx - sum.x * sum.x / n, yy = sum.yy - sum.y * sum.y / n,
                xy = sum.xy - sum.x * sum.y / n, xz = sum.xz - sum.x * sum.z / n,
                yz = sum.yz - sum.y * sum.z / n;
    const float determinant = xx * yy - xy * xy;
    const float slope_x = (xz * yy - yz * xy) / determinant, slope_y = (yz * xx - xz * xy) / determinant;
    const float unexplained = sum.zz - sum.z * sum.z / n - slope_x * xz - slope_y * yz;
    return unexplained <= n * sw_square(RAMP_ROUGHNESS);
}

static bool is_even(const sw_cells *sheet, sw_cell cell) {
    const patch sum = patch_around(sheet, cell);
    return sum.level >= EVEN_CELLS || is_ramp(sum);
}

// The even parts of a sheet, in patches large enough to be ground.
static bool find_even_ground(const sw_cells *sheet, sw_cells *even, sw_error *error) {
    for (size_t i = 0; i < sheet->count; i++) {
        const sw_cell cell = sheet->cell[i];
        if (is_even(sheet, cell) && !sw_cells_append(even, (sw_cell){cell.x, cell.y, cell.z, 1}, error))
            return false;
    }
    return sw_cells_keep_sheets(even, WALK, LEAST_AREA, error);
}

static bool find_walkable(const uint32_t *weight, const sw_grid *grid, const uint8_t *matter, float density,
                          sw_cells *walkable, sw_error *error) {
    [[gnu::cleanup(sw_cells_release)]] sw_cells sheet = {};
    return find_tops(weight, grid, matter, density, &sheet, error) &&
           sw_cells_keep_sheets(&sheet, WALK, UINT64_MAX, error) &&
           find_even_ground(&sheet, walkable, error) && sw_cells_add_stairs(walkable, &sheet, WALK, error);
}

// Whether a column has no ground within a storey of this height. `is_ground` has a byte for each voxel.
static bool is_vacant(const sw_grid *grid, const uint8_t *is_ground, sw_cell cell) {
    if (!sw_grid_holds(grid, cell.x, cell.y, cell.z)) return false;
    for (int apart = 0; apart < STOREY; apart++) {
        const int below = sw_max_int(cell.z - apart, 0),
                  above = sw_min_int(cell.z + apart, grid->size[2] - 1);
        if (is_ground[sw_grid_index(grid, cell.x, cell.y, below)] ||
            is_ground[sw_grid_index(grid, cell.x, cell.y, above)])
            return false;
    }
    return true;
}

// Of a column's offers the lowest is taken, and any that are a storey higher.
static bool accept_offers(sw_terrain *terrain, uint8_t *is_ground, const sw_cells *offers, sw_error *error) {
    sw_cell last = {-1};
    for (size_t i = 0; i < offers->count; i++) {
        const sw_cell cell = offers->cell[i];
        if (sw_same_column(cell, last) && cell.z - last.z < STOREY) continue;
        last = cell;
        if (!sw_cells_append(&terrain->cells, cell, error)) return false;
        is_ground[sw_grid_index(&terrain->grid, cell.x, cell.y, cell.z)] = 1;
    }
    return true;
}

// Every other round leaves out the diagonals, so that the ground spreads about equally in all directions.
static bool bridge_clutter(sw_terrain *terrain, const uint32_t *weight, float density, uint8_t *is_ground,
                           sw_error *error) {
    [[gnu::cleanup(sw_cells_release)]] sw_cells offers = {};
    for (size_t round = 1, first = 0; round <= BRIDGE; round++) {
        offers.count = 0;
        for (size_t i = first; i < terrain->cells.count; i++)
            for (int side = 0; side < 9; side++) {
                const int dx = side % 3 - 1, dy = side / 3 - 1;
                const sw_cell from = terrain->cells.cell[i], to = {from.x + dx, from.y + dy, from.z};
                if ((dx && dy && round % 2) || !is_vacant(&terrain->grid, is_ground, to)) continue;
                if (density_around(&terrain->grid, weight, to, BRIDGE_DEPTH, HEADROOM) >=
                        BRIDGE_DENSITY * density &&
                    !sw_cells_append(&offers, to, error))
                    return false;
            }
        if (round % 2 == 0) first = terrain->cells.count; // the cells so far have no vacant side left
        sw_cells_sort(&offers);
        if (!accept_offers(terrain, is_ground, &offers, error)) return false;
    }
    sw_cells_sort(&terrain->cells);
    return true;
}

bool sw_terrain_find(const sw_splats *splats, const sw_grid *grid, uint8_t *matter, float density,
                     sw_terrain *terrain, sw_error *error) {
    *terrain = (sw_terrain){.grid = *grid, .box = SW_EMPTY_BOX};
    [[gnu::cleanup(sw_cells_release)]] sw_cells walkable = {};
    SW_AUTO_FREE uint32_t *weight = count_splats(splats, grid, error);
    if (!weight || !find_walkable(weight, grid, matter, density, &walkable, error)) return false;
    terrain->area = (float)walkable.count * grid->voxel * grid->voxel;
    uint8_t *is_ground = memset(matter, 0, sw_grid_count(grid));
    if (!accept_offers(terrain, is_ground, &walkable, error) ||
        !bridge_clutter(terrain, weight, density, is_ground, error))
        return false;
    for (size_t i = 0; i < terrain->cells.count; i++) {
        const sw_cell cell = terrain->cells.cell[i];
        terrain->box = sw_box_grow(terrain->box, sw_grid_centre(grid, cell.x, cell.y, cell.z));
    }
    return true;
}

sw_cells sw_terrain_column(const sw_terrain *terrain, sw_vec3 point) {
    size_t index;
    if (!terrain->cells.count || !sw_grid_find_column(&terrain->grid, point, &index)) return (sw_cells){};
    const sw_cell place = {index % terrain->grid.size[0], index / terrain->grid.size[0]};
    const size_t first = sw_cells_seek(&terrain->cells, place.x, place.y);
    sw_cells column = {terrain->cells.cell + first};
    while (first + column.count < terrain->cells.count && sw_same_column(column.cell[column.count], place))
        column.count++;
    return column;
}
