// An episode draws its lighting and its occluders once; noise and dropout are drawn for each frame.
// Each kind has its own stream, so a stronger perturbation is the same one, only more so.
#include "splatwing/perturb.h"

#include "core/memory.h"
#include "core/random.h"

#include <string.h>

// At full strength:
constexpr float SHUTTER = 0.05f;        // s
constexpr float EXPOSURE_STOPS = 3;     // up or down, in linear light
constexpr float TINT_STOPS = 0.5f;      // at most, for each channel
constexpr float LEAST_CONTRAST = 0.15f; // of the original
constexpr float OCCLUDED_SHARE = 0.4f;  // of the picture
constexpr float DARK_NOISE = 10;        // 8-bit levels, the deviation at black...
constexpr float BRIGHT_NOISE = 40;      // ...and at white

constexpr float GAMMA = 2.2f;
constexpr int MOST_TAPS = 24;
constexpr int OCCLUSION_CELLS = 8; // along each side
constexpr float FAR = 1000;        // m, for a pixel that sees nothing

typedef struct frame {
    int width, height;
    uint8_t *rgb;
    size_t values;
} frame;

static uint8_t to_byte(float value) { return (uint8_t)(sw_clamp(value, 0, 255) + 0.5f); }

// The point that a pixel sees, in the camera's axes. Lens distortion is too slight to matter to a smear.
static sw_vec3 unproject(const sw_camera *camera, float x, float y, float depth) {
    const sw_vec3 ray = {1, (camera->cx - x) / camera->fx, (camera->cy - y) / camera->fy};
    if (camera->lens != SW_LENS_FISHEYE) return sw_scale(ray, depth);
    const float angle = sqrtf(ray.y * ray.y + ray.z * ray.z), by = angle > 0 ? sw_sin(angle) / angle : 1;
    return sw_scale((sw_vec3){sw_cos(angle), ray.y * by, ray.z * by}, depth);
}

static void project(const sw_camera *camera, sw_vec3 point, float *x, float *y) {
    float by = 1 / sw_max(point.x, 1e-3f);
    if (camera->lens == SW_LENS_FISHEYE) {
        const float across = sw_max(sqrtf(point.y * point.y + point.z * point.z), 1e-9f);
        by = sw_atan2(across, point.x) / across;
    }
    *x = camera->cx - camera->fx * point.y * by, *y = camera->cy - camera->fy * point.z * by;
}

// The mean along a streak of (dx, dy) px, centred on a pixel.
static void smear(const frame *sharp, int x, int y, float dx, float dy, uint8_t *pixel) {
    const int taps = (int)sw_min(sw_max(fabsf(dx), fabsf(dy)) + 1.5f, MOST_TAPS);
    if (taps < 2) return;
    const float step_x = dx / taps, step_y = dy / taps;
    float at_x = x + 0.5f - (dx - step_x) / 2, at_y = y + 0.5f - (dy - step_y) / 2;
    int sum[3] = {};
    for (int tap = 0; tap < taps; tap++, at_x += step_x, at_y += step_y) {
        const int column = (int)sw_clamp(at_x, 0, sharp->width - 1),
                  row = (int)sw_clamp(at_y, 0, sharp->height - 1);
        const uint8_t *seen = sharp->rgb + 3 * (row * sharp->width + column);
        for (int channel = 0; channel < 3; channel++) sum[channel] += seen[channel];
    }
    const float share = 1.f / taps;
    for (int channel = 0; channel < 3; channel++) pixel[channel] = (uint8_t)(sum[channel] * share + 0.5f);
}

// Each pixel is smeared along the way that its point moved in the picture while the shutter was open.
static bool blur(const frame *picture, float strength, const sw_camera *camera, const sw_exposure *exposure,
                 const uint16_t *depth_mm, sw_error *error) {
    SW_AUTO_FREE uint8_t *copy = sw_allocate_pages(picture->values, 1, error);
    if (!copy) return false;
    const frame sharp = {picture->width, picture->height, memcpy(copy, picture->rgb, picture->values)};
    const sw_pose now = sw_pose_compose(exposure->pose, camera->mount);
    const sw_pose then = sw_pose_compose(exposure->before, camera->mount);
    const sw_quat turn = sw_quat_mul(sw_quat_inverse(then.orientation), now.orientation);
    const sw_vec3 shift = sw_unrotate(then.orientation, sw_sub(now.position, then.position));
    const float intervals = strength * SHUTTER / exposure->interval;
    for (int y = 0, pixel = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++, pixel++) {
            const sw_vec3 point =
                unproject(camera, x + 0.5f, y + 0.5f, depth_mm[pixel] ? depth_mm[pixel] * 1e-3f : FAR);
            float was_x, was_y;
            project(camera, sw_add(shift, sw_rotate(turn, point)), &was_x, &was_y);
            smear(&sharp, x, y, (x + 0.5f - was_x) * intervals, (y + 0.5f - was_y) * intervals,
                  picture->rgb + 3 * pixel);
        }
    return true;
}

