// Each obstacle gets a lane: a line through a point of the route, or beside it, drawn out both ways until it
// meets something. A lane is kept only if the expert can get past it.
#include "sim/obstacles.h"

#include "core/error.h"
#include "planner/airspace.h"
#include "planner/expert.h"
#include "planner/script.h"
#include "sim/chance.h"
#include "sim/looks.h"

constexpr int DARTS = 60;                // for each obstacle; the later half land beside the route
constexpr float STRIDE = 0.1f;           // m
constexpr float SHORTEST_LANE = 1.5f;    // m
constexpr float KERB = 0.15f;            // m: what a walker steps over
constexpr float END_ROOM = 0.6f;         // m between a lane and the hull, at the start and the goal
constexpr float LANE_ROOM = 0.2f;        // m between two lanes
constexpr float LENGTHWISE_SHARE = 0.3f; // of lanes, which run along the route rather than across it

typedef struct site {
    const sw_task *task;
    const sw_path *path;
    const sw_obstacles *placed;
    float hull; // m
    bool crosses[SW_MAX_OBSTACLES];
} site;

// Moves a walker's centre on to the ground. False where the obstacle cannot be.
static bool settle(const site *here, const sw_look *look, const sw_script *shape, sw_vec3 *centre) {
    const sw_airspace *airspace = here->task->airspace;
    if (!look->flies) centre->z += look->height / 2 - sw_airspace_height(airspace, *centre);
    const float reach = look->height / 2 - look->radius, lift = look->flies ? 0 : KERB;
    const sw_box bounds = here->task->scene->bounds;
    if (!sw_is_finite(*centre) || !sw_box_holds(bounds, (sw_vec3){centre->x, centre->y, bounds.min.z}))
        return false;
    float share;
    if (!sw_sweep(airspace->sdf, (sw_vec3){centre->x, centre->y, centre->z - reach + lift},
                  (sw_vec3){centre->x, centre->y, centre->z + reach}, look->radius, &share))
        return false;
    const sw_vec3 start = here->path->points[0], goal = here->path->points[here->path->count - 1];
    if (sw_min(sw_script_distance_at(shape, *centre, start), sw_script_distance_at(shape, *centre, goal)) <
        here->hull + END_ROOM)
        return false;
    for (int i = 0; i < here->placed->count; i++) {
        const sw_script *other = &here->placed->script[i];
        const sw_vec3 apart = sw_sub(*centre, sw_lane_nearest(other, *centre));
        if (sw_length((sw_vec3){apart.x, apart.y}) < look->radius + other->radius + LANE_ROOM) return false;
    }
    return true;
}

static sw_vec3 draw_out(const site *here, const sw_look *look, const sw_script *shape, sw_vec3 end,
                        sw_vec3 way, float most) {
    for (int stride = 0; stride < (int)(most / STRIDE); stride++) {
        sw_vec3 next = sw_add_scaled(end, way, STRIDE);
        if (!settle(here, look, shape, &next) || fabsf(next.z - end.z) > KERB) break;
        end = next;
    }
    return end;
}

// The curve is only fitted through three points, so the ground may part from it between them.
static bool keeps_to_the_ground(const site *here, const sw_look *look, const sw_script *script) {
    constexpr int SAMPLES = 16;
    for (int i = 1; i < SAMPLES; i++) {
        const sw_vec3 point = sw_script_point(script, (float)i / SAMPLES);
        sw_vec3 settled = point;
        if (!settle(here, look, script, &settled) || fabsf(settled.z - point.z) > KERB / 2) return false;
    }
    return true;
}

