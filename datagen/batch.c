#include "datagen/batch.h"

#include "core/maths.h"

#include <stdio.h>

constexpr size_t BATCH_BYTES = 96 << 20;
constexpr double BATCH_SECONDS = 0.25;

size_t sw_pose_bytes(const sw_rig *rig, bool colour, bool depth) {
    size_t pixels = 0;
    for (int camera = 0; camera < rig->count; camera++) pixels += sw_camera_pixels(&rig->camera[camera]);
    return pixels * (3 * colour + sizeof(uint16_t) * depth);
}

bool sw_batch_reserve(sw_batch *batch, const sw_rig *rig, bool colour, bool depth, size_t poses,
                      sw_error *error) {
    batch->capacity = sw_min_size(poses, 1 + BATCH_BYTES / (1 + sw_pose_bytes(rig, colour, depth)));
    for (int camera = 0; camera < rig->count; camera++) {
        const size_t pixels = batch->capacity * sw_camera_pixels(&rig->camera[camera]);
        sw_frames *frames = &batch->frames[camera];
        if (colour) frames->rgb = sw_allocate_pages(pixels, 3, error);
        if (depth) frames->depth_mm = sw_allocate_pages(pixels, sizeof(uint16_t), error);
        if ((colour && !frames->rgb) || (depth && !frames->depth_mm)) return false;
    }
    return true;
}

void sw_batch_release(sw_batch *batch) {
    for (int camera = 0; camera < SW_MAX_CAMERAS; camera++) {
        free(batch->frames[camera].rgb);
        free(batch->frames[camera].depth_mm);
    }
    *batch = (sw_batch){};
}

size_t sw_batch_pace(const sw_batch *batch, size_t size, double seconds) {
    if (seconds > 4 * BATCH_SECONDS) return (size + 1) / 2;
    return seconds < BATCH_SECONDS && batch->count == size ? sw_min_size(2 * size, batch->capacity) : size;
}

sw_stage_name sw_rendering_stage(const sw_renderer *renderer) {
    sw_stage_name stage = {"Flying"};
    if (renderer)
        snprintf(stage.text, sizeof stage.text, "Rendering on the %s (%s)",
                 sw_renderer_device(renderer) == SW_DEVICE_CUDA ? "GPU" : "CPU",
                 sw_renderer_hardware(renderer));
    return stage;
}
