#include "viewer/view.h"

#include "benchmark/contender.h"
#include "benchmark/score.h"
#include "cli/corpus_options.h"
#include "cli/eval.h"
#include "cli/task_options.h"
#include "core/error.h"
#include "datagen/reader.h"

#include <string.h>

constexpr sw_vec3 NOWHERE = {NAN, NAN, NAN};

static const char *policy;
static sw_view_def def = {.outcome = SW_ANY,
                          .mode = SW_ANY,
                          .trajectory = SW_ANY,
                          .route = {NOWHERE, NOWHERE},
                          .time = NAN,
                          .eye = {NOWHERE, NOWHERE},
                          .slice = NAN,
                          .cut = NAN,
                          .size = {1280, 800}};

static bool check_ending(const char *option, const char *path, const char *ending, sw_error *error) {
    const char *given = path ? strrchr(path, '.') : ending;
    return (given && strcasecmp(given, ending) == 0) ||
           sw_fail(error, SW_BAD_ARGUMENT, "--%s is %s, but must end in %s.", option, path, ending);
}

static bool check_usage(const sw_arguments *arguments, sw_error *error) {
    const bool is_archive = sw_is_archive(def.path), has_route = sw_is_finite(def.route[0]);
    const struct {
        bool is_wrong;
        const char *sentence;
    } rules[] = {
        {is_archive && (policy || has_route), "--policy and --route need a scene, not recorded flights."},
        {!is_archive && (arguments->count > 1 || def.scene_name || def.outcome != SW_ANY),
         "Further scenes, --scene and --outcome need a corpus or a benchmark's folder."},
        {!is_archive && !policy && def.mode != SW_ANY, "--mode needs --policy, or a benchmark's folder."},
        {has_route && def.trajectory != SW_ANY, "Give --route or --trajectory, but not both."},
        {def.is_uncut && !isnan(def.cut), "Give --cut or --no-cut, but not both."},
        {sw_is_finite(def.eye[0]) && def.follow != SW_FOLLOW_ORBIT, "Give --eye or --follow, but not both."},
        {sw_distance(def.eye[0], def.eye[1]) < 1e-3f, "--eye needs two points that differ."},
    };
    for (size_t i = 0; i < SW_COUNT(rules); i++)
        if (rules[i].is_wrong) return sw_fail(error, SW_BAD_ARGUMENT, "%s", rules[i].sentence);
    return check_ending("screenshot", def.screenshot, ".png", error) &&
           check_ending("video", def.video, ".mp4", error) &&
           (is_archive || sw_corpus_check_path(def.path, error)) &&
           (def.screenshot || def.video || sw_view_check_display(error));
}

static json_t *run(const sw_arguments *arguments, const sw_work *work, sw_error *error) {
    def.path = arguments->operands[0];
    if (def.outcome != SW_ANY) def.outcome += SW_SUCCESS;
    SW_AUTO_FREE sw_sources *sources =
        check_usage(arguments, error) ? sw_scene_operands(arguments, error) : nullptr;
    if (!sources || !sw_options_benchmark(nullptr, &def.settings, error)) return nullptr;
    def.places = sw_options_places(sources), def.import = sw_options.import;
    if (!policy) {
        def.settings.task.purpose = SW_PURPOSE_CORPUS; // its episodes are then those of generate
        return sw_view_run(&def, work, error);
    }
    SW_AUTO(sw_contender) *contender = def.contender =
        sw_options_contender(policy, &def.settings, work, error);
    if (!contender) return nullptr;
    sw_camera_fit(&def.settings.camera, contender->needs.width, contender->needs.height);
    return sw_view_run(&def, work, error);
}

static const sw_option_group OPTIONS = {
    "View:",
    (const sw_option[]){
        {"screenshot", "FILE.png", "write a picture, and open no window", SW_OPTION_TEXT, &def.screenshot},
        {"video", "FILE.mp4", "write the flight, likewise", SW_OPTION_TEXT, &def.video},
        {"resolution", "WxH", "of the window or file (default 1280x800)", SW_OPTION_SIZE, def.size, 64,
         SW_MAX_IMAGE_SIDE},
        {"trajectory", "N", "the recorded flight, or the episode to fly", SW_OPTION_WHOLE, &def.trajectory, 0,
         SW_MAX_TRAJECTORIES},
        {"scene", "NAME", "only this scene's flights", SW_OPTION_TEXT, &def.scene_name},
        {"outcome", "END", "only those that end in success, collision, out_of_bounds, timeout or fault",
         SW_OPTION_CHOICE, &def.outcome, .choices = sw_outcome_names + SW_SUCCESS},
        {"mode", "point|image|free", "only those in this goal mode; or the policy's", SW_OPTION_CHOICE,
         &def.mode, .choices = sw_mode_names},
        {"route", "X,Y,Z,X,Y,Z", "fly from this start to this goal", SW_OPTION_REALS, def.route, -1e6, 1e6},
        {"policy", "P", "watch it fly in the expert's place, as eval takes it", SW_OPTION_TEXT, &policy},
        {"time", "S", "of the flight (a picture's default: its end)", SW_OPTION_REAL, &def.time, 0, 1e6},
        {"follow", "orbit|chase|top|onboard", "the camera", SW_OPTION_CHOICE, &def.follow,
         .choices = sw_follow_names},
        {"eye", "X,Y,Z,X,Y,Z", "look from this point at that", SW_OPTION_REALS, def.eye, -1e6, 1e6},
        {"show", "colour|depth|solid", "the picture", SW_OPTION_CHOICE, &def.shows,
         .choices = sw_shows_names},
        {"slice", "Z", "add the distance field at this height", SW_OPTION_REAL, &def.slice, -1e6, 1e6},
        {"flyable", nullptr, "add the flyable space", SW_OPTION_FLAG, &def.shows_flyable},
        {"cut", "Z", "cut away all that is higher (default: any roof)", SW_OPTION_REAL, &def.cut, -1e6, 1e6},
        {"no-cut", nullptr, "keep the roof", SW_OPTION_FLAG, &def.is_uncut},
        {"bare", nullptr, "no panels, insets or captions", SW_OPTION_FLAG, &def.is_bare},
        {},
    }};

const sw_command sw_view_command = {
    {.name = "view",
     .usage = "PATH [SCENE...]",
     .summary = "Shows a scene, a corpus or a benchmark's results, in a window or as a picture or video.",
     .example = "results --outcome collision --follow chase --video crash.mp4",
     .least_operands = 1,
     .most_operands = SIZE_MAX,
     .groups = {&OPTIONS, &sw_policy_options, &sw_task_options, &sw_scene_options, &sw_camera_options,
                &sw_renderer_options, &sw_general_options}},
    run};
