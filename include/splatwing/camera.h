// Cameras, with OpenCV's lens models.
#pragma once

#include "splatwing/base.h"

constexpr int SW_MAX_IMAGE_SIDE = 4096; // px

typedef enum sw_lens : int {
    SW_LENS_PINHOLE,
    SW_LENS_RADIAL_TANGENTIAL, // distortion: k1 k2 p1 p2 k3
    SW_LENS_FISHEYE,           // distortion: k1 k2 k3 k4
} sw_lens;

typedef struct sw_camera {
    int width, height; // px
    float fx, fy;      // px
    float cx, cy;      // px from the top left corner, so the first pixel's centre is (0.5, 0.5)
    sw_lens lens;
    float distortion[5];
    float near;    // m, nearer splats are not drawn
    sw_pose mount; // in the body frame. The camera has a body's axes: it looks along x, with z up.
} sw_camera;

// A centred pinhole at the body's origin. The field of view is horizontal.
sw_camera sw_camera_pinhole(int width, int height, float field_of_view_degrees);

// 256 x 256 pixels and 90 degrees.
sw_camera sw_camera_default(void);

// Fails, naming the field, for a camera that cannot be drawn.
[[nodiscard]] bool sw_camera_check(const sw_camera *camera, sw_error *error);
