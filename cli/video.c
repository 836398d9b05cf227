#include "splatwing/video.h"

#include "cli/command.h"
#include "core/error.h"
#include "core/maths.h"
#include "core/work.h"
#include "datagen/batch.h"
#include "datagen/reader.h"
#include "imaging/image.h"

#include <string.h>

SW_DEFINE_AUTO(sw_video, sw_video_destroy)

static struct {
    const char *output, *scene;
    int flights, trajectory;
} options = {.flights = 10, .trajectory = -1};

typedef struct film {
    const sw_corpus *corpus;
    sw_image *canvas; // the cameras side by side
    uint8_t *picture; // one camera's
    sw_video *video;
    size_t frames;
} film;

static void end_film(film *self) {
    sw_video_destroy(self->video);
    sw_image_destroy(self->canvas);
    free(self->picture);
}

static bool begin_film(film *self, const sw_work *work, sw_error *error) {
    const sw_rig *rig = &self->corpus->settings.rig;
    sw_video_def def = {.frame_rate = SW_CONTROL_RATE, .threads = work->threads};
    for (int i = 0; i < rig->count; i++) {
        def.width += rig->camera[i].width;
        def.height = sw_max_int(def.height, rig->camera[i].height);
    }
    def.width += def.width % 2;
    def.height += def.height % 2;
    self->canvas = sw_image_create(def.width, def.height, (sw_rgb){}, error);
    self->picture = self->canvas ? SW_NEW(uint8_t, sw_pose_bytes(rig, true, false), error) : nullptr;
    self->video = self->picture ? sw_video_create(options.output, &def, error) : nullptr;
    return self->video;
}

static bool add_frame(film *self, sw_clip clip, sw_error *error) {
    const sw_rig *rig = &self->corpus->settings.rig;
    for (int left = 0; clip.camera < rig->count; left += rig->camera[clip.camera++].width) {
        const sw_camera *camera = &rig->camera[clip.camera];
        if (!sw_corpus_read_rgb(self->corpus, clip, self->picture, error)) return false;
        sw_image_paste(self->canvas, &(sw_image){camera->width, camera->height, self->picture}, left, 0);
    }
    self->frames++;
    return sw_video_write(self->video, self->canvas->rgb, 1, error);
}

static bool is_chosen(const sw_corpus_scene *scene, size_t trajectory) {
    return (!options.scene || strcmp(options.scene, scene->name) == 0) &&
           (options.trajectory < 0 || trajectory == (size_t)options.trajectory);
}

// Each clip is a whole flight.
static sw_clip *list_flights(const sw_corpus *corpus, size_t *count, sw_error *error) {
    SW_AUTO_FREE sw_clip *clips = nullptr;
    size_t capacity = *count = 0;
    for (size_t number = 0; number < corpus->scene_count; number++) {
        const sw_corpus_scene *scene = &corpus->scenes[number];
        const sw_flight_summary *summary = scene->summaries;
        for (const sw_shard *shard = scene->shards; shard < scene->shards + scene->shard_count; shard++)
            for (size_t trajectory = shard->first; trajectory < sw_shard_end(*shard);
                 trajectory++, summary++) {
                if (!is_chosen(scene, trajectory)) continue;
                if (!SW_RESERVE(clips, capacity, *count + 1, error)) return nullptr;
                clips[(*count)++] = (sw_clip){number, trajectory, .count = (size_t)summary->frames};
            }
    }
    if (!clips)
        sw_error_set(error, SW_BAD_ARGUMENT, "%s has no such flight; splatwing info lists its scenes.",
                     corpus->folder);
    return SW_TAKE(clips);
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    const char *ending = strrchr(options.output, '.');
    if (!ending || strcasecmp(ending, ".mp4") != 0) {
        sw_error_set(error, SW_BAD_ARGUMENT, "--output is %s, but must end in .mp4.", options.output);
        return nullptr;
    }
    SW_AUTO(sw_corpus) *corpus = sw_corpus_open(arguments->operands[0], error);
    size_t count;
    SW_AUTO_FREE sw_clip *clips = corpus ? list_flights(corpus, &count, error) : nullptr;
    [[gnu::cleanup(end_film)]] film self = {corpus};
    if (!clips || !begin_film(&self, work, error)) return nullptr;
    json_auto_t *flights = json_array();
    for (size_t i = 0, shown = sw_min_size(options.flights, count); i < shown; i++) {
        const sw_clip flight = clips[i * count / shown];
        json_array_append_new(flights, json_pack("{ss sI sf}", "scene", corpus->scenes[flight.scene].name,
                                                 "trajectory", (json_int_t)flight.trajectory, "start_s",
                                                 (double)self.frames / SW_CONTROL_RATE));
        for (size_t row = 0; row < flight.count; row++)
            if (!sw_report(work, "Encoding", i, shown, error) ||
                !add_frame(&self, (sw_clip){flight.scene, flight.trajectory, .first = row, .count = 1},
                           error))
                return nullptr;
    }
    if (!sw_video_finish(self.video, error)) return nullptr;
    return json_pack("{sO so sI}", "flights", flights, "video", sw_json_text(options.output), "frames",
                     (json_int_t)self.frames);
}

static const sw_option_group OPTIONS = {
    "Video:",
    (const sw_option[]){
        {"output", "FILE.mp4", "the video", SW_OPTION_TEXT, &options.output, .letter = 'o', .required = true},
        {"flights", "N", "how many, evenly spread (default 10)", SW_OPTION_WHOLE, &options.flights, 1, 1e9},
        {"scene", "NAME", "only this scene's", SW_OPTION_TEXT, &options.scene},
        {"trajectory", "N", "only those of this number", SW_OPTION_WHOLE, &options.trajectory, 0,
         SW_MAX_TRAJECTORIES},
        {},
    }};

const sw_command sw_video_command = {{.name = "video",
                                      .usage = "CORPUS -o FILE.mp4",
                                      .summary = "Turns some of a corpus's flights into a video.",
                                      .example = "corpus -o flights.mp4 --scene garden --flights 3",
                                      .least_operands = 1,
                                      .most_operands = 1,
                                      .groups = {&OPTIONS, &sw_general_options}},
                                     run};
