target_sources(splatwing PRIVATE camera.c camera_file.c gaussian.c merge.c order.c pack.c
               pose_file.c reference.c renderer.c threads.c view.c cpu/backend.c)

# Tracking the scopes of thousands of inlined arrays would make a sanitized build several times as slow.
set(vector_flags -fno-trapping-math $<$<BOOL:${SPLATWING_SANITIZE}>:-fno-sanitize-address-use-after-scope>)
set_source_files_properties(merge.c TARGET_DIRECTORY splatwing PROPERTIES COMPILE_OPTIONS "${vector_flags}")

# One source, compiled for each instruction set and chosen at run time.
function(add_cpu_kernel suffix name)
    add_library(kernel_${suffix} OBJECT cpu/window.c)
    set_target_properties(kernel_${suffix} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(kernel_${suffix} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(kernel_${suffix} PRIVATE KERNEL=sw_cpu_kernel_${suffix} KERNEL_NAME="${name}")
    target_compile_options(kernel_${suffix} PRIVATE -ffp-contract=fast ${vector_flags} -fopenmp-simd ${ARGN})
    target_sources(splatwing PRIVATE $<TARGET_OBJECTS:kernel_${suffix}>)
endfunction()

add_cpu_kernel(portable "128-bit vectors")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_cpu_kernel(avx2 "AVX2" -march=x86-64-v3)
    add_cpu_kernel(avx512 "AVX-512" -march=x86-64-v4 -mprefer-vector-width=512)
endif()

if(CMAKE_CUDA_COMPILER_LOADED)
    target_sources(splatwing PRIVATE cuda/backend.cu)
    # Not --use_fast_math: its approximate division would move splats on large pictures.
    target_compile_options(splatwing PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--ftz=true --prec-sqrt=false -lineinfo --threads=0>)
else()
    target_sources(splatwing PRIVATE cuda/absent.c)
endif()
