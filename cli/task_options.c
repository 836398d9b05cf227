#include "cli/task_options.h"

#include "cli/command.h"
#include "core/error.h"
#include "core/maths.h"

#include <string.h>

constexpr float DEGREE = SW_PI / 180;
constexpr float LONGEST_ROUTE = 1000; // m
constexpr float LENGTH_RATIO = 2;     // of the longest route to the shortest, where one must follow the other
constexpr float GUSTS_IN_WIND = 0.25f; // a share of its speed
constexpr float USUAL_PUSH = 1;        // m/s
constexpr float USUAL_START_TURN = 90 * DEGREE;
constexpr sw_noise USUAL_NOISE = {
    .velocity = 0.05f, .angular_velocity = 0.02f, .to_goal = 0.05f, .orientation = 0.01f};

// A negative number, or nullptr, means not given.
static struct {
    bool disturb;
    float push;
    uint64_t seed;
    float min_length, max_length, speed;
    const char *vehicle;
    float wind, gusts, latency, noise, mass, drag, camera[2];
    int obstacles;
} options = {.push = -1,
             .min_length = -1,
             .max_length = -1,
             .speed = -1,
             .wind = -1,
             .gusts = -1,
             .latency = -1,
             .noise = -1,
             .mass = -1,
             .drag = -1,
             .camera = {-1, -1},
             .obstacles = -1};

constexpr int RECORDING_ONLY = 2; // the first rows
static const sw_option OPTIONS[] = {
    {"disturb", nullptr, "push the drone about, and turn its start", SW_OPTION_FLAG, &options.disturb},
    {"push", "V", "the strongest such push (default 1 m/s)", SW_OPTION_REAL, &options.push, 0, 3},
    {"seed", "S", "chooses the routes (default 0)", SW_OPTION_SEED, &options.seed},
    {"min-length", "M", "shortest route (default 3 m)", SW_OPTION_REAL, &options.min_length, 0.5,
     0.9 * LONGEST_ROUTE},
    {"max-length", "M", "longest route (default 9 m)", SW_OPTION_REAL, &options.max_length, 1, LONGEST_ROUTE},
    {"speed", "V", "cruising speed (default 1.5 m/s)", SW_OPTION_REAL, &options.speed, 0.2, 3},
    {"vehicle", "NAME|FILE", "default, crazyflie, tello, figs or a JSON file", SW_OPTION_TEXT,
     &options.vehicle},
    {"wind", "V", "m/s, from a random direction", SW_OPTION_REAL, &options.wind, 0, 20},
    {"gusts", "V", "their deviation (default: wind / 4)", SW_OPTION_REAL, &options.gusts, 0, 10},
    {"latency", "S", "seconds until a command acts", SW_OPTION_REAL, &options.latency, 0, 1},
    {"state-noise", "K", "K times a typical estimator's", SW_OPTION_REAL, &options.noise, 0, 100},
    {"vary-mass", "SHARE", "by up to this, such as 0.1", SW_OPTION_REAL, &options.mass, 0, 0.5},
    {"vary-drag", "SHARE", "likewise", SW_OPTION_REAL, &options.drag, 0, 1},
    {"vary-camera", "CM,DEG", "shift and turn its mount by up to this", SW_OPTION_REALS, options.camera, 0,
     10},
    {"obstacles", "N", "people and things that move, up to 8", SW_OPTION_WHOLE, &options.obstacles, 0,
     SW_MAX_OBSTACLES},
    {},
};

const sw_option_group sw_task_options = {"Flight:", OPTIONS + RECORDING_ONLY},
                      sw_recording_options = {"Flight:", OPTIONS};

static void take(float *setting, float given, float unit) {
    if (given >= 0) *setting = given * unit;
}

// A limit that was not given makes way for one that was.
static bool take_lengths(sw_task_def *def, sw_error *error) {
    take(&def->min_length, options.min_length, 1);
    take(&def->max_length, options.max_length, 1);
    if (def->max_length >= 1.1f * def->min_length) return true;
    if (options.min_length >= 0 && options.max_length < 0)
        def->max_length = sw_min(LENGTH_RATIO * def->min_length, LONGEST_ROUTE);
    if (options.max_length >= 0 && options.min_length < 0) def->min_length = def->max_length / LENGTH_RATIO;
    return def->max_length >= 1.01f * def->min_length ||
           sw_fail(error, SW_BAD_ARGUMENT,
                   "--max-length is %g and --min-length %g; make --max-length at least 1%% longer.",
                   def->max_length, def->min_length);
}

static void take_conditions(sw_task_def *def) {
    take(&def->conditions.wind, options.wind, 1);
    take(&def->conditions.gusts, options.wind, GUSTS_IN_WIND);
    take(&def->conditions.gusts, options.gusts, 1);
    take(&def->conditions.latency, options.latency, 1);
    if (options.obstacles >= 0) def->conditions.obstacles = options.obstacles;
    take(&def->noise.velocity, options.noise, USUAL_NOISE.velocity);
    take(&def->noise.angular_velocity, options.noise, USUAL_NOISE.angular_velocity);
    take(&def->noise.to_goal, options.noise, USUAL_NOISE.to_goal);
    take(&def->noise.orientation, options.noise, USUAL_NOISE.orientation);
    take(&def->variation.mass, options.mass, 1);
    take(&def->variation.drag, options.drag, 1);
    take(&def->variation.camera_shift, options.camera[0] / 100, 1);
    take(&def->variation.camera_turn, options.camera[1], DEGREE);
}

// The whole picture is squeezed to the new size, as a resize of the real camera's would be.
static void resize(sw_camera *camera, const int size[2]) {
    const float across = (float)size[0] / camera->width, down = (float)size[1] / camera->height;
    camera->width = size[0], camera->height = size[1];
    camera->fx *= across, camera->cx *= across, camera->fy *= down, camera->cy *= down;
}

static bool take_cameras(sw_rig *rig, sw_error *error) {
    const bool is_sized = sw_options.size[0] > 0;
    const sw_camera usual = sw_camera_default();
    const bool is_usual =
        rig->count == 1 && memcmp((const void *)rig->camera, (const void *)&usual, sizeof usual) == 0;
    if (sw_options.camera_file || sw_options.field_of_view > 0 || (is_sized && is_usual))
        return sw_options_rig(rig, error);
    for (int i = 0; is_sized && i < rig->count; i++) resize(&rig->camera[i], sw_options.size);
    return sw_rig_check(rig, error);
}

bool sw_options_task(sw_task_def *def, sw_rig *rig, sw_error *error) {
    if (options.push >= 0 && !options.disturb)
        return sw_fail(error, SW_BAD_ARGUMENT, "--push needs --disturb.");
    if (options.disturb) def->disturbance = (sw_disturbance){USUAL_PUSH, USUAL_START_TURN};
    take(&def->disturbance.push, options.push, 1);
    if (options.seed) def->seed = options.seed;
    take(&def->pilot.cruise_speed, options.speed, 1);
    take_conditions(def);
    return (!options.vehicle || sw_vehicle_open(options.vehicle, &def->vehicle, rig, error)) &&
           take_lengths(def, error) && take_cameras(rig, error) && sw_task_def_check(def, error);
}
