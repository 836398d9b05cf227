// The built-in worlds, "builtin:indoor-N", "builtin:urban-N" and "builtin:forest-N", and the sets of them.
#pragma once

#include "splatwing/mesh.h"

// Goes up whenever a name would give other splats.
constexpr int SW_WORLDS_VERSION = 1;

constexpr size_t SW_WORLD_NAME_SIZE = 48; // bytes, enough for any

// "builtin:train", "builtin:val" and "builtin:test", then nullptr.
const char *sw_world_set(size_t index);

// Writes the name of a set's world. False past its last, and for anything but a set.
bool sw_world_in_set(const char *set, size_t index, char name[SW_WORLD_NAME_SIZE]);

typedef struct sw_sources {
    const char **name; // (count)
    size_t count;
} sw_sources;

// A copy of a list of scenes, in which each set is replaced by its worlds. Release it with free().
[[nodiscard]] sw_sources *sw_sources_expand(const char *const *given, size_t count, sw_error *error);

// A world's exact geometry, without its backdrop.
[[nodiscard]] sw_mesh *sw_world_mesh(const char *name, sw_error *error);
