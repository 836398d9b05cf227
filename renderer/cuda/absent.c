// Takes the place of the CUDA backend in a build without the toolkit.
#include "core/error.h"
#include "renderer/backend.h"

bool sw_cuda_present(void) { return false; }

const sw_backend *sw_cuda_backend(int, sw_error *error) {
    sw_error_set(
        error, SW_DEVICE,
        "This build has no CUDA renderer; install the CUDA toolkit and build again, or use the CPU.");
    return nullptr;
}

void *sw_cuda_allocate_pinned(int, size_t) { return nullptr; }
void sw_cuda_free_pinned(int, void *) {}
