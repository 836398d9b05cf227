// CUB's two device-wide calls that the renderer makes, by the standard library.
#pragma once

#include <cuda_runtime.h>

#include <numeric>
#include <vector>

namespace cub {

template <typename T> struct DoubleBuffer {
    DoubleBuffer(T *current, T *alternate) : buffers{current, alternate} {}
    T *Current() const { return buffers[selector]; }
    T *Alternate() const { return buffers[selector ^ 1]; }
    T *buffers[2];
    int selector = 0;
};

struct DeviceScan {
    template <typename T>
    static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, const T *in, T *out, int count,
                                    cudaStream_t stream) {
        if (!scratch) return bytes = 256 + count / 128, cudaSuccess;
        emulator::require_on_gpu(scratch, bytes), emulator::require_on_gpu(in, count * sizeof(T));
        emulator::enqueue(stream, [=] { std::exclusive_scan(in, in + count, out, T{}); });
        return cudaSuccess;
    }
};

struct DeviceRadixSort {
    template <typename Key, typename Value>
    static cudaError_t SortPairs(void *scratch, size_t &bytes, DoubleBuffer<Key> &keys,
                                 DoubleBuffer<Value> &values, int count, int first_bit, int end_bit,
                                 cudaStream_t stream) {
        if (!scratch) return bytes = 256 + count / 4, cudaSuccess;
        emulator::require_on_gpu(scratch, bytes),
            emulator::require_on_gpu(keys.Alternate(), count * sizeof(Key));
        const Key *key_from = keys.Current();
        const Value *value_from = values.Current();
        const int passes = (end_bit - first_bit + 7) / 8;
        values.selector = keys.selector ^= passes % 2;
        emulated_gpu.keys_sorted += count;
        emulated_gpu.sort_traffic += 2 * (sizeof(Key) + sizeof(Value)) * passes * count;
        emulator::enqueue(stream, [=] {
            std::vector<std::pair<Key, Value>> pairs(count);
            for (int i = 0; i < count; i++) pairs[i] = {key_from[i], value_from[i]};
            std::ranges::stable_sort(pairs, {}, [=](const auto &pair) {
                return pair.first % (uint64_t{1} << end_bit) >> first_bit;
            });
            for (int i = 0; i < count; i++) std::tie(keys.Current()[i], values.Current()[i]) = pairs[i];
            memset(keys.Alternate(), 0xa5, count * sizeof(Key));
            memset(values.Alternate(), 0xa5, count * sizeof(Value));
        });
        return cudaSuccess;
    }
};

} // namespace cub
