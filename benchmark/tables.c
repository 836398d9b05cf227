#include "benchmark/tables.h"

#include "benchmark/text.h"
#include "core/maths.h"
#include "core/memory.h"

#include <string.h>

typedef struct column {
    const char *heading, *key;
    double scale;
    int decimals;
    bool has_interval;
} column;

static const column COLUMNS[] = {
    {"SR %", "sr", 100, 1, true},
    {"OS %", "os", 100, 1},
    {"NE m", "ne", 1, 2},
    {"SPL", "spl", 1, 3, true},
    {"Collision %", "collision_rate", 100, 1},
    {"Out %", "oob_rate", 100, 1},
    {"Timeout %", "timeout_rate", 100, 1},
    {"TTS", "tts", 1, 0},
    {"Jerk", "jerk", 1, 1},
};
constexpr size_t LABELS = 3; // columns before the figures
constexpr size_t WIDTH = LABELS + SW_COUNT(COLUMNS);

json_t *sw_table_begin(void) {
    json_t *headings = json_pack("[sss]", "Mode", "Policy", "Inputs");
    for (size_t i = 0; i < SW_COUNT(COLUMNS); i++)
        json_array_append_new(headings, json_string(COLUMNS[i].heading));
    return json_pack("[o]", headings);
}

static json_t *cell_of(const column *which, const json_t *figures, bool is_difference) {
    char key[48];
    snprintf(key, sizeof key, "%s_ci95", which->key);
    const json_t *value = json_object_get(figures, which->key), *interval = json_object_get(figures, key);
    if (!json_is_number(value)) return json_string("-");
    const double figure = which->scale * json_number_value(value),
                 low = which->scale * json_number_value(json_array_get(interval, 0)),
                 high = which->scale * json_number_value(json_array_get(interval, 1));
    const int places = which->decimals;
    if (is_difference) return json_sprintf("%+.*f (%+.*f, %+.*f)", places, figure, places, low, places, high);
    if (which->has_interval)
        return json_sprintf("%.*f (%.*f, %.*f)", places, figure, places, low, places, high);
    return json_sprintf("%.*f", places, figure);
}

void sw_table_add(json_t *table, const char *mode, const char *policy, const char *inputs,
                  const json_t *figures, bool is_difference) {
    json_t *row = json_pack("[sss]", mode, policy, inputs);
    for (size_t i = 0; i < SW_COUNT(COLUMNS); i++)
        json_array_append_new(row, cell_of(&COLUMNS[i], figures, is_difference));
    json_array_append_new(table, row);
}

static void add_mode(json_t *table, const char *mode, const char *policy, const json_t *modes) {
    const json_t *figures = json_object_get(modes, mode);
    sw_table_add(table, mode, policy, json_string_value(json_object_get(figures, "inputs")), figures, false);
}

json_t *sw_table_of_summary(const json_t *summary) {
    json_t *table = sw_table_begin(), *modes = json_object_get(summary, "modes"), *figures, *baseline;
    const char *policy = json_string_value(json_object_get(json_object_get(summary, "policy"), "name")),
               *mode, *name;
    json_object_foreach(modes, mode, figures) {
        add_mode(table, mode, policy, modes);
        json_object_foreach(json_object_get(summary, "baselines"), name, baseline)
            add_mode(table, mode, name, baseline);
    }
    return table;
}

// ---- Markup

static const char *latex_word(char letter) {
    switch (letter) {
    case '\\': return "\\textbackslash{}";
    case '~': return "\\textasciitilde{}";
    case '^': return "\\textasciicircum{}";
    case '<': return "\\textless{}";
    case '>': return "\\textgreater{}";
    case '|': return "\\textbar{}";
    default: return nullptr;
    }
}

// Returns how many letters wide it is. With no stream, that is all it does.
static int put_text(FILE *stream, const json_t *value, sw_markup markup) {
    static const char *const SPECIAL[] = {"", "\\`*_[]<>|&~$#!", "&%$#_{}"};
    int width = 0;
    for (const char *letter = json_string_value(value); letter && *letter; letter++) {
        const char shown = (unsigned char)*letter < ' ' ? ' ' : *letter;
        const char own[] = {'\\', shown, '\0'},
                   *word = markup == SW_MARKUP_LATEX ? latex_word(shown) : nullptr;
        if (!word) word = own + !strchr(SPECIAL[markup], shown);
        if (stream) fputs(word, stream);
        if ((shown & 0xc0) != 0x80) width += (int)strlen(word);
    }
    return width;
}

static void put_row(FILE *stream, const json_t *row, const int widths[WIDTH], sw_markup markup) {
    static const char *const START[] = {"", "| ", ""}, *const GAP[] = {"  ", " | ", " & "},
                             *const END[] = {"\n", " |\n", " \\\\\n"};
    for (size_t i = 0; i < WIDTH; i++) {
        const json_t *cell = json_array_get(row, i);
        const int padding = widths[i] - put_text(nullptr, cell, markup);
        fprintf(stream, "%s%*s", i ? GAP[markup] : START[markup], i < LABELS ? 0 : padding, "");
        put_text(stream, cell, markup);
        fprintf(stream, "%*s", i < LABELS ? padding : 0, "");
    }
    fputs(END[markup], stream);
}

static void put_rule(FILE *stream, const int widths[WIDTH], sw_markup markup) {
    if (markup == SW_MARKUP_LATEX) fputs("\\midrule\n", stream);
    for (size_t i = 0; markup == SW_MARKUP_MARKDOWN && i < WIDTH; i++) {
        fputc('|', stream);
        for (int dash = 0; dash <= widths[i]; dash++) fputc('-', stream);
        fputs(i < LABELS ? "-" : i + 1 < WIDTH ? ":" : ":|\n", stream);
    }
}

json_t *sw_table_format(const json_t *table, const json_t *notes, sw_markup markup, sw_error *error) {
    static const char *const BULLET[] = {"", "- ", "\\par "};
    SW_TEXT(text);
    if (!sw_text_begin(&text, error)) return nullptr;
    int widths[WIDTH] = {};
    for (size_t row = 0; row < json_array_size(table); row++)
        for (size_t i = 0; i < WIDTH; i++)
            widths[i] = sw_max_int(widths[i],
                                   put_text(nullptr, json_array_get(json_array_get(table, row), i), markup));
    if (markup == SW_MARKUP_LATEX)
        fprintf(text.stream, "%% Needs \\usepackage{booktabs}.\n\\begin{tabular}{lll*{%zu}{r}}\n\\toprule\n",
                SW_COUNT(COLUMNS));
    for (size_t row = 0; row < json_array_size(table); row++) {
        put_row(text.stream, json_array_get(table, row), widths, markup);
        if (row == 0) put_rule(text.stream, widths, markup);
    }
    fputs(markup == SW_MARKUP_LATEX ? "\\bottomrule\n\\end{tabular}\n" : "\n", text.stream);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        fputs(BULLET[markup], text.stream);
        put_text(text.stream, json_array_get(notes, i), markup);
        fputc('\n', text.stream);
    }
    return sw_text_finish(&text, error) ? json_string(text.letters) : nullptr;
}
