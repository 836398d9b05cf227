// generate and rerender, which differ only in where their flights come from.
#include "cli/corpus_options.h"
#include "cli/progress.h"
#include "cli/task_options.h"
#include "core/error.h"
#include "core/maths.h"
#include "datagen/forecast.h"
#include "datagen/names.h"
#include "datagen/reader.h"

// Zero means not given.
static struct {
    const char *output, *perturbation;
    int trajectories, part[2];
    sw_images images;
    int jpeg_quality, shard_size, renderers;
    bool depth, dry_run, force;
} options;

// What is not given stays as `settings` has it.
static bool gather_settings(sw_corpus_settings *settings, sw_error *error) {
    if (options.jpeg_quality && options.images != SW_IMAGES_JPEG)
        return sw_fail(error, SW_BAD_ARGUMENT, "--jpeg-quality needs --images jpeg.");
    const sw_renderer_def before = settings->renderer;
    settings->renderer = sw_options_renderer();
    if (sw_options.renderer.filter < 0) settings->renderer.filter = before.filter;
    if (!settings->renderer.supersample) settings->renderer.supersample = before.supersample;
    settings->renderer.full_detail |= before.full_detail;
    settings->images = options.images;
    settings->depth = options.depth;
    settings->jpeg_quality =
        options.jpeg_quality ? options.jpeg_quality : sw_corpus_settings_default().jpeg_quality;
    if (options.shard_size) settings->shard_size = options.shard_size;
    return (!options.perturbation ||
            sw_perturbation_parse(options.perturbation, &settings->perturbation, error)) &&
           sw_options_task(&settings->task, &settings->rig, error);
}

typedef struct amount {
    double value;
    const char *unit;
    int decimals;
} amount;

static void tell_forecast(void *, const sw_forecast *forecast) {
    if (sw_options.quiet) return;
    const double seconds = forecast->seconds;
    const double frames = (double)forecast->frames;
    const amount count = frames >= 999'500 ? (amount){frames / 1e6, "M"}
                         : frames >= 1000  ? (amount){frames / 1e3, "k"}
                                           : (amount){frames, ""};
    const amount wait = seconds >= 6000  ? (amount){seconds / 3600, "h", 1}
                        : seconds >= 100 ? (amount){seconds / 60, "min"}
                                         : (amount){ceil(seconds), "s"};
    sw_progress_end();
    fprintf(stderr, "To write: %zu flight%s, about %.3g%s frames and %s (%s free), in about %.*f %s.\n",
            forecast->trajectories, forecast->trajectories == 1 ? "" : "s", count.value, count.unit,
            sw_size_in_words(forecast->bytes).text, sw_size_in_words(forecast->free_bytes).text,
            wait.decimals, wait.value, wait.unit);
}

static json_t *report_forecast(const sw_forecast *forecast) {
    return json_pack("{sI sI sI sI so}", "trajectories", (json_int_t)forecast->trajectories, "frames",
                     (json_int_t)forecast->frames, "bytes", (json_int_t)forecast->bytes, "free_bytes",
                     (json_int_t)forecast->free_bytes, "seconds", sw_report_figure(forecast->seconds));
}

static json_t *write_corpus(const sw_sources *sources, const sw_corpus *flown, const sw_work *work,
                            sw_error *error) {
    sw_generate_def def = {.folder = options.output,
                           .sources = sources->name,
                           .source_count = sources->count,
                           .import = sw_options.import,
                           .cache_folder = sw_cache_folder(),
                           .settings = flown ? flown->settings : sw_corpus_settings_default(),
                           .trajectories = options.trajectories,
                           .part = options.part[0],
                           .parts = options.part[1],
                           .flown = flown,
                           .renderers = sw_max_int(options.renderers, sw_options.renderer.gpu >= 0),
                           .on_forecast = tell_forecast,
                           .dry_run = options.dry_run,
                           .force = options.force};
    sw_generate_result result;
    if (!gather_settings(&def.settings, error)) return nullptr;
    if (!sw_corpus_generate(&def, work, &result, error)) {
        if (error->status == SW_CANCELLED)
            sw_error_set(error, SW_CANCELLED,
                         "Stopped; the same command resumes from the finished shards in %s.", def.folder);
        return nullptr;
    }
    json_t *report = def.dry_run ? json_pack("{so}", "corpus", sw_json_text(def.folder))
                                 : sw_report_run(def.folder, &result);
    if (!def.dry_run) json_object_set_new(report, "bytes_written", json_integer((json_int_t)result.bytes));
    if (result.renderers) sw_report_device(report, result.device, result.hardware);
    if (result.renderers > 1) json_object_set_new(report, "renderers", json_integer(result.renderers));
    if (def.dry_run || sw_options.json)
        json_object_set_new(report, "forecast", report_forecast(&result.forecast));
    return report;
}

