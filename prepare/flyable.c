// The flyable space: the connected piece of clear air, low over the ground, that has the most ground under
// it.
#include "core/memory.h"
#include "prepare/scene.h"
#include "prepare/space.h"

// What a voxel's byte means while the pieces are being compared, with a flag for air over ground that was
// seen.
enum : uint8_t { CLOSED, FLYABLE, OPEN, VISITED, OVER_SEEN };

// Far below a voxel, and above the rounding of a height or a distance that lies exactly on a limit.
constexpr float SLACK = 1e-3f; // m

// Where the ground was only carried over, something solid must lie at most this far below it.
constexpr float DEEPEST_SUPPORT = 0.5f; // m

// One storey of a column.
typedef struct storey {
    float ground, next; // m, world z of its ground and of the one over it
    bool is_seen;
} storey;

static storey storey_of(const sw_terrain *terrain, sw_cells column, size_t i) {
    return (storey){sw_terrain_height(terrain, column.cell[i]),
                    i + 1 < column.count ? sw_terrain_height(terrain, column.cell[i + 1]) : INFINITY,
                    column.cell[i].weight};
}

// Opens the voxels that are clear, in the band and the bounds, and have something under them.
static void open_storey(sw_scene *scene, int x, int y, storey level) {
    const sw_grid *grid = &scene->sdf->grid;
    const sw_import_def *import = &scene->import;
    const bool is_bounded = sw_import_has_bounds(import);
    const float lowest = (level.ground - DEEPEST_SUPPORT - grid->origin.z) / grid->voxel;
    bool supported = false;
    for (int z = sw_max_int(0, (int)lowest); z < grid->size[2]; z++) {
        const sw_vec3 centre = sw_grid_centre(grid, x, y, z);
        const float above = centre.z - level.ground;
        if (above > import->band[1] + SLACK || centre.z >= level.next) break;
        const size_t voxel = sw_grid_index(grid, x, y, z);
        const bool is_clear = scene->sdf->distance[voxel] >= SW_FLYABLE_CLEARANCE - SLACK;
        supported |= !is_clear;
        if (supported && is_clear && above > sw_max(SW_FLYABLE_CLEARANCE, import->band[0] - SLACK) &&
            (!is_bounded || sw_box_holds(import->bounds, centre)))
            scene->flyable[voxel] = OPEN | (level.is_seen ? OVER_SEEN : 0);
    }
}

typedef struct flood {
    const sw_grid *grid;
    uint8_t *state; // (voxels)
    size_t *stack, count, capacity;
} flood;

static uint8_t state_of(uint8_t byte) { return byte & ~OVER_SEEN; }

static void release_flood(flood *job) { free(job->stack); }

// Marks the piece around `seed`, joined by faces, with `to`, and counts its voxels over seen ground.
static bool fill_piece(flood *job, size_t seed, uint8_t to, size_t *over_ground, sw_error *error) {
    const int *size = job->grid->size;
    const size_t layer = sw_grid_layer(job->grid), strides[3] = {1, size[0], layer};
    const uint8_t from = state_of(job->state[seed]);
    job->state[seed] ^= from ^ to;
    *over_ground = 0;
    for (size_t voxel = seed;; voxel = job->stack[--job->count]) {
        if (!SW_RESERVE(job->stack, job->capacity, job->count + 6, error)) return false;
        const size_t column = voxel % layer;
        const int at[3] = {column % size[0], column / size[0], voxel / layer};
        *over_ground += job->state[voxel] != to;
        for (int side = 0; side < 6; side++) {
            const int axis = side / 2;
            if (at[axis] == (side % 2 ? size[axis] - 1 : 0)) continue;
            const size_t next = side % 2 ? voxel + strides[axis] : voxel - strides[axis];
            if (state_of(job->state[next]) != from) continue;
            job->state[next] ^= from ^ to;
            job->stack[job->count++] = next;
        }
        if (job->count == 0) return true;
    }
}

// Counting only seen ground keeps a small room from losing to the strip around its outside.
static bool keep_best_piece(sw_scene *scene, sw_error *error) {
    [[gnu::cleanup(release_flood)]] flood job = {&scene->sdf->grid, scene->flyable};
    const size_t voxels = sw_grid_count(job.grid);
    size_t best = 0, most = 0, over_ground;
    for (size_t i = 0; i < voxels; i++) {
        if (state_of(job.state[i]) != OPEN) continue;
        if (!fill_piece(&job, i, VISITED, &over_ground, error)) return false;
        if (over_ground > most) best = i, most = over_ground;
    }
    if (most > 0 && !fill_piece(&job, best, FLYABLE, &over_ground, error)) return false;
    for (size_t i = 0; i < voxels; i++) scene->flyable[i] = state_of(scene->flyable[i]) == FLYABLE;
    return true;
}

static bool is_flown(const sw_scene *scene, int x, int y, storey level) {
    const sw_grid *grid = &scene->sdf->grid;
    for (int z = sw_max_int(0, (int)((level.ground - grid->origin.z) / grid->voxel)); z < grid->size[2];
         z++) {
        const float height = sw_grid_centre(grid, x, y, z).z;
        if (height > level.ground && scene->flyable[sw_grid_index(grid, x, y, z)]) return height < level.next;
    }
    return false;
}

static bool add_layer(sw_scene *scene, sw_error *error) {
    sw_ground *ground = &scene->ground;
    const size_t layer = sw_grid_layer(&scene->sdf->grid), used = ground->layers * layer;
    size_t capacity = used;
    if (!SW_RESERVE(ground->height, capacity, used + layer, error)) return false;
    for (size_t i = 0; i < layer; i++) ground->height[used + i] = NAN;
    ground->layers++;
    return true;
}

// Records the ground that has flyable space over it.
static bool record_ground(sw_scene *scene, const sw_terrain *terrain, sw_error *error) {
    const sw_grid *grid = &scene->sdf->grid;
    if (!add_layer(scene, error)) return false;
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++) {
            const sw_cells column = sw_terrain_column(terrain, sw_grid_centre(grid, x, y, 0));
            int layer = 0;
            for (size_t i = 0; i < column.count; i++) {
                const storey level = storey_of(terrain, column, i);
                if (!is_flown(scene, x, y, level)) continue;
                if (layer == scene->ground.layers && !add_layer(scene, error)) return false;
                scene->ground.height[sw_grid_index(grid, x, y, layer++)] = level.ground;
            }
        }
    return true;
}

bool sw_flyable_find(sw_scene *scene, const sw_terrain *terrain, sw_error *error) {
    const sw_grid *grid = &scene->sdf->grid;
    scene->flyable = SW_NEW(uint8_t, sw_grid_count(grid), error);
    if (!scene->flyable) return false;
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++) {
            const sw_cells column = sw_terrain_column(terrain, sw_grid_centre(grid, x, y, 0));
            for (size_t i = 0; i < column.count; i++) open_storey(scene, x, y, storey_of(terrain, column, i));
        }
    return keep_best_piece(scene, error) && record_ground(scene, terrain, error);
}

float sw_ground_under(const sw_ground *ground, const sw_grid *grid, int x, int y, float z) {
    int layer = ground->layers - 1;
    while (layer > 0 && !(ground->height[sw_grid_index(grid, x, y, layer)] <= z)) layer--;
    return ground->height[sw_grid_index(grid, x, y, layer)];
}
