// As much of CUDA as the renderer uses, on the CPU, so that the real kernels are tested without a GPU.
//
// It is strict where a GPU is forgiving. New memory holds junk. Threads and blocks run in an order that
// changes from launch to launch, each thread as far as it can. Work in a stream is put off until something
// waits for it. A barrier that some thread never reaches ends the program.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>

extern "C" {
#include "tests/renderer/emulator/emulator.h"
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __launch_bounds__(threads)
#define __shared__ static

struct dim3 {
    dim3(size_t across = 1, size_t down = 1, size_t deep = 1)
        : x(static_cast<unsigned>(across)), y(static_cast<unsigned>(down)), z(static_cast<unsigned>(deep)) {}
    unsigned x, y, z;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

extern dim3 threadIdx, blockIdx, blockDim;

namespace emulator {
struct stream;
struct event;

void enqueue(stream *queue, std::function<void()> work);
void launch(dim3 grid, dim3 block, stream *queue, std::function<void()> kernel);

// Waits for the warp, and returns what each of its lanes brought.
const uint32_t *exchange(unsigned mask, uint32_t value);

// Ends the program unless these bytes lie in one allocation of GPU memory.
void require_on_gpu(const void *address, size_t bytes);
} // namespace emulator

// The arguments are copied at the launch, as CUDA copies them.
#define SW_LAUNCH(kernel, grid, block, stream, ...)                                                          \
    emulator::launch(grid, block, stream, std::bind_front(kernel, __VA_ARGS__))

int __syncthreads_or(int vote);
inline void __syncthreads() { __syncthreads_or(0); }

inline uint32_t __shfl_sync(unsigned mask, uint32_t value, int lane) {
    return emulator::exchange(mask, value)[lane & 31];
}

inline uint32_t __shfl_xor_sync(unsigned mask, uint32_t value, int flip) {
    return __shfl_sync(mask, value, static_cast<int>(threadIdx.x) ^ flip);
}

inline uint32_t __shfl_up_sync(unsigned mask, uint32_t value, int step) {
    const int lane = static_cast<int>(threadIdx.x % 32);
    return __shfl_sync(mask, value, lane >= step ? lane - step : lane);
}

inline uint32_t __ballot_sync(unsigned mask, bool vote) {
    const uint32_t *votes = emulator::exchange(mask, vote);
    uint32_t bits = 0;
    for (int lane = 0; lane < 32; lane++) bits |= votes[lane] << lane;
    return bits;
}

inline int __popc(uint32_t bits) { return std::popcount(bits); }
inline int __popcll(uint64_t bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline float __fdividef(float a, float b) { return a / b; }
// NOLINTEND(bugprone-reserved-identifier)

using std::max;
using std::min;

template <typename T> T atomicAdd(T *address, T value) {
    emulator::require_on_gpu(address, sizeof value);
    return (*address += value) - value;
}

template <typename T> void atomicAnd(T *address, T value) {
    emulator::require_on_gpu(address, sizeof value);
    *address &= value;
}

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInvalidDevice, cudaErrorNoDevice };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaDeviceAttr { cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor };
enum { cudaEnableDefault, cudaStreamNonBlocking, cudaEventDisableTiming };
using cudaStream_t = emulator::stream *;
using cudaEvent_t = emulator::event *;

struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
};

struct cudaDeviceProp {
    char name[256];
};

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return "invalid device ordinal"; }
inline cudaError_t cudaSetDevice(int gpu) { return gpu == 0 ? cudaSuccess : cudaErrorInvalidDevice; }
inline cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
inline cudaError_t cudaDriverGetVersion(int *version) { return *version = 13'000, cudaSuccess; }

// There is one context, so getting and setting it do nothing.
inline cudaError_t cudaGetDriverEntryPointByVersion(const char *, void **function, unsigned, int, void *) {
    return *function = reinterpret_cast<void *>(+[](void *) { return 0; }), cudaSuccess;
}

inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int gpu) {
    *value = attribute == cudaDevAttrComputeCapabilityMajor ? 9 : 0;
    return cudaSetDevice(gpu);
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int gpu) {
    *properties = {"emulated GPU"};
    return cudaSetDevice(gpu);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address);
cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
cudaError_t cudaMalloc(void **address, size_t bytes);
cudaError_t cudaMallocHost(void **address, size_t bytes);
cudaError_t cudaFree(void *address);
cudaError_t cudaFreeHost(void *address);
cudaError_t cudaMemsetAsync(void *address, int byte, size_t bytes, cudaStream_t queue);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t queue);
cudaError_t cudaLaunchHostFunc(cudaStream_t queue, void (*function)(void *), void *argument);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *queue, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t queue);
cudaError_t cudaStreamSynchronize(cudaStream_t queue);
cudaError_t cudaStreamWaitEvent(cudaStream_t queue, cudaEvent_t mark, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *mark, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t mark);
cudaError_t cudaEventRecord(cudaEvent_t mark, cudaStream_t queue);
cudaError_t cudaEventSynchronize(cudaEvent_t mark);
