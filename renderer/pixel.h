// Blended samples to the pixels of a frame.
#pragma once

#include "renderer/view.h"

// What the splats so far have left in a sample.
typedef struct sw_sample {
    alignas(16) float colour[3];
    float transmittance;
} sw_sample;

// What a sample's colour is multiplied by at the end. One that stopped early takes what is still hidden to
// look like what it has seen.
SW_INLINE float sample_gain(float transmittance, float opaque_below) {
    return transmittance > opaque_below ? 1 : 1 / (1 - transmittance);
}

SW_INLINE uint8_t byte_of(float intensity) { return (uint8_t)(int)(within(intensity, 0, 1) * 255 + 0.5f); }

// A pixel is half opaque once half of its samples are. A mean would invent surfaces along every edge.
SW_INLINE float median_depth(const float *depths, int count) {
    float median = 0;
    for (int i = 0; i < count; i++) {
        int as_near = 0;
        for (int j = 0; j < count; j++) as_near += (depths[j] > 0) & (depths[j] <= depths[i]);
        if (2 * as_near >= count && (median == 0 || depths[i] < median)) median = depths[i];
    }
    return median;
}

SW_INLINE uint16_t millimetres_of(float depth) {
    const float rounded = depth * 1000 + 0.5f;
    return (uint16_t)(int)(rounded < 65536 ? rounded : 0);
}

// Writes pixel (x, y) of a window whose samples and their depths lie in rows of SW_WINDOW_SIDE.
SW_INLINE void resolve_pixel(const sw_optics *optics, const sw_window *window, const sw_sample *samples,
                             const float *depths, int x, int y, const sw_frames *frames) {
    const int side = optics->supersample, count = side * side;
    const bool with_depth = frames->depth || frames->depth_mm;
    float sum[3] = {0, 0, 0}, sample_depths[SW_MAX_SUPERSAMPLE * SW_MAX_SUPERSAMPLE];
    for (int i = 0; i < count; i++) {
        const int at = (y * side + i / side) * SW_WINDOW_SIDE + x * side + i % side;
        const sw_sample sample = samples[at];
        const float gain = sample_gain(sample.transmittance, optics->opaque_below);
        for (int channel = 0; channel < 3; channel++) sum[channel] += sample.colour[channel] * gain;
        if (with_depth) sample_depths[i] = sample.transmittance > 0.5f ? 0 : depths[at];
    }
    const size_t pixel = window->first_pixel + (size_t)y * optics->width + x;
    for (int channel = 0; channel < 3 && frames->rgb; channel++)
        frames->rgb[3 * pixel + channel] = byte_of(sum[channel] / (float)count);
    if (!with_depth) return;
    const float depth = median_depth(sample_depths, count);
    if (frames->depth) frames->depth[pixel] = depth;
    if (frames->depth_mm) frames->depth_mm[pixel] = millimetres_of(depth);
}
