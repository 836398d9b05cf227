// Drawing any rows of a corpus from their poses.
#include "core/error.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/atlas.h"
#include "datagen/batch.h"
#include "sim/chance.h"

sw_renderer *sw_corpus_renderer(const sw_corpus *corpus, const sw_scene *scene, const sw_renderer_def *def,
                                sw_error *error) {
    const sw_corpus_settings *settings = &corpus->settings;
    sw_renderer_def own = *def;
    own.filter = settings->renderer.filter;
    own.supersample = settings->renderer.supersample;
    own.full_detail = settings->renderer.full_detail;
    return sw_task_renderer(scene, &settings->task, &own, error);
}

typedef struct sitting {
    const sw_corpus *corpus;
    const sw_redraw_def *def;
    sw_frames frames;
    sw_episode *episodes;   // (rows)
    sw_moment *moments;     // (rows)
    sw_exposure *exposures; // (rows)
} sitting;

static sw_pose nudged(sw_pose pose, const sw_nudge *nudges, size_t index) {
    return nudges ? sw_pose_compose(pose, (sw_pose){nudges[index].shift, sw_quat_of_turn(nudges[index].turn)})
                  : pose;
}

static bool pose_row(const sitting *self, const sw_bookmark *mark, size_t frame, size_t index,
                     sw_error *error) {
    const size_t before = frame ? frame - 1 : 0;
    sw_episode *episode = &self->episodes[index];
    sw_pose poses[2];
    if (!sw_bookmark_episode(mark, episode, error) ||
        !sw_bookmark_read(mark, SW_FIELD_POSE, 0, before, frame - before + 1, poses, error))
        return false;
    const sw_pose pose = nudged(poses[frame - before], self->def->nudges, index);
    self->moments[index] = (sw_moment){episode, pose, (float)frame / SW_CONTROL_RATE};
    self->exposures[index] =
        (sw_exposure){sw_perturbation_seed(episode->start.position, self->def->camera_number), (int)frame,
                      pose, nudged(poses[0], self->def->nudges, index), 1.f / SW_CONTROL_RATE};
    return true;
}

static bool spoil(void *user, size_t index, sw_error *error) {
    const sitting *self = user;
    const size_t start = index * sw_camera_pixels(&self->def->camera);
    return sw_perturb(&self->corpus->settings.perturbation, &self->def->camera, &self->exposures[index],
                      self->frames.depth_mm ? self->frames.depth_mm + start : nullptr,
                      self->frames.rgb + 3 * start, error);
}

bool sw_corpus_draw_rows(const sw_corpus *corpus, const sw_corpus_row *rows, size_t count,
                         const sw_redraw_def *def, const sw_frames *frames, sw_error *error) {
    const sw_perturbation *perturbation = &corpus->settings.perturbation;
    const bool is_spoilt = frames->rgb && sw_perturbs(perturbation);
    if (is_spoilt && frames->on_gpu)
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has perturbed pictures, which need the host's memory.",
                       corpus->folder);
    const bool lacks_depth = is_spoilt && sw_perturbation_needs_depth(perturbation) && !frames->depth_mm;
    SW_AUTO_FREE uint16_t *depth_mm =
        SW_NEW(uint16_t, lacks_depth * count * sw_camera_pixels(&def->camera), error);
    SW_AUTO_FREE sw_episode *episodes = SW_NEW(sw_episode, count, error);
    SW_AUTO_FREE sw_moment *moments = SW_NEW(sw_moment, count, error);
    SW_AUTO_FREE sw_exposure *exposures = SW_NEW(sw_exposure, count, error);
    if (!depth_mm || !episodes || !moments || !exposures) return false;
    sitting self = {corpus, def, *frames, episodes, moments, exposures};
    if (lacks_depth) self.frames.depth_mm = depth_mm;
    [[gnu::cleanup(sw_bookmark_end)]] sw_bookmark mark = {};
    for (size_t i = 0; i < count; i++) {
        if (rows[i].scene != rows->scene)
            return sw_fail(error, SW_BAD_ARGUMENT, "Rows that are drawn together must be of one scene.");
        if (!sw_bookmark_move(&mark, corpus, rows[i], error) ||
            !pose_row(&self, &mark, rows[i].frame, i, error))
            return false;
    }
    return sw_observe(def->renderer, &def->camera, moments, count, &self.frames, error) &&
           (!is_spoilt || sw_for_each(count, sw_threads(&(sw_work){def->threads}), spoil, &self, error));
}
