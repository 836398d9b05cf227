#include "cli/task_options.h"

#include "cli/command.h"
#include "core/error.h"

// Zero means not given.
static struct {
    uint64_t seed;
    float min_length, max_length, speed;
} options;

static const sw_option OPTIONS[] = {
    {"seed", "S", "chooses the routes (default 0)", SW_OPTION_SEED, &options.seed},
    {"min-length", "M", "shortest route (default 3 m)", SW_OPTION_REAL, &options.min_length, 0.5, 1000},
    {"max-length", "M", "longest route (default 10 m)", SW_OPTION_REAL, &options.max_length, 0.5, 1000},
    {"speed", "V", "cruising speed (default 1.5 m/s)", SW_OPTION_REAL, &options.speed, 0.2, 3},
    {},
};

const sw_option_group sw_task_options = {"Flight:", OPTIONS}, sw_recording_options = {"Flight:", OPTIONS};

bool sw_options_task(sw_task_def *def, sw_rig *rig, sw_error *error) {
    if (options.seed) def->seed = options.seed;
    if (options.min_length > 0) def->min_length = options.min_length;
    if (options.max_length > 0) def->max_length = options.max_length;
    if (options.speed > 0) def->pilot.cruise_speed = options.speed;
    return sw_task_def_check(def, error) && sw_options_rig(rig, error);
}
