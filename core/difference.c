#include "core/difference.h"

#include <string.h>

static void describe(const json_t *value, char *text, size_t size) {
    if (json_is_array(value))
        snprintf(text, size, "a list of %zu", json_array_size(value));
    else if (json_is_number(value))
        snprintf(text, size, "%.9g", json_number_value(value));
    else if (json_is_boolean(value))
        snprintf(text, size, "%s", json_is_true(value) ? "on" : "off");
    else
        snprintf(text, size, "%s",
                 json_is_string(value)   ? json_string_value(value)
                 : json_is_object(value) ? "set"
                                         : "unset");
}

static bool differ(json_t *first, json_t *second, sw_difference *difference);

static bool differ_at(const char *key, json_t *first, json_t *second, sw_difference *difference) {
    const size_t length = strlen(difference->place);
    snprintf(difference->place + length, sizeof difference->place - length, "%s%s", length ? "." : "", key);
    if (differ(first, second, difference)) return true;
    difference->place[length] = '\0';
    return false;
}

static bool differ(json_t *first, json_t *second, sw_difference *difference) {
    if (first == second || json_equal(first, second)) return false;
    const char *key;
    json_t *member;
    if (json_is_object(first) && json_is_object(second)) {
        json_object_foreach(first, key, member) {
            if (differ_at(key, member, json_object_get(second, key), difference)) return true;
        }
        json_object_foreach(second, key, member) {
            if (differ_at(key, json_object_get(first, key), member, difference)) return true;
        }
    }
    for (size_t i = 0; i < json_array_size(first) && json_array_size(first) == json_array_size(second); i++) {
        char index[24];
        snprintf(index, sizeof index, "%zu", i);
        if (differ_at(index, json_array_get(first, i), json_array_get(second, i), difference)) return true;
    }
    describe(first, difference->first, sizeof difference->first);
    describe(second, difference->second, sizeof difference->second);
    return true;
}

bool sw_json_differ(json_t *first, json_t *second, sw_difference *difference) {
    *difference = (sw_difference){};
    return differ(first, second, difference);
}
