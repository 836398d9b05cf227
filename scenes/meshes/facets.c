#include "scenes/meshes/facets.h"

// A pair's fourth corner may lie this share of its shortest side away from a parallelogram's.
constexpr float MOST_SKEW = 0.35f;

static sw_vec3 corner_of(const sw_mesh *mesh, size_t triangle, int corner) {
    return mesh->vertex[mesh->triangle[triangle][corner % 3]];
}

sw_vec3 sw_triangle_area(const sw_mesh *mesh, size_t triangle) {
    const sw_vec3 first = corner_of(mesh, triangle, 0);
    return sw_scale(
        sw_cross(sw_sub(corner_of(mesh, triangle, 1), first), sw_sub(corner_of(mesh, triangle, 2), first)),
        0.5f);
}

// The one corner of a triangle that `other` lacks, or -1. Files repeat vertices, so positions decide.
static int own_corner(const sw_mesh *mesh, size_t triangle, size_t other) {
    int own = -1, count = 0;
    for (int i = 0; i < 3; i++) {
        bool is_shared = false;
        for (int j = 0; j < 3; j++) {
            const sw_vec3 a = corner_of(mesh, triangle, i), b = corner_of(mesh, other, j);
            is_shared |= a.x == b.x && a.y == b.y && a.z == b.z;
        }
        if (!is_shared) own = i, count++;
    }
    return count == 1 ? own : -1;
}

static bool pair_with_next(const sw_mesh *mesh, float bend, sw_facet *facet) {
    const size_t first = facet->triangle;
    const int apex = own_corner(mesh, first, first + 1), opposite = own_corner(mesh, first + 1, first);
    if (apex < 0 || opposite < 0) return false;
    const sw_vec3 from = corner_of(mesh, first, apex), u = sw_sub(corner_of(mesh, first, apex + 1), from),
                  v = sw_sub(corner_of(mesh, first, apex + 2), from);
    const sw_vec3 skew = sw_sub(sw_sub(corner_of(mesh, first + 1, opposite), from), sw_add(u, v));
    facet->apex = apex;
    return sw_length(skew) <= MOST_SKEW * sw_min(sw_length(u), sw_length(v)) &&
           fabsf(sw_dot(skew, sw_unit(sw_cross(u, v)))) <= bend;
}

static int sharpest_corner(const sw_mesh *mesh, size_t triangle) {
    float side[3];
    for (int i = 0; i < 3; i++)
        side[i] = sw_distance(corner_of(mesh, triangle, i + 1), corner_of(mesh, triangle, i + 2));
    return side[0] <= side[1] && side[0] <= side[2] ? 0 : side[1] <= side[2] ? 1 : 2;
}

size_t sw_find_facets(const sw_coloured_mesh *coloured, float bend, sw_facet *facets) {
    const sw_mesh *mesh = coloured->mesh;
    size_t count = 0, triangle = 0;
    for (size_t coating = 0; coating < coloured->coating_count; coating++)
        for (const size_t end = coloured->coating[coating].end; triangle < end; triangle++) {
            if (!isnormal(sw_length(sw_triangle_area(mesh, triangle)))) continue;
            sw_facet facet = {triangle, coating};
            facet.is_pair = triangle + 1 < end && pair_with_next(mesh, bend, &facet);
            if (!facet.is_pair) facet.apex = sharpest_corner(mesh, triangle);
            facets[count++] = facet;
            triangle += facet.is_pair;
        }
    return count;
}

// A triangle that gets a single splat is given as the parallelogram that spreads as it does, about its
// centroid. As a patch with a repeated corner, it would leave holes at its other two.
static void shape_small_triangle(sw_vec3 apex, sw_vec3 left, sw_vec3 right, sw_vec3 corner[4]) {
    const sw_vec3 foot = sw_lerp(left, right, 0.5f), centroid = sw_lerp(foot, apex, 1.f / 3);
    for (int i = 0; i < 4; i++)
        corner[i] = sw_add_scaled(sw_add_scaled(centroid, sw_sub(right, left), i % 2 ? 0.35f : -0.35f),
                                  sw_sub(apex, foot), i / 2 ? 0.4f : -0.4f);
}

void sw_shape_patch(const sw_mesh *mesh, const sw_facet *facet, sw_patch *patch) {
    const size_t first = facet->triangle;
    const sw_vec3 apex = corner_of(mesh, first, facet->apex), left = corner_of(mesh, first, facet->apex + 1),
                  right = corner_of(mesh, first, facet->apex + 2);
    sw_vec3 *corner = patch->corner;
    if (facet->is_pair) {
        corner[0] = apex, corner[1] = left, corner[2] = right;
        corner[3] = corner_of(mesh, first + 1, own_corner(mesh, first + 1, first));
    } else if (sw_distance(apex, sw_lerp(left, right, 0.5f)) > patch->finest)
        corner[0] = left, corner[1] = right, corner[2] = corner[3] = apex;
    else
        shape_small_triangle(apex, left, right, corner);
    const sw_vec3 normal = sw_unit(sw_triangle_area(mesh, first));
    for (int i = 0; i < 4; i++) patch->normal[i] = normal;
}

static sw_facet_point locate_in_triangle(const sw_mesh *mesh, size_t triangle, sw_vec3 position) {
    sw_facet_point point = {mesh->triangle[triangle]};
    const sw_vec3 normal = sw_triangle_area(mesh, triangle);
    sw_vec3 to[3];
    for (int i = 0; i < 3; i++) to[i] = sw_sub(corner_of(mesh, triangle, i), position);
    for (int i = 0; i < 3; i++)
        point.weight[i] = sw_max(sw_dot(sw_cross(to[(i + 1) % 3], to[(i + 2) % 3]), normal), 0);
    const float sum = point.weight[0] + point.weight[1] + point.weight[2];
    for (int i = 0; i < 3; i++) point.weight[i] = isnormal(sum) ? point.weight[i] / sum : 1.f / 3;
    return point;
}

sw_facet_point sw_locate_in_facet(const sw_mesh *mesh, const sw_facet *facet, sw_vec3 position) {
    const sw_facet_point point = locate_in_triangle(mesh, facet->triangle, position);
    return facet->is_pair && point.weight[facet->apex] == 0
               ? locate_in_triangle(mesh, facet->triangle + 1, position)
               : point;
}
