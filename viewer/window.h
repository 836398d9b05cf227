// The window. It is a module of its own, loaded on demand, so that nothing else needs OpenGL.
#pragma once

#include "viewer/ui.h"

// A gamepad's sticks, each from -1 to 1.
typedef struct sw_sticks {
    float forward, left, up, turn_left;
} sw_sticks;

typedef struct sw_window_calls {
    // After sw_ui_create. Returns nullptr, or the reason why there is no window.
    const char *(*open)(int width, int height);

    // Waits up to so many seconds for an event. False once the user has closed the window.
    bool (*listen)(double seconds, sw_sticks *sticks);

    // After sw_ui_end_frame.
    void (*show)(const char *title);
    void (*close)(void);
} sw_window_calls;
