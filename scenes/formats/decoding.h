// What the readers have in common: bytes to numbers, and rows on several threads.
#pragma once

#include "core/error.h"
#include "scenes/formats/format.h"

#include <string.h>

constexpr int SW_MAX_SH_VALUES = 45;

// A little-endian number at any address.
#define SW_LOAD(type, address) (*(type *)memcpy(&(type){}, (address), sizeof(type)))

// Rebuilds a unit quaternion of which all but the largest component were stored. The components keep the
// file's order.
static inline void sw_from_smallest_three(const float stored[3], int left_out, float component[4]) {
    float rest = 1;
    for (int i = 0; i < 3; i++) {
        component[i + (i >= left_out)] = stored[i];
        rest -= stored[i] * stored[i];
    }
    component[left_out] = sqrtf(sw_max(rest, 0));
}

static inline sw_vec3 sw_vec3_from(const float xyz[3]) { return (sw_vec3){xyz[0], xyz[1], xyz[2]}; }
static inline sw_quat sw_quat_from_xyzw(const float q[4]) { return (sw_quat){q[0], q[1], q[2], q[3]}; }
static inline sw_quat sw_quat_from_wxyz(const float q[4]) { return (sw_quat){q[1], q[2], q[3], q[0]}; }

static inline void sw_set_rgba(sw_splat *splat, const uint8_t rgba[4]) {
    for (int i = 0; i < 3; i++) splat->colour[i] = rgba[i] / 255.f;
    splat->opacity = rgba[3] / 255.f;
}

static inline size_t sw_sh_values(int degree) { return 3 * (size_t)sw_sh_terms(degree); }

typedef void sw_row_decoder(void *context, size_t first, size_t end);

// Covers rows 0 to count - 1, in blocks. Fails only if it is cancelled.
[[nodiscard]] bool sw_decode_rows(sw_row_decoder *decode, void *context, size_t count, const sw_work *work,
                                  sw_error *error);

// Gives back mapped pages that have been read, so that the file does not count as memory in use.
void sw_release_pages(const uint8_t *from, const uint8_t *to);

void sw_to_halves(_Float16 *halves, const float *values, size_t count);
void sw_from_halves(float *values, const void *halves, size_t count);

// Fails, saying that the file is cut off or damaged. `cause` is a clause.
[[gnu::format(printf, 3, 4)]] void sw_set_damaged(sw_error *error, const char *path, const char *cause, ...);
#define sw_fail_damaged(...) (sw_set_damaged(__VA_ARGS__), sw_failed())

#define sw_fail_lacks(path, missing, error)                                                                  \
    sw_fail((error), SW_BAD_INPUT, "%s does not have all that a splat needs: it lacks %s; export it again.", \
            (path), (missing))
