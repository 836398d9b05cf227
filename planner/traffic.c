// The scripts are known, so each choice is made by rehearsing it with a point that keeps to the route.
#include "planner/traffic.h"

#include "core/maths.h"
#include "planner/script.h"

constexpr float TICK = 0.1f;            // s, a rehearsal's step
constexpr int LONGEST_REHEARSAL = 300;  // ticks
constexpr int HOLDING_TICKS = 40;       // for which a halt is rehearsed
constexpr float GAP_TO_SET_OFF = 0.28f; // m between the hull and an obstacle, all the way across...
constexpr float GAP_TO_GO_ON = 0.16f;   // ...and once under way, so that the drone does not dither
constexpr float TIMING_DOUBT = 0.12f;   // s by which the drone may be early or late...
constexpr float GROWING_DOUBT = 0.08f;  // ...and this share of the time ahead

typedef struct rehearsal {
    float time, along, speed; // s, m, m/s
} rehearsal;

void sw_traffic_survey(sw_traffic *traffic, const sw_route *route) {
    traffic->crossings = 0;
    for (size_t i = 0; traffic->count > 0 && i < route->path.count; i++) {
        const sw_station *at = &route->stations[i];
        unsigned near = 0;
        for (int obstacle = 0; obstacle < traffic->count; obstacle++)
            if (sw_lane_distance(&traffic->script[obstacle], at->position) <
                traffic->hull_radius + SW_LANE_MARGIN)
                near |= 1u << obstacle;
        if (!near) continue;
        const bool is_new = traffic->crossings == 0 ||
                            (traffic->crossings < SW_MAX_CROSSINGS &&
                             at->along - traffic->crossing[traffic->crossings - 1].exit > SW_SHORTEST_REFUGE);
        if (is_new) traffic->crossing[traffic->crossings++] = (sw_crossing){at->along - SW_PATH_SPACING / 2};
        sw_crossing *last = &traffic->crossing[traffic->crossings - 1];
        last->exit = at->along, last->obstacles |= near;
    }
}

static float entry_after(const sw_traffic *traffic, const sw_crossing *crossing) {
    return crossing + 1 < traffic->crossing + traffic->crossings ? crossing[1].entry : INFINITY;
}

static void tick(const sw_follower *follower, rehearsal *now, float stop_at) {
    const float read_at = now->along + now->speed * (follower->reaction + TICK);
    const float wanted = sw_min(sw_route_at(&follower->route, read_at).speed,
                                sw_stopping_speed(&follower->pilot, stop_at - read_at));
    const float most = follower->pilot.max_acceleration * TICK;
    const float speed = sw_clamp(wanted, now->speed - 0.75f * most, now->speed + SW_THROTTLE_SHARE * most);
    *now = (rehearsal){now->time + TICK, now->along + TICK * (now->speed + speed) / 2, speed};
}

// m, the least between the hull and a crossing's obstacles on the way to its exit, or to a halt before it.
static float least_gap(const sw_traffic *traffic, const sw_follower *follower, const sw_crossing *crossing,
                       rehearsal now, float stop_at) {
    const float began = now.time, end = follower->route.stations[follower->route.path.count - 1].along;
    const int ticks = stop_at <= crossing->exit ? HOLDING_TICKS : LONGEST_REHEARSAL;
    now.time += follower->reaction, now.along += follower->reaction * now.speed;
    float least = INFINITY;
    for (int i = 0; i < ticks && now.along < sw_min(crossing->exit, end - SW_PATH_SPACING);
         i++, tick(follower, &now, stop_at)) {
        const sw_vec3 position = sw_route_at(&follower->route, now.along).position;
        const float doubt = TIMING_DOUBT + GROWING_DOUBT * (now.time - began);
        for (int obstacle = 0; obstacle < traffic->count; obstacle++)
            for (int side = -1; crossing->obstacles >> obstacle & 1 && side <= 1; side++)
                least = sw_min(
                    least, sw_script_distance(&traffic->script[obstacle], now.time + side * doubt, position));
    }
    return least - traffic->hull_radius;
}

float sw_traffic_stop(sw_traffic *traffic, const sw_follower *follower, const sw_drone *drone, float time) {
    const sw_crossing *next = traffic->crossing, *end = next + traffic->crossings;
    while (next < end && next->exit <= follower->progress) next++;
    if (next == end) return INFINITY;
    // A crossing that is still far off slows nothing, so there is no need to rehearse it yet.
    if (sw_stopping_speed(&follower->pilot, (next->entry - follower->progress) / 2) >
        follower->pilot.cruise_speed)
        return next->entry;

    const sw_vec3 tangent = sw_route_at(&follower->route, follower->progress).tangent;
    const rehearsal now = {time, follower->progress, sw_max(sw_dot(drone->velocity, tangent), 0)};
    const float going = least_gap(traffic, follower, next, now, entry_after(traffic, next));
    traffic->is_waiting = going < (traffic->is_waiting ? GAP_TO_SET_OFF : GAP_TO_GO_ON) &&
                          going < least_gap(traffic, follower, next, now, next->entry);
    return traffic->is_waiting ? next->entry : entry_after(traffic, next);
}

static bool is_clear(const sw_traffic *traffic, const sw_follower *follower, const sw_crossing *crossing,
                     rehearsal now) {
    return least_gap(traffic, follower, crossing, now, entry_after(traffic, crossing)) >= GAP_TO_SET_OFF;
}

float sw_traffic_duration(const sw_traffic *traffic, const sw_follower *follower, float time,
                          unsigned *in_the_way) {
    constexpr float LONGEST_WAIT = 40; // s
    constexpr float DECIDING = 1.5f;   // m before a crossing
    rehearsal now = {time};
    *in_the_way = 0;
    for (const sw_crossing *crossing = traffic->crossing; crossing < traffic->crossing + traffic->crossings;
         crossing++) {
        while (now.along < crossing->entry - DECIDING) tick(follower, &now, crossing->entry);
        for (const float arrival = now.time; !is_clear(traffic, follower, crossing, now);
             tick(follower, &now, crossing->entry)) {
            *in_the_way |= crossing->obstacles;
            if (now.time - arrival > LONGEST_WAIT) return INFINITY;
        }
    }
    const float end = follower->route.stations[follower->route.path.count - 1].along;
    while (now.along < end - SW_PATH_SPACING) tick(follower, &now, INFINITY);
    return now.time - time;
}

bool sw_traffic_has_gaps(const sw_traffic *traffic, const sw_follower *follower) {
    constexpr int TRIES = 16; // over the period of the first obstacle
    constexpr int ENOUGH = 2;
    for (const sw_crossing *crossing = traffic->crossing; crossing < traffic->crossing + traffic->crossings;
         crossing++) {
        int clear = 0;
        for (int i = 0; i < TRIES && clear < ENOUGH; i++)
            clear += is_clear(traffic, follower, crossing,
                              (rehearsal){traffic->script[0].period * (float)i / TRIES, crossing->entry});
        if (clear < ENOUGH) return false;
    }
    return true;
}
