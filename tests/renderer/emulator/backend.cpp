#define sw_cuda_backend emulated_backend
#include "renderer/cuda/backend.cu" // NOLINT(bugprone-suspicious-include)
