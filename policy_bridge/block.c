#include "policy_bridge/block.h"

#include "core/error.h"
#include "core/work.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int LONGEST_NAME = 64;
constexpr int POLL = 20'000; // microseconds between looks for a block
static const char FOLDER[] = "/dev/shm";

static bool set_path(sw_block *block, const char *name, sw_error *error) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.");
    if (length == 0 || length > LONGEST_NAME || name[length])
        return sw_fail(
            error, SW_BAD_ARGUMENT,
            "\"%.80s\" cannot name a shared block; use 1 to %d letters, digits, \"-\", \"_\" or \".\".", name,
            LONGEST_NAME);
    snprintf(block->path, sizeof block->path, "%s/splatwing-%s", FOLDER, name);
    return true;
}

static const char *posix_name(const sw_block *block) { return block->path + strlen(FOLDER); }

static struct flock byte_of(sw_side side) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = side, .l_len = 1};
}

static bool hold(int descriptor, sw_side side) {
    struct flock lock = byte_of(side);
    return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

static bool is_held(int descriptor, sw_side side) {
    struct flock lock = byte_of(side);
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool sw_block_is_held_by(const sw_block *block, sw_side side) { return is_held(block->descriptor, side); }

static bool map_header(sw_block *block, sw_error *error) {
    void *header = mmap(nullptr, sizeof(sw_header), PROT_READ | PROT_WRITE, MAP_SHARED, block->descriptor, 0);
    if (header == MAP_FAILED) return sw_fail_system(error, "Cannot map %s", block->path);
    block->header = header, block->bytes = sizeof(sw_header);
    return true;
}

// The janitor sleeps on a pipe that only this process writes to, and so wakes when this process is gone.
static bool hire_janitor(sw_block *block, sw_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return sw_fail_system(error, "Cannot make %s", block->path);
    const pid_t janitor = fork();
    if (janitor == 0) {
        setsid();
        dup2(ends[0], STDIN_FILENO);
        close_range(STDOUT_FILENO, ~0u, 0);
        for (char byte; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;) {
        }
        unlink(block->path);
        _exit(0);
    }
    if (janitor < 0) sw_error_set_system(error, "Cannot make %s", block->path), close(ends[1]);
    close(ends[0]);
    if (janitor > 0) block->janitor = janitor, block->janitor_pipe = ends[1];
    return janitor > 0;
}

void sw_block_remove_name(sw_block *block) {
    if (!block->janitor) return;
    shm_unlink(posix_name(block));
    kill(block->janitor, SIGKILL);
    waitpid(block->janitor, nullptr, 0);
    close(block->janitor_pipe);
    block->janitor = 0;
}

// A name outlives its benchmark only if the janitor was killed with it.
static void remove_if_abandoned(const sw_block *block) {
    const int descriptor = shm_open(posix_name(block), O_RDWR, 0);
    if (descriptor < 0) return;
    if (hold(descriptor, SW_SIDE_BENCHMARK)) shm_unlink(posix_name(block));
    close(descriptor);
}

static bool open_named(sw_block *block, const char *name, sw_error *error) {
    if (!set_path(block, name, error)) return false;
    remove_if_abandoned(block);
    block->descriptor = shm_open(posix_name(block), O_RDWR | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (block->descriptor < 0 && errno == EEXIST)
        return sw_fail(error, SW_SYSTEM, "Another benchmark is waiting at shm:%s; choose another name.",
                       name);
    if (block->descriptor < 0) return sw_fail_system(error, "Cannot make %s", block->path);
    if (hire_janitor(block, error)) return true;
    shm_unlink(posix_name(block));
    return false;
}

// Unlike /dev/shm, which a container keeps small, such a file may take any memory that is free.
static bool open_nameless(sw_block *block, sw_error *error) {
    block->descriptor = memfd_create("splatwing-policy", MFD_CLOEXEC);
    snprintf(block->path, sizeof block->path, "/proc/%d/fd/%d", getpid(), block->descriptor);
    return (block->descriptor >= 0 && fchmod(block->descriptor, S_IRUSR | S_IWUSR) == 0) ||
           sw_fail_system(error, "Cannot make a shared block");
}

// Reserved now, since a page that is missing later would be a bus error.
static bool reserve(const sw_block *block, size_t bytes, sw_error *error) {
    const int fault = posix_fallocate(block->descriptor, 0, (off_t)bytes);
    return fault == 0 ||
           sw_fail(error, SW_SYSTEM,
                   "Cannot reserve %zu MB for %s (%s); lower --batch, or give a container more --shm-size.",
                   bytes >> 20, block->path, strerror(fault));
}

bool sw_block_create(sw_block *block, const char *name, sw_error *error) {
    *block = (sw_block){.descriptor = -1};
    if ((name ? open_named(block, name, error) : open_nameless(block, error)) &&
        (hold(block->descriptor, SW_SIDE_BENCHMARK) ||
         sw_fail_system(error, "Cannot lock %s", block->path)) &&
        reserve(block, sizeof(sw_header), error) && map_header(block, error)) {
        memcpy(block->header->magic, sw_bridge_magic, sizeof sw_bridge_magic);
        block->header->version = SW_BRIDGE_VERSION;
        return true;
    }
    sw_block_remove_name(block);
    if (block->descriptor >= 0) close(block->descriptor);
    return false;
}

// A block that its benchmark has finished making, or -1.
static int open_if_ready(const char *path, uint32_t *version) {
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0) return -1;
    *version = 0;
    if (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
        is_held(descriptor, SW_SIDE_BENCHMARK) &&
        pread(descriptor, version, sizeof *version, offsetof(sw_header, version)) > 0 && *version)
        return descriptor;
    close(descriptor);
    return -1;
}

static bool take_policy_side(sw_block *block, uint32_t version, sw_error *error) {
    if (version != SW_BRIDGE_VERSION)
        return sw_fail(
            error, SW_BAD_INPUT,
            "%s has layout version %u, and this client knows version %u; use one release on both sides.",
            block->path, version, SW_BRIDGE_VERSION);
    if (!hold(block->descriptor, SW_SIDE_POLICY))
        return sw_fail(error, SW_SYSTEM, "%s already has a policy; give each benchmark its own name.",
                       block->path);
    return map_header(block, error);
}

bool sw_block_attach(sw_block *block, const char *name, double patience, sw_error *error) {
    *block = (sw_block){};
    if (strncmp(name, "/proc/", strlen("/proc/")) == 0)
        snprintf(block->path, sizeof block->path, "%s", name);
    else if (!set_path(block, name, error))
        return false;
    uint32_t version = 0;
    for (const double end = sw_seconds() + patience;
         (block->descriptor = open_if_ready(block->path, &version)) < 0; usleep(POLL))
        if (sw_seconds() >= end)
            return sw_fail(
                error, SW_SYSTEM,
                "No benchmark of yours is waiting at %s; start splatwing eval with --policy shm:%s.",
                block->path, name);
    if (take_policy_side(block, version, error)) return true;
    close(block->descriptor);
    return false;
}

bool sw_block_follow(sw_block *block, size_t bytes, sw_error *error) {
    void *header = mremap(block->header, block->bytes, bytes, MREMAP_MAYMOVE);
    if (header == MAP_FAILED) return sw_fail_system(error, "Cannot map %s", block->path);
    block->header = header, block->bytes = bytes;
    return true;
}

bool sw_block_grow(sw_block *block, size_t bytes, sw_error *error) {
    return reserve(block, bytes, error) && sw_block_follow(block, bytes, error);
}

void sw_block_end(sw_block *block) {
    if (!block->header) return;
    sw_block_remove_name(block);
    munmap(block->header, block->bytes);
    close(block->descriptor);
    *block = (sw_block){};
}
