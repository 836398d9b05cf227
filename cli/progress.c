#include "cli/progress.h"

#include "core/work.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr double TERMINAL_INTERVAL = 0.2; // s
constexpr double FIRST_LOG_LINE = 5;      // s, where stderr is no terminal
constexpr double LOG_INTERVAL = 30;       // s, likewise
constexpr double LEAST_SAMPLE = 1;        // s, before time left is told
constexpr int REMEMBERED_STAGES = 32;

// A stage may be interrupted by others, as rendering is by each new scene, and keeps its start meanwhile.
typedef struct stage {
    char name[160];
    double start;
    size_t first_done, done;
} stage;

static atomic_bool interrupted;
static struct {
    bool quiet, is_terminal, line_shown;
    double next_line;
    stage stages[REMEMBERED_STAGES];
    size_t stages_seen;
} display;

static const stage *follow(const char *name, size_t done, double now) {
    stage *found = nullptr;
    for (int i = 0; i < REMEMBERED_STAGES; i++)
        if (strncmp(display.stages[i].name, name, sizeof found->name - 1) == 0) found = &display.stages[i];
    if (!found || done < found->done) {
        if (!found) found = &display.stages[display.stages_seen++ % REMEMBERED_STAGES];
        *found = (stage){.start = now, .first_done = done};
        snprintf(found->name, sizeof found->name, "%s", name);
    }
    found->done = done;
    return found;
}

static void format_duration(char *text, size_t size, double seconds) {
    if (seconds < 100)
        snprintf(text, size, ", %.0f s left", seconds);
    else if (seconds < 6000)
        snprintf(text, size, ", %.0f min left", seconds / 60);
    else
        snprintf(text, size, ", %.1f h left", seconds / 3600);
}

static void show(const stage *current, size_t total, double now) {
    char share[16] = "", left[48] = "", line[256];
    const double elapsed = now - current->start, done = (double)current->done;
    if (total > 0) snprintf(share, sizeof share, ": %.0f%%", 100 * done / (double)total);
    if (total > current->done && current->done > current->first_done && elapsed > LEAST_SAMPLE)
        format_duration(left, sizeof left,
                        elapsed * ((double)total - done) / (done - (double)current->first_done));
    snprintf(line, sizeof line, "%s%s%s", current->name, share, left);
    if (!display.is_terminal) {
        fprintf(stderr, "%s\n", line);
        return;
    }
    struct winsize window = {}; // a line that wraps cannot be redrawn
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col - 1, line);
    display.line_shown = true;
}

static bool report(void *, const char *name, size_t done, size_t total) {
    const double now = sw_seconds();
    const stage *current = follow(name, done, now);
    if (!display.quiet && now >= display.next_line) {
        show(current, total, now);
        display.next_line = now + (display.is_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);
    }
    return !interrupted;
}

// Even when quiet.
static void warn(void *, const char *sentence) {
    sw_progress_end();
    fprintf(stderr, "splatwing: warning: %s\n", sentence);
}

static void interrupt(int) { interrupted = true; }

sw_work sw_progress_begin(int threads, bool quiet) {
    const struct sigaction once = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &once, nullptr);
    sigaction(SIGTERM, &once, nullptr);
    display.quiet = quiet;
    display.is_terminal = isatty(STDERR_FILENO);
    display.next_line = sw_seconds() + (display.is_terminal ? 0 : FIRST_LOG_LINE);
    return (sw_work){threads, report, .warn = warn};
}

void sw_progress_end(void) {
    if (display.line_shown) fputs("\r\033[K", stderr);
}
