#include "core/members.h"

#include <inttypes.h>

bool sw_is_all_zero(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const char *)bytes)[i]) return false;
    return true;
}

static json_t *value_to_json(const sw_member *member, const void *value) {
    switch (member->kind) {
    case SW_MEMBER_FLAG: return json_boolean(*(const bool *)value);
    case SW_MEMBER_WHOLE: return json_integer(*(const int *)value);
    case SW_MEMBER_CHOICE: return json_string(member->choices[*(const int *)value]);
    case SW_MEMBER_SEED: return json_sprintf("%" PRIu64, *(const uint64_t *)value);
    case SW_MEMBER_HASH: return sw_json_hash(*(const uint64_t *)value);
    case SW_MEMBER_REALS:
        return member->size == sizeof(float) ? sw_json_float(*(const float *)value)
                                             : sw_json_floats(value, member->size / sizeof(float));
    }
    unreachable();
}

json_t *sw_members_to_json(const sw_member *members, const void *from) {
    json_t *object = json_object();
    for (const sw_member *member = members; member->key; member++) {
        const char *value = (const char *)from + member->offset;
        if (!member->is_optional || !sw_is_all_zero(value, member->size))
            json_object_set_new(object, member->key, value_to_json(member, value));
    }
    return object;
}

bool sw_member_from_json(const sw_member *member, const json_t *value, void *to) {
    void *field = (char *)to + member->offset;
    switch (member->kind) {
    case SW_MEMBER_FLAG: *(bool *)field = json_is_true(value); return json_is_boolean(value);
    case SW_MEMBER_WHOLE: return sw_json_to_int(value, field);
    case SW_MEMBER_CHOICE: return sw_json_to_choice(value, member->choices, field);
    case SW_MEMBER_SEED: return sw_json_to_u64(value, 10, field);
    case SW_MEMBER_HASH: return sw_json_to_u64(value, 16, field);
    case SW_MEMBER_REALS:
        return member->size == sizeof(float) ? sw_json_to_float(value, field)
                                             : sw_json_to_floats(value, field, member->size / sizeof(float));
    }
    unreachable();
}

const sw_member *sw_members_from_json(const sw_member *members, const json_t *object, void *to) {
    for (const sw_member *member = members; member->key; member++) {
        const json_t *value = json_object_get(object, member->key);
        if ((value || !member->is_optional) && !sw_member_from_json(member, value, to)) return member;
    }
    return nullptr;
}
