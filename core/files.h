// Reading whole files, and writing files that get their name only once they are whole.
#pragma once

#include "splatwing/base.h"

typedef struct sw_mapped_file {
    const uint8_t *bytes; // nullptr for an empty file
    size_t size;
} sw_mapped_file;

[[nodiscard]] bool sw_file_map(const char *path, sw_mapped_file *file, sw_error *error);
void sw_file_unmap(sw_mapped_file *file);

// Letters with no closing zero.
typedef struct sw_span {
    const char *start;
    size_t length;
} sw_span;

// A text file's contents, less the byte-order mark that Windows programs put first.
sw_span sw_file_text(const sw_mapped_file *file);

bool sw_is_file(const char *path);
bool sw_is_folder(const char *path);

// Makes the folder and any missing parents.
[[nodiscard]] bool sw_make_folder(const char *path, sw_error *error);

// A file being written under a temporary name beside its final one.
typedef struct sw_draft {
    char *path;      // the final name
    char *temporary; // ends in ".partial"; nullptr once committed
    int descriptor;
} sw_draft;

[[nodiscard]] bool sw_draft_begin(sw_draft *draft, const char *path, sw_error *error);
[[nodiscard]] bool sw_draft_write(sw_draft *draft, const void *bytes, size_t size, sw_error *error);

// Syncs the file and gives it its final name.
[[nodiscard]] bool sw_draft_commit(sw_draft *draft, sw_error *error);

// Releases the draft, and removes the file unless it was committed. Safe on an all-zero draft.
void sw_draft_end(sw_draft *draft);

// Removes the drafts that killed processes left in a folder, of the final names that `is_mine` accepts.
// Those that are still being written stay.
void sw_drafts_remove_stale(const char *folder, bool (*is_mine)(const char *name, const void *user),
                            const void *user);

// Begin, write, commit and end in one.
[[nodiscard]] bool sw_file_write(const char *path, const void *bytes, size_t size, sw_error *error);
