// Bringing frames to the caller's host memory while the GPU draws the next ones.
#pragma once

#include "renderer/cuda/resources.cuh"

namespace splatwing {

// One of the arrays of sw_frames, on its way: GPU memory, then pinned memory, then the caller's, unless
// that is pinned itself.
template <typename T> class staged_array {
  public:
    T *begin(T *destination, size_t count) {
        to = destination, size = count;
        if (!to) return nullptr;
        landing = attributes_of(to).type == cudaMemoryTypeHost ? to : pinned.fit(count);
        return on_gpu.fit(count);
    }

    void send(cudaStream_t stream) {
        if (to)
            check(cudaMemcpyAsync(landing, on_gpu.data(), size * sizeof(T), cudaMemcpyDeviceToHost, stream));
    }

    void hand_over() const {
        if (to && landing != to) memcpy(to, landing, size * sizeof(T));
    }

  private:
    buffer<T> on_gpu;
    pinned_buffer<T> pinned;
    T *to = nullptr, *landing = nullptr;
    size_t size = 0;
};

// The frames of one batch. The backend takes turns between two.
class parcel : not_copied {
  public:
    // Returns where to draw them.
    sw_frames begin(const sw_frames &destination, size_t pixels) {
        check(cudaEventSynchronize(delivered.handle));
        return {rgb.begin(destination.rgb, 3 * pixels), depth.begin(destination.depth, pixels),
                depth_mm.begin(destination.depth_mm, pixels), true, nullptr};
    }

    // With more to draw, CUDA's own thread does the last copy, so that this one can go on launching.
    void send(cudaStream_t drawing, cudaStream_t copying, bool more_to_draw) {
        const cudaStream_t stream = more_to_draw ? copying : drawing;
        if (more_to_draw) drawn.record(drawing), drawn.hold(copying);
        rgb.send(stream), depth.send(stream), depth_mm.send(stream);
        if (more_to_draw) {
            check(cudaLaunchHostFunc(stream, hand_over, this));
            delivered.record(stream);
        } else {
            check(cudaStreamSynchronize(stream));
            hand_over(this);
        }
    }

  private:
    static void hand_over(void *self) {
        const auto &frames = *static_cast<const parcel *>(self);
        frames.rgb.hand_over(), frames.depth.hand_over(), frames.depth_mm.hand_over();
    }

    staged_array<uint8_t> rgb;
    staged_array<float> depth;
    staged_array<uint16_t> depth_mm;
    event drawn, delivered;
};

} // namespace splatwing
