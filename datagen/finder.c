// Finding a corpus's scenes again, by their names and hashes.
#include "core/error.h"
#include "core/files.h"
#include "datagen/reader.h"
#include "datagen/scene_name.h"
#include "prepare/scene.h"
#include "splatwing/worlds.h"

#include <dirent.h>
#include <string.h>

SW_DEFINE_AUTO(DIR, closedir)

typedef struct candidate {
    const char *path;
    json_t *name;
    bool is_stranger; // no scene of the corpus has its name
    bool is_used;
    bool is_known;
    uint64_t import_hash, hash; // how it was last opened, and what it was then
} candidate;

struct sw_scene_finder {
    const sw_corpus *corpus;
    sw_scene_places places;
    candidate *candidates; // (places.source_count)
};

static size_t count_namesakes(const sw_corpus *corpus, const char *source) {
    size_t count = 0;
    for (size_t i = 0; i < corpus->scene_count; i++) count += strcmp(corpus->scenes[i].source, source) == 0;
    return count;
}

sw_scene_finder *sw_scene_finder_create(const sw_corpus *corpus, const sw_scene_places *places,
                                        sw_error *error) {
    SW_AUTO(sw_scene_finder) *finder = SW_NEW(sw_scene_finder, 1, error);
    if (!finder) return nullptr;
    *finder = (sw_scene_finder){corpus, *places, SW_NEW(candidate, places->source_count, error)};
    if (!finder->candidates) return nullptr;
    for (size_t i = 0; i < places->source_count; i++) {
        candidate *each = &finder->candidates[i];
        *each = (candidate){places->sources[i], sw_source_name(places->sources[i])};
        if (!sw_source_check(each->path, error) || !each->name) return nullptr;
        each->is_stranger = count_namesakes(corpus, json_string_value(each->name)) == 0;
        each->is_used = sw_is_built_in(each->path) && !each->is_stranger;
    }
    return SW_TAKE(finder);
}

void sw_scene_finder_destroy(sw_scene_finder *finder) {
    if (!finder) return;
    for (size_t i = 0; finder->candidates && i < finder->places.source_count; i++)
        json_decref(finder->candidates[i].name);
    free(finder->candidates);
    free(finder);
}

bool sw_scene_finder_passed_over(const sw_scene_finder *finder, size_t source) {
    return !finder->candidates[source].is_used;
}

// Turns a stored name into the path that was given for it, or else into one beside the capture.
static void locate(char name[static SW_PATH_SIZE], const char *given, const char *capture) {
    if (!*name || strcasecmp(name, "none") == 0) return;
    const char *slash = strrchr(capture, '/');
    SW_AUTO_FREE char *beside =
        sw_format(&(sw_error){}, "%.*s%s", slash ? (int)(slash + 1 - capture) : 0, capture, name);
    if (!given || !*given) given = beside;
    if (given) snprintf(name, SW_PATH_SIZE, "%s", given);
}

static sw_scene *open_source(const sw_scene_places *places, const char *path, const sw_corpus_scene *wanted,
                             const sw_work *work, sw_error *error) {
    sw_import_def import = wanted->import;
    locate(import.mesh, places->mesh, path);
    locate(import.capture_poses, places->capture_poses, path);
    if (!*import.capture_poses && places->capture_poses)
        snprintf(import.capture_poses, SW_PATH_SIZE, "%s", places->capture_poses);
    return sw_scene_open(path, sw_is_meant_as_prepared(path) ? nullptr : &import, places->cache_folder, work,
                         error);
}

// Sets `found` if the candidate is the wanted scene.
static bool try_candidate(const sw_scene_places *places, candidate *each, const sw_corpus_scene *wanted,
                          sw_scene **found, const sw_work *work, sw_error *error) {
    const uint64_t import_hash = sw_is_meant_as_prepared(each->path) ? 0 : sw_import_hash(&wanted->import);
    if (each->is_known && each->import_hash == import_hash && each->hash != wanted->hash) return true;
    SW_AUTO(sw_scene) *scene = open_source(places, each->path, wanted, work, error);
    // Another scene's options may leave a capture no room to fly.
    if (!scene && !(each->is_stranger && error->status == SW_BAD_INPUT)) return false;
    each->is_known = true;
    each->import_hash = import_hash;
    each->hash = scene ? scene->hash : 0;
    if (each->hash == wanted->hash) *found = SW_TAKE(scene);
    each->is_used |= *found != nullptr;
    return true;
}

