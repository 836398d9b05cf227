// One thread drawing one window. window.c is compiled once for each instruction set.
#pragma once

#include "renderer/backend.h"
#include "renderer/chunk.h"

typedef struct sw_cpu_kernel {
    const char *name;
    void *(*create_scratch)(sw_error *error);
    void (*destroy_scratch)(void *scratch);
    bool (*draw)(void *scratch, const sw_packed_scene *scene, const sw_render_job *job,
                 const sw_window *window, sw_render_profile *profile, sw_error *error);
} sw_cpu_kernel;

extern const sw_cpu_kernel sw_cpu_kernel_portable, sw_cpu_kernel_avx2, sw_cpu_kernel_avx512;
