// The shared block as a file: making it, finding it, and telling whether the other side is still there.
//
// Each side locks one byte of the file. The kernel drops a lock with its process, however that ends.
#pragma once

#include "policy_bridge/layout.h"

#include <sys/types.h>

typedef enum sw_side : int { SW_SIDE_BENCHMARK, SW_SIDE_POLICY } sw_side;

typedef struct sw_block {
    sw_header *header; // nullptr: not open
    size_t bytes;
    int descriptor;
    char path[128]; // by which the policy opens it
    pid_t janitor;  // a process that removes the name if this one is killed; 0 once there is no name
    int janitor_pipe;
} sw_block;

// With a null `name`, the block has none, and only this user's processes can open its `path`.
[[nodiscard]] bool sw_block_create(sw_block *block, const char *name, sw_error *error);

// Once the policy has attached, the name is of no more use.
void sw_block_remove_name(sw_block *block);

// `name` may also be a nameless block's path. Waits up to `patience` seconds for it.
[[nodiscard]] bool sw_block_attach(sw_block *block, const char *name, double patience, sw_error *error);

// The benchmark lengthens the block, and then the policy follows it. Either may move `header`.
[[nodiscard]] bool sw_block_grow(sw_block *block, size_t bytes, sw_error *error);
[[nodiscard]] bool sw_block_follow(sw_block *block, size_t bytes, sw_error *error);

bool sw_block_is_held_by(const sw_block *block, sw_side side);

// Safe on an all-zero block.
void sw_block_end(sw_block *block);