static json_t *generate(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_sources_expand(arguments->operands, arguments->count, error);
    return sources ? write_corpus(sources, nullptr, work, error) : nullptr;
}

static json_t *rerender(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_scene_operands(arguments, error);
    SW_AUTO(sw_corpus) *flown = sources ? sw_corpus_open(arguments->operands[0], error) : nullptr;
    return flown ? write_corpus(sources, flown, work, error) : nullptr;
}

#define OUTPUT_OPTIONS                                                                                       \
    {"output",        "DIR",         "the corpus's folder", SW_OPTION_TEXT,                                  \
     &options.output, .letter = 'o', .required = true},                                                      \
        {"images",         "lossless|jpeg|none", "how pictures are kept",                                    \
         SW_OPTION_CHOICE, &options.images,      .choices = sw_images_names},                                \
        {"jpeg-quality", "Q", "1 to 100 (default 95)", SW_OPTION_WHOLE, &options.jpeg_quality, 1, 100},      \
        {"depth", nullptr, "also keep depth, in 16-bit mm", SW_OPTION_FLAG, &options.depth},                 \
        {"perturb", "KIND=S,...", "spoils pictures, as in noise=0.5,blur=1", SW_OPTION_TEXT,                 \
         &options.perturbation},                                                                             \
        {"shard", "I/N", "write only part I of N, counted from 0", SW_OPTION_PART, options.part, 0, 1e9},    \
        {"shard-size",     "N", "flights in a file (default 8)", SW_OPTION_WHOLE, &options.shard_size, 1,    \
         SW_MAX_SHARD_SIZE},                                                                                 \
        {"renderers",                                                                                        \
         "N",                                                                                                \
         "GPUs to use (default: all, or one with --gpu)",                                                    \
         SW_OPTION_WHOLE,                                                                                    \
         &options.renderers,                                                                                 \
         1,                                                                                                  \
         SW_MAX_RENDERERS},                                                                                  \
        {"dry-run", nullptr, "only tell the disk and time it would take", SW_OPTION_FLAG, &options.dry_run}, \
    {                                                                                                        \
        "force", nullptr, "start even if it seems not to fit", SW_OPTION_FLAG, &options.force                \
    }

static const sw_option_group GENERATE_OPTIONS = {
    "Generate:", (const sw_option[]){
                     {"trajectories", "N", "flights in each scene", SW_OPTION_WHOLE, &options.trajectories, 1,
                      SW_MAX_TRAJECTORIES, .required = true},
                     OUTPUT_OPTIONS,
                     {},
                 }};

static const sw_option_group RERENDER_OPTIONS = {
    "Rerender:", (const sw_option[]){
                     {"trajectories", "N", "only the first N flights of each scene", SW_OPTION_WHOLE,
                      &options.trajectories, 1, SW_MAX_TRAJECTORIES},
                     OUTPUT_OPTIONS,
                     {},
                 }};

const sw_command sw_generate_command = {
    {.name = "generate",
     .usage = "SCENE... -o DIR --trajectories N",
     .summary = "Records the expert's flights as an HDF5 corpus. Run it again to resume.",
     .example = "garden.ply --up +z -o corpus --trajectories 100 --images jpeg",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&GENERATE_OPTIONS, &sw_recording_options, &sw_scene_options, &sw_camera_options,
                &sw_renderer_options, &sw_general_options}},
    generate};

const sw_command sw_rerender_command = {
    {.name = "rerender",
     .usage = "CORPUS [SCENE...] -o DIR",
     .summary = "Draws a corpus's flights into a new corpus, with any cameras.",
     .example = "flights -o corpus --images jpeg --size 320x240",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&RERENDER_OPTIONS, &sw_place_options, &sw_camera_options, &sw_renderer_options,
                &sw_general_options}},
    rerender};