// value * gain[channel] + offset
static void scale_levels(const frame *picture, const float gain[3], float offset) {
    uint8_t level[3][256];
    for (int channel = 0; channel < 3; channel++)
        for (int value = 0; value < 256; value++)
            level[channel][value] = to_byte(value * gain[channel] + offset);
    for (uint8_t *pixel = picture->rgb, *end = pixel + picture->values; pixel < end; pixel += 3)
        for (int channel = 0; channel < 3; channel++) pixel[channel] = level[channel][pixel[channel]];
}

static void relight(const frame *picture, float strength, sw_random random) {
    const float stops = sw_random_bits(&random) & 1 ? EXPOSURE_STOPS : -EXPOSURE_STOPS;
    float gain[3];
    for (int channel = 0; channel < 3; channel++)
        gain[channel] = sw_exp(sw_log(2) / GAMMA * strength *
                               (stops + sw_random_between(&random, -TINT_STOPS, TINT_STOPS)));
    scale_levels(picture, gain, 0);
}

static void flatten(const frame *picture, float strength) {
    uint64_t sum = 0;
    for (size_t i = 0; i < picture->values; i++) sum += picture->rgb[i];
    const float kept = sw_mix(1, LEAST_CONTRAST, strength), mean = (float)sum / (float)picture->values;
    scale_levels(picture, (float[]){kept, kept, kept}, (1 - kept) * mean);
}

// Blacks out cells of a grid, in a shuffled order, as dirt on the lens would.
static void occlude(const frame *picture, float strength, sw_random random) {
    constexpr int CELLS = OCCLUSION_CELLS * OCCLUSION_CELLS;
    int order[CELLS];
    for (int i = 0; i < CELLS; i++) order[i] = i;
    for (int i = 0; i < (int)(strength * OCCLUDED_SHARE * CELLS + 0.5f); i++) {
        const int pick = i + (int)sw_random_below(&random, CELLS - i), cell = order[pick];
        order[pick] = order[i];
        const int column = cell % OCCLUSION_CELLS, row = cell / OCCLUSION_CELLS;
        const int left = column * picture->width / OCCLUSION_CELLS,
                  right = (column + 1) * picture->width / OCCLUSION_CELLS;
        for (int y = row * picture->height / OCCLUSION_CELLS;
             y < (row + 1) * picture->height / OCCLUSION_CELLS; y++)
            memset(picture->rgb + 3 * (y * picture->width + left), 0, 3 * (size_t)(right - left));
    }
}

// Read noise and shot noise. The sum of four five-bit draws is as good as normal here, and far cheaper.
static void add_noise(const frame *picture, float strength, sw_random random) {
    constexpr float SUM_MEAN = 62;
    constexpr float SUM_DEVIATION = 18.466f;
    float deviation[256];
    for (int value = 0; value < 256; value++)
        deviation[value] = strength / SUM_DEVIATION *
                           sqrtf(sw_mix(sw_square(DARK_NOISE), sw_square(BRIGHT_NOISE), value / 255.f));
    for (uint8_t *pixel = picture->rgb, *end = pixel + picture->values; pixel < end; pixel += 3) {
        uint64_t bits = sw_random_bits(&random);
        for (int channel = 0; channel < 3; channel++, bits >>= 20) {
            const int sum = (int)((bits & 31) + (bits >> 5 & 31) + (bits >> 10 & 31) + (bits >> 15 & 31));
            pixel[channel] = to_byte(pixel[channel] + (sum - SUM_MEAN) * deviation[pixel[channel]]);
        }
    }
}

uint64_t sw_perturbation_seed(sw_vec3 start, int camera) {
    uint32_t bits[3];
    memcpy(bits, &start, sizeof bits);
    sw_random random = {camera};
    for (int axis = 0; axis < 3; axis++) random = sw_random_branch(random, bits[axis]);
    return random.state;
}

bool sw_perturb(const sw_perturbation *perturbation, const sw_camera *camera, const sw_exposure *exposure,
                const uint16_t *depth_mm, uint8_t *rgb, sw_error *error) {
    const frame picture = {camera->width, camera->height, rgb, 3 * (size_t)camera->width * camera->height};
    for (sw_perturbation_kind kind = 0; kind < SW_PERTURBATION_KINDS; kind++) {
        const float strength = perturbation->strength[kind];
        if (strength == 0) continue;
        const sw_random of_episode = sw_random_branch((sw_random){exposure->seed}, kind);
        sw_random of_frame = sw_random_branch(of_episode, exposure->step);
        if (kind == SW_PERTURB_BLUR && !blur(&picture, strength, camera, exposure, depth_mm, error))
            return false;
        if (kind == SW_PERTURB_ILLUMINATION) relight(&picture, strength, of_episode);
        if (kind == SW_PERTURB_CONTRAST) flatten(&picture, strength);
        if (kind == SW_PERTURB_OCCLUSION) occlude(&picture, strength, of_episode);
        if (kind == SW_PERTURB_NOISE) add_noise(&picture, strength, of_frame);
        if (kind == SW_PERTURB_DROPOUT && sw_random_unit(&of_frame) < strength)
            memset(rgb, 0, picture.values);
    }
    return true;
}
