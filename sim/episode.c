// A start is drawn evenly from the flyable space, then a goal evenly from the part of it that is in range.
// The start is kept while goals are tried: drawing both anew would favour the middles of large spaces.
#include "core/ranges.h"
#include "planner/search.h"
#include "sim/chance.h"
#include "sim/obstacles.h"

#include <inttypes.h>
#include <xxhash.h>

constexpr float RESTING_GAP = 0.08f; // m between the hull and anything solid, at a start or a goal
constexpr float STEEPEST_TRIP =
    0.4f; // m of climb for each metre of the way: the camera must see where it goes
constexpr int MOST_STARTS = 40;
constexpr int GOALS_PER_START = 25;
constexpr int DARTS_PER_POINT = 100'000;
constexpr uint64_t SEED_KEY = 1;

static bool is_resting_place(const sw_task *task, sw_vec3 point) {
    return sw_airspace_depth(task->airspace, point) > 0 &&
           sw_airspace_gap(task->airspace, point) >= RESTING_GAP;
}

// Throws darts at the flyable space's bounds until one lands in it, within `reach` of `centre`.
static bool draw_point(const sw_task *task, sw_random *random, sw_vec3 centre, float reach, sw_vec3 *point) {
    const sw_vec3 low = task->scene->bounds.min, high = task->scene->bounds.max;
    for (int dart = 0; dart < DARTS_PER_POINT; dart++) {
        point->x =
            sw_random_between(random, sw_max(low.x, centre.x - reach), sw_min(high.x, centre.x + reach));
        point->y =
            sw_random_between(random, sw_max(low.y, centre.y - reach), sw_min(high.y, centre.y + reach));
        point->z =
            sw_random_between(random, sw_max(low.z, centre.z - reach), sw_min(high.z, centre.z + reach));
        if (sw_distance(*point, centre) <= reach && is_resting_place(task, *point)) return true;
    }
    return false;
}

static bool is_in_range(const sw_task_def *def, const sw_episode *episode) {
    const float length = episode->shortest_length, climb = fabsf(episode->goal.z - episode->start.position.z);
    return length >= def->min_length && length <= def->max_length && climb <= STEEPEST_TRIP * length;
}

