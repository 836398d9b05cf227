#include "cli/task_options.h"

#include "cli/command.h"
#include "splatwing/choices.h"

#include <string.h>

static sw_choices options = SW_NO_CHOICES;

constexpr int RECORDING_ONLY = 2; // the first rows
static const sw_option OPTIONS[] = {
    {"disturb", nullptr, "push the drone about, and turn its start", SW_OPTION_FLAG, &options.disturb},
    {"push", "V", "the strongest such push (default 1 m/s)", SW_OPTION_REAL, &options.push, 0, 3},
    {"seed", "S", "chooses the routes (default 0)", SW_OPTION_SEED, &options.seed},
    {"min-length", "M", "shortest route (default 3 m)", SW_OPTION_REAL, &options.min_length, 0.5,
     0.9 * SW_LONGEST_ROUTE},
    {"max-length", "M", "longest route (default 9 m)", SW_OPTION_REAL, &options.max_length, 1,
     SW_LONGEST_ROUTE},
    {"speed", "V", "cruising speed (default 1.5 m/s)", SW_OPTION_REAL, &options.speed, 0.2, 3},
    {"vehicle", "NAME|FILE", "default, crazyflie, tello, figs or a JSON file", SW_OPTION_TEXT,
     &options.vehicle},
    {"wind", "V", "m/s, from a random direction", SW_OPTION_REAL, &options.wind, 0, 20},
    {"gusts", "V", "their deviation (default: wind / 4)", SW_OPTION_REAL, &options.gusts, 0, 10},
    {"latency", "S", "seconds until a command acts", SW_OPTION_REAL, &options.latency, 0, 1},
    {"state-noise", "K", "K times a typical estimator's", SW_OPTION_REAL, &options.state_noise, 0, 100},
    {"vary-mass", "SHARE", "by up to this, such as 0.1", SW_OPTION_REAL, &options.vary_mass, 0, 0.5},
    {"vary-drag", "SHARE", "likewise", SW_OPTION_REAL, &options.vary_drag, 0, 1},
    {"vary-camera", "CM,DEG", "shift and turn its mount by up to this", SW_OPTION_REALS, options.vary_camera,
     0, 10},
    {"obstacles", "N", "people and things that move, up to 8", SW_OPTION_WHOLE, &options.obstacles, 0,
     SW_MAX_OBSTACLES},
    {},
};

const sw_option_group sw_task_options = {"Flight:", OPTIONS + RECORDING_ONLY},
                      sw_recording_options = {"Flight:", OPTIONS};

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
    return sw_choices_apply(&options, def, rig, error) && take_cameras(rig, error);
}
