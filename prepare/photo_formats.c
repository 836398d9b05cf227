// The camera files' bytes.
#include "core/error.h"
#include "core/files.h"
#include "core/json.h"
#include "core/maths.h"
#include "core/memory.h"
#include "prepare/photos.h"

#include <ctype.h>
#include <locale.h>
#include <string.h>

constexpr double FARTHEST = 1e12;
constexpr int COLMAP_POSE = 7; // qw qx qy qz tx ty tz, from the world to the camera

typedef struct parser {
    const char *name;
    sw_photos *photos;
} parser;

static bool refuse(const parser *file, const char *fault, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT,
                   "The camera file %s %s; copy it again, or do without it by --capture-poses none.",
                   file->name, fault);
}

static sw_vec3 column_of(const sw_affine *affine, int column) {
    return (sw_vec3){affine->matrix[0][column], affine->matrix[1][column], affine->matrix[2][column]};
}

// Whether its axes are at right angles and equally long, and its shift is of a sane size.
static bool is_similarity(const sw_affine *affine) {
    const float length = sw_length(column_of(affine, 0));
    bool sound = length > 1e-9f && length < 1e9f;
    for (int i = 0; i < 3; i++) {
        const sw_vec3 axis = column_of(affine, i), next = column_of(affine, (i + 1) % 3);
        sound &= fabsf(sw_length(axis) - length) < 0.05f * length &&
                 fabsf(sw_dot(axis, next)) < 0.05f * length * length && fabs(affine->matrix[i][3]) < FARTHEST;
    }
    return sound;
}

// `y_sign` is 1 if the camera's y points up in its picture, and -1 if down.
static bool add_photo(const parser *file, const sw_affine *to_world, float y_sign, sw_error *error) {
    sw_photos *photos = file->photos;
    if (!is_similarity(to_world)) return refuse(file, "has a pose that is no rotation and shift", error);
    if (!SW_RESERVE(photos->photo, photos->capacity, photos->count + 1, error)) return false;
    photos->photo[photos->count++] =
        (sw_photo){{to_world->matrix[0][3], to_world->matrix[1][3], to_world->matrix[2][3]},
                   sw_unit(column_of(to_world, 0)),
                   sw_scale(sw_unit(column_of(to_world, 1)), y_sign)};
    return true;
}

