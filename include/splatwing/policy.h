// A policy: what it needs, what it is shown, and how it answers. See docs/policies.md.
//
// This header stands alone and is plain C99 or C++, so any compiler can build a policy from it. A compiled
// policy is a shared library that defines sw_policy_open, and links to nothing of Splatwing's.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SW_POLICY_VERSION = 1 };

// What a policy may ask to be shown. Whatever it leaves out is neither drawn nor sent.
enum {
    SW_INPUT_STATE = 1,
    SW_INPUT_RGB = 2,
    SW_INPUT_GOAL_RGB = 4,
    SW_INPUT_DEPTH = 8,
};

enum { SW_ANSWER_COMMANDS, SW_ANSWER_WAYPOINTS };

enum {
    SW_STATE_FLOATS = 13,  // velocity (3), angular velocity (3), vector to the goal (3), orientation (4)
    SW_COMMAND_FLOATS = 4, // forward, left and up in m/s, and the yaw rate in rad/s
    SW_WAYPOINT_FLOATS = 3 // forward, left and up in m from where the drone was asked
};

// Zero gives each field's default.
typedef struct sw_needs {
    uint32_t inputs;        // SW_INPUT_* together
    int32_t width, height;  // px; default: the camera's
    int32_t history;        // frames in `rgb_history`; default: none
    int32_t history_stride; // control steps between them; default: the frames at which it was asked
    int32_t noise;          // floats of `noise`
    int32_t memory;         // floats of `memory`
    int32_t answer;         // SW_ANSWER_*; both are in the body frame, levelled to the horizon
    int32_t chunk;          // commands or waypoints in one answer; default 1
    int32_t flown;          // how many commands are flown before it is asked again; default: all
    float interval;         // s between commands; default: one control step
    float rate;             // Hz at which it is asked; default: by `flown`, and 5 for waypoints
    int32_t max_batch;      // episodes in one call; default: any number
} sw_needs;

// One question about `count` episodes. Each array has a row for each, and is NULL unless it was asked for.
// The arrays are overwritten once the answer is given.
typedef struct sw_batch {
    int32_t count;
    int32_t lanes;         // the same in every batch
    int32_t width, height; // px

    const int32_t *lane;        // below `lanes`, and the episode's own until it ends: keep state by it
    const uint8_t *reset;       // 1 where a new episode has taken the lane
    const int32_t *step;        // control steps flown, of 20 ms each
    const uint64_t *seed;       // the episode's, for a policy that draws random numbers
    const float *goal_mask;     // (2) 1 where the goal vector is given, and 1 where the goal picture is
    const float *state;         // (13)
    const uint8_t *rgb;         // (height, width, 3)
    const uint8_t *rgb_history; // (history, height, width, 3) the oldest first, and the present last
    const uint8_t *goal_rgb;    // (height, width, 3)
    const float *depth;         // (height, width) m; 0 where nothing is seen
    const float *noise;         // (noise) standard normal, drawn from the episode and the step

    float *memory; // (memory) as the policy left it at this episode's last question; zero at a reset
    float *action; // (chunk, 4) commands or (chunk, 3) waypoints, to be filled
} sw_batch;

typedef struct sw_policy {
    int32_t version; // SW_POLICY_VERSION
    sw_needs needs;
    const char *corpus; // the text of its training corpus's manifest.json, or NULL
    void *self;
    // Returns NULL, or a sentence that says what went wrong.
    const char *(*act)(void *self, const sw_batch *batch);
    void (*close)(void *self); // may be NULL
} sw_policy;

// What a compiled policy defines. It fills `policy`, which starts all zero. `argument` is the user's
// --policy-argument, or "". Returns NULL, or a sentence that says what went wrong.
__attribute__((visibility("default"))) const char *sw_policy_open(sw_policy *policy, const char *argument);

#ifdef __cplusplus
}
#endif
