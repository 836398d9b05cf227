// Memory, streams and events.
#include "tests/renderer/emulator/rules.hpp"

#include <cuda_runtime.h>

#include <deque>
#include <list>
#include <map>
#include <vector>

emulated_gpu_state emulated_gpu = {.capacity = size_t{8} << 30};

namespace emulator {

struct stream {
    std::deque<std::function<void()>> work;
    size_t done = 0;

    void run_until(size_t position) {
        while (done < position) {
            const auto next = std::move(work.front());
            work.pop_front(), done++;
            next();
        }
    }

    size_t end() const { return done + work.size(); }
};

struct event {
    stream *queue = nullptr;
    size_t position = 0;

    void await() const {
        if (queue) queue->run_until(position);
    }
};

namespace {

struct machine {
    std::list<stream> streams; // kept to the end, as events may outlive them
    std::map<const char *, size_t> allocations, pinned;
};

machine &gpu() {
    static machine only;
    return only;
}

bool lies_in(const std::map<const char *, size_t> &allocations, const void *address, size_t bytes) {
    const auto after = allocations.upper_bound(static_cast<const char *>(address));
    if (after == allocations.begin()) return false;
    const auto &[start, size] = *std::prev(after);
    return static_cast<const char *>(address) + bytes <= start + size;
}

void *allocate_junk(size_t bytes) {
    void *address = nullptr;
    require(posix_memalign(&address, 256, bytes) == 0, "the host is out of memory");
    return memset(address, 0xff, bytes); // NaN as a float, and out of range as an index
}

} // namespace

void enqueue(stream *queue, std::function<void()> work) {
    require(queue != nullptr, "the default stream is not emulated");
    queue->work.push_back(std::move(work));
}

void require_on_gpu(const void *address, size_t bytes) {
    require(lies_in(gpu().allocations, address, bytes), "some bytes are not in GPU memory");
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address) {
    *attributes = {lies_in(gpu().allocations, address, 1) ? cudaMemoryTypeDevice
                   : lies_in(gpu().pinned, address, 1)    ? cudaMemoryTypeHost
                                                          : cudaMemoryTypeUnregistered};
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    *total_bytes = emulated_gpu.capacity, *free_bytes = emulated_gpu.capacity - emulated_gpu.used;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **address, size_t bytes) {
    if (emulated_gpu.used + bytes > emulated_gpu.capacity) return cudaErrorMemoryAllocation;
    *address = allocate_junk(bytes);
    gpu().allocations[static_cast<const char *>(*address)] = bytes;
    emulated_gpu.peak = std::max(emulated_gpu.peak, emulated_gpu.used += bytes);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **address, size_t bytes) {
    *address = allocate_junk(bytes);
    gpu().pinned[static_cast<const char *>(*address)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *address) {
    for (stream &queue : gpu().streams) queue.run_until(queue.end()); // freeing waits for the whole GPU
    gpu().pinned.erase(static_cast<const char *>(address));
    free(address);
    return cudaSuccess;
}

cudaError_t cudaFree(void *address) {
    require_on_gpu(address, 1);
    const char *start = static_cast<const char *>(address);
    const auto allocation = gpu().allocations.find(start);
    cudaFreeHost(address);
    emulated_gpu.used -= allocation->second;
    gpu().allocations.erase(allocation);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *address, int byte, size_t bytes, cudaStream_t queue) {
    require_on_gpu(address, bytes);
    enqueue(queue, [=] { memset(address, byte, bytes); });
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t queue) {
    const bool upload = kind == cudaMemcpyHostToDevice;
    require_on_gpu(upload ? to : from, bytes);
    const char *start = static_cast<const char *>(from);
    if (upload)
        enqueue(queue, [to, copy = std::vector(start, start + bytes)] {
            std::ranges::copy(copy, static_cast<char *>(to));
        });
    else
        enqueue(queue, [=] { memcpy(to, from, bytes); });
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t queue, void (*function)(void *), void *argument) {
    enqueue(queue, [=] { function(argument); });
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *queue, unsigned) {
    return *queue = &gpu().streams.emplace_back(), cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t queue) { return queue->run_until(queue->end()), cudaSuccess; }

cudaError_t cudaStreamSynchronize(cudaStream_t queue) {
    emulated_gpu.waits++;
    return queue->run_until(queue->end()), cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t queue, cudaEvent_t mark, unsigned) {
    enqueue(queue, [as_recorded = *mark] { as_recorded.await(); });
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *mark, unsigned) { return *mark = new event, cudaSuccess; }

cudaError_t cudaEventDestroy(cudaEvent_t mark) { return delete mark, cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t mark, cudaStream_t queue) {
    return *mark = {queue, queue->end()}, cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t mark) { return mark->await(), cudaSuccess; }
