// How choices are spelt, in options, reports and manifests alike.
#pragma once

#include "core/json.h"
#include "splatwing/scene.h"

// Indexed by their enums, and ended by nullptr.
extern const char *const sw_images_names[], *const sw_filter_names[], *const sw_device_names[],
                                                                          *const sw_tilt_names[];

json_t *sw_import_to_json(const sw_import_def *import);
bool sw_import_from_json(const json_t *stored, sw_import_def *import);
