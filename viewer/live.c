// A policy flies through the benchmark's own fleet, as one job. Frames are shown between its answers and
// while it thinks, and it is held back so that it runs only a little ahead of what is on show.
#include "benchmark/fleet.h"
#include "benchmark/score.h"
#include "core/error.h"
#include "core/work.h"
#include "viewer/viewer.h"

constexpr float LEAD = 0.1f;         // s of flight
constexpr double LONGEST_GAP = 0.05; // s between frames

static bool keep(void *user, const sw_record *record, sw_error *error) {
    sw_take *take = &((sw_viewer *)user)->take;
    while (take->trial.steps < record->steps)
        if (!sw_take_step(take, record->actions[take->trial.steps], error)) return false;
    if (record->is_fault) take->outcome = SW_FAULT;
    return true;
}

static bool is_interrupted(const sw_viewer *viewer) { return viewer->wish || viewer->is_closed; }

static bool watch(void *user, const sw_record *record, sw_error *error) {
    sw_viewer *viewer = user;
    if (!keep(viewer, record, error)) return false;
    while (viewer->window && !is_interrupted(viewer) &&
           (sw_take_duration(&viewer->take) > viewer->time + LEAD ||
            sw_seconds() > viewer->shown_at + LONGEST_GAP))
        if (!sw_viewer_frame(viewer, error)) return false;
    return !is_interrupted(viewer) || sw_fail(error, SW_CANCELLED, "Stopped.");
}

bool sw_live_fly(sw_viewer *viewer, sw_error *error) {
    sw_contender *contender = viewer->def->contender;
    sw_take *take = &viewer->take;
    if (viewer->policy_has_fallen && !sw_contender_restart(contender, &viewer->work, error)) return false;
    viewer->policy_has_fallen = false;
    if (!sw_stage_has_renderer(&viewer->stage, INFINITY))
        sw_viewer_show_busy(viewer, "Preparing the picture");
    const sw_rounds rounds = {1, 1, {{take->sight.mode, take->sight.perturbation, -1}}};
    sw_venue venue = {&viewer->def->settings,
                      &rounds,
                      viewer->stage.scene,
                      &take->task,
                      take->task,
                      {1, &take->course},
                      sw_stage_renderer(&viewer->stage, INFINITY, error)};
    if (!venue.renderer) return false;
    sw_mission mission = {&venue, &(size_t){0}, 1, keep, viewer, &viewer->work, "Flying"};
    if (contender->built_in == SW_NOT_BUILT_IN) mission.watch = watch;
    viewer->is_live = true;
    const bool has_landed = sw_fly_contender(&mission, contender, 1, false, error);
    viewer->is_live = false;
    if (has_landed || (error->status == SW_CANCELLED && is_interrupted(viewer))) return true;
    take->outcome = SW_FAULT, viewer->policy_has_fallen = true;
    return false;
}
