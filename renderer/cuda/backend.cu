// The CUDA backend: the scene on the GPU, and a job cut into batches.
#include "renderer/cuda/delivery.cuh"
#include "renderer/cuda/pipeline.cuh"

#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <vector>

namespace splatwing {
namespace {

constexpr size_t most_default_memory = size_t{4} << 30;
constexpr int oldest_generation = 75; // compute capability

struct scene_on_gpu : not_copied {
    scene_on_gpu(const sw_packed_scene &host, cudaStream_t stream) : packed(host) {
        const size_t blocks = blocks_for(host.chunks);
        packed.chunk = chunk.uploaded(host.chunk, host.chunks, stream);
        packed.unit = unit.uploaded(host.unit, host.chunks, stream);
        packed.bounds = bounds.uploaded(host.bounds, blocks, stream);
        packed.groups = groups.uploaded(host.groups, blocks_for(blocks), stream);
        packed.sh = sh.uploaded(host.sh, host.chunks * sh_words(host.sh_terms) * SW_CHUNK, stream);
        check(cudaStreamSynchronize(stream));
    }

    buffer<sw_chunk> chunk;
    buffer<float> unit;
    buffer<sw_bounds_block> bounds, groups;
    buffer<uint32_t> sh;
    sw_packed_scene packed;
};

size_t budget_for(size_t bytes) {
    if (bytes == 0) { // leave room for a training job on the same card
        size_t free_bytes = 0, total_bytes = 0;
        check(cudaMemGetInfo(&free_bytes, &total_bytes));
        bytes = std::min(free_bytes / 2, most_default_memory);
    }
    if (limits(bytes).windows > 0) return bytes;
    sw_error error;
    sw_error_set(&error, SW_NO_MEMORY,
                 "The renderer has %zu MB of working memory on the GPU, and needs at least %zu MB.",
                 bytes / 1'000'000, 4 * limits::bytes_per_window / 1'000'000 + 1);
    throw failure{error};
}

// A stray address would end the whole process's use of the GPU, and not just this call.
void require_reachable(const void *address, const char *name, int gpu) {
    if (!address) return;
    const cudaPointerAttributes where = attributes_of(address);
    if (where.type != cudaMemoryTypeUnregistered &&
        (where.type != cudaMemoryTypeDevice || where.device == gpu))
        return;
    sw_error error;
    sw_error_set(&error, SW_BAD_ARGUMENT,
                 "The frames are marked on_gpu, but their %s is not in the memory of GPU %d.", name, gpu);
    throw failure{error};
}

class cuda_renderer : not_copied {
  public:
    cuda_renderer(const sw_packed_scene &packed, const sw_renderer_def &def)
        : gpu(def.gpu), scene(packed, drawing.handle), full_budget(budget_for(def.gpu_memory)) {
        set_budget(full_budget);
        check(cudaGetDeviceProperties(&properties, gpu));
    }

    ~cuda_renderer() { cudaEventSynchronize(idle.handle); }

    // Others may have filled the card since the budget was set. Smaller batches then give the same frames.
    void draw(const sw_render_job &job) {
        std::optional<failure> first_failure;
        for (;;) {
            try {
                return draw_within_budget(job);
            } catch (const failure &failed) {
                if (!first_failure) first_failure = failed;
                if (failed.card_is_full && limits(budget / 2).windows > 0) {
                    set_budget(budget / 2);
                    continue;
                }
                if (first_failure->card_is_full) set_budget(full_budget);
                throw failure(*first_failure);
            }
        }
    }

    const int gpu;
    cudaDeviceProp properties{};

  private:
    void set_budget(size_t bytes) {
        budget = bytes, drawer = std::make_unique<pipeline>(scene.packed, limits(bytes));
    }

    void draw_within_budget(const sw_render_job &job) {
        const sw_frames &frames = job.frames;
        if (frames.on_gpu)
            require_reachable(frames.rgb, "rgb", gpu), require_reachable(frames.depth, "depth", gpu),
                require_reachable(frames.depth_mm, "depth_mm", gpu);
        const auto stream = frames.on_gpu ? static_cast<cudaStream_t>(frames.stream) : drawing.handle;
        idle.hold(stream); // the last call may still be using the working memory, in another stream
        try {
            if (frames.on_gpu)
                draw_views(job, 0, job.views, frames, stream);
            else
                draw_to_host(job);
        } catch (const failure &) { // nothing may write to the caller's memory after the call has failed
            cudaStreamSynchronize(stream), cudaStreamSynchronize(copying.handle);
            throw;
        }
        idle.record(stream);
    }

