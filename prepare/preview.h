// What the rooms share about previews beyond the public interface.
#pragma once

#include "core/memory.h"
#include "splatwing/camera.h"
#include "splatwing/preview.h"

SW_DEFINE_AUTO(sw_map, sw_map_destroy)

constexpr int SW_MAX_STOREYS = 4; // that are drawn

// The ground, cut into storeys that can each be seen from above.
typedef struct sw_storeys {
    int count;
    float level[SW_MAX_STOREYS]; // m, world z of most of each, the lowest first
} sw_storeys;

[[nodiscard]] bool sw_storeys_find(const sw_scene *scene, sw_storeys *storeys, sw_error *error);

// (size[1], size[0]) m, world z of one storey's ground, or NaN. To be released with free().
[[nodiscard]] float *sw_storey_ground(const sw_scene *scene, const sw_storeys *storeys, int storey,
                                      sw_error *error);

// The storey that a height of ground belongs to.
int sw_storey_at(const sw_storeys *storeys, float ground);

[[nodiscard]] sw_map *sw_map_of_ground(const sw_scene *scene, const float *ground, int longest_side,
                                       const sw_work *work, sw_error *error);

// The solid voxels and the flyable space, seen along the grid's shorter side, in at most this many px.
[[nodiscard]] sw_image *sw_side_view(const sw_scene *scene, int widest, int highest, sw_error *error);

constexpr sw_rgb SW_FLYABLE_TINT = {40, 230, 120};

// Of a vast scene only one splat in so many is drawn, widened to stand for the others.
static inline size_t sw_preview_thinning(const sw_splats *splats) { return splats->count / 5'000'000 + 1; }

// False for a splat that is left out.
bool sw_thin_splat(sw_splat *splat, size_t number, size_t thinning);

// Draws a few views on the CPU, for which a GPU would not be worth waking.
[[nodiscard]] bool sw_draw_once(const sw_splats *splats, const sw_camera *camera, const sw_pose *poses,
                                size_t views, uint8_t *rgb, const sw_work *work, sw_error *error);
