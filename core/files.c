#include "core/files.h"

#include "core/error.h"
#include "core/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

// Lets AddressSanitizer see a read past the end of a file, into the rest of its last page.
static void guard_tail([[maybe_unused]] const sw_mapped_file *file, [[maybe_unused]] bool guarded) {
#ifdef __SANITIZE_ADDRESS__
    (guarded ? __asan_poison_memory_region : __asan_unpoison_memory_region)(file->bytes + file->size,
                                                                            -file->size % getpagesize());
#endif
}

static bool map_descriptor(int descriptor, const char *path, sw_mapped_file *file, sw_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return sw_fail_system(error, "Cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return sw_fail(error, SW_BAD_INPUT, "%s is %s; name a regular file.", path,
                       S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0) return true;
    void *bytes = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return sw_fail_system(error, "Cannot read %s", path);
    *file = (sw_mapped_file){bytes, (size_t)status.st_size};
    guard_tail(file, true);
    return true;
}

bool sw_file_map(const char *path, sw_mapped_file *file, sw_error *error) {
    *file = (sw_mapped_file){};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return sw_fail_system(error, "Cannot open %s", path);
    const bool mapped = map_descriptor(descriptor, path, file, error);
    close(descriptor);
    return mapped;
}

void sw_file_unmap(sw_mapped_file *file) {
    if (!file->bytes) return;
    guard_tail(file, false);
    munmap((void *)file->bytes, file->size);
    *file = (sw_mapped_file){};
}

sw_span sw_file_text(const sw_mapped_file *file) {
    constexpr uint8_t MARK[] = {0xef, 0xbb, 0xbf};
    if (!file->bytes) return (sw_span){"", 0};
    const size_t skip =
        file->size >= sizeof MARK && memcmp(file->bytes, MARK, sizeof MARK) == 0 ? sizeof MARK : 0;
    return (sw_span){(const char *)file->bytes + skip, file->size - skip};
}

bool sw_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool sw_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sw_make_folder(const char *path, sw_error *error) {
    SW_AUTO_FREE char *prefix = sw_format(error, "%s/", path);
    if (!prefix) return false;
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return sw_fail_system(error, "Cannot make the folder %s", prefix);
        *slash = '/';
    }
    return sw_is_folder(path) ||
           sw_fail(error, SW_SYSTEM, "\"%s\" is not a folder; choose another name for the output.", path);
}

// The lock that marks a draft as alive. It goes with its process, and does not hinder HDF5's readers.
static struct flock draft_lock(void) { return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}; }

static void remove_if_stale(int folder, const char *name) {
    const int descriptor = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return;
    struct flock lock = draft_lock();
    if (fcntl(descriptor, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) unlinkat(folder, name, 0);
    close(descriptor);
}

void sw_drafts_remove_stale(const char *folder, bool (*is_mine)(const char *name, const void *user),
                            const void *user) {
    static const char PATTERN[] = "*.????????.partial";
    DIR *listing = opendir(folder);
    if (!listing) return;
    const int descriptor = dirfd(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(PATTERN, entry->d_name, 0) != 0) continue;
        char name[sizeof entry->d_name] = {};
        memcpy(name, entry->d_name, strlen(entry->d_name) - strlen(PATTERN + 1));
        if (descriptor >= 0 && is_mine(name, user)) remove_if_stale(descriptor, entry->d_name);
    }
    closedir(listing);
}

bool sw_draft_begin(sw_draft *draft, const char *path, sw_error *error) {
    *draft = (sw_draft){.descriptor = -1};
    struct stat status; // renaming over /dev/null or a pipe would replace it
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return sw_fail(error, SW_SYSTEM, "Cannot write %s: it is not a regular file; choose another name.",
                       path);
    uint32_t tag; // process ids repeat among the machines that share a folder
    if (getrandom(&tag, sizeof tag, 0) < 0) return sw_fail_system(error, "Cannot write %s", path);
    SW_AUTO_FREE char *temporary = sw_format(error, "%s.%08" PRIx32 ".partial", path, tag);
    draft->path = sw_format(error, "%s", path);
    if (!temporary || !draft->path) return false;
    draft->descriptor = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->descriptor < 0) return sw_fail_system(error, "Cannot write %s", path);
    struct flock lock = draft_lock();
    fcntl(draft->descriptor, F_OFD_SETLK, &lock); // a disk without locks is written all the same
    draft->temporary = SW_TAKE(temporary);
    return true;
}

bool sw_draft_write(sw_draft *draft, const void *bytes, size_t size, sw_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(draft->descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) return sw_fail_system(error, "Cannot write %s", draft->path);
        if (written > 0) done += (size_t)written;
    }
    return true;
}

bool sw_draft_commit(sw_draft *draft, sw_error *error) {
    if (fsync(draft->descriptor) != 0 || rename(draft->temporary, draft->path) != 0)
        return sw_fail_system(error, "Cannot write %s", draft->path);
    close(draft->descriptor);
    free(SW_TAKE(draft->temporary));
    return true;
}

void sw_draft_end(sw_draft *draft) {
    if (draft->temporary) {
        close(draft->descriptor);
        unlink(draft->temporary);
    }
    free(draft->temporary);
    free(draft->path);
    *draft = (sw_draft){};
}

bool sw_file_write(const char *path, const void *bytes, size_t size, sw_error *error) {
    [[gnu::cleanup(sw_draft_end)]] sw_draft draft = {};
    return sw_draft_begin(&draft, path, error) && sw_draft_write(&draft, bytes, size, error) &&
           sw_draft_commit(&draft, error);
}
