#include "renderer/view.h"

#include "core/maths.h"
#include "renderer/lens.h"

#include <cglm/quat.h>

// Scenes are trained with this dilation, on pictures of about this focal length.
constexpr float trained_dilation = 0.3f; // px^2
constexpr float trained_focal = 1024;    // px
constexpr float trained_slope = 1.3f;    // the Jacobian's range, in half fields of view

constexpr float sample_variance = 0.09f; // samples^2, about that of the square which a sample stands for
// Splats within one sample hide each other more than blending their averages assumes. This is the share
// of its weight that a tiny opaque splat gives up, fitted to captures drawn large and averaged down.
constexpr float crowding = 0.3f;

// Blending stops at this transmittance.
constexpr float classic_opaque_below = 0.002f;
constexpr float faithful_opaque_below = 0.01f;

// The largest error of a merged chunk, in samples. Supersampling averages errors out, so it allows more.
constexpr float merging_tolerance = 3.4f;
constexpr float tolerance_per_supersample = 2.1f;

// The rows of the result are the turned axes, so it takes world vectors into the turned frame.
static void axes_of(sw_quat q, float axes[3][3]) { glm_quat_mat3((versor){q.x, q.y, q.z, q.w}, axes); }

static float farthest_edge(float centre, int size, float focal) { // in focal lengths
    return sw_max(fabsf(centre), fabsf((float)size - centre)) / focal;
}

// The least and greatest stretch of the lens on a ring, and the ring's least radius on the picture.
static float measure_ring(const sw_camera *camera, float ring, float *least, float *most) {
    if (camera->lens == SW_LENS_FISHEYE) {
        const float radius = fisheye_radius(camera->distortion, ring, ring, least);
        *most = *least;
        return radius;
    }
    const float *k = camera->distortion, tangential = ring * hypotf(k[2], k[3]);
    const sw_distorted radial =
        distort_radial_tangential((float[]){k[0], k[1], 0, 0, k[4]}, ring, ring, 0, 0);
    *least = sw_min(radial.derivative[0][0], radial.derivative[1][1]) - 6 * tangential;
    *most = sw_max(radial.derivative[0][0], radial.derivative[1][1]) + 6 * tangential;
    return radial.at[0] - 3 * tangential * ring;
}

// Walks outwards until the picture is covered, and on while the lens is still mild, so that a crop
// mostly finds the same limit.
bool sw_optics_fit_lens(sw_optics *optics, const sw_camera *camera) {
    optics->lens = camera->lens;
    memcpy(optics->distortion, camera->distortion, sizeof optics->distortion);
    optics->corner_radius = hypotf(farthest_edge(camera->cx, camera->width, camera->fx),
                                   farthest_edge(camera->cy, camera->height, camera->fy));
    optics->least_stretch = optics->most_stretch = optics->lens_limit = 1;
    if (camera->lens == SW_LENS_PINHOLE) return true;

    const bool fisheye = camera->lens == SW_LENS_FISHEYE;
    float covered = 0;
    for (int step = 1; step <= (fisheye ? 314 : 2000); step++) {
        const float ring = 0.01f * (float)step;
        float least, most;
        const float radius = measure_ring(camera, ring, &least, &most);
        const bool mild = least > 0.45f && most < 1.6f && (fisheye || ring < 2);
        if (least < 0.05f || (covered > optics->corner_radius && !mild)) break;
        optics->lens_limit = ring, covered = radius;
        optics->least_stretch = sw_min(optics->least_stretch, least);
        optics->most_stretch = sw_max(optics->most_stretch, most);
    }
    // Calibrations rarely reach the corners, and a fisheye's picture is often round.
    return covered >= 0.7f * optics->corner_radius;
}

