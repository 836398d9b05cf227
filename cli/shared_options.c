#include "cli/command.h"
#include "core/error.h"
#include "datagen/names.h"

#include <limits.h>
#include <stdlib.h>

// A GPU and a filter of 0 are choices too, so these two are -1 until they are given.
struct sw_shared_options sw_options = {.renderer = {.filter = -1, .gpu = -1}};

static const char *const SIMD_NAMES[] = {"best", "portable", "avx2", "avx512", nullptr};

const sw_option_group sw_general_options = {
    "General:",
    (const sw_option[]){
        {"threads", "N", "threads to use (default: one for each core)", SW_OPTION_WHOLE, &sw_options.threads,
         1, 1024},
        {"json", nullptr, "print the report as one JSON object", SW_OPTION_FLAG, &sw_options.json},
        {"quiet", nullptr, "show no progress", SW_OPTION_FLAG, &sw_options.quiet, .letter = 'q'},
        {},
    }};

const sw_option_group sw_scene_options = {
    "Reading a capture:",
    (const sw_option[]){
        {"up", "+x|-x|+y|-y|+z|-z", "its axis that points at the sky (default: looked for)", SW_OPTION_AXIS,
         &sw_options.import.up},
        {"tilt", "auto|keep|level", "auto levels its floor, unless --up is +z", SW_OPTION_CHOICE,
         &sw_options.import.tilt, .choices = sw_tilt_names},
        {"scale", "S", "metres for each of its units (default: by Nerfstudio's files, or 1)", SW_OPTION_REAL,
         &sw_options.import.scale, 1e-6, 1e6},
        {"ceiling-height", "M", "sets the scale by the height of its ceiling", SW_OPTION_REAL,
         &sw_options.import.ceiling_height, 0.1, 1000},
        {"camera-height", "M", "sets the scale by the height that it was shot from", SW_OPTION_REAL,
         &sw_options.import.camera_height, 0.01, 1000},
        {"capture-poses", "PATH|none", "its COLMAP or Nerfstudio files (default: looked for)", SW_OPTION_PATH,
         sw_options.import.capture_poses},
        {"mesh", "FILE", "a mesh in its coordinates, to collide with", SW_OPTION_PATH,
         sw_options.import.mesh},
        {"band", "LOW,HIGH", "heights over the ground to fly at (default 0,2 m)", SW_OPTION_REALS,
         sw_options.import.band, 0, 100},
        {"bounds", "X0,Y0,Z0,X1,Y1,Z1", "a box of the scene to fly in, in metres", SW_OPTION_REALS,
         &sw_options.import.bounds, -1e6, 1e6},
        {"lod", "N", "its level of detail (default 0, the finest)", SW_OPTION_WHOLE, &sw_options.import.level,
         0, 64},
        {"voxel", "M", "cell of the distance field (default 0.1 m)", SW_OPTION_REAL, &sw_options.import.voxel,
         0.01, 0.5},
        {},
    }};

const sw_option_group sw_camera_options = {
    "Camera:",
    (const sw_option[]){
        {"size", "WxH", "in pixels (default 256x256)", SW_OPTION_SIZE, sw_options.size, 1, SW_MAX_IMAGE_SIDE},
        {"fov", "DEG", "horizontal field of view (default 90)", SW_OPTION_REAL, &sw_options.field_of_view, 1,
         179},
        {"camera", "FILE", "JSON file of one or more cameras", SW_OPTION_TEXT, &sw_options.camera_file},
        {},
    }};

const sw_option_group sw_renderer_options = {
    "Renderer:",
    (const sw_option[]){
        {"filter", "faithful|classic", "classic matches other tools", SW_OPTION_CHOICE,
         &sw_options.renderer.filter, .choices = sw_filter_names},
        {"supersample", "N", "N x N samples in a pixel (default 1)", SW_OPTION_WHOLE,
         &sw_options.renderer.supersample, 1, 4},
        {"full-detail", nullptr, "never merge tiny splats", SW_OPTION_FLAG, &sw_options.renderer.full_detail},
        {"device", "auto|cuda|cpu|reference", "auto takes a GPU if there is one", SW_OPTION_CHOICE,
         &sw_options.renderer.device, .choices = sw_device_names},
        {"simd", "best|portable|avx2|avx512", "the CPU's instruction set", SW_OPTION_CHOICE,
         &sw_options.renderer.simd, .choices = SIMD_NAMES},
        {"gpu", "N", "CUDA device number (default 0)", SW_OPTION_WHOLE, &sw_options.renderer.gpu, 0, 1023},
        {"gpu-memory", "MB", "working memory beside the scene", SW_OPTION_WHOLE, &sw_options.gpu_megabytes, 1,
         1e7},
        {},
    }};

bool sw_options_rig(sw_rig *rig, sw_error *error) {
    const int *size = sw_options.size;
    const float field = sw_options.field_of_view;
    if (sw_options.camera_file && (size[0] || field > 0))
        return sw_fail(error, SW_BAD_ARGUMENT, "Give --camera, or --size and --fov, but not both.");
    if (sw_options.camera_file) return sw_rig_read(sw_options.camera_file, rig, error);
    const sw_camera usual = sw_camera_default();
    *rig = sw_rig_of(sw_camera_pinhole(size[0] ? size[0] : usual.width, size[0] ? size[1] : usual.height,
                                       field > 0 ? field : SW_DEFAULT_FIELD_OF_VIEW));
    return sw_rig_check(rig, error);
}

sw_renderer_def sw_options_renderer(void) {
    sw_renderer_def def = sw_options.renderer;
    if (def.filter < 0) def.filter = SW_FILTER_FAITHFUL;
    if (def.gpu < 0) def.gpu = 0;
    def.threads = sw_options.threads;
    def.gpu_memory = (size_t)sw_options.gpu_megabytes << 20;
    return def;
}

const char *sw_cache_folder(void) {
    static char folder[PATH_MAX];
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const bool has_cache = cache && *cache;
    if (!has_cache && !(home && *home)) return nullptr;
    snprintf(folder, sizeof folder, "%s%s/splatwing", has_cache ? cache : home, has_cache ? "" : "/.cache");
    return folder;
}
