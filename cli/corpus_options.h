// What the commands that take a corpus and its scenes have in common.
#pragma once

#include "cli/command.h"
#include "splatwing/worlds.h"

// The operands after the first, with sets of worlds spelt out. Release the result with free().
[[nodiscard]] static inline sw_sources *sw_scene_operands(const sw_arguments *arguments, sw_error *error) {
    return sw_sources_expand(arguments->operands + 1, arguments->count - 1, error);
}

static inline sw_scene_places sw_options_places(const sw_sources *sources) {
    return (sw_scene_places){sources->name, sources->count, sw_options.import.mesh,
                             sw_options.import.capture_poses, sw_cache_folder()};
}

// The two options of a capture that a corpus cannot remember, since they are paths.
extern const sw_option_group sw_place_options;
