#include "cli/eval.h"
#include "benchmark/contender.h"
#include "benchmark/settings.h"
#include "benchmark/tables.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/task_options.h"
#include "core/error.h"
#include "imaging/perturb_settings.h"
#include "splatwing/worlds.h"

#include <string.h>

// Zero means not given.
static struct {
    const char *output, *policy, *name, *argument, *trained_on, *episodes_file;
    const char *modes, *perturbation, *sweep;
    int episodes, seeds, max_steps, levels, part[2], batch, device;
    float rate, timeout;
    bool count_faults, resume;
} options;

// Reads names between commas into `chosen`, which has a flag for each of `names`.
static bool read_list(const char *option, const char *text, const char *const *names, bool *chosen,
                      const char *wanted, sw_error *error) {
    for (int i = 0; names[i]; i++) chosen[i] = false;
    for (const char *word = text; *word; word += strspn(word, ", ")) {
        const size_t length = strcspn(word, ", ");
        int which = 0;
        while (names[which] &&
               (strlen(names[which]) != length || strncasecmp(word, names[which], length) != 0))
            which++;
        if (!names[which])
            return sw_fail(error, SW_BAD_ARGUMENT, "--%s takes %s, not \"%s\".", option, wanted, text);
        chosen[which] = true, word += length;
    }
    return true;
}

static bool take_lists(sw_eval_settings *settings, sw_error *error) {
    const char *sweep = options.sweep && strcasecmp(options.sweep, "all") == 0
                            ? "blur,illumination,contrast,occlusion,noise"
                            : options.sweep;
    if (options.levels && !sweep) return sw_fail(error, SW_BAD_ARGUMENT, "--levels needs --sweep.");
    return (!options.modes || read_list("modes", options.modes, sw_mode_names, settings->modes,
                                        "some of point,image,free", error)) &&
           (!sweep ||
            read_list("sweep", sweep, sw_perturbation_names, settings->sweep,
                      "all, or some of blur,illumination,contrast,occlusion,noise,dropout", error)) &&
           (!options.perturbation ||
            sw_perturbation_parse(options.perturbation, &settings->perturbation, error));
}

// --fov alone keeps the size of the policy's own camera.
static bool take_flight(const sw_needs *needs, sw_eval_settings *settings, sw_error *error) {
    const sw_camera own = settings->camera;
    const int *size = sw_options.size;
    sw_rig rig = sw_rig_of(own);
    if (needs->width && size[0] && (size[0] != needs->width || size[1] != needs->height))
        return sw_fail(error, SW_BAD_ARGUMENT, "%s needs pictures of %dx%d; leave --size out.",
                       options.policy, needs->width, needs->height);
    if (!sw_options_task(&settings->task, &rig, error)) return false;
    settings->camera = rig.camera[0];
    if (sw_options.field_of_view > 0 && !size[0])
        settings->camera = sw_camera_pinhole(own.width, own.height, sw_options.field_of_view);
    return true;
}

// The protocol's, then the policy's own, then the episodes file's, and then the options.
bool sw_options_benchmark(const sw_contender *contender, sw_eval_settings *settings, sw_error *error) {
    *settings = sw_eval_settings_for(contender);
    if (options.episodes_file && !sw_eval_settings_adopt(settings, options.episodes_file, error))
        return false;
    const sw_renderer_def trained = settings->renderer;
    settings->renderer = sw_options_renderer();
    if (sw_options.renderer.filter < 0) settings->renderer.filter = trained.filter;
    if (!settings->renderer.supersample) settings->renderer.supersample = trained.supersample;
    settings->renderer.full_detail |= trained.full_detail;
    settings->policy_rate = options.rate;
    if (options.episodes) settings->episodes = options.episodes;
    if (options.seeds) settings->seeds = options.seeds;
    if (options.levels) settings->levels = options.levels;
    if (options.max_steps) settings->task.rules.max_steps = options.max_steps;
    return take_lists(settings, error) &&
           take_flight(contender ? &contender->needs : &(sw_needs){}, settings, error) &&
           sw_eval_settings_check(settings, error);
}

