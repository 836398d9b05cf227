// Pictures of a scene, for people to check it by.
#pragma once

#include "splatwing/image.h"
#include "splatwing/scene.h"

// A scene's lowest storey from straight above, with world x to the right and y upwards. All that is more
// than 1.6 m over the ground is cut away, and the flyable space is tinted green. Its image may be drawn on.
typedef struct sw_map {
    sw_image *image;
    float left, top; // m, world x and y of the image's top left corner
    float pixel;     // m along a pixel's side
} sw_map;

// In pixels from the top left corner, as the drawing calls take it.
typedef struct sw_map_point {
    float x, y;
} sw_map_point;

// `longest_side` is 16 to 4096 px.
[[nodiscard]] sw_map *sw_map_create(const sw_scene *scene, int longest_side, const sw_work *work,
                                    sw_error *error);
void sw_map_destroy(sw_map *map);

sw_map_point sw_map_locate(const sw_map *map, sw_vec3 world);

// Each storey's map, with a bar whose stripes are 1 m long, beside six views from flight height and over a
// view from the side. Dots of one colour mark a view and the place from which it was taken.
[[nodiscard]] sw_image *sw_scene_preview(const sw_scene *scene, const sw_work *work, sw_error *error);
