// What the drone's cameras see.
#include "core/memory.h"
#include "sim/chance.h"

sw_renderer *sw_task_renderer(const sw_scene *scene, const sw_task_def *task, const sw_renderer_def *def,
                              sw_error *error) {
    return sw_task_def_check(task, error) ? sw_renderer_create(scene->splats, def, error) : nullptr;
}

// The body pose that puts the cameras, mounted as stated, where this episode has them.
static sw_pose rig_pose(const sw_moment *moment) {
    const sw_episode *episode = moment->episode;
    return sw_pose_compose(moment->pose,
                           (sw_pose){episode->camera_shift, sw_quat_of_turn(episode->camera_turn)});
}

bool sw_observe(sw_renderer *renderer, const sw_camera *camera, const sw_moment *moments, size_t count,
                const sw_frames *frames, sw_error *error) {
    SW_AUTO_FREE sw_pose *poses = SW_NEW(sw_pose, count, error);
    if (!poses) return false;
    for (size_t i = 0; i < count; i++) poses[i] = rig_pose(&moments[i]);
    return sw_render(renderer, camera, poses, count, frames, error);
}
