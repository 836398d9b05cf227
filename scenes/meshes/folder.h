// The files that a mesh names, and Assimp's only way to them.
#pragma once

#include "scenes/formats/format.h"

#include <assimp/scene.h>

typedef struct sw_mesh_folder {
    const sw_source *source;
    XXH3_state_t *hash;  // takes each file that is opened; may be nullptr
    bool names_are_uris; // with "%20" for a space
    bool is_closed;      // Assimp gets none of them
    sw_error refusal;    // why Assimp did not get the first that it asked for; SW_OK if it lacks none
} sw_mesh_folder;

// Maps a file in or below the mesh's folder, and no other. The name may come from Windows: other slashes,
// another letter case, or the whole path that the file had there.
[[nodiscard]] bool sw_mesh_folder_map(const sw_mesh_folder *folder, const char *name, sw_mapped_file *file,
                                      sw_error *error);

// Has Assimp read `contents`, of the format that `extension` names, with its polygons cut into triangles.
[[nodiscard]] const struct aiScene *sw_mesh_folder_import(sw_mesh_folder *folder, sw_mapped_file contents,
                                                          const char *extension, sw_error *error);
