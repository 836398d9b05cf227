// From a name to splats: finds the file, tells its format by content, and keeps the valid rows.
#include "core/error.h"
#include "scenes/formats/format.h"
#include "scenes/meshes/cloud.h"
#include "scenes/meshes/mesh.h"
#include "scenes/rows.h"
#include "scenes/worlds/worlds.h"

#include <string.h>

// The first to recognise a file reads it. The splat formats pass over a PLY or glTF file without splats,
// which leaves it to the meshes and point clouds below them.
static const sw_splat_format *const FORMATS[] = {
    &sw_compressed_ply_format, &sw_ply_format, &sw_spz_format,       &sw_gltf_format,
    &sw_streamed_sog_format,   &sw_sog_format, &sw_dot_splat_format, &sw_ksplat_format, // by their extensions
    &sw_mesh_format,           &sw_las_format, &sw_ply_cloud_format,
};

static bool refuse_foreign(const sw_source *source, sw_error *error) {
    static const struct {
        const char *start, *extension, *what;
    } KINDS[] = {
        {"\x89PNG", nullptr, "a PNG picture"},
        {"\xff\xd8\xff", nullptr, "a JPEG picture"},
        {"RIFF", ".webp", "a WebP picture (for a SOG scene, name its folder)"},
        {"\x89HDF", nullptr, "an HDF5 file"},
        {"ASTM-E57", nullptr, "an E57 scan"},
        {"Kaydara FBX", nullptr, "an FBX mesh"},
    };
    const char *what = "not a known kind of splat file";
    for (size_t i = 0; i < SW_COUNT(KINDS); i++)
        if (sw_starts_with(&source->file, KINDS[i].start) &&
            (!KINDS[i].extension || sw_has_extension(source, KINDS[i].extension))) {
            what = KINDS[i].what;
            break;
        }
    return sw_fail(error, SW_BAD_INPUT,
                   "%s is %s; give the splats as PLY, SOG, SPZ, glTF, .splat or .ksplat, a mesh as OBJ, PLY, "
                   "STL or glTF, or points as PLY or LAS.",
                   source->path, what);
}

static char *find_main_file(const char *name, sw_error *error) {
    static const char *const INDEXES[] = {"lod-meta.json", "meta.json"};
    if (!sw_is_folder(name)) return sw_format(error, "%s", name);
    for (size_t i = 0; i < SW_COUNT(INDEXES); i++) {
        SW_AUTO_FREE char *path =
            sw_format(error, "%s%s%s", name, name[strlen(name) - 1] == '/' ? "" : "/", INDEXES[i]);
        if (!path || sw_is_file(path)) return SW_TAKE(path);
    }
    sw_error_set(
        error, SW_BAD_INPUT,
        "The folder %s has no meta.json or lod-meta.json; name a SOG folder or the splat file itself.", name);
    return nullptr;
}

static void close_source(sw_source *source) {
    sw_file_unmap(&source->file);
    free(source->path);
}

static bool open_source(const char *name, int level, sw_source *source, const sw_splat_format **format,
                        sw_error *error) {
    *source = (sw_source){.path = find_main_file(name, error), .level = level};
    if (!source->path || !sw_file_map(source->path, &source->file, error)) return false;
    if (source->file.size == 0)
        return sw_fail(error, SW_BAD_INPUT, "%s is empty; export or copy it again.", source->path);
    if (!sw_check_not_lfs_pointer(source->path, &source->file, error)) return false;
    for (size_t i = 0; i < SW_COUNT(FORMATS); i++) {
        *format = FORMATS[i];
        if (FORMATS[i]->recognise(source))
            return FORMATS[i]->has_levels || sw_check_level(name, level, 1, error);
    }
    return refuse_foreign(source, error);
}

sw_splats *sw_splats_read(const char *source, int level, const sw_work *work, sw_error *error) {
    if (sw_is_world_name(source))
        return sw_check_level(source, level, 1, error) ? sw_world_splats(source, work, error) : nullptr;
    [[gnu::cleanup(close_source)]] sw_source opened = {};
    const sw_splat_format *format;
    if (!open_source(source, level, &opened, &format, error)) return nullptr;
    SW_AUTO(sw_splats) *splats = format->read(&opened, work, error);
    if (!splats) return nullptr;
    sw_tidy_rows(splats, work);
    if (format->stores_logarithms && !sw_check_not_activated(source, splats, error)) return nullptr;
    if (splats->count > splats->backdrop_count) return SW_TAKE(splats);
    sw_error_set(error, SW_BAD_INPUT, "%s holds no valid splat among its %zu rows; export it again.", source,
                 splats->dropped);
    return nullptr;
}

SW_DEFINE_AUTO(XXH3_state_t, XXH3_freeState)

bool sw_splats_fingerprint(const char *source, int level, uint64_t *hash, sw_error *error) {
    if (sw_is_world_name(source))
        return sw_check_level(source, level, 1, error) && sw_world_fingerprint(source, hash, error);
    [[gnu::cleanup(close_source)]] sw_source opened = {};
    const sw_splat_format *format;
    if (!open_source(source, level, &opened, &format, error)) return false;
    SW_AUTO(XXH3_state_t) *state = XXH3_createState();
    if (!state) return sw_fail(error, SW_NO_MEMORY, "Out of memory.");
    XXH3_64bits_reset(state);
    XXH3_64bits_update(state, opened.file.bytes, opened.file.size);
    if (format->hash_other_files && !format->hash_other_files(&opened, state, error)) return false;
    *hash = XXH3_64bits_digest(state);
    return true;
}
