#include "viewer/eye.h"

#include "sim/chance.h"

constexpr float FOCAL = 0.9f;          // times the picture's height, for a field of 58 degrees
constexpr float TOP_ZOOM = 3;          // from the top it is further off, to be more like a map
constexpr float CHASE_PITCH = 0.25f;   // rad
constexpr size_t CHASE_SMOOTHING = 30; // rows over which its heading is averaged
constexpr float CHASE_BERTH = 0.08f;   // m that it keeps from walls

sw_vec3 sw_gaze_project(const sw_gaze *gaze, sw_vec3 world) {
    const sw_vec3 seen = sw_unrotate(gaze->pose.orientation, sw_sub(world, gaze->pose.position));
    return (sw_vec3){gaze->centre.x - gaze->focal * seen.y / seen.x,
                     gaze->centre.y - gaze->focal * seen.z / seen.x, seen.x};
}

sw_vec3 sw_gaze_ray(const sw_gaze *gaze, sw_point point) {
    return sw_rotate(gaze->pose.orientation, (sw_vec3){1, (gaze->centre.x - point.x) / gaze->focal,
                                                       (gaze->centre.y - point.y) / gaze->focal});
}

void sw_eye_frame(sw_eye *eye, sw_box box) {
    eye->target = sw_lerp(box.min, box.max, 0.5f);
    eye->distance = sw_max(1.1f * FOCAL * sw_distance(box.min, box.max), 1e-3f);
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

sw_gaze sw_eye_gaze(const sw_eye *eye, const sw_take *take, size_t row, sw_rect frame, float covered) {
    const float width = frame.width - covered;
    sw_gaze gaze = {facing(eye->target, eye->distance, eye->yaw, eye->pitch),
                    FOCAL * sw_min(width, frame.height),
                    sw_clamp(eye->distance / 50, 0.001f, 0.1f),
                    frame,
                    {frame.left + width / 2, frame.top + frame.height / 2}};
    if (eye->follow == SW_FOLLOW_TOP) {
        gaze.pose = facing(eye->target, TOP_ZOOM * eye->distance, SW_PI / 2, SW_PI / 2);
        gaze.focal *= TOP_ZOOM;
    }
    if (!sw_eye_follows(eye, take)) return gaze;
    const sw_camera *camera = take->sight.rig.camera;
    gaze.near = camera->near;
    if (eye->follow == SW_FOLLOW_CHASE) {
        gaze.pose = chase(eye, take, row);
        return gaze;
    }
    const sw_episode *episode = &take->course.episode;
    const sw_pose mount = sw_pose_compose(
        (sw_pose){episode->camera_shift, sw_quat_of_turn(episode->camera_turn)}, camera->mount);
    gaze.pose = sw_pose_compose(take->row[row].pose, mount), gaze.focal = camera->fx * width / camera->width;
    return gaze;
}