// This program's own `host` command.
typedef struct host_command {
    char program[SW_PATH_SIZE], threads[24], gpu[24];
    const char *word[16];
} host_command;

static bool spell_host(host_command *host, sw_error *error) {
    if (!realpath("/proc/self/exe", host->program)) return sw_fail_system(error, "Cannot find this program");
    snprintf(host->threads, sizeof host->threads, "--threads=%d", sw_options.threads);
    snprintf(host->gpu, sizeof host->gpu, "--gpu=%d", sw_options_renderer().gpu);
    const char **word = host->word;
    *word++ = host->program, *word++ = "host", *word++ = host->gpu;
    *word++ = "--policy-device", *word++ = sw_policy_devices[options.device];
    if (sw_options.threads) *word++ = host->threads;
    if (options.argument) *word++ = "--policy-argument", *word++ = options.argument;
    *word++ = "--", *word++ = options.policy, *word = nullptr;
    return true;
}

sw_contender *sw_options_contender(const char *policy, sw_eval_settings *settings, const sw_work *work,
                                   sw_error *error) {
    static host_command host; // it must outlive the contender
    options.policy = policy;
    if (!spell_host(&host, error)) return nullptr;
    SW_AUTO(sw_contender) *contender =
        sw_contender_open(&(sw_contender_def){policy, host.word, nullptr, options.argument, options.name,
                                              options.trained_on, options.timeout},
                          work, error);
    if (!contender || !sw_options_benchmark(contender, settings, error)) return nullptr;
    json_auto_t *overrides = sw_contender_overrides(contender, settings);
    for (size_t i = 0; i < json_array_size(overrides); i++)
        work->warn(work->user, json_string_value(json_array_get(overrides, i)));
    return SW_TAKE(contender);
}

json_t *sw_report_benchmark(const char *folder, const sw_eval_result *result, sw_error *error) {
    json_auto_t *report = json_pack("{sb sI sI so}", "complete", result->is_complete, "flights_flown",
                                    (json_int_t)result->flown, "flights_kept", (json_int_t)result->kept,
                                    "seconds_flying", sw_report_figure(result->seconds));
    if (result->views) {
        json_object_update_new(report, json_pack("{sI so}", "views", (json_int_t)result->views, "views_per_s",
                                                 sw_report_figure((double)result->views / result->seconds)));
        sw_report_device(report, result->device, result->hardware);
    }
    if (!result->is_complete) return json_incref(report);
    SW_AUTO_FREE char *page = sw_format(error, "%s/report.html", folder),
                      *path = sw_format(error, "%s/summary.json", folder);
    json_auto_t *summary = page && path ? sw_json_read(path, error) : nullptr;
    if (!summary) return nullptr;
    json_object_set_new(report, "report", sw_json_text(page));
    if (sw_options.json)
        return json_object_update_missing(report, summary) == 0 ? json_incref(report) : nullptr;
    json_auto_t *table = sw_table_of_summary(summary);
    json_auto_t *text = sw_table_format(table, json_object_get(summary, "notes"), SW_MARKUP_PLAIN, error);
    sw_progress_end();
    if (text)
        printf("%s%s", json_string_value(text),
               json_array_size(json_object_get(summary, "notes")) ? "\n" : "");
    return text ? json_incref(report) : nullptr;
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE sw_sources *sources = sw_sources_expand(arguments->operands, arguments->count, error);
    if (!sources) return nullptr;
    sw_eval_def def = {.folder = options.output,
                       .sources = sources->name,
                       .source_count = sources->count,
                       .import = sw_options.import,
                       .cache_folder = sw_cache_folder(),
                       .episodes_file = options.episodes_file,
                       .part = options.part[0],
                       .parts = options.part[1],
                       .batch = options.batch,
                       .count_faults = options.count_faults,
                       .resume = options.resume};
    // Once without the policy, so that wrong usage does not wait for it.
    if (!sw_options_benchmark(nullptr, &def.settings, error) || !sw_eval_def_check(&def, error))
        return nullptr;
    SW_AUTO(sw_contender) *contender = sw_options_contender(options.policy, &def.settings, work, error);
    if (!contender) return nullptr;
    sw_eval_result result;
    if (sw_eval(contender, &def, work, &result, error))
        return sw_report_benchmark(def.folder, &result, error);
    if (error->status == SW_CANCELLED)
        sw_error_set(error, SW_CANCELLED,
                     "Stopped; the same command%s resumes from the finished episodes in %s.",
                     is_known_again(contender) ? "" : " with --resume", def.folder);
    return nullptr;
}

