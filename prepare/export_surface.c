// The collision surface, written by Assimp.
#include "core/error.h"
#include "core/work.h"
#include "scenes/meshes/mesh.h"

#include <assimp/cexport.h>
#include <assimp/scene.h>

typedef struct mesh_format {
    const char *extension, *assimp_name;
    bool has_y_up; // by its standard, so that programs turn it upright as they open it
} mesh_format;

static const mesh_format *find_format(const char *path, sw_error *error) {
    static const mesh_format FORMATS[] = {
        {".ply", "plyb"}, {".obj", "objnomtl"}, {".stl", "stlb"}, {".glb", "glb2", .has_y_up = true}};
    for (size_t i = 0; i < SW_COUNT(FORMATS); i++)
        if (sw_has_extension(&(sw_source){(char *)path}, FORMATS[i].extension)) return &FORMATS[i];
    sw_error_set(error, SW_BAD_ARGUMENT,
                 "Cannot tell which format to give %s; end the mesh's name in .ply, .obj, .stl or .glb.",
                 path);
    return nullptr;
}

bool sw_export_surface_check(const char *path, sw_error *error) { return find_format(path, error); }

typedef const struct aiExportDataBlob assimp_blob;
SW_DEFINE_AUTO(assimp_blob, aiReleaseExportBlob)

static bool write_mesh(const sw_mesh *mesh, const mesh_format *format, const char *path, sw_error *error) {
    static_assert(sizeof(struct aiVector3D) == sizeof(sw_vec3));
    SW_AUTO_FREE struct aiFace *faces = SW_NEW(struct aiFace, mesh->triangle_count, error);
    if (!faces) return false;
    for (size_t i = 0; i < mesh->triangle_count; i++) faces[i] = (struct aiFace){3, mesh->triangle[i]};
    struct aiMesh surface = {.mPrimitiveTypes = aiPrimitiveType_TRIANGLE,
                             .mNumVertices = mesh->vertex_count,
                             .mNumFaces = mesh->triangle_count,
                             .mVertices = (struct aiVector3D *)mesh->vertex,
                             .mFaces = faces};
    struct aiNode root = {.mName = {9, "collision"},
                          .mTransformation = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1},
                          .mNumMeshes = 1,
                          .mMeshes = &(unsigned){0}};
    if (format->has_y_up) root.mTransformation = (struct aiMatrix4x4){.a1 = 1, .b3 = 1, .c2 = -1, .d4 = 1};
    const struct aiScene scene = {.mRootNode = &root,
                                  .mNumMeshes = 1,
                                  .mMeshes = (struct aiMesh *[]){&surface},
                                  .mNumMaterials = 1,
                                  .mMaterials = (struct aiMaterial *[]){&(struct aiMaterial){}}};
    SW_AUTO(assimp_blob) *blob = aiExportSceneToBlob(&scene, format->assimp_name, 0);
    if (!blob)
        return sw_fail(error, SW_NO_MEMORY, "Out of memory while writing %s; give a larger --voxel.", path);
    return sw_file_write(path, blob->data, blob->size, error);
}

bool sw_export_surface(const sw_sdf *sdf, const char *path, const sw_work *work, sw_error *error) {
    const mesh_format *format = find_format(path, error);
    SW_AUTO(sw_mesh) *mesh = format ? sw_mesh_from_sdf(sdf, work, error) : nullptr;
    if (!mesh) return false;
    if (mesh->triangle_count == 0)
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "Nothing in the scene is solid, so there is no surface for %s.", path);
    return sw_report(work, "Writing the collision surface", 0, 0, error) &&
           write_mesh(mesh, format, path, error);
}
