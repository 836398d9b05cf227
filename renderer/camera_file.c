#include "renderer/camera_file.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"
#include "renderer/pose_file.h"

#include <string.h>

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
static const char KEYS[] = "name, width, height, fov, fx, fy, cx, cy, lens, distortion, near, position, "
                           "tilt, yaw, roll, orientation";
static const char *const LENS_NAMES[] = {"pinhole", "radial-tangential", "fisheye", nullptr};
constexpr size_t COEFFICIENTS[] = {
    [SW_LENS_PINHOLE] = 0, [SW_LENS_RADIAL_TANGENTIAL] = 5, [SW_LENS_FISHEYE] = 4};
constexpr float DEGREE = SW_PI / 180;

sw_rig sw_rig_of(sw_camera camera) { return (sw_rig){.count = 1, .camera = {camera}, .name = {"front"}}; }

bool sw_rig_check(const sw_rig *rig, sw_error *error) {
    if (rig->count < 1 || rig->count > SW_MAX_CAMERAS)
        return sw_fail(error, SW_BAD_ARGUMENT, "A drone takes 1 to %d cameras.", SW_MAX_CAMERAS);
    for (int i = 0; i < rig->count; i++) {
        const char *name = rig->name[i];
        const size_t length = strnlen(name, SW_CAMERA_NAME_SIZE);
        // "jpeg" would make one camera's rgb_NAME another's rgb_jpeg.
        if (length == 0 || length == SW_CAMERA_NAME_SIZE || strspn(name, NAME_LETTERS) < length ||
            strncmp(name, "jpeg", 4) == 0 || strstr(name, "offsets"))
            return sw_fail(
                error, SW_BAD_ARGUMENT,
                "Camera %d needs a name of 1 to %d letters, digits, \"-\" and \"_\", without \"jpeg\" or "
                "\"offsets\".",
                i + 1, SW_CAMERA_NAME_SIZE - 1);
        for (int other = 0; other < i; other++)
            if (strcasecmp(name, rig->name[other]) == 0)
                return sw_fail(error, SW_BAD_ARGUMENT, "Two cameras are named \"%s\"; rename one.", name);
        if (!sw_camera_check(&rig->camera[i], error)) return false;
    }
    return true;
}

static json_t *camera_to_json(const sw_camera *camera, const char *name) {
    const sw_vec3 at = camera->mount.position;
    const sw_quat turn = camera->mount.orientation;
    return json_pack("{ss si si so so so so ss so so so so}", "name", name, "width", camera->width, "height",
                     camera->height, "fx", sw_json_float(camera->fx), "fy", sw_json_float(camera->fy), "cx",
                     sw_json_float(camera->cx), "cy", sw_json_float(camera->cy), "lens",
                     LENS_NAMES[camera->lens], "distortion",
                     sw_json_floats(camera->distortion, COEFFICIENTS[camera->lens]), "near",
                     sw_json_float(camera->near), "position", sw_json_floats((float[]){at.x, at.y, at.z}, 3),
                     "orientation", sw_json_floats((float[]){turn.x, turn.y, turn.z, turn.w}, 4));
}

json_t *sw_rig_to_json(const sw_rig *rig) {
    json_t *array = json_array();
    for (int i = 0; i < rig->count; i++)
        json_array_append_new(array, camera_to_json(&rig->camera[i], rig->name[i]));
    return array;
}

static bool has(const json_t *object, const char *key) { return json_object_get(object, key); }

static bool wrong(const char *key, const char *wanted, sw_error *error) {
    return sw_fail(error, SW_BAD_INPUT, "\"%s\" must be %s.", key, wanted);
}

// A missing key leaves the number as it was.
static bool get_float(const json_t *object, const char *key, float *number, sw_error *error) {
    return !has(object, key) || sw_json_to_float(json_object_get(object, key), number) ||
           wrong(key, "a number", error);
}

