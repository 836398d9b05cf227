// SOG: splats as the pixels of WebP pictures. A streamed scene is several of these parts.
#pragma once

#include "scenes/formats/bundle.h"

// SOG files that make up one cloud.
typedef struct sw_sog_parts {
    struct sw_sog *part; // (count)
    size_t count, capacity;
    bool last_is_backdrop;
} sw_sog_parts;

// `path` is a meta.json or a zip.
[[nodiscard]] bool sw_sog_add(sw_sog_parts *parts, const char *path, sw_error *error);
void sw_sog_close(sw_sog_parts *parts);

// `name` stands for the whole scene in messages.
[[nodiscard]] sw_splats *sw_sog_decode(const sw_sog_parts *parts, const char *name, const sw_work *work,
                                       sw_error *error);
[[nodiscard]] bool sw_sog_hash(const sw_sog_parts *parts, XXH3_state_t *hash, sw_error *error);
