// Bringing a capture into the world frame.
#pragma once

#include "prepare/photos.h"
#include "splatwing/scene.h"

// A capture, and what was found beside it.
typedef struct sw_capture {
    const char *name;     // for messages
    sw_import_def import; // resolved
    sw_photos photos;
    bool is_modelled; // a mesh or a built-in world: what hangs in the air is meant to
    bool keeps_axes;  // up is not looked for
    const char *mesh; // the file whose triangles are solid, or nullptr
} sw_capture;

static inline void sw_capture_release(sw_capture *capture) { sw_photos_release(&capture->photos); }

typedef struct sw_ceiling {
    float height; // m over the lowest floor; 0 if there is none
    float z;      // m, world frame
} sw_ceiling;

// Works out up, tilt and scale, and moves the splats by them. If up is unknown, it stays unstated and the
// axes stay as they are.
[[nodiscard]] bool sw_splats_place(sw_splats *splats, const sw_capture *capture, sw_placement *placement,
                                   sw_ceiling *ceiling, sw_error *error);

// A point of the capture's file, less the placement's origin, in the world frame.
sw_vec3 sw_place_point(const sw_placement *placement, sw_vec3 point);