static bool throw_dart(const site *here, sw_random *random, const sw_look *look, bool is_beside,
                       sw_script *script) {
    const sw_vec3 *point = here->path->points + sw_random_below(random, here->path->count - 1);
    const bool is_lengthwise = sw_random_unit(random) < LENGTHWISE_SHARE;
    const float bearing = sw_atan2(point[1].y - point[0].y, point[1].x - point[0].x) +
                          (is_lengthwise ? sw_random_between(random, -0.3f, 0.3f)
                                         : sw_random_between(random, 0.8f, SW_PI - 0.8f));
    const sw_vec3 way = {sw_cos(bearing), sw_sin(bearing), 0};
    sw_vec3 anchor = *point;
    anchor.x += is_beside * sw_random_between(random, -4, 4);
    anchor.y += is_beside * sw_random_between(random, -4, 4);
    anchor.z += sw_random_between(random, -0.15f, 0.15f);
    *script = (sw_script){.radius = look->radius, .height = look->height};
    if (!settle(here, look, script, &anchor)) return false;
    script->from = draw_out(here, look, script, anchor, way, sw_random_between(random, 1, 3));
    script->to = draw_out(here, look, script, anchor, sw_scale(way, -1), sw_random_between(random, 1, 3));
    script->via = sw_lerp(script->from, script->to, 0.5f);
    const float length = sw_distance(script->from, script->to);
    script->period = 2 * length / (look->speed * sw_random_between(random, 0.7f, 1.1f));
    script->phase = sw_random_unit(random);
    return length >= SHORTEST_LANE && settle(here, look, script, &script->via) &&
           keeps_to_the_ground(here, look, script);
}

// Whether the drone has room to wait between this lane and the others that cross its route.
static bool leaves_a_refuge(site *here, const sw_script *script) {
    const sw_obstacles *placed = here->placed;
    const float near = here->hull + SW_LANE_MARGIN;
    here->crosses[placed->count] = false;
    for (const sw_vec3 *point = here->path->points; point < here->path->points + here->path->count; point++) {
        if (sw_lane_distance(script, *point) >= near) continue;
        here->crosses[placed->count] = true;
        for (int i = 0; i < placed->count; i++)
            if (here->crosses[i] && sw_lane_distance(&placed->script[i], *point) < near + SW_SHORTEST_REFUGE)
                return false;
    }
    return true;
}

void sw_place_obstacles(const sw_task *task, const sw_expert *expert, uint64_t seed,
                        sw_obstacles *obstacles) {
    sw_random random = sw_chance_of(seed, SW_TOPIC_OBSTACLES);
    site here = {task, sw_expert_path(expert), obstacles, task->def.vehicle.hull_radius};
    int unused[SW_LOOKS];
    for (int i = 0; i < SW_LOOKS; i++) unused[i] = i;
    for (int wanted = 0; wanted < task->def.conditions.obstacles; wanted++)
        for (int dart = 0; dart < DARTS; dart++) {
            const int left = SW_LOOKS - obstacles->count;
            int *choice = &unused[sw_random_below(&random, left)];
            const sw_look look = sw_look_of(*choice);
            sw_script script;
            if (!throw_dart(&here, &random, &look, dart >= DARTS / 2, &script) ||
                !leaves_a_refuge(&here, &script) || !sw_expert_can_pass(expert, &script))
                continue;
            obstacles->script[obstacles->count] = script, obstacles->look[obstacles->count++] = *choice;
            *choice = unused[left - 1];
            break;
        }
}

bool sw_obstacles_check(const sw_obstacles *obstacles, sw_error *error) {
    if (obstacles->count < 0 || obstacles->count > SW_MAX_OBSTACLES)
        return sw_fail(error, SW_BAD_ARGUMENT, "The episode has %d moving obstacles; give at most %d.",
                       obstacles->count, SW_MAX_OBSTACLES);
    bool is_used[SW_LOOKS] = {};
    for (int i = 0; i < obstacles->count; i++) {
        const int look = obstacles->look[i];
        if (look < 0 || look >= SW_LOOKS || is_used[look])
            return sw_fail(error, SW_BAD_ARGUMENT,
                           "A moving obstacle has look %d; give each a different one from 0 to %d.", look,
                           SW_LOOKS - 1);
        if (!sw_script_check(&obstacles->script[i], error)) return false;
        is_used[look] = true;
    }
    return true;
}
