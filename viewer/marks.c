// Paths, the drone and other marks. They are lines on the screen, sharp at any resolution of the picture, and
// are hidden where its depth says that the scene is in front.
#include "physics/airframe.h"
#include "viewer/viewer.h"

constexpr float TOLERANCE = 0.08f; // m: a splat's depth is that of its centre
constexpr float PIECE = 3;         // px of a line that are shown or hidden together
constexpr int MOST_PIECES = 400;
constexpr int RING_SIDES = 24;

typedef struct pen {
    const sw_picture *picture;
    sw_ink ink;
    float thickness;      // px
    uint8_t hidden_alpha; // behind the scene
} pen;

static pen pen_of(const sw_viewer *viewer, sw_ink ink, float ems) {
    return (pen){&viewer->picture, ink, ems * sw_ui_em(), viewer->shows_hidden ? 80 : 0};
}

static sw_point flat(sw_vec3 seen) { return (sw_point){seen.x, seen.y}; }

static sw_ink ink_at(const pen *with, sw_vec3 seen) {
    const float depth = sw_picture_depth(with->picture, flat(seen));
    sw_ink ink = with->ink;
    if (depth > 0 && seen.z > depth + TOLERANCE && ink.a > with->hidden_alpha) ink.a = with->hidden_alpha;
    return ink;
}

static void line(const pen *with, sw_vec3 from, sw_vec3 to) {
    const sw_gaze *gaze = &with->picture->shot.gaze;
    const float first = sw_gaze_project(gaze, from).z, last = sw_gaze_project(gaze, to).z,
                near = 2 * gaze->near;
    if (!(sw_max(first, last) > near)) return;
    const sw_vec3 on_near = sw_lerp(from, to, (near - first) / (last - first));
    if (first < near) from = on_near;
    if (last < near) to = on_near;

    sw_vec3 start = sw_gaze_project(gaze, from);
    const sw_vec3 end = sw_gaze_project(gaze, to);
    const int pieces = (int)sw_clamp(hypotf(end.x - start.x, end.y - start.y) / PIECE, 1, MOST_PIECES);
    sw_ink ink = ink_at(with, start);
    for (int i = 1; i <= pieces; i++) {
        const sw_vec3 seen = sw_gaze_project(gaze, sw_lerp(from, to, (float)i / pieces));
        const sw_ink next = ink_at(with, seen);
        if (next.a == ink.a && i < pieces) continue;
        sw_ui_line(flat(start), flat(seen), with->thickness, ink);
        start = seen, ink = next;
    }
}

// In the pose's x-y plane.
static void ring(const pen *with, sw_pose pose, float radius) {
    sw_vec3 last = {};
    for (int i = 0; i <= RING_SIDES; i++) {
        const float angle = 2 * SW_PI * i / RING_SIDES;
        const sw_vec3 point = sw_add_scaled(
            pose.position, sw_rotate(pose.orientation, (sw_vec3){cosf(angle), sinf(angle), 0}), radius);
        if (i > 0) line(with, last, point);
        last = point;
    }
}

static void dot(const pen *with, sw_vec3 point, const char *label) {
    const sw_gaze *gaze = &with->picture->shot.gaze;
    const sw_vec3 seen = sw_gaze_project(gaze, point);
    const sw_ink ink = ink_at(with, seen);
    if (!(seen.z > 2 * gaze->near) || ink.a == 0) return;
    const sw_ink shade = {SW_SHADE.r, SW_SHADE.g, SW_SHADE.b, ink.a * SW_SHADE.a / 255};
    const float em = sw_ui_em();
    sw_ui_disc(flat(seen), 0.42f * em, shade);
    sw_ui_disc(flat(seen), 0.32f * em, ink);
    if (!label) return;
    const sw_point corner = {floorf(seen.x + 0.7f * em), floorf(seen.y - 1.4f * em)};
    sw_ui_box((sw_rect){corner.x - 3, corner.y - 1, sw_ui_label_size(label, 0).x + 6, em + 2}, shade);
    sw_ui_label(corner, label, ink, 0);
}

// Rows are skipped until the path has moved far enough to show.
static void draw_flown(const pen *with, const sw_take *take, size_t first, size_t last) {
    constexpr float STRIDE = 0.05f; // m
    for (size_t from = first, to = first + 1; to <= last; to++) {
        const sw_vec3 start = take->row[from].pose.position, end = take->row[to].pose.position;
        if (to < last && sw_distance(start, end) < STRIDE) continue;
        line(with, start, end);
        from = to;
    }
}

