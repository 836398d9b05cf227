// Compiled against the emulator and against the toolkit, with CALLER set to either name.
#include "splatwing/splatwing.h"

#include <cuda_runtime.h>

#include <cstring>
#include <vector>

extern "C" {
#include "tests/renderer/gpu_caller.h"
}

bool CALLER(sw_renderer *renderer, const sw_camera *camera, const sw_pose *poses, size_t views, uint8_t *rgb,
            sw_error *error) {
    const size_t bytes = size_t{3} * camera->width * camera->height;
    void *memory = nullptr;
    bool drawn = cudaMalloc(&memory, views * bytes) == cudaSuccess;
    std::vector<cudaStream_t> streams(views);
    for (size_t i = 0; i < views; i++) {
        cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
        const sw_frames frames = {
            .rgb = static_cast<uint8_t *>(memory) + i * bytes, .on_gpu = true, .stream = streams[i]};
        drawn = drawn && sw_render(renderer, camera, &poses[i], 1, &frames, error);
        cudaMemcpyAsync(rgb + i * bytes, frames.rgb, bytes, cudaMemcpyDeviceToHost, streams[i]);
    }
    for (cudaStream_t stream : streams) cudaStreamSynchronize(stream), cudaStreamDestroy(stream);
    cudaFree(memory);

    // Pinned memory takes a shorter way than the ordinary kind.
    drawn = drawn && cudaMallocHost(&memory, views * bytes) == cudaSuccess;
    if (!drawn) return false;
    const sw_frames pinned = {.rgb = static_cast<uint8_t *>(memory)};
    drawn = sw_render(renderer, camera, poses, views, &pinned, error);
    memcpy(rgb + views * bytes, memory, views * bytes);
    cudaFreeHost(memory);
    return drawn;
}