static bool draw_ends(const sw_task *task, sw_random *random, sw_episode *episode, sw_error *error) {
    const sw_task_def *def = &task->def;
    sw_vec3 *start = &episode->start.position, *goal = &episode->goal;
    const sw_box bounds = task->scene->bounds;
    for (int starts = 0; starts < MOST_STARTS && draw_point(task, random, bounds.min, INFINITY, start);
         starts++)
        for (int goals = 0;
             goals < GOALS_PER_START && draw_point(task, random, *start, def->max_length, goal); goals++) {
            if (!sw_shortest_length_from(task->airspace, *start, *goal, def->min_length, def->max_length,
                                         &episode->shortest_length, error))
                return false;
            if (is_in_range(def, episode)) return true;
        }
    return sw_fail(
        error, SW_BAD_INPUT,
        "No route of %g to %g m was found in a flyable space of %.1f by %.1f m; change --min-length and "
        "--max-length, or check the scene's scale.",
        def->min_length, def->max_length, bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
}

// It does not yet know of moving obstacles.
static sw_expert *plan_ahead(const sw_task *task, const sw_episode *episode, sw_error *error) {
    return sw_expert_create(task->airspace, &task->def.vehicle, &task->def.pilot, episode->start.position,
                            episode->goal, error);
}

sw_expert *sw_episode_expert(const sw_task *task, const sw_episode *episode, sw_error *error) {
    SW_AUTO(sw_expert) *expert =
        sw_episode_check(task, episode, error) ? plan_ahead(task, episode, error) : nullptr;
    return expert && sw_expert_mind(expert, episode->obstacles.script, episode->obstacles.count, error)
               ? SW_TAKE(expert)
               : nullptr;
}

sw_expert *sw_episode_draw_with_expert(const sw_task *task, uint64_t number, int attempt, sw_episode *episode,
                                       sw_error *error) {
    const sw_task_def *def = &task->def;
    sw_random random =
        sw_random_branch(sw_random_stream(def->purpose, def->seed, task->scene->hash, number), attempt);
    const uint64_t seed = sw_random_branch(random, SEED_KEY).state;
    *episode = (sw_episode){task->scene->hash, def->vehicle.hull_radius};
    if (!draw_ends(task, &random, episode, error)) return nullptr;
    sw_draw_variation(def, seed, episode);
    SW_AUTO(sw_expert) *expert = plan_ahead(task, episode, error);
    if (!expert) return nullptr;
    sw_place_obstacles(task, expert, seed, &episode->obstacles);
    if (!sw_expert_mind(expert, episode->obstacles.script, episode->obstacles.count, error)) return nullptr;
    random = sw_chance_of(seed, SW_TOPIC_START);
    const float turn = sw_random_between(&random, -1, 1) * def->disturbance.start_turn;
    episode->start.orientation =
        sw_quat_mul(sw_quat_about((sw_vec3){0, 0, 1}, turn), sw_expert_start_heading(expert));
    return SW_TAKE(expert);
}

bool sw_episode_draw(const sw_task *task, uint64_t number, sw_episode *episode, sw_error *error) {
    SW_AUTO(sw_expert) *expert = sw_episode_draw_with_expert(task, number, 0, episode, error);
    return expert != nullptr;
}

static bool check_start(const sw_task *task, sw_pose start, sw_error *error) {
    const sw_vec3 at = start.position;
    if (!sw_is_finite(at) || !(fabsf(sw_quat_length(start.orientation) - 1) < 1e-3f))
        return sw_fail(error, SW_BAD_ARGUMENT,
                       "The start is not a pose; give a finite position and a unit quaternion.");
    if (sw_airspace_gap(task->airspace, at) < 0)
        return sw_fail(
            error, SW_BAD_INPUT,
            "The start (%g, %g, %g) is inside an obstacle; choose one at least %g m from anything solid.",
            at.x, at.y, at.z, task->def.vehicle.hull_radius);
    if (sw_airspace_depth(task->airspace, at) < -task->def.rules.bounds_slack)
        return sw_fail(error, SW_BAD_INPUT,
                       "The start (%g, %g, %g) is out of bounds; choose one in the flyable space.", at.x,
                       at.y, at.z);
    return true;
}

static bool check_origin(const sw_task *task, const sw_episode *episode, sw_error *error) {
    if (episode->scene_hash != task->scene->hash)
        return sw_fail(error, SW_BAD_INPUT,
                       "The episode belongs to scene %016" PRIx64 ", not to this one, %016" PRIx64
                       "; open the scene that it was made for.",
                       episode->scene_hash, task->scene->hash);
    if (episode->hull_radius != task->def.vehicle.hull_radius)
        return sw_fail(error, SW_BAD_INPUT,
                       "The episode was made for a hull radius of %g m, not %g m; use that vehicle, or draw "
                       "new episodes.",
                       episode->hull_radius, task->def.vehicle.hull_radius);
    return true;
}

static bool check_variation(const sw_episode *episode, sw_error *error) {
    const sw_range ranges[] = {
        {"wind", sw_length(episode->upset.wind), 0, 50},
        SW_RANGE(&episode->upset, mass_change, -0.5, 0.5),
        SW_RANGE(&episode->upset, drag_change, -1, 1),
        {"camera_shift", sw_length(episode->camera_shift), 0, 1},
        {"camera_turn", sw_length(episode->camera_turn), 0, SW_PI},
    };
    return sw_check_ranges("episode", ranges, SW_COUNT(ranges), error) &&
           sw_obstacles_check(&episode->obstacles, error);
}

// It searches only where there is doubt.
static bool check_goal(const sw_task *task, sw_vec3 start, sw_vec3 goal, sw_error *error) {
    const sw_airspace *airspace = task->airspace;
    if (!sw_is_finite(goal) || sw_airspace_gap(airspace, goal) < 0 ||
        sw_airspace_depth(airspace, goal) < -task->def.rules.bounds_slack)
        return sw_fail_out_of_reach(start, goal, error);
    if (airspace->is_all_flyable && sw_airspace_depth(airspace, start) > 0 &&
        sw_airspace_depth(airspace, goal) > 0)
        return true;
    SW_AUTO_PATH way = {};
    return sw_search(&(sw_query){airspace, start, goal, .longest = INFINITY}, &way, error) &&
           (way.count > 0 || sw_fail_out_of_reach(start, goal, error));
}

bool sw_episode_check(const sw_task *task, const sw_episode *episode, sw_error *error) {
    return check_origin(task, episode, error) && check_start(task, episode->start, error) &&
           check_variation(episode, error) && check_goal(task, episode->start.position, episode->goal, error);
}

bool sw_episode_make(const sw_task *task, sw_pose start, sw_vec3 goal, sw_episode *episode, sw_error *error) {
    const sw_task_def *def = &task->def;
    *episode = (sw_episode){task->scene->hash, def->vehicle.hull_radius, start, goal};
    if (!sw_episode_check(task, episode, error) ||
        !sw_shortest_length(task->airspace, start.position, goal, INFINITY, &episode->shortest_length, error))
        return false;
    if (!isfinite(episode->shortest_length)) return sw_fail_out_of_reach(start.position, goal, error);
    const uint64_t ends = XXH3_64bits((sw_vec3[]){start.position, goal}, sizeof(sw_vec3[2]));
    const uint64_t seed = sw_random_stream(def->purpose, def->seed, task->scene->hash, ends).state;
    sw_draw_variation(def, seed, episode);
    if (def->conditions.obstacles == 0) return true;
    SW_AUTO(sw_expert) *expert = plan_ahead(task, episode, error);
    if (expert) sw_place_obstacles(task, expert, seed, &episode->obstacles);
    return expert != nullptr;
}