static const sw_option_group OPTIONS = {
    "Benchmark:",
    (const sw_option[]){
        {"policy", "P", "expert, straight, wander, hover, a .so, an .onnx, or shm:NAME", SW_OPTION_TEXT,
         &options.policy, .required = true},
        {"output", "DIR", "the run's folder", SW_OPTION_TEXT, &options.output, .letter = 'o',
         .required = true},
        {"modes", "LIST", "goal modes (default point,image,free)", SW_OPTION_TEXT, &options.modes},
        {"episodes", "N", "under each seed (default 200)", SW_OPTION_WHOLE, &options.episodes, 1,
         SW_MAX_EPISODES},
        {"seeds", "N", "from --seed on (default 3)", SW_OPTION_WHOLE, &options.seeds, 1, 100},
        {"episodes-file", "FILE", "fly another run's episodes.json", SW_OPTION_TEXT, &options.episodes_file},
        {"max-steps", "N", "of 20 ms, until a timeout (default 3000)", SW_OPTION_WHOLE, &options.max_steps, 1,
         100'000},
        {"sweep", "all|LIST", "fly again under each of blur, illumination, contrast, occlusion, noise",
         SW_OPTION_TEXT, &options.sweep},
        {"levels", "N", "strengths in the sweep (default 4)", SW_OPTION_WHOLE, &options.levels, 1,
         SW_MAX_LEVELS},
        {"shard", "I/N", "fly only part I of N, counted from 0", SW_OPTION_PART, options.part, 0, 1e6},
        {"name", "TEXT", "the policy's name in tables", SW_OPTION_TEXT, &options.name},
        {"count-faults", nullptr, "if it dies or hangs, fail that episode and go on", SW_OPTION_FLAG,
         &options.count_faults},
        {"resume", nullptr, "for shm:NAME: the folder's flights are this policy's", SW_OPTION_FLAG,
         &options.resume},
        {"batch", "N", "episodes in a question (default 32, or 256 without pictures)", SW_OPTION_WHOLE,
         &options.batch, 1, SW_MAX_BATCH},
        {},
    }};

const sw_option_group sw_policy_options = {
    "Policy:",
    (const sw_option[]){
        {"trained-on", "DIR", "its corpus, if it carries no manifest", SW_OPTION_TEXT, &options.trained_on},
        {"policy-hz", "HZ", "how often it is asked (default: as it says)", SW_OPTION_REAL, &options.rate, 0.1,
         SW_CONTROL_RATE},
        {"policy-argument", "TEXT", "for a library's sw_policy_open", SW_OPTION_TEXT, &options.argument},
        {"policy-device", "cpu|cuda", "where an ONNX model runs", SW_OPTION_CHOICE, &options.device,
         .choices = sw_policy_devices},
        {"policy-timeout", "S", "seconds to load, and to answer (default 60)", SW_OPTION_REAL,
         &options.timeout, 0.1, 1e6},
        {"perturb", "KIND=S,...", "spoil every picture, with strengths 0 to 1", SW_OPTION_TEXT,
         &options.perturbation},
        {},
    }};

const sw_command sw_eval_command = {
    {.name = "eval",
     .usage = "SCENE... --policy P -o DIR",
     .summary = "Flies a policy through the benchmark, and writes a report. Run it again to resume.",
     .example = "builtin:test --policy policy.onnx -o results",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&OPTIONS, &sw_policy_options, &sw_task_options, &sw_scene_options, &sw_camera_options,
                &sw_renderer_options, &sw_general_options}},
    run};
