// A camera and a pose in the form that the renderers take them.
//
// Lengths on the picture are in samples: pixels, divided by the supersampling. Positions on it count from
// the sample at the principal point, so that a crop or a window repeats the full view's arithmetic exactly.
// The camera frame has x right, y down and z ahead.
#pragma once

#include "renderer/scalar.h"
#include "splatwing/renderer.h"

// A picture is drawn in windows, whose coordinates fit a byte and whose samples fit a core's cache.
constexpr int SW_WINDOW_SIDE = 256;
constexpr int SW_MAX_SUPERSAMPLE = 4;

constexpr int SW_MAX_BODIES = 1 + SW_MAX_OBJECTS;

// What all the views of a call share.
typedef struct sw_optics {
    int width, height; // px
    int supersample;
    int origin[2];                    // the sample that positions count from
    float focal[2];                   // samples
    float centre[2];                  // the principal point
    float near;                       // m
    float slope_min[2], slope_max[2]; // the range of x/z and y/z in the Jacobian ...
    float slope_follows;              // ... which, if this is 1, widens for splats that lie wholly past it
    float widest_slope;               // no splat in view has a steeper one in its Jacobian

    sw_lens lens;
    float distortion[5];
    float lens_limit;    // radius (fisheye: angle) past which the distortion continues in a straight line
    float least_stretch; // the range of the distortion's derivative
    float most_stretch;
    float corner_radius; // of the picture's farthest corner, in focal lengths

    float dilation;        // samples^2, added to every splat's variance
    float kept_dilation;   // the part of it that may add to a splat's weight
    float crowding;        // the share of its weight that a tiny opaque splat gives up
    float opaque_below;    // transmittance at which the fast paths stop
    float depth_per_error; // a merged chunk serves from its error times this
    float world_to_sh[3][3];
} sw_optics;

// A rectangle of one view.
typedef struct sw_window {
    float rotation[3][3]; // world to camera
    float eye[3];         // m, world frame
    float left, top;      // the position of its first sample
    int width, height;    // samples, a whole number of pixels
    size_t first_pixel;   // its place in sw_frames
} sw_window;

SW_INLINE sw_frames frames_from(sw_frames frames, size_t pixel) {
    if (frames.rgb) frames.rgb += 3 * pixel;
    if (frames.depth) frames.depth += pixel;
    if (frames.depth_mm) frames.depth_mm += pixel;
    return frames;
}

// From the start of row y of a window's pixels.
SW_INLINE sw_frames row_of(sw_frames frames, const sw_optics *optics, const sw_window *window, int y) {
    return frames_from(frames, window->first_pixel + (size_t)y * optics->width);
}

#ifndef __cplusplus
static inline const sw_splats *splats_of_body(const sw_splats *scene, const sw_renderer_def *def, int body) {
    return body ? def->objects[body - 1] : scene;
}

// The scene's share in the optics.
typedef struct sw_scene_traits {
    bool antialiased;
    sw_quat sh_frame;
} sw_scene_traits;

// `camera` has passed sw_camera_check, and `def` has its defaults filled in.
sw_optics sw_optics_make(const sw_camera *camera, const sw_renderer_def *def, sw_scene_traits scene);

// Fills the lens's part of `optics`. False if the distortion folds over inside the picture.
bool sw_optics_fit_lens(sw_optics *optics, const sw_camera *camera);

// Writes a view's windows, of at most `side` samples, unless `windows` is nullptr. Returns their number.
size_t sw_cut_windows(const sw_optics *optics, sw_pose camera_pose, size_t view, int side,
                      sw_window *windows);
#endif
