// Checking a corpus's files, and that none is missing. spot_check.c holds its contents against its scenes.
#include "datagen/verify.h"

#include "core/error.h"
#include "core/seal.h"
#include "core/work.h"
#include "datagen/manifest.h"
#include "datagen/shelf_index.h"

#include <stdarg.h>

void sw_verify_fault(sw_verifier *self, const char *format, ...) {
    char sentence[sizeof(sw_error){}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    self->result->faults++;
    if (self->def->on_fault) self->def->on_fault(self->def->user, sentence);
}

bool sw_verify_note(sw_verifier *self, const sw_error *failure) {
    const bool is_fault = failure->status == SW_BAD_INPUT || failure->status == SW_SYSTEM;
    if (is_fault) sw_verify_fault(self, "%s", failure->message);
    return is_fault;
}

typedef struct seals {
    const sw_shelf *shelf;
    const sw_shard *shards;
    sw_error *verdicts;
} seals;

static bool check_seal(void *user, size_t index, sw_error *error) {
    const seals *self = user;
    SW_AUTO_FREE char *path = sw_shard_path(self->shelf, self->shards[index].first, error);
    if (path && sw_seal_check(path, &self->verdicts[index])) self->verdicts[index].status = SW_OK;
    return path;
}

// Adds the sound shards to the inventory, and the others, as far as they may reach, to `unsound`.
static bool check_shards(sw_verifier *self, const sw_shelf *shelf, sw_inventory *inventory,
                         sw_shard_list *unsound, sw_error *error) {
    const size_t threads = sw_threads(self->work);
    const size_t size = json_integer_value(json_object_get(shelf->settings, "shard_size"));
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list named = {};
    SW_AUTO_FREE sw_error *verdicts = SW_NEW(sw_error, threads, error);
    if (!verdicts || !sw_shelf_list(shelf, &named, error)) return false;
    for (size_t i = 0; i < named.count; i++) {
        const size_t first = named.shards[i].first, ahead = named.count - i;
        if (i % threads == 0 &&
            (!sw_report(self->work, "Checking shards", self->frames_seen + inventory->statistics.frames,
                        self->frames_listed, error) ||
             !sw_for_each(ahead < threads ? ahead : threads, (int)threads, check_seal,
                          &(seals){shelf, named.shards + i, verdicts}, error)))
            return false;
        *error = verdicts[i % threads];
        if (error->status == SW_OK && sw_inventory_add(inventory, shelf, first, error)) continue;
        if (!sw_verify_note(self, error) ||
            !sw_shard_list_add(unsound, (sw_shard){first, size - first % size}, error))
            return false;
    }
    return true;
}

static bool name_gaps(sw_verifier *self, const sw_shelf *shelf, size_t expected, const sw_shard_list *sound,
                      const sw_shard_list *unsound, sw_error *error) {
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list lacking = {}, gaps = {};
    const size_t end = sound->count ? sw_shard_end(sound->shards[sound->count - 1]) : 0;
    if (!sw_shards_missing((sw_shard){0, end > expected ? end : expected}, sound, SIZE_MAX, &lacking, error))
        return false;
    for (size_t i = 0; i < lacking.count; i++)
        if (!sw_shards_missing(lacking.shards[i], unsound, SIZE_MAX, &gaps, error)) return false;
    for (size_t i = 0; i < gaps.count; i++) {
        SW_AUTO_FREE char *path = sw_shard_path(shelf, gaps.shards[i].first, error);
        if (!path) return false;
        sw_verify_fault(self,
                        "%s is missing, and with it trajectories %zu to %zu; copy it again, or run generate "
                        "again.",
                        path, gaps.shards[i].first, sw_shard_end(gaps.shards[i]) - 1);
    }
    return true;
}

static bool has_totals(const json_t *entry, const sw_inventory *inventory) {
    json_auto_t *statistics = sw_statistics_to_json(&inventory->statistics);
    return json_integer_value(json_object_get(entry, "trajectories")) ==
               (json_int_t)inventory->trajectories &&
           json_integer_value(json_object_get(entry, "frames")) == (json_int_t)inventory->statistics.frames &&
           json_equal(json_object_get(entry, "statistics"), statistics);
}

static bool check_shelf(void *user, const sw_shelf *shelf, const json_t *entry, sw_inventory *inventory,
                        sw_error *error) {
    sw_verifier *self = user;
    const size_t faults = self->result->faults;
    const size_t planned = json_integer_value(json_object_get(entry, "planned")),
                 listed = json_integer_value(json_object_get(entry, "trajectories"));
    [[gnu::cleanup(sw_shard_list_end)]] sw_shard_list unsound = {};
    if (!check_shards(self, shelf, inventory, &unsound, error) ||
        !name_gaps(self, shelf, planned > listed ? planned : listed, &inventory->list, &unsound, error))
        return false;
    if (self->result->faults == faults && !has_totals(entry, inventory))
        sw_verify_fault(self,
                        "%s/%s has other totals for %s than its shards; run generate again to bring it up to "
                        "date.",
                        shelf->corpus, SW_MANIFEST_NAME, shelf->name);
    if (!sw_index_check(shelf, error) && !sw_verify_note(self, error)) return false;
    self->frames_seen += inventory->statistics.frames;
    self->result->shards += inventory->list.count;
    self->result->trajectories += inventory->trajectories;
    self->result->frames += inventory->statistics.frames;
    self->result->bytes += inventory->bytes;
    return true;
}

static void check_manifest(sw_verifier *self, json_t *manifest) {
    const char *folder = self->def->folder;
    if (!sw_manifest_is_intact(manifest))
        sw_verify_fault(self,
                        "%s/%s is damaged or was edited: it does not match its checksum; copy it again, or "
                        "remove it and run generate again.",
                        folder, SW_MANIFEST_NAME);
    size_t index;
    json_t *source;
    json_array_foreach(json_object_get(manifest, "awaited"), index, source) {
        if (json_is_string(source))
            sw_verify_fault(self, "%s has nothing yet of the scene %s; run generate again.", folder,
                            json_string_value(source));
    }
}

bool sw_corpus_verify(const sw_verify_def *def, const sw_work *work, sw_verify_result *result,
                      sw_error *error) {
    *result = (sw_verify_result){};
    if (def->files_only && (def->replays || def->redraws || def->places.source_count))
        return sw_fail(error, SW_BAD_ARGUMENT, "A check of the files alone takes no scenes and no samples.");
    json_auto_t *manifest =
        sw_corpus_check_path(def->folder, error) ? sw_manifest_read(def->folder, error) : nullptr;
    if (!manifest) return false;
    sw_verifier self = {def, work, result, json_integer_value(json_object_get(manifest, "frames"))};
    check_manifest(&self, manifest);
    SW_AUTO(sw_corpus) *corpus =
        sw_corpus_open_with(def->folder, manifest, &(sw_shelf_reader){check_shelf, &self}, error);
    return corpus && (def->files_only || sw_verify_scenes(&self, corpus, error));
}
