// The long work: opening scenes, and reading or flying flights.
#include "benchmark/contender.h"
#include "core/error.h"
#include "core/work.h"
#include "viewer/viewer.h"

#include <string.h>

constexpr float CUT_HEIGHT = 1.9f;    // m over the ground: under lintels, so that doors show as gaps
constexpr float SLICE_HEIGHT = 1.2f;  // m
constexpr float STOREY = 0.8f;        // m by which the ground must differ for those two to move
constexpr float FLIGHT_MARGIN = 1.5f; // m round a flight, as it is framed
constexpr int UNHURRIED_STEPS = 3600 * SW_CONTROL_RATE; // the expert and the user have no timeout to speak of

static void set_ground(sw_viewer *viewer, float ground) {
    const sw_view_def *def = viewer->def;
    viewer->ground = ground;
    viewer->slice = isnan(def->slice) ? ground + SLICE_HEIGHT : def->slice;
    viewer->cut = viewer->dragged_cut = isnan(def->cut) ? ground + CUT_HEIGHT : def->cut;
}

static void drop_flight(sw_viewer *viewer) {
    sw_take_end(&viewer->take);
    viewer->is_piloted = viewer->insets.is_drawn = false, viewer->time = 0;
}

// The stage stays as it was on failure.
static bool put_on_stage(sw_viewer *viewer, sw_scene *scene, const sw_task_def *task, sw_renderer_def drawing,
                         sw_error *error) {
    if (!scene) return false;
    sw_stage stage;
    if (!sw_stage_begin(&stage, scene, task, drawing, &viewer->work, error))
        return sw_stage_end(&stage), false;
    if (!stage.task) sw_viewer_tell(viewer, error->message);
    drop_flight(viewer);
    sw_stage_end(&viewer->stage);
    viewer->stage = stage, viewer->picture.shot = (sw_shot){}, viewer->picked_count = 0;
    set_ground(viewer, stage.ground);
    viewer->is_cut = !viewer->def->is_uncut &&
                     (!isnan(viewer->def->cut) || (scene->sdf && sw_stage_is_roofed(&stage, viewer->cut)));
    sw_eye_frame(&viewer->eye, stage.box);
    return true;
}

static bool open_scene(sw_viewer *viewer, sw_error *error) {
    const sw_view_def *def = viewer->def;
    sw_fix *fix = &viewer->fix;
    sw_scene *scene =
        sw_scene_open_anyhow(def->path, &fix->wanted, def->places.cache_folder, &viewer->work, error);
    if (!put_on_stage(viewer, scene, &def->settings.task, def->settings.renderer, error)) {
        fix->wanted = fix->import;
        return false;
    }
    sw_fix_reset(viewer);
    return true;
}

static void present(sw_viewer *viewer, bool reframes) {
    const sw_take *take = &viewer->take;
    const sw_episode *episode = &take->course.episode;
    viewer->is_playing = true, viewer->tool = SW_TOOL_NONE, viewer->picked_count = 0;
    const sw_vec3 higher =
        episode->goal.z > episode->start.position.z ? episode->goal : episode->start.position;
    const float ground = higher.z - sw_airspace_height(take->task.airspace, higher);
    if (fabsf(ground - viewer->ground) > STOREY) set_ground(viewer, ground);
    if (!reframes || sw_is_finite(viewer->def->eye[0])) return;
    sw_box box = sw_box_grow(SW_EMPTY_BOX, episode->goal);
    for (size_t i = 0; i < take->course.path.count; i++) box = sw_box_grow(box, take->course.path.points[i]);
    for (size_t i = 0; i < take->count; i++) box = sw_box_grow(box, take->row[i].pose.position);
    const sw_vec3 margin = {FLIGHT_MARGIN, FLIGHT_MARGIN, 0};
    sw_eye_frame(&viewer->eye, (sw_box){sw_sub(box.min, margin), sw_add(box.max, margin)});
}

static bool check_room(const sw_viewer *viewer, sw_error *error) {
    return viewer->stage.task ||
           sw_fail(error, SW_BAD_INPUT, "Nothing can fly in %s. %s", viewer->def->path, viewer->notice);
}

static bool read_entry(sw_viewer *viewer, sw_error *error) {
    const sw_archive *archive = &viewer->archive;
    const sw_entry *entry = &archive->entries[viewer->chosen];
    if (!viewer->stage.scene || entry->scene != viewer->scene) {
        const sw_corpus_settings *stored = &archive->corpus->settings;
        sw_renderer_def drawing = viewer->def->settings.renderer;
        drawing.filter = stored->renderer.filter, drawing.supersample = stored->renderer.supersample;
        drawing.full_detail = stored->renderer.full_detail;
        if (!put_on_stage(viewer, sw_scene_find(archive->finder, entry->scene, &viewer->work, error),
                          &stored->task, drawing, error))
            return false;
        viewer->scene = entry->scene;
    }
    drop_flight(viewer);
    if (!check_room(viewer, error) ||
        !sw_archive_read(archive, entry, viewer->stage.task, &viewer->take, error))
        return drop_flight(viewer), false;
    present(viewer, true);
    return true;
}

static sw_sight sight_of(const sw_view_def *def, bool is_policy) {
    const sw_eval_settings *settings = &def->settings;
    sw_sight sight = {sw_rig_of(settings->camera), settings->perturbation, is_policy};
    if (!is_policy) return sight;
    const sw_needs *needs = sw_contender_needs(def->contender);
    sight.inputs = needs->inputs | (needs->history ? SW_INPUT_RGB : 0);
    sight.manner = sw_manner_of(needs, false, settings->policy_rate);
    sight.mode = def->mode == SW_ANY ? SW_MODE_POINT : def->mode;
    return sight;
}

