#include "datagen/scene_name.h"

#include "core/error.h"
#include "core/files.h"
#include "datagen/settings.h"

#include <libgen.h>
#include <string.h>

constexpr size_t LONGEST_NAME = 200; // bytes

// "scans/garden.ply", "scans/garden/", "scans/garden/meta.json" and "builtin:garden" are all "garden".
static json_t *plain_name(const char *source) {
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
    if (strlen(name) > LONGEST_NAME) name[LONGEST_NAME] = '\0';
    for (char *letter = name; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("\\:*?\"<>|", *letter)) *letter = '_';
    return sw_json_text(name);
}

static bool has_namesake(const sw_generate_def *def, size_t source, const json_t *name) {
    for (size_t other = 0; other < def->source_count; other++) {
        json_auto_t *other_name = plain_name(def->sources[other]);
        if (strcmp(def->sources[other], def->sources[source]) != 0 && json_equal(name, other_name))
            return true;
    }
    return false;
}

static void refuse(const sw_generate_def *def, size_t source, const sw_scene *scene, const json_t *holder,
                   sw_error *error) {
    json_auto_t *import = sw_import_to_json(&scene->import);
    if (sw_settings_match(json_object_get(holder, "import"), import, def->folder, error))
        sw_error_set(
            error, SW_BAD_INPUT,
            "%s has a scene named %s, from %s, and %s differs from it; rename the new one, or write to "
            "another folder.",
            def->folder, json_string_value(json_object_get(holder, "name")),
            json_string_value(json_object_get(holder, "source")), def->sources[source]);
}

char *sw_scene_name(const sw_generate_def *def, size_t source, const sw_scene *scene, const json_t *manifest,
                    sw_error *error) {
    json_auto_t *hash = sw_json_hash(scene->hash);
    const json_t *known = sw_manifest_find(manifest, "hash", hash);
    if (known) return sw_format(error, "%s", json_string_value(json_object_get(known, "name")));

    json_auto_t *fresh = sw_manifest_scene("", def->sources[source], scene);
    json_auto_t *name = plain_name(def->sources[source]);
    const char *text = name ? json_string_value(name) : "scene";
    const bool shared = has_namesake(def, source, name);
    const json_t *holder = sw_manifest_find(manifest, "source", json_object_get(fresh, "source"));
    if (!holder && !shared) holder = sw_manifest_find(manifest, "name", name);
    if (holder) {
        refuse(def, source, scene, holder, error);
        return nullptr;
    }
    return shared ? sw_format(error, "%s-%.8s", text, json_string_value(hash)) : sw_format(error, "%s", text);
}
