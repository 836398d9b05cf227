// One sitting at the viewer: all its state, and the files that work on it.
//
// A frame never does long work. It leaves a wish, which is granted between frames.
#pragma once

#include "viewer/archive.h"
#include "viewer/insets.h"
#include "viewer/window.h"

#include <stdio.h>

typedef enum sw_wish : int {
    SW_WISH_NOTHING,
    SW_WISH_ENTRY,   // the archive's `chosen`
    SW_WISH_EPISODE, // of number `episode`
    SW_WISH_ROUTE,   // between the two `picked` points
    SW_WISH_STICKS,  // for the user to fly
    SW_WISH_REOPEN,  // by the fix's options
    SW_WISH_SAVE,
} sw_wish;

// What a click in the picture is for.
typedef enum sw_tool : int { SW_TOOL_NONE, SW_TOOL_ROUTE, SW_TOOL_RULER } sw_tool;

typedef struct sw_fix {
    bool is_open;
    sw_import_def import; // that the scene on show was opened with...
    sw_import_def wanted; // ...and that the next will be
    sw_box bounds;        // as they are being dragged
    bool bounds_are_moved;
    int handle;   // the face of the bounds that is held, or SW_ANY
    float length; // m that the ruler should read
    char path[SW_PATH_SIZE];
    bool may_replace; // the user has been told that `path` exists
} sw_fix;

typedef struct sw_viewer {
    const sw_view_def *def;
    const sw_work *caller;
    sw_work work;                  // keeps the window alive during long work
    const sw_window_calls *window; // or nullptr
    bool is_closed, has_failed;
    sw_error failure;

    sw_wish wish;
    double wished_at, shown_at, stirred_at; // s: when the last wish, frame and event came
    char notice[sizeof(sw_error){}.message];

    sw_archive archive;
    size_t chosen; // an entry
    bool reveals;  // the list scrolls to it
    int scene;     // the archive's that is on stage
    sw_stage stage;

    sw_take take;
    int episode;
    bool is_piloted, is_live; // by the user; by a policy, right now
    bool policy_has_fallen;
    sw_sticks sticks;
    float time; // s
    float pace; // s for each real one
    bool is_playing;

    sw_eye eye;
    sw_shows shows;
    bool shows_flyable, shows_slice, shows_hidden, is_cut;
    float ground, slice, cut, dragged_cut; // m, world z
    sw_picture picture;
    sw_insets insets;

    sw_tool tool;
    int picked_count;
    sw_vec3 picked[2];
    sw_fix fix;
    bool is_open[3]; // the sidebar's other sections

    int moving_frames;
    double moving_seconds, moving_pixels;
} sw_viewer;

constexpr sw_ink SW_TEXT = {235, 237, 240, 255};
constexpr sw_ink SW_DIM = {150, 156, 166, 255};
constexpr sw_ink SW_SHADE = {14, 16, 20, 200};
constexpr sw_ink SW_REFERENCE = {70, 200, 255, 255};
constexpr sw_ink SW_FLOWN = {255, 175, 40, 255};
constexpr sw_ink SW_GOOD = {90, 225, 130, 255};
constexpr sw_ink SW_BAD = {255, 85, 85, 255};

// Indexed by sw_outcome or SW_FAULT.
static inline sw_ink sw_outcome_ink(int outcome) {
    return outcome == SW_FLYING      ? SW_TEXT
           : outcome == SW_SUCCESS   ? SW_GOOD
           : outcome == SW_COLLISION ? SW_BAD
                                     : SW_FLOWN;
}

// The row that is on show. There must be a flight.
static inline size_t sw_viewer_row(const sw_viewer *viewer) {
    return sw_min_size((size_t)(viewer->time * SW_CONTROL_RATE + 0.01f), viewer->take.count - 1);
}

// The notice stays until the next wish, or Esc.
static inline void sw_viewer_tell(sw_viewer *viewer, const char *notice) {
    snprintf(viewer->notice, sizeof viewer->notice, "%s", notice);
}

// Formats into a string that lasts to the end of the block.
#define SW_SAY(...) sw_say((char[512]){}, __VA_ARGS__)
[[gnu::format(printf, 2, 3)]] const char *sw_say(char text[static 512], const char *format, ...);

// ---- frame.c

// Lays out one frame. With a window it also takes input, moves time on and shows the frame.
[[nodiscard]] bool sw_viewer_frame(sw_viewer *viewer, sw_error *error);

// Shows only this message, and leaves the scene and the flight alone.
void sw_viewer_show_busy(sw_viewer *viewer, const char *message);

// ---- wishes.c

// Opens what the definition names, and leaves a wish for its first flight.
[[nodiscard]] bool sw_viewer_open(sw_viewer *viewer, sw_error *error);
[[nodiscard]] bool sw_viewer_grant(sw_viewer *viewer, sw_error *error);

// ---- live.c: has the contender fly the take, which is at its first row

[[nodiscard]] bool sw_live_fly(sw_viewer *viewer, sw_error *error);

// ---- controls.c

void sw_controls_keys(sw_viewer *viewer);
void sw_controls_mouse(sw_viewer *viewer, sw_mouse mouse);

// Does what a typed key does.
void sw_controls_press(sw_viewer *viewer, int key);

// Moves the flight on, by the keys and the sticks if the user flies it.
[[nodiscard]] bool sw_controls_play(sw_viewer *viewer, float seconds, sw_error *error);

// ---- fix.c

void sw_fix_reset(sw_viewer *viewer);
void sw_fix_panel(sw_viewer *viewer);
bool sw_fix_shows_bounds(const sw_viewer *viewer);

// The middle of a face of the bounds, from 0 to 5.
sw_vec3 sw_fix_handle(const sw_fix *fix, int handle);

// True if the mouse is busy with the bounds.
bool sw_fix_drag(sw_viewer *viewer, sw_mouse mouse);
[[nodiscard]] bool sw_fix_save(sw_viewer *viewer, sw_error *error);

// ---- marks.c, plots.c and sidebar.c

void sw_marks_draw(const sw_viewer *viewer);
void sw_plots_panel(sw_viewer *viewer, sw_rect place);
void sw_sidebar_panel(sw_viewer *viewer, sw_rect place);
