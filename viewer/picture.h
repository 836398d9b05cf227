// The main picture: coarse while it changes, and refined band by band once it rests.
#pragma once

#include "viewer/eye.h"
#include "viewer/stage.h"

// All that decides the picture. It has no padding, as shots are compared by their bytes.
typedef struct sw_shot {
    sw_gaze gaze;
    sw_shows shows;
    int shows_flyable;
    float cut;   // m, world z over which nothing is drawn; or INFINITY
    float slice; // m, world z; or NaN
    float range; // m, the depth that the colours of SW_SHOWS_DEPTH end at
    float time;  // s, of the obstacles; 0 if there are none
    sw_obstacles obstacles;
} sw_shot;

typedef struct sw_canvas {
    sw_image image;
    float *depth; // (height, width) m; 0 where nothing is
    size_t capacity;
} sw_canvas;

[[nodiscard]] bool sw_canvas_resize(sw_canvas *canvas, int width, int height, sw_error *error);
void sw_canvas_end(sw_canvas *canvas);

// All zero is none.
typedef struct sw_picture {
    sw_shot shot;
    sw_canvas shown, next;
    int rows_refined; // of `next`
    bool is_sharp;
    bool is_new;       // drawn in this frame, for a new shot
    double changed_at; // s
    float pixels;      // that there is time for in a frame
} sw_picture;

// Draws a new shot at `pixels`, or refines the last one by a band. With no hurry, it draws it sharp at once.
[[nodiscard]] bool sw_picture_update(sw_picture *picture, sw_stage *stage, const sw_shot *shot,
                                     bool is_hurried, sw_error *error);

// Tells it how long the last frame took in all, so that it can choose the next one's size.
void sw_picture_pace(sw_picture *picture, double seconds);
void sw_picture_end(sw_picture *picture);

// m at a point of the screen; 0 where nothing is.
float sw_picture_depth(const sw_picture *picture, sw_point point);
