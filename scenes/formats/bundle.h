// The files that belong to an index: those beside it in its folder, or in its zip.
#pragma once

#include "scenes/formats/format.h"

#include <jansson.h>

SW_DEFINE_AUTO(json_t, json_decref)

typedef struct sw_bundle {
    char *path;   // of the index, or of the zip
    char *folder; // what goes before a member's name, on disk or in the zip
    bool zipped;
    size_t size; // of the file at `path`
    json_t *index;
} sw_bundle;

typedef struct sw_member {
    sw_mapped_file file;
    bool inflated; // `file` is allocated, not mapped
} sw_member;

bool sw_is_zip(const sw_mapped_file *file);

// Whether the file looks like a JSON object and holds the text.
bool sw_is_json_with(const sw_mapped_file *file, const char *text);

// `path` is a JSON index, or a zip with a meta.json. Close the bundle even if this fails.
[[nodiscard]] bool sw_bundle_open(sw_bundle *bundle, const char *path, sw_error *error);
// The same for a file that is not zipped, and has `index` somewhere inside it.
[[nodiscard]] bool sw_bundle_parse(sw_bundle *bundle, const char *path, sw_mapped_file index,
                                   sw_error *error);
void sw_bundle_close(sw_bundle *bundle);

// A member's path, to be released with free(). Refuses a name that leaves the folder, and nullptr.
[[nodiscard]] char *sw_bundle_path(const sw_bundle *bundle, const char *name, sw_error *error);

// Refuses to inflate more than `max_size` bytes. Safe from several threads. Release the member even if
// this fails.
[[nodiscard]] bool sw_bundle_read(const sw_bundle *bundle, const char *name, size_t max_size,
                                  sw_member *member, sw_error *error);
void sw_member_release(sw_member *member);

// Fails, saying that `what` in the index is missing or wrong.
#define sw_fail_index(bundle, what, error)                                                                   \
    sw_fail((error), SW_BAD_INPUT,                                                                           \
            "%s is not a valid SOG scene: \"%s\" is missing or wrong; export it again.", (bundle)->path,     \
            (what))

// The index's "version", which must be 1 to `newest`; 1 where it names none. 0 on failure.
[[nodiscard]] int sw_bundle_version(const sw_bundle *bundle, int newest, sw_error *error);
