// Checking settings against their ranges.
#pragma once

#include "core/error.h"

typedef struct sw_range {
    const char *name;
    double value, low, high;
} sw_range;

// A row for a field of a struct, named as in the source.
#define SW_RANGE(settings, field, low, high) {#field, (settings)->field, (low), (high)}

// Names the first value that is out of range, or NaN. `owner` is a noun, such as "vehicle".
[[nodiscard]] static inline bool sw_check_ranges(const char *owner, const sw_range *ranges, size_t count,
                                                 sw_error *error) {
    for (const sw_range *range = ranges; range < ranges + count; range++)
        if (!(range->value >= range->low && range->value <= range->high))
            return sw_fail(error, SW_BAD_ARGUMENT, "The %s's %s is %g; give a value from %g to %g.", owner,
                           range->name, range->value, range->low, range->high);
    return true;
}
