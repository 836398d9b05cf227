// Small synthetic places made of flat splats, in metres with z up. A failure ends the test.
#pragma once

#include "prepare/scene.h"
#include "scenes/splats.h"

// A closed room from the origin to `size`, with splats `spacing` m apart. Its floor is (0.8, 0.6, 0.2) in
// colour, its ceiling white and its walls grey.
sw_splats *room_splats(sw_vec3 size, float spacing);

// Makes room for more splats, and returns the first.
sw_splat *add_splats(sw_splats *splats, size_t count);

// Adds the rectangle whose sides run `across` and `along` from `corner`.
void add_panel(sw_splats *splats, sw_vec3 corner, sw_vec3 across, sw_vec3 along, float spacing,
               sw_vec3 colour);

// Adds the six faces of a box, in blue.
void add_box(sw_splats *splats, sw_box box, float spacing);

// The shortest turn that takes +z to an axis.
sw_quat turn_to(sw_up axis);

// Turns the splats about the origin, view-dependent colour included, and scales them.
void move_splats(sw_splats *splats, sw_quat turn, float scale);

// The angle of a turn.
float degrees_of(sw_quat turn);

// Prepares the splats with the default options, and destroys them.
sw_scene *prepare_splats(sw_splats *splats);

// A closed room of 8 x 6 x 3 m. A partition at x = 4 has a full-height gap from y = 4 to the far wall, a
// pillar stands at (2, 3), and a table 0.8 m high at (6, 2).
sw_splats *furnished_room_splats(void);
static inline sw_scene *furnished_room(void) { return prepare_splats(furnished_room_splats()); }
