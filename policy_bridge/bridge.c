#include "policy_bridge/bridge.h"

#include "core/error.h"
#include "core/work.h"
#include "policy_bridge/block.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr uint32_t UNWRITTEN = 0x7fc5'a5a5; // a NaN that no arithmetic makes
constexpr double GRACE = 2;                 // s for a host to end by itself
constexpr int MAX_HOST_WORDS = 32;

// The header is the policy's to spoil, so whatever the benchmark relies on is kept here too.
struct sw_bridge {
    const sw_policy *local;
    sw_block block;
    char *memory; // the block's, or a local policy's own
    pid_t host;
    double timeout;
    sw_needs needs;
    char *corpus;
    sw_layout layout;
    size_t row_bytes[SW_COLUMNS];
    int count[SW_SLOTS];
    uint32_t asked, answered;
};

// Leaves the host unreaped, so that its number still names its process group.
static bool host_has_ended(const sw_bridge *bridge, double patience, siginfo_t *how) {
    for (const double end = sw_seconds() + patience;; usleep(1000)) {
        *how = (siginfo_t){};
        if (waitid(P_PID, bridge->host, how, WEXITED | WNOHANG | WNOWAIT) != 0 || how->si_pid) return true;
        if (sw_seconds() >= end) return false;
    }
}

void sw_bridge_destroy(sw_bridge *bridge) {
    if (!bridge) return;
    if (bridge->block.header) {
        bridge->block.header->closed = 1;
        sw_bell_ring(&bridge->block.header->to_policy);
    }
    if (bridge->host) {
        const bool is_idle = bridge->corpus && bridge->asked == bridge->answered;
        host_has_ended(bridge, is_idle ? GRACE : 0, &(siginfo_t){});
        kill(-bridge->host, SIGKILL);
        waitpid(bridge->host, nullptr, 0);
    }
    if (bridge->local) free(bridge->memory);
    sw_block_end(&bridge->block);
    free(bridge->corpus);
    free(bridge);
}

