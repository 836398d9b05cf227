// A capture as flat pieces of surface, from which its floors and walls can be told in any units.
#pragma once

#include "splatwing/splats.h"

typedef struct sw_facet {
    sw_vec3 centre, normal; // the normal has either sign
} sw_facet;

// Positions are in cells from the capture's middle.
typedef struct sw_facets {
    sw_vec3 middle; // in the capture's units
    float cell;     // likewise
    int side;       // cells across the ball that is looked at
    size_t count, points;
    sw_facet *facet; // (count) one for each cell whose splats lie in a plane
    sw_facet *point; // (points) a sample of the splats, each with its cell's normal, or zero
    size_t needles, discs;
    sw_vec3 *needle; // (needles) the long axes of the sample's long splats
    sw_vec3 *disc;   // (discs) the normals of its flat ones
} sw_facets;

[[nodiscard]] bool sw_facets_find(const sw_splats *splats, sw_facets *facets, sw_error *error);
void sw_facets_release(sw_facets *facets);

// The direction near `guess` that floors face and walls run along; `guess` itself if there are too few.
sw_vec3 sw_facets_level(const sw_facets *facets, sw_vec3 guess);

// Up by the geometry alone, or zero if that leaves doubt.
[[nodiscard]] bool sw_facets_find_up(const sw_facets *facets, sw_vec3 *up, sw_error *error);

constexpr int SW_MAX_PLANES = 16;

// The large planes across a direction: floors and ceilings, if it is up.
typedef struct sw_planes {
    int count;
    float height[SW_MAX_PLANES]; // the capture's units along the direction, the lowest first
    int area;                    // cells of the largest
    float lean;                  // -1..1: how much more stands just over them than hangs just under them
    float ceiling;               // the capture's units from the lowest to the next that covers it, or 0
} sw_planes;

[[nodiscard]] bool sw_facets_find_planes(const sw_facets *facets, sw_vec3 up, sw_planes *planes,
                                         sw_error *error);
