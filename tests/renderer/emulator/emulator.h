// The CUDA renderer on an emulated GPU, for tests written in C.
#pragma once

#include "renderer/backend.h"

// sw_cuda_backend, from the same source.
const sw_backend *emulated_backend(int gpu, sw_error *error);

typedef struct emulated_gpu_state {
    size_t capacity, used, peak; // bytes
    size_t launches;
    size_t keys_sorted, sort_traffic; // and the bytes that the radix passes read and write
    size_t waits;                     // times that the host has waited for a stream
} emulated_gpu_state;

extern emulated_gpu_state emulated_gpu;
