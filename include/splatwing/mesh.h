// Triangle meshes: collision geometry from a file, and a scene's exports to other programs.
#pragma once

#include "splatwing/sdf.h"

// A file with more triangles is refused.
constexpr size_t SW_MAX_TRIANGLES = 50'000'000;

// It need not be watertight, and its triangles may face either way.
typedef struct sw_mesh {
    size_t vertex_count, triangle_count;
    sw_vec3 *vertex;         // (vertex_count), every value finite
    uint32_t (*triangle)[3]; // (triangle_count) indices into `vertex`
    double origin[3];        // add it to a vertex for the file's coordinates; zero but for survey grids
} sw_mesh;

// All zero, for the caller to fill.
[[nodiscard]] sw_mesh *sw_mesh_create(size_t vertex_count, size_t triangle_count, sw_error *error);
void sw_mesh_destroy(sw_mesh *mesh);

// Reads the triangles of an OBJ, PLY, STL, glTF or GLB file, in the file's own axes and units, with its
// nodes' transforms applied.
[[nodiscard]] sw_mesh *sw_mesh_read(const char *path, const sw_work *work, sw_error *error);

// Whether sw_splats_read takes the file for a mesh, and paints its splats on sw_mesh_read's triangles.
bool sw_is_mesh_file(const char *path);

// A byte for each voxel, to be released with free(): 1 where a triangle touches the voxel, else 0. The
// vertices are taken to be in the grid's frame: `origin` plays no part.
[[nodiscard]] uint8_t *sw_solid_from_mesh(const sw_grid *grid, const sw_mesh *mesh, const sw_work *work,
                                          sw_error *error);

// The faces between solid and free voxels: a closed mesh, anticlockwise as seen from free space.
[[nodiscard]] sw_mesh *sw_mesh_from_sdf(const sw_sdf *sdf, const sw_work *work, sw_error *error);

// Writes that surface as PLY, OBJ, STL or GLB, by the name's extension. GLB has y up, as glTF demands.
[[nodiscard]] bool sw_export_surface(const sw_sdf *sdf, const char *path, const sw_work *work,
                                     sw_error *error);

// Writes the PLY that splat trainers write and viewers open, with view-dependent colour in the world's axes.
[[nodiscard]] bool sw_export_splats(const sw_splats *splats, const char *path, const sw_work *work,
                                    sw_error *error);

// Each fails for a name that its export would refuse, so that a caller can ask before a long import.
[[nodiscard]] bool sw_export_surface_check(const char *path, sw_error *error);
[[nodiscard]] bool sw_export_splats_check(const char *path, sw_error *error);
