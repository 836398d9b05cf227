// The prepared scene's HDF5 file. docs/scenes.md describes it.
//
// HDF5 checks its own structure, and the scene's hash checks all the values. Text is written for people and
// never read back, since HDF5 keeps it without a checksum.
#include "core/error.h"
#include "core/h5.h"
#include "prepare/scene.h"
#include "scenes/splats.h"
#include "sdf/grid.h"

constexpr int32_t FORMAT_VERSION = 1;
static const char VERSION_KEY[] = "splatwing_scene";

constexpr int MOST_LAYERS = 4096;
constexpr size_t SPLAT_COLUMNS = 14;
static_assert(sizeof(sw_splat) == SPLAT_COLUMNS * sizeof(float));

// The file's attributes, which give the size of each array.
typedef struct header {
    uint64_t hash, splats, backdrop, dropped;
    int32_t sh_degree, worlds_version, ground_layers;
    uint8_t antialiased;
    sw_quat sh_frame;
    sw_import_def import;
    sw_placement placement;
    sw_grid grid;
} header;

typedef struct field {
    const char *name;
    sw_h5_shape shape;
    void *values;
    const char *meaning;
} field;

// The tables from which the file is both written and read. Each ends at a field with no name.
typedef struct table {
    field field[40];
} table;

static table attributes_of(header *h) {
    return (table){{
        {"hash", SW_H5_SHAPE(SW_H5_U64), &h->hash},
        {"splat_count", SW_H5_SHAPE(SW_H5_U64), &h->splats},
        {"backdrop_count", SW_H5_SHAPE(SW_H5_U64), &h->backdrop},
        {"dropped", SW_H5_SHAPE(SW_H5_U64), &h->dropped},
        {"worlds_version", SW_H5_SHAPE(SW_H5_I32), &h->worlds_version},
        {"sh_degree", SW_H5_SHAPE(SW_H5_I32), &h->sh_degree},
        {"sh_frame", SW_H5_SHAPE(SW_H5_F32, 4), &h->sh_frame},
        {"antialiased", SW_H5_SHAPE(SW_H5_U8), &h->antialiased},
        {"origin", SW_H5_SHAPE(SW_H5_F64, 3), h->placement.origin},
        {"rotation", SW_H5_SHAPE(SW_H5_F32, 4), &h->placement.rotation},
        {"scale", SW_H5_SHAPE(SW_H5_F32), &h->placement.scale},
        {"up_code", SW_H5_SHAPE(SW_H5_I32), &h->placement.up},
        {"tilt", SW_H5_SHAPE(SW_H5_F32), &h->placement.tilt},
        {"up_from", SW_H5_SHAPE(SW_H5_I32), &h->placement.up_from},
        {"scale_from", SW_H5_SHAPE(SW_H5_I32), &h->placement.scale_from},
        {"likelier_up", SW_H5_SHAPE(SW_H5_I32), &h->placement.likelier_up},
        {"size", SW_H5_SHAPE(SW_H5_F32, 3), &h->placement.size},
        {"floaters", SW_H5_SHAPE(SW_H5_I32), &h->placement.floaters},
        {"option_up", SW_H5_SHAPE(SW_H5_I32), &h->import.up},
        {"option_scale", SW_H5_SHAPE(SW_H5_F32), &h->import.scale},
        {"option_tilt", SW_H5_SHAPE(SW_H5_I32), &h->import.tilt},
        {"option_ceiling_height", SW_H5_SHAPE(SW_H5_F32), &h->import.ceiling_height},
        {"option_camera_height", SW_H5_SHAPE(SW_H5_F32), &h->import.camera_height},
        {"option_bounds", SW_H5_SHAPE(SW_H5_F32, 2, 3), &h->import.bounds},
        {"band", SW_H5_SHAPE(SW_H5_F32, 2), h->import.band},
        {"ground_layers", SW_H5_SHAPE(SW_H5_I32), &h->ground_layers},
        {"level", SW_H5_SHAPE(SW_H5_I32), &h->import.level},
        {"voxel", SW_H5_SHAPE(SW_H5_F32), &h->grid.voxel},
        {"grid_origin", SW_H5_SHAPE(SW_H5_F32, 3), &h->grid.origin},
        {"grid_size", SW_H5_SHAPE(SW_H5_I32, 3), h->grid.size},
    }};
}

