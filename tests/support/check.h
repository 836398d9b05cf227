// cmocka, and the checks that it lacks.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "splatwing/base.h"

// A test case. cmocka's state argument is not used.
#define TEST(name) static void name([[maybe_unused]] void **state)

[[noreturn, gnu::format(printf, 3, 4)]] void fail_at(const char *file, int line, const char *format, ...);
void check_between(double value, double low, double high, const char *text, const char *file, int line);
void check_refused(bool succeeded, const sw_error *error, const char *words, const char *file, int line);

// Unlike cmocka's own, these fail on NaN.
#define assert_between(value, low, high) check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define assert_near(value, expected, within)                                                                 \
    assert_between(value, (expected) - (within), (expected) + (within))

// The call succeeded; else the test fails with the error's sentence.
#define assert_ok(call, error) ((call) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", (error).message))

// The call failed, with a sentence that holds `words`.
#define assert_refused(call, error, words) check_refused((call), &(error), (words), __FILE__, __LINE__)

// A path under ../shared, valid until the program ends. Without that folder the test is skipped, aloud.
[[gnu::format(printf, 1, 2)]] const char *shared_path(const char *format, ...);

// A path in a folder that is removed when the program ends.
[[gnu::format(printf, 1, 2)]] const char *scratch_path(const char *format, ...);
