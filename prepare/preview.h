// What the rooms share about previews beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/camera.h"
#include "splatwing/preview.h"

SW_DEFINE_AUTO(sw_map, sw_map_destroy)

// Draws a few views on the CPU, for which a GPU would not be worth waking.
[[nodiscard]] bool sw_draw_once(const sw_splats *splats, const sw_camera *camera, const sw_pose *poses,
                                size_t views, uint8_t *rgb, const sw_work *work, sw_error *error);
