#include "benchmark/course.h"
#include "benchmark/estimate.h"
#include "benchmark/outputs.h"
#include "benchmark/tables.h"
#include "core/difference.h"
#include "core/error.h"
#include "imaging/perturb_settings.h"

#include <string.h>

typedef struct comparison {
    size_t count;
    const char *const *folders;
    sw_results *runs; // (count)
    json_t *labels;   // (count) strings
    json_t *table, *notes;
} comparison;

static void end_comparison(comparison *self) {
    for (size_t i = 0; self->runs && i < self->count; i++) sw_results_end(&self->runs[i]);
    free(self->runs);
    json_decref(self->labels);
    json_decref(self->table);
    json_decref(self->notes);
}

static const char *label_of(const comparison *self, size_t run) {
    return json_string_value(json_array_get(self->labels, run));
}

static bool check_alike(const comparison *self, size_t other, sw_error *error) {
    const sw_results *first = self->runs, *second = &self->runs[other];
    sw_difference found;
    if (sw_json_differ(json_object_get(first->run, "protocol"), json_object_get(second->run, "protocol"),
                       &found))
        return sw_fail(error, SW_BAD_INPUT,
                       "%s and %s follow different protocols, and so fly different episodes (%s: %s and %s); "
                       "run one again with "
                       "the other's episodes.json as --episodes-file.",
                       self->folders[0], self->folders[other], found.place, found.first, found.second);
    return sw_episodes_hash(first->scenes) == sw_episodes_hash(second->scenes) ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s and %s flew different episodes; run one again in the other's scenes, with its "
                   "episodes.json as "
                   "--episodes-file.",
                   self->folders[0], self->folders[other]);
}

// The policy's name, and its folder's too if another run has that name.
static json_t *name_run(const comparison *self, size_t run) {
    json_t *name = sw_results_setting(&self->runs[run], "policy", "name");
    json_auto_t *folder = sw_json_text(self->folders[run]);
    for (size_t other = 0; other < self->count; other++)
        if (other != run && json_equal(name, sw_results_setting(&self->runs[other], "policy", "name")))
            return json_sprintf("%s (%s)", json_string_value(name), json_string_value(folder));
    return json_incref(name);
}

// What may differ between runs is said beside the table.
static void note_run(comparison *self, size_t run) {
    const sw_results *results = &self->runs[run];
    const json_t *camera = sw_results_setting(results, "setup", "camera");
    sw_perturbation perturbation = {};
    sw_perturbation_from_json(sw_results_setting(results, "setup", "perturbation"), &perturbation);
    json_array_append_new(
        self->notes, json_sprintf("%s: asked at %.4g Hz, latency %g s, camera %.0fx%.0f, perturbation %s.",
                                  label_of(self, run),
                                  json_number_value(sw_results_setting(results, "setup", "policy_hz")),
                                  json_number_value(sw_results_setting(results, "setup", "latency")),
                                  json_number_value(json_object_get(camera, "width")),
                                  json_number_value(json_object_get(camera, "height")),
                                  sw_perturbation_format(&perturbation).text));
    json_auto_t *notes = sw_notes_of(results);
    for (size_t i = 0; i < json_array_size(notes); i++)
        json_array_append_new(self->notes, json_sprintf("%s: %s", label_of(self, run),
                                                        json_string_value(json_array_get(notes, i))));
}

static bool are_paired(const sw_row **rows, const sw_row **base, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (rows[i]->scene_hash != base[i]->scene_hash || rows[i]->seed != base[i]->seed ||
            rows[i]->episode != base[i]->episode)
            return false;
    return true;
}

