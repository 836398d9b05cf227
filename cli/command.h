// What the commands have in common.
#pragma once

#include "cli/options.h"
#include "cli/report.h"

typedef struct sw_command {
    sw_syntax syntax;
    // Returns the report, an object that is printed as text or as JSON.
    json_t *(*run)(const sw_arguments *arguments, const sw_work *work, sw_error *error);
} sw_command;

extern const sw_command sw_bench_command, sw_demo_command, sw_generate_command, sw_import_command,
    sw_info_command, sw_render_command, sw_scenes_command;
extern const sw_command sw_rerender_command, sw_verify_command, sw_video_command;
extern const sw_command sw_compare_command, sw_eval_command, sw_host_command, sw_view_command;

// The values of the options that several commands take. Zero means not given.
extern struct sw_shared_options {
    int threads;
    bool json, quiet;
    sw_import_def import;
    int size[2];
    float field_of_view;
    const char *camera_file;
    sw_renderer_def renderer;
    int gpu_megabytes;
} sw_options;

extern const sw_option_group sw_general_options, sw_scene_options, sw_camera_options, sw_renderer_options;

[[nodiscard]] bool sw_options_rig(sw_rig *rig, sw_error *error);
sw_renderer_def sw_options_renderer(void);

// Where prepared captures are kept; nullptr for a user with no home folder.
const char *sw_cache_folder(void);
