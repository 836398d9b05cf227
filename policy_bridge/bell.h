// A counter in shared memory that one process raises and another waits on.
#pragma once

#include <stdint.h>

typedef struct sw_bell {
    alignas(64) _Atomic uint32_t count;
    _Atomic uint32_t has_sleeper; // so that a ring needs no system call while the other side spins
    _Atomic int32_t cpu;          // where it was last rung
} sw_bell;

void sw_bell_ring(sw_bell *bell);

// Whether the count has reached `count`, after a brief spin and one sleep of at most a tenth of a second.
bool sw_bell_wait(sw_bell *bell, uint32_t count);
