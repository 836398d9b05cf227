// Spoiling pictures as a real camera would, for the benchmark and the generator alike. See docs/benchmark.md.
#pragma once

#include "splatwing/camera.h"

// In the order in which they are applied.
typedef enum sw_perturbation_kind : int {
    SW_PERTURB_BLUR,
    SW_PERTURB_ILLUMINATION,
    SW_PERTURB_CONTRAST,
    SW_PERTURB_OCCLUSION,
    SW_PERTURB_NOISE,
    SW_PERTURB_DROPOUT,
    SW_PERTURBATION_KINDS,
} sw_perturbation_kind;

// All zero changes nothing.
typedef struct sw_perturbation {
    float strength[SW_PERTURBATION_KINDS]; // 0 to 1
} sw_perturbation;

// Reads a list such as "noise=0.5,blur=1", or "none".
[[nodiscard]] bool sw_perturbation_parse(const char *text, sw_perturbation *perturbation, sw_error *error);
[[nodiscard]] bool sw_perturbation_check(const sw_perturbation *perturbation, sw_error *error);
bool sw_perturbs(const sw_perturbation *perturbation);

// Only motion blur does.
static inline bool sw_perturbation_needs_depth(const sw_perturbation *perturbation) {
    return perturbation->strength[SW_PERTURB_BLUR] > 0;
}

// An episode's draws go by where it starts, so a stored flight is perturbed again as it was when flown.
uint64_t sw_perturbation_seed(sw_vec3 start, int camera);

// Which frame it is, and how the drone moved into it.
typedef struct sw_exposure {
    uint64_t seed;  // from sw_perturbation_seed
    int step;       // the frame's number in the episode
    sw_pose pose;   // of the body, in the world frame
    sw_pose before; // the same, `interval` earlier; in an episode's first frame, `pose` again
    float interval; // s
} sw_exposure;

// Changes `rgb` (height, width, 3) in place, as a function of the arguments alone. `depth_mm` (height, width)
// may be nullptr unless the perturbation needs depth. Safe from any thread; only a lack of memory fails.
[[nodiscard]] bool sw_perturb(const sw_perturbation *perturbation, const sw_camera *camera,
                              const sw_exposure *exposure, const uint16_t *depth_mm, uint8_t *rgb,
                              sw_error *error);
