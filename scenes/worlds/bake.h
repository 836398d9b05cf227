// From a model to splats, with its light painted on.
#pragma once

#include "scenes/worlds/model.h"

// What lies outside the model's bounds becomes the backdrop.
[[nodiscard]] sw_splats *sw_model_bake(const sw_model *model, const sw_work *work, sw_error *error);
