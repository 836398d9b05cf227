// What the shared block holds. docs/policies.md gives the same by byte, for clients in other languages.
#pragma once

#include "policy_bridge/bell.h"
#include "splatwing/base.h"
#include "splatwing/policy.h"

constexpr uint32_t SW_BRIDGE_VERSION = 1;
constexpr int SW_SLOTS = 2; // one is drawn while the policy reads the other

// The arrays of an sw_batch, in its order.
typedef enum sw_column : int {
    SW_COLUMN_LANE,
    SW_COLUMN_RESET,
    SW_COLUMN_STEP,
    SW_COLUMN_SEED,
    SW_COLUMN_GOAL_MASK,
    SW_COLUMN_STATE,
    SW_COLUMN_RGB,
    SW_COLUMN_RGB_HISTORY,
    SW_COLUMN_GOAL_RGB,
    SW_COLUMN_DEPTH,
    SW_COLUMN_NOISE,
    SW_COLUMN_MEMORY,
    SW_COLUMN_ACTION,
    SW_COLUMNS,
} sw_column;

typedef struct sw_layout {
    int32_t capacity; // rows in a slot
    int32_t width, height;
    uint64_t bytes;                        // of the whole block
    uint64_t offset[SW_SLOTS][SW_COLUMNS]; // from the block's start; 0 for an array that is not there
} sw_layout;

typedef struct sw_header {
    char magic[8];
    _Atomic uint32_t version; // written last
    _Atomic uint32_t closed;  // by the benchmark, when it is over
    _Atomic uint32_t failed;  // by the policy, after `message`: one more than the answers that it gave
    sw_bell to_policy;        // 1: the layout is there; n + 2: so is question n, in slot n % 2
    sw_bell to_benchmark;     // 1: the needs are there; n + 2: so is answer n
    sw_needs needs;
    alignas(64) int32_t count[SW_SLOTS]; // rows in the question
    double seconds[SW_SLOTS];            // that the policy took to answer it
    alignas(64) sw_layout layout;
    alignas(1024) char message[1024];
    alignas(4096) char corpus[(4 << 20) - 4096];
} sw_header;

static_assert(offsetof(sw_header, to_policy) == 64 && offsetof(sw_header, to_benchmark) == 128 &&
              offsetof(sw_header, needs) == 192 && offsetof(sw_header, count) == 256 &&
              offsetof(sw_header, layout) == 320 && offsetof(sw_header, layout.offset) == 344 &&
              offsetof(sw_header, message) == 1024 && offsetof(sw_header, corpus) == 4096);

extern const char sw_bridge_magic[8];

// Fails, naming the field, for a need out of range. Else fills in the defaults that need no camera.
[[nodiscard]] bool sw_needs_resolve(sw_needs *needs, sw_error *error);

// Whether any picture is drawn for such a policy.
bool sw_needs_pictures(const sw_needs *needs);

// `needs` has its width and height.
size_t sw_row_bytes(const sw_needs *needs, sw_column column);
sw_layout sw_layout_of(const sw_needs *needs, int capacity);
sw_batch sw_batch_in(void *block, const sw_layout *layout, int slot, int count);
