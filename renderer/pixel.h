// Blended samples to the pixels of a frame.
#pragma once

#include "renderer/view.h"

// What the splats so far have left in a window's samples: five planes, each in rows of SW_WINDOW_SIDE.
// The depth is that of the last splat to find the sample more than half clear.
enum { SW_RED, SW_GREEN, SW_BLUE, SW_TRANSMITTANCE, SW_DEPTH, SW_PLANES };

typedef struct sw_samples {
    float *first;
    int plane_size;
} sw_samples;

SW_INLINE float *sample_at(sw_samples samples, int plane, int x, int y) {
    return samples.first + plane * samples.plane_size + y * SW_WINDOW_SIDE + x;
}

// What a sample's colour is multiplied by at the end. One that stopped early takes what is still hidden to
// look like what it has seen.
SW_INLINE float sample_gain(float transmittance, float opaque_below) {
    return transmittance > opaque_below ? 1 : 1 / (1 - transmittance);
}

SW_INLINE uint8_t byte_of(float intensity) { return (uint8_t)(int)rintf(within(intensity, 0, 1) * 255); }

// A pixel is half opaque once half of its samples are. A mean would invent surfaces along every edge.
SW_INLINE float median_depth(const float *depths, int count) {
    float median = 0;
    for (int i = 0; i < count; i++) {
        int as_near = 0;
        for (int j = 0; j < count; j++) as_near += (depths[j] > 0) & (depths[j] <= depths[i]);
        median = (2 * as_near >= count) & ((median == 0) | (depths[i] < median)) ? depths[i] : median;
    }
    return median;
}

SW_INLINE uint16_t millimetres_of(float depth) {
    const float rounded = depth * 1000 + 0.5f;
    return (uint16_t)(int)(rounded < 65536 ? rounded : 0);
}

// The pixel at (x, y), which is `side` samples across.
SW_INLINE void resolve_colour(sw_samples samples, int side, float opaque_below, int x, int y, uint8_t *rgb) {
    float sum[3] = {0, 0, 0};
    for (int i = 0; i < side * side; i++) {
        const int column = x * side + i % side, row = y * side + i / side;
        const float gain = sample_gain(*sample_at(samples, SW_TRANSMITTANCE, column, row), opaque_below);
        SW_UNROLL
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += gain * *sample_at(samples, channel, column, row);
    }
    SW_UNROLL
    for (int channel = 0; channel < 3; channel++) rgb[channel] = byte_of(sum[channel] / (float)(side * side));
}

SW_INLINE float resolve_depth(sw_samples samples, int side, int x, int y) {
    float depths[SW_MAX_SUPERSAMPLE * SW_MAX_SUPERSAMPLE];
    for (int i = 0; i < side * side; i++) {
        const int column = x * side + i % side, row = y * side + i / side;
        const float depth = *sample_at(samples, SW_DEPTH, column, row);
        depths[i] = *sample_at(samples, SW_TRANSMITTANCE, column, row) > 0.5f ? 0 : depth;
    }
    return median_depth(depths, side * side);
}

// Writes pixels `first` to `end` of row y into frames whose pixel 0 is the row's.
SW_INLINE void resolve_pixels(sw_samples samples, int side, float opaque_below, int first, int end, int y,
                              sw_frames row) {
    if (row.rgb)
        for (int x = first; x < end; x++) resolve_colour(samples, side, opaque_below, x, y, row.rgb + 3 * x);
    if (row.depth)
        for (int x = first; x < end; x++) row.depth[x] = resolve_depth(samples, side, x, y);
    if (row.depth_mm)
        for (int x = first; x < end; x++)
            row.depth_mm[x] = millimetres_of(resolve_depth(samples, side, x, y));
}
