// The path is an elastic rod under a tension of 1. It resists bending, solids and the airspace's edge push it
// away, and a spring draws it to the pilot's height. Damped Newton steps let it come to rest.
#include "planner/smooth.h"

constexpr double BENDING = 0.3;       // m^2
constexpr float GAP_SPRING = 12;      // 1/m^2
constexpr float SAFETY_SPRING = 2000; // 1/m^2
constexpr float DEPTH_SPRING = 150;   // 1/m^2
constexpr float LANE_SPRING = 100;    // 1/m^2
constexpr float HEIGHT_SPRING = 1.5f; // 1/m^2
constexpr float LONGEST_MOVE = 0.06f; // m in one step, far less than any obstacle
constexpr float SLOPE_SPAN = 0.08f;   // m either side of a point
constexpr int STEPS_PER_ROUND = 12;

// 1/m^2, for each round. Little damping straightens long stretches quickly; more lets contacts settle.
static const float DAMPING[] = {0.3f, 1, 4};

// A row of a symmetric system with five diagonals, for the move of one point. Each axis has its own.
typedef struct row {
    double diagonal[3], next[3], after_next;
    double force[3];
} row;

// Unlike the exact gradient, it passes smoothly through zero in the middle of a gap.
static sw_vec3 wide_gradient(const sw_sdf *sdf, sw_vec3 point) {
    static const sw_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sw_vec3 gradient = {};
    for (int i = 0; i < 3; i++) {
        const float rise = sw_sdf_distance(sdf, sw_add_scaled(point, axes[i], SLOPE_SPAN)) -
                           sw_sdf_distance(sdf, sw_add_scaled(point, axes[i], -SLOPE_SPAN));
        gradient = sw_add_scaled(gradient, axes[i], rise / (2 * SLOPE_SPAN));
    }
    return gradient;
}

// The surroundings' push on a point, across the path, with a bound on how fast it changes.
static row surroundings(const sw_trip *trip, sw_vec3 point, sw_vec3 tangent) {
    const sw_shortfall lack = sw_trip_shortfall(trip, point);
    const struct {
        const sw_sdf *field;
        float spring, lack;
    } walls[] = {{trip->airspace->sdf, GAP_SPRING, lack.gap},
                 {trip->airspace->sdf, SAFETY_SPRING, lack.safety},
                 {trip->airspace->depth, DEPTH_SPRING, lack.depth}};
    sw_vec3 force = {0, 0, HEIGHT_SPRING * lack.height};
    float stiffness = 0;
    for (size_t i = 0; i < SW_COUNT(walls); i++) {
        if (walls[i].lack <= 0) continue;
        force = sw_add_scaled(force, wide_gradient(walls[i].field, point), walls[i].spring * walls[i].lack);
        stiffness += walls[i].spring * (1 + walls[i].lack / SLOPE_SPAN);
    }
    if (sw_dot(lack.lanes, lack.lanes) > 0)
        force = sw_add_scaled(force, lack.lanes, LANE_SPRING), stiffness += LANE_SPRING;
    force = sw_add_scaled(force, tangent, -sw_dot(force, tangent));
    return (row){.diagonal = {stiffness, stiffness, stiffness + HEIGHT_SPRING},
                 .force = {force.x, force.y, force.z}};
}

// The second difference. It is zero at the ends, which may point anywhere.
static sw_vec3 kink(const sw_path *path, size_t i) {
    if (i == 0 || i + 1 == path->count) return (sw_vec3){};
    return sw_add(sw_sub(path->points[i - 1], path->points[i]), sw_sub(path->points[i + 1], path->points[i]));
}

// Fills the rows of the inner points.
static void assemble(const sw_trip *trip, const sw_path *path, float damping, row *rows) {
    const size_t last = path->count - 1;
    const double spacing = sw_path_length(path) / (double)last;
    const double tension = 1 / (spacing * spacing), bending = BENDING * tension * tension;
    for (size_t i = 1; i < last; i++) {
        row *r = &rows[i];
        *r = surroundings(trip, path->points[i], sw_unit(sw_sub(path->points[i + 1], path->points[i - 1])));
        for (int axis = 0; axis < 3; axis++) {
            r->diagonal[axis] += damping + 2 * tension + (4 + (i > 1) + (i + 1 < last)) * bending;
            r->next[axis] = -tension - 4 * bending;
        }
        r->after_next = bending;
        const sw_vec3 here = kink(path, i),
                      wiggle = sw_add_scaled(sw_add(kink(path, i - 1), kink(path, i + 1)), here, -2);
        r->force[0] += tension * here.x - bending * wiggle.x;
        r->force[1] += tension * here.y - bending * wiggle.y;
        r->force[2] += tension * here.z - bending * wiggle.z;
    }
}

// Gaussian elimination. Each row's force becomes its point's move.
static void solve(row *rows, size_t count, int axis) {
    for (size_t i = 0; i + 1 < count; i++) {
        const row *pivot = &rows[i];
        const double near = pivot->next[axis] / pivot->diagonal[axis],
                     far = pivot->after_next / pivot->diagonal[axis];
        rows[i + 1].diagonal[axis] -= near * pivot->next[axis];
        rows[i + 1].next[axis] -= near * pivot->after_next;
        rows[i + 1].force[axis] -= near * pivot->force[axis];
        if (i + 2 == count) break;
        rows[i + 2].diagonal[axis] -= far * pivot->after_next;
        rows[i + 2].force[axis] -= far * pivot->force[axis];
    }
    for (size_t i = count; i-- > 0;) {
        double rest = rows[i].force[axis];
        if (i + 1 < count) rest -= rows[i].next[axis] * rows[i + 1].force[axis];
        if (i + 2 < count) rest -= rows[i].after_next * rows[i + 2].force[axis];
        rows[i].force[axis] = rest / rows[i].diagonal[axis];
    }
}

// The springs are soft, so a point that they let out of the airspace is put back.
static void move_points(const sw_airspace *airspace, const sw_path *path, const row *rows) {
    for (size_t i = 1; i + 1 < path->count; i++) {
        const sw_vec3 move = {(float)rows[i].force[0], (float)rows[i].force[1], (float)rows[i].force[2]};
        const sw_vec3 moved = sw_add(path->points[i], sw_shorten(move, LONGEST_MOVE));
        const bool was_inside = sw_airspace_depth(airspace, path->points[i]) > -LONGEST_MOVE;
        path->points[i] = was_inside ? sw_airspace_enter(airspace, moved) : moved;
    }
}

bool sw_path_smooth(const sw_trip *trip, sw_path *path, sw_error *error) {
    for (size_t round = 0; round < SW_COUNT(DAMPING); round++) {
        if (!sw_path_resample(path, error)) return false;
        if (sw_path_length(path) < SW_PATH_SPACING) return true;
        SW_AUTO_FREE row *rows = SW_NEW(row, path->count, error);
        if (!rows) return false;
        for (int step = 0; step < STEPS_PER_ROUND; step++) {
            assemble(trip, path, DAMPING[round], rows);
            for (int axis = 0; axis < 3; axis++) solve(rows + 1, path->count - 2, axis);
            move_points(trip->airspace, path, rows);
        }
    }
    return true;
}
