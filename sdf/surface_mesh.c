// The faces between solid and free voxels, as a closed mesh.
#include "core/error.h"
#include "core/work.h"
#include "scenes/meshes/mesh.h"
#include "sdf/grid.h"

#include <string.h>

typedef struct tracing {
    const sw_sdf *sdf;
    sw_mesh *mesh;
    size_t vertex_capacity, triangle_capacity;
    uint32_t *number; // (2, size[1] + 1, size[0] + 1) for the corners at even and odd z: 1 + vertex, or 0
    size_t corners_in_a_layer;
} tracing;

static bool is_solid(const sw_sdf *sdf, const int at[3]) {
    return sw_grid_holds(&sdf->grid, at[0], at[1], at[2]) &&
           sdf->distance[sw_grid_index(&sdf->grid, at[0], at[1], at[2])] < 0;
}

// The vertex at a voxel's low corner.
static uint32_t vertex_at(const tracing *job, const int at[3]) {
    const sw_grid *grid = &job->sdf->grid;
    uint32_t *number =
        &job->number[at[2] % 2 * job->corners_in_a_layer + (size_t)at[1] * (grid->size[0] + 1) + at[0]];
    if (*number == 0) {
        job->mesh->vertex[job->mesh->vertex_count] =
            sw_add_scaled(grid->origin, (sw_vec3){at[0] - 0.5f, at[1] - 0.5f, at[2] - 0.5f}, grid->voxel);
        *number = ++job->mesh->vertex_count;
    }
    return *number - 1;
}

// `side` is 0 for the voxel's low face along `axis`, and 1 for its high one.
static bool add_face(tracing *job, const int voxel[3], int axis, int side, sw_error *error) {
    sw_mesh *mesh = job->mesh;
    if (mesh->triangle_count + 2 > SW_MAX_TRIANGLES)
        return sw_fail(
            error, SW_BAD_ARGUMENT,
            "The collision surface has more than the limit of %zu triangles; give a larger --voxel.",
            SW_MAX_TRIANGLES);
    if (!SW_RESERVE(mesh->vertex, job->vertex_capacity, mesh->vertex_count + 4, error) ||
        !SW_RESERVE(mesh->triangle, job->triangle_capacity, mesh->triangle_count + 2, error))
        return false;
    uint32_t corner[4];
    for (int i = 0; i < 4; i++) {
        int at[3] = {voxel[0], voxel[1], voxel[2]};
        at[axis] += side;
        at[(axis + 2 - side) % 3] += i == 1 || i == 2;
        at[(axis + 1 + side) % 3] += i >= 2;
        corner[i] = vertex_at(job, at);
    }
    const uint32_t halves[2][3] = {{corner[0], corner[1], corner[2]}, {corner[0], corner[2], corner[3]}};
    memcpy(mesh->triangle + mesh->triangle_count, halves, sizeof halves);
    mesh->triangle_count += 2;
    return true;
}

static bool trace_voxel(tracing *job, const int voxel[3], sw_error *error) {
    if (!is_solid(job->sdf, voxel)) return true;
    for (int face = 0; face < 6; face++) {
        int neighbour[3] = {voxel[0], voxel[1], voxel[2]};
        neighbour[face / 2] += face % 2 ? 1 : -1;
        if (!is_solid(job->sdf, neighbour) && !add_face(job, voxel, face / 2, face % 2, error)) return false;
    }
    return true;
}

sw_mesh *sw_mesh_from_sdf(const sw_sdf *sdf, const sw_work *work, sw_error *error) {
    const int *size = sdf->grid.size;
    const size_t corners = (size_t)(size[0] + 1) * (size[1] + 1);
    SW_AUTO(sw_mesh) *mesh = sw_mesh_create(0, 0, error);
    SW_AUTO_FREE uint32_t *number = SW_NEW(uint32_t, 2 * corners, error);
    if (!mesh || !number) return nullptr;
    tracing job = {sdf, mesh, .number = number, .corners_in_a_layer = corners};
    for (int z = 0; z < size[2]; z++) {
        if (!sw_report(work, "Tracing the collision surface", z, size[2], error)) return nullptr;
        memset(number + (z + 1) % 2 * corners, 0, corners * sizeof *number);
        for (int y = 0; y < size[1]; y++)
            for (int x = 0; x < size[0]; x++)
                if (!trace_voxel(&job, (int[]){x, y, z}, error)) return nullptr;
    }
    return SW_TAKE(mesh);
}
