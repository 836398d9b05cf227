// The scene on show, with its renderers.
#pragma once

#include "planner/airspace.h"
#include "sim/task.h"

typedef struct sw_stage {
    sw_scene *scene; // with only `splats` and `placement` if the capture has no room to fly
    sw_task *task;   // nullptr likewise, or if the hull fits nowhere
    sw_box box;      // m, round what is worth looking at
    float ground;    // m, world z: the median of the lowest ground

    sw_renderer_def drawing;
    sw_renderer *whole, *cut; // made when first needed
    float cut_at;             // m, world z
} sw_stage;

// Takes the scene over, also on failure. With no room to fly it still succeeds, and `error` says why.
[[nodiscard]] bool sw_stage_begin(sw_stage *stage, sw_scene *scene, const sw_task_def *task,
                                  sw_renderer_def drawing, const sw_work *work, sw_error *error);
void sw_stage_end(sw_stage *stage);

// As sw_scene_open, but a capture with no room to fly gives its splats alone, and `error` says why.
[[nodiscard]] sw_scene *sw_scene_open_anyhow(const char *source, const sw_import_def *import,
                                             const char *cache_folder, const sw_work *work, sw_error *error);

// Of all that lies under `cut`, which is world z in m, or INFINITY. Making one takes seconds.
bool sw_stage_has_renderer(const sw_stage *stage, float cut);
[[nodiscard]] sw_renderer *sw_stage_renderer(sw_stage *stage, float cut, sw_error *error);

// Whether splats over this height hide most of the box from above.
bool sw_stage_is_roofed(const sw_stage *stage, float height);

// The place to hover that is nearest to cruising height over a point of the scene. It needs a task.
[[nodiscard]] bool sw_stage_perch(const sw_stage *stage, sw_vec3 point, sw_vec3 *perch, sw_error *error);
