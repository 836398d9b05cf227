// A rig in the camera file's form, which a corpus's manifest uses too.
#pragma once

#include "core/json.h"
#include "splatwing/inputs.h"

// An array with an object for each camera.
json_t *sw_rig_to_json(const sw_rig *rig);

// Takes such an array, one camera's object, or {"cameras": array}. `path` is for messages.
[[nodiscard]] bool sw_rig_from_json(json_t *value, const char *path, sw_rig *rig, sw_error *error);
