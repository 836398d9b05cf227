#include "datagen/manifest.h"

#include "core/error.h"
#include "core/files.h"
#include "datagen/settings.h"
#include "datagen/shelf_index.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static const char FORMAT[] = "splatwing-corpus";

int sw_folder_lock(const char *folder) {
    SW_AUTO_FREE char *path = sw_format(&(sw_error){}, "%s/.lock", folder);
    const int descriptor = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    while (descriptor >= 0 && fcntl(descriptor, F_OFD_SETLKW, &lock) != 0 && errno == EINTR) {
    }
    return descriptor;
}

void sw_folder_unlock(const int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
}

char *sw_manifest_path(const char *folder, sw_error *error) {
    return sw_format(error, "%s/%s", folder, SW_MANIFEST_NAME);
}

static bool is_ours(const json_t *manifest) {
    const char *format = json_string_value(json_object_get(manifest, "format"));
    return format && strcmp(format, FORMAT) == 0;
}

bool sw_is_corpus(const char *folder) {
    sw_error error;
    SW_AUTO_FREE char *path = sw_manifest_path(folder, &error);
    if (!path || !sw_is_file(path)) return false;
    json_auto_t *manifest = sw_json_read(path, &error);
    return !manifest || is_ours(manifest); // a damaged one is best explained by sw_corpus_open
}

static bool read_totals(const json_t *scene, sw_statistics *statistics) {
    return sw_statistics_from_json(json_object_get(scene, "statistics"),
                                   json_integer_value(json_object_get(scene, "frames")), statistics);
}

static bool is_sound(const json_t *scene) {
    const char *name = json_string_value(json_object_get(scene, "name"));
    return name && *name && *name != '.' && !strchr(name, '/') &&
           json_is_string(json_object_get(scene, "source")) &&
           sw_json_to_u64(json_object_get(scene, "hash"), 16, &(uint64_t){}) &&
           sw_import_from_json(json_object_get(scene, "import"), &(sw_import_def){}) &&
           read_totals(scene, &(sw_statistics){});
}

static bool check_manifest(const json_t *manifest, const char *path, sw_error *error) {
    int version;
    if (!is_ours(manifest) || !sw_json_to_int(json_object_get(manifest, "format_version"), &version))
        return sw_fail(error, SW_BAD_INPUT, "%s is not a Splatwing corpus's manifest; name another folder.",
                       path);
    if (!sw_version_check(version, path, error)) return false;
    const json_t *scenes = json_object_get(manifest, "scenes");
    bool sound = json_is_array(scenes);
    for (size_t i = 0; i < json_array_size(scenes); i++) sound &= is_sound(json_array_get(scenes, i));
    return sound ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s has a damaged list of scenes; remove it, and run generate again to restore it.", path);
}

json_t *sw_manifest_read(const char *folder, sw_error *error) {
    SW_AUTO_FREE char *path = sw_manifest_path(folder, error);
    json_auto_t *manifest = path ? sw_json_read(path, error) : nullptr;
    return manifest && check_manifest(manifest, path, error) ? json_incref(manifest) : nullptr;
}

json_t *sw_manifest_for(const char *folder, json_t *settings, sw_error *error) {
    SW_AUTO_FREE char *path = sw_manifest_path(folder, error);
    if (!path) return nullptr;
    if (access(path, F_OK) != 0)
        return json_pack("{ss si ss sn si si sn sO s[] s[]}", "format", FORMAT, "format_version",
                         SW_CORPUS_VERSION, "splatwing_version", sw_version(), "checksum", "trajectories", 0,
                         "frames", 0, "statistics", "settings", settings, "awaited", "scenes");
    json_auto_t *manifest = sw_manifest_read(folder, error);
    const bool matches =
        manifest && sw_settings_match(json_object_get(manifest, "settings"), settings, folder, error);
    return matches ? json_incref(manifest) : nullptr;
}

// Of all but the checksum itself, however it is laid out.
static json_t *checksum_of(json_t *manifest) {
    json_auto_t *rest = json_copy(manifest);
    json_object_del(rest, "checksum");
    SW_AUTO_FREE char *text = json_dumps(rest, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(9));
    return text ? sw_json_hash(XXH3_64bits(text, strlen(text))) : nullptr;
}

bool sw_manifest_is_intact(json_t *manifest) {
    json_auto_t *expected = checksum_of(manifest);
    return json_equal(expected, json_object_get(manifest, "checksum"));
}

json_t *sw_source_name(const char *source) {
    SW_AUTO_FREE char *folder = sw_is_folder(source) ? realpath(source, nullptr) : nullptr;
    return sw_json_text(basename(folder ? folder : source));
}

json_t *sw_manifest_scene(const sw_corpus_scene *scene) {
    return json_pack("{ss ss so so so*}", "name", scene->name, "source", scene->source, "hash",
                     sw_json_hash(scene->hash), "import", sw_import_to_json(&scene->import), "worlds_version",
                     scene->worlds_version ? json_integer(scene->worlds_version) : nullptr);
}