// An episode's own start faces along the expert's path, and a clicked one is turned to do so too.
static bool fly(sw_viewer *viewer, sw_wish wish, sw_episode episode, sw_error *error) {
    const sw_view_def *def = viewer->def;
    SW_AUTO(sw_expert) *expert = sw_episode_expert(viewer->stage.task, &episode, error);
    if (!expert) return false;
    if (wish == SW_WISH_ROUTE) episode.start.orientation = sw_expert_start_heading(expert);
    sw_take *take = &viewer->take;
    sw_sight sight = sight_of(def, def->contender && wish != SW_WISH_STICKS);
    if (viewer->archive.corpus) sight.rig = viewer->archive.corpus->settings.rig;
    drop_flight(viewer);
    if (!sw_take_begin(take, viewer->stage.task, &episode, sw_expert_path(expert), &sight, error))
        return drop_flight(viewer), false;
    viewer->is_piloted = wish == SW_WISH_STICKS, take->course.number = viewer->episode;
    snprintf(take->name, sizeof take->name, "%.80s%s",
             viewer->is_piloted ? "You"
             : def->contender   ? basename(def->contender->def.source)
                                : "Expert",
             wish == SW_WISH_EPISODE ? SW_SAY(", episode %d", viewer->episode) : "");
    present(viewer, wish == SW_WISH_EPISODE || !viewer->picture.shown.image.rgb);
    if (sight.is_policy) return sw_live_fly(viewer, error);
    take->task.def.rules.max_steps = UNHURRIED_STEPS;
    for (sw_action action; !viewer->is_piloted && take->outcome == SW_FLYING;)
        if (!sw_trial_label(&take->task, &take->trial, expert, &action, error) ||
            !sw_take_step(take, action, error))
            return false;
    return true;
}

static bool fly_anew(sw_viewer *viewer, sw_wish wish, sw_error *error) {
    if (!check_room(viewer, error)) return false;
    const sw_task *task = viewer->stage.task;
    sw_episode episode = viewer->take.course.episode;
    if (wish == SW_WISH_ROUTE) {
        viewer->picked_count = 0;
        if (!sw_episode_make(task, (sw_pose){viewer->picked[0], SW_NO_ROTATION}, viewer->picked[1], &episode,
                             error))
            return false;
    } else if ((wish == SW_WISH_EPISODE || viewer->take.count == 0) &&
               !sw_episode_draw(task, viewer->episode, &episode, error))
        return false;
    return fly(viewer, wish, episode, error);
}

bool sw_viewer_grant(sw_viewer *viewer, sw_error *error) {
    const sw_wish wish = viewer->wish;
    viewer->wish = SW_WISH_NOTHING, viewer->wished_at = sw_seconds();
    if (wish == SW_WISH_NOTHING) return true;
    if (viewer->stage.task || wish == SW_WISH_REOPEN) *viewer->notice = 0; // else it says why nothing flies
    if (wish == SW_WISH_ENTRY) return read_entry(viewer, error);
    if (wish == SW_WISH_REOPEN) return open_scene(viewer, error);
    if (wish != SW_WISH_SAVE) return fly_anew(viewer, wish, error);
    return (!viewer->fix.bounds_are_moved || open_scene(viewer, error)) && sw_fix_save(viewer, error);
}

static bool choose_entry(sw_viewer *viewer, sw_error *error) {
    const sw_view_def *def = viewer->def;
    sw_archive *archive = &viewer->archive;
    archive->sieve = (sw_sieve){def->outcome, def->mode, def->scene_name ? 0 : SW_ANY};
    for (int *scene = &archive->sieve.scene; def->scene_name && archive->scene_names[*scene] &&
                                             strcmp(archive->scene_names[*scene], def->scene_name) != 0;)
        ++*scene;
    sw_archive_sift(archive);
    for (size_t i = 0; i < archive->listed_count; i++) {
        viewer->chosen = archive->listed[i], viewer->reveals = true;
        if (def->trajectory == SW_ANY || archive->entries[viewer->chosen].trajectory == def->trajectory)
            return read_entry(viewer, error);
    }
    return sw_fail(error, SW_BAD_ARGUMENT,
                   "%s has no such flight; leave out --scene, --trajectory, --outcome or --mode.", def->path);
}

bool sw_viewer_open(sw_viewer *viewer, sw_error *error) {
    const sw_view_def *def = viewer->def;
    if (sw_is_archive(def->path))
        return sw_archive_open(&viewer->archive, def->path, &def->places, error) &&
               choose_entry(viewer, error);
    viewer->fix.wanted = def->import;
    if (!open_scene(viewer, error)) return false;
    viewer->episode = sw_max_int(def->trajectory, 0);
    viewer->picked[0] = def->route[0], viewer->picked[1] = def->route[1];
    const bool needs_flight = def->trajectory != SW_ANY || def->contender || !isnan(def->time) ||
                              def->follow == SW_FOLLOW_CHASE || def->follow == SW_FOLLOW_ONBOARD ||
                              (def->video && viewer->stage.task);
    viewer->wish = sw_is_finite(def->route[0]) ? SW_WISH_ROUTE
                   : needs_flight              ? SW_WISH_EPISODE
                                               : SW_WISH_NOTHING;
    return true;
}