// A run's own figures, or those less the first run's.
static bool add_figures(comparison *self, size_t run, sw_mode mode, bool is_difference, json_t *list,
                        sw_error *error) {
    size_t count, base_count;
    SW_AUTO_FREE const sw_row **rows = sw_rows_of_mode(&self->runs[run].rows, mode, &count, error);
    SW_AUTO_FREE const sw_row **base = sw_rows_of_mode(&self->runs[0].rows, mode, &base_count, error);
    if (!rows || !base) return false;
    if (count != base_count || !are_paired(rows, base, count))
        return sw_fail(error, SW_BAD_INPUT,
                       "The rows of %s and %s do not pair up, so one is damaged; run it again.",
                       self->folders[0], self->folders[run]);
    json_auto_t *inputs = sw_inputs_in_mode(sw_results_setting(&self->runs[run], "policy", "inputs"), mode);
    json_auto_t *label = is_difference ? json_sprintf("%s - %s", label_of(self, run), label_of(self, 0))
                                       : json_string(label_of(self, run));
    json_auto_t *figures = json_pack("{sO sO}", "policy", label, "inputs", inputs);
    if (json_object_update_new(figures, sw_figures_of(rows, is_difference ? base : nullptr, count, error)) !=
        0)
        return false;
    sw_table_add(self->table, sw_mode_names[mode], json_string_value(label),
                 is_difference ? "" : json_string_value(inputs), figures, is_difference);
    return json_array_append(list, figures) == 0;
}

static json_t *compare_mode(comparison *self, sw_mode mode, sw_error *error) {
    json_auto_t *runs = json_array(), *differences = json_array();
    for (size_t run = 0; run < self->count; run++)
        if (!add_figures(self, run, mode, false, runs, error)) return nullptr;
    for (size_t run = 1; run < self->count; run++)
        if (!add_figures(self, run, mode, true, differences, error)) return nullptr;
    return json_pack("{sO sO}", "runs", runs, "differences", differences);
}

static json_t *compare_modes(comparison *self, sw_error *error) {
    json_auto_t *modes = json_object();
    for (sw_mode mode = 0; mode < SW_MODES; mode++) {
        size_t having = 0;
        for (size_t run = 0; run < self->count; run++) having += sw_results_have_mode(&self->runs[run], mode);
        if (having == self->count &&
            json_object_set_new(modes, sw_mode_names[mode], compare_mode(self, mode, error)) != 0)
            return nullptr;
    }
    if (json_object_size(modes) > 0) return json_incref(modes);
    sw_error_set(error, SW_BAD_INPUT,
                 "The runs have no goal mode in common; run them again with the same --modes.");
    return nullptr;
}

char *sw_compare(const char *const *folders, size_t count, sw_error *error) {
    if (count < 2) return sw_error_set(error, SW_BAD_ARGUMENT, "Name at least two runs to compare."), nullptr;
    sw_error_set(error, SW_NO_MEMORY, "Out of memory."); // Jansson reports that by a null result alone
    [[gnu::cleanup(end_comparison)]] comparison self = {
        count,
        folders,
        SW_NEW(sw_results, count, error),
        json_array(),
        sw_table_begin(),
        json_pack("[s]", "Brackets hold 95% intervals, bootstrapped over episodes within scenes. Differences "
                         "are paired.")};
    for (size_t run = 0; run < count; run++)
        if (!self.runs || !sw_results_read(&self.runs[run], folders[run], error) ||
            !check_alike(&self, run, error))
            return nullptr;
    for (size_t run = 0; run < count; run++)
        if (json_array_append_new(self.labels, name_run(&self, run)) != 0) return nullptr;
    for (size_t run = 0; run < count; run++) note_run(&self, run);
    json_t *modes = compare_modes(&self, error);
    if (!modes) return nullptr;
    json_auto_t *all =
        json_pack("{so so sO so so}", "episodes_hash", sw_json_hash(sw_episodes_hash(self.runs->scenes)),
                  "modes", modes, "notes", self.notes, "markdown",
                  sw_table_format(self.table, self.notes, SW_MARKUP_MARKDOWN, error), "latex",
                  sw_table_format(self.table, self.notes, SW_MARKUP_LATEX, error));
    return sw_json_format(all, error);
}
