// OBJ, STL and glTF files, through Assimp.
#include "core/error.h"
#include "scenes/formats/gltf_file.h"
#include "scenes/meshes/cloud.h"
#include "scenes/meshes/folder.h"
#include "scenes/meshes/gltf.h"
#include "scenes/meshes/mesh.h"
#include "scenes/meshes/text.h"

#include <assimp/cimport.h>
#include <string.h>

typedef const struct aiScene assimp_scene;
SW_DEFINE_AUTO(assimp_scene, aiReleaseImport)

// One of the file's meshes, where a node puts it.
typedef struct part {
    const struct aiMesh *mesh;
    sw_affine to_file;
} part;

typedef struct importing {
    sw_mesh_folder folder;
    assimp_scene *scene;
    json_t *gltf; // nullptr for the other formats
    part *part;
    size_t part_count, part_capacity;
    size_t vertex_count, triangle_count;
    double text_origin[3]; // already taken from every vertex
    sw_coloured_mesh *coloured;
    size_t texture_capacity;
} importing;

static void end_importing(importing *job) {
    if (job->scene) aiReleaseImport(job->scene);
    json_decref(job->gltf);
    free(job->part);
}

const char *sw_mesh_import_extension(const sw_source *source) {
    static const char *const EXTENSIONS[] = {".obj", ".stl", ".gltf", ".glb"};
    if (sw_starts_with(&source->file, "glTF")) return ".glb";
    for (size_t i = 0; i < SW_COUNT(EXTENSIONS); i++)
        if (sw_has_extension(source, EXTENSIONS[i])) return EXTENSIONS[i];
    return nullptr;
}

static bool is_format(const sw_source *source, const char *extension) {
    return strcmp(sw_mesh_import_extension(source), extension) == 0;
}

static bool open_scene(importing *job, sw_error *error) {
    const sw_source *source = job->folder.source;
    SW_AUTO_FREE char *moved = nullptr;
    size_t size;
    bool ready;
    if (is_format(source, ".obj"))
        ready = sw_obj_check_whole(source, error) &&
                sw_text_move_to_origin(source, "v", job->text_origin, &moved, &size, error);
    else if (is_format(source, ".stl"))
        ready = sw_stl_check_whole(source, error) &&
                (!sw_is_text_stl(source) ||
                 sw_text_move_to_origin(source, "vertex", job->text_origin, &moved, &size, error));
    else
        ready = (job->gltf = sw_gltf_mesh_index(source, error)) != nullptr;
    if (!ready) return false;
    job->folder.names_are_uris = job->gltf;
    sw_mapped_file contents =
        moved ? (sw_mapped_file){(uint8_t *)moved, size} : sw_without_byte_order_mark(source->file);
    if (is_format(source, ".stl")) contents.size = sw_min_size(contents.size, sw_binary_stl_size(&contents));
    job->scene = sw_mesh_folder_import(&job->folder, contents, sw_mesh_import_extension(source), error);
    return job->scene;
}

static sw_affine place_node(const sw_affine *parent, const struct aiNode *node, const json_t *gltf_node) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    double shift[3] = {m->a4, m->b4, m->c4};
    sw_gltf_precise_translation(gltf_node, shift);
    const sw_affine own = {
        {{m->a1, m->a2, m->a3, shift[0]}, {m->b1, m->b2, m->b3, shift[1]}, {m->c1, m->c2, m->c3, shift[2]}}};
    return sw_affine_product(parent, &own);
}

static bool list_parts(importing *job, const struct aiNode *node, const json_t *gltf_node,
                       const sw_affine *parent, sw_error *error) {
    const char *path = job->folder.source->path;
    const sw_affine to_file = place_node(parent, node, gltf_node);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = job->scene->mMeshes[node->mMeshes[i]];
        if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || !mesh->mVertices || !mesh->mNumVertices)
            continue;
        job->vertex_count += mesh->mNumVertices;
        job->triangle_count += mesh->mNumFaces;
        if (!sw_check_triangle_count(path, job->triangle_count, error) ||
            !sw_check_triangle_count(path, job->vertex_count / 3, error) ||
            !SW_RESERVE(job->part, job->part_capacity, job->part_count + 1, error))
            return false;
        job->part[job->part_count++] = (part){mesh, to_file};
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!list_parts(job, node->mChildren[i], sw_gltf_child(job->gltf, gltf_node, i), &to_file, error))
            return false;
    return true;
}

