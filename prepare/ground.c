// The ground: the height of the one walkable sheet that the capture was made from.
#include "core/memory.h"
#include "prepare/sheets.h"
#include "prepare/space.h"
#include "sdf/grid.h"

// Lengths are in voxels of SW_GROUND_VOXEL.
constexpr int HEADROOM = 10; // that must be free above ground
constexpr int PATCH = 2;     // density and evenness are judged this far to each side
constexpr int PATCH_CELLS = (2 * PATCH + 1) * (2 * PATCH + 1);
constexpr sw_stride WALK = {.reach = 1, .step = 2};
constexpr int EVEN_CELLS = PATCH_CELLS * 3 / 5; // of a patch must be level, or the ground climbs bushes
constexpr int LEAST_AREA = 500;                 // smaller islands of even ground are the tops of things
constexpr int BRIDGE = 10;                      // how far the ground is carried under furniture and plants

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

static float density_around(const sw_grid *grid, const uint32_t *weight, sw_cell cell) {
    uint64_t sum = 0;
    for (int z = cell.z - 1; z <= cell.z + 1; z++)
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
static bool find_tops(const sw_splats *splats, const sw_grid *grid, const uint8_t *solid, float density,
                      sw_cells *tops, sw_error *error) {
    SW_AUTO_FREE uint32_t *weight = count_splats(splats, grid, error);
    if (!weight) return false;
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++)
            for (int z = 0, last_solid = -1; z < grid->size[2]; z++) {
                if (solid[sw_grid_index(grid, x, y, z)]) last_solid = z;
                if (last_solid < 0 || z != last_solid + HEADROOM) continue;
                sw_cell top = {x, y, last_solid};
                if (density_around(grid, weight, top) < density) continue;
                top.weight = weigh_as_ground(grid, weight, top);
                if (!sw_cells_append(tops, top, error)) return false;
            }
    return true;
}

static bool is_even(const sw_cells *sheet, sw_cell cell) {
    int level = 0;
    for (int y = cell.y - PATCH; y <= cell.y + PATCH; y++)
        for (size_t i = sw_cells_seek(sheet, cell.x - PATCH, y); i < sheet->count; i++) {
            const sw_cell other = sheet->cell[i];
            if (other.y != y || other.x > cell.x + PATCH) break;
            level += abs(other.z - cell.z) <= 1;
        }
    return level >= EVEN_CELLS;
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

// The lowest ground beside a column, among what earlier rounds have set. Every other round leaves out the
// diagonals, so that the ground spreads about equally in all directions.
static float lowest_beside(const sw_ground *ground, int x, int y, int round) {
    float lowest = NAN;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            if ((dx && dy && round % 2) || !sw_grid_holds(&ground->grid, x + dx, y + dy, 0)) continue;
            const size_t column = sw_grid_index(&ground->grid, x + dx, y + dy, 0);
            if (ground->bridged[column] < round) lowest = fminf(lowest, ground->height[column]);
        }
    return lowest;
}

static void bridge_clutter(sw_ground *ground) {
    const sw_grid *grid = &ground->grid;
    for (int round = 1; round <= BRIDGE; round++)
        for (int y = 0; y < grid->size[1]; y++)
            for (int x = 0; x < grid->size[0]; x++) {
                const size_t column = sw_grid_index(grid, x, y, 0);
                if (!isnan(ground->height[column])) continue;
                ground->height[column] = lowest_beside(ground, x, y, round);
                ground->bridged[column] = round;
            }
}

static bool map_heights(const sw_cells *cells, sw_ground *ground, sw_error *error) {
    const sw_grid *grid = &ground->grid;
    ground->height = SW_NEW(float, sw_grid_layer(grid), error);
    ground->bridged = SW_NEW(uint8_t, sw_grid_layer(grid), error);
    if (!ground->height || !ground->bridged) return false;
    for (size_t i = 0; i < sw_grid_layer(grid); i++) ground->height[i] = NAN;
    for (size_t i = 0; i < cells->count; i++) {
        const sw_cell cell = cells->cell[i];
        float *height = &ground->height[sw_grid_index(grid, cell.x, cell.y, 0)];
        *height = fminf(*height, sw_grid_centre(grid, 0, 0, cell.z).z);
    }
    bridge_clutter(ground);
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++) {
            sw_vec3 point = sw_grid_centre(grid, x, y, 0);
            point.z = ground->height[sw_grid_index(grid, x, y, 0)];
            if (!isnan(point.z)) ground->box = sw_box_grow(ground->box, point);
        }
    ground->area = (float)cells->count * grid->voxel * grid->voxel;
    return true;
}

bool sw_ground_find(const sw_splats *splats, const sw_grid *grid, const uint8_t *solid, float density,
                    sw_ground *ground, sw_error *error) {
    *ground = (sw_ground){.grid = *grid, .box = SW_EMPTY_BOX};
    [[gnu::cleanup(sw_cells_release)]] sw_cells sheet = {};
    [[gnu::cleanup(sw_cells_release)]] sw_cells even = {};
    return find_tops(splats, grid, solid, density, &sheet, error) &&
           sw_cells_keep_sheets(&sheet, WALK, UINT64_MAX, error) && find_even_ground(&sheet, &even, error) &&
           map_heights(&even, ground, error);
}

void sw_ground_release(sw_ground *ground) {
    free(ground->height);
    free(ground->bridged);
    *ground = (sw_ground){};
}
