// Holding a corpus against its scenes: their hashes, flights flown again, and frames drawn again.
#include "core/error.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/take.h"
#include "datagen/verify.h"
#include "prepare/scene.h"
#include "sim/task.h"
#include "splatwing/image.h"

#include <string.h>

// What is allowed of a frame that another device or instruction set drew.
constexpr double LEAST_PSNR = 35;             // dB
constexpr double DEPTH_TOLERANCE = 0.02;      // of the depth...
constexpr double LEAST_SHARE_IN_DEPTH = 0.97; // ...for this share of the pixels

typedef struct visit {
    sw_verifier *verifier;
    const sw_corpus *corpus;
    size_t number; // the scene's
    sw_scene *scene;
    sw_task *task;
    sw_renderer *renderer;
    sw_take take;
} visit;

static void end_visit(visit *self) {
    sw_take_release(&self->take);
    sw_renderer_destroy(self->renderer);
    sw_task_destroy(self->task);
    sw_scene_destroy(self->scene);
}

static bool replay(visit *self, size_t sample, size_t samples, sw_error *error) {
    const sw_corpus_scene *scene = &self->corpus->scenes[self->number];
    const size_t trajectory = sw_corpus_trajectory(scene, sample * scene->trajectories / samples);
    SW_AUTO(sw_flight) *flight = sw_corpus_read_flight(self->corpus, self->number, trajectory, error);
    SW_AUTO_FREE sw_pose *poses = flight ? SW_NEW(sw_pose, flight->frames, error) : nullptr;
    SW_AUTO_FREE sw_state *states = poses ? SW_NEW(sw_state, flight->frames, error) : nullptr;
    if (!states || !sw_flight_replay(self->task, &flight->episode, flight->action_flown, flight->frames,
                                     poses, states, error))
        return false;
    self->verifier->result->replayed++;
    for (size_t row = 0; row < flight->frames; row++)
        if (memcmp((void *)&poses[row], (void *)&flight->pose[row], sizeof *poses) != 0 ||
            memcmp((void *)&states[row], (void *)&flight->state[row], sizeof *states) != 0)
            return sw_fail(error, SW_BAD_INPUT,
                           "Trajectory %zu of %s/%s does not replay: its actions lead elsewhere at row %zu; "
                           "use the release that the manifest names, or make its shard anew.",
                           trajectory, self->corpus->folder, scene->name, row);
    return true;
}

static bool is_same_renderer(const visit *self, size_t trajectory, bool *same, sw_error *error) {
    SW_AUTO(sw_h5) *file = sw_corpus_open_shard(self->corpus, self->number, trajectory, error);
    SW_AUTO_FREE char *name = file ? sw_h5_get_text(file, "/", "renderer", error) : nullptr;
    *same = name && strcmp(name, sw_renderer_name_of(self->renderer).text) == 0;
    return name;
}

static bool compare_colour(const visit *self, sw_clip clip, bool exactly, bool *agrees, sw_error *error) {
    const sw_camera *camera = &self->corpus->settings.rig.camera[clip.camera];
    const size_t values = 3 * sw_camera_pixels(camera);
    uint8_t *drawn = self->take.batch.frames[clip.camera].rgb;
    const sw_jpeg *jpeg = self->take.jpeg ? &self->take.jpeg[clip.camera] : nullptr;
    SW_AUTO_FREE uint8_t *stored = SW_NEW(uint8_t, values, error);
    if (!stored || !sw_corpus_read_rgb(self->corpus, clip, stored, error) ||
        (jpeg && !sw_jpeg_decode(jpeg->bytes, jpeg->size, drawn, camera->width, camera->height, error)))
        return false;
    *agrees &= sw_psnr(drawn, stored, values) >= (exactly ? INFINITY : LEAST_PSNR);
    return true;
}

static bool compare_depth(const visit *self, sw_clip clip, bool exactly, bool *agrees, sw_error *error) {
    const size_t pixels = sw_camera_pixels(&self->corpus->settings.rig.camera[clip.camera]);
    const uint16_t *drawn = self->take.batch.frames[clip.camera].depth_mm;
    SW_AUTO_FREE uint16_t *stored = SW_NEW(uint16_t, pixels, error);
    if (!stored || !sw_corpus_read_depth(self->corpus, clip, stored, error)) return false;
    size_t near = 0;
    for (size_t i = 0; i < pixels; i++)
        near += abs(drawn[i] - stored[i]) <= (exactly ? 0 : 1 + DEPTH_TOLERANCE * stored[i]);
    *agrees &= (double)near >= (exactly ? 1 : LEAST_SHARE_IN_DEPTH) * (double)pixels;
    return true;
}

