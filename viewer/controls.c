// The keyboard, the mouse and the gamepad.
#include "viewer/viewer.h"

constexpr float TURN_PER_PIXEL = 0.006f; // rad
constexpr float ZOOM_PER_NOTCH = 0.85f;
constexpr float DEAD_ZONE = 0.12f; // of a stick's travel

static void step_by(sw_viewer *viewer, int rows) {
    if (viewer->take.count == 0) return;
    viewer->is_playing = false;
    viewer->time =
        sw_clamp(((float)sw_viewer_row(viewer) + rows) / SW_CONTROL_RATE, 0, sw_take_duration(&viewer->take));
}

// The chosen entry need not be listed, if the sieve has changed since.
static void next_flight(sw_viewer *viewer, int way) {
    const sw_archive *archive = &viewer->archive;
    if (!archive->corpus) {
        if (viewer->take.count || viewer->wish) viewer->episode = sw_max_int(viewer->episode + way, 0);
        viewer->wish = SW_WISH_EPISODE;
    }
    for (size_t i = 0; i < archive->listed_count; i++) {
        const size_t entry = archive->listed[way > 0 ? i : archive->listed_count - 1 - i];
        if (way > 0 ? entry <= viewer->chosen : entry >= viewer->chosen) continue;
        viewer->chosen = entry, viewer->wish = SW_WISH_ENTRY, viewer->reveals = true;
        return;
    }
}

static void take_up(sw_viewer *viewer, sw_tool tool) {
    viewer->tool = viewer->tool == tool ? SW_TOOL_NONE : tool, viewer->picked_count = 0;
}

void sw_controls_press(sw_viewer *viewer, int key) {
    const float end = sw_take_duration(&viewer->take);
    if (!viewer->stage.task && (key == 'n' || key == 'p' || key == 'm' || key == 'g')) return;
    switch (key) {
    case ' ':
        viewer->is_playing = !viewer->is_playing;
        if (viewer->time >= end && viewer->take.outcome != SW_FLYING) viewer->time = 0;
        break;
    case ',': step_by(viewer, -1); break;
    case '.': step_by(viewer, 1); break;
    case 'b': viewer->time = 0; break;
    case 'e': viewer->time = end; break;
    case 'n': next_flight(viewer, 1); break;
    case 'p': next_flight(viewer, -1); break;
    case 'm': viewer->wish = SW_WISH_STICKS, viewer->eye.follow = SW_FOLLOW_CHASE, viewer->pace = 1; break;
    case 'g': take_up(viewer, SW_TOOL_ROUTE); break;
    case 'r': take_up(viewer, SW_TOOL_RULER); break;
    case 'f': viewer->fix.is_open = !viewer->fix.is_open; break;
    case 'c':
        viewer->eye.follow = viewer->take.count ? (viewer->eye.follow + 1) % (SW_FOLLOW_ONBOARD + 1)
                             : viewer->eye.follow == SW_FOLLOW_TOP ? SW_FOLLOW_ORBIT
                                                                   : SW_FOLLOW_TOP;
        break;
    case '1':
    case '2':
    case '3': viewer->shows = key - '1'; break;
    case '4': viewer->shows_slice = !viewer->shows_slice; break;
    case '5': viewer->shows_flyable = !viewer->shows_flyable; break;
    case 'x': viewer->is_cut = !viewer->is_cut; break;
    case 'h': viewer->shows_hidden = !viewer->shows_hidden; break;
    case 'Q': viewer->is_closed = true; break;
    default: break;
    }
}

static bool is_at_the_sticks(const sw_viewer *viewer) {
    return viewer->is_piloted && viewer->is_playing && viewer->take.outcome == SW_FLYING;
}

void sw_controls_keys(sw_viewer *viewer) {
    for (int i = 0, key; (key = sw_ui_typed(i)); i++) sw_controls_press(viewer, key);
    if (sw_ui_key_is_pressed(SW_KEY_ESCAPE)) take_up(viewer, SW_TOOL_NONE), *viewer->notice = 0;
    if (is_at_the_sticks(viewer)) return;
    if (sw_ui_key_is_pressed(SW_KEY_LEFT)) step_by(viewer, -1);
    if (sw_ui_key_is_pressed(SW_KEY_RIGHT)) step_by(viewer, 1);
}

static float lever(float stick, int forth, int back) {
    const float pushed = copysignf(sw_max(fabsf(stick) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), stick);
    return sw_clamp(pushed + (float)(sw_ui_key_is_down(forth) - sw_ui_key_is_down(back)), -1, 1);
}

