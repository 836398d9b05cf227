#include "tests/support/check.h"

#include "core/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_between(double value, double low, double high, const char *text, const char *file, int line) {
    if (!(value >= low && value <= high))
        fail_at(file, line, "%s is %.9g, outside %.9g to %.9g", text, value, low, high);
}

void check_refused(bool succeeded, const sw_error *error, const char *words, const char *file, int line) {
    if (succeeded) fail_at(file, line, "The call succeeded, but should have failed with \"%s\"", words);
    if (error->status == SW_OK || !strstr(error->message, words))
        fail_at(file, line, "\"%s\" does not say \"%s\"", error->message, words);
}

typedef struct kept_path {
    struct kept_path *next;
    char text[1024];
} kept_path;

[[gnu::format(printf, 2, 0)]] static const char *path_in(const char *folder, const char *format,
                                                         va_list arguments) {
    static kept_path *kept;
    kept_path *path = malloc(sizeof *path);
    if (!path) abort();
    path->next = kept;
    kept = path;
    const int length = snprintf(path->text, sizeof path->text, "%s/", folder);
    vsnprintf(path->text + length, sizeof path->text - length, format, arguments);
    return path->text;
}

const char *shared_path(const char *format, ...) {
    if (!sw_is_folder(SHARED_FOLDER)) {
        print_message("Skipped: this test needs the captures in ../shared.\n");
        skip();
    }
    va_list arguments;
    va_start(arguments, format);
    const char *path = path_in(SHARED_FOLDER, format, arguments);
    va_end(arguments);
    return path;
}

static char scratch_folder[] = P_tmpdir "/splatwing-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) { return remove(path); }

static void remove_scratch_folder(void) { nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *scratch_path(const char *format, ...) {
    if (strstr(scratch_folder, "XXXXXX") && (!mkdtemp(scratch_folder) || atexit(remove_scratch_folder)))
        abort();
    va_list arguments;
    va_start(arguments, format);
    const char *path = path_in(scratch_folder, format, arguments);
    va_end(arguments);
    return path;
}