static bool get_side(const json_t *object, const char *key, int *side, sw_error *error) {
    return !has(object, key) || sw_json_to_int(json_object_get(object, key), side) ||
           wrong(key, "a whole number of pixels", error);
}

static bool is_known(const char *key) {
    for (const char *known = KEYS; *known; known += strspn(known, ", ")) {
        const size_t length = strcspn(known, ",");
        if (strlen(key) == length && strncmp(key, known, length) == 0) return true;
        known += length;
    }
    return false;
}

static bool check_keys(json_t *object, sw_error *error) {
    if (!json_is_object(object))
        return sw_fail(error, SW_BAD_INPUT, "A camera must be an object, in braces.");
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!is_known(key))
            return sw_fail(error, SW_BAD_INPUT, "A camera has no \"%.40s\"; its keys are %s.", key, KEYS);
    }
    return true;
}

static bool read_lens(const json_t *object, sw_camera *camera, sw_error *error) {
    int lens = SW_LENS_PINHOLE;
    if (has(object, "lens") && !sw_json_to_choice(json_object_get(object, "lens"), LENS_NAMES, &lens))
        return wrong("lens", "\"pinhole\", \"radial-tangential\" or \"fisheye\"", error);
    camera->lens = lens;
    const json_t *distortion = json_object_get(object, "distortion");
    const size_t count = json_array_size(distortion);
    const bool lacks_k3 = lens == SW_LENS_RADIAL_TANGENTIAL && count == 4; // as OpenCV allows
    return !distortion ||
           ((count == COEFFICIENTS[lens] || lacks_k3) &&
            sw_json_to_floats(distortion, camera->distortion, count)) ||
           wrong("distortion",
                 "[k1, k2, p1, p2, k3] with \"lens\": \"radial-tangential\", or [k1, k2, k3, k4] with "
                 "\"lens\": "
                 "\"fisheye\"",
                 error);
}

static bool focal_length_from_field(const json_t *object, sw_camera *camera, sw_error *error) {
    float field = SW_DEFAULT_FIELD_OF_VIEW;
    if (!get_float(object, "fov", &field, error)) return false;
    const bool fisheye = camera->lens == SW_LENS_FISHEYE;
    if (field <= 0 || field >= (fisheye ? 360 : 180))
        return wrong("fov", "between 0 and 180 degrees, or 360 for a fisheye", error);
    if (fisheye) {
        const float angle = field * DEGREE / 2, square = angle * angle, *k = camera->distortion;
        const float radius =
            angle * (1 + square * (k[0] + square * (k[1] + square * (k[2] + square * k[3]))));
        camera->fx = (float)camera->width / 2 / radius;
    } else {
        camera->fx = sw_camera_pinhole(camera->width, camera->height, field).fx;
    }
    return true;
}

static bool read_projection(const json_t *object, sw_camera *camera, sw_error *error) {
    const bool in_pixels = has(object, "fx") || has(object, "fy") || has(object, "cx") || has(object, "cy");
    if ((in_pixels || has(object, "width") || has(object, "height")) &&
        !(has(object, "width") && has(object, "height")))
        return sw_fail(error, SW_BAD_INPUT, "Give the picture's \"width\" and \"height\".");
    if (has(object, "fov") && (has(object, "fx") || has(object, "fy")))
        return sw_fail(error, SW_BAD_INPUT, "Give \"fov\", or \"fx\" and \"fy\", but not both.");
    if (has(object, "fy") && !has(object, "fx"))
        return sw_fail(error, SW_BAD_INPUT, "Give \"fx\" with \"fy\".");
    if (!get_side(object, "width", &camera->width, error) ||
        !get_side(object, "height", &camera->height, error) ||
        !focal_length_from_field(object, camera, error) || !get_float(object, "fx", &camera->fx, error))
        return false;
    camera->fy = camera->fx;
    camera->cx = (float)camera->width / 2;
    camera->cy = (float)camera->height / 2;
    return get_float(object, "fy", &camera->fy, error) && get_float(object, "cx", &camera->cx, error) &&
           get_float(object, "cy", &camera->cy, error) && get_float(object, "near", &camera->near, error);
}

