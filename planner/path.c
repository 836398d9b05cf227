#include "planner/path.h"

#include "core/maths.h"

float sw_path_length(const sw_path *path) {
    double length = 0;
    for (size_t i = 1; i < path->count; i++) length += sw_distance(path->points[i - 1], path->points[i]);
    return (float)length;
}

bool sw_path_resample(sw_path *path, sw_error *error) {
    const float length = sw_path_length(path);
    const size_t segments = (size_t)sw_max(2, ceilf(length / SW_PATH_SPACING));
    sw_vec3 *even = SW_NEW(sw_vec3, segments + 1, error);
    if (!even) return false;
    const sw_vec3 *from = path->points, *last = path->points + path->count - 1;
    double passed = 0; // m, up to `from`
    for (size_t i = 0; i < segments; i++) {
        const double wanted = (double)length * (double)i / (double)segments;
        while (from + 1 < last && passed + sw_distance(from[0], from[1]) < wanted)
            passed += sw_distance(from[0], from[1]), from++;
        even[i] = sw_add_scaled(from[0], sw_unit(sw_sub(from[1], from[0])), (float)(wanted - passed));
    }
    even[segments] = *last;
    free(path->points);
    *path = (sw_path){segments + 1, even};
    return true;
}
