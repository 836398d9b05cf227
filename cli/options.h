// Command-line options: tables that say what each takes, parsed and explained by popt.
#pragma once

#include "splatwing/base.h"

typedef enum sw_option_kind : int {
    SW_OPTION_FLAG,   // bool
    SW_OPTION_TEXT,   // const char *, not empty
    SW_OPTION_PATH,   // char[SW_PATH_SIZE], not empty
    SW_OPTION_WHOLE,  // int, from `low` to `high`
    SW_OPTION_REAL,   // float, likewise
    SW_OPTION_REALS,  // floats, likewise, as many as `argument` names between commas
    SW_OPTION_SEED,   // uint64_t
    SW_OPTION_CHOICE, // an enum, named by `choices`
    SW_OPTION_AXIS,   // sw_up
    SW_OPTION_SIZE,   // int[2], as WxH or one number for both, each from `low` to `high`
    SW_OPTION_PART,   // int[2], as I/N with I below N
} sw_option_kind;

// A table of these ends with an empty one.
typedef struct sw_option {
    const char *name;
    const char *argument; // how the help shows the value
    const char *help;
    sw_option_kind kind;
    void *value;
    double low, high;
    const char *const *choices;
    char letter;
    bool required;
} sw_option;

typedef struct sw_option_group {
    const char *title;
    const sw_option *options;
} sw_option_group;

constexpr int SW_MAX_OPTION_GROUPS = 7;

typedef struct sw_syntax {
    const char *name, *usage, *summary, *example;
    size_t least_operands, most_operands;
    const sw_option_group *groups[SW_MAX_OPTION_GROUPS];
} sw_syntax;

typedef struct sw_arguments {
    bool helped; // the help was printed, and nothing else is to be done
    const char *const *operands;
    size_t count;
    struct sw_parser *parser; // owns the strings
} sw_arguments;

// Stores each option's value. `argv[0]` is the command's name. Wrong usage is SW_BAD_ARGUMENT.
[[nodiscard]] bool sw_arguments_parse(const sw_syntax *syntax, int argc, const char **argv,
                                      sw_arguments *arguments, sw_error *error);
void sw_arguments_end(sw_arguments *arguments);
