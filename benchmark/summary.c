#include "benchmark/course.h"
#include "benchmark/estimate.h"
#include "benchmark/outputs.h"
#include "imaging/perturb_settings.h"

constexpr int LENGTH_BINS = 4;

// Which rows a figure is over. A member that is 0 lets all pass.
typedef struct choice {
    sw_mode mode;
    int swept_plus_one; // 0 chooses the rows outside the sweep
    float strength;
    uint64_t scene_hash;
    float from_length, to_length; // m
    int line;                     // 1: clear; 2: blocked
} choice;

static bool is_chosen(const sw_row *row, const choice *which) {
    return row->mode == which->mode && row->swept + 1 == which->swept_plus_one &&
           row->strength == which->strength && (!which->scene_hash || row->scene_hash == which->scene_hash) &&
           row->shortest_length >= which->from_length &&
           (which->to_length == 0 || row->shortest_length < which->to_length) &&
           (!which->line || row->is_blocked + 1 == which->line);
}

static const sw_row **choose(const sw_rows *rows, choice which, size_t *count, sw_error *error) {
    const sw_row **chosen = SW_NEW(const sw_row *, rows->count, error);
    if (!chosen) return nullptr;
    *count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (is_chosen(&rows->row[i], &which)) chosen[(*count)++] = &rows->row[i];
    sw_rows_sort(chosen, *count);
    return chosen;
}

const sw_row **sw_rows_of_mode(const sw_rows *rows, sw_mode mode, size_t *count, sw_error *error) {
    return choose(rows, (choice){mode}, count, error);
}

// Takes `labels` over, and puts them first.
static json_t *figures_of(const sw_rows *rows, choice which, json_t *labels, sw_error *error) {
    json_auto_t *all = labels;
    size_t count;
    SW_AUTO_FREE const sw_row **chosen = choose(rows, which, &count, error);
    return chosen && json_object_update_new(all, sw_figures_of(chosen, nullptr, count, error)) == 0
               ? json_incref(all)
               : nullptr;
}

static bool add_figures(json_t *list, const sw_rows *rows, choice which, json_t *labels, sw_error *error) {
    return json_array_append_new(list, figures_of(rows, which, labels, error)) == 0;
}

static json_t *by_scene(const sw_results *results, sw_mode mode, sw_error *error) {
    json_auto_t *list = json_array();
    for (size_t i = 0; i < json_array_size(results->scenes); i++) {
        const json_t *scene = json_array_get(results->scenes, i);
        choice which = {mode};
        sw_json_to_u64(json_object_get(scene, "hash"), 16, &which.scene_hash);
        if (!add_figures(list, &results->rows, which,
                         json_pack("{sO sO?}", "scene", json_object_get(scene, "name"), "seen_in_training",
                                   json_object_get(scene, "seen_in_training")),
                         error))
            return nullptr;
    }
    return json_incref(list);
}

static json_t *by_length(const sw_results *results, const sw_rows *rows, sw_mode mode, sw_error *error) {
    const json_t *task = sw_results_setting(results, "protocol", "task");
    const float least = (float)json_number_value(json_object_get(task, "min_length"));
    const float most = (float)json_number_value(json_object_get(task, "max_length"));
    json_auto_t *list = json_array();
    for (int bin = 0; bin < LENGTH_BINS; bin++) {
        const float from = sw_mix(least, most, (float)bin / LENGTH_BINS),
                    to = sw_mix(least, most, (bin + 1.f) / LENGTH_BINS);
        const choice which = {mode, .from_length = bin > 0 ? from : 0,
                              .to_length = bin + 1 < LENGTH_BINS ? to : 0};
        if (!add_figures(list, rows, which,
                         json_pack("{so so}", "from", sw_json_float(from), "to", sw_json_float(to)), error))
            return nullptr;
    }
    return json_incref(list);
}

static json_t *by_perturbation(const sw_results *results, sw_mode mode, sw_error *error) {
    json_auto_t *list = json_array();
    const sw_rows *rows = &results->rows;
    const sw_row *last = nullptr;
    // The first scene's rows have every round, in order.
    for (const sw_row *row = rows->row;
         row < rows->row + rows->count && row->scene_hash == rows->row->scene_hash; row++) {
        if (row->mode != mode || row->swept < 0 ||
            (last && last->swept == row->swept && last->strength == row->strength))
            continue;
        last = row;
        if (!add_figures(list, rows, (choice){mode, row->swept + 1, row->strength},
                         json_pack("{ss so}", "kind", sw_perturbation_names[row->swept], "strength",
                                   sw_json_float(row->strength)),
                         error))
            return nullptr;
    }
    return json_incref(list);
}

