// From a file's name to its triangles, or to the splats on them.
#include "scenes/meshes/mesh.h"

#include "core/error.h"
#include "core/work.h"
#include "scenes/formats/ply_table.h"
#include "scenes/meshes/cloud.h"

#include <string.h>

constexpr size_t SPLAT_BUDGET = 6'000'000;

sw_mesh *sw_mesh_create(size_t vertex_count, size_t triangle_count, sw_error *error) {
    SW_AUTO(sw_mesh) *mesh = SW_NEW(sw_mesh, 1, error);
    if (!mesh) return nullptr;
    *mesh = (sw_mesh){vertex_count, triangle_count, SW_NEW(sw_vec3, vertex_count, error),
                      sw_allocate(triangle_count, sizeof *mesh->triangle, error)};
    return mesh->vertex && mesh->triangle ? SW_TAKE(mesh) : nullptr;
}

void sw_mesh_destroy(sw_mesh *mesh) {
    if (!mesh) return;
    free(mesh->vertex);
    free(mesh->triangle);
    free(mesh);
}

void sw_coloured_mesh_release(sw_coloured_mesh *coloured) {
    sw_mesh_destroy(coloured->mesh);
    for (size_t i = 0; i < coloured->texture_count; i++) {
        free(coloured->texture[i].name);
        free(coloured->texture[i].bytes);
    }
    free(coloured->texture);
    free(coloured->colour);
    free(coloured->uv);
    free(coloured->coating);
    *coloured = (sw_coloured_mesh){};
}

bool sw_check_triangle_count(const char *path, size_t count, sw_error *error) {
    return count <= SW_MAX_TRIANGLES ||
           sw_fail(error, SW_BAD_INPUT, "%s has more than the limit of %zu triangles; simplify or crop it.",
                   path, SW_MAX_TRIANGLES);
}

// A vertex that is not placed loses its triangles and moves onto another.
static void drop_unplaced_vertices(sw_coloured_mesh *coloured) {
    sw_mesh *mesh = coloured->mesh;
    size_t kept = 0, i = 0;
    for (sw_coating *coating = coloured->coating; coating < coloured->coating + coloured->coating_count;
         coating++) {
        for (; i < coating->end; i++) {
            const uint32_t *corner = mesh->triangle[i];
            if (sw_is_placed(mesh->vertex[corner[0]]) && sw_is_placed(mesh->vertex[corner[1]]) &&
                sw_is_placed(mesh->vertex[corner[2]]))
                memmove(mesh->triangle[kept++], corner, sizeof *mesh->triangle);
        }
        coating->end = kept;
    }
    mesh->triangle_count = kept;
    for (i = 0; kept && i < mesh->vertex_count; i++)
        if (!sw_is_placed(mesh->vertex[i])) mesh->vertex[i] = mesh->vertex[mesh->triangle[0][0]];
}

static bool is_mesh(const sw_source *source) {
    return sw_is_ply(source) ? sw_is_ply_mesh(source) : sw_mesh_import_extension(source) != nullptr;
}

static bool read_mesh(const sw_source *source, bool wants_colour, sw_coloured_mesh *coloured,
                      const sw_work *work, sw_error *error) {
    if (!sw_report(work, SW_READING_MESH_STAGE, 0, 0, error) ||
        !(sw_is_ply(source) ? sw_mesh_read_ply(source, coloured, work, error)
                            : sw_mesh_import(source, wants_colour, coloured, error)))
        return false;
    drop_unplaced_vertices(coloured);
    return coloured->mesh->triangle_count > 0 ||
           sw_fail(error, SW_BAD_INPUT, "%s holds no triangles; export it again as a mesh, with its faces.",
                   source->path);
}

static sw_splats *read_as_splats(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(sw_coloured_mesh_release)]] sw_coloured_mesh coloured = {};
    return read_mesh(source, true, &coloured, work, error)
               ? sw_mesh_to_splats(&coloured, source->path, SPLAT_BUDGET, work, error)
               : nullptr;
}

static bool hash_other_files(const sw_source *source, XXH3_state_t *hash, sw_error *error) {
    return sw_is_ply(source) || sw_mesh_hash_named_files(source, hash, error);
}

const sw_splat_format sw_mesh_format = {
    .recognise = is_mesh, .read = read_as_splats, .hash_other_files = hash_other_files};

static void unmap_source(sw_source *source) { sw_file_unmap(&source->file); }

sw_mesh *sw_mesh_read(const char *path, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(unmap_source)]] sw_source source = {.path = (char *)path};
    if (!sw_file_map(path, &source.file, error) || !sw_check_not_lfs_pointer(path, &source.file, error))
        return nullptr;
    if (source.file.size == 0 || (!sw_is_ply(&source) && !is_mesh(&source))) {
        sw_error_set(error, SW_BAD_INPUT, "%s is %s; give the mesh as OBJ, PLY, STL, glTF or GLB.", path,
                     source.file.size ? "not a known kind of mesh file" : "empty");
        return nullptr;
    }
    [[gnu::cleanup(sw_coloured_mesh_release)]] sw_coloured_mesh coloured = {};
    return read_mesh(&source, false, &coloured, work, error) ? SW_TAKE(coloured.mesh) : nullptr;
}

bool sw_is_mesh_file(const char *path) {
    [[gnu::cleanup(unmap_source)]] sw_source source = {.path = (char *)path};
    sw_error ignored;
    return sw_file_map(path, &source.file, &ignored) && is_mesh(&source) &&
           !sw_ply_format.recognise(&source) && !sw_gltf_format.recognise(&source);
}
