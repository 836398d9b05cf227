// episodes.csv. It holds no timing, so a deterministic policy gives the same bytes in every run.
#include "benchmark/outputs.h"
#include "benchmark/text.h"
#include "core/files.h"
#include "imaging/perturb_settings.h"

#include <inttypes.h>
#include <string.h>

static const char HEADING[] =
    "policy,inputs,scene,scene_hash,seed,episode,mode,perturbation,trajectory,blocked,outcome,"
    "success,os,ne,spl,steps,shortest_length,flown_length,nearest_approach,least_clearance,jerk\n";

// Quoted, and after an apostrophe where a spreadsheet would take it for a formula.
static void put_text(FILE *stream, const char *text) {
    const char first = text[strspn(text, " \t\r\n")];
    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
    fputs("\",", stream);
}

// Jansson keeps to a decimal point in any locale.
static void put_number(FILE *stream, float value) {
    json_auto_t *number = sw_json_float(value);
    fputc(',', stream);
    if (!isnan(value)) json_dumpf(number, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
}

static void put_row(FILE *stream, const sw_results *results, const sw_row *row,
                    sw_perturbation perturbation) {
    json_auto_t *inputs = sw_inputs_in_mode(sw_results_setting(results, "policy", "inputs"), row->mode);
    if (row->swept >= 0) perturbation.strength[row->swept] = row->strength;
    put_text(stream, json_string_value(sw_results_setting(results, "policy", "name")));
    put_text(stream, inputs ? json_string_value(inputs) : "");
    put_text(stream, json_string_value(json_object_get(sw_results_scene(results, row->scene_hash), "name")));
    fprintf(stream, "%016" PRIx64 ",%" PRIu64 ",%d,%s,", row->scene_hash, row->seed, row->episode,
            sw_mode_names[row->mode]);
    put_text(stream, sw_perturbation_format(&perturbation).text);
    fprintf(stream, "%d,%d,%s,%d,%d", row->trajectory, row->is_blocked, sw_outcome_names[row->outcome],
            (int)sw_row_metric(row, SW_METRIC_SR), (int)sw_row_metric(row, SW_METRIC_OS));
    put_number(stream, row->final_distance);
    put_number(stream, sw_row_metric(row, SW_METRIC_SPL));
    fprintf(stream, ",%d", row->steps);
    const float rest[] = {row->shortest_length, row->flown_length, row->nearest_approach,
                          row->least_clearance, row->jerk};
    for (size_t i = 0; i < SW_COUNT(rest); i++) put_number(stream, rest[i]);
    fputc('\n', stream);
}

bool sw_csv_write(const sw_results *results, const char *path, sw_error *error) {
    SW_TEXT(text);
    if (!sw_text_begin(&text, error)) return false;
    sw_perturbation perturbation = {};
    sw_perturbation_from_json(sw_results_setting(results, "setup", "perturbation"), &perturbation);
    fputs(HEADING, text.stream);
    for (size_t i = 0; i < results->rows.count; i++)
        put_row(text.stream, results, &results->rows.row[i], perturbation);
    return sw_text_finish(&text, error) && sw_file_write(path, text.letters, text.length, error);
}
