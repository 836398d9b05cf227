// The sizes, offsets and constants from which the Python package builds its structs when it is imported.
// A field that Python comes to need gets a line here. Others may be added to a struct, or moved, freely.
#include "splatwing/benchmark.h"
#include "splatwing/choices.h"
#include "splatwing/corpus.h"
#include "splatwing/environment.h"
#include "splatwing/video.h"
#include "splatwing/worlds.h"

typedef struct sw_layout_entry {
    const char *name;
    size_t value; // a field's offset, or a constant
    size_t size;
} sw_layout_entry;

#define STRUCT(type) {#type, 0, sizeof(type)}
#define FIELD(type, field) {#type "." #field, offsetof(type, field), sizeof(typeof(((type *)0)->field))}
#define CONSTANT(name) {#name, (name)}

// Ends with an empty entry.
const sw_layout_entry sw_layout[] = {
    // clang-format off
    STRUCT(sw_error), FIELD(sw_error, status), FIELD(sw_error, message),
    STRUCT(sw_splats), FIELD(sw_splats, count), FIELD(sw_splats, splat), FIELD(sw_splats, sh_degree),
        FIELD(sw_splats, sh),
    STRUCT(sw_camera), FIELD(sw_camera, width), FIELD(sw_camera, height), FIELD(sw_camera, fx),
        FIELD(sw_camera, fy), FIELD(sw_camera, cx), FIELD(sw_camera, cy), FIELD(sw_camera, lens),
        FIELD(sw_camera, distortion), FIELD(sw_camera, near), FIELD(sw_camera, mount),
    STRUCT(sw_rig), FIELD(sw_rig, count), FIELD(sw_rig, camera), FIELD(sw_rig, name),
    STRUCT(sw_renderer_def), FIELD(sw_renderer_def, device), FIELD(sw_renderer_def, filter),
        FIELD(sw_renderer_def, supersample), FIELD(sw_renderer_def, full_detail),
        FIELD(sw_renderer_def, threads), FIELD(sw_renderer_def, simd), FIELD(sw_renderer_def, gpu),
        FIELD(sw_renderer_def, gpu_memory),
    STRUCT(sw_frames), FIELD(sw_frames, rgb), FIELD(sw_frames, depth), FIELD(sw_frames, depth_mm),
        FIELD(sw_frames, on_gpu), FIELD(sw_frames, stream),
    STRUCT(sw_rules), FIELD(sw_rules, max_speed), FIELD(sw_rules, max_yaw_rate), FIELD(sw_rules, goal_radius),
        FIELD(sw_rules, max_steps),
    STRUCT(sw_task_def), FIELD(sw_task_def, purpose), FIELD(sw_task_def, rules),
    STRUCT(sw_episode), FIELD(sw_episode, start), FIELD(sw_episode, goal), FIELD(sw_episode, shortest_length),
    STRUCT(sw_work), FIELD(sw_work, threads), FIELD(sw_work, progress), FIELD(sw_work, warn),
    STRUCT(sw_sources), FIELD(sw_sources, name), FIELD(sw_sources, count),
    STRUCT(sw_import_def), FIELD(sw_import_def, up), FIELD(sw_import_def, scale), FIELD(sw_import_def, level),
        FIELD(sw_import_def, voxel), FIELD(sw_import_def, tilt), FIELD(sw_import_def, ceiling_height),
        FIELD(sw_import_def, camera_height), FIELD(sw_import_def, band), FIELD(sw_import_def, bounds),
        FIELD(sw_import_def, capture_poses), FIELD(sw_import_def, mesh),
    STRUCT(sw_grid), FIELD(sw_grid, origin), FIELD(sw_grid, voxel), FIELD(sw_grid, size),
    STRUCT(sw_sdf), FIELD(sw_sdf, grid), FIELD(sw_sdf, distance),
    STRUCT(sw_scene), FIELD(sw_scene, hash), FIELD(sw_scene, splats), FIELD(sw_scene, sdf),
        FIELD(sw_scene, flyable), FIELD(sw_scene, bounds), FIELD(sw_scene, navigable_area),
    STRUCT(sw_path), FIELD(sw_path, count), FIELD(sw_path, points),
    STRUCT(sw_choices), FIELD(sw_choices, disturb), FIELD(sw_choices, push), FIELD(sw_choices, seed),
        FIELD(sw_choices, min_length), FIELD(sw_choices, max_length), FIELD(sw_choices, speed),
        FIELD(sw_choices, vehicle), FIELD(sw_choices, wind), FIELD(sw_choices, gusts),
        FIELD(sw_choices, latency), FIELD(sw_choices, state_noise), FIELD(sw_choices, vary_mass),
        FIELD(sw_choices, vary_drag), FIELD(sw_choices, vary_camera), FIELD(sw_choices, obstacles),
    STRUCT(sw_rewards), FIELD(sw_rewards, progress), FIELD(sw_rewards, success), FIELD(sw_rewards, time),
        FIELD(sw_rewards, crash),
    STRUCT(sw_env_arrays), FIELD(sw_env_arrays, action), FIELD(sw_env_arrays, state),
        FIELD(sw_env_arrays, goal_mask), FIELD(sw_env_arrays, pose), FIELD(sw_env_arrays, reward),
        FIELD(sw_env_arrays, terminated), FIELD(sw_env_arrays, truncated), FIELD(sw_env_arrays, succeeded),
        FIELD(sw_env_arrays, outcome), FIELD(sw_env_arrays, label), FIELD(sw_env_arrays, rgb),
        FIELD(sw_env_arrays, depth), FIELD(sw_env_arrays, goal_rgb), FIELD(sw_env_arrays, on_gpu),
    STRUCT(sw_env_def), FIELD(sw_env_def, tasks), FIELD(sw_env_def, task_count), FIELD(sw_env_def, drones),
        FIELD(sw_env_def, mode), FIELD(sw_env_def, pool), FIELD(sw_env_def, repeat),
        FIELD(sw_env_def, autoreset), FIELD(sw_env_def, rewards), FIELD(sw_env_def, camera),
        FIELD(sw_env_def, renderer), FIELD(sw_env_def, arrays),
    STRUCT(sw_env_reset_def), FIELD(sw_env_reset_def, mask), FIELD(sw_env_reset_def, seeds),
        FIELD(sw_env_reset_def, starts), FIELD(sw_env_reset_def, goals),
    STRUCT(sw_flight), FIELD(sw_flight, episode), FIELD(sw_flight, frames), FIELD(sw_flight, time),
        FIELD(sw_flight, pose), FIELD(sw_flight, state), FIELD(sw_flight, action),
        FIELD(sw_flight, action_flown),
    STRUCT(sw_corpus_settings), FIELD(sw_corpus_settings, task), FIELD(sw_corpus_settings, rig),
        FIELD(sw_corpus_settings, images), FIELD(sw_corpus_settings, depth),
        FIELD(sw_corpus_settings, perturbation),
    STRUCT(sw_perturbation), STRUCT(sw_senses), FIELD(sw_senses, state), FIELD(sw_senses, goal_mask),
    STRUCT(sw_shard), FIELD(sw_shard, first), FIELD(sw_shard, count),
    STRUCT(sw_flight_summary), FIELD(sw_flight_summary, frames), FIELD(sw_flight_summary, least_clearance),
    STRUCT(sw_corpus_scene), FIELD(sw_corpus_scene, name), FIELD(sw_corpus_scene, shards),
        FIELD(sw_corpus_scene, shard_count), FIELD(sw_corpus_scene, summaries),
    STRUCT(sw_corpus), FIELD(sw_corpus, settings), FIELD(sw_corpus, scenes), FIELD(sw_corpus, scene_count),
    STRUCT(sw_columns), FIELD(sw_columns, pose), FIELD(sw_columns, state), FIELD(sw_columns, action),
        FIELD(sw_columns, camera), FIELD(sw_columns, rgb), FIELD(sw_columns, depth_mm),
    STRUCT(sw_redraw_def), FIELD(sw_redraw_def, renderer), FIELD(sw_redraw_def, camera),
        FIELD(sw_redraw_def, camera_number), FIELD(sw_redraw_def, nudges), FIELD(sw_redraw_def, threads),
    STRUCT(sw_scene_places), FIELD(sw_scene_places, sources), FIELD(sw_scene_places, source_count),
        FIELD(sw_scene_places, cache_folder),
    STRUCT(sw_video_def), FIELD(sw_video_def, width), FIELD(sw_video_def, height),
        FIELD(sw_video_def, frame_rate), FIELD(sw_video_def, keyframe_interval),
    CONSTANT(SW_CONTROL_RATE), CONSTANT(SW_MAX_CAMERAS), CONSTANT(SW_CAMERA_NAME_SIZE),
        CONSTANT(SW_IMAGES_NONE),
    CONSTANT(SW_DEVICE_AUTO), CONSTANT(SW_DEVICE_CPU), CONSTANT(SW_DEVICE_CUDA),
    CONSTANT(SW_FILTER_FAITHFUL), CONSTANT(SW_FILTER_CLASSIC),
    CONSTANT(SW_SIMD_BEST), CONSTANT(SW_SIMD_PORTABLE), CONSTANT(SW_SIMD_AVX2), CONSTANT(SW_SIMD_AVX512),
    CONSTANT(SW_LENS_PINHOLE), CONSTANT(SW_LENS_RADIAL_TANGENTIAL), CONSTANT(SW_LENS_FISHEYE),
    CONSTANT(SW_TILT_AUTO), CONSTANT(SW_TILT_KEEP), CONSTANT(SW_TILT_LEVEL),
    CONSTANT(SW_PURPOSE_CORPUS), CONSTANT(SW_PURPOSE_BENCHMARK), CONSTANT(SW_PURPOSE_TRAINING),
    CONSTANT(SW_MODE_POINT), CONSTANT(SW_MODE_IMAGE), CONSTANT(SW_MODE_FREE),
    CONSTANT(SW_FLYING), CONSTANT(SW_SUCCESS), CONSTANT(SW_COLLISION), CONSTANT(SW_OUT_OF_BOUNDS),
        CONSTANT(SW_TIMEOUT),
    CONSTANT(SW_BAD_ARGUMENT), CONSTANT(SW_PATH_SIZE), CONSTANT(SW_MAX_DRONES),
    // clang-format on
    {},
};