static bool redraw(visit *self, size_t sample, size_t samples, sw_error *error) {
    const sw_corpus_settings *settings = &self->corpus->settings;
    const sw_corpus_scene *scene = &self->corpus->scenes[self->number];
    size_t index = 0, row = (unsigned __int128)(2 * sample + 1) * scene->frames / (2 * samples);
    while (index + 1 < scene->trajectories && row >= (size_t)scene->summaries[index].frames)
        row -= (size_t)scene->summaries[index++].frames;
    sw_clip clip = {self->number, sw_corpus_trajectory(scene, index), .count = 1};
    SW_AUTO(sw_flight) *flight = sw_corpus_read_flight(self->corpus, clip.scene, clip.trajectory, error);
    if (!flight) return false;
    clip.first = sw_min_size(row, flight->frames - 1);
    bool exactly, agrees = true;
    if (!is_same_renderer(self, clip.trajectory, &exactly, error) ||
        !sw_take_draw(&self->take, self->renderer, flight, clip.first, 1, error) ||
        !sw_take_develop(&self->take, 1, error))
        return false;
    for (; clip.camera < settings->rig.count; clip.camera++)
        if ((settings->images != SW_IMAGES_NONE && !compare_colour(self, clip, exactly, &agrees, error)) ||
            (settings->depth && !compare_depth(self, clip, exactly, &agrees, error)))
            return false;
    self->verifier->result->redrawn++;
    return agrees ||
           sw_fail(error, SW_BAD_INPUT,
                   "Frame %zu of trajectory %zu of %s/%s is not what its pose shows; use the release "
                   "that the manifest names, or make its shard anew.",
                   clip.first, clip.trajectory, self->corpus->folder, scene->name);
}

static bool take_samples(visit *self, bool (*check)(visit *, size_t, size_t, sw_error *), size_t samples,
                         sw_error *error) {
    for (size_t sample = 0; sample < samples; sample++)
        if (!sw_report(self->verifier->work, "Checking scenes", self->number, self->corpus->scene_count,
                       error) ||
            (!check(self, sample, samples, error) && !sw_verify_note(self->verifier, error)))
            return false;
    return true;
}

static bool sample_scene(visit *self, sw_error *error) {
    const sw_verify_def *def = self->verifier->def;
    const sw_corpus_settings *settings = &self->corpus->settings;
    const sw_corpus_scene *scene = &self->corpus->scenes[self->number];
    if (def->replays) {
        self->task = sw_task_create(self->scene, &settings->task, self->verifier->work, error);
        if (!self->task || !take_samples(self, replay, sw_min_size(def->replays, scene->trajectories), error))
            return false;
    }
    if (!def->redraws) return true;
    self->renderer = sw_corpus_renderer(self->corpus, self->scene, &def->renderer, error);
    return self->renderer && sw_take_reserve(&self->take, settings, 1, nullptr, error) &&
           take_samples(self, redraw, sw_min_size(def->redraws, scene->frames), error);
}

static bool visit_scene(sw_verifier *verifier, const sw_corpus *corpus, sw_scene_finder *finder,
                        size_t number, sw_error *error) {
    const sw_work *work = verifier->work;
    [[gnu::cleanup(end_visit)]] visit self = {verifier, corpus, number};
    if (!sw_report(work, "Checking scenes", number, corpus->scene_count, error)) return false;
    self.scene = sw_scene_find(finder, number, work, error);
    verifier->result->scenes_checked += self.scene != nullptr;
    if (self.scene) return sample_scene(&self, error);
    if (error->status != SW_BAD_ARGUMENT) return sw_verify_note(verifier, error);
    verifier->result->scenes_not_found++;
    if (verifier->def->replays || verifier->def->redraws)
        sw_verify_fault(verifier, "%s", error->message);
    else if (work && work->warn)
        work->warn(work->user, error->message);
    return true;
}

bool sw_verify_scenes(sw_verifier *self, const sw_corpus *corpus, sw_error *error) {
    const sw_scene_places *places = &self->def->places;
    if (self->def->redraws && !sw_needs_renderer(&corpus->settings))
        return sw_fail(error, SW_BAD_ARGUMENT, "%s has no pictures to draw again.", corpus->folder);
    SW_AUTO(sw_scene_finder) *finder = sw_scene_finder_create(corpus, places, error);
    if (!finder) return false;
    for (size_t number = 0; number < corpus->scene_count; number++)
        if (!visit_scene(self, corpus, finder, number, error)) return false;
    for (size_t i = 0; i < places->source_count; i++)
        if (sw_scene_finder_passed_over(finder, i))
            sw_verify_fault(self, "%s is none of the scenes of %s, or has changed; leave it out.",
                            places->sources[i], corpus->folder);
    return true;
}