static void draw_drone(const sw_viewer *viewer, sw_pose pose, bool is_outline) {
    const sw_vehicle *vehicle = &viewer->take.task.def.vehicle;
    const float reach = 0.42f * vehicle->hull_radius; // so that the rotors stay inside the hull
    for (int i = 0; i < SW_ROTORS; i++) {
        const sw_ink ink = is_outline ? SW_SHADE : SW_ROTOR_FORWARD[i] > 0 ? SW_FLOWN : SW_TEXT;
        const pen with = pen_of(viewer, ink, is_outline ? 0.3f : 0.14f);
        const sw_pose rotor = sw_pose_compose(
            pose, (sw_pose){{reach * SW_ROTOR_FORWARD[i], reach * SW_ROTOR_LEFT[i], 0}, SW_NO_ROTATION});
        line(&with, pose.position, rotor.position);
        ring(&with, rotor, 0.85f * reach);
    }
}

static void draw_flight(const sw_viewer *viewer) {
    const sw_take *take = &viewer->take;
    const sw_episode *episode = &take->course.episode;
    const sw_path *path = &take->course.path;
    const size_t row = sw_viewer_row(viewer);
    const sw_pose pose = take->row[row].pose;

    pen with = pen_of(viewer, SW_REFERENCE, 0.15f);
    for (size_t i = 1; i < path->count; i++) line(&with, path->points[i - 1], path->points[i]);
    with = pen_of(viewer, SW_FLOWN, 0.08f);
    draw_flown(&with, take, row, take->count - 1);
    with = pen_of(viewer, SW_FLOWN, 0.22f);
    draw_flown(&with, take, 0, row);

    with = pen_of(viewer, SW_REFERENCE, 0);
    dot(&with, episode->start.position, "start");
    with = pen_of(viewer, SW_GOOD, 0.12f);
    ring(&with, (sw_pose){episode->goal, SW_NO_ROTATION}, take->task.def.rules.goal_radius);
    dot(&with, episode->goal, "goal");
    if (viewer->eye.follow != SW_FOLLOW_ONBOARD) {
        // A plumb line shows how high it is.
        const float height = sw_airspace_height(take->task.airspace, pose.position);
        with = pen_of(viewer, (sw_ink){255, 255, 255, 130}, 0.07f);
        if (height > 0) line(&with, pose.position, sw_sub(pose.position, (sw_vec3){0, 0, height}));
        draw_drone(viewer, pose, true);
        draw_drone(viewer, pose, false);
    }
    // Voxels may stand a little before or behind the splats, and the impact must never be missed.
    with = pen_of(viewer, SW_BAD, 0), with.hidden_alpha = 170;
    if (take->outcome == SW_COLLISION) dot(&with, sw_take_impact(take), "impact");
}

static void draw_bounds(const sw_viewer *viewer) {
    const sw_box box = viewer->fix.bounds;
    pen with = pen_of(viewer, (sw_ink){255, 110, 230, 255}, 0.12f);
    with.hidden_alpha = 80;
    sw_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (sw_vec3){i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                               i & 4 ? box.max.z : box.min.z};
    for (int i = 0; i < 8; i++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (i & bit) line(&with, corners[i - bit], corners[i]);
    with.hidden_alpha = 255;
    for (int handle = 0; handle < 6; handle++) dot(&with, sw_fix_handle(&viewer->fix, handle), nullptr);
}

void sw_marks_draw(const sw_viewer *viewer) {
    if (viewer->take.count) draw_flight(viewer);
    if (sw_fix_shows_bounds(viewer)) draw_bounds(viewer);
    pen with = pen_of(viewer, SW_TEXT, 0.12f);
    with.hidden_alpha = 255;
    const sw_vec3 *picked = viewer->picked;
    if (viewer->picked_count > 0) dot(&with, picked[0], viewer->tool == SW_TOOL_ROUTE ? "start" : nullptr);
    if (viewer->picked_count < 2 || viewer->tool != SW_TOOL_RULER) return;
    line(&with, picked[0], picked[1]);
    dot(&with, picked[1], SW_SAY("%.3g m", sw_distance(picked[0], picked[1])));
}
