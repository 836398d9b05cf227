// Pictures of a corpus's first flights in one scene, for people to look at.
#pragma once

#include "splatwing/corpus.h"
#include "splatwing/image.h"

// The flights on the scene's map, each in its own colour, from a dot at its start to a ring at its goal.
[[nodiscard]] sw_image *sw_flight_map(const sw_corpus *corpus, size_t scene_number, const sw_scene *scene,
                                      size_t flights, const sw_work *work, sw_error *error);

// A row of the first camera's frames for each flight, evenly spread, behind a stripe of the flight's colour.
[[nodiscard]] sw_image *sw_frame_sheet(const sw_corpus *corpus, size_t scene_number, size_t flights,
                                       sw_error *error);
