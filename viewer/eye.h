// The viewer's cameras.
#pragma once

#include "viewer/take.h"
#include "viewer/ui.h"
#include "viewer/view.h"

// One pinhole view, in the pixels of the screen.
typedef struct sw_gaze {
    sw_pose pose; // it looks along x, with z up
    float focal;  // px
    float near;   // m
    sw_rect frame;
    sw_point centre; // of the optical axis
} sw_gaze;

// The result's x and y are on the screen, and its z is the depth in m.
sw_vec3 sw_gaze_project(const sw_gaze *gaze, sw_vec3 world);

// The way through a point of the screen, as long as it takes to gain 1 m of depth.
sw_vec3 sw_gaze_ray(const sw_gaze *gaze, sw_point point);

typedef struct sw_eye {
    sw_follow follow;
    sw_vec3 target;       // m: what the orbit turns about, and the view from the top centres on
    float distance;       // m from it
    float yaw, pitch;     // rad; a positive pitch looks down
    float chase_distance; // in hull radii
} sw_eye;

// Moves the target and the distance, so that the box fills the view.
void sw_eye_frame(sw_eye *eye, sw_box box);

// Makes it orbit `target` from where `position` is.
void sw_eye_place(sw_eye *eye, sw_vec3 position, sw_vec3 target);

// With no flight, the cameras that follow the drone orbit instead. Insets hide `covered` px at the right.
sw_gaze sw_eye_gaze(const sw_eye *eye, const sw_take *take, size_t row, sw_rect frame, float covered);

static inline bool sw_eye_follows(const sw_eye *eye, const sw_take *take) {
    return take->count && (eye->follow == SW_FOLLOW_CHASE || eye->follow == SW_FOLLOW_ONBOARD);
}
