cmake_minimum_required(VERSION 4.4)
project(splatwing VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Drone simulator and dataset generator on 3D Gaussian splats")

option(SPLATWING_CUDA "Build the CUDA renderer if the toolkit is present" ON)
option(SPLATWING_TESTS "Build the tests" ON)
option(SPLATWING_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SPLATWING_FUZZ "Configure the fuzzer, which needs Clang; scripts/fuzz sets this" OFF)

include(cmake/toolchain.cmake)
include(GNUInstallDirs)

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
                  assimp cglm hdf5 jansson libdeflate libpng libturbojpeg libwebp libxxhash libzip libzstd zlib)
find_library(base64_library b64 REQUIRED) # it has no pkg-config file
target_link_libraries(PkgConfig::libraries INTERFACE ${base64_library})

add_library(splatwing SHARED)
file(GLOB public_headers CONFIGURE_DEPENDS include/splatwing/*.h)
target_sources(splatwing PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
target_include_directories(splatwing PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(splatwing PRIVATE SW_VERSION="${PROJECT_VERSION}")
target_link_libraries(splatwing PRIVATE PkgConfig::libraries OpenMP::OpenMP_C m)
target_link_options(splatwing PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                    LINKER:-Bsymbolic-functions)
set_target_properties(splatwing PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

foreach(room core imaging scenes renderer sdf prepare physics planner sim datagen policy_bridge benchmark
        environment viewer cli python examples)
    add_subdirectory(${room})
endforeach()

if(SPLATWING_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()

install(TARGETS splatwing EXPORT splatwing FILE_SET HEADERS)
install(EXPORT splatwing NAMESPACE splatwing:: FILE splatwingConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/splatwing)

# The pkg-config file finds its folders from where it lies, so any --prefix at install time works.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/splatwing.pc.in splatwing.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/splatwing.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
