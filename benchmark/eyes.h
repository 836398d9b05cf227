// The pictures of a question: drawn straight into its slot, perturbed, and remembered for the history.
#pragma once

#include "benchmark/sortie.h"
#include "policy_bridge/bridge.h"

// A frame to draw, and how to spoil it.
typedef struct sw_view {
    sw_moment moment;
    int step;
    sw_pose before;                      // one step earlier
    const sw_perturbation *perturbation; // nullptr leaves it clean
} sw_view;

// `rgb` and `depth` are as in sw_frames, and either may be nullptr. Depth is never perturbed.
[[nodiscard]] bool sw_views_draw(sw_renderer *renderer, const sw_camera *camera, const sw_view *views,
                                 size_t count, uint8_t *rgb, float *depth, int threads, sw_error *error);

// What one lane remembers, in bytes. `needs` has its width and height.
size_t sw_eyes_lane_bytes(const sw_needs *needs);

typedef struct sw_eyes sw_eyes;

// For lanes below SW_SLOTS * `capacity`. The arguments must outlive it.
[[nodiscard]] sw_eyes *sw_eyes_create(sw_renderer *renderer, const sw_camera *camera, const sw_needs *needs,
                                      int capacity, int threads, sw_error *error);
void sw_eyes_destroy(sw_eyes *eyes);

// Fills the pictures of a slot's first `count` rows. Row i is of `sorties[lanes[i]]`.
[[nodiscard]] bool sw_eyes_look(sw_eyes *eyes, const sw_bridge *bridge, int slot, const sw_sortie *sorties,
                                const int *lanes, int count, sw_error *error);

// How many it has drawn.
size_t sw_eyes_views(const sw_eyes *eyes);
