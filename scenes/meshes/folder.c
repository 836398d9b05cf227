#include "scenes/meshes/folder.h"

#include "core/error.h"
#include "scenes/formats/gltf_file.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <dirent.h>
#include <string.h>

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Gives each part of `path`, from `part` on, the letter case that it has on disk.
static void match_case(char *path, char *part) {
    for (size_t length; *part; part += length + (part[length] == '/')) {
        length = strcspn(part, "/");
        SW_AUTO_FREE char *parent = part > path ? strndup(path, part - path) : strdup(".");
        DIR *listing = parent ? opendir(parent) : nullptr;
        if (!listing) return;
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, part, length) == 0)
                memcpy(part, entry->d_name, length);
        closedir(listing);
    }
}

static char *find(const sw_bundle *bundle, const char *name, sw_error *error) {
    SW_AUTO_FREE char *path = sw_bundle_path(bundle, name, error);
    if (!path) return nullptr;
    if (!sw_is_file(path)) match_case(path, path + strlen(bundle->folder));
    if (sw_is_file(path)) return SW_TAKE(path);
    sw_error_set(error, SW_BAD_INPUT, "%s needs %s, which is missing; copy it into the same folder.",
                 bundle->path, name);
    return nullptr;
}

bool sw_mesh_folder_map(const sw_mesh_folder *folder, const char *name, sw_mapped_file *file,
                        sw_error *error) {
    char *mesh_path = folder->source->path;
    SW_AUTO_FREE char *prefix = sw_format(error, "%.*s", (int)(last_part(mesh_path) - mesh_path), mesh_path);
    SW_AUTO_FREE char *slashed = sw_format(error, "%s", name);
    if (!prefix || !slashed) return false;
    if (folder->names_are_uris) sw_gltf_decode_uri(slashed);
    for (char *slash = slashed; (slash = strchr(slash, '\\'));) *slash = '/';
    const sw_bundle bundle = {.path = mesh_path, .folder = prefix};
    SW_AUTO_FREE char *path = find(&bundle, slashed, error);
    if (!path) path = find(&bundle, last_part(slashed), &(sw_error){});
    if (!path || !sw_file_map(path, file, error)) return false;
    if (folder->hash) XXH3_64bits_update(folder->hash, file->bytes, file->size);
    if (sw_check_not_lfs_pointer(path, file, error)) return true;
    sw_file_unmap(file);
    return false;
}

typedef struct gateway {
    struct aiFileIO hooks;
    sw_mesh_folder *folder;
    const char *name; // under which Assimp asks for `contents`
    sw_mapped_file contents;
} gateway;

typedef struct stream {
    struct aiFile hooks;
    sw_mapped_file file;
    size_t position;
    bool is_mapped;
} stream;

static size_t read_stream(struct aiFile *hooks, char *buffer, size_t size, size_t count) {
    stream *open = (stream *)hooks;
    count = size ? sw_min_size(count, (open->file.size - open->position) / size) : 0;
    if (count) memcpy(buffer, open->file.bytes + open->position, count * size);
    open->position += count * size;
    return count;
}

static size_t tell_position(struct aiFile *hooks) { return ((stream *)hooks)->position; }
static size_t tell_size(struct aiFile *hooks) { return ((stream *)hooks)->file.size; }

static enum aiReturn seek_stream(struct aiFile *hooks, size_t offset, enum aiOrigin from) {
    stream *open = (stream *)hooks;
    offset += from == aiOrigin_CUR ? open->position : from == aiOrigin_END ? open->file.size : 0;
    if (offset > open->file.size) return aiReturn_FAILURE;
    open->position = offset;
    return aiReturn_SUCCESS;
}

static void close_stream(struct aiFileIO *, struct aiFile *hooks) {
    stream *open = (stream *)hooks;
    if (open->is_mapped) sw_file_unmap(&open->file);
    free(open);
}

static struct aiFile *open_stream(struct aiFileIO *hooks, const char *name, const char *) {
    const gateway *gate = (gateway *)hooks;
    sw_error error;
    SW_AUTO_FREE stream *open = SW_NEW(stream, 1, &error);
    if (!open) return nullptr;
    *open = (stream){{read_stream, nullptr, tell_position, tell_size, seek_stream},
                     gate->contents,
                     .is_mapped = strcmp(name, gate->name) != 0};
    if (open->is_mapped && gate->folder->is_closed) return nullptr;
    if (open->is_mapped && !sw_mesh_folder_map(gate->folder, name, &open->file, &error)) {
        if (gate->folder->refusal.status == SW_OK) gate->folder->refusal = error;
        return nullptr;
    }
    if (open->is_mapped) gate->folder->refusal.status = SW_OK; // Assimp has found another spelling
    return &SW_TAKE(open)->hooks;
}

static void explain_failure(const sw_mesh_folder *folder, sw_error *error) {
    if (folder->refusal.status != SW_OK && folder->names_are_uris) {
        *error = folder->refusal;
        return;
    }
    const char *cause = aiGetErrorString();
    int length = 0;
    while (length < 200 && cause[length] >= ' ' && cause[length] <= '~') length++;
    while (length > 0 && strchr(" .!", cause[length - 1])) length--;
    sw_error_set(error, SW_BAD_INPUT, "%s is damaged or cut off (%.*s); export or copy it again.",
                 folder->source->path, length, cause);
}

const struct aiScene *sw_mesh_folder_import(sw_mesh_folder *folder, sw_mapped_file contents,
                                            const char *extension, sw_error *error) {
    // With no folder in its name, Assimp asks for other files just as the mesh names them.
    const char *own = last_part(folder->source->path), *dot = strrchr(own, '.');
    SW_AUTO_FREE char *name = sw_format(error, "%.*s%s", (int)(dot ? dot - own : 0), own, extension);
    if (!name) return nullptr;
    for (char *slash = name; (slash = strchr(slash, '\\'));) *slash = '_';
    gateway gate = {{open_stream, close_stream}, folder, name, contents};
    const struct aiScene *scene;
    // Assimp keeps the cause of a failure in a global.
#pragma omp critical(sw_assimp)
    {
        scene = aiImportFileEx(name, aiProcess_Triangulate, &gate.hooks);
        if (!scene) explain_failure(folder, error);
    }
    return scene;
}