static void place_vertex(const part *in, size_t vertex, double placed[3]) {
    const struct aiVector3D own = in->mesh->mVertices[vertex];
    sw_affine_apply(&in->to_file, (sw_vec3){own.x, own.y, own.z}, placed);
}

static void choose_origin(const importing *job, double origin[3]) {
    sw_origin_samples samples = {};
    size_t vertex = 0;
    for (const part *in = job->part; in < job->part + job->part_count; vertex -= in++->mesh->mNumVertices)
        for (; vertex < in->mesh->mNumVertices; vertex += sw_origin_stride(job->vertex_count)) {
            double placed[3];
            place_vertex(in, vertex, placed);
            sw_origin_sample(&samples, placed);
        }
    sw_origin_choose(&samples, origin);
}

static void add_geometry(sw_mesh *mesh, const part *in) {
    for (const struct aiFace *face = in->mesh->mFaces; face < in->mesh->mFaces + in->mesh->mNumFaces;
         face++) {
        bool is_triangle = face->mNumIndices == 3;
        for (int corner = 0; is_triangle && corner < 3; corner++) {
            is_triangle = face->mIndices[corner] < in->mesh->mNumVertices;
            mesh->triangle[mesh->triangle_count][corner] = mesh->vertex_count + face->mIndices[corner];
        }
        mesh->triangle_count += is_triangle;
    }
    for (size_t i = 0; i < in->mesh->mNumVertices; i++) {
        double at[3];
        place_vertex(in, i, at);
        mesh->vertex[mesh->vertex_count++] =
            (sw_vec3){at[0] - mesh->origin[0], at[1] - mesh->origin[1], at[2] - mesh->origin[2]};
    }
}

static float encode_srgb(float linear) {
    return linear > 0.0031308f ? 1.055f * sw_exp(sw_log(linear) / 2.4f) - 0.055f : 12.92f * linear;
}

// glTF's colours are linear. OBJ's are as a screen shows them, in 0..1 or 0..255.
static sw_vec3 to_srgb(const importing *job, struct aiColor4D colour) {
    const sw_vec3 own = {colour.r, colour.g, colour.b};
    if (!sw_is_finite(own)) return (sw_vec3){};
    if (job->gltf) return (sw_vec3){encode_srgb(own.x), encode_srgb(own.y), encode_srgb(own.z)};
    return sw_max(sw_max(own.x, own.y), own.z) > 1.5f ? sw_scale(own, 1.f / 255) : own;
}

// The texture that gives a material its colour.
typedef struct texture_use {
    enum aiTextureType type;
    struct aiString name;
    unsigned channel;
    enum aiTextureMapMode mode[3];
} texture_use;

static bool find_texture(const struct aiMaterial *material, texture_use *use) {
    // Some exporters keep a scan from being lit a second time by making it glow.
    static const enum aiTextureType TYPES[] = {aiTextureType_DIFFUSE, aiTextureType_EMISSIVE};
    for (size_t i = 0; i < SW_COUNT(TYPES); i++) {
        *use = (texture_use){TYPES[i]};
        if (aiGetMaterialTexture(material, use->type, 0, &use->name, nullptr, &use->channel, nullptr, nullptr,
                                 use->mode, nullptr) == aiReturn_SUCCESS)
            return true;
    }
    return false;
}

static bool copy_texture(sw_texture_file *texture, sw_mapped_file file, sw_error *error) {
    texture->bytes = SW_NEW(uint8_t, file.size, error);
    texture->size = file.size;
    if (texture->bytes && file.size) memcpy(texture->bytes, file.bytes, file.size);
    return texture->bytes;
}

