// Finished flights, on disk at once, until their scene is scored.
//
// Each process appends to a file of its own, so runs that share a folder need no lock. A record that a kill
// cut short fails its checksum and is flown again.
#pragma once

#include "benchmark/venue.h"
#include "core/files.h"

typedef struct sw_journal {
    char *path; // nullptr: not open
    int descriptor;
} sw_journal;

[[nodiscard]] bool sw_journal_open(sw_journal *journal, const char *folder, uint64_t scene_hash,
                                   sw_error *error);

// `user` is an sw_journal. Safe from any thread.
[[nodiscard]] bool sw_journal_keep(void *user, const sw_record *record, sw_error *error);
void sw_journal_close(sw_journal *journal);

// What all of a scene's journals hold.
typedef struct sw_logbook {
    const sw_record **records; // (jobs) nullptr for one that is missing
    size_t found;
    sw_mapped_file *files;
    size_t file_count;
} sw_logbook;

[[nodiscard]] bool sw_logbook_read(sw_logbook *logbook, const char *folder, uint64_t scene_hash, size_t jobs,
                                   sw_error *error);
void sw_logbook_end(sw_logbook *logbook);

void sw_journals_remove(const char *folder, uint64_t scene_hash);
