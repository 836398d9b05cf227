#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void sw_error_set(sw_error *error, sw_status status, const char *format, ...) {
    sw_error filled = {.status = status}; // apart from `error`, whose old message may be an argument
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
}

void sw_error_set_system(sw_error *error, const char *format, ...) {
    const int cause = errno;
    char attempt[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(attempt, sizeof attempt, format, arguments);
    va_end(arguments);
    const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    sw_error_set(error, cause == ENOMEM ? SW_NO_MEMORY : SW_SYSTEM, "%s: %s%s.", attempt,
                 strerrordesc_np(cause), full ? "; free some space or write to another disk" : "");
}
