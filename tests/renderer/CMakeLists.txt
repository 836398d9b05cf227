# The CUDA backend's own source on an emulated GPU, and what the renderer's tests share.
find_package(Boost CONFIG REQUIRED COMPONENTS context)

add_library(renderer_rig STATIC rig.c gpu_caller.cpp emulator/backend.cpp emulator/runtime.cpp emulator/threads.cpp)
target_include_directories(renderer_rig PRIVATE emulator)
target_compile_definitions(renderer_rig PRIVATE CALLER=call_on_emulator)
target_compile_options(renderer_rig PRIVATE -fno-strict-aliasing)
target_link_libraries(renderer_rig PUBLIC test_support Boost::context)

if(CMAKE_CUDA_COMPILER_LOADED)
    find_package(CUDAToolkit REQUIRED)
    add_library(real_gpu_caller STATIC gpu_caller.cpp)
    target_compile_definitions(real_gpu_caller PRIVATE CALLER=call_on_gpu INTERFACE WITH_CUDA)
    target_link_libraries(real_gpu_caller PRIVATE splatwing CUDA::cudart_static)
    target_link_libraries(renderer_rig PUBLIC real_gpu_caller)
endif()

foreach(name captures closed_forms gpu_memory properties)
    target_link_libraries(renderer.${name} PRIVATE renderer_rig)
endforeach()
