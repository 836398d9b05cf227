#include "datagen/names.h"

const char *const sw_images_names[] = {"lossless", "jpeg", "none", nullptr};
const char *const sw_filter_names[] = {"faithful", "classic", nullptr};
const char *const sw_device_names[] = {"auto", "cpu", "cuda", "reference", nullptr};

json_t *sw_import_to_json(const sw_import_def *import) {
    return json_pack("{ss so si so}", "up", sw_up_name(import->up), "scale", sw_json_float(import->scale),
                     "lod", import->level, "voxel", sw_json_float(import->voxel));
}

bool sw_import_from_json(const json_t *stored, sw_import_def *import) {
    const char *up = json_string_value(json_object_get(stored, "up"));
    return up && sw_up_parse(up, &import->up, &(sw_error){}) &&
           sw_json_to_float(json_object_get(stored, "scale"), &import->scale) &&
           sw_json_to_int(json_object_get(stored, "lod"), &import->level) &&
           sw_json_to_float(json_object_get(stored, "voxel"), &import->voxel);
}
