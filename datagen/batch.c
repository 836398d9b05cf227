#include "datagen/batch.h"

#include "core/maths.h"
#include "renderer/backend.h"

#include <stdio.h>

constexpr size_t BATCH_BYTES = 96 << 20;
constexpr size_t ALIGNMENT = 64;
constexpr double BATCH_SECONDS = 0.25;

size_t sw_pose_bytes(const sw_rig *rig, bool colour, bool depth) {
    size_t pixels = 0;
    for (int camera = 0; camera < rig->count; camera++) pixels += sw_camera_pixels(&rig->camera[camera]);
    return pixels * (3 * colour + sizeof(uint16_t) * depth);
}

static void *carve(uint8_t **next, size_t bytes) {
    void *start = *next;
    *next += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return start;
}

bool sw_batch_reserve(sw_batch *batch, const sw_rig *rig, bool colour, bool depth, size_t poses,
                      const sw_renderer_def *renderer, sw_error *error) {
    const size_t pose_bytes = sw_pose_bytes(rig, colour, depth);
    *batch = (sw_batch){.capacity = sw_min_size(poses, 1 + BATCH_BYTES / (1 + pose_bytes))};
    const size_t bytes = batch->capacity * pose_bytes + ALIGNMENT * 2 * rig->count;
    if (renderer && renderer->device == SW_DEVICE_CUDA)
        batch->memory = sw_cuda_allocate_pinned(renderer->gpu, bytes);
    batch->pinned_for = batch->memory ? renderer->gpu + 1 : 0;
    if (!batch->memory) batch->memory = sw_allocate_pages(bytes, 1, error);
    uint8_t *next = batch->memory;
    for (int camera = 0; next && camera < rig->count; camera++) {
        const size_t pixels = batch->capacity * sw_camera_pixels(&rig->camera[camera]);
        if (colour) batch->frames[camera].rgb = carve(&next, 3 * pixels);
        if (depth) batch->frames[camera].depth_mm = carve(&next, sizeof(uint16_t) * pixels);
    }
    return batch->memory;
}

void sw_batch_release(sw_batch *batch) {
    if (batch->pinned_for)
        sw_cuda_free_pinned(batch->pinned_for - 1, batch->memory);
    else
        free(batch->memory);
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