static table datasets_of(const sw_scene *scene) {
    const sw_splats *splats = scene->splats;
    const int *size = scene->sdf->grid.size;
    return (table){{
        {"splats", SW_H5_SHAPE(SW_H5_F32, splats->count, SPLAT_COLUMNS), splats->splat,
         "centre x y z (m, world frame), sigma x y z (m), rotation x y z w, opacity, sRGB colour r g b"},
        {"distance", SW_H5_SHAPE(SW_H5_F32, size[2], size[1], size[0]), scene->sdf->distance,
         "(z, y, x) m to the nearest solid, negative inside; voxel centres at grid_origin + (x, y, z) * "
         "voxel"},
        {"flyable", SW_H5_SHAPE(SW_H5_U8, size[2], size[1], size[0]), scene->flyable,
         "(z, y, x) 1 where a drone's centre may be"},
        {"ground", SW_H5_SHAPE(SW_H5_F32, scene->ground.layers, size[1], size[0]), scene->ground.height,
         "(layer, y, x) m, world z of the ground under the flyable space, the lowest first, then NaN"},
        {splats->sh_degree ? "sh" : nullptr,
         SW_H5_SHAPE(SW_H5_F16, splats->count, sw_sh_terms(splats->sh_degree), 3), splats->sh,
         "(splat, term, r g b) spherical harmonics after the constant one, in the axes of sh_frame"},
    }};
}

static bool write_attributes(sw_h5 *file, const sw_scene *scene, sw_error *error) {
    const sw_splats *splats = scene->splats;
    header head = {.hash = scene->hash,
                   .splats = splats->count,
                   .backdrop = splats->backdrop_count,
                   .dropped = splats->dropped,
                   .worlds_version = splats->worlds_version,
                   .sh_degree = splats->sh_degree,
                   .antialiased = splats->antialiased,
                   .sh_frame = splats->sh_frame,
                   .import = scene->import,
                   .placement = scene->placement,
                   .ground_layers = scene->ground.layers,
                   .grid = scene->sdf->grid};
    if (!sw_h5_set(file, "/", VERSION_KEY, SW_H5_SHAPE(SW_H5_I32), &(int32_t){FORMAT_VERSION}, error))
        return false;
    const table attributes = attributes_of(&head);
    for (const field *f = attributes.field; f->name; f++)
        if (!sw_h5_set(file, "/", f->name, f->shape, f->values, error)) return false;
    // For other readers.
    return sw_h5_set_text(file, "/", "up", sw_up_name(scene->placement.up), error) &&
           sw_h5_set(file, "/", "bounds", SW_H5_SHAPE(SW_H5_F32, 2, 3), &scene->bounds, error) &&
           sw_h5_set(file, "/", "navigable_area_m2", SW_H5_SHAPE(SW_H5_F32), &scene->navigable_area, error);
}

bool sw_scene_save(const sw_scene *scene, const char *path, sw_error *error) {
    SW_AUTO(sw_h5) *file = sw_h5_create(path, error);
    if (!file || !write_attributes(file, scene, error)) return false;
    const table datasets = datasets_of(scene);
    for (const field *f = datasets.field; f->name; f++)
        if (!sw_h5_write(file, f->name, f->shape, f->values, error) ||
            !sw_h5_set_text(file, f->name, "meaning", f->meaning, error))
            return false;
    return sw_h5_commit(file, error);
}

bool sw_is_scene_file(const char *path) {
    SW_AUTO(sw_h5) *file = sw_is_h5(path) ? sw_h5_open(path, &(sw_error){}) : nullptr;
    return file && sw_h5_has_attribute(file, "/", VERSION_KEY);
}

static bool refuse_damaged(const char *path, sw_error *error) {
    return sw_fail(
        error, SW_BAD_INPUT,
        "%s was damaged or changed after it was prepared; copy it again, or import its capture again.", path);
}

