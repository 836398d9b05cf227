#include "core/seal.h"

#include "core/error.h"
#include "core/maths.h"
#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#define MARK "splatwing-xxh3:"

constexpr size_t SEAL_BYTES = 32;
constexpr size_t BLOCK_BYTES = 256 << 10; // stays in the cache between reading and hashing

SW_DEFINE_AUTO(XXH3_state_t, XXH3_freeState)

typedef struct seal {
    char text[SEAL_BYTES + 1];
} seal;

// Of the first `size` bytes. A failure sets errno.
static bool make_seal(int descriptor, size_t size, seal *made) {
    SW_AUTO_FREE char *block = malloc(BLOCK_BYTES);
    SW_AUTO(XXH3_state_t) *state = XXH3_createState();
    if (!block || !state) return false;
    XXH3_64bits_reset(state);
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(descriptor, block, sw_min_size(BLOCK_BYTES, size - done), (off_t)done);
        if (got == 0) errno = EIO;
        if (got <= 0) return false;
        XXH3_64bits_update(state, block, got);
        done += got;
    }
    snprintf(made->text, sizeof made->text, MARK "%016" PRIx64 "\n", XXH3_64bits_digest(state));
    return true;
}

int sw_seal_append(int descriptor) {
    const off_t size = lseek(descriptor, 0, SEEK_END);
    seal made;
    if (size < 0 || !make_seal(descriptor, size, &made)) return errno;
    for (size_t done = 0; done < SEAL_BYTES;) {
        const ssize_t written = write(descriptor, made.text + done, SEAL_BYTES - done);
        if (written < 0) return errno;
        done += written;
    }
    return 0;
}

static void close_file(const int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
}

bool sw_seal_check(const char *path, sw_error *error) {
    [[gnu::cleanup(close_file)]] const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const off_t size = descriptor < 0 ? -1 : lseek(descriptor, 0, SEEK_END), body = size - (off_t)SEAL_BYTES;
    seal stored = {}, made;
    if (size < 0 || (body >= 0 && pread(descriptor, stored.text, SEAL_BYTES, body) < 0))
        return sw_fail_system(error, "Cannot read %s", path);
    if (strncmp(stored.text, MARK, strlen(MARK)) != 0)
        return sw_fail(error, SW_BAD_INPUT,
                       "%s is cut off or was rewritten: it does not end in its checksum; copy it again, or "
                       "remove it and make it anew.",
                       path);
    if (!make_seal(descriptor, body, &made)) return sw_fail_system(error, "Cannot read %s", path);
    return memcmp(stored.text, made.text, SEAL_BYTES) == 0 ||
           sw_fail(error, SW_BAD_INPUT,
                   "%s is damaged: its bytes do not match its checksum; copy it again, or remove it and make "
                   "it anew.",
                   path);
}
