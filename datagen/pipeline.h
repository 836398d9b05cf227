// The stages of a run, each on its own thread, so that the renderers need never wait:
//
//     prepare -> fly -> draw -> develop -> write -> commit
//
// Each renderer has a lane with its own last four, and takes the next flown shard when it is free.
#pragma once

#include "datagen/run.h"

// Writes `first`, which has shards missing and is taken over, and then the sources after it.
[[nodiscard]] bool sw_pipeline_run(sw_turn *first, const sw_work *work, sw_generate_result *result,
                                   sw_error *error);
