#include "viewer/eye.h"

#include "sim/chance.h"

constexpr float FOCAL = 0.9f;          // times the picture's height, for a field of 58 degrees
constexpr float TOP_ZOOM = 3;          // from the top it is further off, to be more like a map
constexpr float CHASE_PITCH = 0.25f;   // rad
constexpr size_t CHASE_SMOOTHING = 30; // rows over which its heading is averaged
constexpr float CHASE_BERTH = 0.08f;   // m that it keeps from walls

sw_vec3 sw_gaze_project(const sw_gaze *gaze, sw_vec3 world) {
    const sw_vec3 seen = sw_unrotate(gaze->pose.orientation, sw_sub(world, gaze->pose.position));
    const sw_rect frame = gaze->frame;
    return (sw_vec3){frame.left + frame.width / 2 - gaze->focal * seen.y / seen.x,
                     frame.top + frame.height / 2 - gaze->focal * seen.z / seen.x, seen.x};
}

sw_vec3 sw_gaze_ray(const sw_gaze *gaze, sw_point point) {
    const sw_rect frame = gaze->frame;
    return sw_rotate(gaze->pose.orientation,
                     (sw_vec3){1, (frame.left + frame.width / 2 - point.x) / gaze->focal,
                               (frame.top + frame.height / 2 - point.y) / gaze->focal});
}

void sw_eye_frame(sw_eye *eye, sw_box box) {
    eye->target = sw_lerp(box.min, box.max, 0.5f);
    eye->distance = sw_max(FOCAL * sw_distance(box.min, box.max), 1e-3f);
}

void sw_eye_place(sw_eye *eye, sw_vec3 position, sw_vec3 target) {
    const sw_vec3 way = sw_sub(target, position);
    *eye = (sw_eye){SW_FOLLOW_ORBIT,
                    target,
                    sw_length(way),
                    atan2f(way.y, way.x),
                    atan2f(-way.z, hypotf(way.x, way.y)),
                    eye->chase_distance};
}

static sw_pose facing(sw_vec3 target, float distance, float yaw, float pitch) {
    const sw_quat turn =
        sw_quat_mul(sw_quat_about((sw_vec3){0, 0, 1}, yaw), sw_quat_about((sw_vec3){0, 1, 0}, pitch));
    return (sw_pose){sw_add(target, sw_rotate(turn, (sw_vec3){-distance, 0, 0})), turn};
}

// A function of the row alone, so that scrubbing shows what playing does.
static sw_pose chase(const sw_eye *eye, const sw_take *take, size_t row) {
    sw_vec3 nose = {};
    for (size_t back = 0; back < CHASE_SMOOTHING; back++)
        nose = sw_add(
            nose, sw_rotate(take->row[row - sw_min_size(back, row)].pose.orientation, (sw_vec3){1, 0, 0}));
    const float hull = take->course.episode.hull_radius;
    const sw_vec3 drone = take->row[row].pose.position;
    sw_pose pose = facing(sw_add(drone, (sw_vec3){0, 0, hull}), eye->chase_distance * hull,
                          atan2f(nose.y, nose.x), CHASE_PITCH);
    float share;
    sw_sweep(take->task.scene->sdf, drone, pose.position, sw_min(CHASE_BERTH, hull / 2), &share);
    pose.position = sw_lerp(drone, pose.position, share);
    return pose;
}

sw_gaze sw_eye_gaze(const sw_eye *eye, const sw_take *take, size_t row, sw_rect frame) {
    const float focal = FOCAL * sw_min(frame.width, frame.height);
    const float near = sw_clamp(eye->distance / 50, 0.001f, 0.1f);
    if (eye->follow == SW_FOLLOW_TOP)
        return (sw_gaze){facing(eye->target, TOP_ZOOM * eye->distance, SW_PI / 2, SW_PI / 2),
                         TOP_ZOOM * focal, near, frame};
    if (eye->follow == SW_FOLLOW_ORBIT || take->count == 0)
        return (sw_gaze){facing(eye->target, eye->distance, eye->yaw, eye->pitch), focal, near, frame};
    const sw_camera *camera = take->sight.rig.camera;
    if (eye->follow == SW_FOLLOW_CHASE)
        return (sw_gaze){chase(eye, take, row), 0.8f * focal, camera->near, frame};
    const sw_episode *episode = &take->course.episode;
    const sw_pose mount = sw_pose_compose(
        (sw_pose){episode->camera_shift, sw_quat_of_turn(episode->camera_turn)}, camera->mount);
    return (sw_gaze){sw_pose_compose(take->row[row].pose, mount), camera->fx * frame.width / camera->width,
                     camera->near, frame};
}
