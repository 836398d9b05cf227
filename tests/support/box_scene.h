// Scenes made of boxes, whose distances and shortest ways can be worked out by hand.
#pragma once

#include "splatwing/scene.h"

// An empty hall from the origin to `size`, with a floor, walls and a ceiling, and these solid boxes in it.
// Voxels are 0.1 m, with their faces on multiples of that. It has no splats. All that is 0.25 m clear and at
// most 2 m up is flyable, whether it is connected or not.
sw_scene *box_scene(sw_vec3 size, const sw_box *boxes, size_t count);
void box_scene_destroy(sw_scene *scene);

// The exact distance to the nearest of the boxes and the hall's faces.
float box_scene_distance(sw_vec3 size, const sw_box *boxes, size_t count, sw_vec3 point);