    // `frames` starts at view `first`.
    void draw_views(const sw_render_job &job, size_t first, size_t views, const sw_frames &frames,
                    cudaStream_t stream) {
        const size_t end = (first + views) * job.windows_per_view,
                     first_pixel = job.windows[first * job.windows_per_view].first_pixel;
        for (size_t next = first * job.windows_per_view; next < end;) {
            const size_t count = std::min<size_t>(drawer->batch_size(), end - next);
            windows.clear();
            for (int body = 0; body < job.bodies; body++)
                std::copy_n(window_of_body(&job, job.windows + next, body), count,
                            std::back_inserter(windows));
            for (sw_window &window : windows) window.first_pixel -= first_pixel;
            drawer->draw(job.optics, windows, job.bodies, frames, stream, job.profile);
            next += count;
        }
    }

    void draw_to_host(const sw_render_job &job) {
        const size_t pixels = static_cast<size_t>(job.optics.width) * job.optics.height;
        const size_t views_per_parcel = std::max<size_t>(drawer->batch_size() / job.windows_per_view, 1);
        for (size_t first = 0, turn = 0; first < job.views; first += views_per_parcel, turn ^= 1) {
            const size_t views = std::min(views_per_parcel, job.views - first);
            draw_views(job, first, views,
                       parcels[turn].begin(frames_from(job.frames, first * pixels), views * pixels),
                       drawing.handle);
            parcels[turn].send(drawing.handle, copying.handle, first + views < job.views);
        }
        check(cudaStreamSynchronize(copying.handle));
    }

    owned_stream drawing, copying;
    event idle;
    scene_on_gpu scene;
    const size_t full_budget;
    size_t budget = 0;
    std::unique_ptr<pipeline> drawer;
    std::vector<sw_window> windows; // the batch in hand
    parcel parcels[2];
};

// Runs `action` on a GPU, and turns what it throws into an error.
bool attempt(int gpu, sw_error *error, auto action) {
    try {
        const gpu_scope scope(gpu);
        action();
        return true;
    } catch (const failure &failed) {
        *error = failed.error;
    } catch (const std::bad_alloc &) {
        sw_error_set(error, SW_NO_MEMORY, "Out of memory.");
    }
    return false;
}

void *create(const sw_splats *splats, const sw_renderer_def *def, sw_error *error) {
    sw_packed_scene packed;
    cuda_renderer *renderer = nullptr;
    if (sw_pack_scene(splats, def, &packed, error))
        attempt(def->gpu, error, [&] { renderer = new cuda_renderer(packed, *def); });
    sw_packed_scene_release(&packed);
    return renderer;
}

void destroy(void *state) {
    std::unique_ptr<cuda_renderer> renderer(static_cast<cuda_renderer *>(state));
    sw_error ignored;
    attempt(renderer->gpu, &ignored, [&] { renderer.reset(); });
}

const char *hardware(const void *state) { return static_cast<const cuda_renderer *>(state)->properties.name; }

bool draw(void *state, const sw_render_job *job, sw_error *error) {
    auto &renderer = *static_cast<cuda_renderer *>(state);
    return attempt(renderer.gpu, error, [&] { renderer.draw(*job); });
}

} // namespace
} // namespace splatwing

bool sw_cuda_present(void) {
    int driver = 0, gpus = 0;
    cudaDriverGetVersion(&driver);
    const bool present = driver > 0 && cudaGetDeviceCount(&gpus) != cudaErrorNoDevice;
    cudaGetLastError();
    return present;
}

const sw_backend *sw_cuda_backend(int gpu, sw_error *error) {
    using namespace splatwing;
    static const sw_backend backend = {SW_DEVICE_CUDA, false, create, destroy, hardware, draw};
    if (!sw_cuda_present()) {
        sw_error_set(error, SW_DEVICE,
                     "CUDA needs an NVIDIA GPU with a driver, and this machine has none; use the CPU.");
        return nullptr;
    }
    int major = 0, minor = 0;
    cudaError_t status = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu);
    if (status == cudaSuccess)
        status = cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, gpu);
    if (status == cudaSuccess && 10 * major + minor >= oldest_generation) return &backend;
    cudaGetLastError();
    sw_error_set(
        error, SW_DEVICE, "GPU %d cannot be used (%s); check it with nvidia-smi, or use the CPU.", gpu,
        status == cudaSuccess ? "it is older than compute capability 7.5" : cudaGetErrorString(status));
    return nullptr;
}

void *sw_cuda_allocate_pinned(int gpu, size_t bytes) {
    using namespace splatwing;
    void *memory = nullptr;
    sw_error ignored;
    return attempt(gpu, &ignored, [&] { check(cudaMallocHost(&memory, bytes)); }) ? memory : nullptr;
}

void sw_cuda_free_pinned(int gpu, void *memory) {
    sw_error ignored;
    splatwing::attempt(gpu, &ignored, [&] { cudaFreeHost(memory); });
}