static bool add_colmap_photo(const parser *file, const double pose[COLMAP_POSE], sw_error *error) {
    const double w = pose[0], x = pose[1], y = pose[2], z = pose[3], s = 2 / (w * w + x * x + y * y + z * z);
    sw_affine to_world = {{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                           {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                           {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}};
    for (int i = 0; i < 3; i++) {
        double *row = to_world.matrix[i];
        row[3] = -(row[0] * pose[4] + row[1] * pose[5] + row[2] * pose[6]);
    }
    return add_photo(file, &to_world, -1, error);
}

// Moves past `size` bytes, and copies them unless `to` is nullptr.
static bool take(sw_span *rest, void *to, size_t size) {
    if (size > rest->length) return false;
    if (to) memcpy(to, rest->start, size);
    *rest = (sw_span){rest->start + size, rest->length - size};
    return true;
}

static bool parse_colmap_binary(const parser *file, sw_span rest, sw_error *error) {
    constexpr size_t id_bytes = 4;
    constexpr size_t point_bytes = 24;
    uint64_t images, points;
    bool whole = take(&rest, &images, sizeof images);
    for (uint64_t i = 0; whole && i < images; i++) {
        double pose[COLMAP_POSE];
        whole = take(&rest, nullptr, id_bytes) && take(&rest, pose, sizeof pose) &&
                take(&rest, nullptr, id_bytes) &&
                take(&rest, nullptr, strnlen(rest.start, rest.length) + 1) &&
                take(&rest, &points, sizeof points) && points <= rest.length / point_bytes &&
                take(&rest, nullptr, points * point_bytes);
        if (whole && !add_colmap_photo(file, pose, error)) return false;
    }
    return whole || refuse(file, "is cut off, or is not COLMAP's images.bin", error);
}

// An image's line is nine numbers and a name. The line of points after it is numbers in threes, or empty, or
// was left out by an editor.
static bool parse_colmap_line(const parser *file, sw_span line, locale_t locale, bool *after_image,
                              sw_error *error) {
    char text[512] = {}, *at = text; // a line of points is told by its beginning
    memcpy(text, line.start, sw_min_size(line.length, sizeof text - 1));
    while (isspace((unsigned char)*at)) at++;
    if (*at == '#' || !*at) return true;
    double value[COLMAP_POSE + 4];
    size_t numbers = 0;
    for (char *end; numbers < SW_COUNT(value); numbers++, at = end) {
        value[numbers] = strtod_l(at, &end, locale);
        if (end == at || (*end && !isspace((unsigned char)*end))) break;
    }
    while (isspace((unsigned char)*at)) at++;
    const bool is_points = *after_image && (numbers == SW_COUNT(value) || (!*at && numbers % 3 == 0));
    *after_image = !is_points;
    if (is_points) return true;
    return numbers >= COLMAP_POSE + 2 ? add_colmap_photo(file, value + 1, error)
                                      : refuse(file, "has a line that is not of COLMAP's images.txt", error);
}

static bool parse_colmap_text(const parser *file, sw_span rest, sw_error *error) {
    const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
    bool parsed = true, after_image = false;
    while (parsed && rest.length > 0) {
        const char *end = memchr(rest.start, '\n', rest.length);
        const sw_span line = {rest.start, end ? (size_t)(end - rest.start) + 1 : rest.length};
        parsed =
            take(&rest, nullptr, line.length) && parse_colmap_line(file, line, locale, &after_image, error);
    }
    freelocale(locale);
    return parsed;
}

// The first three rows. What is missing becomes NaN, which is no similarity.
static sw_affine affine_of(const json_t *rows) {
    sw_affine affine;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            const json_t *value = json_array_get(json_array_get(rows, row), column);
            affine.matrix[row][column] = json_is_number(value) ? json_number_value(value) : NAN;
        }
    return affine;
}

static bool read_similarity(const parser *file, const json_t *rows, const json_t *factor, sw_affine *affine,
                            double *scale, sw_error *error) {
    if (rows) *affine = affine_of(rows);
    if (factor) *scale = json_number_value(factor);
    return ((!rows || is_similarity(affine)) && (!factor || (*scale > 1 / FARTHEST && *scale < FARTHEST))) ||
           refuse(file, "has a transform that is no rotation and shift, or a scale that is not above 0",
                  error);
}

static bool parse_inria(const parser *file, const json_t *cameras, sw_error *error) {
    for (size_t i = 0; i < json_array_size(cameras); i++) {
        const json_t *camera = json_array_get(cameras, i);
        sw_affine to_world = affine_of(json_object_get(camera, "rotation"));
        for (int row = 0; row < 3; row++) {
            const json_t *value = json_array_get(json_object_get(camera, "position"), row);
            if (json_is_number(value)) to_world.matrix[row][3] = json_number_value(value);
        }
        if (!add_photo(file, &to_world, -1, error)) return false;
    }
    return true;
}

static bool parse_nerfstudio(const parser *file, const json_t *root, sw_error *error) {
    sw_photos *photos = file->photos;
    const json_t *frames = json_object_get(root, "frames"), *transform = json_object_get(root, "transform"),
                 *scale = json_object_get(root, "scale");
    if (!frames && transform && scale)
        return read_similarity(file, transform, scale, &photos->training, &photos->units, error);
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const sw_affine to_world = affine_of(json_object_get(json_array_get(frames, i), "transform_matrix"));
        if (!add_photo(file, &to_world, 1, error)) return false;
    }
    return read_similarity(file, json_object_get(root, "applied_transform"),
                           json_object_get(root, "applied_scale"), &photos->applied, &photos->applied_scale,
                           error);
}

static bool parse_json(const parser *file, sw_span text, sw_error *error) {
    if (text.length > SW_MAX_PHOTOS_JSON) return refuse(file, "is larger than 256 MB", error);
    json_auto_t *root = json_loadb(text.start, text.length, JSON_DECODE_INT_AS_REAL, nullptr);
    if (!root) return refuse(file, "is not valid JSON", error);
    return json_is_array(root) ? parse_inria(file, root, error) : parse_nerfstudio(file, root, error);
}

bool sw_photos_parse(const uint8_t *bytes, size_t size, sw_photos_format format, const char *name,
                     sw_photos *photos, sw_error *error) {
    const parser file = {name, photos};
    if (size == 0) return refuse(&file, "is empty", error);
    const sw_span text = sw_file_text(&(sw_mapped_file){bytes, size});
    if (format == SW_PHOTOS_JSON) return parse_json(&file, text, error);
    if (format == SW_PHOTOS_COLMAP_TEXT) return parse_colmap_text(&file, text, error);
    return parse_colmap_binary(&file, (sw_span){(const char *)bytes, size}, error);
}

void sw_photos_release(sw_photos *photos) {
    free(photos->photo);
    *photos = (sw_photos){};
}
