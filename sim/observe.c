// What the drone's cameras see.
#include "sim/chance.h"
#include "sim/looks.h"
#include "sim/obstacles.h"

static_assert(SW_LOOKS <= SW_MAX_OBJECTS);

static void release_looks(sw_splats *(*looks)[SW_LOOKS]) {
    for (int i = 0; i < SW_LOOKS; i++) sw_splats_destroy((*looks)[i]);
}

sw_renderer *sw_task_renderer(const sw_scene *scene, const sw_task_def *task, const sw_renderer_def *def,
                              sw_error *error) {
    [[gnu::cleanup(release_looks)]] sw_splats *looks[SW_LOOKS] = {};
    sw_renderer_def with_looks = *def;
    with_looks.objects = (const sw_splats *const *)looks,
    with_looks.object_count = task->conditions.obstacles > 0 ? SW_LOOKS : 0;
    for (int i = 0; i < with_looks.object_count; i++) {
        looks[i] = sw_look_splats(i, error);
        if (!looks[i]) return nullptr;
    }
    return sw_renderer_create(scene->splats, &with_looks, error);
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
    SW_AUTO_FREE sw_pose *looks = nullptr; // (count, SW_LOOKS); a pose that stays zero is not drawn
    if (!poses) return false;
    for (size_t i = 0; i < count; i++) {
        poses[i] = rig_pose(&moments[i]);
        const sw_obstacles *obstacles = &moments[i].episode->obstacles;
        if (obstacles->count == 0) continue;
        if (!looks) looks = SW_NEW(sw_pose, count * SW_LOOKS, error);
        if (!looks || !sw_obstacles_check(obstacles, error)) return false;
        for (int j = 0; j < obstacles->count; j++)
            looks[i * SW_LOOKS + obstacles->look[j]] = sw_script_pose(&obstacles->script[j], moments[i].time);
    }
    return looks ? sw_render_objects(renderer, camera, poses, looks, count, frames, error)
                 : sw_render(renderer, camera, poses, count, frames, error);
}
