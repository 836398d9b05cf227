#include "benchmark/results.h"

#include "core/error.h"
#include "core/files.h"

#include <string.h>

const char sw_run_format[] = "splatwing-benchmark";

char *sw_run_path(const char *folder, sw_error *error) { return sw_format(error, "%s/run.json", folder); }

char *sw_ledger_path(const char *folder, size_t scene, sw_error *error) {
    return sw_format(error, "%s/scenes/%04zu.json", folder, scene);
}

static bool add_rows(sw_rows *rows, const json_t *stored, uint64_t hash, const char *path, sw_error *error) {
    const size_t count = json_array_size(stored);
    if (!SW_RESERVE(rows->row, rows->capacity, rows->count + count, error)) return false;
    bool is_sound = count > 0;
    for (size_t i = 0; is_sound && i < count; i++)
        is_sound = sw_row_from_json(json_array_get(stored, i), hash, &rows->row[rows->count++]);
    return is_sound ||
           sw_fail(error, SW_BAD_INPUT, "%s is damaged; remove it, and run its eval command again.", path);
}

static bool read_ledger(sw_results *results, const char *folder, size_t scene, sw_error *error) {
    SW_AUTO_FREE char *path = sw_ledger_path(folder, scene, error);
    if (path && !sw_is_file(path))
        return sw_fail(error, SW_BAD_INPUT, "The run in %s is not finished; run its eval command again.",
                       folder);
    json_auto_t *ledger = path ? sw_json_read(path, error) : nullptr;
    if (!ledger) return false;
    uint64_t hash = 0;
    const bool is_named = json_is_string(json_object_get(ledger, "name")) &&
                          sw_json_to_u64(json_object_get(ledger, "hash"), 16, &hash);
    if (!add_rows(&results->rows, is_named ? json_object_get(ledger, "rows") : nullptr, hash, path, error))
        return false;
    const json_t *baselines = json_object_get(ledger, "baselines");
    for (int i = 0; i < SW_BASELINE_COUNT; i++)
        if (!add_rows(&results->baselines[i],
                      json_object_get(baselines, sw_built_in_policies[SW_BASELINES[i]]), hash, path, error))
            return false;
    json_object_del(ledger, "rows"), json_object_del(ledger, "baselines");
    return json_array_append(results->scenes, ledger) == 0;
}

bool sw_results_read(sw_results *results, const char *folder, sw_error *error) {
    *results = (sw_results){.scenes = json_array()};
    SW_AUTO_FREE char *path = sw_run_path(folder, error);
    if (!path) return false;
    if (sw_is_file(path)) {
        results->run = sw_json_read(path, error);
        if (!results->run) return false;
    }
    const char *format = json_string_value(json_object_get(results->run, "format"));
    const size_t scenes = json_array_size(json_object_get(results->run, "scenes"));
    if (!format || strcmp(format, sw_run_format) != 0 || scenes == 0 ||
        !json_is_string(sw_results_setting(results, "policy", "name")))
        return sw_fail(error, SW_BAD_INPUT,
                       "%s holds no benchmark run; name a folder that splatwing eval wrote.", folder);
    for (size_t scene = 0; scene < scenes; scene++)
        if (!read_ledger(results, folder, scene, error)) return false;
    return true;
}

void sw_results_end(sw_results *results) {
    json_decref(results->run);
    json_decref(results->scenes);
    free(results->rows.row);
    for (int i = 0; i < SW_BASELINE_COUNT; i++) free(results->baselines[i].row);
}

const json_t *sw_results_scene(const sw_results *results, uint64_t hash) {
    for (size_t i = 0; i < json_array_size(results->scenes); i++) {
        const json_t *scene = json_array_get(results->scenes, i);
        uint64_t own;
        if (sw_json_to_u64(json_object_get(scene, "hash"), 16, &own) && own == hash) return scene;
    }
    return nullptr;
}

json_t *sw_results_setting(const sw_results *results, const char *part, const char *key) {
    return json_object_get(json_object_get(results->run, part), key);
}

bool sw_results_have_mode(const sw_results *results, sw_mode mode) {
    for (size_t i = 0; i < results->rows.count; i++)
        if (results->rows.row[i].mode == mode) return true;
    return false;
}

json_t *sw_inputs_in_mode(const json_t *inputs, sw_mode mode) {
    char text[256] = "";
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const char *name = json_string_value(json_array_get(inputs, i));
        if (!name || (mode != SW_MODE_IMAGE && strcmp(name, "goal rgb") == 0)) continue;
        const size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%s%s%s", length ? ", " : "", name,
                 mode == SW_MODE_POINT && strcmp(name, "state") == 0 ? ", goal vector" : "");
    }
    return sw_json_text(*text ? text : "none");
}