static bool read_angles(const json_t *object, sw_quat *orientation, sw_error *error) {
    static const struct {
        const char *key;
        sw_vec3 axis;
    } TURNS[] = {{"yaw", {0, 0, 1}}, {"tilt", {0, -1, 0}}, {"roll", {1, 0, 0}}};
    for (size_t i = 0; i < SW_COUNT(TURNS); i++) {
        const char *key = TURNS[i].key;
        float degrees = 0;
        if (!has(object, key)) continue;
        if (has(object, "orientation"))
            return sw_fail(error, SW_BAD_INPUT, "Give \"%s\" or \"orientation\", but not both.", key);
        if (!sw_json_to_float(json_object_get(object, key), &degrees) || fabsf(degrees) > 360)
            return wrong(key, "from -360 to 360 degrees", error);
        *orientation = sw_quat_mul(*orientation, sw_quat_about(TURNS[i].axis, degrees * DEGREE));
    }
    return true;
}

static bool read_mount(const json_t *object, sw_pose *mount, sw_error *error) {
    float at[3] = {}, turn[4] = {0, 0, 0, 1};
    if (has(object, "position") && !sw_json_to_floats(json_object_get(object, "position"), at, 3))
        return wrong("position", "[forward, left, up] in metres", error);
    const bool read =
        !has(object, "orientation") || sw_json_to_floats(json_object_get(object, "orientation"), turn, 4);
    *mount = (sw_pose){{at[0], at[1], at[2]}, {turn[0], turn[1], turn[2], turn[3]}};
    if (!read || !sw_accept_rotation(&mount->orientation))
        return wrong("orientation", "a quaternion [x, y, z, w] of length 1", error);
    return read_angles(object, &mount->orientation, error);
}

static bool read_camera(json_t *object, sw_camera *camera, char name[SW_CAMERA_NAME_SIZE], sw_error *error) {
    *camera = sw_camera_default();
    if (has(object, "name")) { // one that is too long loses its closing zero, which sw_rig_check notices
        const char *given = json_string_value(json_object_get(object, "name"));
        if (!given) return wrong("name", "a string", error);
        memcpy(name, given, sw_min_size(strlen(given) + 1, SW_CAMERA_NAME_SIZE));
    }
    return check_keys(object, error) && read_lens(object, camera, error) &&
           read_projection(object, camera, error) && read_mount(object, &camera->mount, error) &&
           sw_camera_check(camera, error);
}

// Turns the error's sentence into the second half of a longer one.
static const char *as_clause(sw_error *error) {
    if (error->message[0] >= 'A' && error->message[0] <= 'Z') error->message[0] += 'a' - 'A';
    return error->message;
}

bool sw_rig_from_json(json_t *value, const char *path, sw_rig *rig, sw_error *error) {
    if (json_object_size(value) == 1 && has(value, "cameras")) value = json_object_get(value, "cameras");
    const bool is_list = json_is_array(value);
    *rig = sw_rig_of(sw_camera_default());
    rig->count = is_list ? (int)sw_min_size(json_array_size(value), SW_MAX_CAMERAS + 1) : 1;
    for (int i = 0; i < sw_min_int(rig->count, SW_MAX_CAMERAS); i++)
        if (!read_camera(is_list ? json_array_get(value, i) : value, &rig->camera[i], rig->name[i], error))
            return sw_fail(error, SW_BAD_INPUT, "%s, camera %d: %s", path, i + 1, as_clause(error));
    return sw_rig_check(rig, error) || sw_fail(error, SW_BAD_INPUT, "%s: %s", path, as_clause(error));
}

bool sw_rig_read(const char *path, sw_rig *rig, sw_error *error) {
    json_auto_t *value = sw_json_read(path, error);
    return value && sw_rig_from_json(value, path, rig, error);
}
