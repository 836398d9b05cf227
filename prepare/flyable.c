// The flyable space: the connected piece of clear air, low over the ground, that has the most ground under
// it.
#include "core/memory.h"
#include "prepare/space.h"
#include "sdf/grid.h"

// What a voxel's byte means while the pieces are being compared.
enum : uint8_t { CLOSED, FLYABLE, OPEN, VISITED };

// Far below a voxel, and above the rounding of a height or a distance that lies exactly on a limit.
constexpr float SLACK = 1e-3f; // m

// Where the ground was only carried over, something solid must lie at most this far below it.
constexpr float DEEPEST_SUPPORT = 0.5f; // m

// Opens the voxels of one column that are clear, in the band over `height`, and have something under them.
static void open_column(sw_scene *scene, int x, int y, float height) {
    const sw_grid *grid = &scene->sdf->grid;
    const float lowest = (height - DEEPEST_SUPPORT - grid->origin.z) / grid->voxel;
    bool supported = false;
    for (int z = sw_max_int(0, (int)lowest); z < grid->size[2]; z++) {
        const float above = sw_grid_centre(grid, x, y, z).z - height;
        if (above > SW_FLYABLE_HEIGHT + SLACK) break;
        const size_t voxel = sw_grid_index(grid, x, y, z);
        const float distance = scene->sdf->distance[voxel];
        supported |= distance < SW_FLYABLE_CLEARANCE - SLACK;
        if (supported && above > SW_FLYABLE_CLEARANCE && distance >= SW_FLYABLE_CLEARANCE - SLACK)
            scene->flyable[voxel] = OPEN;
    }
}

typedef struct flood {
    const sw_grid *grid;
    uint8_t *state;      // (voxels)
    const uint8_t *seen; // (size[1], size[0]) 1 where the ground was seen rather than bridged
    size_t *stack, count, capacity;
} flood;

static void release_flood(flood *job) { free(job->stack); }

// Marks the piece around `seed`, joined by faces, with `to`, and counts its voxels over seen ground.
static bool fill_piece(flood *job, size_t seed, uint8_t to, size_t *over_ground, sw_error *error) {
    const int *size = job->grid->size;
    const size_t layer = sw_grid_layer(job->grid), strides[3] = {1, size[0], layer};
    const uint8_t from = job->state[seed];
    job->state[seed] = to;
    *over_ground = 0;
    for (size_t voxel = seed;; voxel = job->stack[--job->count]) {
        if (!SW_RESERVE(job->stack, job->capacity, job->count + 6, error)) return false;
        const size_t column = voxel % layer;
        const int at[3] = {column % size[0], column / size[0], voxel / layer};
        *over_ground += job->seen[column];
        for (int side = 0; side < 6; side++) {
            const int axis = side / 2;
            if (at[axis] == (side % 2 ? size[axis] - 1 : 0)) continue;
            const size_t next = side % 2 ? voxel + strides[axis] : voxel - strides[axis];
            if (job->state[next] != from) continue;
            job->state[next] = to;
            job->stack[job->count++] = next;
        }
        if (job->count == 0) return true;
    }
}

// Counting only seen ground keeps a small room from losing to the strip around its outside.
static bool keep_best_piece(sw_scene *scene, const uint8_t *seen, sw_error *error) {
    [[gnu::cleanup(release_flood)]] flood job = {&scene->sdf->grid, scene->flyable, seen};
    const size_t voxels = sw_grid_count(job.grid);
    size_t best = 0, most = 0, over_ground;
    for (size_t i = 0; i < voxels; i++) {
        if (job.state[i] != OPEN) continue;
        if (!fill_piece(&job, i, VISITED, &over_ground, error)) return false;
        if (over_ground > most) best = i, most = over_ground;
    }
    if (most > 0 && !fill_piece(&job, best, FLYABLE, &over_ground, error)) return false;
    for (size_t i = 0; i < voxels; i++) scene->flyable[i] = scene->flyable[i] == FLYABLE;
    return true;
}

static void clear_unused_ground(sw_scene *scene) {
    const sw_grid *grid = &scene->sdf->grid;
    const size_t layer = sw_grid_layer(grid);
    for (size_t column = 0; column < layer; column++) {
        if (isnan(scene->ground[column])) continue;
        int z = 0;
        while (z < grid->size[2] && !scene->flyable[z * layer + column]) z++;
        if (z == grid->size[2]) scene->ground[column] = NAN;
    }
}

bool sw_flyable_find(sw_scene *scene, const sw_ground *ground, sw_error *error) {
    const sw_grid *grid = &scene->sdf->grid;
    scene->flyable = SW_NEW(uint8_t, sw_grid_count(grid), error);
    scene->ground = SW_NEW(float, sw_grid_layer(grid), error);
    SW_AUTO_FREE uint8_t *seen = SW_NEW(uint8_t, sw_grid_layer(grid), error);
    if (!scene->flyable || !scene->ground || !seen) return false;
    for (int y = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++) {
            const size_t column = sw_grid_index(grid, x, y, 0);
            const sw_vec3 point = sw_grid_centre(grid, x, y, 0);
            size_t found;
            scene->ground[column] = NAN;
            if (!sw_grid_find_column(&ground->grid, point, &found) || isnan(ground->height[found])) continue;
            scene->ground[column] = ground->height[found];
            seen[column] = !ground->bridged[found];
            open_column(scene, x, y, ground->height[found]);
        }
    if (!keep_best_piece(scene, seen, error)) return false;
    clear_unused_ground(scene);
    return true;
}
