#include "core/error.h"
#include "core/maths.h"
#include "renderer/view.h"

sw_camera sw_camera_pinhole(int width, int height, float field_of_view_degrees) {
    const float half_angle = field_of_view_degrees * (SW_PI / 360);
    const float focal = 0.5f * (float)width * sw_cos(half_angle) / sw_sin(half_angle);
    return (sw_camera){.width = width,
                       .height = height,
                       .fx = focal,
                       .fy = focal,
                       .cx = 0.5f * (float)width,
                       .cy = 0.5f * (float)height,
                       .near = 0.1f,
                       .mount.orientation = SW_NO_ROTATION};
}

sw_camera sw_camera_default(void) { return sw_camera_pinhole(256, 256, 90); }

static bool check_range(const char *field, double value, double low, double high, sw_error *error) {
    return (value >= low && value <= high) ||
           sw_fail(error, SW_BAD_ARGUMENT, "The camera's %s is %g; it must be from %g to %g.", field, value,
                   low, high);
}

bool sw_camera_check(const sw_camera *camera, sw_error *error) {
    if (!check_range("width", camera->width, 1, SW_MAX_IMAGE_SIDE, error) ||
        !check_range("height", camera->height, 1, SW_MAX_IMAGE_SIDE, error) ||
        !check_range("fx", camera->fx, 0.1, 1e5, error) || !check_range("fy", camera->fy, 0.1, 1e5, error) ||
        !check_range("cx", camera->cx, -1e5, 1e5, error) ||
        !check_range("cy", camera->cy, -1e5, 1e5, error) ||
        !check_range("near plane", camera->near, 0.001, 1e4, error) ||
        !check_range("lens", camera->lens, SW_LENS_PINHOLE, SW_LENS_FISHEYE, error) ||
        !check_range("distance from the body's origin", sw_length(camera->mount.position), 0, 1e4, error) ||
        !check_range("mount quaternion's length", sw_quat_length(camera->mount.orientation), 0.99, 1.01,
                     error))
        return false;
    const int coefficients = camera->lens == SW_LENS_PINHOLE ? 0 : camera->lens == SW_LENS_FISHEYE ? 4 : 5;
    for (int i = 0; i < 5; i++) {
        if (!check_range("distortion coefficient", camera->distortion[i], -1e3, 1e3, error)) return false;
        if (i >= coefficients && camera->distortion[i] != 0)
            return sw_fail(
                error, SW_BAD_ARGUMENT,
                "The camera's lens takes %d distortion coefficients, but number %d is set; choose the "
                "lens that it was calibrated with.",
                coefficients, i + 1);
    }
    sw_optics optics;
    return sw_optics_fit_lens(&optics, camera) ||
           sw_fail(
               error, SW_BAD_ARGUMENT,
               "The camera's distortion folds over inside the picture; check the order of its coefficients, "
               "or crop the picture to the part that was calibrated.");
}
