// Keeping the cache within its size. An entry's time of change is that of its last use.
#include "core/files.h"
#include "prepare/scene.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char PATTERN[] = "scene-????????????????.h5";

typedef struct entry {
    char name[sizeof PATTERN];
    struct timespec used;
    uint64_t bytes;
} entry;

// Nothing else in the folder is ours to remove.
static bool is_entry(const char *name, const void *) {
    for (const char *wanted = PATTERN; *wanted; wanted++, name++)
        if (*wanted == '?' ? !*name || !strchr("0123456789abcdef", *name) : *name != *wanted) return false;
    return !*name;
}

static int compare_newest_first(const void *a, const void *b) {
    const struct timespec first = ((const entry *)a)->used, second = ((const entry *)b)->used;
    if (first.tv_sec != second.tv_sec) return first.tv_sec > second.tv_sec ? -1 : 1;
    return (first.tv_nsec < second.tv_nsec) - (first.tv_nsec > second.tv_nsec);
}

void sw_cache_trim(const char *folder, const char *keep, uint64_t bytes) {
    sw_drafts_remove_stale(folder, is_entry, nullptr);
    DIR *listing = opendir(folder);
    if (!listing) return;
    const int descriptor = dirfd(listing);
    const char *kept = basename(keep);
    SW_AUTO_FREE entry *entries = nullptr;
    size_t count = 0, capacity = 0;
    uint64_t total = 0;
    for (const struct dirent *file; descriptor >= 0 && (file = readdir(listing));) {
        struct stat status;
        if (!is_entry(file->d_name, nullptr) || fstatat(descriptor, file->d_name, &status, 0) != 0) continue;
        if (strcmp(file->d_name, kept) == 0) {
            total = status.st_size;
        } else if (SW_RESERVE(entries, capacity, count + 1, &(sw_error){})) {
            entries[count] = (entry){.used = status.st_mtim, .bytes = status.st_size};
            memcpy(entries[count++].name, file->d_name, sizeof PATTERN);
        }
    }
    if (count) qsort(entries, count, sizeof *entries, compare_newest_first);
    for (size_t i = 0; i < count; i++) {
        total += entries[i].bytes;
        if (total > bytes) unlinkat(descriptor, entries[i].name, 0);
    }
    closedir(listing);
}
