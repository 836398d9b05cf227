// The CPU backend: a scene, a kernel for this machine's instruction set, and scratch memory for each thread.
#include "core/error.h"
#include "core/memory.h"
#include "renderer/cpu/window.h"
#include "renderer/pack.h"
#include "renderer/threads.h"

typedef struct cpu_renderer {
    sw_packed_scene scene;
    const sw_cpu_kernel *kernel;
    int threads;
    void **scratch; // (threads), each made by its thread on first use
} cpu_renderer;

static void destroy(void *state) {
    cpu_renderer *cpu = state;
    for (int i = 0; cpu->scratch && i < cpu->threads; i++)
        if (cpu->scratch[i]) cpu->kernel->destroy_scratch(cpu->scratch[i]);
    free(cpu->scratch);
    sw_packed_scene_release(&cpu->scene);
    free(cpu);
}
SW_DEFINE_AUTO(cpu_renderer, destroy)

static const sw_cpu_kernel *choose_kernel(sw_simd wanted, sw_error *error) {
    const bool any = wanted == SW_SIMD_BEST;
#ifdef __x86_64__
    if ((any || wanted == SW_SIMD_AVX512) && __builtin_cpu_supports("x86-64-v4"))
        return &sw_cpu_kernel_avx512;
    if ((any || wanted == SW_SIMD_AVX2) && __builtin_cpu_supports("x86-64-v3")) return &sw_cpu_kernel_avx2;
#endif
    if (any || wanted == SW_SIMD_PORTABLE) return &sw_cpu_kernel_portable;
    sw_error_set(error, SW_DEVICE, "This CPU does not have %s; leave the instruction set to be chosen.",
                 wanted == SW_SIMD_AVX2 ? "AVX2" : "AVX-512");
    return nullptr;
}

static void *create(const sw_splats *splats, const sw_renderer_def *def, sw_error *error) {
    SW_AUTO(cpu_renderer) *cpu = SW_NEW(cpu_renderer, 1, error);
    if (!cpu) return nullptr;
    cpu->threads = def->threads;
    cpu->kernel = choose_kernel(def->simd, error);
    if (!cpu->kernel) return nullptr;
    cpu->scratch = SW_NEW(void *, cpu->threads, error);
    return cpu->scratch && sw_pack_scene(splats, def, &cpu->scene, error) ? SW_TAKE(cpu) : nullptr;
}

static bool draw_window(void *state, int thread, const sw_render_job *job, const sw_window *window,
                        sw_render_profile *profile, sw_error *error) {
    cpu_renderer *cpu = state;
    if (!cpu->scratch[thread]) cpu->scratch[thread] = cpu->kernel->create_scratch(error);
    return cpu->scratch[thread] &&
           cpu->kernel->draw(cpu->scratch[thread], &cpu->scene, job, window, profile, error);
}

static bool draw(void *state, const sw_render_job *job, sw_error *error) {
    return sw_share_windows(job, ((const cpu_renderer *)state)->threads, draw_window, state, error);
}

static const char *hardware(const void *state) { return ((const cpu_renderer *)state)->kernel->name; }

const sw_backend *sw_cpu_backend(void) {
    static const sw_backend backend = {SW_DEVICE_CPU, true, create, destroy, hardware, draw};
    return &backend;
}