static void choose_filter(sw_optics *optics, const sw_renderer_def *def, bool antialiased) {
    const float focal = sqrtf(optics->focal[0] * optics->focal[1]);
    const bool classic = def->filter == SW_FILTER_CLASSIC;
    // The scene relies on its training's dilation, as an angle. The rest only guards against aliasing.
    const float relied_on = trained_dilation * (classic ? 1 : sw_min(1, sw_square(focal / trained_focal)));
    optics->dilation = sw_max(relied_on, sample_variance);
    optics->kept_dilation = antialiased ? 0 : relied_on;
    optics->crowding = crowding * (1 - relied_on / optics->dilation);
    optics->opaque_below = classic ? classic_opaque_below : faithful_opaque_below;
    const float tolerance = merging_tolerance + tolerance_per_supersample * (float)(def->supersample - 1);
    optics->depth_per_error = sw_max(optics->focal[0], optics->focal[1]) / tolerance;
}

sw_optics sw_optics_make(const sw_camera *camera, const sw_renderer_def *def, sw_scene_traits scene) {
    sw_optics optics = {.width = camera->width,
                        .height = camera->height,
                        .supersample = def->supersample,
                        .near = camera->near,
                        .slope_follows =
                            def->filter == SW_FILTER_FAITHFUL || camera->lens != SW_LENS_PINHOLE};
    sw_optics_fit_lens(&optics, camera);
    const float focal[2] = {camera->fx, camera->fy}, centre[2] = {camera->cx, camera->cy};
    const int size[2] = {camera->width, camera->height};
    for (int axis = 0; axis < 2; axis++) {
        const float whole = floorf(centre[axis]), samples = (float)def->supersample;
        optics.focal[axis] = focal[axis] * samples;
        optics.origin[axis] = (int)whole * def->supersample;
        optics.centre[axis] = (centre[axis] - whole) * samples - 0.5f;
        // The classic range follows the picture's edges. The faithful one must not, or a crop would differ.
        const float margin = (trained_slope - 1) * 0.5f * (float)size[axis];
        optics.slope_min[axis] =
            optics.slope_follows ? -trained_slope : -(centre[axis] + margin) / focal[axis];
        optics.slope_max[axis] =
            optics.slope_follows ? trained_slope : ((float)size[axis] - centre[axis] + margin) / focal[axis];
        const float edge = camera->lens == SW_LENS_PINHOLE
                               ? farthest_edge(centre[axis], size[axis], focal[axis]) + 3 / focal[axis]
                               : optics.lens_limit;
        optics.widest_slope = sw_max(sw_max(optics.widest_slope, edge),
                                     sw_max(-optics.slope_min[axis], optics.slope_max[axis]));
    }
    choose_filter(&optics, def, scene.antialiased);
    axes_of(scene.sh_frame, optics.world_to_sh);
    return optics;
}

size_t sw_cut_windows(const sw_optics *optics, sw_pose camera_pose, size_t view, int side,
                      sw_window *windows) {
    const int samples = optics->supersample, most = side / samples;
    const int columns = (optics->width + most - 1) / most, rows = (optics->height + most - 1) / most;
    if (!windows) return (size_t)columns * rows;

    float body[3][3];
    axes_of(camera_pose.orientation, body);
    sw_window window = {.eye = {camera_pose.position.x, camera_pose.position.y, camera_pose.position.z}};
    for (int i = 0; i < 3; i++) {
        window.rotation[0][i] = -body[1][i];
        window.rotation[1][i] = -body[2][i];
        window.rotation[2][i] = body[0][i];
    }
    for (int y = 0; y < optics->height; y += most)
        for (int x = 0; x < optics->width; x += most) {
            window.left = (float)(x * samples - optics->origin[0]);
            window.top = (float)(y * samples - optics->origin[1]);
            window.width = sw_min_int(most, optics->width - x) * samples;
            window.height = sw_min_int(most, optics->height - y) * samples;
            window.first_pixel = (view * optics->height + y) * optics->width + x;
            *windows++ = window;
        }
    return (size_t)columns * rows;
}