static bool check_version(sw_h5 *file, const char *path, sw_error *error) {
    if (!sw_h5_has_attribute(file, "/", VERSION_KEY))
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s is an HDF5 file, but not a prepared scene, or a damaged one; name a capture or a file "
            "that `splatwing import` wrote.",
            path);
    int32_t version;
    if (!sw_h5_get(file, "/", VERSION_KEY, SW_H5_SHAPE(SW_H5_I32), &version, error)) return false;
    return version == FORMAT_VERSION ||
           sw_fail(
               error, SW_BAD_INPUT,
               "%s has scene format %d, but this Splatwing reads format %d; update Splatwing, or import the "
               "capture again.",
               path, version, FORMAT_VERSION);
}

static bool read_header(sw_h5 *file, const char *path, header *head, sw_error *error) {
    const table attributes = attributes_of(head);
    for (const field *f = attributes.field; f->name; f++)
        if (!sw_h5_get(file, "/", f->name, f->shape, f->values, error)) return false;
    head->import.voxel = head->grid.voxel;
    const sw_placement *found = &head->placement;
    const bool valid = (unsigned)found->up_from <= SW_BY_FILE && (unsigned)found->scale_from <= SW_BY_FILE &&
                       head->ground_layers >= 1 && head->ground_layers <= MOST_LAYERS &&
                       head->sh_degree >= 0 && head->sh_degree <= 3 && head->backdrop <= head->splats &&
                       head->antialiased <= 1 && sw_grid_check(&head->grid, error) &&
                       sw_import_resolve(&head->import, &(sw_import_def){}, error);
    return valid || refuse_damaged(path, error);
}

// Memory is taken only for what the file turns out to hold.
static bool check_sizes(sw_h5 *file, const char *path, const header *head, sw_error *error) {
    sw_h5_shape splats, distance;
    if (!sw_h5_shape_of(file, "splats", &splats, error) ||
        !sw_h5_shape_of(file, "distance", &distance, error))
        return false;
    return (splats.size[0] == head->splats &&
            distance.size[0] * distance.size[1] * distance.size[2] == sw_grid_count(&head->grid)) ||
           refuse_damaged(path, error);
}

static sw_scene *allocate_scene(const header *head, sw_error *error) {
    SW_AUTO(sw_scene) *scene = SW_NEW(sw_scene, 1, error);
    if (!scene) return nullptr;
    *scene = (sw_scene){.hash = head->hash, .import = head->import, .placement = head->placement};
    scene->splats = sw_splats_create(head->splats, head->sh_degree, error);
    scene->sdf = SW_NEW(sw_sdf, 1, error);
    scene->flyable = SW_NEW(uint8_t, sw_grid_count(&head->grid), error);
    scene->ground = (sw_ground){head->ground_layers,
                                SW_NEW(float, sw_grid_layer(&head->grid) * head->ground_layers, error)};
    if (!scene->splats || !scene->sdf || !scene->flyable || !scene->ground.height) return nullptr;
    scene->splats->backdrop_count = head->backdrop;
    scene->splats->dropped = head->dropped;
    scene->splats->worlds_version = head->worlds_version;
    scene->splats->sh_frame = head->sh_frame;
    scene->splats->antialiased = head->antialiased;
    *scene->sdf = (sw_sdf){head->grid, sw_allocate_pages(sw_grid_count(&head->grid), sizeof(float), error)};
    return scene->sdf->distance ? SW_TAKE(scene) : nullptr;
}

sw_scene *sw_scene_load(const char *path, sw_error *error) {
    SW_AUTO(sw_h5) *file = sw_h5_open(path, error);
    header head = {};
    if (!file || !check_version(file, path, error) || !read_header(file, path, &head, error) ||
        !check_sizes(file, path, &head, error))
        return nullptr;
    SW_AUTO(sw_scene) *scene = allocate_scene(&head, error);
    if (!scene) return nullptr;
    const table datasets = datasets_of(scene);
    for (const field *f = datasets.field; f->name; f++)
        if (!sw_h5_read(file, f->name, f->shape, f->values, error)) return nullptr;
    if (sw_scene_hash(scene) != scene->hash) {
        refuse_damaged(path, error);
        return nullptr;
    }
    sw_scene_measure(scene);
    return SW_TAKE(scene);
}
