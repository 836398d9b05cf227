// Filling an sw_error. Each macro's value is false, so that a caller can `return sw_fail(...)`.
#pragma once

#include "splatwing/base.h"

[[gnu::format(printf, 3, 4)]] void sw_error_set(sw_error *error, sw_status status, const char *format, ...);

// Ends the sentence with errno's meaning: "Cannot write a.h5: No space left on device."
[[gnu::format(printf, 2, 3)]] void sw_error_set_system(sw_error *error, const char *format, ...);

static inline bool sw_failed(void) { return false; }

#define sw_fail(...) (sw_error_set(__VA_ARGS__), sw_failed())
#define sw_fail_system(...) (sw_error_set_system(__VA_ARGS__), sw_failed())
