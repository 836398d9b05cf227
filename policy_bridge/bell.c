#include "policy_bridge/bell.h"

#include "core/work.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

constexpr double SPIN = 30e-6;    // s, about what falling asleep and being woken costs
constexpr long NAP = 100'000'000; // ns

void sw_bell_ring(sw_bell *bell) {
    bell->cpu = sched_getcpu();
    bell->count++;
    if (bell->has_sleeper) syscall(SYS_futex, &bell->count, FUTEX_WAKE, 1);
}

// The count wraps round.
static bool has_reached(uint32_t now, uint32_t count) { return (int32_t)(now - count) >= 0; }

static bool spin(const sw_bell *bell, uint32_t count) {
    // On the ringer's own core, spinning would only keep it from ringing.
    const double end = bell->cpu == sched_getcpu() ? 0 : sw_seconds() + SPIN;
    while (!has_reached(bell->count, count))
        if (sw_seconds() > end) return false;
    return true;
}

bool sw_bell_wait(sw_bell *bell, uint32_t count) {
    if (spin(bell, count)) return true;
    bell->has_sleeper = 1;
    const uint32_t seen = bell->count;
    if (!has_reached(seen, count))
        syscall(SYS_futex, &bell->count, FUTEX_WAIT, seen, &(struct timespec){.tv_nsec = NAP});
    bell->has_sleeper = 0;
    return has_reached(bell->count, count);
}
