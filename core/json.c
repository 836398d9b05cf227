#include "core/json.h"

#include "core/error.h"
#include "core/files.h"
#include "core/memory.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

json_t *sw_json_read(const char *path, sw_error *error) {
    [[gnu::cleanup(sw_file_unmap)]] sw_mapped_file file = {};
    if (!sw_file_map(path, &file, error)) return nullptr;
    const sw_span text = sw_file_text(&file);
    json_error_t fault;
    json_t *value = json_loadb(text.start, text.length, JSON_REJECT_DUPLICATES, &fault);
    if (!value)
        sw_error_set(error, SW_BAD_INPUT,
                     "%s is not valid UTF-8 JSON (line %d: %s); correct it or copy it again.", path,
                     fault.line, fault.text);
    return value;
}

char *sw_json_format(const json_t *value, sw_error *error) {
    SW_AUTO_FREE char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    if (text) return sw_format(error, "%s\n", text);
    sw_error_set(error, SW_NO_MEMORY, "Out of memory.");
    return nullptr;
}

bool sw_json_write(const char *path, const json_t *value, sw_error *error) {
    SW_AUTO_FREE char *text = sw_json_format(value, error);
    return text && sw_file_write(path, text, strlen(text), error);
}

json_t *sw_json_float(float value) {
    if (!isfinite(value)) return json_null();
    for (int digits = 1;; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, value);
        const double decimal = strtod(text, nullptr);
        if ((float)decimal == value) return json_real(decimal);
    }
}

json_t *sw_json_floats(const float *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(array, sw_json_float(values[i]));
    return array;
}

json_t *sw_json_text(const char *text) {
    json_t *valid = json_string(text);
    if (valid) return valid;
    SW_AUTO_FREE char *ascii = strdup(text);
    for (char *letter = ascii; letter && *letter; letter++)
        if (*letter & 0x80) *letter = '_';
    return json_string(ascii);
}

json_t *sw_json_hash(uint64_t hash) { return json_sprintf("%016" PRIx64, hash); }

bool sw_json_to_float(const json_t *value, float *number) {
    if (!json_is_number(value) || fabs(json_number_value(value)) > FLT_MAX) return false;
    *number = (float)json_number_value(value);
    return true;
}

bool sw_json_to_int(const json_t *value, int *number) {
    const double real = json_number_value(value);
    if (!json_is_number(value) || real != floor(real) || fabs(real) > INT_MAX) return false;
    *number = (int)real;
    return true;
}

bool sw_json_to_floats(const json_t *value, float *numbers, size_t count) {
    if (!json_is_array(value) || json_array_size(value) != count) return false;
    for (size_t i = 0; i < count; i++)
        if (!sw_json_to_float(json_array_get(value, i), &numbers[i])) return false;
    return true;
}

bool sw_json_to_choice(const json_t *value, const char *const *names, int *choice) {
    for (int i = 0; json_is_string(value) && names[i]; i++)
        if (strcasecmp(json_string_value(value), names[i]) == 0) {
            *choice = i;
            return true;
        }
    return false;
}

bool sw_json_to_u64(const json_t *value, int base, uint64_t *number) {
    if (json_string_length(value) == 0) return false;
    char *end;
    *number = strtoull(json_string_value(value), &end, base);
    return *end == '\0';
}
