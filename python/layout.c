// The sizes, offsets and constants from which the Python package builds its structs when it is imported.
// A field that Python comes to need gets a line here. Others may be added to a struct, or moved, freely.
#include "splatwing/corpus.h"
#include "splatwing/video.h"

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
    STRUCT(sw_camera), FIELD(sw_camera, width), FIELD(sw_camera, height),
    STRUCT(sw_rig), FIELD(sw_rig, count), FIELD(sw_rig, camera), FIELD(sw_rig, name),
    STRUCT(sw_renderer_def), FIELD(sw_renderer_def, device), FIELD(sw_renderer_def, filter),
        FIELD(sw_renderer_def, supersample), FIELD(sw_renderer_def, full_detail),
        FIELD(sw_renderer_def, threads), FIELD(sw_renderer_def, simd),
    STRUCT(sw_frames), FIELD(sw_frames, rgb), FIELD(sw_frames, depth), FIELD(sw_frames, depth_mm),
        FIELD(sw_frames, on_gpu), FIELD(sw_frames, stream),
    STRUCT(sw_rules), FIELD(sw_rules, max_speed), FIELD(sw_rules, max_yaw_rate), FIELD(sw_rules, goal_radius),
    STRUCT(sw_task_def), FIELD(sw_task_def, rules),
    STRUCT(sw_episode), FIELD(sw_episode, goal),
    STRUCT(sw_flight), FIELD(sw_flight, episode), FIELD(sw_flight, frames), FIELD(sw_flight, time),
        FIELD(sw_flight, pose), FIELD(sw_flight, state), FIELD(sw_flight, action),
        FIELD(sw_flight, action_flown),
    STRUCT(sw_corpus_settings), FIELD(sw_corpus_settings, task), FIELD(sw_corpus_settings, rig),
        FIELD(sw_corpus_settings, images), FIELD(sw_corpus_settings, depth),
    STRUCT(sw_shard), FIELD(sw_shard, first), FIELD(sw_shard, count),
    STRUCT(sw_flight_summary), FIELD(sw_flight_summary, frames), FIELD(sw_flight_summary, least_clearance),
    STRUCT(sw_corpus_scene), FIELD(sw_corpus_scene, name), FIELD(sw_corpus_scene, shards),
        FIELD(sw_corpus_scene, shard_count), FIELD(sw_corpus_scene, summaries),
    STRUCT(sw_corpus), FIELD(sw_corpus, settings), FIELD(sw_corpus, scenes), FIELD(sw_corpus, scene_count),
    STRUCT(sw_clip), FIELD(sw_clip, scene), FIELD(sw_clip, trajectory), FIELD(sw_clip, camera),
        FIELD(sw_clip, first), FIELD(sw_clip, count),
    STRUCT(sw_video_def), FIELD(sw_video_def, width), FIELD(sw_video_def, height),
        FIELD(sw_video_def, frame_rate), FIELD(sw_video_def, keyframe_interval),
    CONSTANT(SW_CONTROL_RATE), CONSTANT(SW_MAX_CAMERAS), CONSTANT(SW_CAMERA_NAME_SIZE),
        CONSTANT(SW_IMAGES_NONE),
    CONSTANT(SW_DEVICE_AUTO), CONSTANT(SW_DEVICE_CPU), CONSTANT(SW_DEVICE_CUDA),
    CONSTANT(SW_FILTER_FAITHFUL), CONSTANT(SW_FILTER_CLASSIC),
    CONSTANT(SW_SIMD_BEST), CONSTANT(SW_SIMD_PORTABLE), CONSTANT(SW_SIMD_AVX2), CONSTANT(SW_SIMD_AVX512),
    // clang-format on
    {},
};