static bool has_hash(const char *path, uint64_t wanted) {
    sw_error ignored;
    uint64_t hash;
    SW_AUTO(sw_h5) *file = sw_h5_open(path, &ignored);
    return file && sw_h5_get(file, "/", "hash", SW_H5_SHAPE(SW_H5_U64), &hash, &ignored) && hash == wanted;
}

static sw_scene *search_cache(const char *folder, uint64_t hash) {
    sw_error ignored;
    SW_AUTO(DIR) *listing = folder ? opendir(folder) : nullptr;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        SW_AUTO_FREE char *path = sw_format(&ignored, "%s/%s", folder, entry->d_name);
        sw_scene *scene =
            path && sw_is_file(path) && has_hash(path, hash) ? sw_scene_load(path, &ignored) : nullptr;
        if (scene) return scene;
    }
    return nullptr;
}

static sw_scene *make_world(const sw_scene_finder *finder, const sw_corpus_scene *wanted, const sw_work *work,
                            sw_error *error) {
    SW_AUTO(sw_scene) *scene = open_source(&finder->places, wanted->source, wanted, work, error);
    if (!scene || scene->hash == wanted->hash) return SW_TAKE(scene);
    sw_error_set(error, SW_BAD_INPUT,
                 "%s has changed since %s was made (version %d of the built-in worlds then, %d now); use the "
                 "release that its manifest names.",
                 wanted->source, finder->corpus->folder, wanted->worlds_version, SW_WORLDS_VERSION);
    return nullptr;
}

static bool is_namesake(const candidate *each, const sw_corpus_scene *wanted) {
    return strcmp(json_string_value(each->name), wanted->source) == 0;
}

// If as many sources as scenes have this name, one of them has taken the wanted scene's place.
static candidate *find_changed(const sw_scene_finder *finder, const sw_corpus_scene *wanted) {
    const sw_corpus *corpus = finder->corpus;
    candidate *suspect = nullptr;
    size_t namesakes = 0;
    for (candidate *each = finder->candidates; each < finder->candidates + finder->places.source_count;
         each++) {
        if (!is_namesake(each, wanted)) continue;
        namesakes++;
        bool is_another = false;
        for (size_t i = 0; i < corpus->scene_count; i++) is_another |= corpus->scenes[i].hash == each->hash;
        if (!is_another && (!suspect || suspect->is_used)) suspect = each;
    }
    return namesakes >= count_namesakes(corpus, wanted->source) ? suspect : nullptr;
}

sw_scene *sw_scene_find(sw_scene_finder *finder, size_t scene, const sw_work *work, sw_error *error) {
    const sw_corpus *corpus = finder->corpus;
    if (scene >= corpus->scene_count) {
        sw_error_set(error, SW_BAD_ARGUMENT, "%s has no scene %zu.", corpus->folder, scene);
        return nullptr;
    }
    const sw_corpus_scene *wanted = &corpus->scenes[scene];
    if (sw_is_built_in(wanted->source)) return make_world(finder, wanted, work, error);

    sw_scene *found = nullptr;
    for (int pass = 0; pass < 2; pass++) // those of its name, and then those that may have been renamed
        for (candidate *each = finder->candidates;
             !found && each < finder->candidates + finder->places.source_count; each++)
            if ((pass == 0 ? is_namesake(each, wanted) : each->is_stranger) &&
                !try_candidate(&finder->places, each, wanted, &found, work, error))
                return nullptr;
    candidate *changed = found ? nullptr : find_changed(finder, wanted);
    if (changed) {
        changed->is_used = true;
        sw_error_set(error, SW_BAD_INPUT,
                     "%s has changed since the flights of %s/%s were flown in it; give the scene as it was.",
                     changed->path, corpus->folder, wanted->name);
        return nullptr;
    }
    if (!found) found = search_cache(finder->places.cache_folder, wanted->hash);
    if (!found)
        sw_error_set(error, SW_BAD_ARGUMENT,
                     "The scene of %s/%s is not at hand; name its file, %s, after the corpus's folder.",
                     corpus->folder, wanted->name, wanted->source);
    return found;
}
