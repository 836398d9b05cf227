#include "planner/script.h"

#include "core/maths.h"
#include "core/memory.h"
#include "core/ranges.h"

constexpr float TURNING_SHARE = 0.16f; // of a period, spent turning round at each end
constexpr float EASING_PEAK = 1.5f;    // the steepest slope of `eased`

static float eased(float share) {
    share = sw_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

// 0 to 1. It is at `to` halfway.
static float cycle_at(const sw_script *script, float time) {
    const double cycles = (double)time / script->period + script->phase;
    return (float)(cycles - floor(cycles));
}

static float share_at(float cycle) { return eased(1 - fabsf(2 * cycle - 1)); }

// The curve is a parabola, and this is how far its middle stands off the straight line.
static sw_vec3 bulge(const sw_script *script) {
    return sw_sub(script->via, sw_lerp(script->from, script->to, 0.5f));
}

sw_vec3 sw_script_point(const sw_script *script, float share) {
    return sw_add_scaled(sw_lerp(script->from, script->to, share), bulge(script), 4 * share * (1 - share));
}

sw_vec3 sw_script_centre(const sw_script *script, float time) {
    return sw_script_point(script, share_at(cycle_at(script, time)));
}

sw_pose sw_script_pose(const sw_script *script, float time) {
    const float cycle = cycle_at(script, time), share = share_at(cycle);
    const sw_vec3 onwards = sw_add_scaled(sw_sub(script->to, script->from), bulge(script), 4 - 8 * share);
    float half_turns = -1;
    for (int end = 0; end < 3; end++) half_turns += eased((cycle - 0.5f * end) / TURNING_SHARE + 0.5f);
    return (sw_pose){sw_script_point(script, share),
                     sw_quat_about((sw_vec3){0, 0, 1}, sw_atan2(onwards.y, onwards.x) + SW_PI * half_turns)};
}

sw_vec3 sw_script_apart(const sw_script *script, sw_vec3 centre, sw_vec3 point) {
    const float reach = script->height / 2 - script->radius;
    sw_vec3 apart = sw_sub(point, centre);
    apart.z -= sw_clamp(apart.z, -reach, reach);
    return apart;
}

float sw_script_distance_at(const sw_script *script, sw_vec3 centre, sw_vec3 point) {
    return sw_length(sw_script_apart(script, centre, point)) - script->radius;
}

// Looks along the curve, then twice more round the best place so far.
sw_vec3 sw_lane_nearest(const sw_script *script, sw_vec3 point) {
    constexpr int EITHER_SIDE = 3;
    float best = 0.5f, least = INFINITY, spacing = 0.5f / EITHER_SIDE;
    for (int look = 0; look < 3; look++, spacing /= 2 * EITHER_SIDE) {
        const float middle = best;
        for (int i = -EITHER_SIDE; i <= EITHER_SIDE; i++) {
            const float share = sw_clamp(middle + spacing * i, 0, 1);
            const sw_vec3 apart = sw_script_apart(script, sw_script_point(script, share), point);
            if (sw_dot(apart, apart) < least) least = sw_dot(apart, apart), best = share;
        }
    }
    return sw_script_point(script, best);
}

float sw_lane_distance(const sw_script *script, sw_vec3 point) {
    return sw_script_distance_at(script, sw_lane_nearest(script, point), point);
}

float sw_script_distance(const sw_script *script, float time, sw_vec3 point) {
    return sw_script_distance_at(script, sw_script_centre(script, time), point);
}

float sw_script_top_speed(const sw_script *script) {
    return (sw_distance(script->from, script->to) + 4 * sw_length(bulge(script))) * 2 * EASING_PEAK /
           script->period;
}

bool sw_script_check(const sw_script *script, sw_error *error) {
    const sw_range ranges[] = {
        SW_RANGE(script, period, 0.5, 1e6),
        SW_RANGE(script, phase, 0, 1),
        SW_RANGE(script, radius, 0.01, 10),
        SW_RANGE(script, height, 2 * script->radius, 100),
        {"top speed", sw_script_top_speed(script), 0, 100},
    };
    return sw_check_ranges("moving obstacle", ranges, SW_COUNT(ranges), error);
}
