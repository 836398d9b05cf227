#define sw_cuda_backend emulated_backend
#define sw_cuda_present emulated_gpu_present
#define sw_cuda_allocate_pinned emulated_allocate_pinned
#define sw_cuda_free_pinned emulated_free_pinned
#include "renderer/cuda/backend.cu" // NOLINT(bugprone-suspicious-include)
