#include "benchmark/journal.h"

#include "core/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

bool sw_journal_open(sw_journal *journal, const char *folder, uint64_t scene_hash, sw_error *error) {
    uint64_t tag; // process ids repeat among the machines that share a folder
    if (getrandom(&tag, sizeof tag, 0) < 0) return sw_fail_system(error, "Cannot write in %s", folder);
    SW_AUTO_FREE char *path =
        sw_format(error, "%s/%016" PRIx64 "-%016" PRIx64 ".journal", folder, scene_hash, tag);
    if (!path) return false;
    journal->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0) return sw_fail_system(error, "Cannot write %s", path);
    journal->path = SW_TAKE(path);
    return true;
}

bool sw_journal_keep(void *user, const sw_record *record, sw_error *error) {
    const sw_journal *journal = user;
    const size_t bytes = sw_record_bytes(record->steps);
    uint64_t checksum = XXH3_64bits(record, bytes);
    const struct iovec parts[] = {{(void *)record, bytes}, {&checksum, sizeof checksum}};
    errno = ENOSPC; // a short write sets none
    return writev(journal->descriptor, parts, 2) == (ssize_t)(bytes + sizeof checksum) ||
           sw_fail_system(error, "Cannot write %s", journal->path);
}

void sw_journal_close(sw_journal *journal) {
    if (journal->path) close(journal->descriptor);
    free(SW_TAKE(journal->path));
}

static void close_listing(DIR **listing) {
    if (*listing) closedir(*listing);
}

// The name of the scene's next journal, or nullptr.
static const char *next_journal(DIR *listing, uint64_t scene_hash) {
    char pattern[32];
    snprintf(pattern, sizeof pattern, "%016" PRIx64 "-*.journal", scene_hash);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (fnmatch(pattern, entry->d_name, 0) == 0) return entry->d_name;
    return nullptr;
}

static void index_records(sw_logbook *logbook, const sw_mapped_file *file, size_t jobs) {
    uint64_t checksum;
    for (size_t at = 0; file->size - at >= sizeof(sw_record) + sizeof checksum;) {
        const sw_record *record = (const sw_record *)(file->bytes + at);
        const size_t bytes = sw_record_bytes((uint32_t)record->steps);
        if (file->size - at - sizeof checksum < bytes) return;
        memcpy(&checksum, file->bytes + at + bytes, sizeof checksum);
        if (checksum != XXH3_64bits(record, bytes) || record->job >= jobs) return;
        if (!logbook->records[record->job]) logbook->records[record->job] = record, logbook->found++;
        at += bytes + sizeof checksum;
    }
}

bool sw_logbook_read(sw_logbook *logbook, const char *folder, uint64_t scene_hash, size_t jobs,
                     sw_error *error) {
    *logbook = (sw_logbook){SW_NEW(const sw_record *, jobs, error)};
    if (!logbook->records) return false;
    [[gnu::cleanup(close_listing)]] DIR *listing = opendir(folder);
    size_t capacity = 0;
    for (const char *name; (name = next_journal(listing, scene_hash));) {
        SW_AUTO_FREE char *path = sw_format(error, "%s/%s", folder, name);
        if (!path || !SW_RESERVE(logbook->files, capacity, logbook->file_count + 1, error)) return false;
        sw_mapped_file *file = &logbook->files[logbook->file_count];
        if (sw_file_map(path, file, error))
            logbook->file_count++, index_records(logbook, file, jobs);
        else if (sw_is_file(path)) // else another run has just scored the scene
            return false;
    }
    return true;
}

void sw_logbook_end(sw_logbook *logbook) {
    for (size_t i = 0; i < logbook->file_count; i++) sw_file_unmap(&logbook->files[i]);
    free(logbook->files);
    free(logbook->records);
    *logbook = (sw_logbook){};
}

void sw_journals_remove(const char *folder, uint64_t scene_hash) {
    [[gnu::cleanup(close_listing)]] DIR *listing = opendir(folder);
    if (!listing) return;
    const int descriptor = dirfd(listing);
    for (const char *name; descriptor >= 0 && (name = next_journal(listing, scene_hash));)
        unlinkat(descriptor, name, 0);
}
