#include "cli/command.h"
#include "core/files.h"
#include "core/memory.h"
#include "splatwing/benchmark.h"

#include <string.h>

static const char *const FORMATS[] = {"markdown", "latex", nullptr};

static struct {
    const char *output;
    int format;
} options;

static bool save(const char *name, const char *text, sw_error *error) {
    SW_AUTO_FREE char *path = sw_format(error, "%s/%s", options.output, name);
    return path && sw_file_write(path, text, strlen(text), error);
}

static json_t *run(const sw_arguments *arguments, const sw_work *, sw_error *error) {
    SW_AUTO_FREE char *text = sw_compare(arguments->operands, arguments->count, error);
    json_auto_t *comparison = text ? json_loads(text, 0, nullptr) : nullptr;
    if (!comparison) return nullptr;
    const char *tables[] = {json_string_value(json_object_get(comparison, "markdown")),
                            json_string_value(json_object_get(comparison, "latex"))};
    if (options.output &&
        !(sw_make_folder(options.output, error) && save("comparison.md", tables[0], error) &&
          save("comparison.tex", tables[1], error) && save("comparison.json", text, error)))
        return nullptr;
    if (sw_options.json) return json_incref(comparison);
    fputs(tables[options.format], stdout);
    return json_object();
}

static const sw_option_group OPTIONS = {
    "Compare:", (const sw_option[]){
                    {"format", "markdown|latex", "of the printed table", SW_OPTION_CHOICE, &options.format,
                     .choices = FORMATS},
                    {"output", "DIR", "also write comparison.md, .tex and .json there", SW_OPTION_TEXT,
                     &options.output, .letter = 'o'},
                    {},
                }};

const sw_command sw_compare_command = {
    {.name = "compare",
     .usage = "A B...",
     .summary = "Sets benchmark runs against the first, episode by episode, with intervals.",
     .example = "results/cloned results/dagger --format latex",
     .least_operands = 2,
     .most_operands = SIZE_MAX,
     .groups = {&OPTIONS, &sw_general_options}},
    run};
