# Compilers, language standards and the flags that every target shares.

if(NOT SPLATWING_FUZZ AND (NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 16))
    message(FATAL_ERROR "Splatwing needs GCC 16, but ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} "
            "${CMAKE_C_COMPILER_VERSION}. Install your distribution's gcc-16 and g++-16, or conda-forge's "
            "gcc=16 and gxx=16, and name them in CC and CXX.")
endif()

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CUDA_STANDARD 20)
foreach(language C CXX CUDA)
    set(CMAKE_${language}_STANDARD_REQUIRED ON)
    set(CMAKE_${language}_EXTENSIONS OFF)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Without contraction, scenes and flights are bit-equal on every CPU. Only the renderer opts out.
set(host_flags -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wno-missing-field-initializers)
if(SPLATWING_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    list(APPEND host_flags ${sanitizers} -fno-omit-frame-pointer)
    add_link_options(${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>" $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)

if(SPLATWING_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(SPLATWING_CUDA AND CMAKE_CUDA_COMPILER)
    # nvcc refuses GCC 16, so its host code goes through an older g++ behind a plain C interface.
    find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12 g++-11 REQUIRED)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 90 CACHE STRING "GPU generations to compile for")
    enable_language(CUDA)
else()
    message(STATUS "No CUDA toolkit in use: building the CPU renderer only")
endif()