bool sw_controls_play(sw_viewer *viewer, float seconds, sw_error *error) {
    sw_take *take = &viewer->take;
    if (!viewer->is_playing || take->count == 0) return true;
    viewer->time += viewer->pace * seconds;
    const sw_pilot *pilot = &take->task.def.pilot;
    const sw_sticks sticks = viewer->sticks;
    const sw_vec3 way = {lever(sticks.forward, 'W', 'S'), lever(sticks.left, 'A', 'D'),
                         lever(sticks.up, SW_KEY_UP, SW_KEY_DOWN) / 2};
    const sw_action command = {sw_scale(sw_shorten(way, 1), pilot->cruise_speed),
                               lever(sticks.turn_left, SW_KEY_LEFT, SW_KEY_RIGHT) * pilot->max_yaw_rate};
    while (is_at_the_sticks(viewer) && sw_take_duration(take) < viewer->time)
        if (!sw_take_step(take, command, error)) return false;
    if (viewer->time < sw_take_duration(take)) return true;
    viewer->time = sw_take_duration(take), viewer->is_playing = take->outcome == SW_FLYING;
    return true;
}

static bool point_under(const sw_picture *picture, sw_point at, sw_vec3 *point) {
    const float depth = sw_picture_depth(picture, at);
    *point = sw_add_scaled(picture->shot.gaze.pose.position, sw_gaze_ray(&picture->shot.gaze, at), depth);
    return depth > 0;
}

static void pick(sw_viewer *viewer, sw_point at) {
    sw_vec3 point;
    sw_error error = {.message = "There is nothing at that point; click on a surface."};
    *viewer->notice = 0;
    if (!point_under(&viewer->picture, at, &point) ||
        (viewer->tool == SW_TOOL_ROUTE && !sw_stage_perch(&viewer->stage, point, &point, &error))) {
        sw_viewer_tell(viewer, error.message);
        return;
    }
    viewer->picked_count %= 2;
    viewer->picked[viewer->picked_count++] = point;
    if (viewer->picked_count < 2) return;
    if (viewer->tool == SW_TOOL_ROUTE) viewer->wish = SW_WISH_ROUTE;
    viewer->fix.length = sw_distance(viewer->picked[0], viewer->picked[1]);
}

// A camera that follows the drone lets go of it when it is dragged.
static void let_go(sw_viewer *viewer) {
    const sw_pose pose = viewer->picture.shot.gaze.pose;
    const float reach = viewer->eye.chase_distance * viewer->take.course.episode.hull_radius;
    sw_eye_place(&viewer->eye, pose.position,
                 sw_add(pose.position, sw_rotate(pose.orientation, (sw_vec3){reach, 0, 0})));
}

void sw_controls_mouse(sw_viewer *viewer, sw_mouse mouse) {
    sw_eye *eye = &viewer->eye;
    const sw_gaze *gaze = &viewer->picture.shot.gaze;
    if (gaze->focal == 0 || sw_fix_drag(viewer, mouse)) return;
    const bool follows = sw_eye_follows(eye, &viewer->take);
    const float zoom = powf(ZOOM_PER_NOTCH, mouse.wheel);
    if (follows) eye->chase_distance = sw_clamp(eye->chase_distance * zoom, 2, 100);
    if (!follows) eye->distance = sw_clamp(eye->distance * zoom, 1e-3f, 1e5f);

    sw_vec3 point;
    if (viewer->tool && mouse.is_clicked) pick(viewer, mouse.at);
    if (!viewer->tool && mouse.is_double_clicked && point_under(&viewer->picture, mouse.at, &point)) {
        if (eye->follow != SW_FOLLOW_TOP) sw_eye_place(eye, gaze->pose.position, point);
        eye->target = point;
    }
    if (!(mouse.is_held[0] || mouse.is_held[1]) || (mouse.moved.x == 0 && mouse.moved.y == 0)) return;
    if (follows) let_go(viewer);
    if (mouse.is_held[1] || eye->follow == SW_FOLLOW_TOP) {
        const float metres = sw_distance(gaze->pose.position, eye->target) / gaze->focal;
        eye->target = sw_add_scaled(
            eye->target, sw_rotate(gaze->pose.orientation, (sw_vec3){0, mouse.moved.x, mouse.moved.y}),
            metres);
    } else {
        eye->yaw -= TURN_PER_PIXEL * mouse.moved.x;
        eye->pitch = sw_clamp(eye->pitch + TURN_PER_PIXEL * mouse.moved.y, -SW_PI / 2, SW_PI / 2);
    }
}
