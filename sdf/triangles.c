// Solid voxels from triangles.
//
// A triangle is cut down to the grid, then into layers, and each layer's piece into rows. A row's piece
// touches one unbroken run of voxels, so no time goes to a voxel that stays free.
#include "core/error.h"
#include "scenes/jobs.h"
#include "scenes/meshes/mesh.h"
#include "sdf/grid.h"

// A cut adds one corner to a convex polygon. The rest is room for what rounding may add.
constexpr int MAX_CORNERS = 24;

constexpr size_t MOST_TRIANGLES_IN_A_JOB = 4096;
constexpr size_t LEAST_JOBS = 256; // so that a few huge triangles are shared out too

// In voxels from the grid's low corner: voxel i spans i to i + 1.
typedef struct polygon {
    double corner[MAX_CORNERS][3];
    int corners;
} polygon;

typedef struct voxeliser {
    const sw_grid *grid;
    const sw_mesh *mesh;
    size_t triangles_in_a_job;
    uint8_t *solid;
} voxeliser;

// Keeps the part where side * (coordinate - at) is 0 or more.
static void cut(const polygon *whole, int axis, double at, double side, polygon *part) {
    part->corners = 0;
    for (int to = 0, from = whole->corners - 1; to < whole->corners && part->corners + 2 <= MAX_CORNERS;
         from = to++) {
        const double *a = whole->corner[from], *b = whole->corner[to];
        const double a_depth = side * (a[axis] - at), b_depth = side * (b[axis] - at);
        if (a_depth * b_depth < 0) {
            double *crossing = part->corner[part->corners++];
            for (int i = 0; i < 3; i++) crossing[i] = a[i] + a_depth / (a_depth - b_depth) * (b[i] - a[i]);
            crossing[axis] = at;
        }
        if (b_depth < 0) continue;
        double *kept = part->corner[part->corners++];
        for (int i = 0; i < 3; i++) kept[i] = b[i];
    }
}

// `part` may be `whole`.
static void slice(const polygon *whole, int axis, double low, double high, polygon *part) {
    polygon above;
    cut(whole, axis, low, 1, &above);
    cut(&above, axis, high, -1, part);
}

typedef struct run {
    int first, last;
    bool overhangs; // the polygon goes on outside the grid
} run;

static run touched_voxels(const sw_grid *grid, const polygon *piece, int axis) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < piece->corners; i++) {
        const double at = piece->corner[i][axis];
        low = at < low ? at : low, high = at > high ? at : high;
    }
    const int size = grid->size[axis];
    if (!(high >= 0 && low <= size)) return (run){0, -1};
    const int below = low > 0 ? (int)low : 0;
    return (run){below - (below > 0 && below == low), high < size ? (int)high : size - 1,
                 low < 0 || high > size};
}

static void fill(const voxeliser *job, const polygon *piece, int axis, size_t offset) {
    const run voxels = touched_voxels(job->grid, piece, axis);
    const size_t stride = sw_grid_index(job->grid, axis == 0, axis == 1, axis == 2);
    for (int i = voxels.first; i <= voxels.last; i++) {
        if (axis == 0) {
            __atomic_store_n(&job->solid[offset + i], 1, __ATOMIC_RELAXED);
            continue;
        }
        polygon part;
        const bool spans_several = voxels.first < voxels.last;
        if (spans_several) slice(piece, axis, i, i + 1, &part);
        fill(job, spans_several ? &part : piece, axis - 1, offset + i * stride);
    }
}

static void fill_triangle(const voxeliser *job, const uint32_t *triangle) {
    const sw_grid *grid = job->grid;
    polygon piece;
    piece.corners = 3;
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++) {
            const double at = sw_component(job->mesh->vertex[triangle[i]], axis);
            piece.corner[i][axis] = (at - sw_component(grid->origin, axis)) / grid->voxel + 0.5;
        }
    for (int axis = 0; axis < 3; axis++) {
        const run voxels = touched_voxels(grid, &piece, axis);
        if (voxels.last < voxels.first) return;
        if (voxels.overhangs) slice(&piece, axis, 0, grid->size[axis], &piece);
    }
    fill(job, &piece, 2, 0);
}

static bool fill_triangles(void *context, size_t number, sw_error *error) {
    const voxeliser *job = context;
    const sw_mesh *mesh = job->mesh;
    const size_t end = sw_min_size((number + 1) * job->triangles_in_a_job, mesh->triangle_count);
    for (size_t i = number * job->triangles_in_a_job; i < end; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const uint32_t vertex = mesh->triangle[i][corner];
            if (vertex >= mesh->vertex_count || !sw_is_finite(mesh->vertex[vertex]))
                return sw_fail(error, SW_BAD_ARGUMENT,
                               "Triangle %zu of the mesh has a vertex that is missing or not finite.", i);
        }
        fill_triangle(job, mesh->triangle[i]);
    }
    return true;
}

uint8_t *sw_solid_from_mesh(const sw_grid *grid, const sw_mesh *mesh, const sw_work *work, sw_error *error) {
    if (!sw_grid_check(grid, error)) return nullptr;
    SW_AUTO_FREE uint8_t *solid = SW_NEW(uint8_t, sw_grid_count(grid), error);
    if (!solid) return nullptr;
    const size_t each = sw_min_size(mesh->triangle_count / LEAST_JOBS + 1, MOST_TRIANGLES_IN_A_JOB);
    return sw_run_jobs(fill_triangles, &(voxeliser){grid, mesh, each, solid},
                       sw_count_blocks(mesh->triangle_count, each), "Finding solid voxels", work, error)
               ? SW_TAKE(solid)
               : nullptr;
}
