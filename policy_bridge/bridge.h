// The benchmark's side of the bridge: questions go out through two slots in turn, and answers come back.
#pragma once

#include "core/memory.h"
#include "policy_bridge/layout.h"

// Give one of the first three.
typedef struct sw_bridge_def {
    const sw_policy *policy; // called in this process
    const char *name;        // of a block for another program to attach to
    const char *const *host; // a command to start, ended by nullptr; the block's path is added to it
    double timeout;          // s for a host to start, and for each answer
} sw_bridge_def;

typedef struct sw_bridge sw_bridge;

// Returns once the policy has stated its needs.
[[nodiscard]] sw_bridge *sw_bridge_open(const sw_bridge_def *def, const sw_work *work, sw_error *error);

// Ends the host too.
void sw_bridge_destroy(sw_bridge *bridge);
SW_DEFINE_AUTO(sw_bridge, sw_bridge_destroy)

// Checked, and with the defaults of sw_needs_resolve.
const sw_needs *sw_bridge_needs(const sw_bridge *bridge);

// The manifest that the policy carries, or "".
const char *sw_bridge_corpus(const sw_bridge *bridge);

// Makes the slots, once, for pictures of this size.
[[nodiscard]] bool sw_bridge_lay_out(sw_bridge *bridge, int width, int height, int capacity, sw_error *error);

// The slot that the next question must be written to. It is free unless two are unanswered.
int sw_bridge_next_slot(const sw_bridge *bridge);

// A row of one of a slot's arrays, or nullptr if the policy did not ask for it.
void *sw_bridge_row(const sw_bridge *bridge, int slot, sw_column column, int row);

// Sends the next slot's first `count` rows, and does not wait.
void sw_bridge_ask(sw_bridge *bridge, int count);

// Waits for the oldest unanswered question. `*seconds` is the policy's own time. A policy that dies, hangs,
// gives up or writes the wrong number of values is SW_BAD_INPUT, and the bridge is then of no more use.
[[nodiscard]] bool sw_bridge_wait(sw_bridge *bridge, const sw_work *work, double *seconds, sw_error *error);
