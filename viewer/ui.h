// Dear ImGui, for C. It needs no OpenGL: a window or `paint.c` draws what it lays out.
// Lengths are in pixels. Text is shown as it is, never as a format.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "splatwing/image.h"

typedef struct sw_point {
    float x, y;
} sw_point;

typedef struct sw_rect {
    float left, top, width, height;
} sw_rect;

typedef struct sw_ink {
    uint8_t r, g, b, a;
} sw_ink;

// A TrueType file.
extern const uint8_t sw_font[];
extern const int sw_font_size;

// ---- Frames

void sw_ui_create(void);
void sw_ui_destroy(void);

// Once, before the first frame. `scale` is 1 on an ordinary screen.
void sw_ui_dress(float scale);

// In place of a window.
void sw_ui_set_size(int width, int height);

void sw_ui_begin_frame(void);
void sw_ui_end_frame(void);
sw_point sw_ui_size(void);
float sw_ui_em(void); // the font's height

typedef struct sw_corner {
    sw_point at, texel; // the latter from 0 to 1
    sw_ink ink;
} sw_corner;

// Its ink is multiplied by `image` if it has one, and else its opacity by the font's.
typedef struct sw_triangle {
    sw_corner corner[3];
    sw_rect clip;
    const sw_image *image;
    const uint8_t *font; // (font_size[1], font_size[0])
    int font_size[2];
} sw_triangle;

// The last frame, from back to front.
void sw_ui_each_triangle(void (*paint)(sw_image *target, const sw_triangle *triangle), sw_image *target);

// ---- Widgets. Those that return bool say whether the user changed or pressed them.

void sw_ui_begin_panel(const char *name, sw_rect place, bool is_bare);
void sw_ui_end_panel(void);
void sw_ui_same_line(float at);     // 0: right after the last widget
void sw_ui_enable(bool is_enabled); // until sw_ui_end_enable
void sw_ui_end_enable(void);
bool sw_ui_section(const char *title, bool *is_open); // returns `*is_open`
void sw_ui_text(const char *text, sw_ink ink);
bool sw_ui_button(const char *label, float width); // 0: as wide as its label
bool sw_ui_checkbox(const char *label, bool *value);
bool sw_ui_radio(const char *label, bool is_chosen);
bool sw_ui_text_field(const char *label, char *text, size_t size);
bool sw_ui_numbers(const char *label, float *values, int count);

// `names` ends with nullptr. With `any`, that stands first, for a value of -1.
bool sw_ui_choice(const char *label, int *value, const char *any, const char *const *names);

// A width of 0 is the usual one, and a negative one leaves so much free.
bool sw_ui_slider(const char *label, float *value, float low, float high, const char *format, float width);

// Whether the user is dragging the last widget.
bool sw_ui_is_held(void);

// A list that only asks for the rows in sight. It scrolls to `*chosen` if `reveal`.
bool sw_ui_list(size_t count, size_t *chosen, bool reveal, float height,
                sw_ink (*describe)(const void *user, size_t index, char *text, size_t size),
                const void *user);

// ---- Input

typedef struct sw_mouse {
    sw_point at, moved;
    float wheel;
    bool is_over;
    bool is_pressed, is_clicked, is_double_clicked; // the left button: now down; now up with no drag; twice
    bool is_held[2];                                // left, and right or middle, since a press in the area
} sw_mouse;

// A part of the present panel that takes the mouse.
sw_mouse sw_ui_area(const char *name, sw_rect place);

// The rest of the present panel.
sw_rect sw_ui_room(void);

enum { SW_KEY_LEFT = 1, SW_KEY_RIGHT, SW_KEY_UP, SW_KEY_DOWN, SW_KEY_ESCAPE };

// These see nothing while a field is being typed in. `key` is one of the above, or a capital letter.
bool sw_ui_key_is_down(int key);
bool sw_ui_key_is_pressed(int key);

// The characters of this frame in order, and then 0.
int sw_ui_typed(int index);

// ---- Drawing in the present panel

void sw_ui_line(sw_point from, sw_point to, float thickness, sw_ink ink);
void sw_ui_disc(sw_point centre, float radius, sw_ink ink);
void sw_ui_box(sw_rect place, sw_ink ink);
void sw_ui_label(sw_point top_left, const char *text, sw_ink ink, float wrap); // `wrap` is a width, or 0
sw_point sw_ui_label_size(const char *text, float wrap);

// The image must last until the frame is shown.
void sw_ui_image(sw_rect place, const sw_image *image);

#ifdef __cplusplus
}
#endif
