// What the report shows of one scene: its maps, every flight's track, and film strips of failures.
#pragma once

#include "benchmark/score.h"
#include "prepare/preview.h"

typedef struct sw_gallery {
    const sw_scene *scene;
    sw_storeys storeys;
    sw_map *map[SW_MAX_STOREYS];
    json_t *json; // "maps", "flights" and "strips", as report.html reads them
} sw_gallery;

[[nodiscard]] bool sw_gallery_begin(sw_gallery *gallery, const sw_scene *scene, const sw_work *work,
                                    sw_error *error);
void sw_gallery_end(sw_gallery *gallery);

void sw_gallery_add_track(sw_gallery *gallery, sw_job job, const sw_row *row, const sw_flight *flight);

// Draws the flight's onboard view at a few times, the last just before its end.
[[nodiscard]] bool sw_gallery_add_strip(sw_gallery *gallery, sw_venue *venue, sw_job job, const sw_row *row,
                                        const sw_flight *flight, const sw_work *work, sw_error *error);
