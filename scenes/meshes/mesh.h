// Meshes with their colours, as files hold them.
#pragma once

#include "scenes/formats/format.h"
#include "splatwing/image.h"
#include "splatwing/mesh.h"

SW_DEFINE_AUTO(sw_mesh, sw_mesh_destroy)

constexpr char SW_READING_MESH_STAGE[] = "Reading the mesh";

typedef enum sw_wrap : int { SW_REPEAT, SW_CLAMP, SW_MIRROR } sw_wrap;

// A picture as its file holds it.
typedef struct sw_texture_file {
    char *name; // for messages
    uint8_t *bytes;
    size_t size;
} sw_texture_file;

// How a run of triangles is coloured: by the product of all that it has.
typedef struct sw_coating {
    size_t end;     // past its last triangle; it starts at the end of the one before
    sw_vec3 colour; // sRGB
    bool has_vertex_colours;
    int texture;     // -1 for none
    sw_wrap wrap[2]; // along u and v
} sw_coating;

typedef struct sw_coloured_mesh {
    sw_mesh *mesh;
    sw_rgb *colour; // (vertices), or nullptr
    float (*uv)[2]; // (vertices) from a texture's top left corner, or nullptr
    sw_coating *coating;
    size_t coating_count;
    sw_texture_file *texture;
    size_t texture_count;
    sw_vec3 up; // what such files usually have, or 0
} sw_coloured_mesh;

void sw_coloured_mesh_release(sw_coloured_mesh *coloured);

// Each fills an all-zero `coloured`, which must be released even on failure. Vertices may not be finite yet.
[[nodiscard]] bool sw_mesh_read_ply(const sw_source *source, sw_coloured_mesh *coloured, const sw_work *work,
                                    sw_error *error);
[[nodiscard]] bool sw_mesh_import(const sw_source *source, bool wants_colour, sw_coloured_mesh *coloured,
                                  sw_error *error);

// Whether it is a PLY file with faces.
bool sw_is_ply_mesh(const sw_source *source);

// ".obj", ".stl", ".gltf" or ".glb" for a file that sw_mesh_import reads, else nullptr.
const char *sw_mesh_import_extension(const sw_source *source);

// Adds the materials, textures and buffers that such a file names.
[[nodiscard]] bool sw_mesh_hash_named_files(const sw_source *source, XXH3_state_t *hash, sw_error *error);

// About `budget` splats at most, or 1.25 for each triangle if that is more. `path` is for messages.
[[nodiscard]] sw_splats *sw_mesh_to_splats(const sw_coloured_mesh *coloured, const char *path, size_t budget,
                                           const sw_work *work, sw_error *error);

extern const sw_splat_format sw_mesh_format;

// Fails for more than SW_MAX_TRIANGLES.
[[nodiscard]] bool sw_check_triangle_count(const char *path, size_t count, sw_error *error);
