// Where two JSON values differ, in words for a message.
#pragma once

#include "core/json.h"

typedef struct sw_difference {
    char place[128]; // such as "cameras.0.width"; empty if the values themselves are the difference
    char first[72], second[72];
} sw_difference;

// Finds the first difference. False if there is none. A null pointer counts as an unset value.
bool sw_json_differ(json_t *first, json_t *second, sw_difference *difference);
