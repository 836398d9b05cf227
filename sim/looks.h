// What moving obstacles look like: people, delivery robots, drones and balloons.
#pragma once

#include "splatwing/sim.h"

typedef struct sw_look {
    float radius, height; // m, of the capsule round it
    float speed;          // m/s, its usual one
    bool flies;           // else it stands on the ground
} sw_look;

// `look` is below SW_LOOKS.
sw_look sw_look_of(int look);

// About the capsule's centre, facing along x.
[[nodiscard]] sw_splats *sw_look_splats(int look, sw_error *error);
