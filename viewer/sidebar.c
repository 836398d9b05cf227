// The panel at the window's left.
#include "viewer/viewer.h"

#include <stdio.h>

enum { FLIGHTS, VIEW, KEYS };

static sw_ink describe(const void *user, size_t index, char *text, size_t size) {
    const sw_archive *archive = user;
    const sw_entry *entry = &archive->entries[archive->listed[index]];
    snprintf(text, size, " %d  %s  %.1f s  %s  %s", entry->trajectory, sw_outcome_names[entry->outcome],
             entry->seconds, entry->row ? sw_mode_names[entry->row->mode] : "",
             archive->corpus->scene_count > 1 ? archive->scene_names[entry->scene] : "");
    return sw_outcome_ink(entry->outcome);
}

static bool choose_sieve(sw_archive *archive) {
    sw_sieve *sieve = &archive->sieve;
    int ending = sieve->outcome == SW_ANY ? SW_ANY : sieve->outcome - SW_SUCCESS; // no flight ends flying
    bool is_changed = sw_ui_choice("Outcome", &ending, "any", sw_outcome_names + SW_SUCCESS);
    sieve->outcome = ending == SW_ANY ? SW_ANY : ending + SW_SUCCESS;
    if (archive->results.run) is_changed |= sw_ui_choice("Mode", &sieve->mode, "any", sw_mode_names);
    if (archive->corpus->scene_count > 1)
        is_changed |= sw_ui_choice("Scene", &sieve->scene, "any", archive->scene_names);
    return is_changed;
}

static void list_flights(sw_viewer *viewer, float height) {
    sw_archive *archive = &viewer->archive;
    if (choose_sieve(archive)) sw_archive_sift(archive), viewer->reveals = true;
    size_t low = 0;
    for (size_t high = archive->listed_count; low < high;) {
        const size_t middle = (low + high) / 2;
        archive->listed[middle] < viewer->chosen ? (low = middle + 1) : (high = middle);
    }
    const bool is_listed = low < archive->listed_count && archive->listed[low] == viewer->chosen;
    size_t line = is_listed ? low : SIZE_MAX;
    if (sw_ui_list(archive->listed_count, &line, viewer->reveals && is_listed, height, describe, archive))
        viewer->chosen = archive->listed[line], viewer->wish = SW_WISH_ENTRY;
    viewer->reveals = false;
    sw_ui_text(SW_SAY("%zu of %zu flights", archive->listed_count, archive->count), SW_DIM);
}

static void offer_flights(sw_viewer *viewer) {
    sw_ui_enable(viewer->stage.task);
    if (!viewer->archive.corpus && sw_ui_button("Next episode (n)", -1)) sw_controls_press(viewer, 'n');
    if (sw_ui_button("Start and goal (g)", 0)) sw_controls_press(viewer, 'g');
    sw_ui_same_line(0);
    if (sw_ui_button("Fly it (m)", -1)) sw_controls_press(viewer, 'm');
    sw_ui_end_enable();
}

static void choose_view(sw_viewer *viewer) {
    const sw_stage *stage = &viewer->stage;
    const float low = sw_min(stage->box.min.z, stage->ground) - 0.5f, high = stage->box.max.z + 2;
    sw_ui_choice("Camera (c)", (int *)&viewer->eye.follow, nullptr, sw_follow_names);
    sw_ui_choice("Show (1-3)", (int *)&viewer->shows, nullptr, sw_shows_names);
    const sw_rig *rig = &viewer->take.sight.rig;
    const char *cameras[SW_COUNT(rig->name) + 1] = {};
    for (int i = 0; i < rig->count; i++) cameras[i] = rig->name[i];
    if (rig->count > 1 && sw_ui_choice("Insets", &viewer->insets.camera, nullptr, cameras))
        viewer->insets.is_drawn = false;

    const float column = 10.5f * sw_ui_em();
    sw_ui_enable(stage->scene->sdf);
    sw_ui_checkbox("SDF slice (4)", &viewer->shows_slice);
    sw_ui_same_line(column);
    viewer->shows_slice |= sw_ui_slider("##slice", &viewer->slice, low, high, "z %.2f m", -1);
    sw_ui_checkbox("Flyable space (5)", &viewer->shows_flyable);
    sw_ui_end_enable();
    sw_ui_checkbox("Cut away (x)", &viewer->is_cut);
    sw_ui_same_line(column);
    viewer->is_cut |= sw_ui_slider("##cut", &viewer->dragged_cut, low, high, "z %.2f m", -1);
    if (!sw_ui_is_held()) viewer->cut = viewer->dragged_cut; // a new cut takes seconds
    sw_ui_checkbox("Paths behind things (h)", &viewer->shows_hidden);
}

static void list_keys(void) {
    static const char *const KEY_LIST[][2] = {
        {"drag", "orbit; right button pans"},
        {"wheel", "zoom"},
        {"double click", "orbit about that point"},
        {"space", "play or pause"},
        {",  .", "step back, on"},
        {"b  e", "beginning, end"},
        {"n  p", "next flight, previous"},
        {"w a s d", "fly, after m"},
        {"arrows", "climb and turn"},
        {"r", "ruler"},
        {"shift q", "quit"},
    };
    for (size_t i = 0; i < SW_COUNT(KEY_LIST); i++) {
        sw_ui_text(KEY_LIST[i][0], SW_TEXT);
        sw_ui_same_line(7 * sw_ui_em());
        sw_ui_text(KEY_LIST[i][1], SW_DIM);
    }
}

void sw_sidebar_panel(sw_viewer *viewer, sw_rect place) {
    sw_ui_begin_panel("sidebar", place, false);
    if (sw_ui_section("Flights", &viewer->is_open[FLIGHTS])) {
        if (viewer->archive.corpus)
            list_flights(viewer, sw_max(place.height - 40 * sw_ui_em(), 8 * sw_ui_em()));
        offer_flights(viewer);
    }
    if (sw_ui_section("View", &viewer->is_open[VIEW])) choose_view(viewer);
    sw_fix_panel(viewer);
    if (sw_ui_section("Keys", &viewer->is_open[KEYS])) list_keys();
    sw_ui_end_panel();
}
