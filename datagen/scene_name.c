#include "datagen/scene_name.h"

#include "core/error.h"
#include "core/files.h"
#include "datagen/settings.h"
#include "prepare/scene.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

constexpr size_t LONGEST_NAME = 200; // bytes
constexpr int HASH_DIGITS = 8;       // that tell namesakes apart

json_t *sw_plain_scene_name(const char *source) {
    const bool is_folder = sw_is_folder(source), is_file = sw_is_file(source);
    SW_AUTO_FREE char *path = is_folder ? realpath(source, nullptr) : strdup(source);
    if (!path) return nullptr;
    char *name = basename(path), *ending = strrchr(name, '.'), *colon = strchr(name, ':');
    if (is_file && ending && strcasecmp(ending, ".json") == 0) {
        free(path);
        path = realpath(source, nullptr);
        name = basename(dirname(path));
    } else if (is_file && ending) {
        *ending = '\0';
    } else if (!is_file && !is_folder && colon) {
        name = colon + 1;
    }
    name += strspn(name, "./");
    if (!*name) return json_string("scene");
    if (strcasecmp(name, SW_MANIFEST_NAME) == 0) return json_string("manifest_json");
    if (strlen(name) > LONGEST_NAME) name[LONGEST_NAME] = '\0';
    for (char *letter = name; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("\\:*?\"<>|", *letter)) *letter = '_';
    return sw_json_text(name);
}

// How many of the run's scenes have this name, `source` included.
static size_t count_namesakes(const sw_generate_def *def, size_t source, const json_t *name) {
    size_t count = 1;
    for (size_t other = 0; other < def->source_count; other++) {
        json_auto_t *other_name = sw_plain_scene_name(def->sources[other]);
        count += strcmp(def->sources[other], def->sources[source]) != 0 && json_equal(name, other_name);
    }
    return count;
}

static bool is_named_after(const json_t *entry, const char *name) {
    const char *own = json_string_value(json_object_get(entry, "name"));
    const char *hash = json_string_value(json_object_get(entry, "hash"));
    if (strncmp(own, name, strlen(name)) != 0) return false;
    const char *rest = own + strlen(name);
    return !*rest || (*rest == '-' && strncmp(rest + 1, hash, HASH_DIGITS) == 0);
}

// If the corpus has as many scenes of a name as the run, an unknown one has taken the place of one of them.
static const json_t *find_holder(const json_t *manifest, const char *name, size_t namesakes) {
    size_t index;
    const json_t *entry;
    json_array_foreach(json_object_get(manifest, "scenes"), index, entry) {
        if (is_named_after(entry, name) && --namesakes == 0) return entry;
    }
    return nullptr;
}

static void refuse(const sw_generate_def *def, size_t source, const sw_scene *scene, const json_t *holder,
                   sw_error *error) {
    json_auto_t *import = sw_import_to_json(&scene->import);
    const int made_with = (int)json_integer_value(json_object_get(holder, "worlds_version")),
              now = scene->splats->worlds_version;
    if (made_with && now && made_with != now)
        sw_error_set(error, SW_BAD_INPUT,
                     "%s was made with version %d of the built-in worlds, and %s is version %d; use the "
                     "release that made it, or write to another folder.",
                     def->folder, made_with, def->sources[source], now);
    else if (sw_settings_match(json_object_get(holder, "import"), import, def->folder, error))
        sw_error_set(error, SW_BAD_INPUT,
                     "%s has a scene named %s, and %s differs from it; write to another folder or, to add "
                     "it, name the old scenes in the same command.",
                     def->folder, json_string_value(json_object_get(holder, "name")), def->sources[source]);
}

json_t *sw_scene_entry(const sw_generate_def *def, size_t source, const sw_scene *scene,
                       const json_t *manifest, sw_error *error) {
    json_auto_t *hash = sw_json_hash(scene->hash);
    const json_t *known = sw_manifest_find(manifest, "hash", hash);
    if (known) return json_deep_copy(known);

    json_auto_t *name = sw_plain_scene_name(def->sources[source]),
                *file = sw_source_name(def->sources[source]);
    const char *text = name ? json_string_value(name) : "scene";
    const size_t namesakes = count_namesakes(def, source, name);
    const json_t *holder = find_holder(manifest, text, namesakes);
    if (holder) {
        refuse(def, source, scene, holder, error);
        return nullptr;
    }
    SW_AUTO_FREE char *folder = namesakes > 1
                                    ? sw_format(error, "%s-%.*s", text, HASH_DIGITS, json_string_value(hash))
                                    : sw_format(error, "%s", text);
    return sw_manifest_scene(&(sw_corpus_scene){folder, (char *)json_string_value(file), scene->import,
                                                scene->hash, scene->splats->worlds_version});
}

bool sw_source_check(const char *source, sw_error *error) {
    return sw_is_built_in(source) || access(source, R_OK) == 0 ||
           sw_fail_system(error, "Cannot open %s", source);
}
