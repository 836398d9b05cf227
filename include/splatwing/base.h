// What every part of the library shares: geometry, errors, and control over long calls.
//
// Units are SI. World z is up. A body's x is forward, y left and z up.
// A call that can fail returns false or nullptr and fills its last argument, an sw_error.
// The library never prints, exits or keeps global state. Destroy functions accept nullptr.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct sw_vec3 {
    float x, y, z;
} sw_vec3;

// A unit quaternion that turns local axes into world axes.
typedef struct sw_quat {
    float x, y, z, w;
} sw_quat;

typedef struct sw_pose {
    sw_vec3 position; // m
    sw_quat orientation;
} sw_pose;

typedef struct sw_box {
    sw_vec3 min, max; // m
} sw_box;

typedef enum sw_status : int {
    SW_OK,
    SW_BAD_ARGUMENT, // a setting is out of range
    SW_BAD_INPUT,    // a file is foreign, damaged or too large, or a scene cannot be flown
    SW_SYSTEM,       // a file cannot be opened, read or written
    SW_NO_MEMORY,
    SW_DEVICE,    // the GPU is missing or has failed
    SW_CANCELLED, // the progress callback asked to stop
} sw_status;

typedef struct sw_error {
    sw_status status;
    char message[1024]; // a sentence for the user: the file, the cause and what to do
} sw_error;

// What random numbers are drawn for. It keeps, for one, a benchmark from replaying a corpus's routes.
// The numbers are part of the data formats.
typedef enum sw_purpose : int {
    SW_PURPOSE_WORLD = 1,
    SW_PURPOSE_CORPUS = 2,
    SW_PURPOSE_BENCHMARK = 3,
    SW_PURPOSE_TRAINING = 4,
} sw_purpose;

// How a long call may use the machine. All zero means every core and no reports.
typedef struct sw_work {
    int threads; // 0: one for each core. Results never depend on it.
    // Called on the calling thread. A total of 0 means unknown. Return false to cancel the call.
    bool (*progress)(void *user, const char *stage, size_t done, size_t total);
    void *user;
    // Told, likewise, of what is probably wrong but does not stop the call. May be nullptr.
    void (*warn)(void *user, const char *sentence);
} sw_work;

const char *sw_version(void);
