#include "datagen/names.h"

#include <stdio.h>
#include <string.h>

const char *const sw_images_names[] = {"lossless", "jpeg", "none", nullptr};
const char *const sw_filter_names[] = {"faithful", "classic", nullptr};
const char *const sw_device_names[] = {"auto", "cpu", "cuda", "reference", nullptr};
const char *const sw_tilt_names[] = {"auto", "keep", "level", nullptr};

// Corpora get published, so folders are left out.
static json_t *file_name(const char *path) { return sw_json_text(basename(path)); }

json_t *sw_import_to_json(const sw_import_def *import) {
    float bounds[6];
    memcpy(bounds, &import->bounds, sizeof bounds);
    return json_pack("{ss so si so ss so so so so so so}", "up", sw_up_name(import->up), "scale",
                     sw_json_float(import->scale), "lod", import->level, "voxel",
                     sw_json_float(import->voxel), "tilt", sw_tilt_names[import->tilt], "ceiling_height",
                     sw_json_float(import->ceiling_height), "camera_height",
                     sw_json_float(import->camera_height), "band", sw_json_floats(import->band, 2), "bounds",
                     sw_json_floats(bounds, 6), "capture_poses", file_name(import->capture_poses), "mesh",
                     file_name(import->mesh));
}

static bool to_path(const json_t *value, char path[static SW_PATH_SIZE]) {
    return json_is_string(value) &&
           snprintf(path, SW_PATH_SIZE, "%s", json_string_value(value)) < SW_PATH_SIZE;
}

bool sw_import_from_json(const json_t *stored, sw_import_def *import) {
    *import = (sw_import_def){};
    const char *up = json_string_value(json_object_get(stored, "up"));
    float bounds[6];
    if (!up || !sw_json_to_floats(json_object_get(stored, "bounds"), bounds, 6)) return false;
    memcpy(&import->bounds, bounds, sizeof bounds);
    return (strcmp(up, sw_up_name(SW_UP_UNSTATED)) == 0 || sw_up_parse(up, &import->up, &(sw_error){})) &&
           sw_json_to_float(json_object_get(stored, "scale"), &import->scale) &&
           sw_json_to_int(json_object_get(stored, "lod"), &import->level) &&
           sw_json_to_float(json_object_get(stored, "voxel"), &import->voxel) &&
           sw_json_to_choice(json_object_get(stored, "tilt"), sw_tilt_names, (int *)&import->tilt) &&
           sw_json_to_float(json_object_get(stored, "ceiling_height"), &import->ceiling_height) &&
           sw_json_to_float(json_object_get(stored, "camera_height"), &import->camera_height) &&
           sw_json_to_floats(json_object_get(stored, "band"), import->band, 2) &&
           to_path(json_object_get(stored, "capture_poses"), import->capture_poses) &&
           to_path(json_object_get(stored, "mesh"), import->mesh);
}