static json_t *mode_figures(const sw_results *results, const sw_rows *rows, const json_t *inputs,
                            sw_mode mode, sw_error *error) {
    json_auto_t *figures =
        figures_of(rows, (choice){mode}, json_pack("{so}", "inputs", sw_inputs_in_mode(inputs, mode)), error);
    json_t *parts = json_pack("{so s{so so}}", "by_length", by_length(results, rows, mode, error), "by_line",
                              "clear", figures_of(rows, (choice){mode, .line = 1}, json_object(), error),
                              "blocked", figures_of(rows, (choice){mode, .line = 2}, json_object(), error));
    if (json_object_update_new(figures, parts) != 0) return nullptr;
    if (rows != &results->rows) return json_incref(figures);
    parts = json_pack("{so so}", "by_scene", by_scene(results, mode, error), "by_perturbation",
                      by_perturbation(results, mode, error));
    return json_object_update_new(figures, parts) == 0 ? json_incref(figures) : nullptr;
}

static json_t *all_modes(const sw_results *results, const sw_rows *rows, const json_t *inputs,
                         sw_error *error) {
    json_auto_t *modes = json_object();
    for (sw_mode mode = 0; mode < SW_MODES; mode++)
        if (sw_results_have_mode(results, mode) &&
            json_object_set_new(modes, sw_mode_names[mode],
                                mode_figures(results, rows, inputs, mode, error)) != 0)
            return nullptr;
    return json_incref(modes);
}

static json_t *baselines_of(const sw_results *results, sw_error *error) {
    json_auto_t *all = json_object();
    for (int i = 0; i < SW_BASELINE_COUNT; i++) {
        json_auto_t *inputs =
            sw_built_in_policy(SW_BASELINES[i])->needs.inputs ? json_pack("[s]", "state") : json_array();
        if (json_object_set_new(all, sw_built_in_policies[SW_BASELINES[i]],
                                all_modes(results, &results->baselines[i], inputs, error)) != 0)
            return nullptr;
    }
    return json_incref(all);
}

json_t *sw_notes_of(const sw_results *results) {
    json_t *notes = json_array();
    json_array_extend(notes, json_object_get(results->run, "overrides"));
    const size_t scenes = json_array_size(results->scenes);
    size_t seen = 0, namesakes = 0, faults = 0;
    for (size_t i = 0; i < scenes; i++) {
        const json_t *scene = json_array_get(results->scenes, i);
        const bool is_seen = json_is_true(json_object_get(scene, "seen_in_training"));
        seen += is_seen,
            namesakes += !is_seen && json_is_true(json_object_get(scene, "namesake_in_training"));
    }
    for (size_t i = 0; i < results->rows.count; i++) faults += results->rows.row[i].outcome == SW_FAULT;
    if (seen)
        json_array_append_new(notes, json_sprintf("Scenes seen in training: %zu of %zu.", seen, scenes));
    if (namesakes)
        json_array_append_new(
            notes, json_sprintf(
                       "Scenes that differ from the training corpus's, but have the name of one: %zu of %zu.",
                       namesakes, scenes));
    if (json_is_null(sw_results_setting(results, "policy", "corpus_hash")) &&
        json_is_false(sw_results_setting(results, "policy", "built_in")))
        json_array_append_new(
            notes, json_string("The policy names no corpus, so it may have been trained on these scenes."));
    if (faults)
        json_array_append_new(
            notes,
            json_sprintf("In %zu of %zu flights the policy fell, or answered with NaN or another value that "
                         "cannot be flown; they count as failures.",
                         faults, results->rows.count));
    return notes;
}

static json_t *scenes_of(const sw_results *results) {
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(results->scenes); i++) {
        json_t *scene = json_copy(json_array_get(results->scenes, i));
        json_object_set_new(scene, "episodes",
                            json_integer((json_int_t)json_array_size(json_object_get(scene, "episodes"))));
        json_object_del(scene, "gallery");
        json_array_append_new(list, scene);
    }
    return list;
}

json_t *sw_summary_of(const sw_results *results, sw_error *error) {
    const json_t *run = results->run;
    json_t *inputs = sw_results_setting(results, "policy", "inputs");
    return json_pack(
        "{ss ss sO sO so so so sO sO sO so so}", "format", "splatwing-summary", "splatwing_version",
        sw_version(), "policy", json_object_get(run, "policy"), "inputs", inputs, "notes",
        sw_notes_of(results), "episodes_hash", sw_json_hash(sw_episodes_hash(results->scenes)), "scenes",
        scenes_of(results), "protocol", json_object_get(run, "protocol"), "setup",
        json_object_get(run, "setup"), "overrides", json_object_get(run, "overrides"), "modes",
        all_modes(results, &results->rows, inputs, error), "baselines", baselines_of(results, error));
}
