// The options that fill an sw_task_def, for every command that flies.
#pragma once

#include "cli/options.h"
#include "splatwing/inputs.h"
#include "splatwing/sim.h"

// A command takes one of the two. The second adds the options that disturb a recorded flight.
extern const sw_option_group sw_task_options, sw_recording_options;

// Changes `def` and `rig` where an option was given, the camera's options included, and checks the result.
// The rest stays as the caller filled it. A vehicle brings its cameras, unless --camera or --fov is given.
// --size resizes any cameras but the default one, which it replaces.
[[nodiscard]] bool sw_options_task(sw_task_def *def, sw_rig *rig, sw_error *error);
