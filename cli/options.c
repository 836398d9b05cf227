#include "cli/options.h"

#include "core/error.h"
#include "core/memory.h"
#include "splatwing/scene.h"

#include <ctype.h>
#include <errno.h>
#include <popt.h>
#include <string.h>

constexpr int MAX_OPTIONS = 64;
constexpr int HELP = MAX_OPTIONS + 1; // popt returns an option's index plus one

typedef struct sw_parser {
    poptContext context;
    int count;
    const sw_option *option[MAX_OPTIONS];
    char *given[MAX_OPTIONS];
    struct poptOption groups[SW_MAX_OPTION_GROUPS + 2], members[MAX_OPTIONS + SW_MAX_OPTION_GROUPS];
} parser;

static void build_tables(parser *self, const sw_syntax *syntax) {
    struct poptOption *row = self->groups, *member = self->members;
    for (int i = 0; i < SW_MAX_OPTION_GROUPS && syntax->groups[i]; i++, member++) {
        *row++ = (struct poptOption){
            .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = member, .descrip = syntax->groups[i]->title};
        for (const sw_option *option = syntax->groups[i]->options; option->name; option++) {
            self->option[self->count++] = option;
            *member++ = (struct poptOption){option->name,
                                            option->letter,
                                            option->kind == SW_OPTION_FLAG ? POPT_ARG_NONE : POPT_ARG_STRING,
                                            nullptr,
                                            self->count,
                                            option->help,
                                            option->argument};
        }
    }
    *row = (struct poptOption){"help", 'h', POPT_ARG_NONE, nullptr, HELP, "show this help"};
}

// Reads a number within the option's range, and returns what follows it, or nullptr.
static const char *read_number(const sw_option *option, const char *text, double *number) {
    char *end;
    const bool is_real = option->kind == SW_OPTION_REAL || option->kind == SW_OPTION_REALS;
    *number = is_real ? strtod(text, &end) : (double)strtoll(text, &end, 10);
    return end != text && *number >= option->low && *number <= option->high ? end : nullptr;
}

static bool read_pair(const sw_option *option, const char *text, const char *separators) {
    double first, second;
    const char *rest = read_number(option, text, &first);
    if (!rest) return false;
    second = first;
    if (*rest && strchr(separators, *rest)) rest = read_number(option, rest + 1, &second);
    if (!rest || *rest) return false;
    memcpy(option->value, (int[]){(int)first, (int)second}, sizeof(int[2]));
    return option->kind != SW_OPTION_PART || first < second;
}

static bool read_reals(const sw_option *option, const char *text) {
    float *value = option->value;
    for (const char *name = option->argument; name; name = strchr(name + 1, ',')) {
        double number;
        if (value != option->value) text += strspn(text, " ,;:");
        text = read_number(option, text, &number);
        if (!text) return false;
        *value++ = (float)number;
    }
    return !*text;
}

static bool read_choice(const sw_option *option, const char *text) {
    int *choice = option->value;
    for (*choice = 0; option->choices[*choice]; ++*choice)
        if (strcasecmp(text, option->choices[*choice]) == 0) return true;
    return false;
}

typedef struct choice_list {
    char text[256];
} choice_list;

// The help has no room for a long one.
static choice_list list_choices(const sw_option *option) {
    choice_list list = {};
    for (const char *const *choice = option->choices; *choice; choice++) {
        const size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? "|" : "", *choice);
    }
    return list;
}

