// JSON files, through Jansson.
#pragma once

#include "splatwing/base.h"

#include <jansson.h>

// Refuses a key that stands twice in an object.
[[nodiscard]] json_t *sw_json_read(const char *path, sw_error *error);

// Indented text, to be released with free(). A null `value`, which is how Jansson's constructors report a
// lack of memory, is an error.
[[nodiscard]] char *sw_json_format(const json_t *value, sw_error *error);
[[nodiscard]] bool sw_json_write(const char *path, const json_t *value, sw_error *error);

// The shortest decimal that reads back as this float, so 0.1f is written 0.1. It is null if not finite.
json_t *sw_json_float(float value);
json_t *sw_json_floats(const float *values, size_t count);

// A string. If `text` is not UTF-8, as a file name may not be, its bytes past ASCII become "_".
json_t *sw_json_text(const char *text);

// Sixteen hexadecimal digits: JSON's numbers cannot hold 64 bits.
json_t *sw_json_hash(uint64_t hash);

// These return false for a value of another kind or length.
bool sw_json_to_float(const json_t *value, float *number);
bool sw_json_to_int(const json_t *value, int *number);
bool sw_json_to_floats(const json_t *value, float *numbers, size_t count);

// The place of a string among `names`, which end with nullptr.
bool sw_json_to_choice(const json_t *value, const char *const *names, int *choice);

// A string of digits in this base.
bool sw_json_to_u64(const json_t *value, int base, uint64_t *number);