sw_corpus_scene sw_manifest_scene_read(const json_t *entry) {
    sw_corpus_scene scene = {(char *)json_string_value(json_object_get(entry, "name")),
                             (char *)json_string_value(json_object_get(entry, "source"))};
    sw_json_to_u64(json_object_get(entry, "hash"), 16, &scene.hash);
    sw_import_from_json(json_object_get(entry, "import"), &scene.import);
    sw_json_to_int(json_object_get(entry, "worlds_version"), &scene.worlds_version);
    return scene;
}

json_t *sw_manifest_find(const json_t *manifest, const char *key, const json_t *value) {
    size_t index;
    json_t *scene;
    json_array_foreach(json_object_get(manifest, "scenes"), index, scene) {
        if (json_equal(json_object_get(scene, key), value)) return scene;
    }
    return nullptr;
}

// Scenes are kept in the order of their names, whichever process came first.
static json_t *enter_scene(json_t *manifest, json_t *scene, const sw_shelf *shelf, sw_error *error) {
    json_t *entry = sw_manifest_find(manifest, "name", json_object_get(scene, "name"));
    if (entry && !json_equal(json_object_get(entry, "hash"), json_object_get(scene, "hash"))) {
        sw_error_set(error, SW_BAD_INPUT,
                     "Another run has put a different scene named %s in %s; write to another folder.",
                     shelf->name, shelf->corpus);
        return nullptr;
    }
    if (entry) return entry;
    json_t *scenes = json_object_get(manifest, "scenes");
    size_t place = 0;
    while (place < json_array_size(scenes) &&
           strcmp(json_string_value(json_object_get(json_array_get(scenes, place), "name")), shelf->name) < 0)
        place++;
    json_array_insert_new(scenes, place, json_deep_copy(scene));
    return json_array_get(scenes, place);
}

static void set_totals(json_t *object, size_t trajectories, const sw_statistics *statistics) {
    json_object_set_new(object, "trajectories", json_integer((json_int_t)trajectories));
    json_object_set_new(object, "frames", json_integer((json_int_t)statistics->frames));
    json_object_set_new(object, "statistics", sw_statistics_to_json(statistics));
}

// From the scenes' own entries, so that a process need not open the shards of scenes that it never saw.
static void sum_scenes(json_t *manifest) {
    size_t index, trajectories = 0;
    sw_statistics total = {}, part;
    json_t *scene;
    json_array_foreach(json_object_get(manifest, "scenes"), index, scene) {
        trajectories += json_integer_value(json_object_get(scene, "trajectories"));
        if (read_totals(scene, &part)) sw_statistics_merge(&total, &part);
    }
    set_totals(manifest, trajectories, &total);
}

// Notes with each scene how many trajectories were asked for, and lists the sources that have no scene yet.
static void record_plan(json_t *manifest, const sw_plan *plan) {
    json_auto_t *unclaimed = json_object(); // for each source's name, a list of its scenes
    size_t index;
    json_t *scene, *awaited = json_array();
    json_array_foreach(json_object_get(manifest, "scenes"), index, scene) {
        const char *source = json_string_value(json_object_get(scene, "source"));
        if (!json_object_get(unclaimed, source)) json_object_set_new(unclaimed, source, json_array());
        json_array_append(json_object_get(unclaimed, source), scene);
    }
    for (const sw_request *request = plan->requests; request < plan->requests + plan->count; request++) {
        if (request->is_alias) continue;
        json_t *namesakes = json_object_get(unclaimed, json_string_value(request->source));
        json_object_set_new(json_array_get(namesakes, 0), "planned",
                            json_integer((json_int_t)request->trajectories));
        if (json_array_remove(namesakes, 0) != 0) json_array_append(awaited, request->source);
    }
    json_object_set_new(manifest, "awaited", awaited);
}

static bool is_manifest(const char *name, const void *) { return strcmp(name, SW_MANIFEST_NAME) == 0; }

bool sw_manifest_update(const sw_shelf *shelf, json_t *scene, const sw_plan *plan, sw_error *error) {
    SW_AUTO_FREE char *path = sw_manifest_path(shelf->corpus, error), *folder = sw_shelf_path(shelf, error);
    if (!path || !folder || !sw_make_folder(shelf->corpus, error) || !sw_make_folder(folder, error))
        return false;
    SW_LOCK_FOLDER(shelf->corpus);
    json_auto_t *stored = sw_manifest_for(shelf->corpus, shelf->settings, error);
    json_auto_t *manifest = json_deep_copy(stored);
    json_t *entry = manifest ? enter_scene(manifest, scene, shelf, error) : nullptr;
    [[gnu::cleanup(sw_inventory_end)]] sw_inventory inventory = {};
    if (!entry || !sw_inventory_take(shelf, &inventory, error)) return false;
    set_totals(entry, inventory.trajectories, &inventory.statistics);
    sum_scenes(manifest);
    if (plan) record_plan(manifest, plan);
    json_object_set_new(manifest, "checksum", checksum_of(manifest));
    sw_drafts_remove_stale(shelf->corpus, is_manifest, nullptr);
    return (json_equal(manifest, stored) || sw_json_write(path, manifest, error)) &&
           sw_index_write(shelf, &inventory, error);
}
