#include "splatwing/choices.h"

#include "core/error.h"
#include "core/maths.h"

constexpr float DEGREE = SW_PI / 180;
constexpr float LENGTH_RATIO = 2; // of the longest route to the shortest, where one must follow the other
constexpr float GUSTS_IN_WIND = 0.25f; // a share of its speed
constexpr float USUAL_PUSH = 1;        // m/s
constexpr float USUAL_START_TURN = 90 * DEGREE;
constexpr sw_noise USUAL_NOISE = {
    .velocity = 0.05f, .angular_velocity = 0.02f, .to_goal = 0.05f, .orientation = 0.01f};

sw_choices sw_choices_none(void) { return SW_NO_CHOICES; }

static void take(float *setting, float given, float unit) {
    if (given >= 0) *setting = given * unit;
}

// A limit that was not given makes way for one that was.
static bool take_lengths(const sw_choices *choices, sw_task_def *def, sw_error *error) {
    take(&def->min_length, choices->min_length, 1);
    take(&def->max_length, choices->max_length, 1);
    if (def->max_length >= 1.1f * def->min_length) return true;
    if (choices->min_length >= 0 && choices->max_length < 0)
        def->max_length = sw_min(LENGTH_RATIO * def->min_length, SW_LONGEST_ROUTE);
    if (choices->max_length >= 0 && choices->min_length < 0) def->min_length = def->max_length / LENGTH_RATIO;
    return def->max_length >= 1.01f * def->min_length ||
           sw_fail(error, SW_BAD_ARGUMENT,
                   "--max-length is %g and --min-length %g; make --max-length at least 1%% longer.",
                   def->max_length, def->min_length);
}

static void take_conditions(const sw_choices *choices, sw_task_def *def) {
    take(&def->conditions.wind, choices->wind, 1);
    take(&def->conditions.gusts, choices->wind, GUSTS_IN_WIND);
    take(&def->conditions.gusts, choices->gusts, 1);
    take(&def->conditions.latency, choices->latency, 1);
    if (choices->obstacles >= 0) def->conditions.obstacles = choices->obstacles;
    take(&def->noise.velocity, choices->state_noise, USUAL_NOISE.velocity);
    take(&def->noise.angular_velocity, choices->state_noise, USUAL_NOISE.angular_velocity);
    take(&def->noise.to_goal, choices->state_noise, USUAL_NOISE.to_goal);
    take(&def->noise.orientation, choices->state_noise, USUAL_NOISE.orientation);
    take(&def->variation.mass, choices->vary_mass, 1);
    take(&def->variation.drag, choices->vary_drag, 1);
    take(&def->variation.camera_shift, choices->vary_camera[0] / 100, 1);
    take(&def->variation.camera_turn, choices->vary_camera[1], DEGREE);
}

bool sw_choices_apply(const sw_choices *choices, sw_task_def *def, sw_rig *rig, sw_error *error) {
    if (choices->push >= 0 && !choices->disturb)
        return sw_fail(error, SW_BAD_ARGUMENT, "--push needs --disturb.");
    if (choices->disturb) def->disturbance = (sw_disturbance){USUAL_PUSH, USUAL_START_TURN};
    take(&def->disturbance.push, choices->push, 1);
    if (choices->seed) def->seed = choices->seed;
    take(&def->pilot.cruise_speed, choices->speed, 1);
    take_conditions(choices, def);
    return (!choices->vehicle || sw_vehicle_open(choices->vehicle, &def->vehicle, rig, error)) &&
           take_lengths(choices, def, error) && sw_task_def_check(def, error);
}
