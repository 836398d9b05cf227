#include "cli/command.h"
#include "cli/task_options.h"
#include "core/error.h"
#include "core/memory.h"
#include "datagen/names.h"
#include "splatwing/worlds.h"

// Zero means not given.
static struct {
    const char *output;
    int trajectories, part[2];
    sw_images images;
    int jpeg_quality, shard_size;
    bool depth;
} options;

static bool gather_settings(sw_corpus_settings *settings, sw_error *error) {
    if (options.jpeg_quality && options.images != SW_IMAGES_JPEG)
        return sw_fail(error, SW_BAD_ARGUMENT, "--jpeg-quality needs --images jpeg.");
    *settings = sw_corpus_settings_default();
    settings->images = options.images;
    settings->depth = options.depth;
    settings->renderer = sw_options_renderer();
    if (options.jpeg_quality) settings->jpeg_quality = options.jpeg_quality;
    if (options.shard_size) settings->shard_size = options.shard_size;
    return sw_options_task(&settings->task, &settings->rig, error);
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_sources_expand(arguments->operands, arguments->count, error);
    if (!sources) return nullptr;
    sw_generate_def def = {.folder = options.output,
                           .sources = sources->name,
                           .source_count = sources->count,
                           .import = sw_options.import,
                           .cache_folder = sw_cache_folder(),
                           .trajectories = options.trajectories,
                           .part = options.part[0],
                           .parts = options.part[1]};
    sw_generate_result result;
    if (!gather_settings(&def.settings, error)) return nullptr;
    if (sw_corpus_generate(&def, work, &result, error)) return sw_report_run(def.folder, &result);
    if (error->status == SW_CANCELLED)
        sw_error_set(error, SW_CANCELLED, "Stopped; the same command resumes from the finished shards in %s.",
                     def.folder);
    return nullptr;
}

static const sw_option_group OPTIONS = {
    "Generate:",
    (const sw_option[]){
        {"output", "DIR", "the corpus's folder", SW_OPTION_TEXT, &options.output, .letter = 'o',
         .required = true},
        {"trajectories", "N", "flights in each scene", SW_OPTION_WHOLE, &options.trajectories, 1,
         SW_MAX_TRAJECTORIES, .required = true},
        {"images", "lossless|jpeg|none", "how pictures are kept", SW_OPTION_CHOICE, &options.images,
         .choices = sw_images_names},
        {"jpeg-quality", "Q", "1 to 100 (default 95)", SW_OPTION_WHOLE, &options.jpeg_quality, 1, 100},
        {"depth", nullptr, "also keep depth, in 16-bit mm", SW_OPTION_FLAG, &options.depth},
        {"shard", "I/N", "write only part I of N, counted from 0", SW_OPTION_PART, options.part, 0, 1e9},
        {"shard-size", "N", "flights in a file (default 8)", SW_OPTION_WHOLE, &options.shard_size, 1,
         SW_MAX_SHARD_SIZE},
        {},
    }};

const sw_command sw_generate_command = {
    {.name = "generate",
     .usage = "SCENE... -o DIR --trajectories N",
     .summary = "Records the expert's flights as an HDF5 corpus. Run it again to resume.",
     .example = "garden.ply --up +z -o corpus --trajectories 100 --images jpeg",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&OPTIONS, &sw_recording_options, &sw_scene_options, &sw_camera_options, &sw_renderer_options,
                &sw_general_options}},
    run};
