// Building the chunks that the fast paths draw.
#pragma once

#include "renderer/chunk.h"

// With def->full_detail, the scene has leaves only.
[[nodiscard]] bool sw_pack_scene(const sw_splats *splats, const sw_renderer_def *def, sw_packed_scene *scene,
                                 sw_error *error);
void sw_packed_scene_release(sw_packed_scene *scene);
