// Splats must be narrow along a facet's edges, or they would spill over what lies beyond. But where a facet
// and all around it are of one colour and in one plane, as on most walls, spilling does no harm.
#include "core/random.h"
#include "scenes/meshes/facets.h"

#include <string.h>

constexpr float SAME_PLANE = 0.97f; // the cosine between two normals

// What the facets that meet at a position have in common.
typedef struct junction {
    uint64_t name;       // of the position; 0 for an empty slot
    uint32_t first;      // facet
    uint32_t open_edges; // a sum in which each edge that two triangles share cancels
    float room;          // the size of the smallest facet; 0 unless they are all alike
} junction;

typedef struct junctions {
    junction *slot;
    size_t slots;
} junctions;

static uint64_t name_of(sw_vec3 position) {
    uint32_t bits[3];
    memcpy(bits, (float[]){position.x + 0, position.y + 0, position.z + 0}, sizeof bits); // -0 becomes 0
    return sw_random_branch((sw_random){(uint64_t)bits[0] << 32 | bits[1]}, bits[2]).state | 1;
}

static junction *find_junction(const junctions *table, uint64_t name) {
    size_t at = name / 2 % table->slots;
    while (table->slot[at].name && table->slot[at].name != name) at = (at + 1) % table->slots;
    return &table->slot[at];
}

static bool are_alike(const sw_mesh *mesh, const sw_facet *a, const sw_facet *b) {
    const float cosine =
        sw_dot(sw_unit(sw_triangle_area(mesh, a->triangle)), sw_unit(sw_triangle_area(mesh, b->triangle)));
    return fabsf(cosine) > SAME_PLANE &&
           sw_distance(sw_from_rgb(a->colour), sw_from_rgb(b->colour)) < SW_SAME_COLOUR;
}

static void join_triangle(const junctions *table, const sw_mesh *mesh, const sw_facet *facets, size_t number,
                          size_t triangle) {
    const sw_facet *facet = &facets[number];
    const float room = facet->is_plain ? sqrtf(2 * sw_length(sw_triangle_area(mesh, triangle))) : 0;
    uint64_t name[3];
    for (int i = 0; i < 3; i++) name[i] = name_of(mesh->vertex[mesh->triangle[triangle][i]]);
    for (int i = 0; i < 3; i++) {
        junction *here = find_junction(table, name[i]);
        if (!here->name) *here = (junction){name[i], number, .room = room};
        here->open_edges ^= (name[(i + 1) % 3] ^ name[(i + 2) % 3]) >> 32;
        if (here->room > 0)
            here->room = are_alike(mesh, facet, &facets[here->first]) ? sw_min(here->room, room) : 0;
    }
}

bool sw_find_calm_facets(const sw_mesh *mesh, sw_facet *facets, size_t count, sw_error *error) {
    const size_t slots = sw_min_size(mesh->vertex_count, 3 * mesh->triangle_count) * 3 / 2 + 1;
    SW_AUTO_FREE junction *slot = SW_NEW(junction, slots, error);
    if (!slot) return false;
    const junctions table = {slot, slots};
    for (size_t i = 0; i < count; i++)
        for (size_t half = 0; half <= facets[i].is_pair; half++)
            join_triangle(&table, mesh, facets, i, facets[i].triangle + half);
    for (sw_facet *facet = facets; facet < facets + count; facet++) {
        facet->calm = facet->is_plain ? INFINITY : 0;
        for (int i = 0; facet->calm > 0 && i < (facet->is_pair ? 6 : 3); i++) {
            const junction *corner =
                find_junction(&table, name_of(mesh->vertex[mesh->triangle[facet->triangle + i / 3][i % 3]]));
            facet->calm = corner->open_edges ? 0 : sw_min(facet->calm, corner->room);
        }
    }
    return true;
}