// In a process group of its own, so that Ctrl-C is not taken for its crash, and with its output on stderr.
static bool start_host(sw_bridge *bridge, const char *const *command, sw_error *error) {
    const char *words[MAX_HOST_WORDS + 2] = {};
    int count = 0;
    for (; count < MAX_HOST_WORDS && command[count]; count++) words[count] = command[count];
    words[count] = bridge->block.path;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t files;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    pid_t host;
    const int fault = posix_spawnp(&host, words[0], &files, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (fault) return errno = fault, sw_fail_system(error, "Cannot start the policy's host, %s", words[0]);
    bridge->host = host;
    return true;
}

static bool fail_as_told(const char *sentence, sw_error *error) {
    int length = (int)strnlen(sentence, sizeof error->message - 100);
    while (length > 0 && strchr(". \n", sentence[length - 1])) length--;
    sw_error_set(error, SW_BAD_INPUT, "The policy failed: %.*s.", length, sentence);
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ') *letter = ' ';
    return false;
}

static bool check_alive(const sw_bridge *bridge, sw_error *error) {
    siginfo_t how;
    if (!bridge->host) {
        const bool is_awaited = !bridge->corpus;
        return is_awaited || sw_block_is_held_by(&bridge->block, SW_SIDE_POLICY) ||
               sw_fail(error, SW_BAD_INPUT, "The policy died, or detached before the benchmark was over.");
    }
    if (!host_has_ended(bridge, 0, &how)) return true;
    if (how.si_code == CLD_KILLED || how.si_code == CLD_DUMPED)
        return sw_fail(error, SW_BAD_INPUT, "The policy died of signal %d (%s).", how.si_status,
                       strsignal(how.si_status));
    return sw_fail(error, SW_BAD_INPUT, "The policy died: it exited with status %d.", how.si_status);
}

static bool await(sw_bridge *bridge, uint32_t rings, double timeout, const char *stage, const sw_work *work,
                  sw_error *error) {
    sw_header *header = bridge->block.header;
    double start = 0;
    for (bool is_alive = true; !sw_bell_wait(&header->to_benchmark, rings);) {
        // A policy may answer and then end, so its death counts only after one more look.
        if (!is_alive) return false;
        if (start == 0) start = sw_seconds();
        if (!sw_report(work, stage, 0, 0, error)) return false;
        is_alive = check_alive(bridge, error);
        if (is_alive && sw_seconds() - start > timeout)
            return sw_fail(error, SW_BAD_INPUT,
                           "The policy hangs: it gave no answer in %g s (--policy-timeout allows more).",
                           timeout);
    }
    return header->failed != bridge->answered + 1 || fail_as_told(header->message, error);
}

static bool meet(sw_bridge *bridge, const sw_bridge_def *def, const sw_work *work, sw_error *error) {
    SW_AUTO_FREE char *stage = def->name ? sw_format(error, "Waiting for a policy to attach to %s", def->name)
                                         : sw_format(error, "Loading the policy");
    if (!stage || !sw_block_create(&bridge->block, def->name, error)) return false;
    if (!def->name && !start_host(bridge, def->host, error)) return false;
    if (!await(bridge, 1, def->name ? INFINITY : def->timeout, stage, work, error)) return false;
    sw_block_remove_name(&bridge->block);
    const sw_header *header = bridge->block.header;
    bridge->needs = header->needs;
    bridge->corpus = sw_format(error, "%.*s", (int)sizeof header->corpus, header->corpus);
    return bridge->corpus;
}

sw_bridge *sw_bridge_open(const sw_bridge_def *def, const sw_work *work, sw_error *error) {
    SW_AUTO(sw_bridge) *bridge = SW_NEW(sw_bridge, 1, error);
    if (!bridge) return nullptr;
    *bridge = (sw_bridge){.local = def->policy, .timeout = def->timeout};
    if (def->policy) {
        bridge->needs = def->policy->needs;
        bridge->corpus = sw_format(error, "%s", def->policy->corpus ? def->policy->corpus : "");
    }
    const bool has_met = def->policy ? bridge->corpus != nullptr : meet(bridge, def, work, error);
    return has_met && sw_needs_resolve(&bridge->needs, error) ? SW_TAKE(bridge) : nullptr;
}

const sw_needs *sw_bridge_needs(const sw_bridge *bridge) { return &bridge->needs; }
const char *sw_bridge_corpus(const sw_bridge *bridge) { return bridge->corpus; }

bool sw_bridge_lay_out(sw_bridge *bridge, int width, int height, int capacity, sw_error *error) {
    sw_needs sized = bridge->needs;
    sized.width = width, sized.height = height;
    bridge->layout = sw_layout_of(&sized, capacity);
    for (sw_column column = 0; column < SW_COLUMNS; column++)
        bridge->row_bytes[column] = sw_row_bytes(&sized, column);
    if (bridge->local) return (bridge->memory = sw_allocate_pages(bridge->layout.bytes, 1, error));
    if (!sw_block_grow(&bridge->block, bridge->layout.bytes, error)) return false;
    bridge->memory = (char *)bridge->block.header;
    bridge->block.header->layout = bridge->layout;
    sw_bell_ring(&bridge->block.header->to_policy);
    return true;
}

int sw_bridge_next_slot(const sw_bridge *bridge) { return bridge->asked % SW_SLOTS; }

void *sw_bridge_row(const sw_bridge *bridge, int slot, sw_column column, int row) {
    const size_t offset = bridge->layout.offset[slot][column];
    return offset ? bridge->memory + offset + row * bridge->row_bytes[column] : nullptr;
}

static size_t values_in(const sw_bridge *bridge, int slot) {
    return bridge->count[slot] * bridge->row_bytes[SW_COLUMN_ACTION] / sizeof(float);
}

void sw_bridge_ask(sw_bridge *bridge, int count) {
    const int slot = bridge->asked++ % SW_SLOTS;
    bridge->count[slot] = count;
    uint32_t *action = sw_bridge_row(bridge, slot, SW_COLUMN_ACTION, 0);
    for (size_t i = 0, values = values_in(bridge, slot); i <= values; i++) action[i] = UNWRITTEN;
    if (bridge->local) return;
    bridge->block.header->count[slot] = count;
    sw_bell_ring(&bridge->block.header->to_policy);
}

static bool check_shape(const sw_bridge *bridge, int slot, sw_error *error) {
    const uint32_t *action = sw_bridge_row(bridge, slot, SW_COLUMN_ACTION, 0);
    const size_t values = values_in(bridge, slot);
    size_t written = 0;
    for (size_t i = 0; i < values; i++) written += action[i] != UNWRITTEN;
    if (written == values && action[values] == UNWRITTEN) return true;
    return sw_fail(error, SW_BAD_INPUT,
                   "The policy's answer has the wrong shape: it wrote %s values than (%d, %d, %zu) holds.",
                   written < values ? "fewer" : "more", bridge->count[slot], bridge->needs.chunk,
                   values / bridge->count[slot] / bridge->needs.chunk);
}

static bool call_local(const sw_bridge *bridge, int slot, double *seconds, sw_error *error) {
    const sw_batch batch = sw_batch_in(bridge->memory, &bridge->layout, slot, bridge->count[slot]);
    const double start = sw_seconds();
    const char *fault = bridge->local->act(bridge->local->self, &batch);
    *seconds = sw_seconds() - start;
    return !fault || fail_as_told(fault, error);
}

bool sw_bridge_wait(sw_bridge *bridge, const sw_work *work, double *seconds, sw_error *error) {
    const int slot = bridge->answered % SW_SLOTS;
    if (bridge->local) {
        if (!call_local(bridge, slot, seconds, error)) return false;
    } else {
        if (!await(bridge, bridge->answered + 2, bridge->timeout, "Waiting for the policy", work, error))
            return false;
        const double stated = bridge->block.header->seconds[slot];
        *seconds = stated >= 0 && stated < 1e6 ? stated : 0;
    }
    bridge->answered++;
    return check_shape(bridge, slot, error);
}
