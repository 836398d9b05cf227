#include "cli/command.h"
#include "cli/progress.h"
#include "core/error.h"
#include "core/memory.h"

#include <signal.h>
#include <string.h>

constexpr int EXIT_USAGE = 2;

static const sw_command *const COMMANDS[] = {
    &sw_demo_command,     &sw_import_command, &sw_info_command,  &sw_render_command, &sw_generate_command,
    &sw_rerender_command, &sw_verify_command, &sw_video_command, &sw_eval_command,   &sw_compare_command,
    &sw_view_command,     &sw_host_command,   &sw_bench_command, &sw_scenes_command};

static void print_overview(FILE *stream) {
    fputs("Splatwing flies drones through 3D Gaussian-splat captures, and records what they see.\n\n"
          "Usage: splatwing COMMAND [OPTION...]\n\n",
          stream);
    for (size_t i = 0; i < SW_COUNT(COMMANDS); i++)
        fprintf(stream, "  %-10s%s\n", COMMANDS[i]->syntax.name, COMMANDS[i]->syntax.summary);
    fputs("\nA SCENE is a splat file or folder, a prepared .h5 scene, or builtin:NAME.\n"
          "splatwing COMMAND --help lists a command's options, and splatwing --version gives the version.\n"
          "\nExample:\n  splatwing demo\n",
          stream);
}

static bool run(const sw_command *command, int argc, const char **argv, sw_error *error) {
    [[gnu::cleanup(sw_arguments_end)]] sw_arguments arguments = {};
    if (!sw_arguments_parse(&command->syntax, argc, argv, &arguments, error)) return false;
    if (arguments.helped) return true;
    const sw_work work = sw_progress_begin(sw_options.threads, sw_options.quiet);
    json_auto_t *report = command->run(&arguments, &work, error);
    sw_progress_end();
    return report && sw_report_print(report, sw_options.json, error);
}

static bool dispatch(int argc, const char **argv, sw_error *error) {
    const char *name = argv[0];
    for (size_t i = 0; i < SW_COUNT(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i]->syntax.name) == 0) return run(COMMANDS[i], argc, argv, error);
    if (strcmp(name, "--version") == 0)
        printf("splatwing %s\n", sw_version());
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_overview(stdout);
    else
        return sw_fail(error, SW_BAD_ARGUMENT, "There is no command \"%s\"; see splatwing --help.", name);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error like a full disk
    sw_error error = {SW_NO_MEMORY, "Out of memory."}; // Jansson reports that by a null result alone
    if (dispatch(argc - 1, (const char **)argv + 1, &error)) return EXIT_SUCCESS;
    fprintf(stderr, "splatwing: %s\n", error.message);
    return error.status == SW_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