static bool read_seed(const sw_option *option, const char *text) {
    char *end;
    errno = 0;
    *(uint64_t *)option->value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

static bool read_single(const sw_option *option, const char *text) {
    double number;
    const char *rest = read_number(option, text, &number);
    if (!rest || *rest) return false;
    if (option->kind == SW_OPTION_WHOLE) *(int *)option->value = (int)number;
    if (option->kind == SW_OPTION_REAL) *(float *)option->value = (float)number;
    return true;
}

static bool store(const sw_option *option, const char *text, sw_error *error) {
#define EXPECT(stored, wanted, ...)                                                                          \
    ((stored) || sw_fail(error, SW_BAD_ARGUMENT, "--%s takes " wanted ", not \"%s\".", option->name,         \
                         __VA_ARGS__ __VA_OPT__(, ) text))
    const double low = option->low, high = option->high;
    switch (option->kind) {
    case SW_OPTION_FLAG: return *(bool *)option->value = true;
    case SW_OPTION_TEXT: *(const char **)option->value = text; return EXPECT(*text, "a name");
    case SW_OPTION_PATH:
        return EXPECT(*text && snprintf(option->value, SW_PATH_SIZE, "%s", text) < SW_PATH_SIZE, "a name");
    case SW_OPTION_REALS:
        return EXPECT(read_reals(option, text), "%s, each from %g to %g", option->argument, low, high);
    case SW_OPTION_WHOLE:
        return EXPECT(read_single(option, text), "a whole number from %.0f to %.0f", low, high);
    case SW_OPTION_REAL: return EXPECT(read_single(option, text), "a number from %g to %g", low, high);
    case SW_OPTION_SEED: return EXPECT(read_seed(option, text), "a whole number from 0 to 2^64 - 1");
    case SW_OPTION_CHOICE: return EXPECT(read_choice(option, text), "one of %s", list_choices(option).text);
    case SW_OPTION_AXIS:
        return EXPECT(sw_up_parse(text, option->value, error), "one of %s", option->argument);
    case SW_OPTION_SIZE:
        return EXPECT(read_pair(option, text, "xX"), "WxH with sides from %.0f to %.0f", low, high);
    case SW_OPTION_PART: return EXPECT(read_pair(option, text, "/"), "I/N with I from 0 to N - 1");
    }
    unreachable();
#undef EXPECT
}

static void print_help(const parser *self, const sw_syntax *syntax) {
    printf("%s\n\n", syntax->summary);
    char usage[256];
    snprintf(usage, sizeof usage, "%s %s [OPTION...]", syntax->name, syntax->usage);
    poptSetOtherOptionHelp(self->context, usage);
    poptPrintHelp(self->context, stdout, 0);
    printf("\nExample:\n  splatwing %s %s\n", syntax->name, syntax->example);
}

static bool read_options(sw_arguments *arguments, const sw_syntax *syntax, sw_error *error) {
    parser *self = arguments->parser;
    int code;
    while ((code = poptGetNextOpt(self->context)) > 0 && code != HELP) {
        free(self->given[code - 1]);
        self->given[code - 1] = poptGetOptArg(self->context);
        if (!store(self->option[code - 1], self->given[code - 1], error)) return false;
    }
    arguments->helped = code == HELP;
    return code >= -1 ||
           sw_fail(error, SW_BAD_ARGUMENT, "%s: %s; see splatwing %s --help.",
                   poptBadOption(self->context, POPT_BADOPTION_NOALIAS), poptStrerror(code), syntax->name);
}

static bool check_complete(const sw_arguments *arguments, const sw_syntax *syntax, sw_error *error) {
    if (arguments->count < syntax->least_operands || arguments->count > syntax->most_operands)
        return sw_fail(error, SW_BAD_ARGUMENT, "Too %s arguments; the usage is splatwing %s %s.",
                       arguments->count < syntax->least_operands ? "few" : "many", syntax->name,
                       syntax->usage);
    const parser *self = arguments->parser;
    for (int i = 0; i < self->count; i++)
        if (self->option[i]->required && !self->given[i])
            return sw_fail(error, SW_BAD_ARGUMENT, "--%s is missing; the usage is splatwing %s %s.",
                           self->option[i]->name, syntax->name, syntax->usage);
    return true;
}

bool sw_arguments_parse(const sw_syntax *syntax, int argc, const char **argv, sw_arguments *arguments,
                        sw_error *error) {
    parser *self = SW_NEW(parser, 1, error);
    *arguments = (sw_arguments){.parser = self};
    if (!self) return false;
    build_tables(self, syntax);
    argv[0] = "splatwing"; // popt begins the usage line with it
    self->context = poptGetContext(nullptr, argc, argv, self->groups, POPT_CONTEXT_NO_EXEC);
    if (!read_options(arguments, syntax, error)) return false;
    if (arguments->helped) {
        print_help(self, syntax);
        return true;
    }
    arguments->operands = poptGetArgs(self->context);
    while (arguments->operands && arguments->operands[arguments->count]) arguments->count++;
    return check_complete(arguments, syntax, error);
}

void sw_arguments_end(sw_arguments *arguments) {
    parser *self = arguments->parser;
    if (!self) return;
    for (int i = 0; i < self->count; i++) free(self->given[i]);
    poptFreeContext(self->context);
    free(self);
}
