// Finding camera files, and bringing their poses into the capture's frame.
#include "prepare/photos.h"

#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/memory.h"

#include <libgen.h>
#include <string.h>

static const char DATAPARSER[] = "dataparser_transforms.json";

// Within a project's folder, in the order of preference.
static const char *const POSE_FILES[] = {
    "transforms.json",
    "cameras.json",
    "images.bin",
    "images.txt",
    "sparse/0/images.bin",
    "sparse/0/images.txt",
    "sparse/images.bin",
    "sparse/images.txt",
    "colmap/sparse/0/images.bin",
    "colmap/sparse/0/images.txt",
};

static const sw_affine SAME_FRAME = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

// What Nerfstudio did to COLMAP's poses before it wrote down an applied_transform.
static const sw_affine OLD_COLMAP_TURN = {{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}};

static bool ends_with(const char *path, const char *ending) {
    const size_t length = strlen(path), tail = strlen(ending);
    return length >= tail && strcasecmp(path + length - tail, ending) == 0;
}

static bool is_set(const sw_affine *affine) {
    return affine->matrix[0][0] != 0 || affine->matrix[0][1] != 0 || affine->matrix[0][2] != 0;
}

static bool read_file(const char *path, sw_photos *photos, sw_error *error) {
    const sw_photos_format format = ends_with(path, ".bin")   ? SW_PHOTOS_COLMAP_BINARY
                                    : ends_with(path, ".txt") ? SW_PHOTOS_COLMAP_TEXT
                                                              : SW_PHOTOS_JSON;
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    if (!sw_file_map(path, &file, error) ||
        !sw_photos_parse(file.bytes, file.size, format, path, photos, error))
        return false;
    if (!ends_with(path, POSE_FILES[0]) || ends_with(path, DATAPARSER) || is_set(&photos->applied))
        return true;
    SW_AUTO_FREE char *copy = sw_format(error, "%s", path);
    SW_AUTO_FREE char *model = copy ? sw_format(error, "%s/colmap/sparse/0", dirname(copy)) : nullptr;
    if (model && sw_is_folder(model)) photos->applied = OLD_COLMAP_TURN;
    return model;
}

static bool read_if_present(const char *folder, const char *name, sw_photos *photos, sw_error *error) {
    SW_AUTO_FREE char *path = sw_format(error, "%s/%s", folder, name);
    return path && (!sw_is_file(path) || read_file(path, photos, error));
}

// Reads what `photos` still lacks. A file that was not asked for and holds no poses may be another program's.
static bool read_folder(const char *folder, bool asked_for, sw_photos *photos, sw_error *error) {
    for (size_t i = 0; i < SW_COUNT(POSE_FILES) && photos->count == 0; i++) {
        if (read_if_present(folder, POSE_FILES[i], photos, error)) continue;
        if (asked_for || photos->count > 0 || error->status != SW_BAD_INPUT) return false;
    }
    return photos->units > 0 || read_if_present(folder, DATAPARSER, photos, error);
}

// Undoes `applied`, then does `training`. A direction has `shifted` 0, and a point 1.
static void to_training_frame(const sw_affine *applied, const sw_affine *training, double shifted,
                              double v[3]) {
    double original[3] = {};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            original[i] += applied->matrix[k][i] * (v[k] - shifted * applied->matrix[k][3]);
    for (int i = 0; i < 3; i++) {
        const double *row = training->matrix[i];
        v[i] = row[0] * original[0] + row[1] * original[1] + row[2] * original[2] + shifted * row[3];
    }
}

static sw_vec3 turned(const sw_affine *applied, const sw_affine *training, sw_vec3 direction) {
    double v[3] = {direction.x, direction.y, direction.z};
    to_training_frame(applied, training, 0, v);
    return sw_unit((sw_vec3){v[0], v[1], v[2]});
}

// Nerfstudio's captures stay in the frame that they were trained in.
static void follow_dataparser(sw_photos *photos) {
    if (photos->units == 0) return;
    const sw_affine *applied = is_set(&photos->applied) ? &photos->applied : &SAME_FRAME;
    const double scale = photos->units / (photos->applied_scale > 0 ? photos->applied_scale : 1);
    for (sw_photo *photo = photos->photo; photo < photos->photo + photos->count; photo++) {
        to_training_frame(applied, &photos->training, 1, photo->position);
        for (int i = 0; i < 3; i++) photo->position[i] *= scale;
        photo->right = turned(applied, &photos->training, photo->right);
        photo->up = turned(applied, &photos->training, photo->up);
    }
}

static bool is_empty(const sw_photos *photos) { return photos->count == 0 && photos->units == 0; }

bool sw_photos_read(const char *path, sw_photos *photos, sw_error *error) {
    SW_AUTO_FREE char *copy = sw_format(error, "%s", path);
    const bool is_folder = sw_is_folder(path);
    if (!copy || !(is_folder ? read_folder(path, true, photos, error) : read_file(path, photos, error)))
        return false;
    if (is_empty(photos))
        return sw_fail(error, SW_BAD_INPUT,
                       "%s holds no camera poses; name COLMAP's images.bin or images.txt, Nerfstudio's "
                       "transforms.json or %s, Inria's cameras.json, or their folder.",
                       path, DATAPARSER);
    // Poses and the dataparser's transform complete each other.
    if (!is_folder && !read_folder(dirname(copy), false, photos, error)) return false;
    follow_dataparser(photos);
    return true;
}

bool sw_photos_find(const char *capture, sw_photos *photos, sw_error *error) {
    SW_AUTO_FREE char *path = realpath(capture, nullptr);
    if (!path) return true;
    // Trainers write to a folder within the project, and Inria's to point_cloud/iteration_N.
    char *folder = dirname(path);
    const int levels = strstr(folder, "/point_cloud/iteration_") ? 3 : 2;
    for (int level = 0; level < levels && is_empty(photos); level++, folder = dirname(folder))
        if (!read_folder(folder, false, photos, error)) return false;
    follow_dataparser(photos);
    return true;
}