// Assimp names an embedded texture "*NUMBER".
static bool load_texture(const importing *job, sw_texture_file *texture, sw_error *error) {
    const size_t number = texture->name[0] == '*' ? strtoul(texture->name + 1, nullptr, 10) : SIZE_MAX;
    if (number < job->scene->mNumTextures) {
        const struct aiTexture *embedded = job->scene->mTextures[number];
        return copy_texture(texture, (sw_mapped_file){(uint8_t *)embedded->pcData, embedded->mWidth}, error);
    }
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    return sw_mesh_folder_map(&job->folder, texture->name, &file, error) &&
           copy_texture(texture, file, error);
}

static bool add_texture(importing *job, texture_use *use, sw_coating *coating, sw_error *error) {
    sw_coloured_mesh *coloured = job->coloured;
    for (int axis = 0; axis < 2; axis++)
        coating->wrap[axis] = use->mode[axis] == aiTextureMapMode_Clamp    ? SW_CLAMP
                              : use->mode[axis] == aiTextureMapMode_Mirror ? SW_MIRROR
                                                                           : SW_REPEAT;

    for (coating->texture = 0; (size_t)coating->texture < coloured->texture_count; coating->texture++)
        if (strcmp(coloured->texture[coating->texture].name, use->name.data) == 0) return true;
    if (!SW_RESERVE(coloured->texture, job->texture_capacity, coloured->texture_count + 1, error))
        return false;
    sw_texture_file *texture = &coloured->texture[coloured->texture_count++];
    *texture = (sw_texture_file){sw_format(error, "%s", use->name.data)};
    return texture->name && load_texture(job, texture, error);
}

// Assimp counts v from the bottom, and rewrites glTF's texture transform to turn about the middle. This
// undoes both.
static void copy_uvs(const struct aiMaterial *material, const texture_use *use, const struct aiMesh *from,
                     float (*uv)[2]) {
    float given[5] = {0, 0, 1, 1, 0}; // shift, scale and angle
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(use->type, 0), given, &(unsigned){5});
    const float angle = fabsf(given[4]) < 1e3f ? -given[4] : 0, cosine = sw_cos(angle), sine = sw_sin(angle);
    const float shift[2] = {given[0] - given[2] * (1 + sine - cosine) / 2,
                            given[3] * (sine + cosine - 1) / 2 + 1 - given[3] - given[1]};
    for (size_t i = 0; i < from->mNumVertices; i++) {
        const struct aiVector3D own = from->mTextureCoords[use->channel][i];
        const float u = given[2] * own.x, v = given[3] * (1 - own.y);
        uv[i][0] = cosine * u + sine * v + shift[0];
        uv[i][1] = cosine * v - sine * u + shift[1];
    }
}

static bool add_colours(importing *job, const struct aiMesh *from, sw_coating *coating, sw_error *error) {
    sw_coloured_mesh *coloured = job->coloured;
    const size_t first = coloured->mesh->vertex_count - from->mNumVertices;
    coating->has_vertex_colours = from->mColors[0];
    for (size_t i = 0; from->mColors[0] && i < from->mNumVertices; i++)
        coloured->colour[first + i] = sw_to_rgb(to_srgb(job, from->mColors[0][i]));
    if (from->mMaterialIndex >= job->scene->mNumMaterials) return true;
    const struct aiMaterial *material = job->scene->mMaterials[from->mMaterialIndex];
    texture_use use;
    const bool textured = find_texture(material, &use) && use.channel < AI_MAX_NUMBER_OF_TEXTURECOORDS &&
                          from->mTextureCoords[use.channel];
    if (!textured && from->mTextureCoords[0] && job->folder.refusal.status != SW_OK) {
        *error = job->folder.refusal; // the file of materials is missing
        return false;
    }
    // In glTF a material's colour tints the rest. In OBJ it only stands in for it.
    struct aiColor4D own;
    const bool counts = job->gltf ? !textured || use.type == aiTextureType_DIFFUSE
                                  : !textured && !coating->has_vertex_colours && from->mMaterialIndex > 0;
    if (counts && aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &own) == aiReturn_SUCCESS)
        coating->colour = to_srgb(job, own);
    if (!textured) return true;
    coating->has_vertex_colours &= job->gltf != nullptr;
    copy_uvs(material, &use, from, coloured->uv + first);
    return add_texture(job, &use, coating, error);
}

