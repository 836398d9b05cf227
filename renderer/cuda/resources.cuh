// CUDA's memory, streams and events, owned. A failed call throws, and the backend's entry points catch.
#pragma once

#include "renderer/cuda/common.cuh"

#include <algorithm>

namespace splatwing {

struct failure {
    sw_error error;
    bool card_is_full = false;
};

inline void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    cudaGetLastError(); // so that the next call does not see it again
    sw_error error;
    if (status == cudaErrorMemoryAllocation)
        sw_error_set(&error, SW_NO_MEMORY,
                     "The GPU is out of memory; free some, lower the renderer's GPU memory, or use a coarser "
                     "level of the scene.");
    else
        sw_error_set(&error, SW_DEVICE, "The GPU failed: %s; try the CPU, or another driver.",
                     cudaGetErrorString(status));
    throw failure{error, status == cudaErrorMemoryAllocation};
}

struct not_copied {
    not_copied() = default;
    not_copied(const not_copied &) = delete;
    not_copied &operator=(const not_copied &) = delete;
};

__global__ void __launch_bounds__(block_threads)
    copy_words(uint32_t *to, const uint32_t *from, size_t count) {
    if (thread_number() < count) to[thread_number()] = from[thread_number()];
}

enum class memory { gpu, pinned_host };

template <typename T, memory where = memory::gpu> class buffer : not_copied {
  public:
    ~buffer() { release(); }

    T *data() const { return static_cast<T *>(address); }

    // Growing loses the contents. It takes a quarter more than is needed, but no more than `limit`.
    T *fit(size_t count, size_t limit = 0) {
        if (address && count <= capacity) return data();
        release();
        const size_t size = std::max({count, std::min(count + count / 4, limit), size_t{1}});
        void *fresh = nullptr;
        check(where == memory::gpu ? cudaMalloc(&fresh, size * sizeof(T))
                                   : cudaMallocHost(&fresh, size * sizeof(T)));
        address = fresh, capacity = size;
        return data();
    }

    T *filled(size_t count, int byte, cudaStream_t stream) {
        check(cudaMemsetAsync(fit(count), byte, count * sizeof(T), stream));
        return data();
    }

    // `from` is ordinary memory, which CUDA has read by the time this returns.
    T *uploaded(const T *from, size_t count, cudaStream_t stream) {
        check(cudaMemcpyAsync(fit(count), from, count * sizeof(T), cudaMemcpyHostToDevice, stream));
        return data();
    }

    // Waits for the stream. A kernel writes it, since the copy engine may be busy with frames.
    const T *downloaded(const T *from, size_t count, cudaStream_t stream) {
        static_assert(where == memory::pinned_host && sizeof(T) % sizeof(uint32_t) == 0);
        const size_t words = count * (sizeof(T) / sizeof(uint32_t));
        SW_LAUNCH(copy_words, blocks_to_cover(words), block_threads, stream,
                  reinterpret_cast<uint32_t *>(fit(count)), reinterpret_cast<const uint32_t *>(from), words);
        check(cudaGetLastError());
        check(cudaStreamSynchronize(stream));
        return data();
    }

  private:
    void release() {
        if (address) where == memory::gpu ? cudaFree(address) : cudaFreeHost(address);
        address = nullptr;
    }

    void *address = nullptr;
    size_t capacity = 0;
};

template <typename T> using pinned_buffer = buffer<T, memory::pinned_host>;

struct owned_stream : not_copied {
    owned_stream() { check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
    ~owned_stream() { cudaStreamDestroy(handle); }
    cudaStream_t handle{};
};

struct event : not_copied {
    event() { check(cudaEventCreateWithFlags(&handle, cudaEventDisableTiming)); }
    ~event() { cudaEventDestroy(handle); }
    void record(cudaStream_t stream) const { check(cudaEventRecord(handle, stream)); }
    void hold(cudaStream_t stream) const { check(cudaStreamWaitEvent(stream, handle, 0)); }
    cudaEvent_t handle{};
};

// The current context belongs to the caller's thread, so it is put back. Putting back the current device
// instead would open a context on GPU 0, of hundreds of MB, in every process that never wanted one.
class gpu_scope : not_copied {
  public:
    explicit gpu_scope(int gpu) : set_context(driver_call<void *>("cuCtxSetCurrent")) {
        cudaGetLastError(); // not ours
        driver_call<void **>("cuCtxGetCurrent")(&previous);
        check(cudaSetDevice(gpu));
    }
    ~gpu_scope() { set_context(previous); }

  private:
    template <typename Argument> static int (*driver_call(const char *name))(Argument) {
        constexpr unsigned as_in_version = 12'000;
        void *function = nullptr;
        check(cudaGetDriverEntryPointByVersion(name, &function, as_in_version, cudaEnableDefault, nullptr));
        return reinterpret_cast<int (*)(Argument)>(function);
    }

    int (*set_context)(void *);
    void *previous = nullptr;
};

inline cudaPointerAttributes attributes_of(const void *address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address));
    return attributes;
}

} // namespace splatwing
