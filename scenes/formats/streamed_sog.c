// Streamed SOG: a tree whose leaves name, for each level of detail, the SOG file that holds their splats.
#include "core/error.h"
#include "scenes/formats/sog.h"

#include <stdio.h>

constexpr int MAX_LEVELS = 64;
constexpr size_t MAX_FILES = 16'384;

// A file holds a single level, so a level is all of the files that its leaves name. The JSON parser has
// bounded the depth.
static bool mark_files(const json_t *node, const char *level, bool *wanted, size_t files) {
    const json_t *run = json_object_get(json_object_get(node, "lods"), level);
    if (json_is_object(run)) {
        const json_t *file = json_object_get(run, "file");
        const double number = json_is_number(file) ? json_number_value(file) : -1;
        if (number < 0 || number >= files) return false;
        wanted[(size_t)number] = true;
    }
    const json_t *children = json_object_get(node, "children");
    for (size_t i = 0; i < json_array_size(children); i++)
        if (!mark_files(json_array_get(children, i), level, wanted, files)) return false;
    return true;
}

static bool add_level(const sw_bundle *bundle, int level, sw_sog_parts *parts, sw_error *error) {
    const double levels = json_number_value(json_object_get(bundle->index, "lodLevels"));
    if (levels < 1 || levels > MAX_LEVELS) return sw_fail_index(bundle, "lodLevels", error);
    if (!sw_check_level(bundle->path, level, (int)levels, error)) return false;
    const json_t *names = json_object_get(bundle->index, "filenames");
    if (json_array_size(names) > MAX_FILES)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s lists more than the limit of %zu files; export it in larger chunks.", bundle->path,
                       MAX_FILES);
    SW_AUTO_FREE bool *wanted = SW_NEW(bool, json_array_size(names), error);
    if (!wanted) return false;
    char key[16];
    snprintf(key, sizeof key, "%d", level);
    if (!mark_files(json_object_get(bundle->index, "tree"), key, wanted, json_array_size(names)))
        return sw_fail_index(bundle, "filenames", error);
    for (size_t i = 0; i < json_array_size(names); i++) {
        if (!wanted[i]) continue;
        SW_AUTO_FREE char *path = sw_bundle_path(bundle, json_string_value(json_array_get(names, i)), error);
        if (!path || !sw_sog_add(parts, path, error)) return false;
    }
    return parts->count > 0 ||
           sw_fail(error, SW_BAD_INPUT, "%s has no splats at level %d; choose another level.", bundle->path,
                   level);
}

// Some writers leave an environment.sog beside the index without naming it there.
static bool add_backdrop(const sw_bundle *bundle, sw_sog_parts *parts, sw_error *error) {
    const char *name = json_string_value(json_object_get(bundle->index, "environment"));
    const bool named = name && *name;
    SW_AUTO_FREE char *path = sw_bundle_path(bundle, named ? name : "environment.sog", error);
    if (!path) return false;
    parts->last_is_backdrop = named || sw_is_file(path);
    return !parts->last_is_backdrop || sw_sog_add(parts, path, error);
}

static bool open_parts(const sw_source *source, sw_sog_parts *parts, sw_error *error) {
    [[gnu::cleanup(sw_bundle_close)]] sw_bundle bundle = {};
    return sw_bundle_open(&bundle, source->path, error) && sw_bundle_version(&bundle, 1, error) &&
           add_level(&bundle, source->level, parts, error) && add_backdrop(&bundle, parts, error);
}

static bool is_streamed(const sw_source *source) { return sw_is_json_with(&source->file, "\"lodLevels\""); }

static sw_splats *read_level(const sw_source *source, const sw_work *work, sw_error *error) {
    [[gnu::cleanup(sw_sog_close)]] sw_sog_parts level = {};
    return open_parts(source, &level, error) ? sw_sog_decode(&level, source->path, work, error) : nullptr;
}

static bool hash_level(const sw_source *source, XXH3_state_t *hash, sw_error *error) {
    [[gnu::cleanup(sw_sog_close)]] sw_sog_parts level = {};
    return open_parts(source, &level, error) && sw_sog_hash(&level, hash, error);
}

const sw_splat_format sw_streamed_sog_format = {.recognise = is_streamed,
                                                .read = read_level,
                                                .hash_other_files = hash_level,
                                                .has_levels = true,
                                                .stores_logarithms = true};
