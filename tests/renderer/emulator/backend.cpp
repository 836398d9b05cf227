#define sw_cuda_backend emulated_backend
#define sw_cuda_present emulated_gpu_present
#include "renderer/cuda/backend.cu" // NOLINT(bugprone-suspicious-include)