bool sw_mesh_import(const sw_source *source, bool wants_colour, sw_coloured_mesh *coloured, sw_error *error) {
    [[gnu::cleanup(end_importing)]] importing job = {
        {source, .is_closed = !wants_colour && is_format(source, ".obj")}, .coloured = coloured};
    if (!open_scene(&job, error) || (wants_colour && !sw_gltf_check_textures(source, job.gltf, error)) ||
        (job.scene->mRootNode &&
         !list_parts(&job, job.scene->mRootNode, sw_gltf_root(job.gltf), &SW_IDENTITY, error)))
        return false;
    sw_mesh *mesh = coloured->mesh = sw_mesh_create(job.vertex_count, job.triangle_count, error);
    coloured->colour = SW_NEW(sw_rgb, wants_colour ? job.vertex_count : 0, error);
    coloured->uv = sw_allocate(wants_colour ? job.vertex_count : 0, sizeof *coloured->uv, error);
    coloured->coating = SW_NEW(sw_coating, job.part_count, error);
    if (!mesh || !coloured->colour || !coloured->uv || !coloured->coating) return false;
    coloured->up.y = job.gltf ? 1 : 0;
    mesh->vertex_count = mesh->triangle_count = 0;
    choose_origin(&job, mesh->origin);
    for (const part *in = job.part; in < job.part + job.part_count; in++) {
        add_geometry(mesh, in);
        sw_coating *coating = &coloured->coating[coloured->coating_count++];
        *coating = (sw_coating){mesh->triangle_count, {1, 1, 1}, .texture = -1};
        if (wants_colour && !add_colours(&job, in->mesh, coating, error)) return false;
    }
    for (int axis = 0; axis < 3; axis++) mesh->origin[axis] += job.text_origin[axis];
    return true;
}

// A file that is missing adds nothing. Reading the mesh will say so, if it matters.
static void hash_named_file(const sw_mesh_folder *folder, const char *name) {
    sw_mapped_file file;
    if (sw_mesh_folder_map(folder, name, &file, &(sw_error){})) sw_file_unmap(&file);
}

static bool hash_materials(sw_mesh_folder *folder, sw_error *error) {
    size_t size;
    SW_AUTO_FREE char *stub = sw_obj_material_stub(folder->source, &size, error);
    if (!stub) return false;
    SW_AUTO(assimp_scene) *scene =
        sw_mesh_folder_import(folder, (sw_mapped_file){(uint8_t *)stub, size}, ".obj", error);
    texture_use use;
    for (unsigned i = 0; scene && i < scene->mNumMaterials; i++)
        if (find_texture(scene->mMaterials[i], &use)) hash_named_file(folder, use.name.data);
    return scene;
}

bool sw_mesh_hash_named_files(const sw_source *source, XXH3_state_t *hash, sw_error *error) {
    static const char *const LISTS[] = {"buffers", "images"};
    sw_mesh_folder folder = {source, hash};
    if (is_format(source, ".stl")) return true;
    if (is_format(source, ".obj")) return hash_materials(&folder, error);
    folder.names_are_uris = true;
    SW_AUTO(json_t) *gltf = sw_gltf_mesh_index(source, error);
    for (size_t list = 0; gltf && list < SW_COUNT(LISTS); list++) {
        const json_t *entries = json_object_get(gltf, LISTS[list]);
        for (size_t i = 0; i < json_array_size(entries); i++) {
            const char *uri = json_string_value(json_object_get(json_array_get(entries, i), "uri"));
            if (uri && strncmp(uri, "data:", 5) != 0) hash_named_file(&folder, uri);
        }
    }
    return gltf;
}
