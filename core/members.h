// Structs to JSON objects and back, by a table of their members.
#pragma once

#include "core/json.h"

typedef enum sw_member_kind : int {
    SW_MEMBER_FLAG,   // bool
    SW_MEMBER_WHOLE,  // int
    SW_MEMBER_CHOICE, // an enum, named by `choices`
    SW_MEMBER_SEED,   // uint64_t, as a string of decimal digits
    SW_MEMBER_HASH,   // uint64_t, as a string of hexadecimal ones
    SW_MEMBER_REALS,  // a float, or a struct of them as an array
} sw_member_kind;

// A table of these ends with an empty one.
typedef struct sw_member {
    const char *key;
    size_t offset, size; // bytes
    sw_member_kind kind;
    const char *const *choices;
    bool is_optional; // left out where it is zero, and left as it was where it is missing
} sw_member;

// SW_MEMBER(sw_pilot, margin, REALS) is the row for a field whose key is its name.
#define SW_MEMBER(type, field, ...) SW_MEMBER_AS(#field, type, field, __VA_ARGS__)
#define SW_MEMBER_AS(key, type, field, ...)                                                                  \
    {(key), offsetof(type, field), sizeof((type *)nullptr)->field, SW_MEMBER_##__VA_ARGS__}

bool sw_is_all_zero(const void *bytes, size_t size);

json_t *sw_members_to_json(const sw_member *members, const void *from);

// Gives the first member that is missing or of the wrong kind, or nullptr if all were read.
const sw_member *sw_members_from_json(const sw_member *members, const json_t *object, void *to);
bool sw_member_from_json(const sw_member *member, const json_t *value, void *to);
