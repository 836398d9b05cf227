// Fixing a capture. Each change becomes one of import's options, and the capture is opened again with them.
#include "core/error.h"
#include "core/files.h"
#include "core/work.h"
#include "datagen/scene_name.h"
#include "prepare/scene.h"
#include "viewer/viewer.h"

#include <string.h>

constexpr float LEAST_SIDE = 0.01f; // m

static bool is_fixable(const sw_viewer *viewer) {
    return !viewer->archive.corpus && !sw_is_meant_as_prepared(viewer->def->path);
}

void sw_fix_reset(sw_viewer *viewer) {
    sw_fix *fix = &viewer->fix;
    const sw_sdf *sdf = viewer->stage.scene->sdf;
    const float voxel = sdf ? sdf->grid.voxel : 0;
    const sw_vec3 margin = {voxel, voxel, voxel};
    fix->import = fix->wanted, fix->bounds_are_moved = false, fix->handle = SW_ANY;
    fix->bounds = sw_import_has_bounds(&fix->import) ? fix->import.bounds
                                                     : (sw_box){sw_sub(viewer->stage.box.min, margin),
                                                                sw_add(viewer->stage.box.max, margin)};
    fix->is_open |= !sdf && viewer->window;
    json_auto_t *name = sw_plain_scene_name(viewer->def->path);
    if (!*fix->path && name) snprintf(fix->path, sizeof fix->path, "%s.h5", json_string_value(name));
}

// ---- The bounds

static const sw_vec3 AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

sw_vec3 sw_fix_handle(const sw_fix *fix, int handle) {
    const sw_box box = fix->bounds;
    const float half = sw_component(sw_sub(box.max, box.min), handle % 3) / 2;
    return sw_add_scaled(sw_lerp(box.min, box.max, 0.5f), AXES[handle % 3], handle < 3 ? -half : half);
}

static void move_bounds(sw_fix *fix) { fix->wanted.bounds = fix->bounds, fix->bounds_are_moved = true; }

static int handle_at(const sw_viewer *viewer, sw_point at) {
    int nearest = SW_ANY;
    float least = sw_ui_em();
    for (int handle = 0; handle < 6; handle++) {
        const sw_vec3 seen = sw_gaze_project(&viewer->picture.shot.gaze, sw_fix_handle(&viewer->fix, handle));
        const float off = hypotf(seen.x - at.x, seen.y - at.y);
        if (seen.z > 0 && off < least) least = off, nearest = handle;
    }
    return nearest;
}

bool sw_fix_drag(sw_viewer *viewer, sw_mouse mouse) {
    constexpr float LEAST_SLANT =
        0.05f; // the square of a sine: a face cannot be dragged along the line of sight
    sw_fix *fix = &viewer->fix;
    if (mouse.is_pressed && sw_fix_shows_bounds(viewer) && !viewer->tool)
        fix->handle = handle_at(viewer, mouse.at);
    if (!mouse.is_held[0]) fix->handle = SW_ANY;
    if (fix->handle == SW_ANY) return false;

    // The face goes to the point of its axis that is nearest to the ray through the mouse.
    const sw_gaze *gaze = &viewer->picture.shot.gaze;
    const sw_vec3 axis = AXES[fix->handle % 3], ray = sw_unit(sw_gaze_ray(gaze, mouse.at));
    const sw_vec3 apart = sw_sub(gaze->pose.position, sw_fix_handle(fix, fix->handle));
    const float along = sw_dot(axis, ray), slant = 1 - along * along;
    if (slant < LEAST_SLANT || (mouse.moved.x == 0 && mouse.moved.y == 0)) return true;
    const float move = (sw_dot(apart, axis) - along * sw_dot(apart, ray)) / slant;
    const float spare = sw_dot(sw_sub(fix->bounds.max, fix->bounds.min), axis) - LEAST_SIDE;
    if (fix->handle < 3) fix->bounds.min = sw_add_scaled(fix->bounds.min, axis, sw_min(move, spare));
    if (fix->handle >= 3) fix->bounds.max = sw_add_scaled(fix->bounds.max, axis, sw_max(move, -spare));
    move_bounds(fix);
    return true;
}

// ---- The panel

