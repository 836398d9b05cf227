#include "cli/command.h"
#include "cli/eval.h"
#include "core/error.h"
#include "core/memory.h"
#include "policy_bridge/onnx.h"

#include <glob.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

constexpr double PATIENCE = 600; // s for a benchmark to turn up

static struct {
    const char *argument;
    int device, gpu;
} options;

const char *const sw_policy_devices[] = {"cpu", "cuda", nullptr};

static char *find_under(const char *prefix, const char *folder) {
    static const char *const PLACES[] = {"lib/python3*/*-packages/onnxruntime/capi/libonnxruntime.so*",
                                         "lib/libonnxruntime.so*"};
    for (size_t i = 0; prefix && *prefix && i < SW_COUNT(PLACES); i++) {
        SW_AUTO_FREE char *pattern = sw_format(&(sw_error){}, "%s%s/%s", prefix, folder, PLACES[i]);
        [[gnu::cleanup(globfree)]] glob_t found = {};
        if (pattern && glob(pattern, 0, nullptr, &found) == 0) return strdup(found.gl_pathv[0]);
    }
    return nullptr;
}

// Where pip and conda put it. Without any of these, the system's loader has its turn.
static char *find_onnxruntime(void) {
    const char *named = getenv("SPLATWING_ONNXRUNTIME");
    if (named && *named) return strdup(named);
    SW_AUTO_FREE char *program = realpath("/proc/self/exe", nullptr);
    const char *above = program ? dirname(dirname(program)) : nullptr;
    const char *const places[][2] = {{getenv("VIRTUAL_ENV"), ""}, {getenv("CONDA_PREFIX"), ""},
                                     {above, "/.venv"},           {above, ""},
                                     {getenv("HOME"), "/.local"}, {"/usr/local", ""}};
    char *found = nullptr;
    for (size_t i = 0; !found && i < SW_COUNT(places); i++) found = find_under(places[i][0], places[i][1]);
    return found;
}

static json_t *run(const sw_arguments *arguments, const sw_work *, sw_error *error) {
    const char *path = arguments->operands[0], *name = arguments->operands[1];
    const bool is_started_by_eval = *name == '/';
    if (strncmp(name, "shm:", strlen("shm:")) == 0) name += strlen("shm:");
    signal(SIGINT, SIG_DFL), signal(SIGTERM, SIG_DFL);
    if (is_started_by_eval) prctl(PR_SET_PDEATHSIG, SIGKILL), signal(SIGTTOU, SIG_IGN);

    SW_AUTO_FREE char *runtime = sw_is_onnx(path) ? find_onnxruntime() : nullptr;
    const sw_host_def def = {path,       options.argument, runtime, sw_options.threads, options.device == 1,
                             options.gpu};
    [[gnu::cleanup(sw_policy_close)]] sw_policy policy = {};
    const bool is_loaded = sw_policy_load(&def, &policy, error);
    if (!is_loaded) sw_client_decline(name, error->message);
    const bool has_served =
        is_loaded && sw_policy_serve(&policy, name, is_started_by_eval ? 0 : PATIENCE, error);
    return has_served || is_started_by_eval ? json_object() : nullptr; // eval tells the user itself
}

static const sw_option_group OPTIONS = {
    "Host:",
    (const sw_option[]){
        {"policy-argument", "TEXT", "for a library's sw_policy_open", SW_OPTION_TEXT, &options.argument},
        {"policy-device", "cpu|cuda", "where an ONNX model runs", SW_OPTION_CHOICE, &options.device,
         .choices = sw_policy_devices},
        {"gpu", "N", "CUDA device number (default 0)", SW_OPTION_WHOLE, &options.gpu, 0, 1023},
        {},
    }};

const sw_command sw_host_command = {
    {.name = "host",
     .usage = "POLICY NAME",
     .summary = "Serves a .so or .onnx policy to eval --policy shm:NAME, say under a debugger.",
     .example = "policy.so mine",
     .least_operands = 2,
     .most_operands = 2,
     .groups = {&OPTIONS, &sw_general_options}},
    run};