static void choose_up(sw_viewer *viewer) {
    sw_ui_text("Which axis of the file points up?", SW_DIM);
    for (sw_up up = SW_UP_PLUS_X; up <= SW_UP_MINUS_Z; up++) {
        if (up > SW_UP_PLUS_X) sw_ui_same_line(0);
        if (!sw_ui_radio(sw_up_name(up), up == viewer->stage.scene->placement.up)) continue;
        viewer->fix.wanted.up = up, viewer->fix.wanted.bounds = (sw_box){};
        viewer->wish = SW_WISH_REOPEN;
    }
}

static void choose_scale(sw_viewer *viewer) {
    sw_fix *fix = &viewer->fix;
    sw_import_def *wanted = &fix->wanted;
    const float measured = sw_distance(viewer->picked[0], viewer->picked[1]);
    const bool is_measured = viewer->tool == SW_TOOL_RULER && viewer->picked_count == 2 && measured > 0;
    if (sw_ui_button("Click two points (r)", 0)) sw_controls_press(viewer, 'r');
    sw_ui_enable(is_measured);
    sw_ui_same_line(0);
    if (sw_ui_button("Set the scale", 0) && fix->length > 0) {
        const float change = fix->length / measured;
        wanted->scale = viewer->stage.scene->placement.scale * change;
        wanted->ceiling_height = wanted->camera_height = 0;
        wanted->bounds = (sw_box){sw_scale(wanted->bounds.min, change), sw_scale(wanted->bounds.max, change)};
        viewer->wish = SW_WISH_REOPEN, viewer->tool = SW_TOOL_NONE;
    }
    sw_ui_numbers("m apart", &fix->length, 1);
    sw_ui_end_enable();
}

static void choose_bounds(sw_viewer *viewer) {
    sw_fix *fix = &viewer->fix;
    sw_ui_text("Drag the dots to bound the flights.", SW_DIM);
    if (sw_ui_numbers("from", &fix->bounds.min.x, 3)) move_bounds(fix);
    if (sw_ui_numbers("to", &fix->bounds.max.x, 3)) move_bounds(fix);
    if (sw_ui_button("Apply the bounds", 0)) move_bounds(fix), viewer->wish = SW_WISH_REOPEN;
    sw_ui_same_line(0);
    if (sw_ui_button("No bounds", 0)) fix->wanted.bounds = (sw_box){}, viewer->wish = SW_WISH_REOPEN;
}

void sw_fix_panel(sw_viewer *viewer) {
    sw_fix *fix = &viewer->fix;
    if (viewer->archive.corpus || !sw_ui_section("Fix the capture (f)", &fix->is_open)) return;
    if (!is_fixable(viewer)) {
        sw_ui_text("This scene is prepared already. View the capture that it came from, to fix that.",
                   SW_DIM);
        return;
    }
    choose_up(viewer);
    choose_scale(viewer);
    choose_bounds(viewer);
    if (sw_ui_text_field("##path", fix->path, sizeof fix->path)) fix->may_replace = false;
    sw_ui_same_line(0);
    sw_ui_enable(viewer->stage.scene->sdf && *fix->path);
    if (sw_ui_button(fix->may_replace ? "Replace" : "Save", 0)) viewer->wish = SW_WISH_SAVE;
    sw_ui_end_enable();
}

bool sw_fix_shows_bounds(const sw_viewer *viewer) { return viewer->fix.is_open && is_fixable(viewer); }

bool sw_fix_save(sw_viewer *viewer, sw_error *error) {
    sw_fix *fix = &viewer->fix;
    const sw_scene *scene = viewer->stage.scene;
    if (!scene->sdf) return sw_fail(error, SW_BAD_INPUT, "Nothing was saved, as there is no room to fly.");
    if (sw_is_folder(fix->path) || (sw_is_file(fix->path) && !sw_is_scene_file(fix->path)))
        return sw_fail(error, SW_SYSTEM, "%s exists and is not a prepared scene; choose another name.",
                       fix->path);
    if (sw_is_file(fix->path) && !fix->may_replace) {
        fix->may_replace = true;
        return sw_fail(error, SW_SYSTEM, "%s exists; press Replace, or choose another name.", fix->path);
    }
    fix->may_replace = false;
    sw_viewer_show_busy(viewer, "Saving the scene");
    if (!sw_scene_save(scene, fix->path, error)) return false;
    snprintf(viewer->notice, sizeof viewer->notice, "Saved %.900s, with %.0f m² to fly over.", fix->path,
             scene->navigable_area);
    return true;
}
